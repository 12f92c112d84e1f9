"""One learner's `error` or `accuracy` on each pattern: a row per pattern, or a row per run.

The `runs` tables of `edl` and `stratal` and the curves of `seq2seq` can be read as they are, once the `columns`
option says which column is which.
"""

from typing import Literal

from soundlaw.formats.schema import Column, Schema
from soundlaw.formats.source import Source
from soundlaw.formats.table import MISSING_COLUMN, read_table
from soundlaw.model.columns import Columns
from soundlaw.model.difficulty import Difficulty

EXAMPLE = ("difficulty.csv", "pattern,error,se\nfeeding,0.10,0.01\ncounterfeeding,0.21,0.02\n")
OPTIONS = {"learner": "The learner's name; by default the file's."}
SCHEMA = Schema(
    (
        Column("pattern", "The language or pattern that is learned.", aliases=("language", "trained on", "condition")),
        Column("error", "A score that is lower when learning is easier.", "number", ("mean error",), required=False),
        Column("accuracy", "A score that is higher then. Give one of the two.", "number", ("success",), required=False),
        Column("se", "The standard error, when a pattern has one row.", "number", (), False, True, at_least=0),
    )
)


def read(source: Source) -> Difficulty:
    records = read_table(source, SCHEMA)
    measures: list[Literal["error", "accuracy"]] = ["error", "accuracy"]
    given = [name for name in measures if name in source.columns] or [m for m in measures if m in records.columns]
    if len(given) != 1:
        remedy = "Say which: --column error=HEADER, or --column accuracy=HEADER."
        raise source.fail(MISSING_COLUMN, "One column must be the error or the accuracy.", line=1, remedy=remedy)
    scores: dict[str, list[float]] = {}
    for pattern, score in zip(records["pattern"], records[given[0]], strict=True):
        scores.setdefault(pattern, []).append(score)
    errors = {pattern: se for pattern, se in zip(records["pattern"], records["se"], strict=True) if se is not None}
    return Difficulty(str(source.options.get("learner", source.name.rsplit(".", 1)[0])), given[0], scores, errors)


def tabulate(difficulty: Difficulty) -> Columns:
    patterns = [pattern for pattern, runs in difficulty.scores.items() for _ in runs]
    scores = [score for runs in difficulty.scores.values() for score in runs]
    return {"pattern": patterns, difficulty.measure: scores, "se": list(map(difficulty.errors.get, patterns))}
