"""Inputs, their candidates, how often each wins, and the constraints that each violates.

Every column that is not listed below is a constraint. These layouts are read, from CSV, TSV or a workbook:

| Layout | Shape |
| --- | --- |
| maxent.ot, HGR | One header row: input, candidate, count, then the constraints. |
| OTSoft, OT-Help | Two header rows (full and short names) that begin with three empty cells. |
| Typed | Each tableau has its own header, `/input/` and then the constraints, and a row per candidate. |
| Praat | An `.OTGrammar` file, with counts from the `.PairDistribution` file of the same name. |

An empty input continues the tableau, and other empty cells are 0. Violations are numbers or marks (`*`, `**`, `*!`).
If all of them are negative, as Harmonic Grammar writes penalties, their signs are dropped. With no counts, a
pointing hand (☞ or →) before a candidate gives it a count of 1. A repeated candidate starts a new tableau, so
that an input can come back once per trial. OT-Help's rows from `[end of tableaux]` on are left out.

With hidden structure, a row is one parse (`hidden`) of its candidate, and the candidate's count is that of the overt
form. In a Praat or Hidden Structure Suite grammar, candidates that are written alike are parses of one form.
"""

from soundlaw.formats import labels
from soundlaw.formats.praat import is_praat, read_praat
from soundlaw.formats.source import Source
from soundlaw.formats.tableau_layout import SCHEMA
from soundlaw.formats.tableau_sheet import read_sheet
from soundlaw.model.columns import Columns
from soundlaw.model.tableaux import Tableaux

__all__ = ["EXAMPLE", "OPTIONS", "SCHEMA", "read", "tabulate"]

EXAMPLE = ("tableaux.csv", "input,candidate,count,*Coda,Max\ntat,tat,30,1,0\ntat,ta,70,0,1\n")
OPTIONS = {
    **labels.OPTIONS,
    "counts": "The PairDistribution file of a Praat grammar, when its name is not the grammar's.",
}


def read(source: Source) -> Tableaux:
    return read_praat(source) if is_praat(source) else read_sheet(source)


def tabulate(tableaux: Tableaux) -> Columns:
    return {
        "input": tableaux.row_inputs,
        "candidate": list(tableaux.candidates),
        **({"hidden": list(tableaux.hidden)} if tableaux.hidden else {}),
        "count": tableaux.counts.tolist(),
        **dict(zip(tableaux.constraints, tableaux.violations.T.tolist(), strict=True)),
    }
