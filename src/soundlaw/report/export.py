"""A result's figures as files."""

import io
from collections.abc import Iterable
from typing import TYPE_CHECKING

from soundlaw.catalogue.outcome import Outcome
from soundlaw.catalogue.runners import get_runner

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame


def data_frames(outcome: Outcome) -> "dict[str, DataFrame]":
    from pandas import DataFrame

    tables = {name: DataFrame(table) for name, table in outcome.columns.items()}
    for table in tables.values():
        empty = [name for name in table if len(table) and table[name].isna().all()]
        table[empty] = table[empty].astype(float)
    return tables


def draw(outcome: Outcome) -> "dict[str, Figure]":
    from soundlaw.report.figures.canvas import style

    with style():
        return dict(get_runner(outcome.spec.runner).figures(data_frames(outcome), outcome.axes))


def exported(outcome: Outcome, formats: Iterable[str]) -> dict[str, bytes]:
    """Files by their path in the result folder."""
    files = {}
    for suffix in formats:
        from soundlaw.report.figures.canvas import style

        for name, figure in draw(outcome).items():
            with style():
                figure.savefig(buffer := io.BytesIO(), format=suffix)
            files[f"figures/{name}.{suffix}"] = buffer.getvalue()
    return files
