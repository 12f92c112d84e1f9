"""Learning curves of online learners. Trials are on a logarithmic axis that starts at 0."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from pandas import DataFrame

from soundlaw.report.figures.canvas import COLOURS, groups, panels, shared_legend

MOST_LINES = 16


def values(table: DataFrame, axes: list[str]) -> Figure:
    """Mean values with a band of one sd; those that move most when there are many."""
    figure, parts = panels(table, axes, width=5.2, height=3.8, across=2)
    shown = _moving(table, axes, ["constraint"], "weight")
    for panel, part in parts:
        for label, line in groups(part, ["constraint"]):
            if label in shown:
                colour = _plot(panel, line, "weight", label, shown.index(label))
                low, high = line["weight"] - line["sd"], line["weight"] + line["sd"]
                panel.fill_between(line["trial"], low, high, color=colour, alpha=0.15, linewidth=0)
        _label(panel, "ranking value or weight")
    shared_legend(figure)
    return figure


def probabilities(table: DataFrame, predictions: DataFrame, axes: list[str]) -> Figure:
    """The probabilities of observed outputs, which end beside their observed shares."""
    keys = [*axes, "input", "candidate"]
    observed = predictions[predictions["count"] > 0].drop_duplicates(keys)[[*keys, "observed"]]
    table = table.drop_duplicates([*keys, "trial"]).merge(observed, on=keys)
    table = table.assign(mapping=table["input"] + " → " + table["candidate"])
    figure, parts = panels(table, axes, width=5.2, height=4.2, across=2)
    shown = _moving(table, axes, ["mapping"], "probability")[: len(COLOURS)]
    for panel, part in parts:
        for label, line in groups(part[part["mapping"].isin(shown)], ["mapping"]):
            colour = _plot(panel, line, "probability", label, shown.index(label))
            panel.plot(1.5 * line["trial"].max(), line["observed"].iloc[0], "<", color=colour, markersize=5)
        _label(panel, "probability (◀ observed)")
        panel.set_ylim(-0.04, 1.04)
    shared_legend(figure)
    return figure


def errors(table: DataFrame, axes: list[str]) -> Figure:
    figure, parts = panels(table, axes, width=4.2, height=3.0)
    for panel, part in parts:
        _plot(panel, part, "error_rate", "error rate", 0)
        _plot(panel, part, "distance", "distance from the data", 1)
        _label(panel, "share of outputs")
        panel.set_ylim(bottom=0)
    shared_legend(figure)
    return figure


def _moving(table: DataFrame, axes: list[str], by: list[str], value: str) -> list[str]:
    movement = table.groupby([*by, *axes], sort=False, dropna=False)[value].std().groupby(level=0).max()
    return list(movement.sort_values(ascending=False, kind="stable").index[:MOST_LINES])


def _plot(panel: Axes, line: DataFrame, value: str, label: str, number: int) -> str:
    colour, dashes = COLOURS[number % len(COLOURS)], "--" if number >= len(COLOURS) else "-"
    panel.plot(line["trial"], line[value], dashes, color=colour, label=label, linewidth=1.4)
    return colour


def _label(panel: Axes, value: str) -> None:
    panel.set_xscale("symlog", linthresh=10, linscale=0.5)
    panel.xaxis.set_major_formatter("{x:,.0f}")
    panel.set(xlabel="trials", ylabel=value, xlim=(0, None))
