"""Nexus files: their commands, and the trees of their TREES blocks."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from soundlaw.formats.newick import COMMENT, QUOTED, SYNTAX, read_translated, unquoted
from soundlaw.formats.source import Source
from soundlaw.model.findings import Rule
from soundlaw.model.tree import Tree

UNCLOSED = Rule("nexus.unclosed", "error", "A comment or quotation in a Nexus file never ends.")

_START = re.compile(r"\s*#nexus", re.IGNORECASE)
# A quote opens a name only at the start of a word: Xi'an has none.
_COMMAND = re.compile(
    rf"""(?:\s++|{COMMENT})*+(?P<name>[\w-]*+)
    (?P<body>(?:[^;\['"]++|{COMMENT}|(?<![\s(),=\]])['"]|{QUOTED})*+)(?P<end>.|\Z)""",
    re.DOTALL | re.VERBOSE,
)
_WORD = re.compile(rf"{COMMENT}|({QUOTED}|[,=]|[^\s,=\[]+)")
_TREE = re.compile(rf"(?:[\s*]++|{COMMENT})*+({QUOTED}|[^=\[]*+)(?:\s++|{COMMENT})*+=")


@dataclass(frozen=True)
class Command:
    """`block` and `name` are in lower case. `body` is the text between the name and the semicolon."""

    block: str
    name: str
    body: str
    line: int

    def words(self) -> list[str]:
        return words(self.body)

    def items(self) -> list[list[str]]:
        """The words of each entry of a list with commas."""
        items: list[list[str]] = [[]]
        for word in filter(None, _WORD.findall(self.body)):
            if word == ",":
                items.append([])
            else:
                items[-1].append(unquoted(word))
        return [item for item in items if item]


def words(text: str) -> list[str]:
    """Words without their quotes, and without comments. A comma or equals sign is a word."""
    return [unquoted(word) for word in _WORD.findall(text) if word]


def is_nexus(text: str) -> bool:
    return bool(_START.match(text))


def commands(text: str, source: Source) -> Iterator[Command]:
    start = _START.match(text)
    block, line, counted = "", 1, 0
    for found in _COMMAND.finditer(text, start.end() if start else 0):
        line += text.count("\n", counted, found.start("name"))
        counted = found.start("name")
        if found["end"] not in (";", ""):
            line += text.count("\n", counted, found.start("end"))
            raise source.fail(UNCLOSED, f"A {found['end']} is never closed.", line=line, remedy="Close or remove it.")
        name = found["name"].lower()
        if name == "begin":
            block = "".join(words(found["body"])).lower()
        elif name in ("end", "endblock"):
            block = ""
        elif name:
            yield Command(block, name, found["body"], line)


def read_nexus_trees(text: str, source: Source) -> list[Tree]:
    """The named trees of all TREES blocks, with their tips translated. Bad syntax raises InputError."""
    trees: list[Tree] = []
    translate: dict[str, str] = {}
    for command in commands(text, source):
        if (command.block, command.name) == ("taxa", "taxlabels"):
            taxa = command.words()
            # A tree may give a taxon by its position, unless that number is itself a name.
            translate = {str(number): taxon for number, taxon in enumerate(taxa, 1)} | {t: t for t in taxa}
        elif (command.block, command.name) == ("trees", "translate"):
            translate = {key: " ".join(name) for key, *name in command.items() if name}
        elif command.block == "trees" and command.name in ("tree", "utree"):
            head = _TREE.match(command.body)
            if not head:
                remedy = "Write: tree NAME = ((A,B),C);"
                raise source.fail(SYNTAX, "The tree has no = after its name.", line=command.line, remedy=remedy)
            line = command.line + command.body.count("\n", 0, head.end())
            trees.append(read_translated(command.body[head.end() :], source, line, unquoted(head[1]), translate))
    if not trees:
        remedy = "Add a block: begin trees; tree NAME = ((A,B),C); end;"
        raise source.fail(SYNTAX, "The Nexus file has no tree.", line=1, remedy=remedy)
    return trees
