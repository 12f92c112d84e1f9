"""Every layout of a wordlist gives the same words, and CLDF is written without loss."""

import io
import pickle
import tempfile
from dataclasses import replace
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tests.cldf.sample import FILES, METADATA, column, metadata, table, write_sample
from tests.cldf.test_against_pycldf import pycldf_accepts

from soundlaw.formats.cldf.trees import read_cldf_trees
from soundlaw.formats.cldf.write import write_wordlist
from soundlaw.formats.kinds import read_kind
from soundlaw.formats.kinds.wordlist import tabulate
from soundlaw.formats.source import Source
from soundlaw.formats.table import write_csv
from soundlaw.model.errors import SoundlawError
from soundlaw.model.wordlist import wordlist_of
from soundlaw.validation.paths import validate_paths

WORDS = {("English", "dog", "dog"), ("English", "dog", "hound"), ("German", "dog", "Hund"), ("German", "ear", "Ohr")}
ROWS = "English,dog,dog\nEnglish,dog,hound\nGerman,dog,Hund\nGerman,ear,Ohr\n"


def triples(wordlist):
    return set(zip(wordlist.forms.languages, wordlist.forms.concepts, wordlist.forms.forms, strict=True))


def workbook(text):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for line in text.splitlines():
        book.active.append(line.split(","))
    book.save(data)
    return data.getvalue()


@pytest.mark.parametrize(
    ("content", "reading"),
    [
        ("language,concept,form\n" + ROWS, {}),
        ("\ufeffField notes\r\n\r\nVariety;GLOSS;Word\r\n" + ROWS.replace(",", ";").replace("\n", "\r\n"), {}),
        ("Language_ID,Parameter_ID,anything\n" + ROWS, {}),
        ("a,b,c\n" + ROWS, {"columns": {"language": "a", "concept": "B", "form": "c"}}),
        (workbook("Doculect,Meaning,IPA\n" + ROWS), {}),
        ("concept,English,German,notes\ndog,dog / hound,Hund,old\near,?,Ohr,\n", {}),
        ('Language,dog,ear\nEnglish,"dog, hound",\nGerman,Hund,Ohr\n', {}),
        ("\tdog\tear\nEnglish\tdog; hound\t-\nGerman\tHund\tOhr\n", {}),
        ("No,Gloss,English,German\n1,dog,dog,Hund\n,dog,hound,\n2,ear,,Ohr\n", {}),
        ("x,English,German\ndog,dog;hound,Hund\near,,Ohr\n", {"options": {"rows": "concepts"}}),
        (",English,German\ndog,dog;hound,Hund\near,,Ohr\n", {}),
        ("Branch,Language,dog,ear\nWest,English,dog;hound,\nWest,German,Hund,Ohr\n", {}),
    ],
    ids=range(12),
)
def test_layouts(read, content, reading):
    wordlist, findings = read("wordlist", content, **reading)
    assert (triples(wordlist), findings) == (WORDS, [])


def test_lingpy_file(read):
    text = (
        "# List\n@author: A\tB\n<tre>\n(a,b);\n</tre>\nID\tDOCULECT\tCONCEPT\tIPA\tTOKENS\tCOGID\tCOGIDS\tSIGNS\n#\n"
        "7\ta\tmoon\tyueliang\ty e + l j a ŋ\t0\t1 2\t月亮\n9\tb\tmoon\t\t\t\t\t月\n8\tb\tmoon\tluna\t\t-3\t\t\n"
    )
    wordlist, findings = read("wordlist", text, "words.tsv")
    forms = wordlist.forms
    assert (findings, forms.ids, forms.lines) == ([], ["7", "9", "8"], [8, 9, 10])
    assert (forms.cognates, forms.loans) == ([(), (), ("-3",)], [None, None, True])
    assert (forms.partial_cognates[0], forms.segments[0][:3]) == (("1", "2"), ("y", "e", "+"))
    assert (wordlist.column("signs"), wordlist.column("COGIDS")[0]) == (["月亮", "月", ""], "1 2")


def test_a_cognate_set_needs_no_form(read):
    wordlist, findings = read("wordlist", "language,concept,form,cognacy\na,dog,kou,1.0\nb,dog,,1\nc,dog,,\n")
    assert (wordlist.forms.forms, wordlist.forms.cognates) == (["kou", ""], [("1",), ("1",)])
    assert [(finding.rule, finding.line) for finding in findings] == [("wordlist.no-word", 4)]
    assert read("wordlist", "language,concept,cognacy\na,dog,X\n")[0].forms.forms == ["X"]


def test_one_language_needs_no_column(read):
    wordlist, findings = read("wordlist", "Word,Loan\nnan,no\nNA,Y\n,\nmeja,Malay?\n", "Muna.csv")
    assert (wordlist.languages.ids, wordlist.forms.forms) == (["Muna"], ["nan", "NA", "meja"])
    assert wordlist.forms.loans == [False, True, None]
    assert [(finding.rule, finding.line) for finding in findings] == [("wordlist.loan", 5)]


@pytest.mark.parametrize(
    ("content", "rule"),
    [
        ("a,b,c\nd,e,f\n", "wordlist.layout"),
        ("language,concept,x,y\na,b,c,d\n", "table.missing-column"),
        ("language,concept,form\n,b,c\n", "table.bad-cell"),
        ("concept,A,A\nb,c,d\n", "table.repeated-column"),
    ],
)
def test_what_is_ambiguous_is_refused(read, content, rule):
    wordlist, findings = read("wordlist", content)
    assert (wordlist, [finding.rule for finding in findings]) == (None, [rule])


@pytest.mark.parametrize("path", [".", METADATA, "forms.csv"])
def test_cldf(tmp_path, path):
    wordlist, findings = read_kind("wordlist", Source(write_sample(tmp_path) / path))
    forms = wordlist.forms
    assert (findings, forms.lines, forms.loans) == ([], [2, 4, 5], [False, None, True])
    assert (forms.cognates, forms.segments[1]) == ([("a",), ("b",), ("a",)], ("tɕʰ", "i", "u"))
    assert (wordlist.find_languages("MINN1241"), wordlist.concepts.columns) == (["nan"], {"Rank": ["1", "2"]})
    (tmp_path / "codes.csv").unlink()
    assert pickle.loads(pickle.dumps(wordlist)).tables["codes.csv"]["Parameter_ID"] == ["hand", "dog"]


def test_cldf_slices_borrowings_and_options(tmp_path, write):
    described = metadata()
    described["tables"][3]["tableSchema"]["columns"][3] = column("Part", "segmentSlice", separator=" ")
    described["tables"].append(table("loans.csv", "BorrowingTable", column("Target", "targetFormReference")))
    write_sample(tmp_path)
    write(METADATA, described)
    write("cognates.csv", "ID,Form_ID,Cognateset_ID,Part\n1,f1,z,10:12\n2,f1,y,2:9\n3,f2,x,\n")
    write("loans.csv", "ID,Target\n1,f1\n2,f2\n")
    forms = read_kind("wordlist", Source(tmp_path))[0].forms
    assert (forms.partial_cognates, forms.cognates) == ([("y", "z"), (), ()], [(), ("x",), ()])
    assert forms.loans == [False, True, True]
    chosen, _ = read_kind("wordlist", Source(tmp_path, columns={"form": "segments"}, where={"Parameter_ID": "dog"}))
    assert triples(chosen) == {("bad", "dog", "h a n")}
    write("forms.csv", FILES["forms.csv"].replace("f2,nan", "f2,nam"))
    assert [finding.rule for finding in read_kind("wordlist", Source(tmp_path))[1]] == ["cldf.foreign-key"]


TEXT = st.text('ab ,"\n\r#;é水=', min_size=1, max_size=4).filter(lambda text: text == text.strip())
SETS = st.lists(st.sampled_from(["1", "2", "é"]), max_size=2, unique=True).map(tuple)


@st.composite
def wordlists(draw, text=TEXT):
    count = draw(st.integers(1, 4))

    def cells(strategy):
        return draw(st.lists(strategy, min_size=count, max_size=count))

    headers = draw(st.lists(st.sampled_from(["my note", "Source", "水", "_x"]), max_size=2, unique=True))
    return wordlist_of(
        *(cells(text) for _ in range(3)),
        values=cells(text),
        segments=cells(st.lists(st.sampled_from(["a", "tʰ", "+"]), max_size=3).map(tuple)),
        cognates=cells(SETS),
        partial_cognates=cells(SETS),
        loans=cells(st.none() | st.booleans()),
        columns={header: cells(text | st.just("")) for header in headers},
    )


def by_name(wordlist):
    languages, concepts = (dict(zip(p.ids, p.names, strict=True)) for p in (wordlist.languages, wordlist.concepts))
    forms = wordlist.forms
    named = {
        "languages": [languages[key] for key in forms.languages],
        "concepts": [concepts[k] for k in forms.concepts],
    }
    return replace(forms, lines=[], **named)


def saved(files, folder):
    for name, data in files.items():
        (folder / name).write_bytes(data)
    return folder / next(iter(files))


@settings(max_examples=25)
@given(wordlists())
def test_written_cldf_is_valid_and_reads_back(wordlist):
    with tempfile.TemporaryDirectory() as folder:
        path = saved(write_wordlist(wordlist, title="T"), Path(folder))
        assert pycldf_accepts(path)
        assert validate_paths([path]) == []
        assert by_name(read_kind("wordlist", Source(path))[0]) == by_name(wordlist)


@given(wordlists(TEXT.filter(lambda text: "\r" not in text)))
def test_tabulated_wordlist_reads_back(read, wordlist):
    assert by_name(read("wordlist", write_csv(tabulate(wordlist)))[0]) == by_name(wordlist)


@given(st.text('ab,;\t\n"#@<>/?', max_size=30), st.sampled_from(["", "form,id\n", "concept\t", "ID\tDOCULECT\n"]))
def test_any_text_gives_words_or_an_error(read, text, start):
    wordlist, findings = read("wordlist", start + text)
    assert len(wordlist.forms) if wordlist else any(finding.severity == "error" for finding in findings)


def test_trees_are_written_with_the_languages_ids(tmp_path):
    wordlist = wordlist_of(["Old Irish", "Xi'an"], ["dog", "dog"], ["cú", "kou"])
    path = saved(write_wordlist(wordlist, trees={"best": "('Old Irish':1,'Xi''an':2)root;"}), tmp_path)
    assert pycldf_accepts(path)
    assert validate_paths([path]) == []
    trees, _ = read_cldf_trees(Source(path))
    [tree] = trees.trees
    assert (tree.name, tree.lengths[1:]) == ("best", (1, 2))
    assert [trees.aliases[name] for name in tree.names] == [("root",), ("Old Irish",), ("Xi'an",)]
    with pytest.raises(SoundlawError, match="Did you mean 'Old Irish'"):
        write_wordlist(wordlist, trees={"best": "(OldIrish,'Xi''an');"})
