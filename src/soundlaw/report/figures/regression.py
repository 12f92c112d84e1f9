"""Figures of fitted and simulated regression models."""

from collections.abc import Iterator

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from pandas import DataFrame, Series

from soundlaw.report.figures.canvas import COLOURS, groups, panels, shared_legend

MOST_TERMS = 40


def _by_term(table: DataFrame, axes: list[str]) -> tuple[Figure, Iterator[tuple[Axes, DataFrame]]]:
    """Panels with a labelled row for each term."""
    rows = min(max(len(part) for _, part in groups(table, axes)), MOST_TERMS)
    width = 3.2 + 0.07 * min(table["term"].str.len().max(), 60)
    figure, parts = panels(table, axes, width=width, height=1.4 + 0.24 * rows, across=2)
    shown = [(panel, part.head(MOST_TERMS).reset_index(drop=True)) for panel, part in parts]
    for panel, part in shown:
        panel.set_yticks(part.index, part["term"])
        panel.set_ylim(len(part) - 0.5, -0.5)
    return figure, iter(shown)


def _intervals(panel: Axes, estimates: Series, errors: Series, label: str | None = None) -> None:
    panel.axvline(0, color="0.8", linewidth=1, zorder=0)
    spread = 1.96 * errors.astype(float)
    panel.errorbar(estimates.astype(float), estimates.index, xerr=spread, fmt="o", markersize=4, label=label)


def coefficients(table: DataFrame, axes: list[str]) -> Figure:
    figure, parts = _by_term(table, axes)
    for panel, part in parts:
        _intervals(panel, part["estimate"], part["se"])
        panel.set_xlabel("log odds, with 95% interval")
    return figure


def recovery(table: DataFrame, axes: list[str]) -> Figure:
    figure, parts = _by_term(table, axes)
    for panel, part in parts:
        _intervals(panel, part["median"], part["median_se"], "median estimate and 95% interval")
        panel.plot(part["planted"], part.index, "|", color=COLOURS[1], markersize=12, zorder=3, label="planted")
        panel.set_xlabel("log odds (simulated responses)")
    shared_legend(figure)
    return figure


def power(table: DataFrame, axes: list[str]) -> Figure:
    figure, parts = _by_term(table, axes)
    for panel, part in parts:
        panel.barh(part.index, part["power"], color=COLOURS[5], height=0.6)
        panel.axvline(0.8, color="0.4", linewidth=1, linestyle=":")
        panel.set(xlabel="share of simulations with p < 0.05", xlim=(0, 1))
    return figure
