"""Mixed models beside lme4. The goals are for the fit alone."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd

import soundlaw
from benchmarks.case import SCRIPTS, Case, Peer, has_r_packages, timed
from soundlaw.formats.kinds import read_kind
from soundlaw.formats.source import Source
from soundlaw.methods.statistics import mixed
from soundlaw.methods.statistics.design import Coder
from soundlaw.model.formula import parse_formula

OPACITY = "y ~ Transparent * Application * Deletion * Palatalization + (1 | Subject) + (1 | Stimulus)"
VERBAGG = "r2 ~ Anger + Gender + btype + situ + (1 | id) + (1 | item)"


def trials(resource: str, formula: str, copies: int = 1) -> Callable[[Path], dict[str, Any]]:
    def settings(folder: Path) -> dict[str, Any]:
        table = soundlaw.load(resource)
        if copies > 1:
            table = pd.concat([table.assign(Subject=table["Subject"] + f"-{copy}") for copy in range(copies)])
        table.to_csv(folder / "trials.csv", index=False)
        return {"trials": folder / "trials.csv", "formula": formula}

    return settings


def fit(settings: dict[str, Any]) -> Callable[[], object]:
    table, _ = read_kind("trials", Source(Path(settings["trials"])))

    def call() -> object:
        formula, coder = parse_formula(settings["formula"]), Coder(table, list(range(len(table.lines))))
        return mixed.fit(coder.columns(formula.fixed), coder.groupings(formula), coder.response(formula))

    return call


def run_lme4(folder: Path, settings: dict[str, Any]) -> tuple[float, float]:
    printed = timed(["Rscript", SCRIPTS / "lme4.R", settings["trials"], settings["formula"]], folder).output
    seconds, log_likelihood = map(float, printed.split())
    return seconds, log_likelihood


def lme4(stated: float, goal: float | None = None) -> Peer:
    def agrees(tables: dict[str, Any], log_likelihood: float) -> bool:
        return abs(tables["summary"]["log_likelihood"][0] - log_likelihood) < 0.01

    return Peer("lme4", "computation", lambda: has_r_packages("lme4"), run_lme4, agrees, stated, goal)


CASES = [
    Case(
        "mixed: 1,500 trials, random slopes",
        "small",
        "mixed",
        trials("toy-trials:repetition", "y ~ type + (1 + type | participant)"),
        lme4(0.43),
        fit,
    ),
    Case("mixed: VerbAgg, crossed", "usual", "mixed", trials("lme4-examples:verbagg", VERBAGG), lme4(7.78, 10), fit),
    Case(
        "mixed: simulated opacity trials", "usual", "mixed", trials("toy-trials:opacity", OPACITY), lme4(4.9, 10), fit
    ),
    Case("mixed: 51,840 trials", "tenfold", "mixed", trials("toy-trials:opacity", OPACITY, 10), computation=fit),
]
