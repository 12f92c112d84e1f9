"""The GEN, CON and distribution files of the Hidden Structure Suite (Jarosz, Anderson, Lamont and Prickett 2018)."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from soundlaw.formats.source import Source
from soundlaw.model.findings import Rule, nearest
from soundlaw.model.grammar import Constraint, Faithfulness, Grammar, Markedness, Operation, SerialMarkedness
from soundlaw.model.rewrite import Alphabet, Rewrite, Slot

SYNTAX = Rule("suite.syntax", "error", "A line of a Hidden Structure Suite file is malformed.")

_NOTHING = "_"
_FIELDS = {"markedness": 2, "faithfulness": 3, "serialmarkedness": 2}
# An unused string, the output, its frequency, an identifier, and the input.
_PAIR = re.compile(r'^[ \t]*"[^"\n]*"[ \t]+"([^"\n]*)"[ \t]+(\d+(?:\.\d*)?)[ \t]+[\d,]+[ \t]+([^\s!].*)', re.MULTILINE)

Change = tuple[str, str]


class Pair(NamedTuple):
    input: str
    output: str
    frequency: float
    line: int


def distribution(source: Source) -> list[Pair]:
    """The pairs of a distribution file; none if the file is not one."""
    text, pairs = source.read_text(), []
    if not _PAIR.search(text):
        return []
    for line, written in enumerate(text.split("\n"), 1):
        if pair := _PAIR.match(written):
            pairs.append(Pair(pair[3].strip(), pair[1], float(pair[2]), line))
        elif written.count('"') > 2:
            raise source.fail(SYNTAX, "The pair is malformed.", line=line, remedy='Write "x" "OUTPUT" 18 1 INPUT.')
    stated = re.search(r"^\s*(\d{1,9})\s+pairs", text, re.MULTILINE)
    if stated and int(stated[1]) != len(pairs):
        line = text.count("\n", 0, stated.start(1)) + 1
        message = f"The file states {stated[1]} pairs, and has {len(pairs)}."
        raise source.fail(SYNTAX, message, line=line, remedy="Correct the number, or restore the pairs.")
    return pairs


def is_suite_grammar(source: Source) -> bool:
    return bool(re.match(r"\s*(type|function):", source.read_text(), re.IGNORECASE))


def read_suite_grammar(source: Source) -> Grammar:
    """From the CON file and its GEN file, whichever is given."""
    if source.read_text().lstrip().casefold().startswith("function"):
        con, gen = _partner(source, "GEN", "CON"), source
    elif "gen" in source.options:
        con, gen = source, source.sibling(str(source.options["gen"]))
    else:
        con, gen = source, _partner(source, "CON", "GEN")
    constraints, penalised = _constraints(con)
    operations = []
    for name, fields, line in _sections(gen, "function"):
        if len(fields) != 2 or fields[0] == fields[1]:
            raise gen.fail(SYNTAX, "This is not a change.", line=line, remedy="Give a segment, a tab and its result.")
        old, new = (() if field == _NOTHING else tuple(field) for field in fields)
        violates = tuple(constraint for constraint, changes in penalised.items() if tuple(fields) in changes)
        operations.append(Operation(name, Rewrite(tuple(Slot(frozenset({s})) for s in old), new), violates))
    return Grammar(Alphabet(), frozenset(), tuple(operations), tuple(constraints))


def _partner(source: Source, own: str, other: str) -> Source:
    name = source.path.name
    partner = source.sibling(
        other.join(name.rsplit(own, 1)) if own in name else name.replace(own.lower(), other.lower())
    )
    if partner.path.name == name or not partner.exists():
        remedy = "Name them alike (x_CON.txt, x_GEN.txt), or give the CON file with --option gen=FILE."
        raise source.fail(SYNTAX, f"No {other} file lies beside this {own} file.", line=1, remedy=remedy)
    return partner


def _sections(source: Source, keyword: str) -> Iterator[tuple[str, list[str], int]]:
    """Each line's fields and number, with the label of the heading above it."""
    label = ""
    for line, written in enumerate(source.read_text().split("\n"), 1):
        if written.strip().casefold().startswith(f"{keyword}:"):
            label = written.partition(":")[2].strip()
        elif written.strip():
            yield label, [field.strip() for field in written.split("\t") if field.strip()], line


def _constraints(source: Source) -> tuple[list[Constraint], dict[str, set[Change]]]:
    """The constraints, and the changes that each faithfulness constraint penalises."""
    entries = list(_sections(source, "type"))
    marked = [fields[0] for family, fields, _ in entries if family.casefold() == "markedness"]
    constraints: dict[str, Constraint] = {}
    penalised: dict[str, set[Change]] = {}
    for family, (name, *fields), line in entries:
        family = family.casefold()
        lists = [[item.strip() for item in field.split(",")] for field in fields]
        if family not in _FIELDS:
            raise source.fail(SYNTAX, f"{family!r} is not a type.", line=line, remedy=nearest(family, _FIELDS))
        if len(fields) + 1 != _FIELDS[family] or name in constraints:
            remedy = f"Give {_FIELDS[family]} fields with tabs between them, the first a new name."
            raise source.fail(SYNTAX, "This is not a constraint of its type.", line=line, remedy=remedy)
        if family == "markedness":
            constraints[name] = Markedness(name, _expression(fields[0], source, line))
        elif family == "faithfulness" and len(lists[0]) == len(lists[1]):
            constraints[name], penalised[name] = Faithfulness(name), set(zip(*lists, strict=True))
        elif family == "faithfulness":
            raise source.fail(SYNTAX, "The two lists differ in length.", line=line, remedy="Pair their segments.")
        elif len(lists[0]) == 2 and set(lists[0]) <= set(marked):
            constraints[name] = SerialMarkedness(name, *lists[0])
        else:
            message = "A Serial Markedness constraint orders two markedness constraints."
            raise source.fail(SYNTAX, message, line=line, remedy=nearest(fields[0], marked))
    if not constraints:
        raise source.fail(SYNTAX, "There is no constraint.", line=1, remedy="Add a line for each.")
    return list(constraints.values()), penalised


def _expression(text: str, source: Source, line: int) -> re.Pattern[str]:
    try:
        return re.compile(text)
    except (re.error, OverflowError, RecursionError) as error:
        message = f"{text!r} is not a regular expression: {error}."
        raise source.fail(SYNTAX, message, line=line, remedy="Write it as Python's re module does.") from error
