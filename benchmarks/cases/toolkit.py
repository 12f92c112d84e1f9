"""compare, simulate, pmap, ranking, typology, online, and iterate's other learners."""

import shutil
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.case import SCRIPTS, Case, Peer, has_r_packages, pinned, timed
from benchmarks.cases.maxent import distinct
from soundlaw.catalogue.inputs import load_source
from soundlaw.formats.source import Source
from soundlaw.methods.grammar import comparison
from soundlaw.methods.grammar.maxent import Design
from soundlaw.methods.grammar.typology import typology
from soundlaw.model.prior import Prior
from soundlaw.model.tableaux import Tableaux

Settings = dict[str, Any]
Call = Callable[[], object]
RUNS, EVALUATIONS, SIGMAS = 10, 20_000, [0.1, 0.5, 1, 3, 10]
# Praat's decision strategy, the initial value and the noise.
LEARNERS = {"ot": ("OptimalityTheory", 100.0, 2), "hg": ("LinearOT", 10.0, 2), "maxent": ("MaximumEntropy", 0.0, 0)}


def example(name: str, **more: Any) -> Callable[[Path], Settings]:
    return lambda folder: {"tableaux": pinned(f"tableau-examples:{name}"), **more}


def given(write: Callable[[Path], Settings], **more: Any) -> Callable[[Path], Settings]:
    return lambda folder: write(folder) | more


def tableaux_of(settings: Settings) -> Tableaux:
    return load_source("tableaux", Source(Path(settings["tableaux"]))).value


def ranked(inputs: int) -> Callable[[Path], Settings]:
    """Random tableaux of 8 candidates and 20 constraints, whose winners one ranking picks."""

    def write(folder: Path) -> Settings:
        violations = np.random.default_rng(1).poisson(0.3, (inputs, 8, 20))
        counts = np.eye(8, dtype=int)[[np.lexsort(tableau.T)[0] for tableau in violations]]
        labels = {"input": np.repeat([f"i{n}" for n in range(inputs)], 8), "candidate": list("stuvwxyz") * inputs}
        marks = {f"C{k}": column for k, column in enumerate(violations.reshape(-1, 20).T)}
        pd.DataFrame(labels | {"count": counts.ravel()} | marks).to_csv(folder / "ranked.csv", index=False)
        return {"tableaux": folder / "ranked.csv"}

    return write


def confusions(sounds: int) -> Callable[[Path], Settings]:
    def write(folder: Path) -> Settings:
        rng, names = np.random.default_rng(1), [f"s{n}" for n in range(sounds)]
        odds = np.exp(-rng.uniform(1, 7, (sounds, sounds)) * (1 - np.eye(sounds)))
        counts = rng.multinomial(2000, odds / odds.sum(1, keepdims=True))
        pd.DataFrame(counts, names, names).to_csv(folder / "confusions.csv")
        return {"confusions": folder / "confusions.csv"}

    return write


def learning(settings: Settings) -> Call:
    """The trials alone, as for Praat."""
    from soundlaw.methods.grammar import online

    tableaux, (_, initial, noise) = tableaux_of(settings), LEARNERS[settings["framework"]]

    def call() -> object:
        design, stages = Design.of(tableaux), online.schedule(100_000, [1, 0.1, 0.01, 0.001])
        learner = online.Learner(design, settings["framework"], np.random.default_rng(0), noise=noise)
        counts, size = design.pooled(tableaux.counts), len(tableaux.constraints)
        return [learner.learn(np.full(size, initial), counts, stages) for _ in range(RUNS)]

    return call


def praat(folder: Path, settings: Settings) -> tuple[float, Any]:
    """The time of the trials is that of a process with them, less that of one without."""
    timed([sys.executable, "-m", "soundlaw", "convert", settings["tableaux"], folder / "peer.OTGrammar"], folder)
    script = [
        "praat",
        "--no-pref-files",
        "--run",
        SCRIPTS / "gla.praat",
        folder / "peer",
        *LEARNERS[settings["framework"]],
    ]
    idle, learnt, evaluated = (timed([*script, *work], folder) for work in ((0, 0), (RUNS, 0), (RUNS, EVALUATIONS)))
    return learnt.seconds - idle.seconds, np.array(evaluated.output.split(), dtype=float).reshape(
        RUNS, -1
    ) / EVALUATIONS


def near_praat(tables: dict[str, Any], shares: Any) -> bool:
    gaps = np.abs(tables["predictions"]["probability"] - shares.mean(0))
    return bool((gaps <= 0.005 + 2 * shares.std(0, ddof=1)).all())


def validation(settings: Settings) -> Call:
    tableaux = tableaux_of(settings)
    size = len(tableaux.constraints)

    def call() -> object:
        design = Design.of(tableaux)
        held_out = comparison.held_out_counts(tableaux, design, 5, "tokens", np.random.default_rng(0))
        priors = (Prior(np.zeros(size), np.full(size, sd**-2.0)) for sd in SIGMAS)
        return [comparison.compare(tableaux, design, {"all": list(range(size))}, prior, held_out) for prior in priors]

    return call


def cross_validate(folder: Path, settings: Settings) -> tuple[float, Any]:
    usage = timed(["Rscript", SCRIPTS / "cross_validate.R", settings["tableaux"], *SIGMAS], folder)
    seconds, *scores = map(float, usage.output.split())
    return seconds, scores


def languages(settings: Settings) -> Call:
    tableaux = tableaux_of(settings)
    return lambda: typology(tableaux, settings.get("framework", "ot"))


def near_maxent_ot(tables: dict[str, Any], scores: Any) -> bool:
    """The two programs draw different folds."""
    return np.allclose(tables["validation"]["test"], scores, atol=2)


def malagasy(**more: Any) -> Callable[[Path], Settings]:
    return lambda folder: {"tableaux": "kuo2024:tableaux", "prior": "kuo2024:priors", **more}


PRAAT = Peer("Praat 6.3.07", "computation", lambda: bool(shutil.which("praat")), praat, near_praat, goal=5)
MAXENT_OT = Peer(
    "maxent.ot 1.0.0", "computation", lambda: has_r_packages("maxent.ot"), cross_validate, near_maxent_ot, 7, 20
)
NAMES = {"ot": "Stochastic OT", "hg": "noisy HG", "maxent": "MaxEnt"}

CASES = [
    Case("Drop each of 4 constraints", "small", "compare", example("amp-demo-grammar-full")),
    Case("Shona, 5 priors × 5 folds", "usual", "compare", example("shona", prior_sd=SIGMAS), MAXENT_OT, validation),
    Case("Shona, drop each of 55 constraints", "usual", "compare", example("shona")),
    Case("2,000 tableaux, 5 priors × 5 folds", "tenfold", "compare", given(distinct(2000), prior_sd=SIGMAS)),
    Case("Draw 20 tableaux", "small", "simulate", distinct(20, with_weights=True)),
    Case("100 tableaux, 100 refits", "usual", "simulate", given(distinct(100, with_weights=True), refits=100)),
    Case("100 tableaux, 1,000 refits", "tenfold", "simulate", given(distinct(100, with_weights=True), refits=1000)),
    Case("8 sounds", "small", "pmap", confusions(8)),
    Case("40 sounds", "usual", "pmap", confusions(40)),
    Case("130 sounds", "tenfold", "pmap", confusions(130)),
    Case("Rank Ilokano", "small", "ranking", example("ilokano")),
    Case("Rank 100 tableaux", "usual", "ranking", ranked(100)),
    Case("Weight 100 tableaux", "usual", "ranking", given(ranked(100), framework="hg")),
    Case("Rank 1,000 tableaux", "tenfold", "ranking", ranked(1000)),
    Case("Weight 1,000 tableaux", "tenfold", "ranking", given(ranked(1000), framework="hg")),
    Case("Ilokano, 12 OT languages", "small", "typology", example("ilokano"), computation=languages),
    Case("Finnish, 146 OT languages", "usual", "typology", example("finnish"), computation=languages),
    Case("Russian, 887 HG languages", "usual", "typology", example("russian", framework="hg"), computation=languages),
    Case("Stress, 4,013 OT languages", "tenfold", "typology", example("stress"), computation=languages),
    *(
        Case(f"{name.title()}, {learner}, 10 runs", size, "online", example(name, framework=framework), PRAAT, learning)
        for name, size in (("chicano", "small"), ("finnish", "usual"), ("russian", "usual"))
        for framework, learner in NAMES.items()
    ),
    Case("Finnish, Stochastic OT, 100 runs", "tenfold", "online", example("finnish", runs=100)),
    Case("30 chains of online learners", "usual", "iterate", malagasy(learner="online")),
    Case("30 chains of 10 agents", "usual", "iterate", malagasy(agents=10)),
]
