"""Scores against what speakers think of the same words."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import Any

import numpy as np

from soundlaw.methods.phonotactics.scoring import NGRAMS
from soundlaw.methods.phonotactics.words import Floats
from soundlaw.model.corpus import Corpus, Judgments
from soundlaw.model.errors import InputError
from soundlaw.model.findings import Rule

UNMATCHED = Rule("judgments.unmatched", "error", "The judged words are not the test words.")
BY_POSITION = Rule("judgments.by-position", "warning", "Judgments are matched to the test words by their order.")
POOLED = "all"
Rows = list[dict[str, Any]]


def matched(judgments: Judgments, test: Corpus) -> tuple[list[int], bool]:
    """The test word for each judgment, and whether they had to be matched by position."""
    items = judgments.items
    if items.words == test.words:
        return list(range(len(test.words))), False
    places: dict[str, int] = {}
    for row, text in [*enumerate(test.texts), *enumerate(test.spellings or ())]:
        places.setdefault("".join(text.split()), row)
    rows = [places.get("".join(word), -1) for word in items.words]
    if -1 not in rows:
        return rows, False
    # Words that are found in another order show that the two lists are not parallel.
    moved = sum(row >= 0 and test.words[row] != own for row, own in zip(rows, test.words, strict=False))
    if len(rows) == len(test.words) and 4 * moved < len(rows):
        return list(range(len(rows))), True
    if not any(items.texts):
        message = f"There are {len(rows):,} judgments for {len(test.words):,} test words, and no column `word`."
        raise InputError([UNMATCHED.at(items.file, message, remedy="Add it, or give a row for each test word.")])
    first = rows.index(-1)
    message, remedy = f"{items.texts[first]!r} is not among the test words.", "Spell it as they do, or remove it."
    raise InputError([UNMATCHED.at(items.file, message, line=items.lines[first], remedy=remedy, count=rows.count(-1))])


def compared(
    judgments: Judgments, rows: list[int], scores: dict[str, Any], favoured: Collection[str], ignored: Collection[str]
) -> dict[str, Any]:
    """The judged items, the correlations, and the means by condition. Items in `ignored` conditions are not
    correlated. The `favoured` conditions give a baseline that knows nothing else."""
    ratings, conditions = np.array(judgments.ratings, float), np.array(judgments.conditions)
    values = {name: scores[name][rows] for name in ("harmony", "log_probability", *NGRAMS) if name in scores}
    if favoured:
        values["condition"] = np.isin(conditions, list(favoured)).astype(float)
    used, groups = ~np.isnan(ratings) & ~np.isin(conditions, list(ignored)), np.array(judgments.groups)
    parts = {name: groups == name for name in dict.fromkeys(judgments.groups) if name} | {POOLED: used}
    items = {"row": range(1, len(rows) + 1), "word": [scores["word"][row] for row in rows], "group": judgments.groups}
    tables = {
        "judged": items | {"condition": judgments.conditions, "rating": ratings, "harmony": values["harmony"]},
        "correlations": [
            {"group": group, "score": name} | _correlations(own[part & used], ratings[part & used])
            for group, part in parts.items()
            for name, own in values.items()
        ],
    }
    if any(judgments.conditions):
        tables["conditions"] = list(_means(judgments, ratings, values["harmony"]))
    return tables


def _correlations(scores: Floats, ratings: Floats) -> dict[str, Any]:
    from scipy import stats

    # Many items tie, and rounding keeps the order of a sum from parting them.
    scores, ratings = scores[np.isfinite(scores)].round(6), ratings[np.isfinite(scores)]
    tests = {"kendall": stats.kendalltau, "spearman": stats.spearmanr, "pearson": stats.pearsonr}
    varies = len(scores) > 1 and np.ptp(scores) > 0 and np.ptp(ratings) > 0
    return {"items": len(scores)} | {name: test(scores, ratings)[0] if varies else None for name, test in tests.items()}


def _means(judgments: Judgments, ratings: Floats, harmony: Floats) -> Iterator[dict[str, Any]]:
    cells = defaultdict(list)
    for row in np.flatnonzero(~np.isnan(ratings)):
        cells[judgments.groups[row] or POOLED, judgments.conditions[row]].append(row)
    for (group, condition), rows in cells.items():
        means = {"rating": ratings[rows].mean(), "harmony": harmony[rows].mean()}
        yield {"group": group, "condition": condition, "items": len(rows)} | means
