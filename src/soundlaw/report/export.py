"""A result as files for a paper: figures, a workbook, LaTeX and BibTeX."""

import io
from collections.abc import Iterable
from typing import TYPE_CHECKING

from soundlaw.catalogue.runners import get_runner
from soundlaw.model.errors import UsageError
from soundlaw.model.findings import nearest

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame

    from soundlaw.catalogue.outcome import Outcome

WORKBOOK = "tables.xlsx"
# With no date in it, a figure of the same tables has the same bytes.
_FIGURE_METADATA: dict[str, dict[str, None]] = {"pdf": {"CreationDate": None}, "svg": {"Date": None}, "png": {}}
FORMATS = ("xlsx", "latex", *_FIGURE_METADATA)


def data_frames(outcome: "Outcome") -> "dict[str, DataFrame]":
    from pandas import DataFrame

    tables = {name: DataFrame(table) for name, table in outcome.columns.items()}
    for table in tables.values():
        empty = [name for name in table if len(table) and table[name].isna().all()]
        table[empty] = table[empty].astype(float)
    return tables


def draw(outcome: "Outcome") -> "dict[str, Figure]":
    from soundlaw.report.figures.canvas import style

    with style():
        return dict(get_runner(outcome.spec.runner).figures(data_frames(outcome), outcome.axes))


def picture(figure: "Figure", suffix: str) -> bytes:
    from soundlaw.report.figures.canvas import style

    with style():
        figure.savefig(buffer := io.BytesIO(), format=suffix, metadata=_FIGURE_METADATA[suffix])
    return buffer.getvalue()


def checked_formats(formats: str | Iterable[str]) -> list[str]:
    names = list(dict.fromkeys([formats] if isinstance(formats, str) else formats))
    for name in names:
        if name not in FORMATS:
            raise UsageError(f"There is no export format {name!r}. {nearest(name, FORMATS)}")
    return names


def exported(outcome: "Outcome", formats: Iterable[str]) -> dict[str, bytes]:
    """Files by their path in the result folder. BibTeX comes with every format."""
    if not (formats := checked_formats(formats)):
        return {}
    from soundlaw.report import bibliography

    files = {bibliography.FILE: bibliography.bibtex(outcome)}
    if "xlsx" in formats:
        from soundlaw.report.workbook import workbook

        files[WORKBOOK] = workbook(outcome)
    if "latex" in formats:
        from soundlaw.report.latex import latex

        files |= latex(outcome)
    if suffixes := [suffix for suffix in formats if suffix in _FIGURE_METADATA]:
        for name, figure in draw(outcome).items():
            files |= {f"figures/{name}.{suffix}": picture(figure, suffix) for suffix in suffixes}
    return files
