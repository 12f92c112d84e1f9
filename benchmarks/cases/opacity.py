"""derive, edl, stratal, orders, and maxent with hidden structure."""

import importlib.util
import json
import re
import shutil
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.case import PEERS, Case, Peer, pinned, timed

Settings = dict[str, Any]
Made = Callable[[Path], Settings]
SUITE = PEERS / "hidden-structure/console.jar"
SCRIPT = PEERS / "Hidden-Structure-MaxEnt/Hidden_Structure_MaxEnt.py"
GRAMMAR = "prickett2017:grammar"
RULES = """V = a e i o u
C = p t k b d g s z m n r
0 -> i / C _ C #
V -> 0 / _ V
V -> 0 / V C _ C V
n -> m / _ {p b}
t -> s / _ i
{p t k s} -> {b d g z} / V _ V
{b d g z} -> {p t k s} / _ #
{e o} -> {i u} / _ #
a -> e / _ C* i
r -> 0 / r ... _
"""


def suite(copies: int, times: int = 1) -> Callable[[Path, Settings], tuple[float, float]]:
    """The time of `copies` runs of the Java program multiplied by `times`, and its mean final error."""

    def run(folder: Path, settings: Settings) -> tuple[float, float]:
        is_serial, updates = "grammar" in settings, settings["updates"]
        parameters = {
            "GRAMMAR_FILE": "HS" if is_serial else settings["tableaux"],
            "DIST_FILE": settings["language"],
            "FINAL_EVAL_SAMPLE": 1000,
            "ITERATIONS": updates,
            "LEARNER": settings.get("mode", "batch"),
            "LEARNING_RATE": 0.1,
            "SAMPLE_SIZE": 50,
            "HARMONIC_SERIALISM": str(is_serial).lower(),
            "CON_FILE": settings.get("grammar", "NA"),
            "GEN_FILE": settings.get("grammar", "NA").replace("_CON", "_GEN"),
            "PRINT_INPUT": "false",
            "MINI_EVAL": 2,
            "MINI_EVAL_FREQ": settings.get("every", 1),
            "MINI_EVAL_SAMPLE": 100,
            "QUIT_EARLY_FREQ": updates,
        }
        (folder / "edl.txt").write_text("".join(f'"{name}"\t:\t{value}\n' for name, value in parameters.items()))
        runs = [timed(["java", "-jar", SUITE, "EDL", "edl.txt"], folder) for _ in range(copies)]
        errors = [float(re.findall(r"Total error is (\S+)", own.output)[-1]) for own in runs]
        return times * sum(own.seconds for own in runs), float(np.mean(errors)) / (108 if is_serial else 62)

    return run


def java(name: str, stated: float, goal: int | None, slack: float, copies: int = 1, times: int = 1) -> Peer:
    return Peer(
        name,
        installed=lambda: SUITE.exists() and bool(shutil.which("java")),
        run=suite(copies, times),
        agrees=lambda tables, error: abs(tables["summary"]["error"][0] - error) < slack,
        stated=stated,
        goal=goal,
    )


def script(folder: Path, settings: Settings) -> tuple[float, bool]:
    """The author's script, whose settings are constants at its top."""
    (folder / "Input_Files/TesarSmolensky").mkdir(parents=True)
    (folder / "Output_Files").mkdir()
    shutil.copy(settings["tableaux"], folder / "Input_Files/TesarSmolensky")
    (folder / "script.py").write_text(SCRIPT.read_text().replace('METHOD = "gd"', 'METHOD = "lbfgsb"', 1))
    seconds = timed([sys.executable, "script.py"], folder).seconds
    return seconds, next(folder.glob("Output_Files/successes*")).read_text().strip().endswith(",1")


def serial(**more: Any) -> Made:
    files = {"grammar": "tia-grammar", "language": "tia-counterbleeding"}
    return lambda folder: {name: pinned(f"hidden-structure-suite:{own}") for name, own in files.items()} | more


def stress(**more: Any) -> Made:
    files = {"tableaux": "tableau-examples:stress", "language": "hidden-structure-suite:stress-1"}
    return lambda folder: {name: pinned(own) for name, own in files.items()} | more


def parses(inputs: int) -> Made:
    """Random tableaux of 5 forms with 4 parses each. With noisy counts no fit is perfect, so every start is run."""

    def write(folder: Path) -> Settings:
        rng = np.random.default_rng(1)
        violations = rng.poisson(0.6, (inputs, 20, 10))
        scores = np.exp(-violations @ rng.uniform(0, 2, 10)).reshape(inputs, 5, 4).sum(-1)
        counts = rng.multinomial(20, scores / scores.sum(1, keepdims=True))
        labels = pd.MultiIndex.from_product([range(inputs), list("abcde"), list("wxyz")])
        table = pd.DataFrame(violations.reshape(-1, 10), labels).add_prefix("C").assign(count=counts.repeat(4))
        table.rename_axis(["input", "candidate", "hidden"]).to_csv(folder / "parses.csv")
        return {"tableaux": folder / "parses.csv", "prior_sd": 3}

    return write


def words(count: int) -> Made:
    def write(folder: Path) -> Settings:
        rng = np.random.default_rng(1)
        parts = [rng.choice(own, count) for own in ([*"ptkbdgsmnr", ""], [*"aeiou"]) * 4 + ([*"tnsr", "", "", ""],)]
        (folder / "words.txt").write_text("\n".join(map("".join, zip(*parts, strict=True))))
        (folder / "rules.txt").write_text(RULES)
        return {"inputs": folder / "words.txt", "rules": folder / "rules.txt"}

    return write


def nine_constraints(folder: Path) -> Settings:
    grammar = json.loads((Path(__file__).parents[2] / "datasets/prickett2017/grammar.json").read_text())
    grammar["constraints"] += [{"name": f"*{banned}", "bans": banned} for banned in ("c", "ki", "ca")]
    (folder / "grammar.json").write_text(json.dumps(grammar))
    return {"inputs": "prickett2017:counterbleeding", "grammar": folder / "grammar.json"}


def scores(runs: int) -> Made:
    def write(folder: Path) -> Settings:
        table = {"pattern": list("ABCD") * runs, "error": np.random.default_rng(1).random(4 * runs)}
        pd.DataFrame(table).to_csv(folder / "learner.csv", index=False)
        return {"learners": [folder / "learner.csv"], "observed": "A > {B, C} > D"}

    return write


def given(**settings: Any) -> Made:
    return lambda folder: settings


STIMULI, SIX = "prickett2017:stimuli-counterfeeding", "prickett2017:counterfeeding"
CASES = [
    Case("10 rules, 10 words", "small", "derive", words(10)),
    Case("10 rules, 1,000 words", "usual", "derive", words(1000)),
    Case("10 rules, 10,000 words", "tenfold", "derive", words(10_000)),
    Case("Serial typology: 216 words, 720 rankings", "usual", "derive", given(inputs=STIMULI, grammar=GRAMMAR)),
    Case("Serial typology: 6 words, 362,880 rankings", "tenfold", "derive", nine_constraints),
    Case("EDL: one serial run", "small", "edl", serial(updates=15), java("Hidden Structure Suite", 1.4, None, 0.03)),
    Case("EDL: exact, 40 updates", "usual", "edl", serial(updates=40, exact=True)),
    Case(
        "EDL: 80 serial runs",
        "usual",
        "edl",
        serial(updates=15, runs=80),
        java("Hidden Structure Suite (8 runs × 10)", 112, 20, 0.01, copies=8, times=10),
    ),
    Case("EDL: 800 serial runs", "tenfold", "edl", serial(updates=15, runs=800)),
    Case(
        "EDL: a stress language, batch",
        "usual",
        "edl",
        stress(updates=20),
        java("Hidden Structure Suite", 19.9, 8, 0.02),
    ),
    Case(
        "EDL: a stress language, online",
        "usual",
        "edl",
        stress(updates=200, mode="online", every=20),
        java("Hidden Structure Suite", 19.0, 8, 0.04),
    ),
    Case(
        "Hidden structure: a stress language",
        "usual",
        "maxent",
        lambda folder: {"tableaux": pinned("hidden-structure-suite:stress-1-footed")},
        Peer(
            "Hidden-Structure-MaxEnt",
            installed=lambda: SCRIPT.exists() and bool(importlib.util.find_spec("mpmath")),
            run=script,
            agrees=lambda tables, solved: (
                solved and tables["predictions"].query("count > 0")["probability"].min() > 0.9
            ),
            stated=37,
            goal=20,
        ),
    ),
    Case("Hidden structure: 10,000 parses, 101 starts", "usual", "maxent", parses(500)),
    Case("Hidden structure: 100,000 parses, 101 starts", "tenfold", "maxent", parses(5000)),
    Case("Stratal: 6 words, 20 runs", "small", "stratal", given(language=SIX)),
    Case("Stratal: 6 words, 200 runs", "usual", "stratal", given(language=SIX, runs=200)),
    Case("Stratal: 216 words, 3 strata, 20 runs", "tenfold", "stratal", given(language=STIMULI, strata=3)),
    Case("Orders: 20 runs", "small", "orders", scores(20)),
    Case("Orders: 200 runs", "usual", "orders", scores(200)),
    Case("Orders: 2,000 runs", "tenfold", "orders", scores(2000)),
]
