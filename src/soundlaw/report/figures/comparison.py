"""Figures that compare MaxEnt grammars, with each other or with the grammar that gave the data."""

from collections.abc import Iterable, Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from pandas import DataFrame

from soundlaw.report.figures.canvas import COLOURS, groups, panels, shared_legend
from soundlaw.report.figures.grammar import MOST_BARS

_CRITERIA = {"aic": ("AIC", "o"), "aicc": ("AICc", "+"), "bic": ("BIC", "x")}


def criteria(table: DataFrame, axes: list[str], priors: Sequence[str]) -> Figure:
    """Each model's distance from the best; the best ones when there are many."""
    rows = min(table["model"].nunique(), MOST_BARS)
    figure, parts = panels(table, axes + _varying(table, priors), width=5.2, height=1.4 + 0.24 * rows, across=2)
    for panel, part in parts:
        models = list(part["model"].unique()[:MOST_BARS])
        for criterion, own in groups(part[part["model"].isin(models)], ["criterion"]):
            label, marker = _CRITERIA[criterion]
            panel.scatter(own["delta"], list(map(models.index, own["model"])), marker=marker, s=24, label=label)
        _rows(panel, models, "difference from the best model")
    shared_legend(figure)
    return figure


def validation(table: DataFrame, axes: list[str], priors: Sequence[str]) -> Figure:
    rows = min(len(groups(table, axes)[0][1]), MOST_BARS)
    by = _varying(table, ["model", *priors]) or ["model"]
    figure, parts = panels(table, axes, width=5.2, height=1.2 + 0.24 * rows, across=2)
    for panel, part in parts:
        part = part[part["test"].rank(ascending=False, method="first") <= MOST_BARS]
        panel.errorbar(part["test"], range(len(part)), xerr=part["se"], fmt="o", markersize=4, linewidth=1)
        panel.axvline(part["test"].max(), color="0.8", linewidth=1, zorder=0)
        _rows(panel, [label for label, _ in groups(part, by)], "held-out log-likelihood per fold, ± 1 se")
    return figure


def recovery(table: DataFrame, axes: list[str]) -> Figure:
    rows = min(table["constraint"].nunique(), MOST_BARS)
    figure, parts = panels(table, axes, width=4.6, height=1.4 + 0.24 * rows, across=2)
    for panel, part in parts:
        part = part.head(MOST_BARS)
        places = range(len(part))
        panel.hlines(places, part["low"], part["high"], color=COLOURS[5], linewidth=4, label="central 95% of refits")
        panel.scatter(part["weight"], places, color="black", marker="|", s=90, zorder=3, label="true weight")
        _rows(panel, part["constraint"], "weight")
    shared_legend(figure)
    return figure


def counts(table: DataFrame, axes: list[str]) -> Figure:
    rows = min(len(groups(table, axes)[0][1]), MOST_BARS)
    figure, parts = panels(table, axes, width=4.6, height=1.1 + 0.22 * rows, across=2)
    for panel, part in parts:
        part = part.head(MOST_BARS)
        panel.barh(range(len(part)), part["count"], color=COLOURS[5])
        _rows(panel, part["input"] + " → " + part["candidate"], "tokens drawn")
    return figure


def _varying(table: DataFrame, columns: Sequence[str]) -> list[str]:
    return [column for column in columns if table[column].nunique() > 1]


def _rows(panel: Axes, labels: Iterable[str], measure: str) -> None:
    labels = list(labels)
    panel.set_yticks(range(len(labels)), labels)
    panel.set(xlabel=measure, ylim=(len(labels) - 0.4, -0.6))
