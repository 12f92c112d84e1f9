"""Slips of typing and of spreadsheets, in every kind that they can reach."""

import io

import pytest
import xlsxwriter

import soundlaw
from soundlaw.model.errors import InputError

WORDS = "language,concept,form\nTongan,sea,tahi\nTongan,man,tangata\nMaori,sea,tai\nMaori,man,tangata\n"


def workbook(rows, *, after_notes=False):
    """A cell that starts with # is a formula with that error."""
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream) as book:
        if after_notes:
            book.add_worksheet().write(0, 0, "Notes")
        sheet = book.add_worksheet()
        for row, cells in enumerate(rows):
            for column, cell in enumerate(cells):
                if str(cell).startswith("#"):
                    sheet.write_formula(row, column, "=-ana", value=cell)
                else:
                    sheet.write(row, column, cell)
    return stream.getvalue()


@pytest.mark.parametrize(
    ("kind", "rows", "column"),
    [
        ("tableaux", [["input", "candidate", "count", "Max"], ["a", "a", 1, 0], ["a", "b", "#DIV/0!", 1]], "count"),
        ("tableaux", [["input", "candidate", "count", "Max"], ["a", "a", 1, 0], ["a", "b", 2, "#REF!"]], "Max"),
        ("tableaux", [["input", "candidate", "count", "Max"], ["a", "a", 1, 0], ["a", "#NAME?", 2, 1]], "candidate"),
        ("wordlist", [["concept", "form"], ["sea", "tai"], ["PASSIVE", "#NAME?"]], "form"),
        ("wordlist", [["concept", "Tongan", "Maori"], ["sea", "tahi", "tai"], ["PASSIVE", "a", "#NAME?"]], "Maori"),
        ("corpus", [["word", "count"], ["p a", 2], ["t a", "#VALUE!"]], "count"),
        ("paradigms", [["blick"], ["rife"], ["#NAME?"]], "base"),
        ("wordlist", [["language", "form"], ["A", "tai"], ["#N/A", "ra"]], "language"),
    ],
)
def test_a_spreadsheet_error_is_never_an_empty_cell_or_a_word(read, kind, rows, column):
    for content in (workbook(rows), "".join(",".join(map(str, row)) + "\n" for row in rows)):
        value, (finding,) = read(kind, content)
        assert (value, finding.rule, finding.line, finding.column) == (None, "table.bad-cell", 3, column)


@pytest.mark.parametrize("slip", ["MAORI,man", "maori,man", "Maori.,man", "Ｍａｏｒｉ,man", "Maori,Man"])
def test_languages_and_concepts_in_another_case(read, slip):
    words, (finding,) = read("wordlist", WORDS.replace("Maori,man", slip))
    assert (words.languages.ids, words.concepts.ids) == (["Tongan", "Maori"], ["sea", "man"])
    assert (finding.severity, finding.line) == ("warning", 5)


def test_names_that_do_differ_by_case(read):
    both = WORDS.replace("sea", "Turkey").replace("man", "turkey")
    assert read("wordlist", both)[0].concepts.ids == ["Turkey", "turkey"]
    words, findings = read("wordlist", WORDS.replace("Maori", "TONGAN"), options={"spellings": "distinct"})
    assert (words.languages.ids, findings) == (["Tongan", "TONGAN"], [])


def test_conditions_in_another_case(read):
    judgments, _ = read("judgments", "word,rating,condition\npa,1,Legal\nta,2,legal\nka,3,legal\n")
    assert judgments.conditions == ["legal"] * 3


def test_an_input_in_another_case_is_a_slip_only_in_a_lone_row(read):
    header = "input,candidate,count,Max\npat,pat,1,0\npat,pa,1,1\n"
    assert read("tableaux", header + "Pat,p,0,2\n")[0].inputs == ("pat",)
    assert read("tableaux", header + "paT,paT,1,0\npaT,pa,1,1\n")[0].inputs == ("pat", "paT")


def test_categories_in_another_case_are_for_the_user_to_settle(write):
    path = write("counts.csv", "stage,sound,note\nold,t,a\nOld,tʰ,A\nold,th,a\nnew,t,a\n")
    with pytest.raises(InputError, match="'Old' may be the level 'old'"):
        soundlaw.run("contingency", counts=path, by=["stage", "sound"])
    counts = {"path": path, "options": {"spellings": "same"}}
    shares = soundlaw.run("contingency", counts=counts, by=["stage", "sound"]).tables["shares"]
    assert dict(shares.groupby("group")["count"].sum()) == {"old": 3, "new": 1}
    assert set(shares["outcome"]) == {"t", "tʰ", "th"}


def test_a_confusion_matrix_with_its_header_in_capitals(read):
    confusions, _ = read("confusions", ",P,TR\np,8,2\ntr,1,9\n")
    assert (confusions.sounds, confusions.counts.tolist()) == (("p", "tr"), [[8, 2], [1, 9]])
    assert read("confusions", ",n,N\nn,8,2\nN,1,9\n")[0].sounds == ("n", "N")


def test_a_column_headed_word_holds_meanings_if_it_repeats_the_english(read):
    matrix, _ = read("wordlist", "Word,English,German\nhand,hand,Hand\ndog,dog,Hund\ntree,tree,Baum\n")
    assert (matrix.languages.ids, matrix.concepts.ids) == (["English", "German"], ["hand", "dog", "tree"])
    lone, _ = read("wordlist", "Word,English,Notes\nmkono,hand,\nmbwa,dog,\nbasi,bus,loan\n")
    assert lone.forms.forms == ["mkono", "mbwa", "basi"]


@pytest.mark.parametrize("twelve", ["12.0", "1.2E+01", "１２"])
def test_a_cognate_set_as_a_spreadsheet_retypes_it(read, twelve):
    words, _ = read("wordlist", f"language,concept,cognates\nA,sea,12\nB,sea,{twelve}\nC,sea,1e5\n")
    assert words.forms.cognates == [("12",), ("12",), ("1e5",)]


def test_a_frequency_is_a_count_only_where_that_is_clear(write):
    def totals(counts, by):
        return soundlaw.run("contingency", counts=counts, by=by).tables["shares"]["count"].tolist()

    stems = write("stems.csv", "stem,ending,Freq\nvuki,r,100\nfula,r,20\nsuki,t,3\n")
    with pytest.raises(InputError, match="count=rows"):
        totals(stems, ["ending"])
    assert totals({"path": stems, "options": {"count": "rows"}}, ["ending"]) == [2, 1]
    assert totals({"path": stems, "columns": {"count": "Freq"}}, ["ending"]) == [120, 3]
    assert totals(write("table.csv", "ending,Freq\nr,120\nt,3\n"), ["ending"]) == [120, 3]


def test_a_lookup_that_found_nothing_is_missing(read):
    rows = [["language", "concept", "form", "cognates"], ["A", "sun", "ra", "#N/A"], ["B", "sun", "sol", "#N/A"]]
    assert read("wordlist", workbook(rows))[0].forms.cognates == [(), ()]
    assert read("wordlist", workbook([["concept", "A", "B"], ["sun", "ra", "#N/A"]]))[0].forms.forms == ["ra"]
    assert read("trials", workbook([["y", "type"], [1, "a"], [0, "#N/A"]]))[0].cells["type"] == ["a", None]


def test_a_spreadsheet_error_is_no_category(write):
    counts = write("counts.xlsx", workbook([["stage", "suffix"], ["old", "ka"], ["new", "#NAME?"]]))
    assert len(soundlaw.run("contingency", counts=counts, by=["stage"]).tables["shares"]) == 2
    with pytest.raises(InputError, match=r"xlsx:3: error \[table.broken-level\]"):
        soundlaw.run("contingency", counts=counts, by=["suffix"])


def test_a_grammar_is_found_among_other_sheets(read):
    (constraint,), _ = read("phonotactic-grammar", workbook([["constraint", "weight"], ["[+a]", 2]], after_notes=True))
    assert constraint.weight == 2
