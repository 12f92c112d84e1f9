"""Reading, writing, pruning and rooting trees, and reading Nexus characters."""

import csv
import random
from itertools import combinations
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from tests.ancestral.evolve import random_tree, tree_of

from soundlaw.formats.kinds import read_kind
from soundlaw.formats.newick import write_newick
from soundlaw.formats.source import Source
from soundlaw.methods.phylogeny import trees
from soundlaw.model.tree import Tree

HERE = Path(__file__).parent
COMMITS = {
    "digling/beyond-cognacy-paper": "0eed75a65bbbcf5cc2ea88533cd6ff4dc10df8f4",
    "phlorest/chang_et_al2015": "1e38fa16237c5e09a3c3b1fbf5e2be62b83c4213",
    "phlorest/gray_et_al2009": "4b833f51cdc5f8d1c41aeda8b1eef287b0bdf08a",
    "phlorest/grollemund_et_al2015": "ec0657e164d1af14a57b796e22795e23e4a3909f",
    "lingpy/evaluation-paper": "7b96a3dc680706b7329a9c3db2bea7aa3613135a",
    "glottolog/glottolog-cldf": "b6d3ea20a1a305a94b1e8a1198943f26b7bd2756",
    "dlce-eva/python-newick": "c0d5ccafc5748efbf166eedb21830cb7be4c9178",
}
FILES = list(csv.DictReader((HERE / "reference/tree_files.csv").read_text(encoding="utf-8").splitlines()))


@pytest.mark.parametrize("row", FILES, ids=lambda row: row["path"])
def test_real_files(row, upstream):
    value, findings = read_kind("tree", Source(upstream(f"{row['repo']}/{COMMITS[row['repo']]}/{row['path']}")))
    counts = [len(children) for tree in value.trees for children in tree.children]
    found = [len(value.trees), counts.count(0), sum(map(bool, counts)), counts.count(1), sum(n > 2 for n in counts)]
    assert found == [int(row[name]) for name in ("trees", "tips", "inner_nodes", "unary_nodes", "polytomies")]
    total = sum(length or 0 for tree in value.trees for length in tree.lengths[1:])
    assert total == pytest.approx(float(row["total_length"]))
    assert (value.trees[0].tip_names[0], value.trees[-1].tip_names[-1]) == (row["first_tip"], row["last_tip"])
    assert not findings


def test_a_real_unbalanced_tree_is_refused_with_its_line(upstream):
    path = upstream("lexibank/liusinitic/54f6742d9fa60315ae41b91d0d1e02f04036efb5/etc/trees.tsv")
    _, (finding,) = read_kind("tree", Source(path, options={"name": "Sagart2011"}))
    assert (finding.rule, finding.line) == ("tree.syntax", 1)


@pytest.mark.parametrize(
    ("text", "rule", "line"),
    [
        ("(A,\n(B,C);", "tree.syntax", 2),
        ("(A,B));", "tree.syntax", 1),
        ("(A,B);\n('A,B);", "tree.syntax", 2),
        ("", "tree.syntax", 1),
        ("(A,B);\n\n(A,A);", "tree.repeated-leaf", 3),
        ("(A:1,\nB:nan);", "tree.bad-length", 2),
        ("(A:1,B:-1);", "tree.negative-length", 1),
        ("#NEXUS\nbegin trees;\ntranslate 1 A, 2 A;\ntree t = (1,2);\nend;", "tree.repeated-leaf", 4),
        ("#NEXUS\nbegin trees;\n[oops\ntree t = (A,B);\nend;", "nexus.unclosed", 3),
    ],
)
def test_faults(read, text, rule, line):
    assert [(finding.rule, finding.line) for finding in read("tree", text, "t.nwk")[1]] == [(rule, line)]


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff((Xi'an,Old Irish)95,C)\r\n",
        "[&R] (('Xi''an'[x],\"Old Irish\")95,\nC);",
        "#nexus\nBEGIN TREES;TRANSLATE 1 Xi'an,2 'Old Irish',95 C;\nTREE * t [&lnP=-1] = [&R] ((1,2)95,95);END;",
        "#NEXUS\nbegin taxa;taxlabels 'Xi''an' 'Old Irish' C;end;begin trees;tree t=((1,2)95,3);end;",
    ],
)
def test_spellings_of_one_tree(read, text):
    assert read("tree", text, "t.nwk")[0].trees[0].names == ("", "95", "Xi'an", "Old Irish", "C")


@given(st.lists(st.text("a '\"(),:;[]é", min_size=1), min_size=2, max_size=6, unique=True), st.randoms())
def test_round_trip(labels, rng):
    shape = random_tree(len(labels), random.Random(rng.random()), polytomies=True)
    tree = Tree(shape.parents, tuple(labels[int(name[1:])] if name else "" for name in shape.names), shape.lengths)
    assert tree_of(write_newick(tree)) == tree


PIECES = ["#NEXUS\n", "begin data;", "begin trees;", "dimensions nchar=2;", "matrix\n", "tree t=", "translate "]
PIECES += ["charlabels a_1 a_2;", "charset a=1-.;", "format interleave matchchar=.;", "A 01\n", *"(),:;'[]{}1. \n"]


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_any_text_gives_a_value_or_an_error(read, text):
    for kind in ("tree", "wordlist", "gold", "costs"):
        value, findings = read(kind, text, "file.nex")
        assert (value is None) == any(finding.severity == "error" for finding in findings)


def distances(tree):
    def path(node):
        return {node, *path(tree.parents[node])} if node else set()

    paths = {tree.names[tip]: path(tip) for tip in tree.tips}
    return {(a, b): sum(tree.lengths[n] for n in paths[a] ^ paths[b]) for a, b in combinations(sorted(paths), 2)}


@pytest.mark.parametrize("seed", range(30))
def test_pruning_and_rooting_keep_distances(seed):
    rng = random.Random(seed)
    tree = random_tree(8, rng, polytomies=True)
    keep, outgroup = rng.sample(tree.tip_names, 4), rng.choice(tree.tip_names)
    kept = {pair: length for pair, length in distances(tree).items() if set(pair) <= set(keep)}
    assert distances(trees.pruned(tree, keep)) == pytest.approx(kept)
    for named in ([outgroup], set(tree.tip_names) - {outgroup}):
        rooted = trees.rooted(tree, named)
        assert distances(rooted) == pytest.approx(distances(tree))
        ends = [trees.end_tips(rooted)[child] for child in rooted.children[0]]
        assert len(ends) == 2
        assert outgroup in [rooted.names[first] for first, last in ends if first == last]


BINARY = "#NEXUS\nbegin data; dimensions ntax=3 nchar=4; format missing=? {};\n{}\nmatrix\n{};\nend;\n{}"
ROWS = "A 1010\n'B b' 11?? [none]\nC 0101\n"
LABELS = "charstatelabels 1 left_hand_1, 2 left_hand_2, 3 foot_cognate_1, 4 foot_cognate_2;"


@pytest.mark.parametrize(
    "parts",
    [
        ("", LABELS, ROWS, ""),
        ("", "", ROWS, "begin sets; charset all=1-.; charset left_hand = 1-2; charset foot=3 4; end;"),
        ("interleave", LABELS, "A 10\n'B b' 11\nC 01\n\nA 10\n'B b' ??\nC 01\n", ""),
        ("matchchar=.", LABELS, "A\n10\n10\n'B b' . 1 ? ?\nC 0101\n", ""),
    ],
)
def test_binary_characters(read, parts):
    forms = read("wordlist", BINARY.format(*parts), "data.nex")[0].forms
    assert list(zip(forms.languages, forms.concepts, forms.cognates, strict=True)) == [
        *[(language, "left_hand", (site,)) for language, site in (("A", "1"), ("B b", "1"), ("B b", "2"), ("C", "2"))],
        ("A", "foot", ("3",)),
        ("C", "foot", ("4",)),
    ]


def test_multistate_characters_and_faulty_matrices(read):
    forms = read("wordlist", BINARY.format("", "charlabels a b c d;", "A 0(12)?-\nB 2{0,1}??\n", ""), "d.nex")[0].forms
    assert ["".join(word) for word in zip(forms.languages, forms.concepts, forms.forms, strict=True)] == [
        *("Aa0", "Ba2", "Ab1", "Ab2", "Bb0", "Bb1")
    ]
    assert read("wordlist", BINARY.format("", "", ROWS, ""), "d.nex")[1][0].rule == "nexus.concepts"
    (finding,) = read("wordlist", BINARY.format("", LABELS, "A 1010\nB 101\nC 1010\n", ""), "d.nex")[1]
    assert (finding.rule, finding.line) == ("nexus.matrix", 6)
