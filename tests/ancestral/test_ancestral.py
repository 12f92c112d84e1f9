"""The runner, as users meet it."""

import random

import pytest
from tests.ancestral.evolve import TOY, evolve, plain_files, random_tree, toy_files

import soundlaw
from soundlaw.formats.newick import write_newick
from soundlaw.model.errors import InputError

WORDS = """language,glottocode,concept,form,cogids,loan
Old Irish,oldi1245,moon,ésca,1,no
Bé,aaaa1234,moon,esk,1,no
C,cccc1234,moon,eskla,1 2,no
D,dddd1234,moon,luna,3,yes
Old Irish,oldi1245,sun,grian,4,no
Bé,aaaa1234,sun,sol,5,no
C,cccc1234,sun,sul,5,no
"""
TREE = "(Old_Irish:3,(Be:2,(cccc1234:1,D:1):1)Inner:1);"


@pytest.fixture
def run(write):
    def call(tree=TREE, words=WORDS, **settings):
        files = {
            name: write(f"{name}.csv", settings.pop(name)) for name in ("gold", "costs", "tips") if name in settings
        }
        return soundlaw.run("ancestral", words=write("w.csv", words), tree=write("t.nwk", tree), **files, **settings)

    return call


def column(result, table, name):
    return result.tables[table][name].tolist()


def test_tips_match_by_name_or_glottocode_and_states_have_forms(run):
    result = run(model="dwst")
    assert result.tables["roots"][["concept", "state", "form"]].to_numpy().tolist() == [
        ["moon", "1", "esk"],
        ["sun", "4", "grian"],
        ["sun", "5", "sol"],
    ]
    assert column(result, "concepts", "cost") == [3, 2]
    changes = result.tables["changes"].query("concept == 'moon'")[["node", "after", "change"]]
    assert changes.to_numpy().tolist() == [
        ["root", "1", "root"],
        ["cccc1234", "1 2", "addition"],
        ["D", "3", "replacement"],
    ]
    assert result.tables["nodes"].query("node == 'D'")["attested"].tolist() == [True, False]
    assert result.tables["nodes"].query("node == 'Old_Irish'")["form"].tolist() == ["ésca", "grian"]


def test_an_unknown_tip_is_an_error_with_near_matches(run, cli, write):
    tree = TREE.replace("Old_Irish", "Old_Irsh")
    ran = cli("ancestral", "--words", write("w.csv", WORDS), "--tree", write("t.nwk", tree))
    assert ran.code == 1
    assert "'Old_Irsh'" in ran.text and "Did you mean 'Old Irish'" in ran.text
    assert column(run(tree, prune=True, model="dwst"), "concepts", "cost") == [3, 0]
    assert column(run(tree, tips="tip;language\nOld_Irsh;oldi1245\n", model="dwst"), "concepts", "cost") == [3, 2]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"tree": "(C,cccc1234,D);"}, "are all the language 'C'"),
        ({"tree": "(C,D);(C,Be);"}, "differ in the tips"),
        ({"outgroup": ["Be", "D"]}, "No branch parts"),
        ({"ancestor": ["Iner"]}, "Did you mean 'Inner'"),
        ({"gold_language": "Latin"}, "none of the wordlist's"),
        ({"state_column": "cogid"}, "Did you mean 'cogids'"),
        ({"draw": ["mon"]}, "Did you mean 'moon'"),
        ({"model": "fitch", "rate": 1}, "no effect under fitch"),
        ({"model": "mk", "as_published": True}, "the paper's models"),
        ({"model": "gain-loss", "gain": 1}, "both gain and loss"),
        ({"costs": "from,to,cost\n8,9,1\n"}, "names none of the states"),
        ({"costs": "from,to,cost\n1,1,1\n"}, "stays costs 0"),
        ({"gold": "star,1\n"}, "no gold word"),
    ],
)
def test_mistakes_are_named(run, settings, message):
    with pytest.raises(soundlaw.SoundlawError, match=message):
        run(**settings)


def test_the_papers_own_files_need_no_settings(upstream):
    folder = upstream("digling/beyond-cognacy-paper/0eed75a65bbbcf5cc2ea88533cd6ff4dc10df8f4")
    files = {"words": "D_wang-2006.tsv", "tree": "P_arbre.tre", "gold": "D_old_chinese.csv"}
    result = soundlaw.run("ancestral", **{name: folder / file for name, file in files.items()}, model="dwst")
    assert result.tables["concepts"].set_index("concept").loc["moon", ["root", "scenarios"]].tolist() == ["月", 4]


def test_outgroup_ancestor_and_loans(run):
    assert column(run(model="fitch", ancestor=["Inner"]), "concepts", "root") == ["1", "5"]
    assert column(run(model="fitch", ancestor=["Bé", "D"]), "concepts", "root") == ["1", "5"]
    assert column(run(model="fitch", outgroup=["D"]), "concepts", "root")[1] == "5"
    assert column(run(model="fitch", loans="drop"), "concepts", "cost") == [1, 1]


def test_a_language_whose_dialects_are_the_tips(run):
    tree = "((dial1111:1,dial2222:1)oldi1245:1,(aaaa1234:1,cccc1234:1,othe1234:1)grou1234:1)fami1234;"
    branches = run(tree, prune=True, model="fitch").tables["branches"]
    assert branches["node"].tolist() == ["fami1234", "oldi1245", "grou1234", "aaaa1234", "cccc1234"]
    assert any("fitted to the wordlist" in note for note in run(tree, prune=True).warnings)


@pytest.mark.parametrize(
    "costs", ["from,to,cost\n4,5,0.5\n5,4,inf\n", ";4;5\n4;0;0,5\n5;inf;0\n", '"4","5"\n"4",0,0.5\n"5",Inf,0\n']
)
def test_a_directed_matrix_goes_from_row_to_column(run, costs):
    sun = run(costs=costs).tables["concepts"].iloc[1]
    assert (sun["cost"], sun["root"]) == (0.5, "4")


@pytest.mark.parametrize(
    "gold", ["concept,word\nmoon,1\nsun,4\n", "Moon\tésca, x\nsun\tgrian\n", "Concept;Proto\nmoon;1\nsun;4\n"]
)
def test_gold_as_states_or_forms(run, gold):
    summary = run(model="fitch", gold=gold).tables["summary"].iloc[0]
    assert (summary["scored"], summary["hits"], summary["most_frequent_word"]) == (2, 1.5, 1)


def test_a_matrix_with_moved_and_extra_columns(read):
    expected = read("costs", "word,a,b\na,0,1\nb,2,0\n")[0]
    assert expected.costs["", "b", "a"] == 2
    assert read("costs", "b,a,word\n1,0,a\n0,2,b\n")[0] == expected
    assert read("costs", "word,a,b,note\na,0,1,checked\nb,2,0,\n")[0] == expected


def test_a_gold_language_on_the_tree_does_not_vote(run):
    result = run(model="fitch", gold_language="oldi1245")
    assert column(result, "concepts", "root")[1] == "5"
    assert column(result, "concepts", "hit") == pytest.approx([1 / 3, 0])


@pytest.mark.parametrize("settings", [{"model": "mk", "rate": 0.2}, {"model": "mk"}, {"model": "dwst"}])
def test_a_sample_is_averaged_by_clade(run, settings):
    other = "((D:1,cccc1234:2):1,(Be:1,Old_Irish:1):3);"

    def shares(result, node):
        return result.tables["nodes"].query("node == @node").set_index(["concept", "state"])["share"]

    first, second, sample = (run(tree, **settings) for tree in (TREE, other, other + TREE + TREE))
    for node, own in (("root", "root"), ("C..D", "D..C")):
        mean = (2 * shares(first, node)).add(shares(second, own), fill_value=0) / 3
        assert shares(sample, node).sub(mean, fill_value=0).abs().max() < 1e-3
    assert shares(sample, "Inner").to_dict() == pytest.approx(shares(first, "Inner").to_dict())
    assert column(sample, "branches", "support")[:3] == pytest.approx([1, 1, 2 / 3])
    assert column(run(other + TREE + TREE, burn_in=0.4, **settings), "summary", "trees") == [2]


def test_branches_of_length_zero(run):
    result = run("(Old_Irish:1,(Be:0,(cccc1234:0,D:0):-0.01):1);", model="mk", rate=0.5)
    assert result.tables["roots"].groupby("concept")["share"].sum().tolist() == pytest.approx([1, 1])


def test_the_core_model_sees_through_affixes(run):
    """Three of four words for tongue end in the suffix of stone and wood, and the bare suffix is a word too."""
    words = (
        "language,tongue,stone,wood\nA,舌头,石头,木头\nB,舌头,石头,木\nC,舌头,石,木头\nD,舌,石头,木头\nE,头,石头,木头\n"
    )
    assert column(run("(A,B,C,D,E);", words), "concepts", "root") == ["舌", "石", "木"]
    assert column(run("(A,B,C,D,E);", words, model="fitch"), "concepts", "root") == ["舌头", "石头", "木头"]


@pytest.mark.parametrize("partial", [True, False])
def test_the_default_beats_the_baselines_on_planted_roots(run, partial):
    rng = random.Random(7)
    tree = random_tree(24, rng)
    words, gold = plain_files(tree, evolve(tree, [f"c{n}" for n in range(200)], 0.3, rng, partial))
    summary = run(write_newick(tree), words, gold=gold).tables["summary"].iloc[0]
    assert summary["hits"] > summary.filter(like="most_frequent").max()


@pytest.mark.parametrize("settings", [{"model": "dwst"}, {"model": "mk", "rate": 0.01}])
def test_a_ladder_of_10000_tips(run, settings):
    tree = "".join(f"(t{n}," for n in range(9999)) + "t9999" + ")" * 9999 + ";"
    words = "language,c\n" + "".join(f"t{n},{1 + n // 2500}\n" for n in range(10_000))
    result = run(tree, words, scenarios=0, **settings)
    assert column(result, "concepts", "root") == ["1"]
    assert result.tables["concepts"].get("cost", [6])[0] == 6


def test_the_toy_is_what_its_simulation_gives():
    assert {name: (TOY / name).read_bytes() for name in toy_files()} == toy_files()


@pytest.mark.parametrize("model", ["core", "binary"])
def test_figures(cli, write, model, tmp_path):
    files = ["--words", write("w.csv", WORDS), "--tree", write("t.nwk", TREE), "--gold-language", "D"]
    assert cli("ancestral", *files, "--model", model, "--draw", "moon", "--out", "o", "--export", "svg").code == 0
    assert {path.stem for path in (tmp_path / "o/figures").iterdir()} == {"hits", "shares", "scenario"}


def test_the_core_model_with_a_state_for_no_word_that_no_language_is_in():
    inputs = {"words": "list2016-moon:words", "tree": "list2016-moon:tree"}
    roots = soundlaw.run("ancestral", **inputs, missing="absent").tables["roots"]
    assert roots["share"].sum() == pytest.approx(1, abs=0.01)
    assert roots["form"][0] == soundlaw.run("ancestral", **inputs).tables["roots"]["form"][0]


def test_of_a_classification_the_tree_with_the_languages_is_used(write):
    words = write("words.csv", "language,concept,cogid\nA,sun,1\nB,sun,1\nC,sun,2\n")
    result = soundlaw.run("ancestral", words=words, tree=write("all.nwk", "(X,(Y,Z));\n(A,(B,C));\n"), model="fitch")
    assert result.tables["roots"]["state"].tolist() == ["1"]
    with pytest.raises(InputError, match="name=NAME: 2, 3"):
        soundlaw.run("ancestral", words=words, tree=write("two.nwk", "(X,Y);\n(A,B);\n(C,Z);\n"))


def test_varieties_that_share_a_glottocode_are_sisters_in_a_classification(write):
    rows = "A1,aaaa1234,1\nA2,aaaa1234,2\nB1,bbbb1234,1\nB2,bbbb1234,1\nC,cccc1234,3\nProto-B,bbbb1234,4\n"
    words = write("words.csv", "language,glottocode,cogid,concept\n" + rows.replace("\n", ",sun\n"))
    tree = write("tree.nwk", "(aaaa1234,((dial1234,dial1235)bbbb1234,cccc1234));")
    tables = soundlaw.run("ancestral", words=words, tree=tree, model="fitch", prune=True).tables
    assert tables["summary"]["languages"][0] == 5
    assert tables["concepts"][["cost", "root"]].to_numpy().tolist() == [[2, "1"]]
    with pytest.raises(InputError, match="could be any of the languages A1, A2"):
        soundlaw.run("ancestral", words=words, tree=write("dated.nwk", "(aaaa1234:2,cccc1234:1);"), prune=True)
