"""Words to learn from or to score: a word on each line, with spaces between its segments.

A second column gives the word's count if it is all numbers, and otherwise a label. This is the form of the UCLA
Phonotactic Learner's `LearningData.txt` and `TestingData.txt`. Repeated words add up. A table with a header is read by
the columns below. A wordlist of one language, CLDF included, gives each of its distinct words once.

Words without spaces are divided by an orthography profile, else by the segments of the feature table, else as IPA.
`+` or `¦` is a morpheme boundary.
"""

from dataclasses import replace

from soundlaw.formats.cldf.locate import datasets_at
from soundlaw.formats.grid import EMPTY, Grid, read_grid
from soundlaw.formats.kinds.wordlist import OPTIONS as WORDLIST_OPTIONS
from soundlaw.formats.kinds.wordlist import read as read_wordlist
from soundlaw.formats.numbers import is_number
from soundlaw.formats.schema import Column, Schema, header_key
from soundlaw.formats.source import Source
from soundlaw.formats.table import HEADER_ROWS, MISSING_COLUMN, Records, find_columns, records_of
from soundlaw.model.columns import Columns
from soundlaw.model.corpus import Corpus
from soundlaw.model.findings import Rule, listed

LANGUAGES = Rule("corpus.languages", "error", "A wordlist that is read as a corpus has several languages.")
UNSEGMENTED = Rule("corpus.unsegmented", "warning", "Some forms of a wordlist have no segments, and are left out.")

OPTIONS = WORDLIST_OPTIONS
ALSO = ("wordlist",)
EXAMPLE = ("words.csv", "word,count\np a t a,12\nm a n a + t a,3\nt a m a,1\n")
SCHEMA = Schema(
    (
        Column(
            "word",
            "The word.",
            aliases=("segments", "tokens", "words", "ipa", "transcription", "form", "forms", "stem", "root", "onset"),
        ),
        Column(
            "count",
            "How often it occurs; 1 if there is no such column or the cell is empty.",
            "number",
            ("counts", "frequency", "freq", "n"),
            required=False,
            nullable=True,
            at_least=0,
        ),
        Column("label", "Copied to the scores.", "text", ("type", "condition"), required=False, nullable=True),
    )
)
_WORDLIST_HEADERS = {"language", "languageid", "doculect", "taxon", "variety", "segments", "tokens"}


def read(source: Source) -> Corpus:
    if datasets_at(source):
        return _read_wordlist(source)
    grid = read_grid(source)
    top = _header_row(grid, source)
    if top is None:
        return _corpus(records_of(_with_header(grid), source, SCHEMA), source)
    grid = Grid(grid.rows[top:], grid.lines[top:], grid.delimiter)
    found = find_columns(grid.rows[0], source, SCHEMA.columns)
    if "count" not in found and not source.columns and _WORDLIST_HEADERS & set(map(header_key, grid.rows[0])):
        return _read_wordlist(source)
    segments = next((name for name in grid.rows[0] if header_key(name) in ("segments", "tokens")), None)
    reading = replace(source, columns={"word": segments, **source.columns}) if segments else source
    return _corpus(records_of(grid, reading, SCHEMA), source)


def _read_wordlist(source: Source) -> Corpus:
    wordlist = read_wordlist(source)
    forms = wordlist.forms
    if len(languages := dict.fromkeys(forms.languages)) > 1:
        remedy = f"Choose one: --where {wordlist.headers.get('languages', 'language')}={forms.languages[0]}."
        raise source.fail(LANGUAGES, f"The words are of several languages: {listed(languages)}.", remedy=remedy)
    is_segmented = any(forms.segments)
    texts = [" ".join(segments) for segments in forms.segments] if is_segmented else forms.forms
    if "" in texts:
        place = {"line": forms.lines[texts.index("")], "count": texts.count("")}
        source.report(UNSEGMENTED, "The form has no segments, and is left out.", remedy="Add them.", **place)
    firsts = {text: row for row, text in reversed(list(enumerate(texts))) if text}
    rows = sorted(firsts.values())
    spellings = [forms.forms[row] for row in rows] if is_segmented and "forms" in wordlist.headers else None
    lines = [forms.lines[row] for row in rows]
    return Corpus([texts[row] for row in rows], [1] * len(rows), [""] * len(rows), lines, wordlist.file, spellings)


def tabulate(corpus: Corpus) -> Columns:
    return {"word": list(corpus.texts), "count": list(corpus.counts), "label": list(corpus.labels)}


def _header_row(grid: Grid, source: Source) -> int | None:
    """A word such as `f o r m`, or `stem` in the middle of a list, is no header."""
    for top, row in enumerate(grid.rows[:HEADER_ROWS]):
        names = row if source.columns else ["" if " " in cell else cell for cell in row]
        if "word" in find_columns(names, source, SCHEMA.columns):
            is_wider = all(sum(map(bool, above)) < sum(map(bool, row)) for above in grid.rows[:top])
            heads_segments = any(" " in below[0] for below in grid.rows[top + 1 : top + 10]) and top < 4
            if is_wider or (heads_segments and names[0]):
                return top
    return 0 if source.columns else None


def _with_header(grid: Grid) -> Grid:
    """The rows of a file whose header is missing or unfamiliar, under the names of the schema."""
    margin = 0
    while not any(row[margin:] and row[margin] for row in grid.rows):
        margin += 1
    rows, lines = [row[margin : margin + 2] for row in grid.rows], grid.lines
    seconds = [row[1] for row in rows[1:] if row[1:] and row[1]]
    numbers = {cell for cell in set(seconds) if is_number(cell)}
    first = "".join(rows[0][1:])
    has_counts = 2 * sum(cell in numbers for cell in seconds) > len(seconds) if seconds else is_number(first)
    # A first row with a bad count is no header.
    if has_counts and first and not is_number(first) and not _is_spaced(rows[0][0]):
        rows, lines = rows[1:], lines[1:]
    header = ["word", "count" if has_counts else "label"][: max(map(len, rows))]
    return Grid([header, *rows], [lines[0], *lines], grid.delimiter)


def _is_spaced(text: str) -> bool:
    pieces = text.split()
    return len(pieces) > 1 and all(len(piece) <= 3 for piece in pieces)


def _corpus(records: Records, source: Source) -> Corpus:
    counts = [1 if count is None else count for count in records["count"]]
    if not any(counts):
        raise source.fail(EMPTY, "Every count is 0.", line=records.lines[0], remedy="Give some word a count.")
    if all(map(is_number, records["word"])):
        remedy = "Put the words first, or name their column: --column word=HEADER."
        raise source.fail(MISSING_COLUMN, "The words are all numbers.", line=records.lines[0], remedy=remedy)
    return Corpus(records["word"], counts, [label or "" for label in records["label"]], records.lines, source.name)
