import itertools
import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import soundlaw

GRAMMAR = "prickett2017:grammar"
COUNTS = {"bleeding": 96, "feeding": 48, "counterfeeding": 42, "counterbleeding": 28}
ENDLESS = {
    "operations": [{"name": "epenthesis", "rewrite": "0 -> a / _ #"}],
    "constraints": [{"name": "Vowel", "rewards": "a"}, {"name": "Dep", "penalises": ["epenthesis"]}],
}


def plain_derivation(form, ranking):
    """Serial Markedness as it is defined, with the whole history kept."""

    def marks(text):
        return [len(re.findall("(?=ti)", text)), len(re.findall("(?=[ia][ia])", text))]

    def misordered(history, a, b):
        steps = [[number for number, step in enumerate(history) if c in step] for c in (a, b)]
        return all(steps) and not min(steps[0]) < max(steps[1])

    def profile(candidate):
        text, history, unfaithful = candidate
        row = [*marks(text), *unfaithful, misordered(history, 0, 1), misordered(history, 1, 0)]
        return [row[constraint] for constraint in ranking]

    history = []
    while True:
        changes = [(form[:p] + "c" + form[p + 1 :], (0, 1)) for p, s in enumerate(form) if s in "tk"]
        changes += [(form[:p] + form[p + 1 :], (1, 0)) for p, s in enumerate(form[:-1]) if s in "ia"]
        candidates = [(form, history, (0, 0))] + [
            (text, [*history, {c for c in (0, 1) if marks(text)[c] < marks(form)[c]}], cost) for text, cost in changes
        ]
        best = min(candidates, key=profile)
        if best is candidates[0]:
            return form
        form, history, _ = best


@pytest.mark.parametrize(("language", "count"), COUNTS.items())
def test_rankings_that_give_each_language(language, count):
    summary = soundlaw.run("derive", inputs=f"prickett2017:{language}", grammar=GRAMMAR).tables["summary"]
    assert summary[["rankings", "matching"]].iloc[0].tolist() == [720, count]


def test_the_typology_is_that_of_plain_derivations():
    forms = ["ti", "tia", "tai", "kia", "tiati"]
    expected = {}
    for ranking in itertools.permutations(range(6)):
        language = tuple(plain_derivation(form, ranking) for form in forms)
        expected[language] = expected.get(language, 0) + 1
    tables = soundlaw.run("derive", forms=forms, grammar=GRAMMAR).tables
    languages = tables["languages"].groupby("language")["output"].agg(tuple)
    assert dict(zip(languages, tables["typology"]["rankings"], strict=True)) == expected


@pytest.mark.parametrize(("language", "count"), (COUNTS | {"feeding": 0}).items())
def test_the_suite_s_files_give_the_same_counts(offline, language, count):
    """Its feeding file lets the last vowel be deleted, and then no ranking fits."""
    files = {"inputs": f"hidden-structure-suite:tia-{language}", "grammar": "hidden-structure-suite:tia-grammar"}
    assert offline(soundlaw.run, "derive", **files).tables["summary"]["matching"][0] == count


def test_a_tableau_shows_both_constraints_violated_by_one_step():
    ranking = "*ti >> SM(*ti, *VV) >> ident >> *VV >> Max >> SM(*VV,*ti)"
    rows = soundlaw.run("derive", forms="tia", grammar=GRAMMAR, ranking=ranking).tables["tableaux"]
    first = rows[rows["step"] == 1].set_index("candidate")
    assert first.loc["ta", ["SM(*ti,*VV)", "SM(*VV,*ti)", "Max", "Ident"]].tolist() == [1, 1, 1, 0]
    assert list(rows.loc[rows["winner"], "candidate"]) == ["cia", "ca", "ca"]


def test_an_endless_derivation_is_reported(write):
    grammar = write("grammar.json", ENDLESS)
    result = soundlaw.run("derive", forms="t", grammar=grammar, ranking=["Vowel", "Dep"])
    assert not result.tables["outputs"]["converged"][0] and result.tables["outputs"]["output"].isna().all()
    assert "No convergence" in result.warnings[0]
    outputs = soundlaw.run("derive", forms="t", grammar=grammar).tables["languages"]["output"]
    assert list(outputs.fillna("")) == ["", "t"]


def test_sampled_rankings_estimate_the_typology():
    tables = soundlaw.run("derive", inputs="prickett2017:bleeding", grammar=GRAMMAR, samples=20_000).tables
    assert tables["summary"]["matching"][0] / 20_000 == pytest.approx(96 / 720, abs=0.01)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--forms", "tia", "--ranking", "*ti", "Max"], "The ranking lacks *VV"),
        (["--forms", "pia"], "no segment 'p'"),
    ],
)
def test_refusals(cli, arguments, words):
    ran = cli("derive", "--grammar", GRAMMAR, *arguments)
    assert ran.code == 1 and words in ran.text


@pytest.mark.parametrize(
    ("constraint", "words"),
    [
        ({"name": "Max", "penalises": ["deletion"]}, "no operation 'deletion'"),
        ({"name": "SM", "order": ["Vowel", "Dep"]}, "no markedness constraint"),
        ({"name": "Dep", "bans": "a"}, "Two constraints"),
        ({"name": "*Coda", "bans": "C #"}, "neither a class"),
        ({"name": "*Coda"}, "give one of"),
    ],
)
def test_grammar_faults_name_their_line(read, constraint, words):
    text = json.dumps(ENDLESS)[:-2] + f",\n{json.dumps(constraint)}]}}"
    grammar, (finding,) = read("grammar", text, "grammar.json")
    assert grammar is None and finding.line == 2 and words in finding.message


PIECES = ["\n", "\t", "\t", ",", "a", "_", "[", "type:\t", "markedness\n", "faithfulness\n", "serialMarkedness\n"]


@given(con=st.lists(st.sampled_from(PIECES), max_size=12), gen=st.lists(st.sampled_from(PIECES[:6]), max_size=6))
def test_any_suite_grammar_is_read_or_reported(tmp_path_factory, con, gen):
    folder = tmp_path_factory.mktemp("suite")
    (folder / "x_CON.txt").write_text("type:\tmarkedness\na\ta\n" + "".join(con))
    (folder / "x_GEN.txt").write_text("function:\tdeletion\na\t_\n" + "".join(gen))
    try:
        assert len(soundlaw.run("derive", forms="aa", grammar=folder / "x_CON.txt").tables["typology"])
    except soundlaw.SoundlawError as error:
        assert re.search(r"x_(CON|GEN).txt:\d+: error", str(error))
