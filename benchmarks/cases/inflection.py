"""The MGL beside Albright and Hayes's Java program, and the GCM, which has no public peer."""

import os
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd

import soundlaw
from benchmarks.case import PEERS, Case, Peer, timed
from soundlaw.formats.kinds import read_kind
from soundlaw.formats.source import Source
from soundlaw.methods.morphology.classes import Inventory
from soundlaw.methods.morphology.mgl import Learner
from soundlaw.methods.morphology.wugs import WugTest

JAVA = PEERS / "MinimalGeneralizationLearner"
JARS = (JAVA / "version2/bin/mingenlearn.jar", JAVA / "version2/extern/snakeyaml-1.29.jar")
JAVA_SETTINGS = """\
useFeatures: true
phonologyOn: false
intermediateWugTests: false
wugtimeLearning: false
useDoppelgaengers: false
useImpugnment: true
saveConFile: false
inputDirectory: "./"
inputFilename: "verbs.in"
"""


def english(model: str, copies: int = 1) -> Callable[[Path], dict[str, Any]]:
    """Larger lexicons repeat the verbs behind different prefixes."""

    def settings(folder: Path) -> dict[str, Any]:
        verbs = soundlaw.load("albright2003:verbs")[["base", "form"]]
        prefixes = ["", *(f"{onset}ə" for onset in "bdfgklmnp")][:copies]
        tables = {
            "paradigms": pd.concat([prefix + verbs for prefix in prefixes]),
            "features": soundlaw.load("albright2003:features"),
            "test": soundlaw.load("albright2003:wugs")[["base"]].drop_duplicates(),
        }
        for name, table in tables.items():
            table.to_csv(folder / f"{name}.csv", index=False)
        return {name: folder / f"{name}.csv" for name in tables} | {"model": model}

    return settings


def toy(model: str) -> Callable[[Path], dict[str, Any]]:
    names = {"paradigms": "even", "features": "features", "test": "wugs"}
    return lambda folder: {name: f"toy-paradigms:{resource}" for name, resource in names.items()} | {"model": model}


def learn_and_score(settings: dict[str, Any]) -> Callable[[], object]:
    kinds = {"paradigms": "paradigms", "test": "paradigms", "features": "features"}
    paradigms, test, features = (read_kind(kind, Source(Path(settings[name])))[0] for name, kind in kinds.items())
    return lambda: WugTest(paradigms, test, features).by_rules(Learner(Inventory(features)), [])


def run_java(folder: Path, settings: dict[str, Any]) -> tuple[float, dict[str, float]]:
    """The confidence of each form."""
    verbs, wugs = (pd.read_csv(settings[name], keep_default_na=False) for name in ("paradigms", "test"))
    lines = ["Phonological Learner File", *["-"] * 5, "Morphological categories:", "\tPresent\tPast", "Input forms:"]
    lines += [f"{base}\t{form}\t1\t{base}\t{form}\t-" for base, form in verbs.to_numpy()]
    lines += ["Test forms:", *wugs["base"], "Illicit sequences:", "end"]
    (folder / "verbs.in").write_text("\n".join(lines) + "\n", encoding="utf-8")
    (folder / "verbs.yaml").write_text(JAVA_SETTINGS, encoding="utf-8")
    shutil.copy(JAVA / "english/English2_unicode/CELEXFull_unicode.fea", folder / "verbs.fea")
    java = ["java", "-Dfile.encoding=UTF-8", "-cp", os.pathsep.join(map(str, JARS))]
    seconds = timed([*java, "LearnerCommandline", "verbs.yaml"], folder).seconds
    rows = [line.split("\t") for line in (folder / "verbs.sum").read_text(encoding="utf-8").splitlines()]
    form, confidence = rows[0].index("mcat2"), rows[0].index("overall")
    return seconds, {row[form]: float(row[confidence]) for row in rows[1:] if len(row) > confidence}


def agrees(tables: dict[str, Any], theirs: dict[str, float]) -> bool:
    ours = tables["predictions"]
    return (abs(ours["form"].map(theirs) - ours["score"]) < 0.002).mean() > 0.95


def has_java() -> bool:
    return bool(shutil.which("java")) and all(jar.exists() for jar in JARS)


CASES = [
    Case("inflection: MGL, 200 stems", "small", "inflection", toy("mgl")),
    Case(
        "inflection: MGL, 4,253 verbs",
        "usual",
        "inflection",
        english("mgl"),
        Peer("Minimal Generalization Learner", "computation", has_java, run_java, agrees, stated=14, goal=20),
        learn_and_score,
    ),
    Case("inflection: MGL, 42,530 verbs", "tenfold", "inflection", english("mgl", 10), computation=learn_and_score),
    Case("inflection: GCM, 200 stems", "small", "inflection", toy("gcm")),
    Case("inflection: GCM, 4,253 verbs", "usual", "inflection", english("gcm")),
    Case("inflection: GCM, 42,530 verbs", "tenfold", "inflection", english("gcm", 10)),
]
