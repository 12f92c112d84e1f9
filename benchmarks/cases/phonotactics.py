"""phonotactics, score and cooccurrence."""

import csv
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

import soundlaw
from benchmarks.case import PEERS, Case, Peer, timed

Settings = dict[str, Any]
JAVA = PEERS / "inductive_projection_learner/maxent2"
GRAMMAR = Path(__file__).parents[2] / "tests/phonotactics/reference/aymara_parsed_final_grammar.csv"

FEATURES = {"features": "gallagher2019:features"}
WORDS = FEATURES | {"corpus": "gallagher2019:words"}
PAPER = WORDS | {"min_gain": 400, "gamma": 150, "max_constraints": 120, "as_published": True}
ROOTS = PAPER | {"corpus": "gallagher2019:roots", "min_gain": 25, "gamma": 0, "max_constraints": 80}
ONSETS = {"corpus": "hayes2008:onsets", "features": "hayes2008:features", "max_length": 4}
ONSETS |= {"min_gain": 50, "gamma": 0, "max_constraints": 60}
HUNGARIAN = {"corpus": "gouskova2020:hungarian", "features": "gouskova2020:hungarian-features"}
SERIES = {"classes": ["[+plain]", "[+sg,-continuant]", "[+cg]"], "tier": "[-sonorant,-continuant]"}
SAVED = FEATURES | {"grammar": GRAMMAR, "tiers": "gallagher2019:tiers"}
TOY = {"corpus": "toy-ejectives:words", "features": "toy-ejectives:features"}


def run_java(folder: Path, settings: Settings) -> tuple[float, float]:
    """The time, and the negative log-likelihood after the last constraint."""
    corpus = soundlaw.load(settings["corpus"]).astype({"count": int})
    corpus[["word", "count"]].to_csv(folder / "corpus.txt", sep="\t", header=False, index=False)
    features = soundlaw.load(settings["features"]).set_index("segment").rename_axis(None)
    features.insert(0, "wb", "-")
    edges = "".join(f"{edge}\t+" + "\t0" * (features.shape[1] - 1) + "\n" for edge in ("<#", "#>"))
    header, rows = features.to_csv(sep="\t").split("\n", 1)
    (folder / "features.txt").write_text(f"{header}\n{edges}{rows}", encoding="utf-8")
    (folder / "projections.txt").write_text("default\tany\tall\t3\n", encoding="utf-8")
    options = {"minGain": settings["min_gain"], "gamma": settings["gamma"], "maxConSize": settings["max_constraints"]}
    options |= {"maxWordLength": settings.get("max_length", 8), "l2": "0.00001", "evaluator": "gain"}
    options |= {name: f"{name}.txt" for name in ("corpus", "features", "projections")}
    lines = ["-select", "-train", *(f"-{name}\t{value}" for name, value in options.items())]
    (folder / "params.txt").write_text("\n".join(lines) + "\n", encoding="utf-8")
    jars = f"{JAVA}/jar/*:{JAVA}/extern/*"
    usage = timed(["java", "-XX:+UseSerialGC", "-cp", jars, "edu.jhu.maxent.Maxent", "params.txt"], folder)
    with (folder / "grammar.txt").open(encoding="utf-8") as file:
        *_, last = csv.reader(file, delimiter="\t")
    return usage.seconds, float(last[5].replace(",", ""))


def java(stated: float, *, goal: float | None = None, rerun: bool = False) -> Peer:
    return Peer(
        "inductive_projection_learner (Java)",
        installed=lambda: rerun and JAVA.exists() and bool(shutil.which("java")),
        run=run_java,
        agrees=lambda tables, loss: abs(tables["summary"]["log_likelihood"][0] / loss + 1) < 0.02,
        stated=stated,
        goal=goal,
    )


def given(settings: Settings) -> Callable[[Path], Settings]:
    return lambda folder: settings


def tenfold(settings: Settings, name: str) -> Callable[[Path], Settings]:
    """461,640 words: the Aymara roots, recombined with the words' strings of suffixes."""

    def write(folder: Path) -> Settings:
        parts = soundlaw.load(WORDS["corpus"])["word"].str.partition(" ¦")
        roots, suffixes = parts[0].to_numpy(), (parts[1] + parts[2]).to_numpy()
        rng = np.random.default_rng(0)
        words = np.concatenate([roots + rng.permutation(suffixes) for _ in range(10)])
        (folder / "words.txt").write_text("\n".join(words), encoding="utf-8")
        return settings | {name: folder / "words.txt"}

    return write


CASES = [
    Case("English onsets, gamma 0", "small", "phonotactics", given(ONSETS), java(4.8, rerun=True)),
    Case("Aymara roots, gamma 0", "small", "phonotactics", given(ROOTS), java(46.6, goal=10)),
    Case("Aymara baseline, 120 constraints", "usual", "phonotactics", given(PAPER), java(335, goal=10)),
    Case(
        "Aymara on three tiers, 120 constraints",
        "usual",
        "phonotactics",
        given(PAPER | {"tiers": "gallagher2019:tiers"}),
        java(1085, goal=10),
    ),
    Case("Aymara, all lengths, induced tiers, defaults", "usual", "phonotactics", given(WORDS | {"induce": True})),
    Case("Hungarian, 71,136 words, defaults", "usual", "phonotactics", given(HUNGARIAN)),
    Case("Aymara baseline, 461,640 words", "tenfold", "phonotactics", tenfold(PAPER | {"min_gain": 4000}, "corpus")),
    Case("Scores of 125 words", "small", "score", given(SAVED | {"test": "gallagher2019:test"})),
    Case("Scores of 46,164 words", "usual", "score", given(SAVED | {"test": WORDS["corpus"]})),
    Case("Scores of 461,640 words", "tenfold", "score", tenfold(SAVED, "test")),
    Case("Pairs in 2,000 words", "small", "cooccurrence", given(TOY | {"classes": ["[-cg]", "[+cg]"]})),
    Case("Pairs in 46,164 words", "usual", "cooccurrence", given(WORDS | SERIES)),
    Case("Pairs in 461,640 words", "tenfold", "cooccurrence", tenfold(WORDS | SERIES, "corpus")),
]
