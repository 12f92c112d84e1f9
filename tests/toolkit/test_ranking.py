import itertools
import json
import math
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linprog

import soundlaw
from soundlaw.catalogue.inputs import Loader, find_resource
from soundlaw.catalogue.workspace import Workspace
from soundlaw.methods.grammar import arguments, bounding, harmonic, typology
from soundlaw.methods.grammar.conditions import Conditions
from soundlaw.methods.grammar.typology_tables import grammars
from soundlaw.model.tableaux import Tableaux

REFERENCE = Path(__file__).parent / "reference"
CASES = json.loads((REFERENCE / "categorical.json").read_bytes())
SEEDS = st.integers(0, 10**6)
HIDDEN = "input,candidate,hidden,count,A,B\ni,x,(x),1,1,0\ni,x,x(),,0,1\ni,y,(y),0,1,1\n"


def names(text):
    return frozenset(text.split("; "))


def basis(table):
    return {(names(w), names(lower)) for w, lower in zip(table["w"], table["l"], strict=True)}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_reference_files(case, offline):
    source = case["name"] if ":" in case["name"] else REFERENCE / case["name"]
    rows = offline(soundlaw.load, source, kind="tableaux")
    ot, hg = (soundlaw.run("ranking", tableaux=source, framework=f).tables for f in ("ot", "hg"))

    assert ot["summary"].loc[0, ["consistent", "rankings"]].tolist() == [case["rcd"]["consistent"], case["rankings"]]
    assert ot["strata"].groupby("stratum")["constraint"].agg(list).tolist() == case["rcd"]["strata"]
    assert len(ot["ties"]) == case["tied_with_winner"]
    if case["rcd"]["consistent"]:
        for table, key in (("informative", "most_informative_basis"), ("arguments", "skeletal_basis")):
            assert basis(ot[table]) == {(frozenset(row["W"]), frozenset(row["L"])) for row in case[key]}
        assert sorted(ot["hasse"].to_numpy().tolist()) == sorted(case["hasse"])
    else:
        assert ot["unranked"]["constraint"].tolist() == case["rcd"]["unranked"]

    assert hg["summary"]["consistent"][0] == case["hg"]["feasible"]
    if case["hg"]["feasible"]:
        assert hg["weights"]["weight"].sum() == pytest.approx(case["hg"]["total"], abs=1e-6)
        weights = hg["weights"].set_index("constraint")["weight"]
        harmony = rows.set_index(["input", "candidate"])[weights.index] @ weights
        for pair in hg["comparisons"].itertuples():
            assert harmony[pair.input, pair.rival] - harmony[pair.input, pair.winner] >= 1 - 1e-6

    numbers = zip(rows.groupby("input", sort=False).ngroup() + 1, rows.groupby("input").cumcount() + 1, strict=True)
    place = dict(zip(zip(rows["input"], rows["candidate"], strict=True), map(list, numbers), strict=True))
    simple = ot["bounded"][ot["bounded"]["bounding"] == "simple"]
    for kind, table in (("simple", simple), ("ot", ot["bounded"]), ("hg", hg["bounded"])):
        assert [place[key] for key in zip(table["input"], table["candidate"], strict=True)] == case["bounded"][kind]

    for framework, size in case["typology"].items():
        assert soundlaw.run("typology", tableaux=source, framework=framework).tables["summary"]["languages"][0] == size


def random_tableaux(seed, most_constraints=5):
    rng = np.random.default_rng(seed)
    sizes, width = rng.integers(1, 5, rng.integers(1, 5)), int(rng.integers(1, most_constraints + 1))
    rows, constraints = int(sizes.sum()), tuple(f"C{k}" for k in range(width))
    violations = rng.integers(0, 4, (rows, width)) * rng.choice([1, 0.5], width)
    inputs, forms = tuple(f"i{n}" for n in range(len(sizes))), tuple(f"c{n}" for n in range(rows))
    return Tableaux(constraints, constraints, inputs, np.cumsum(sizes) - sizes, forms, np.zeros(rows), violations)


def meets(ranking, differences):
    return all(tuple(row) >= (0,) * len(row) for row in differences[:, list(ranking)].tolist())


def fitting_rankings(differences):
    return [ranking for ranking in itertools.permutations(range(differences.shape[1])) if meets(ranking, differences)]


def has_weights(differences):
    rows = differences[differences.any(1)]
    return linprog(np.ones(rows.shape[1]), A_ub=-rows, b_ub=-np.ones(len(rows)), bounds=(1, None)).success


@given(SEEDS)
def test_rankings_and_arguments_agree_with_trying_every_ranking(seed):
    rng = np.random.default_rng(seed)
    width = int(rng.integers(2, 7))
    differences = rng.choice([-1, 0, 1], (rng.integers(1, 9), width), p=[0.25, 0.45, 0.3])
    differences = differences[[meets(range(width), row[None]) for row in differences]][:, rng.permutation(width)]
    conditions, fitting = Conditions.of(differences), fitting_rankings(differences)

    assert arguments.count_rankings(conditions) == len(fitting)
    assert tuple(itertools.chain(*conditions.demote().strata)) in fitting
    always = {(a, b) for a in range(width) for b in range(width) if all(r.index(a) < r.index(b) for r in fitting)}
    direct = {(a, b) for a, b in always if not any((a, c) in always and (c, b) in always for c in range(width))}
    assert set(arguments.hasse(conditions)) == direct
    for found in arguments.bases(conditions):
        rows = np.array([[(c in own.higher) - (c in own.lower) for c in range(width)] for own in found], dtype=int)
        rows = rows.reshape(-1, width)
        assert fitting_rankings(rows) == fitting
    assert all(len(fitting_rankings(np.delete(rows, row, axis=0))) > len(fitting) for row in range(len(rows)))


@given(SEEDS)
def test_a_conflict_is_minimal(seed):
    rng = np.random.default_rng(seed)
    differences = rng.integers(-2, 3, (12, 4)).astype(float)
    differences = differences[(differences < 0).any(1) & (differences > 0).any(1)]
    ot = Conditions.of(differences).conflict()
    hg = harmonic.conflict(differences) if harmonic.least_weights(differences) is None else []
    for conflict, fits in ((ot, fitting_rankings), (hg, has_weights)):
        assert bool(conflict) != bool(fits(differences))
        if conflict:
            assert not fits(differences[conflict])
            assert all(fits(np.delete(differences[conflict], row, axis=0)) for row in range(len(conflict)))


def profiles(tableaux, winners):
    return {tuple(map(tuple, tableaux.violations[list(rows)].tolist())) for rows in winners}


def differences_of(tableaux, winners):
    return tableaux.violations - tableaux.violations[np.array(winners)[tableaux.tableau_of_row]]


def all_choices(tableaux):
    return itertools.product(
        *(range(start, start + size) for start, size in zip(tableaux.starts, tableaux.sizes, strict=True))
    )


@given(SEEDS)
def test_ot_typology_agrees_with_trying_every_ranking(seed):
    tableaux = random_tableaux(seed)
    blocks = [tableaux.violations[tableaux.rows(tableau)].tolist() for tableau in range(len(tableaux.inputs))]
    expected = {
        tuple(tuple(min(block, key=lambda row: [row[c] for c in ranking])) for block in blocks)
        for ranking in itertools.permutations(range(len(tableaux.constraints)))
    }
    found = typology.typology(tableaux, "ot")
    assert profiles(tableaux, found.winners) == expected
    assert len(found.winners) == len(expected)
    assert sorted(typology.by_extension(found.blocks, "ot").tolist()) == found.choices.tolist()
    for winners, strata in zip(found.winners, grammars(found, "ot"), strict=True):
        assert meets(np.argsort(strata), differences_of(tableaux, winners))
    for tableau, block in enumerate(blocks):
        losers = [
            row for row, own in enumerate(block) if tuple(own) not in {language[tableau] for language in expected}
        ]
        assert list(bounding.bounded(np.array(block), "ot")) == losers


@pytest.mark.parametrize("seed", range(15))
def test_hg_typology_agrees_with_a_programme_for_every_choice(seed):
    tableaux = random_tableaux(seed)
    expected = [rows for rows in all_choices(tableaux) if has_weights(differences_of(tableaux, rows))]
    found = typology.typology(tableaux, "hg")
    assert profiles(tableaux, found.winners) == profiles(tableaux, expected)
    for winners, weights in zip(found.winners, grammars(found, "hg"), strict=True):
        differences = differences_of(tableaux, winners)
        assert (differences[differences.any(1)] @ weights > 0).all()


def test_very_unequal_weights_are_found():
    steep = (np.eye(9) - 10 * np.eye(9, k=1))[:-1]
    assert (steep @ harmonic.shortest_weights(steep)[0] > 0.99).all()


def test_stress_typology(offline):
    assert offline(soundlaw.run, "tesar2000-stress-typology").tables["summary"].loc[0].tolist()[:2] == [4013, 2059]
    whole = Loader(True).load_resource(*find_resource("tableau-examples:stress", Workspace.around())).value
    first = replace(whole, inputs=whole.inputs[:12], starts=whole.starts[:12], candidates=whole.candidates[:216])
    assert len(typology.typology(first, "ot").winners) == 354


def independent(count):
    """So many inputs, each decided by two constraints of its own."""
    rows = [{"input": f"i{n // 2}", "candidate": "ab"[n % 2], "count": n % 2, f"C{n}": 1} for n in range(2 * count)]
    return pd.DataFrame(rows).fillna(0)


def test_many_constraints_are_counted_without_listing_rankings():
    tables = soundlaw.run("ranking", tableaux=independent(30)).tables
    assert (tables["summary"]["rankings"][0], len(tables["arguments"])) == (math.factorial(60) // 2**30, 30)
    all_above_one = Conditions.of(np.column_stack([np.eye(40), -np.ones(40)]))
    assert arguments.count_rankings(all_above_one) == math.factorial(40)
    assert len(arguments.bases(all_above_one)[1]) == 40


def test_extension_takes_over_when_survivors_are_too_many(monkeypatch):
    monkeypatch.setattr(typology, "_MOST_STATES", 500)
    assert soundlaw.run("typology", tableaux=independent(8)).tables["summary"].loc[0].tolist() == [256, 16, 1]


@pytest.mark.parametrize("framework", ["ot", "hg"])
def test_a_typology_that_explodes_stops_and_says_so(framework):
    with pytest.raises(soundlaw.SoundlawError, match=r"more than 50,000 languages.*SOUNDLAW_MAX_LANGUAGES"):
        soundlaw.run("typology", tableaux=independent(40), framework=framework)


def test_the_limit_on_languages_is_exact(monkeypatch):
    monkeypatch.setenv("SOUNDLAW_MAX_LANGUAGES", "16")
    assert soundlaw.run("typology", tableaux=independent(4), framework="hg").tables["summary"]["languages"][0] == 16
    with pytest.raises(soundlaw.SoundlawError, match="more than 16"):
        soundlaw.run("typology", tableaux=independent(5))


def test_a_search_past_its_limit_leaves_the_rest(monkeypatch):
    monkeypatch.setenv("SOUNDLAW_MAX_RANKING_SEARCH", "2")
    result = soundlaw.run("ranking", tableaux="toy-grammars:syllables")
    assert len(result.tables["hasse"]) == 4
    assert "arguments" not in result.tables
    assert all("passed the limit" in warning for warning in result.warnings) and len(result.warnings) == 2


def test_ties_and_implications(write):
    path = write("t.csv", "input,candidate,A,B\nx,x1,1,0\nx,x2,0,1\nx,x3,0,1\ny,y1,2,0\ny,y2,0,1\n")
    tables = soundlaw.run("typology", tableaux=path, framework="hg", implications=True).tables
    assert tables["overview"]["winners"].tolist() == ["x1, y1", "x1, y2", "x2, y2"]
    assert tables["languages"]["tied"].dropna().tolist() == ["x3"]
    assert tables["implications"][["winner", "implied_winner"]].to_numpy().tolist() == [["x2", "y2"], ["y1", "x1"]]


@pytest.mark.parametrize("runner", ["ranking", "typology", "online", "compare"])
def test_hidden_structure_is_refused(runner, cli, write):
    ran = cli(runner, "--tableaux", write("t.csv", HIDDEN))
    assert ran.code == 1 and "cannot handle hidden structure" in ran.text


@pytest.mark.parametrize("rows", ["i,a,1,0,0\n", "i,a,1,1,0\ni,b,0,0,0\n", "i,a,1,0,0\ni,b,0,1,1\n"])
@pytest.mark.parametrize("runner", ["ranking", "typology"])
def test_tableaux_that_decide_nothing(runner, rows, write):
    path = write("t.csv", "input,candidate,count,A,B\n" + rows)
    summary = soundlaw.run(runner, tableaux=path, sweep={"framework": ["ot", "hg"]}).tables["summary"]
    fits = summary["consistent" if runner == "ranking" else "attested"]
    assert fits.tolist() == [not rows.startswith("i,a,1,1")] * 2


def test_the_hasse_diagram_shows_its_disjunctions(offline):
    figure = offline(soundlaw.run, "ranking", tableaux="tableau-examples:finnish").figures()["hasse"]
    heights = {text.get_text(): text.get_position()[1] for text in figure.axes[0].texts}
    assert heights["WeightToStress"] < heights["*LL"] < heights["*Lapse"]
    assert "*StressMid or *HH ≫ *UnstressMid; *Lapse" in figure.axes[0].get_xlabel()
