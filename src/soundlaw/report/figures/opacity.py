"""What the learners of hidden structure do: curves, pairwise rankings, weights by stratum, and orders of difficulty."""

import numpy as np
from matplotlib.figure import Figure
from pandas import DataFrame

from soundlaw.report.figures.canvas import COLOURS, grid, groups, panels, shared_legend

_LABELS = {
    "update": "updates",
    "call": "calls of the objective",
    "error": "error",
    "kl": "KL divergence",
    "lowest_kl": "lowest KL divergence so far",
}


def curves(table: DataFrame, axes: list[str], x: str, y: str, logarithmic: bool = False) -> Figure:
    """A line for each value of the last axis, in a panel for each value of the others."""
    figure, parts = panels(table, axes[:-1], width=4.2, height=3.2)
    for panel, part in parts:
        for label, line in groups(part, axes[-1:]):
            (drawn,) = panel.plot(line[x], line[y], label=label or None, linewidth=1.4)
            if not logarithmic:
                spread = line["sd"].astype(float)
                panel.fill_between(
                    line[x], line[y] - spread, line[y] + spread, color=drawn.get_color(), alpha=0.15, lw=0
                )
        panel.set(xlabel=_LABELS[x], ylabel=_LABELS[y], xlim=(0, None))
        if logarithmic and (part[y] > 0).any():
            panel.set_yscale("log")
            panel.yaxis.set_major_formatter("{x:g}")
        else:
            panel.set_ylim(bottom=0)
    shared_legend(figure)
    return figure


def mappings(table: DataFrame, axes: list[str]) -> Figure:
    """The curves of the mappings that are learned most slowly."""
    table = table.assign(mapping=table["input"] + " → " + table["output"])
    figure, parts = panels(table, axes, width=3.4, height=2.7, across=4)
    for panel, part in parts:
        means = part.groupby("mapping", sort=False)["probability"].mean()
        for label, line in groups(part[part["mapping"].isin(means.nsmallest(6).index)], ["mapping"]):
            panel.plot(line["update"], line["probability"], label=label, linewidth=1.3)
        panel.set(xlabel="updates", ylabel="probability", ylim=(0, 1.03), xlim=(0, None))
        panel.legend(fontsize=7, loc="lower right", title="the slowest" if len(means) > 6 else None)
    return figure


def pairwise(table: DataFrame, axes: list[str]) -> Figure:
    """The probability that the row outranks the column, with the constraints from highest to lowest."""
    side = 1.6 + 0.3 * min(table["higher"].nunique(), 24)
    figure, parts = panels(table, axes, width=side, height=side, across=4)
    for panel, part in parts:
        names = list(part.groupby("higher", sort=False)["probability"].sum().sort_values(ascending=False).index)
        matrix = part.pivot(index="higher", columns="lower", values="probability").loc[names, names].to_numpy(float)
        image = panel.imshow(matrix, cmap="RdBu", vmin=0, vmax=1)
        panel.set_xticks(range(len(names)), names, rotation=45, ha="right", rotation_mode="anchor", fontsize=8)
        panel.set_yticks(range(len(names)), names, fontsize=8)
    figure.colorbar(image, ax=figure.axes, label="P(row outranks column)", shrink=0.6)
    return figure


def endings(table: DataFrame, axes: list[str]) -> Figure:
    """Where each run ended, with a row for each cell of the sweep."""
    parts = groups(table, axes)
    figure, (panel,) = grid(1, width=5.5, height=1.3 + 0.45 * min(len(parts), 30))
    for row, (_, part) in enumerate(parts):
        heights = row + np.linspace(-0.3, 0.3, len(part) + 2)[1:-1]
        for success, label, colour in ((1, "success", COLOURS[0]), (0, "failure", COLOURS[1])):
            own = (part["success"] == success).to_numpy()
            panel.scatter(part["objective"][own], heights[own], 12, colour, alpha=0.7, linewidths=0, label=label)
    panel.set_yticks(range(len(parts)), [label for label, _ in parts])
    panel.set(xlabel="objective at the end of each run", xlim=(0, None), ylim=(len(parts) - 0.5, -0.5))
    shared_legend(figure)
    return figure


def strata(table: DataFrame, axes: list[str]) -> Figure:
    figure, parts = panels(table, axes, width=3.4, height=1.4 + 0.3 * table["constraint"].nunique(), across=2)
    for panel, part in parts:
        levels = groups(part, ["stratum"])
        height = 0.8 / len(levels)
        for number, (label, own) in enumerate(levels):
            panel.barh(np.arange(len(own)) - 0.4 + (number + 0.5) * height, own["weight"], height, label=label)
        panel.set_yticks(range(len(own)), own["constraint"])
        panel.invert_yaxis()
        panel.set_xlabel("weight in the best run")
    shared_legend(figure)
    return figure


def difficulty(table: DataFrame, axes: list[str]) -> Figure:
    """Each learner's scores, with bars of two standard errors. Easier is always to the right."""
    height = 1.0 + 0.3 * table["pattern"].nunique()
    figure, parts = panels(table, [*axes, "learner"], width=3.8, height=height)
    for panel, part in parts:
        panel.errorbar(part["score"], range(len(part)), xerr=2 * part["se"].astype(float).fillna(0), fmt="o", ms=4)
        panel.set_yticks(range(len(part)), part["pattern"])
        measure = part["measure"].iloc[0]
        panel.set(xlabel=f"{measure} (easier →)", ylim=(len(part) - 0.5, -0.5))
        panel.locator_params(axis="x", nbins=4)
        if measure == "error":
            panel.invert_xaxis()
    return figure
