import io
import unicodedata

import numpy as np
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

import soundlaw
from soundlaw.formats.kinds.tableaux import tabulate
from soundlaw.formats.table import write_csv

CLEAN = "input,candidate,count,*Coda,Max\ntát,tát,2.5,2,0\ntát,tá,70,0,1\nNA,nan,1,0,0\nNA,na,0,0,1\n"
VALUES = {
    "input": ["tát", "tát", "NA", "NA"],
    "candidate": ["tát", "tá", "nan", "na"],
    "count": [2.5, 70, 1, 0],
    "*Coda": [2, 0, 0, 0],
    "Max": [0, 1, 0, 1],
}
OTSOFT = "\t\t\t*Coda\tMax\n\t\t\t*C\tM\ntát\ttát\t 2.5 \t2\n\ttá\t70\t\t1\nNA\tnan\t1\n\tna\t\t\t1"


def workbook(**sheets):
    data = io.BytesIO()
    with xlsxwriter.Workbook(data) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number + 1, 1, row)
    return data.getvalue()


SHEET = [list(VALUES), *zip(*VALUES.values(), strict=True)]
SAVED = {
    "clean": CLEAN,
    "bom and crlf": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "nfd": unicodedata.normalize("NFD", CLEAN),
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "code fence": f"```csv\n{CLEAN}```\n",
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "quoted decimal comma": CLEAN.replace("2.5", '"2,5"'),
    "title and empty rows": "Codas, by me,,,,\n,,,,\n" + CLEAN.replace("NA,nan", "\nNA,nan") + ",,,,\n",
    "other headers": CLEAN.replace("input,candidate,count", "UR, Output ,FREQUENCY"),
    "headers by position": CLEAN.replace("input,candidate,count", "Eingabe,Ausgabe,Anzahl"),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "row numbers": "".join(f"{n or ''},{line}\n" for n, line in enumerate(CLEAN.splitlines())),
    "notes": "".join(f"{line},{'ok' if n else 'gloss'}\n" for n, line in enumerate(CLEAN.splitlines())),
    "totals": CLEAN + "Total,,73.5,2,2\n",
    "sorted": "\n".join(CLEAN.splitlines()[n] for n in (0, 1, 3, 2, 4)),
    "marks": CLEAN.replace(",2,0", ",*!*,").replace(",0,1\n", ",,*\n"),
    "penalties": CLEAN.replace(",2,0", ",-2,0").replace(",0,1\n", ",0,−1\n"),
    "otsoft": OTSOFT,
    "otsoft with a title": "My tableaux\n\n" + OTSOFT,
    "otsoft as csv": OTSOFT.replace("\t", ","),
    "ot-help": OTSOFT + "\n[end of tableaux]\n[minimal weight]\t1\n",
    "workbook": workbook(Notes=[["Collected in 2020"]], Tableaux=SHEET),
}


@pytest.mark.parametrize("name", SAVED)
def test_every_way_of_saving_gives_the_same_tableaux(name, read):
    tableaux, findings = read("tableaux", SAVED[name])
    assert tableaux, findings
    assert tabulate(tableaux) == VALUES
    assert tableaux.inputs == ("tát", "NA")


@pytest.mark.parametrize(
    "text",
    [
        "input,candidate,*Coda,Max\n/tat/,☞ ta,,*\n,tat,*!,\n/a/,a,,\n,→ʔa,,**\n",
        "input,,candidate,*Coda,Max\n/tat/,☞,ta,,*\n,,tat,*!,\n/a/,,a,,\n,\uf046,ʔa,,**\n",
        "\t\t\t*Coda\tMax\n/tat/\t☞\tta\t\t*\n\t\ttat\t*!\n/a/\t\ta\n\t☞\tʔa\t\t**\n",
        "/tat/\t*Coda\tMax\na. ☞ ta\t\t*\nb. tat\t*!\n\n/a/\tMax\t*Coda\na. a\n☞ b. ʔa\t**\n",
        "/tat/,,*Coda,Max\na. ☞,ta,,*\nb.,tat,*!,\n/a/,,,\na.,a,,\nb. ☞,ʔa,,**\n",
    ],
)
def test_tableaux_as_linguists_type_them(text, read):
    tableaux, findings = read("tableaux", text)
    assert not findings
    assert tableaux.inputs == ("/tat/", "/a/")
    assert tableaux.candidates == ("ta", "tat", "a", "ʔa")
    assert tableaux.counts.tolist() == [1, 0, 0, 1]
    assert tableaux.violations.tolist() == [[0, 1], [1, 0], [0, 0], [0, 2]]


def test_an_input_comes_back_once_per_trial(read):
    tableaux, _ = read("tableaux", "input,candidate,count,C\n" + "a,x,1,0\na,y,0,1\n" * 3)
    assert tableaux.starts.tolist() == [0, 2, 4]


def test_quotes_and_syllable_breaks_are_letters(read):
    tableaux, _ = read("tableaux", '\t\t\tC\nata\t"a.ta\t1\t1\n\ta."ta\t\t2\n\ta. ta\t\t3\n')
    assert tableaux.candidates == ('"a.ta', 'a."ta', "a. ta")


@pytest.mark.parametrize(
    ("content", "rule", "line", "words"),
    [
        (CLEAN.replace("70", "seventy"), "table.bad-cell", 3, "not a number"),
        (CLEAN.replace("70", "-70"), "table.bad-cell", 3, "negative"),
        (CLEAN.replace("70", "inf"), "table.bad-cell", 3, "not a number"),
        (CLEAN.replace("2.5", "2,5").replace(",2,0", ",2,1"), "table.long-row", 2, "Quote"),
        (CLEAN.replace(",", ";").replace("2.5", "2,500"), "table.bad-cell", 2, "--decimal"),
        ("input,count,A,B\nx,1,1,0\nx,2,0,1\n", "table.missing-column", 1, "--column candidate="),
        (CLEAN.replace("Max", "*Coda"), "table.repeated-column", 1, "twice"),
        (CLEAN.replace("tá,", ","), "tableaux.layout", 3, "no candidate"),
        (CLEAN.replace("tá,", '"tá,'), "table.quote", 3, "quote"),
        (CLEAN.encode("cp1252"), "file.encoding", 2, "--encoding"),
        ("", "table.empty", 1, "empty"),
        (CLEAN.splitlines()[0], "table.empty", 1, "no rows"),
        (workbook(One=SHEET, Two=SHEET), "table.sheet", None, "--sheet"),
        (workbook(One=SHEET)[:300], "file.unreadable", None, "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 25 else "",
)
def test_a_fault_gets_one_finding_with_its_line(content, rule, line, words, read):
    tableaux, (finding,) = read("tableaux", content)
    assert tableaux is None
    assert (finding.rule, finding.line) == (rule, line)
    assert words in str(finding)


def test_reading_options_settle_what_is_open(read):
    assert tabulate(read("tableaux", CLEAN.encode("cp1252"), encoding="windows-1252")[0]) == VALUES
    assert tabulate(read("tableaux", workbook(One=SHEET[:3], Two=SHEET), sheet="two")[0]) == VALUES
    assert tabulate(read("tableaux", CLEAN.replace(",", ";").replace("2.5", "2,500"), decimal=",")[0]) == VALUES
    assert tabulate(read("tableaux", CLEAN.replace("count", "heard"), columns={"count": "Heard"})[0]) == VALUES


@pytest.mark.parametrize(
    ("praat", "otsoft"), [("pater-praat", "pater-example"), ("chuckchee-praat", "chuckchee-stress")]
)
def test_praat_files_give_the_tableaux_of_their_otsoft_twins(praat, otsoft, offline):
    tables = [offline(soundlaw.load, f"tableau-examples:{name}") for name in (praat, otsoft)]
    one, other = (sorted(map(tuple, table.iloc[:, 2:].to_numpy())) for table in tables)
    assert one == other


FORM = st.text("abʔŋé\"',;- ", min_size=1, max_size=5).map(lambda text: f"t{text}a")


@given(
    st.lists(FORM, min_size=1, max_size=4, unique=True), st.lists(FORM, min_size=1, max_size=3, unique=True), st.data()
)
def test_what_is_written_is_read_back(read, inputs, candidates, data):
    size = len(inputs) * len(candidates)
    numbers = st.lists(st.integers(0, 10**7).map(lambda n: n / 1000), min_size=size, max_size=size)
    table = {"input": np.repeat(inputs, len(candidates)).tolist(), "candidate": candidates * len(inputs)}
    table |= {"count": data.draw(numbers), "*Map(a,b)": data.draw(numbers)}
    assert tabulate(read("tableaux", write_csv(table))[0]) == table
