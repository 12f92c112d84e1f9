from pathlib import Path

import pandas as pd
import pytest

import soundlaw

REFERENCE = Path(__file__).parent / "reference"
SCORES = pd.read_csv(REFERENCE / "scores.csv")
STORED = {"paper": ("Rule-based model predicted", 0.995), "gcm": ("Analogical model predicted", 0.95)}
SETTINGS = {
    "plain": {"impugnment": False},
    "impugned": {},
    "paper": {"lower": 0.55, "upper": 0.95},
    "repairs": {"repairs": "albright2003:repairs"},
    "gcm": {"model": "gcm"},
}


@pytest.mark.parametrize("setting", SETTINGS)
def test_scores_are_the_reference_ones(setting, offline):
    inputs = {"paradigms": "albright2003:verbs", "features": "albright2003:features", "test": "albright2003:wugs"}
    ratings = [STORED[setting][0]] if setting in STORED else []
    tables = offline(soundlaw.run, "inflection", **inputs, **SETTINGS[setting], ratings=ratings).tables
    wugs = offline(soundlaw.load, "albright2003:wugs")
    scores = wugs.merge(tables["predictions"], how="left", on=["base", "form"])["score"]
    assert scores.tolist() == pytest.approx(SCORES[setting].tolist(), abs=1e-6)
    if setting != "gcm":
        assert len(tables["rules"]) == 11_673
        assert tables["predictions"]["hits"].notna().sum() == (129 if setting == "repairs" else 154)
    if f"java_{setting}" in SCORES:
        # Java closes one side that should stay open, which gives one item another rule.
        assert (abs(scores - SCORES[f"java_{setting}"]) > 0.002).sum() <= 1
    if setting == "plain":
        totals = {"rules": ("hits", "size"), "sum_hits": ("hits", "sum"), "sum_scope": ("scope", "sum")}
        counts = tables["rules"].groupby(["from", "to", "kind"]).agg(**totals)
        expected = pd.read_csv(REFERENCE / "rule_counts.csv", index_col=[0, 1, 2])
        assert counts.to_dict("index") == expected.to_dict("index")
    if ratings:
        within = tables["correlations"].query("group != 'all'")
        assert within["items"].tolist() == [58, 73]
        assert within["r"].min() >= STORED[setting][1]
