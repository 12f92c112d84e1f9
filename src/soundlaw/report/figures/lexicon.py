"""Figures of ranked words: substrate candidates and loans."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter
from pandas import DataFrame

from soundlaw.report.figures.canvas import COLOURS, groups, panels, shared_legend

MOST_FEATURES = 15
MOST_LANGUAGES = 60
_ROW_INCHES = 0.17


def ranking_figures(tables: dict[str, Any], axes: list[str]) -> Iterator[tuple[str, Figure]]:
    for name, draw in (("roc", roc), ("importance", importance), ("dendrogram", dendrogram)):
        if len(tables.get(name, ())):
            yield name, draw(tables[name], axes)


def roc(table: DataFrame, axes: list[str]) -> Figure:
    figure, parts = panels(table, axes, width=4.2, height=4.2)
    for panel, part in parts:
        panel.plot([0, 1], [0, 1], color="#bbbbbb", linewidth=0.8, linestyle=":")
        for model, curve in groups(part, ["model"]):
            panel.plot([0, *curve["false_positives"]], [0, *curve["true_positives"]], label=model)
        panel.set(xlabel="false-positive rate", ylabel="true-positive rate", aspect="equal")
    shared_legend(figure)
    return figure


def importance(table: DataFrame, axes: list[str]) -> Figure:
    rows = min(table["feature"].nunique(), MOST_FEATURES)
    by = [*axes, *(["model"] if "model" in table else [])]
    figure, parts = panels(table, by, width=4.2, height=1 + 1.3 * _ROW_INCHES * rows)
    for panel, part in parts:
        largest = part.nlargest(MOST_FEATURES, "importance")
        panel.barh(range(len(largest)), largest["importance"])
        _name_rows(panel, largest["feature"])
        panel.set_xlabel("mean absolute contribution (log-odds)")
    return figure


def rates(table: DataFrame, axes: list[str], columns: Mapping[str, str]) -> Figure:
    """Shares of each language's words. `columns` gives the label of each."""
    rows = min(table["language"].nunique(), MOST_LANGUAGES)
    figure, parts = panels(table, axes, width=4.8, height=1.3 + 1.2 * _ROW_INCHES * rows)
    for panel, part in parts:
        part = part.sort_values(list(columns), ascending=False).head(MOST_LANGUAGES)
        for (column, label), marker in zip(columns.items(), "ox", strict=True):
            panel.plot(part[column].astype(float), range(len(part)), marker, label=label, clip_on=False)
        _name_rows(panel, part["language"])
        panel.set(xlabel="share of words", xlim=(0, min(1, 1.1 * panel.get_xlim()[1])))
        panel.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        panel.grid(axis="y", color="#eeeeee")
    shared_legend(figure)
    return figure


def scores(table: DataFrame, axes: list[str]) -> Figure:
    """AUC in a panel per design, and a row per model and cell of the sweep."""
    by = [*axes, "model"]
    figure, parts = panels(
        table, ["design"], width=4.6, height=1 + 1.3 * _ROW_INCHES * len(groups(table, by)), across=2
    )
    for panel, part in parts:
        panel.errorbar(part["auc"], range(len(part)), xerr=part["sd"].astype(float).fillna(0), fmt="o", clip_on=False)
        panel.axvline(0.5, color="#bbbbbb", linewidth=0.8, linestyle=":")
        _name_rows(panel, [label for label, _ in groups(part, by)])
        panel.set(xlabel="AUC", xlim=(min(0.4, table["auc"].min()), 1))
    return figure


def dendrogram(table: DataFrame, axes: list[str]) -> Figure:
    leaves = (table["node"].max() + 2) // 2
    figure, parts = panels(table, axes, width=5.6, height=0.9 + 0.85 * _ROW_INCHES * leaves, across=2)
    for panel, part in parts:
        nodes = list(part.itertuples())
        children = {node.node: (int(node.left), int(node.right)) for node in nodes[(len(nodes) + 1) // 2 :]}
        order, pending = [], [len(nodes) - 1]
        while pending:
            node = pending.pop()
            pending += children.get(node, ())
            order += [] if node in children else [node]
        row: dict[int, float] = {leaf: place for place, leaf in enumerate(order)}
        for node, (left, right) in children.items():
            row[node] = (row[left] + row[right]) / 2
            heights = [nodes[own].height for own in (left, node, node, right)]
            panel.plot(heights, [row[left], row[left], row[right], row[right]], color=COLOURS[0], linewidth=0.9)
        _name_rows(panel, [nodes[leaf].label for leaf in order])
        panel.tick_params(axis="y", labelsize=7.5, length=0)
        panel.spines["left"].set_visible(False)
        panel.set(xlabel="Ward distance", xlim=(0, None))
    return figure


def _name_rows(panel: Axes, names: Sequence[object]) -> None:
    texts = [text if len(text) <= 44 else f"{text[:43]}…" for text in map(str, names)]
    panel.set_yticks(range(len(texts)), texts)
    panel.set_ylim(len(texts) - 0.4, -0.6)
