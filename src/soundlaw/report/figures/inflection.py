"""Figures of wug tests."""

from matplotlib.figure import Figure
from pandas import DataFrame

from soundlaw.report.figures.canvas import COLOURS, groups, panels, shared_legend

MOST_CHANGES = 12


def changes(table: DataFrame, axes: list[str]) -> Figure:
    """The commonest changes, in the lexicon and among the test bases."""
    rows = min(max(len(part) for _, part in groups(table, axes)), MOST_CHANGES)
    figure, parts = panels(table, axes, width=3.8, height=1.3 + 0.24 * rows, across=3)
    for panel, part in parts:
        part = part.head(MOST_CHANGES).reset_index(drop=True)
        panel.barh(part.index, part["test_share"], color=COLOURS[5], height=0.6, label="predicted for the test bases")
        panel.scatter(part["lexicon_share"], part.index, color="black", s=14, zorder=2, label="in the lexicon")
        panel.set_yticks(part.index, part["from"] + " → " + part["to"] + " (" + part["kind"] + ")")
        panel.set(xlabel="share", xlim=(-0.02, 1.02), ylim=(len(part) - 0.5, -0.5))
    shared_legend(figure)
    return figure


def correlations(table: DataFrame, axes: list[str]) -> Figure:
    """A panel per column of ratings, with a row for each cell of the sweep."""
    cells = [label for label, _ in groups(table, axes)]
    figure, parts = panels(table, ["rating"], width=4.8, height=1.5 + 0.26 * len(cells), across=2)
    for panel, part in parts:
        for number, (name, group) in enumerate(groups(part, ["group"])):
            rows = [cells.index(label) for label, _ in groups(group, axes)]
            panel.scatter(group["r"].astype(float), rows, marker="osD^v"[number % 5], s=22, alpha=0.8, label=name)
        panel.set_yticks(range(len(cells)), cells)
        panel.set(xlabel="Pearson's r", xlim=(min(0, table["r"].min() - 0.05), 1.03), ylim=(len(cells) - 0.5, -0.5))
    shared_legend(figure)
    return figure
