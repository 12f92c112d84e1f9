"""Tables and tableaux as LaTeX: a file to `\\input` for each, and a document that shows them all."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TypeVar

from soundlaw.catalogue.outcome import Outcome
from soundlaw.report import bibliography
from soundlaw.report.display import Column, Sheet, sheets
from soundlaw.report.latex_text import declarations, escaped
from soundlaw.report.tableaux import Tableau, TableauSet, tableau_sets

MOST_CELLS = 20_000
# A table is cut into parts that fit a page, and each is shrunk if it is still too wide.
LINES_A_PAGE = 38
COLUMNS_A_PAGE = 10
CONSTRAINTS_A_PAGE = 40
CHARACTERS_A_LINE = 45
MOST_CHARACTERS = 1_500
UPRIGHT_CHARACTERS = 70

Item = TypeVar("Item")

_DOCUMENT = r"""% !TEX program = xelatex
\documentclass{article}
\usepackage[margin=2cm]{geometry}
\input{preamble}
\setlength\parindent{0pt}
\raggedbottom
\begin{document}
{body}
\nocite{*}
\bibliographystyle{plain}
\bibliography{references}
\end{document}
"""


def latex(outcome: Outcome) -> dict[str, bytes]:
    """Files by their path in the result folder."""
    files = {bibliography.FILE: bibliography.bibtex(outcome).decode()}
    body = [rf"\section*{{{escaped(outcome.spec.title)}}}"]
    if outcome.failures:
        body.append(f"{len(outcome.failures):,} of {outcome.cells:,} cells failed, and their rows are missing.")
    for sheet in sheets(outcome, MOST_CELLS):
        files[f"table-{sheet.name}.tex"] = "\n".join(_table(sheet))
        heading = rf"\subsection*{{{escaped(sheet.name)}}}"
        body.append(f"{heading}\n{_lead(sheet.description)}\n\\input{{table-{sheet.name}}}")
    if sets := tableau_sets(outcome):
        files["tableaux.tex"] = "\n".join(part for tableau_set in sets for part in _tableau_set(tableau_set))
        body.append("\\subsection*{Tableaux}\n\\input{tableaux}")
    files["main.tex"] = _DOCUMENT.replace("{body}", "\n\n".join(body))
    preamble = (Path(__file__).parent / "templates" / "preamble.tex").read_text(encoding="utf-8")
    files["preamble.tex"] = "\n".join([preamble, *declarations("".join(files.values())), ""])
    return {f"latex/{name}": text.encode() for name, text in files.items()}


def _parts(items: Sequence[Item], size: int) -> list[Sequence[Item]]:
    return [items[start : start + size] for start in range(0, len(items) or 1, size)]


def _row(cells: Sequence[str]) -> str:
    return " & ".join(cells) + r" \\"


def _tabular(columns: str, lines: Sequence[str]) -> str:
    start = r"\noindent\begin{adjustbox}{max width=\linewidth, max totalheight=0.9\textheight}"
    end = [r"\end{tabular}", r"\end{adjustbox}\par\bigskip", ""]
    return "\n".join([start, r"\renewcommand\arraystretch{1.2}%", rf"\begin{{tabular}}{{{columns}}}", *lines, *end])


def _lead(text: str) -> str:
    """A paragraph that stays on the page of the table below it."""
    return escaped(text) + r"\par\nopagebreak\medskip"


def _text(text: str, most: int = MOST_CHARACTERS) -> str:
    """TeX stops at a box of about five metres."""
    return escaped(text[:most]) + (r"\ldots{}" if len(text) > most else "")


def _number(text: str) -> str:
    text = re.sub(r"^-", "$-$", text).replace("inf", r"$\infty$")
    return re.sub(r"e\+?(-?)0*(\d+)", r"$\\times$10$^{\1\2}$", text)


def _table(sheet: Sheet) -> Iterator[str]:
    keys = [column for column in sheet.columns if column.is_key]
    values = [column for column in sheet.columns if not column.is_key]
    for part in _parts(values, COLUMNS_A_PAGE) if sheet.columns else ():
        columns = [*keys, *part]
        header = [r"\toprule", _row([_text(column.name, 200) for column in columns]), r"\midrule"]
        for rows in _pages(columns):
            lines = [_row([(_number if c.is_number else _text)(c.texts[row]) for c in columns]) for row in rows]
            yield _tabular("".join(map(_alignment, columns)), [*header, *lines, r"\bottomrule"])
    if (shown := len(sheet.rows)) < sheet.total:
        yield f"These are the first {shown:,} of {sheet.total:,} rows.\n"


def _alignment(column: Column) -> str:
    if max(map(len, column.texts), default=0) > CHARACTERS_A_LINE:
        return r">{\raggedright\arraybackslash}p{7cm}"
    return "r" if column.is_number else "l"


def _pages(columns: Sequence[Column]) -> list[list[int]]:
    """Row numbers, a page at a time. A long cell takes several lines."""
    pages: list[list[int]] = [[]]
    used = 0
    for row, texts in enumerate(zip(*(column.texts for column in columns), strict=True)):
        lines = 1 + min(max(map(len, texts)), MOST_CHARACTERS) // CHARACTERS_A_LINE
        if pages[-1] and used + lines > LINES_A_PAGE:
            pages.append([])
            used = 0
        pages[-1].append(row)
        used += lines
    return pages


def _tableau_set(tableau_set: TableauSet) -> Iterator[str]:
    if tableau_set.label:
        yield rf"\subsubsection*{{{escaped(tableau_set.label)}}}"
    yield _lead(" ".join(tableau_set.notes))
    for tableau in tableau_set.tableaux:
        for places in _parts(range(len(tableau.constraints)), CONSTRAINTS_A_PAGE):
            yield _tableau(tableau, places, tableau_set.headings)


def _tableau(tableau: Tableau, places: Sequence[int], headings: list[str]) -> str:
    constraints = [tableau.constraints[place] for place in places]
    names = [_text(constraint.name, 100) for constraint in constraints]
    if sum(len(constraint.name) for constraint in constraints) > UPRIGHT_CHARACTERS:
        names = [rf"\rotatebox{{90}}{{{name}\,}}" for name in names]
    lines = [r"\hline", _row([rf"\multicolumn{{2}}{{|l||}}{{{_text(tableau.input, 200)}}}", *names, *headings])]
    if any(constraint.weight for constraint in constraints):
        lines.append(_row(["", "", *(_number(c.weight) for c in constraints), *[""] * len(headings)]))
    lines.append(r"\hline\hline")
    for candidate in tableau.candidates:
        marks = [r"\soundlawshade{}" * (place >= candidate.shaded_from) + candidate.marks[place] for place in places]
        hand = "☞" if candidate.wins else ""
        lines += [_row([hand, _text(candidate.form, 200), *marks, *map(_number, candidate.figures)]), r"\hline"]
    middle = "".join((r"!{\soundlawtie}" if c.is_tied else "|") + "c" for c in constraints)
    return _tabular(f"|r@{{\\ }}l|{middle}|" + ("|" + "r|" * len(headings) if headings else ""), lines)
