"""Substrate and loanword detection. pybor lies in the peers' folder, with NLTK 3.5 and attrs in its own .venv."""

import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import soundlaw
from benchmarks.case import PEERS, SCRIPTS, Case, Peer, timed
from benchmarks.cases._strata import simulate, write

PYBOR = PEERS / "pybor"
PAPER = ("published", "classifiers", "ablation", "ipa", "syllables", "hanacaraka")


def family(languages: int, concepts: int, /, **settings: Any) -> Callable[[Path], dict[str, Any]]:
    def prepare(folder: Path) -> dict[str, Any]:
        wordlist = simulate(languages, concepts, seed=1)
        if "donor_languages" not in settings:
            wordlist = wordlist.take([row for row, name in enumerate(wordlist.forms.languages) if name != "Trader"])
        return {"words": write(folder / "cldf", wordlist), **settings}

    return prepare


def loans(concepts: int) -> Callable[[Path], dict[str, Any]]:
    return family(1, concepts, languages=["Alu"], donor_languages=["Trader"])


def run_pybor(folder: Path, settings: dict[str, Any]) -> tuple[float, Any]:
    """Its time leaves out imports and reading, so it is held against our call, which includes reading."""
    words = soundlaw.load(settings["words"])
    rows = {name: [[w.id, w.form, int(w.loan)] for w in own.itertuples()] for name, own in words.groupby("language")}
    (folder / "words.json").write_text(json.dumps(rows), encoding="utf-8")
    usage = timed([PYBOR / ".venv/bin/python", SCRIPTS / "pybor_markov.py", "words.json", PYBOR / "src"], folder)
    seconds, predicted = json.loads(usage.output)
    return seconds, predicted


def same_predictions(tables: dict[str, Any], predicted: dict[str, int]) -> bool:
    return dict(zip(tables["forms"]["form_id"], tables["forms"]["predicted"], strict=True)) == predicted


def whole_paper(folder: Path) -> dict[str, Any]:
    usage = timed([sys.executable, "-m", "soundlaw", "run", *(f"amien2026-{name}" for name in PAPER)], folder)
    peer = {"peer": "the authors' scripts", "against": "command", "goal": 2, "peer_seconds": 149, "same_run": False}
    return {"command": usage.seconds, "megabytes": usage.megabytes, "api": None, "computation": None, **peer}


CASES = [
    Case("Amien and Gunawan, the whole paper", "usual", "amien2026-published", measure=whole_paper),
    Case("substrate, 3 languages × 100 concepts", "small", "substrate", family(3, 100)),
    Case("substrate, 6 languages × 210 concepts", "usual", "substrate", family(6, 210)),
    Case("substrate, 60 languages × 210 concepts", "tenfold", "substrate", family(60, 210)),
    Case("ablation, 3 languages × 100 concepts", "small", "ablation", family(3, 100)),
    Case("ablation, 6 languages × 210 concepts", "usual", "ablation", family(6, 210)),
    Case("ablation, 60 languages × 210 concepts", "tenfold", "ablation", family(60, 210)),
    Case("loanwords, 200 words and a donor", "small", "loanwords", loans(200)),
    Case("loanwords, 1,500 words and a donor", "usual", "loanwords", loans(1500)),
    Case("loanwords, 15,000 words and a donor", "tenfold", "loanwords", loans(15_000)),
    Case(
        "loanwords, Markov model on WOLD",
        "usual",
        "loanwords",
        lambda folder: {"words": "wold:words", "model": "markov"},
        Peer("pybor", "computation", (PYBOR / ".venv").exists, run_pybor, same_predictions, stated=80, goal=30),
    ),
]
