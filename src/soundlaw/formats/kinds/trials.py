"""One row per trial: the response, the predictors, and the participant, item or other groupings.

The columns may have any names, since the formula says which is which. A column whose cells are all numbers is
numeric, and any other is a factor. An empty cell or `NA` is missing. For aggregated data, give two columns of
counts and write the response as `cbind(right, wrong)`.
"""

from soundlaw.formats import labels
from soundlaw.formats.grid import NOT_AVAILABLE
from soundlaw.formats.numbers import NO_NUMBER, Numbers, mostly_numbers
from soundlaw.formats.schema import Schema
from soundlaw.formats.source import Source
from soundlaw.formats.table import read_table
from soundlaw.model.columns import Columns
from soundlaw.model.findings import Rule
from soundlaw.model.trials import Trials

NOT_NUMBER = Rule("trials.not-number", "error", "A predictor is mostly numbers, but one of its cells is not.")

EXAMPLE = ("trials.csv", "participant,item,type,correct\np1,i1,plain,1\np1,i2,ejective,0\np2,i1,plain,1\n")
OPTIONS = {
    "missing": "The text that marks a missing value, in place of NA.",
    **labels.OPTIONS,
}
SCHEMA = Schema(())


def read(source: Source) -> Trials:
    records = read_table(source, SCHEMA)
    missing = {"", NOT_AVAILABLE, str(source.options.get("missing", "NA"))}
    trials = Trials({}, {}, {}, {}, records.lines)
    numeric = {}
    for header, cells in records.extra.items():
        absent = missing
        if mostly_numbers(text for text in cells if text not in missing):
            absent = missing | {text for text in set(cells) if text.casefold() in NO_NUMBER}
            numeric[header] = [text for text in dict.fromkeys(cells) if text not in absent]
        trials.cells[header] = [None if text in absent else text for text in cells]
        if header not in numeric:
            trials.cells[header], doubt = labels.levels(trials.cells[header], records.lines, source, header)
            if doubt:
                trials.variants[header] = doubt
    numbers = Numbers((text for texts in numeric.values() for text in texts), records.delimiter, source.decimal)
    for header, texts in numeric.items():
        values: dict[str | None, float | None] = {None: None}
        for text in texts:
            try:
                values[text] = numbers.read(text)
            except ValueError as error:
                message, remedy = error.args
                remedy += f" If the values are categories, write factor({header}) in the formula."
                line = records.lines[records.extra[header].index(text)]
                place = {"line": line, "column": header, "value": text, "remedy": remedy}
                trials.doubts[header] = NOT_NUMBER.at(source.name, message, **place)
                break
        else:
            trials.numbers[header] = [values[text] for text in trials.cells[header]]
    return trials


def tabulate(trials: Trials) -> Columns:
    whole = {
        header: [None if value is None else int(value) for value in values]
        for header, values in trials.numbers.items()
        if all(value is None or value.is_integer() for value in values)
    }
    return {**trials.cells, **trials.numbers, **whole}
