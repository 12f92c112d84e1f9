"""Newick trees. The parser keeps its own place in the tree, so depth is no limit."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping

from soundlaw.formats.source import Source
from soundlaw.model.errors import InputError
from soundlaw.model.findings import Rule, listed
from soundlaw.model.limits import Limit
from soundlaw.model.tree import Tree

SYNTAX = Rule("tree.syntax", "error", "A tree's brackets or quotes do not pair up, or the file holds no tree.")
REPEATED_LEAF = Rule("tree.repeated-leaf", "error", "A leaf occurs twice in one tree.")
BAD_LENGTH = Rule("tree.bad-length", "error", "A branch length is not a number.")
NEGATIVE_LENGTH = Rule("tree.negative-length", "warning", "A branch length is below 0. Methods read it as 0.")
TIPS = Limit("tips", 200_000, "tips in a tree", "Prune it to the family.")

COMMENT = r"\[(?:[^\[\]]++|\[[^\[\]]*+\])*+\]"
# Glottolog escapes a quote with a backslash, and the standard by doubling it.
QUOTED = r"""'(?:[^'\\]++|''|\\'(?!\s*[:,);])|\\)*+'|"[^"]*+\""""
_GAP = rf"(?:\s++|{COMMENT})*+"
# A bare label may hold blanks and apostrophes (Old Irish, Xi'an), but no line end.
_BARE = r"""[^\s()\[\],:;'"][^\n()\[\],:;]*+"""
_STEP = re.compile(
    rf"{_GAP}(?P<label>{QUOTED}|{_BARE})?{_GAP}(?::{_GAP}(?P<length>[^\s()\[\],;]*+){_GAP})?(?P<mark>.|\Z)", re.DOTALL
)
_ONLY_GAP = re.compile(rf"{_GAP}\Z")
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", re.ASCII)


def read_newick(text: str, source: Source, line: int = 1) -> list[Tree]:
    """The trees of a text that starts on `line`. Faults are reported to `source`; bad syntax raises InputError."""
    trees = [_checked(tree, source) for tree in _parse(text, source, line)]
    if not trees:
        raise source.fail(SYNTAX, "There is no tree here.", line=line, remedy="Write one as ((A,B),C);")
    return trees


def read_translated(text: str, source: Source, line: int, name: str, translate: Mapping[str, str]) -> Tree:
    """One tree of a Nexus file. An inner label that is also a tip's is a support value, and stays as it is."""
    tree = next(_parse(text, source, line), None)
    if tree is None:
        raise source.fail(SYNTAX, f"The tree {name!r} is empty.", line=line, remedy="Write it as ((A,B),C);")
    tips, taken = set(tree.tips), set(tree.tip_names)
    names = tuple(
        translate.get(label, label) if node in tips or label not in taken else label
        for node, label in enumerate(tree.names)
    )
    return _checked(Tree(tree.parents, names, tree.lengths, name, tree.line), source)


def unquoted(label: str) -> str:
    if label.startswith("'"):
        return re.sub(r"['\\]'", "'", label[1:-1])
    return label[1:-1] if label.startswith('"') else label.strip()


def write_newick(tree: Tree) -> str:
    pieces: list[str] = []
    for node, parent in enumerate(tree.parents):
        if node > parent + 1:
            pieces.append(",")
        if tree.children[node]:
            pieces.append("(")
            continue
        pieces.append(_written(tree, node))
        while node and tree.children[tree.parents[node]][-1] == node:
            node = tree.parents[node]
            pieces.append(")" + _written(tree, node))
    return "".join(pieces) + ";"


def _written(tree: Tree, node: int) -> str:
    name, length = tree.names[node], tree.lengths[node]
    label = "'" + name.replace("'", "''") + "'" if re.search(r"""[\s()\[\],:;'"]""", name) else name
    return label if length is None else f"{label}:{length!r}"


class _Lines:
    """Line numbers for places that only move forward."""

    def __init__(self, text: str, line: int) -> None:
        self.text, self.line, self.place = text, line, 0

    def at(self, place: int) -> int:
        self.line += self.text.count("\n", self.place, place)
        self.place = max(place, self.place)
        return self.line


def _parse(text: str, source: Source, line: int) -> Iterator[Tree]:
    """Each step takes what describes the current node, and the mark that says where to go next."""
    lines, place = _Lines(text, line), 0
    while not _ONLY_GAP.match(text, place):
        parents: list[int] = [-1]
        names: list[str] = [""]
        lengths: list[float | None] = [None]
        node, first_line = 0, None
        for step in _STEP.finditer(text, place):
            label, length, mark = step.groups()
            first_line = first_line or lines.at(step.start("mark"))
            if label:
                names[node] = unquoted(label)
            if length is not None:
                lengths[node] = _length(length, source, lines.at(step.start("length")))
            is_new = node == len(parents) - 1 and not label and length is None
            if (mark == "(" and is_new) or (mark == "," and node):
                parents.append(node if mark == "(" else parents[node])
                names.append("")
                lengths.append(None)
                node = len(parents) - 1
            elif mark == ")" and node:
                node = parents[node]
            elif mark in (";", "") and not node:
                place = step.end()
                break
            else:
                raise _misplaced(text, step.start("mark"), source, lines)
        if len(parents) > 1 or names[0]:
            yield Tree(tuple(parents), tuple(names), tuple(lengths), line=first_line)


def _length(text: str, source: Source, line: int) -> float | None:
    if not _NUMBER.fullmatch(text) or not math.isfinite(length := float(text)):
        remedy = "Write a number after the colon, such as 0.25, or put a name with a colon in single quotes."
        source.report(BAD_LENGTH, f"The branch length {text!r} is not a number.", line=line, value=text, remedy=remedy)
        return None
    if length < 0:
        source.report(NEGATIVE_LENGTH, "A branch length is below 0.", line=line, remedy="Set it to 0.")
    return length


def _misplaced(text: str, place: int, source: Source, lines: _Lines) -> InputError:
    mark = text[place : place + 1]
    if mark in (";", ""):
        fault, remedy = "The tree ends with a ( still open", "Add the missing )."
        place = len(text[:place].rstrip())
    elif mark in "),":
        fault, remedy = f"A {mark} stands outside the outermost brackets", "Add the missing (, or remove a )."
    elif mark in "['\"":
        fault, remedy = f"A {mark} is misplaced or never closed", "Close it, or put the whole name in single quotes."
    else:
        fault = f"{mark!r} cannot stand here"
        remedy = "Put a comma between nodes, a semicolon after each tree, and single quotes around names with ():,;"
    before = " ".join(text[max(0, place - 30) : place].split())
    message = f"{fault}, after {before!r}." if before else f"{fault}."
    return source.fail(SYNTAX, message, line=lines.at(place), remedy=remedy)


def _checked(tree: Tree, source: Source) -> Tree:
    TIPS.check(len(tree.tips))
    repeated = [name for name, count in Counter(tree.tip_names).items() if name and count > 1]
    if repeated:
        message = f"The tree has more than one leaf named {listed(map(repr, repeated))}."
        source.report(REPEATED_LEAF, message, line=tree.line, value=repeated[0], remedy="Remove or rename one.")
    return tree
