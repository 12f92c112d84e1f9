"""Figures of rankings and typologies."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean
from textwrap import fill

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from pandas import DataFrame

from soundlaw.methods.grammar.ranking import SEPARATOR
from soundlaw.model.findings import listed
from soundlaw.report.figures.canvas import COLOURS, MOST_PANELS, grid, groups, panels

MOST_LANGUAGES = 60
MOST_INPUTS = 16
MOST_DISJUNCTIONS = 12
_INCHES_PER_LETTER = 0.075

# A constraint, or the bend of an edge on a level that it passes: (higher, lower, level).
Node = str | tuple[str, str, int]


def hasse(tables: dict[str, DataFrame], axes: list[str]) -> Figure:
    """Necessary dominations, and below them what a diagram cannot show."""
    edges, arguments = (dict(groups(tables[name], axes)) if name in tables else {} for name in ("hasse", "arguments"))
    summaries, diagrams = dict(groups(tables["summary"], axes)), []
    for label, strata in groups(tables["strata"], axes)[:MOST_PANELS]:
        if summaries[label]["consistent"].all():
            pairs = list(zip(edges[label]["higher"], edges[label]["lower"], strict=True)) if label in edges else []
            diagrams.append((label, list(strata["constraint"]), pairs))
    layouts = [_layout(names, pairs) for _, names, pairs in diagrams]
    width = max([4.5] + [2 * abs(x) + _width(node) for places, _ in layouts for node, (x, _) in places.items()])
    depth = max([1] + [level + 1 for places, _ in layouts for _, level in places.values()])
    notes = [
        _note([name for name in names if name not in places], arguments.get(label), width)
        for (label, names, _), (places, _) in zip(diagrams, layouts, strict=True)
    ]
    height = 0.3 + 0.8 * depth + 0.17 * max(note.count("\n") + 1 for note in notes)
    figure, drawn = grid(len(diagrams), width=width, height=height, across=2)
    for panel, (label, _, _), (places, paths), note in zip(drawn, diagrams, layouts, notes, strict=True):
        _draw(panel, places, paths)
        panel.set(title=label, xlabel=note, xlim=(-width / 2, width / 2), ylim=(depth - 0.6, -0.4))
    return figure


def _width(node: Node) -> float:
    return 0.4 + _INCHES_PER_LETTER * len(node) if isinstance(node, str) else 0.2


def _layout(
    names: Sequence[str], edges: Sequence[tuple[str, str]]
) -> tuple[dict[Node, tuple[float, int]], list[list[Node]]]:
    """Each node's place (inches from the middle, and level) and each edge's nodes. `names` go from high to low."""
    level: dict[str, int] = {}
    for name in (name for name in names if any(name in edge for edge in edges)):
        level[name] = max((level[higher] + 1 for higher, lower in edges if lower == name), default=0)
    levels: list[list[Node]] = [[n for n in level if level[n] == own] for own in sorted(set(level.values()))]
    paths: list[list[Node]] = []
    for higher, lower in edges:
        bends = [(higher, lower, passed) for passed in range(level[higher] + 1, level[lower])]
        paths.append([higher, *bends, lower])
        for bend in bends:
            levels[bend[2]].append(bend)
    neighbours: dict[Node, list[Node]] = {}
    for above, below in (pair for path in paths for pair in pairwise(path)):
        neighbours.setdefault(above, []).append(below)
        neighbours.setdefault(below, []).append(above)
    places: dict[Node, tuple[float, int]] = {}
    # Moving each node towards its neighbours, a few times over, removes most crossings.
    for sweep in range(6):
        for number, nodes in enumerate(levels):
            if sweep:
                nodes.sort(key=lambda node: fmean(places[other][0] for other in neighbours[node]))
            left = -sum(map(_width, nodes)) / 2
            for node in nodes:
                places[node], left = (left + _width(node) / 2, number), left + _width(node)
    return places, paths


def _draw(panel: Axes, places: dict[Node, tuple[float, int]], paths: list[list[Node]]) -> None:
    for path in paths:
        points = [(places[node][0], places[node][1] + shift) for node in path for shift in (-0.15, 0.15)]
        panel.plot(*zip(*points[1:-1], strict=True), color="0.35", linewidth=1, zorder=1)
    box = {"boxstyle": "round,pad=0.35", "facecolor": "#E3F1FA", "edgecolor": COLOURS[0]}
    for node, (x, level) in places.items():
        if isinstance(node, str):
            panel.text(x, level, node, ha="center", va="center", bbox=box)
    _bare(panel)
    panel.set(xticks=[], yticks=[])


def _bare(panel: Axes) -> None:
    panel.spines[:].set_visible(False)
    panel.tick_params(length=0)


def _note(unlinked: list[str], arguments: DataFrame | None, width: float) -> str:
    rows = [] if arguments is None else zip(arguments["w"], arguments["l"], strict=True)
    lines = [f"{w.replace(SEPARATOR, ' or ')} ≫ {lower}" for w, lower in rows if SEPARATOR in w]
    if len(lines) > MOST_DISJUNCTIONS:
        lines[MOST_DISJUNCTIONS:] = [f"and {len(lines) - MOST_DISJUNCTIONS:,} more"]
    lines = ["Also required:", *lines] if lines else []
    if unlinked:
        lines.append(f"In no fixed order with any other: {listed(unlinked)}")
    return "\n".join(fill(line, int(width / _INCHES_PER_LETTER), break_on_hyphens=False) for line in lines)


def conflict(table: DataFrame, axes: list[str]) -> Figure:
    """The conflict as a comparative tableau."""

    def involved(part: DataFrame) -> list[str]:
        return list(dict.fromkeys(n for text in (*part["w"], *part["l"]) if text for n in text.split(SEPARATOR)))

    table = table.fillna({"w": "", "l": ""})
    table = table.assign(label=table["input"] + ": " + table["winner"] + " ~ " + table["rival"])
    parts = [part for _, part in groups(table, axes)]
    width = 1.5 + _INCHES_PER_LETTER * table["label"].str.len().max() + 0.5 * max(len(involved(p)) for p in parts)
    figure, drawn = panels(table, axes, width=width, height=1.4 + 0.3 * max(map(len, parts)), across=2)
    for panel, part in drawn:
        names = involved(part)
        for column, colour in (("w", COLOURS[0]), ("l", COLOURS[1])):
            for row, text in enumerate(part[column]):
                for name in filter(None, text.split(SEPARATOR)):
                    panel.text(names.index(name), row, column.upper(), color=colour, ha="center", va="center")
        _as_table(panel, names, list(part["label"]))
    return figure


def languages(table: DataFrame, axes: list[str]) -> Figure:
    """A row per language and a column per input; each winner of an input has its own colour."""
    shown = table[table["language"] <= MOST_LANGUAGES]
    cell = 0.25 + _INCHES_PER_LETTER * min(shown["winner"].str.len().max(), 24)
    width = 1.5 + cell * min(table["input"].nunique(), MOST_INPUTS)
    figure, drawn = panels(table, axes, width=width, height=1.6 + 0.22 * shown["language"].max(), across=2)
    for panel, part in drawn:
        count = int(part["language"].max())
        winners = part["winner"].to_numpy().reshape(count, -1)[:MOST_LANGUAGES]
        # Inputs with the same winner in every language shown give way to the others.
        columns = sorted(sorted(range(winners.shape[1]), key=lambda c: len(set(winners[:, c])) == 1)[:MOST_INPUTS])
        for place, column in enumerate(columns):
            kinds = list(dict.fromkeys(winners[:, column]))
            colours = [COLOURS[kinds.index(winner) % len(COLOURS)] for winner in winners[:, column]]
            panel.barh(range(len(winners)), 1, 1, place - 0.5, color=colours, alpha=0.25)
            for row, winner in enumerate(winners[:, column]):
                panel.text(place, row, winner, ha="center", va="center", fontsize=8, clip_on=True)
        _as_table(panel, list(part["input"].iloc[columns]), [str(n + 1) for n in range(len(winners))])
        panel.set_ylabel("language")
        if len(winners) < count or len(columns) < winners.shape[1]:
            panel.set_xlabel(f"{len(winners)} of {count:,} languages, {len(columns)} of {winners.shape[1]:,} inputs")
    return figure


def _as_table(panel: Axes, columns: list[str], rows: list[str]) -> None:
    _bare(panel)
    panel.tick_params(labeltop=True, labelbottom=False)
    panel.set_xticks(range(len(columns)), columns, rotation=35, ha="left", rotation_mode="anchor")
    panel.set_yticks(range(len(rows)), rows)
    panel.hlines([row - 0.5 for row in range(len(rows) + 1)], -0.5, len(columns) - 0.5, color="0.85", linewidth=0.6)
    panel.set(xlim=(-0.5, len(columns) - 0.5), ylim=(len(rows) - 0.45, -0.55))
