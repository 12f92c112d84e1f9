from itertools import product

import pytest

import soundlaw
from soundlaw.model.definitions import DEFINITIONS, meets, signs_of

# The pairs of List (2016), sections 2.2 to 3.2.
WORDS = """language,concept,form,cogids,loan
German,tooth,Zahn,1,no
English,tooth,tooth,1,no
German,head,Kopf,2,no
English,cup,cup,2,no
German,drink,Getränk,3 4,no
Old High German,drink,tranc,4,no
French,sun,soleil,5 6,no
Italian,sun,sole,5,no
English,mountain,mountain,7,yes
Old French,mountain,montaigne,7,no
German,short,kurz,8,yes
English,short,short,8,no
"""


@pytest.fixture
def run(write):
    return lambda words=WORDS, **settings: soundlaw.run("cognacy", words=write("w.csv", words), **settings).tables


def shades(tables):
    pairs = tables["pairs"]
    return dict(zip(pairs["form_a"], pairs["morphology"] + pairs["meaning"] + pairs["stratum"], strict=True))


def test_the_papers_pairs(run):
    tables = run()
    expected = {"Zahn": "+++", "Kopf": "+-+", "Getränk": "-++", "soleil": "-++", "mountain": "++-", "kurz": "++-"}
    assert shades(tables) == expected
    assert tables["pairs"]["terms"].tolist()[-1] == "homology xenology"
    assert shades(run(WORDS.replace(",no", ","))) == expected


def test_every_shade_meets_8_of_27_definitions():
    assert len(set(DEFINITIONS)) == 27
    assert [sum(meets("".join(shade), own) for own in DEFINITIONS) for shade in product("+-", repeat=3)] == [8] * 8
    assert [meets("?+-", own) for own in ("±+-", "++-", "+++")] == [True, None, False]


@pytest.mark.parametrize(
    ("definition", "sets"),
    [
        ("swadesh", [1, 1, 2, 3, 4, 4, 5, 5, 6, 7, 8, 9]),
        ("traditional", [1, 1, 2, 2, 3, 3, 4, 4, 5, 6, 7, 8]),
        ("homology", [1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6]),
        ("orthology", [1, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]),
    ],
)
def test_recoding(run, definition, sets):
    assert run(definition=definition)["words"]["cognates"].tolist() == sets


def test_what_the_data_leave_open(run):
    words = "language,concept,form,cogid\nA,hand,a,1\nB,hand,b,1\n"
    assert shades(run(words)) == {"a": "?+?"}
    assert run(words)["words"]["cognates"].tolist() == [1, 1]
    assert run(words, undecided="part")["words"]["cognates"].tolist() == [1, 2]


def test_ids_that_start_again_in_each_concept_do_not_cross_concepts(run):
    words = "language,a,b,c,d\nA,1,1,1,1\nB,1,2,1,2\n"
    assert run(words, definition="homology")["summary"]["pairs"].item() == 2
    assert run(words, definition="homology", sets="global")["summary"]["pairs"].item() == 16


def test_chains_are_counted_and_the_result_is_a_wordlist(run, write):
    tables = run("language,concept,form,cogids\nA,moon,a,1\nB,moon,ab,1 2\nC,moon,b,2\nD,moon,c,3\n")
    assert tables["summary"]["chained"].item() == 1
    result = soundlaw.run("ancestral", words=tables["words"], tree=write("t.nwk", "((A,D),(B,C));"), model="fitch")
    assert result.tables["concepts"][["root", "cost"]].to_numpy().tolist() == [["1", 1]]


def test_spellings_of_a_definition():
    assert {signs_of(text) for text in ("Swadesh's cognacy", "lexicostatistical", "~++", "(+/-, +, +)")} == {"±++"}
    with pytest.raises(ValueError, match="three signs"):
        signs_of("++")
