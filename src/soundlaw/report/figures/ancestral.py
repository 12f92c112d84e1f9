"""Words on a tree, and hits beside their baselines."""

from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.path import Path
from pandas import DataFrame, Series

from soundlaw.report.figures.canvas import COLOURS, grid, groups

MOST_TREES = 4
# Past this many tips their names no longer fit, and past the second, neither do pies.
MOST_NAMED_TIPS, MOST_PIE_TIPS = 120, 500
_HUES = [colour for colour in COLOURS if colour != "#555555"]
_OTHER = "#b4b4b4"
_BASELINES = {
    "most_frequent_word": "most frequent word",
    "most_frequent_morpheme": "most frequent morpheme",
    "most_frequent_shortest_word": "most frequent shortest word",
}


def hits(summary: DataFrame, axes: list[str]) -> Figure:
    cells = groups(summary, axes)
    figure, (panel,) = grid(1, width=7.5, height=1.7 + 0.25 * len(cells))
    rows = np.arange(len(cells))
    bars = panel.barh(rows, summary["hits"], color="#9cc8e4", label="on the tree")
    panel.bar_label(bars, [f"{value:.1f}" for value in summary["hits"]], label_type="center")
    panel.scatter(summary["star_tree"], rows, marker="*", color="black", label="on a star tree", zorder=3)
    for (column, label), colour, marker in zip(_BASELINES.items(), COLOURS[1:], "|dx", strict=False):
        panel.scatter(summary[column], rows, marker=marker, color=colour, label=label, zorder=3)
    panel.set_yticks(rows, [label or part["method"].iloc[0] for label, part in cells])
    panel.set(xlabel="hits", xlim=(0, summary["scored"].max() * 1.02), ylim=(len(cells) - 0.4, -0.6))
    figure.legend(loc="outside lower center", ncols=3)
    return figure


@dataclass
class _Drawing:
    """One concept on one tree. Nodes are in preorder, and `nodes` and `changes` have this concept's rows alone."""

    panel: Axes
    branches: DataFrame
    nodes: DataFrame
    changes: DataFrame | None
    states: list[str]
    """The concept's words, the most widespread first. Every drawing of it has the same, and so the same colours."""

    def __post_init__(self) -> None:
        self.place = {name: number for number, name in enumerate(self.branches["node"])}
        self.parents = np.array([0, *map(self.place.__getitem__, self.branches["parent"].iloc[1:])])
        self.tips = np.setdiff1d(np.arange(len(self.parents)), self.parents)
        self.x, self.y = _layout(self.parents, self.tips, self.branches["length"].astype(float).to_numpy())
        self.colours = dict(zip(self.states, _HUES, strict=False))
        self.has_others = len(self.states) > len(_HUES)
        # Rows run from the root, so a state's first form is the commonest one unless a single tip has it.
        forms = self.nodes.drop_duplicates("state")[["state", "form"]].to_numpy()
        self.labels = {state: _label(state, form) for state, form in forms}

    def colour(self, state: str) -> str:
        return self.colours.get(state, _OTHER)

    def tree(self, colours: list[str], width: float) -> None:
        x, y = self.x, self.y
        elbows = [[(x[up], y[up]), (x[up], y[node]), (x[node], y[node])] for node, up in enumerate(self.parents)]
        # Sisters share the start of their upright, so the nearest are drawn last.
        order = np.argsort(-abs(y - y[self.parents]))
        thin = 1 if len(self.tips) <= MOST_NAMED_TIPS else 0.5
        lines = LineCollection([elbows[n] for n in order], colors=[colours[n] for n in order], linewidths=width * thin)
        self.panel.add_collection(lines)
        self.panel.set(xlim=(-0.08, 1.8 if thin == 1 else 1.05), ylim=(len(self.tips), -1))
        self.panel.set_axis_off()
        keys = [(self.labels[state], colour) for state, colour in self.colours.items() if state in self.labels]
        keys += [("other words", _OTHER)] * self.has_others
        handles = [Line2D([], [], marker="o", linestyle="", color=colour) for _, colour in keys]
        below: dict[str, Any] = {
            "loc": "upper center",
            "bbox_to_anchor": (0.5, 0),
            "columnspacing": 0.8,
            "handletextpad": 0.1,
        }
        self.panel.legend(handles, [label for label, _ in keys], ncols=3, fontsize=10, **below)

    def name_tips(self, words: dict[int, list[str]]) -> None:
        attested = self.nodes[self.nodes["attested"].astype(bool)][["node", "state", "form"]].to_numpy()
        own = {(self.place[node], state): _label(state, form) for node, state, form in attested}
        for tip in self.tips if len(self.tips) <= MOST_NAMED_TIPS else ():
            shown = [own[tip, state] for state in words.get(tip, []) if (tip, state) in own]
            text = f"{self.branches['language'].iloc[tip]}  {', '.join(shown[:3]) or '?'}"
            self.panel.annotate(text, (self.x[tip], self.y[tip]), (8, 0), textcoords="offset points", va="center")


def shares(tables: dict[str, DataFrame], axes: list[str]) -> Figure:
    """A pie of the words' shares at each node."""
    figure, drawings = _drawings(tables, axes)
    for drawing in drawings:
        drawing.tree(["#888888"] * len(drawing.parents), 0.9)
        totals = drawing.nodes.groupby("node")["share"].sum()
        words: dict[int, list[str]] = {}
        turned: dict[int, float] = {}
        wedges, colours, nodes = [], [], []
        rows = drawing.nodes.sort_values("share", ascending=False, kind="stable")[["node", "state", "share"]]
        for name, state, share in rows.to_numpy():
            node = drawing.place[name]
            words.setdefault(node, []).append(state)
            start = turned.get(node, 0.0)
            # Under a binary model several words can be present at once, and their shares sum past 1.
            turned[node] = start + 360 * share / max(totals[name], 1)
            if share > 0.01 and (len(drawing.tips) <= MOST_PIE_TIPS or node == 0):
                wedges.append(Path.wedge(start + 90, turned[node] + 90))
                colours.append(drawing.colour(state))
                nodes.append(node)
        size = 36 if len(drawing.tips) <= MOST_NAMED_TIPS else 6
        sizes = [size * (2.5 if node == 0 else 1) for node in nodes]
        # A wedge's radius is twice a marker's. The empty disc shows what the shares leave over.
        discs = [4 * own for own in sizes]
        drawing.panel.scatter(drawing.x[nodes], drawing.y[nodes], discs, "#eeeeee", linewidths=0, zorder=2.5)
        drawing.panel.scatter(drawing.x[nodes], drawing.y[nodes], sizes, colours, linewidths=0, zorder=3).set_paths(
            wedges
        )
        drawing.name_tips(words)
    return figure


def scenario(tables: dict[str, DataFrame], axes: list[str]) -> Figure:
    """Branches in the colour of their word, with each change written where it happens."""
    figure, drawings = _drawings(tables, axes)
    for drawing in drawings:
        rows = [] if drawing.changes is None else drawing.changes[["node", "before", "after"]].to_numpy()
        changes: dict[int, list[tuple[str, str]]] = {}
        for name, before, after in rows:
            changes.setdefault(drawing.place[name], []).append((before, after))
        words: dict[int, list[str]] = {}
        for node, parent in enumerate(drawing.parents):
            own = changes.get(node, [])
            kept = [word for word in words.get(parent, []) if word not in (before for before, _ in own)]
            words[node] = [after for _, after in own if after != "-"] + kept
        drawing.tree([drawing.colour(own[0]) if own else _OTHER for own in words.values()], 2)
        drawing.name_tips(words)
        for node in changes.keys() - set(drawing.tips) if len(drawing.tips) <= MOST_NAMED_TIPS else ():
            text = ", ".join(drawing.labels.get(word, word) for word in words[node][:2]) or "-"
            box = {"boxstyle": "round,pad=0.15", "facecolor": "white", "edgecolor": "#888888", "linewidth": 0.5}
            drawing.panel.text(drawing.x[node], drawing.y[node], text, ha="center", va="center", bbox=box)
    return figure


def _drawings(tables: dict[str, DataFrame], axes: list[str]) -> tuple[Figure, list[_Drawing]]:
    """The chosen concepts of a single run, or the first of them in the first cells of a sweep."""
    cells = groups(tables["drawn"], axes)
    chosen = [(label, row) for label, part in cells for _, row in islice(part.iterrows(), 1 if cells[1:] else 12)]
    chosen = chosen[:MOST_TREES] if cells[1:] else chosen

    def rows_of(name: str, row: Series, by: list[str]) -> DataFrame:
        table = tables[name]
        return table[(table[by].astype(str) == row[by].astype(str)).all(axis=1)] if by else table

    tips = max(rows_of("branches", row, axes)["language"].notna().sum() for _, row in chosen)
    height = 1.4 + 0.21 * tips if tips <= MOST_NAMED_TIPS else 11
    figure, panels = grid(len(chosen), width=5.6, height=height, across=2)
    drawings = []
    for panel, (label, row) in zip(panels, chosen, strict=True):
        by = [*axes, "concept"]
        gloss = rows_of("concepts", row, by)["gloss"].iloc[0]
        gloss = gloss if isinstance(gloss, str) else row["concept"]
        panel.set_title(f"{gloss} ({label})" if label else gloss, loc="left", fontsize=11)
        changes = rows_of("changes", row, by).query("scenario == 1") if "changes" in tables else None
        weights = rows_of("nodes", row, ["concept"]).groupby("state", sort=False)["share"].sum()
        states = list(weights.sort_values(ascending=False, kind="stable").index)
        drawings.append(_Drawing(panel, rows_of("branches", row, axes), rows_of("nodes", row, by), changes, states))
    return figure, drawings


def _layout(parents: np.ndarray, tips: np.ndarray, lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """From the root at x = 0 to the deepest tip at 1. A tree with no lengths has its tips in line."""
    x, low, high = np.zeros(len(parents)), np.full(len(parents), np.inf), np.full(len(parents), -np.inf)
    low[tips] = high[tips] = np.arange(len(tips))
    y = low.copy()
    for node in range(len(parents) - 1, -1, -1):
        y[node], parent = (low[node] + high[node]) / 2, parents[node]
        low[parent], high[parent] = min(low[parent], y[node]), max(high[parent], y[node])
        x[parent] = min(x[parent], x[node] - 1) if node else x[0]
    if np.isfinite(lengths[1:]).all() and np.ptp(lengths[1:]) > 0:
        for node in range(1, len(parents)):
            x[node] = x[parents[node]] + max(lengths[node], 0)
    return (x - x[0]) / (np.ptp(x) or 1), y


def _label(state: str, form: object) -> str:
    """A cognate id says little without a form."""
    return f"{form} ({state})" if isinstance(form, str) and form != state else str(state)
