"""maxent, predict, iterate and contingency."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import soundlaw
from benchmarks.case import SCRIPTS, Case, Peer, has_r_packages, timed
from soundlaw.catalogue import pins
from soundlaw.catalogue.inputs import find_resource
from soundlaw.catalogue.workspace import INSTALLED, Workspace

Settings = dict[str, Any]
KUO = INSTALLED / "datasets/kuo2024"


def hungarian(folder: Path) -> Settings:
    dataset, name = find_resource("tableau-examples:hungarian", Workspace.around())
    upstream = dataset.manifest.resources[name].upstream
    return {"tableaux": upstream and pins.fetch(upstream), "prior_sd": 1}


def stems(folder: Path) -> Settings:
    """The Malagasy lexicon with a tableau for each stem."""
    blocks = []
    for name, tableau in soundlaw.load("kuo2024:tableaux").groupby("input", sort=False):
        for number, winner in enumerate(np.repeat(tableau["candidate"], tableau["count"].astype(int))):
            blocks.append(tableau.assign(input=f"{name}{number}", count=tableau["candidate"] == winner))
    pd.concat(blocks).set_index(["input", "candidate"]).astype(int).to_csv(folder / "stems.csv")
    return {"tableaux": folder / "stems.csv", "prior_sd": 1}


def distinct(inputs: int, *, with_weights: bool = False) -> Callable[[Path], Settings]:
    """Random tableaux of 4 candidates and 30 constraints, of which none can be merged."""

    def write(folder: Path) -> Settings:
        rng = np.random.default_rng(1)
        violations, weights = rng.poisson(0.3, (inputs, 4, 30)), rng.uniform(0, 2, 30)
        scores = np.exp(-violations @ weights)
        counts = rng.multinomial(10, scores / scores.sum(1, keepdims=True))
        labels = {"input": np.repeat([f"i{n}" for n in range(inputs)], 4), "candidate": list("abcd") * inputs}
        marks = {f"C{k}": column for k, column in enumerate(violations.reshape(-1, 30).T)}
        pd.DataFrame(labels | {"count": counts.ravel()} | marks).to_csv(folder / "random.csv", index=False)
        pd.DataFrame({"constraint": list(marks), "weight": weights}).to_csv(folder / "weights.csv", index=False)
        more: Settings = {"weights": folder / "weights.csv"} if with_weights else {"prior_sd": 1}
        return {"tableaux": folder / "random.csv"} | more

    return write


def tokens(rows: int) -> Callable[[Path], Settings]:
    def write(folder: Path) -> Settings:
        rng = np.random.default_rng(1)
        table = {"stage": rng.choice(["old", "new"], rows), "alternant": rng.choice(list("rtf"), rows)}
        pd.DataFrame(table).to_csv(folder / "tokens.csv", index=False)
        return {"counts": folder / "tokens.csv", "by": ["stage", "alternant"]}

    return write


def chains(number: int, generations: int = 50) -> Callable[[Path], Settings]:
    files = {"tableaux": "kuo2024:tableaux", "prior": "kuo2024:priors"}
    return lambda folder: files | {"chains": number, "generations": generations}


def maxent_ot(task: str, ours: Callable[[dict[str, Any]], Any], tolerance: float, **stated: Any) -> Peer:
    def run(folder: Path, settings: Settings) -> tuple[float, Any]:
        files = [settings[name] for name in ("tableaux", "weights") if name in settings]
        usage = timed(
            ["Rscript", SCRIPTS / "maxent_ot.R", task, *(files or [KUO / "tableaux.csv", KUO / "priors.csv"])], folder
        )
        return usage.seconds, np.array(usage.output.split(), dtype=float)

    def agrees(tables: dict[str, Any], answer: Any) -> bool:
        return np.allclose(ours(tables), answer, atol=tolerance)

    return Peer("maxent.ot 1.0.0", "command", lambda: has_r_packages("maxent.ot"), run, agrees, **stated)


def fit(**stated: Any) -> Peer:
    return maxent_ot("fit", lambda tables: tables["weights"]["weight"], 0.01, **stated)


PREDICT = maxent_ot("predict", lambda tables: tables["predictions"]["probability"], 1e-5)
# Two means of 30 chains differ with a standard error near 0.03.
ITERATE = maxent_ot(
    "iterate", lambda tables: tables["final"].query("candidate == 'vukirana'")["probability"], 0.09, stated=160, goal=50
)

CASES = [
    Case("Malagasy, 4 inputs", "small", "maxent", lambda _: {"tableaux": KUO / "tableaux.csv", "prior_sd": 1}, fit()),
    Case("Hungarian, 1,703 inputs", "usual", "maxent", hungarian, fit(stated=11, goal=7)),
    Case("Malagasy, 1,616 inputs", "usual", "maxent", stems, fit(stated=43, goal=25)),
    Case("Fit 2,000 distinct tableaux", "usual", "maxent", distinct(2000)),
    Case("Fit 20,000 distinct tableaux", "tenfold", "maxent", distinct(20_000)),
    Case("Predict 20 tableaux", "small", "predict", distinct(20, with_weights=True), PREDICT),
    Case("Predict 2,000 tableaux", "usual", "predict", distinct(2000, with_weights=True), PREDICT),
    Case("Predict 20,000 tableaux", "tenfold", "predict", distinct(20_000, with_weights=True)),
    Case("1 chain × 10 generations", "small", "iterate", chains(1, 10)),
    Case("iterate: 4 priors × 30 chains × 50 generations", "usual", "kuo2024-priors", peer=ITERATE),
    Case("1,200 chains × 50 generations", "tenfold", "iterate", chains(1200)),
    Case("100 rows", "small", "contingency", tokens(100)),
    Case("10,000 rows", "usual", "contingency", tokens(10_000)),
    Case("100,000 rows", "tenfold", "contingency", tokens(100_000)),
]
