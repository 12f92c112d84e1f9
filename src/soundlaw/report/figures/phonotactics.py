"""Figures of phonotactic grammars, their scores, and co-occurrence counts."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from pandas import DataFrame

from soundlaw.model.columns import as_text
from soundlaw.report.figures.canvas import COLOURS, groups, panels, shared_legend

MOST_BARS = 30
_MARKERS = "osD^vP*X"


def _colours(labels: Sequence[str]) -> dict[str, str]:
    return {label: COLOURS[number % len(COLOURS)] for number, label in enumerate(dict.fromkeys(labels))}


def constraints(table: DataFrame, axes: list[str]) -> Figure:
    """The weights of the constraints that gained most, coloured by tier."""
    colours, rank = _colours(list(table["tier"])), "gain" if "gain" in table else "weight"
    rows = min(max(len(part) for _, part in groups(table, axes)), MOST_BARS)
    figure, parts = panels(table, axes, width=6.4, height=1.4 + 0.2 * rows, across=2)
    for panel, whole in parts:
        part = whole.sort_values(rank, ascending=False, kind="stable").head(MOST_BARS).reset_index()
        for tier, own in part.groupby("tier", sort=False):
            panel.barh(own.index, own["weight"], color=colours[str(tier)], label=f"{tier} tier")
        panel.set_yticks(part.index, part["constraint"], fontsize=8)
        panel.set_ylim(len(part) - 0.4, -0.6)
        panel.set_xlabel(f"weight ({len(part)} of {len(whole)} constraints, by {rank})")
    shared_legend(figure)
    return figure


def harmonies(table: DataFrame, axes: list[str]) -> Figure:
    """A bar for each of a few words; for many, a histogram by label."""
    rows = len(groups(table, axes)[0][1]) if len(table) else 0
    figure, parts = panels(table, axes, width=4.6, height=1.2 + 0.22 * rows if rows <= MOST_BARS else 3.2, across=2)
    for panel, part in parts:
        if rows <= MOST_BARS:
            bars = panel.barh(range(len(part)), part["harmony"], color=COLOURS[5])
            panel.bar_label(bars, [f"{value + 0.0:.1f}" for value in part["harmony"]], padding=2, fontsize=8)
            panel.set_yticks(range(len(part)), part["word"])
            panel.invert_yaxis()
            panel.set_xlim(1.2 * min(part["harmony"].min(), -1), -0.12 * min(part["harmony"].min(), -1))
        else:
            is_labelled = "label" in part and 1 < part["label"].nunique() <= len(COLOURS)
            labels, kinds = zip(*groups(part, ["label"] if is_labelled else []), strict=True)
            panel.hist([kind["harmony"] for kind in kinds], bins=30, stacked=True, label=labels)
            panel.set_ylabel("words")
        panel.set_xlabel("harmony")
    shared_legend(figure)
    return figure


def judgments(table: DataFrame, axes: list[str]) -> Figure:
    """Ratings by harmony, with a panel for each group and a colour for each condition."""
    table = table.fillna({"group": "", "condition": ""})
    if table["condition"].nunique() > len(COLOURS):
        table = table.assign(condition="")
    colours, count = _colours(list(table["condition"])), table["group"].nunique()
    by = [*axes, "group"] if count > 1 else axes
    figure, parts = panels(table, by, width=3.5, height=2.7, across=count if 1 < count <= 4 else 3)
    markers = dict(zip(colours, _MARKERS, strict=False))
    for panel, part in parts:
        for name, own in groups(part, ["condition"]):
            points = own["harmony"], own["rating"]
            panel.scatter(*points, 22, colours[name], marker=markers[name], alpha=0.75, lw=0, label=name or None)
        panel.set(xlabel="harmony", ylabel="judgment")
    shared_legend(figure)
    return figure


def ratios(table: DataFrame, axes: list[str]) -> Figure:
    """O/E for each pair of classes, with the observed count below it. Blue is rarer than chance."""
    side = min(1.6 + 0.62 * table["first"].nunique(), 12)
    figure, parts = panels(table, [*axes, "domain"], width=side + 0.3, height=side, across=3)
    for panel, part in parts:
        names = list(dict.fromkeys(part["first"]))
        shape = (len(names), len(names))
        values, counts = (part[column].to_numpy(float).reshape(shape) for column in ("o_over_e", "observed"))
        panel.imshow(np.log2(np.clip(values, 1 / 8, 8)), cmap="RdBu_r", vmin=-6, vmax=6)
        for (row, column), value in np.ndenumerate(values if len(names) <= 16 else values[:0]):
            ratio = "–" if np.isnan(value) else f"{value:.2f}"
            panel.text(column, row, f"{ratio}\n({counts[row, column]:,.0f})", ha="center", va="center", fontsize=8)
        _label_cells(panel, names, names, "second", "first")
    figure.supxlabel("observed / expected (observed)", fontsize=9)
    return figure


def sweep(summary: DataFrame, axes: list[str]) -> Figure:
    """Restrictions detected, or else placeholder trigrams, by gain and gamma."""
    value = "detected" if "detected" in summary else "placeholders"
    darkest = 1.6 * max(summary[value].max(), 1)
    others = [axis for axis in axes if axis not in ("min_gain", "gamma")]
    figure, parts = panels(summary, others, width=3.6, height=3.2)
    for panel, part in parts:
        cells = part.pivot(index="gamma", columns="min_gain", values=value)
        panel.imshow(cells, cmap="Blues", vmin=0, vmax=darkest, origin="lower", aspect="auto")
        for (row, column), count in np.ndenumerate(cells.to_numpy()):
            panel.text(column, row, f"{count:g}", ha="center", va="center")
        _label_cells(panel, [*map(as_text, cells.columns)], [*map(as_text, cells.index)], "least gain", "gamma")
    figure.supxlabel("restrictions detected" if value == "detected" else "placeholder trigrams", fontsize=9)
    return figure


def _label_cells(panel: Axes, columns: list[str], rows: list[str], across: str, down: str) -> None:
    panel.set_xticks(range(len(columns)), columns, rotation=45 if max(map(len, columns)) > 9 else 0)
    panel.set_yticks(range(len(rows)), rows)
    panel.set(xlabel=across, ylabel=down)
    panel.spines[:].set_visible(False)
