"""What it costs under parsimony for a parent's word to become a child's.

Give a row per pair with the columns below, or a square matrix with a row per parent and a column per child.
`inf` forbids a change, and an empty cell leaves the model's own cost. Costs count to six decimals.
"""

import math

from soundlaw.formats.grid import Grid, read_grid
from soundlaw.formats.numbers import Numbers, is_number
from soundlaw.formats.schema import Column, Schema
from soundlaw.formats.source import Source
from soundlaw.formats.table import BAD_CELL, HEADER_ROWS, body, convert, find_columns, records_of, widest_row
from soundlaw.model.characters import CostTable
from soundlaw.model.columns import Columns

EXAMPLE = ("costs.csv", "from,to,cost\n月,月光,0.5\n月光,月,2.5\n月光佛,月,inf\n")
SCHEMA = Schema(
    (
        Column("concept", "The concept that the row is for; by default all.", required=False, nullable=True),
        Column("from", "The parent's word.", aliases=("parent", "source", "before")),
        Column("to", "The child's word.", aliases=("child", "target", "after")),
        Column("cost", "A number from 0 to a million, or inf.", aliases=("weight", "costs"), nullable=True),
    ),
    key=("from", "to", "concept"),
)
_COST = Column("cost", "", "number", nullable=True, at_least=0, at_most=1e6)
_FORBIDDEN = ("inf", "infinity", "∞")


def read(source: Source) -> CostTable:
    grid = read_grid(source)
    is_long = any(len(find_columns(row, source, SCHEMA.columns)) > 1 for row in grid.rows[:HEADER_ROWS])
    records = records_of(grid if is_long or source.columns else _as_pairs(grid, source), source, SCHEMA)
    texts = [text or "" for text in records["cost"]]
    finite = ["" if text.casefold() in _FORBIDDEN else text for text in texts]
    numbers = convert(
        finite, records.lines, _COST, Numbers(set(finite), grid.delimiter, source.decimal), source, "cost"
    )
    costs = {}
    for row, (concept, parent, child) in enumerate(
        zip(records["concept"], records["from"], records["to"], strict=True)
    ):
        cost = math.inf if texts[row] != finite[row] else numbers[row]
        if parent == child and cost:
            message, line = f"Keeping {parent!r} costs {texts[row]}.", records.lines[row]
            source.report(BAD_CELL, message, line=line, value=texts[row], remedy="A word that stays costs 0.")
        elif cost is not None:
            costs[concept or "", parent, child] = cost
    return CostTable(costs)


def _as_pairs(grid: Grid, source: Source) -> Grid:
    top = widest_row(grid)
    header = grid.rows[top]
    # R writes no header cell above the row names.
    header = ["", *header] if len(grid.rows[-1]) == len(header) + 1 else header
    cells, lines = body(grid, top + 1, header, source)
    # The parents' column need not come first, and a column of notes names no parent and holds no number.
    key = next((p for p, own in enumerate(cells) if sorted(own) == sorted(header[:p] + header[p + 1 :])), 0)
    parents = cells[key]
    places = [p for p, name in enumerate(header) if p != key and (name in parents or any(map(is_number, cells[p])))]
    pairs = Grid([["from", "to", "cost"]], [grid.lines[top]], grid.delimiter)
    for row, parent in enumerate(parents):
        for child, cost in ((header[place], cells[place][row]) for place in places):
            if cost and not (parent == child and cost in ("-", ".")):
                pairs.rows.append([parent, child, cost])
                pairs.lines.append(lines[row])
    return pairs


def tabulate(table: CostTable) -> Columns:
    concepts, parents, children = ([key[place] for key in table.costs] for place in range(3))
    return {"concept": concepts, "from": parents, "to": children, "cost": list(table.costs.values())}
