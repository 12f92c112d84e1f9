"""Rules that compare columns: glosses and words, codes and parameters, alignments and segments."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from soundlaw.formats.cldf.metadata import Column
from soundlaw.formats.cldf.table import Table
from soundlaw.formats.cldf.wordlist import slices_of
from soundlaw.model.findings import Rule

GLOSS_COUNT = Rule("cldf.gloss-count", "error", "An example has more or fewer glosses than analysed words.")
JUDGED = Rule("cldf.judged-example", "error", "An example with a grammaticality judgement has a Glottolog language.")
FOREIGN_CODE = Rule("cldf.code", "warning", "A value's code belongs to another parameter.")
ALIGNMENT_LENGTH = Rule("cldf.alignment-length", "warning", "Alignments of one cognate set differ in length.")
ALIGNMENT_SEGMENTS = Rule("cldf.alignment", "warning", "An alignment without its gaps is not its form's segments.")

_NOT_SOUNDS = {"-", "(", ")", "+", ""}


def check_relations(tables: Sequence[Table], components: Mapping[str, Table]) -> None:
    for table in tables:
        _check_glosses(table)
        if languages := components.get("LanguageTable"):
            _check_judgements(table, languages)
        if alignment := table.role("alignment"):
            misspelt = _check_aligned_segments(table, alignment, components.get("FormTable"))
            _check_alignment_lengths(table, alignment, misspelt)
    if (values := components.get("ValueTable")) and (codes := components.get("CodeTable")):
        _check_codes(values, codes, components.get("ParameterTable"))


def _lookup(table: Table, role: str) -> dict[str, str]:
    """A role's text by id, where a row has both."""
    pairs = zip(table.texts(table.role("id")), table.texts(table.role(role)), strict=True)
    return {key: text for key, text in pairs if key and text}


def _check_glosses(table: Table) -> None:
    words, glosses = table.role("analyzedWord"), table.role("gloss")
    if not (words and glosses and words.separator and glosses.separator):
        return
    # A list with an empty item has been reported as that.
    reported = table.lists_with_gaps(words) | table.lists_with_gaps(glosses)
    counts = [
        (0, 0)
        if not word or not gloss or word in reported or gloss in reported
        else (word.count(words.separator) + 1, gloss.count(glosses.separator) + 1)
        for word, gloss in zip(table.texts(words), table.texts(glosses), strict=True)
    ]
    rows = {str(row): [row] for row, (first, second) in enumerate(counts) if first != second}

    def explain(row: str) -> tuple[str, str]:
        first, second = counts[int(row)]
        return f"The counts differ: {first} in {words.name}, {second} here.", "Give each word one gloss."

    table.report_values(GLOSS_COUNT, glosses.name, rows, explain, by_cell=True)


def _check_judgements(table: Table, languages: Table) -> None:
    if (judgement := table.role("grammaticalityJudgement")) and (language := table.role("languageReference")):
        coded = _lookup(languages, "glottocode")
        pairs = zip(map(judgement.items, table.cells[judgement.name]), table.texts(language), strict=True)
        rows = [row for row, (mark, key) in enumerate(pairs) if mark and key in coded]
        message = "The example has a grammaticality judgement, but its language has a Glottocode."
        table.report_rows(JUDGED, language.name, rows, message, "Refer to a language row that has no Glottocode.")


def _check_codes(values: Table, codes: Table, parameters: Table | None) -> None:
    code, parameter = values.role("codeReference"), values.role("parameterReference")
    if not code or not parameter:
        return
    owners = _lookup(codes, "parameterReference")
    known = set(parameters.texts(parameters.role("id")) if parameters else values.texts(parameter)) - {""}
    pairs = values.texts(code), values.texts(parameter)
    # A dangling parameter has been reported as that.
    wrong = {
        (key, used) for key, used in set(zip(*pairs, strict=True)) if used in known and owners.get(key, used) != used
    }
    rows: dict[str, list[int]] = {}
    for row, pair in enumerate(zip(*pairs, strict=True)) if wrong else ():
        if pair in wrong:
            rows.setdefault(pair[0], []).append(row)
    remedy = "Use a code of the row's own parameter."
    values.report_values(FOREIGN_CODE, code.name, rows, lambda key: (f"{key!r} is a code of {owners[key]!r}.", remedy))


def _sounds(segments: Sequence[str]) -> list[str]:
    """Lexibank writes a sound as grapheme/sound, and either spelling may stand in an alignment."""
    return [sound for segment in segments if (sound := segment.strip("()").rpartition("/")[2]) not in _NOT_SOUNDS]


def _sliced(parts: Sequence[str], slices: str) -> list[str]:
    """Slices count from 1, and include their end."""
    ranges = re.findall(r"(\d{1,9})(?::(\d{1,9}))?", slices)
    return " ".join(part for first, last in ranges for part in parts[int(first) - 1 : int(last or first)]).split()


def _check_aligned_segments(table: Table, alignment: Column, forms: Table | None) -> set[int]:
    """The rows that are at fault."""
    segments = forms.role("segments") if forms else None
    if not forms or not segments:
        return set()
    separator = segments.separator or " "
    by_form = _lookup(forms, "segments")
    keys = table.texts(table.role("id" if table is forms else "formReference"))
    rows: dict[str, list[int]] = {}
    for row, (text, key, slices) in enumerate(zip(table.texts(alignment), keys, slices_of(table), strict=True)):
        if text and key in by_form:
            parts = by_form[key].split(separator)
            # A slice counts the items of the list, or in much Lexibank data the morphemes.
            whole = " ".join(parts)
            readings = [_sliced(parts, slices), _sliced(whole.split("+"), slices)] if slices else [whole.split()]
            if _sounds(" ".join(text.split(alignment.separator)).split()) not in map(_sounds, readings):
                rows.setdefault(key, []).append(row)

    def explain(key: str) -> tuple[str, str]:
        message = f"The alignment does not spell {by_form[key]!r}, the segments of {key} in {forms.schema.url}."
        return message, "Align those segments, with - for a gap."

    table.report_values(ALIGNMENT_SEGMENTS, alignment.name, rows, explain, by_cell=True)
    return {row for places in rows.values() for row in places}


def _check_alignment_lengths(table: Table, alignment: Column, misspelt: set[int]) -> None:
    lengths: dict[str, dict[int, int]] = {}
    pairs = zip(table.texts(alignment), table.texts(table.role("cognatesetReference")), strict=True)
    for row, (text, name) in enumerate(pairs):
        if text and name and row not in misspelt:
            lengths.setdefault(name, {})[row] = sum(map(bool, text.split(alignment.separator)))
    usual = {name: Counter(found.values()).most_common(1)[0][0] for name, found in lengths.items()}
    odd = {name: [row for row, length in found.items() if length != usual[name]] for name, found in lengths.items()}

    def explain(name: str) -> tuple[str, str]:
        message = f"The alignment has {lengths[name][odd[name][0]]} places, and others of set {name!r} {usual[name]}."
        return message, "Add or remove gaps (-)."

    rows = {name: places for name, places in odd.items() if places}
    table.report_values(ALIGNMENT_LENGTH, alignment.name, rows, explain, by_cell=True)
