import itertools

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import soundlaw
from soundlaw.methods.grammar import maxent, pmap
from soundlaw.model.confusions import Confusions
from soundlaw.model.prior import Prior

MATRIX = ",p,b,f\np,80,12.5,0\nb,15,82,3\nf,9,2,89\n"
COUNTS = [[80, 12.5, 0], [15, 82, 3], [9, 2, 89]]
LONG = "stimulus,response,count\n" + "".join(
    f"{x},{y},{count}\n" for x, row in zip("pbf", COUNTS, strict=True) for y, count in zip("pbf", row, strict=True)
)


@pytest.mark.parametrize("symmetric", [True, False])
def test_planted_weights_are_recovered_from_shares(symmetric):
    planted = np.random.default_rng(0).uniform(0, 7, (6, 6)) * (1 - np.eye(6))
    planted = (planted + planted.T) / 2 if symmetric else planted
    shares = pd.DataFrame(np.exp(-planted) / np.exp(-planted).sum(1, keepdims=True), list("ptkbdg"), list("ptkbdg"))
    prior = soundlaw.run("pmap", confusions=shares.rename_axis("played"), symmetric=symmetric).tables["prior"]
    pairs = (itertools.combinations if symmetric else itertools.permutations)(range(6), 2)
    expected = {f"*Map({'ptkbdg'[x]},{'ptkbdg'[y]})": planted[x, y] for x, y in pairs}
    assert dict(zip(prior["constraint"], prior["mean"], strict=True)) == pytest.approx(expected, abs=1e-6)


def test_planted_weights_are_recovered_from_draws():
    prior = soundlaw.run("toy-pmap").tables["prior"]
    assert prior["mean"].tolist() == pytest.approx([0, 0, 0, 0, 5.13, 2.82, 1.83, 2.76, 0, 0], abs=0.3)


@given(st.integers(0, 10**6))
def test_the_fixed_point_is_the_maxent_optimum(seed):
    rng, size = np.random.default_rng(seed), 4
    counts = rng.integers(1, 50, (size, size)) + rng.integers(0, 200) * np.eye(size)
    counts[-1] *= rng.integers(2)
    pairs = list(itertools.combinations(range(size), 2))
    violations = [[{x, y} == set(pair) for pair in pairs] for x in range(size) for y in range(size)]
    design = maxent.Design(np.array(violations, dtype=float), np.arange(0, size**2, size), np.arange(size**2))
    found = pmap.fit(Confusions(tuple("abcd"), counts), symmetric=True)
    expected = maxent.fit(design, counts.ravel(), Prior.flat(len(pairs))).weights
    assert found.converged and [found.weights[pair] for pair in pairs] == pytest.approx(expected, abs=1e-5)


def test_a_pair_that_is_never_confused_gets_a_finite_weight(write):
    result = soundlaw.run("pmap", confusions=write("c.csv", MATRIX), symmetric=False)
    assert result.tables["prior"].set_index("constraint")["mean"]["*Map(p,f)"] == pytest.approx(np.log(80 / 1))
    assert result.warnings == ["Never confused, and so given half of the smallest count: *Map(p,f)."]


@pytest.mark.parametrize("runner", ["maxent", "iterate", "compare"])
def test_a_whole_pmap_is_a_prior_for_any_of_its_constraints(runner, cli, write):
    write("t.csv", 'input,candidate,count,"*Map(b,p)","*MAP (p, f)"\nap,ab,0,1,0\nap,af,0,0,1\nx,x,1,0,0\n')
    assert cli("pmap", "--confusions", write("c.csv", MATRIX), "--out", "pmap").code == 0
    assert cli(runner, "--tableaux", "t.csv", "--prior", "pmap/prior.csv", "--out", "fit").code == 0
    assert pd.read_csv("fit/weights.csv")["weight"][:2].tolist() == pytest.approx(
        pd.read_csv("pmap/prior.csv")["mean"][:2]
    )


def test_a_misspelt_map_row_is_still_an_error(cli, write):
    write("t.csv", 'input,candidate,count,"*Map(p,b)"\np,p,1,0\np,b,1,1\n')
    write("p.csv", 'constraint,mean\n"*Map(p,d)",3\n')
    ran = cli("maxent", "--tableaux", "t.csv", "--prior", "p.csv", "--prior-sd", 1)
    assert ran.code == 1 and "no constraint '*Map(p,d)'" in ran.text


def test_a_sound_without_confusions_is_named(cli, write):
    ran = cli("pmap", "--confusions", write("c.csv", MATRIX), "--tableaux", "kuo2024:tableaux")
    assert ran.code == 1 and "The confusions have no 'tr'" in ran.text


@pytest.mark.parametrize(
    "text",
    [
        MATRIX,
        LONG,
        "Table 2\n\n" + MATRIX.replace(",", ";").replace(".", ","),
        "stimulus" + MATRIX.replace(",0\n", ",\n"),
        MATRIX.replace(",0\n", ",–\n")[1:],
        ",f,p,b,Total\n/p/,0,80,12.5,92.5\n/b/,3,15,82,100\n/f/,89,9,2,100\nTotal,92,104,96.5,292.5\n",
        ",,Response,,\n,,p,b,f\nStimulus,p,80,12.5,0\n,b,15,82,3\n,f,9,2,89\n",
        "Stimulus,Response,,\n" + MATRIX,
        "No.,f,b,p,played,% correct,Notes\n1,0,12.5,80,p,86,noisy\n2,3,82,15,b,82,\n3,89,2,9,f,89,\n",
    ],
)
def test_layouts(text, read):
    confusions, findings = read("confusions", text)
    assert (confusions.sounds, confusions.counts.tolist(), findings) == (("p", "b", "f"), COUNTS, [])


def test_trials_are_counted(read):
    confusions, _ = read("confusions", "subject,stimulus,response\n1,p,p\n1,p,b\n2,p,p\n2,b,b\n")
    assert confusions.counts.tolist() == [[2, 1], [0, 1]]


@pytest.mark.parametrize(
    ("text", "rule", "line"),
    [
        (MATRIX.replace("82", "-82"), "table.bad-cell", 3),
        (MATRIX.replace("f,9", "v,9"), "confusions.unheard", 4),
        (MATRIX.replace("f,9", "b,9"), "table.repeated-key", 4),
        (MATRIX.replace(",b,", ",p,"), "table.repeated-column", 1),
        (MATRIX.replace("89", "89,1"), "table.long-row", 4),
        (",p,b\np,-,3\nb,4,-\n", "confusions.layout", 2),
        ("a,b\nc,d\n", "confusions.layout", 1),
    ],
)
def test_faults(text, rule, line, read):
    _, (finding, *_) = read("confusions", text)
    assert (finding.rule, finding.line) == (rule, line) and finding.remedy


@given(st.lists(st.lists(st.sampled_from(["", "p", "b", "1", "0", "-", "total", "stimulus", "response"]), max_size=4)))
def test_any_grid_is_read_or_refused(read, rows):
    confusions, findings = read("confusions", "\n".join(map(",".join, rows)))
    assert pmap.fit(confusions, symmetric=True).converged if confusions else findings
