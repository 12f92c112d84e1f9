"""Say how related words differ, and recode a wordlist under a definition of cognacy.

Two words that share a morpheme keep or change their morphology, their meaning and their stratum. A definition
requires continuity (+) or change (-) in each, or does not care (±).
"""

from collections import Counter
from collections.abc import Iterator
from typing import Annotated, Any, Literal

from pydantic import AfterValidator

from soundlaw.contract import EXACT, Context, Table, Tables
from soundlaw.contract.words import SPELLING_NOTE, CodedWords
from soundlaw.model.characters import spell_word
from soundlaw.model.definitions import DIMENSIONS, signs_of
from soundlaw.model.findings import Finding

REFERENCES = ("list2016",)


class Settings(CodedWords):
    definition: Annotated[str, AfterValidator(signs_of)] = "swadesh"
    """traditional, swadesh, homology, orthology, xenology, oblique, or three signs such as ±++ (or ~++)."""
    undecided: Literal["join", "part"] = "join"
    """What recoding does with a pair when the data do not say whether it meets the definition."""
    sets: Literal["global", "local"] | None = None
    """Whether an id means the same in every concept, or only within one. By default the ids themselves decide."""


_SIDES = [f"{name}_{side}" for side in "ab" for name in ("language", "concept", "form")]
TABLES = {
    "pairs": Table(
        "Words that share a morpheme: continuity (+), change (-) or no data (?), the named definitions that they "
        "meet, and whether they meet the chosen one (empty if undecided).",
        keys=("id_a", "id_b"),
        values=dict.fromkeys((*_SIDES, *DIMENSIONS, "terms", "meets"), EXACT),
    ),
    "words": Table(
        "The wordlist recoded, with its old coding in `morphemes`. Any runner can read it as a wordlist.",
        keys=("id",),
        values=dict.fromkeys(("language", "concept", "form", "cognates", "morphemes", "loan"), EXACT)
        | dict.fromkeys(("language_name", "glottocode", "concept_name"), EXACT),
    ),
    "definitions": Table(
        "How many pairs meet each of the 27 definitions, and for how many the data do not say.",
        keys=("signs",),
        values={"term": EXACT, "met": EXACT, "undecided": EXACT},
    ),
    "summary": Table(
        "The chosen definition. `chained` pairs are in one set only by way of other words.",
        keys=(),
        values=dict.fromkeys(("signs", "words", "pairs", "met", "undecided", "cognate_sets", "chained"), EXACT),
        shown=True,
    ),
}


def check(settings: Settings) -> Iterator[Finding]:
    yield from settings.check_words()


def run(settings: Settings, context: Context) -> Tables:
    from soundlaw.formats.kinds.wordlist import tabulate
    from soundlaw.methods.phylogeny import shades

    forms, coding, signs = settings.words.value.forms, settings.coding(), signs_of(settings.definition)
    local = settings.sets == "local" if settings.sets else shades.has_local_sets(forms, coding)
    pairs = shades.related_pairs(forms, coding, local)
    verdicts = pairs.verdicts(signs)
    linked = [settings.undecided == "join" if verdict is None else verdict for verdict in verdicts]
    sets = shades.cognate_sets(pairs, linked, coding)
    chained = sum(size * (size - 1) // 2 for size in Counter(filter(None, sets)).values()) - sum(linked)
    if coding.is_spelling:
        context.warn(SPELLING_NOTE)
    if local and not settings.sets:
        context.warn(
            "Ids seem to start again in each concept, so words of different concepts were not compared; see --sets."
        )
    if undecided := verdicts.count(None):
        done = "joined" if settings.undecided == "join" else "kept apart"
        context.warn(f"{undecided:,} pairs lack the loan flags or partial cognates to decide, and were {done}.")
    if chained:
        context.warn(
            f"The definition is not transitive here: {chained:,} pairs share a set only by way of other words."
        )
    words = {name: cells for name, cells in tabulate(settings.words.value).items() if name in TABLES["words"].columns}
    words["morphemes"] = [", ".join(spell_word(word, coding.split) for word in own) for own in coding.words]
    table: dict[str, Any] = {}
    for side, rows in (("a", pairs.first.tolist()), ("b", pairs.second.tolist())):
        table |= {
            f"{name}_{side}": [*map(words[name].__getitem__, rows)] for name in ("id", "language", "concept", "form")
        }
    counts = {"words": len(forms), "pairs": len(verdicts), "met": verdicts.count(True), "undecided": undecided}
    return {
        "pairs": table | pairs.signs() | {"terms": pairs.terms(), "meets": verdicts},
        "words": words | {"cognates": sets},
        "definitions": pairs.by_definition(),
        "summary": {"signs": signs, **counts, "cognate_sets": len(set(sets) - {None}), "chained": chained},
    }


def figures(tables: dict[str, Any], axes: list[str]) -> Iterator[tuple[str, Any]]:
    from soundlaw.report.figures import cognacy

    yield "definitions", cognacy.definitions(tables["definitions"], axes)
