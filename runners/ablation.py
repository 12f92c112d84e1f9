"""Score the substrate models alone, to compare features and classifiers.

It takes the settings of `substrate` and gives its scores, without the ranking, clusters and tests. Use it in a sweep.
"""

from collections.abc import Iterator
from typing import Any

from soundlaw.contract import Context, Tables
from soundlaw.contract.substrate import SCORE_TABLES, StudySettings
from soundlaw.model.findings import Finding

REFERENCES = ("amien2026",)


class Settings(StudySettings):
    pass


TABLES = SCORE_TABLES


def check(settings: Settings) -> Iterator[Finding]:
    yield from settings.check_inputs()


def run(settings: Settings, context: Context) -> Tables:
    from soundlaw.methods.lexicon.designs import score_tables

    study = settings.study(context.warn)
    _, runs = settings.cross_validated(study, context)
    return score_tables(study, runs)


def figures(tables: dict[str, Any], axes: list[str]) -> Iterator[tuple[str, Any]]:
    from soundlaw.report.figures import lexicon

    scores = tables["scores"]
    yield "scores", lexicon.scores(scores[scores["model"].isin(["shape", "screening"])] if axes else scores, axes)
