"""Rewrite rules in their order, one to a line, as `name: A -> B / C _ D`.

The name may be left out. Lines that follow each other under one name are one rule. A line such as `V = a e i`
declares a class, `segments = tr dz` declares segments of several letters, and `features = FILE` names a feature table.
`%` starts a comment, as does `#` at the start of a line. The same lines can stand in a table with the columns `name`
and `rule`.

| Notation | Meaning |
| --- | --- |
| `0` or `∅` | Nothing: on the left it inserts, on the right it deletes. |
| `#` | The edge of the word. |
| `+` or `-` | A morpheme boundary. A rule that does not mention one looks through it. |
| `{p t k}`, `{C, #}` | One of these. `{p t k} -> {b d g}` pairs the members in order, as two classes do. |
| `[-son +voice]` | The segments with these values; after the arrow, the values to change. `[]` is any segment. |
| `(C)` | Optional. |
| `C*` or `C₀` | Any number, or none. `...` is any stretch of the word. |
| `C V -> V C` | A class that is repeated after the arrow stands for the segment that it matched. |
| `left-to-right`, `right-to-left` | At the end of a rule: apply it place by place, so that it can feed itself. |
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from soundlaw.formats import labels
from soundlaw.formats.notation import ARROW, NOTATION, Notation, NotationError, read_features
from soundlaw.formats.schema import Column, Schema
from soundlaw.formats.source import Source
from soundlaw.formats.table import read_table
from soundlaw.model.rewrite import OrderedRules, RewriteRule

EXAMPLE = ("rules.txt", "V = a i u\ndeletion: V -> 0 / _ V\npalatalisation: {t d} -> {c j} / _ i\n")
OPTIONS = labels.OPTIONS
SCHEMA = Schema(
    (
        Column(
            "name",
            "The rule's name.",
            aliases=("rule name", "label", "process"),
            required=False,
            nullable=True,
            is_name=True,
        ),
        Column("rule", "A rule or a declaration.", aliases=("rules", "rewrite")),
    )
)

_HEADER = re.compile(r'^(?:.*[,;\t])? *"?(?:rules?|rewrite)"? *(?:[,;\t].*)?$', re.IGNORECASE | re.MULTILINE)
_DIRECTION = re.compile(r"[\s,;(]*\b(left[- ]to[- ]right|right[- ]to[- ]left)\)?$", re.IGNORECASE)


class _Entry(NamedTuple):
    name: str
    text: str
    line: int


def read(source: Source) -> OrderedRules:
    entries = list(_entries(source))
    notation = _declared([entry for entry in entries if not ARROW.search(entry.text)], source)
    rules: dict[str, RewriteRule] = {}
    for name, text, line in (entry for entry in entries if ARROW.search(entry.text)):
        try:
            rule = _rule(name or text, text, notation)
            rules[rule.name.casefold()] = _joined(rules, rule)
        except NotationError as error:
            source.report(NOTATION, str(error), line=line, value=text, remedy=error.remedy)
    source.stop_on_errors()
    if not rules:
        raise source.fail(NOTATION, "There is no rule.", line=1, remedy="Write one as A -> B / C _ D.")
    return OrderedRules(notation.alphabet, tuple(rules.values()))


def _entries(source: Source) -> Iterator[_Entry]:
    is_workbook = source.path.suffix.casefold() in (".xlsx", ".xls", ".ods")
    if is_workbook or source.columns or _HEADER.search(ARROW.split(source.read_text())[0]):
        records = read_table(source, SCHEMA)
        for name, text, line in zip(records["name"], records["rule"], records.lines, strict=True):
            yield _Entry(name or "", text, line)
        return
    for line, written in enumerate(source.read_text().split("\n"), 1):
        text = written.partition("%")[0].strip()
        if text and not text.startswith("#"):
            # A colon is a length mark when it is bound to one letter, or when the arrow comes next.
            named = re.fullmatch(r"([^:=>→{\[]{2,}|\w(?=:\s)):\s*(\S.*)", text)
            if named and ARROW.search(named[2]) and not ARROW.match(named[2]):
                yield _Entry(named[1].strip(), named[2], line)
            else:
                yield _Entry("", text, line)


def _declared(entries: list[_Entry], source: Source) -> Notation:
    declarations = [([part.strip() for part in entry.text.partition("=")], entry.line) for entry in entries]
    given: dict[str, list[str]] = {"segments": [], "features": []}
    for (name, _, value), _ in declarations:
        given.get(name.casefold(), []).append(value)
    features = read_features(source, given["features"][-1]) if given["features"] else None
    notation = Notation(re.findall(r"[^\s,{}]+", " ".join(given["segments"])), features)
    for (name, equals, value), line in declarations:
        try:
            if not equals:
                remedy = "Write a rule as A -> B / C _ D and a class as V = a i u; start a comment with %."
                raise NotationError("The line is neither a rule nor a declaration.", remedy)
            if name.casefold() not in given:
                notation.declare(name, value)
        except NotationError as error:
            source.report(NOTATION, str(error), line=line, remedy=error.remedy)
    source.stop_on_errors()
    return notation


def _rule(name: str, text: str, notation: Notation) -> RewriteRule:
    if all(map(notation.is_declared, name.split())):
        remedy = "Give the rule another name, or write length as ː."
        raise NotationError(f"{name!r} could be the rule's name or the start of its target.", remedy)
    stated = _DIRECTION.search(text)
    direction: Any = stated[1].lower().replace(" ", "-") if stated else "simultaneous"
    return RewriteRule(name, (notation.rewrite(text[: stated.start()] if stated else text),), direction)


def _joined(rules: dict[str, RewriteRule], rule: RewriteRule) -> RewriteRule:
    """The rule, with the lines above it that have its name."""
    earlier = rules.get(rule.name.casefold())
    if earlier is None:
        return rule
    if rule.name.casefold() != list(rules)[-1]:
        raise NotationError(f"An earlier rule is named {rule.name!r} too.", "Give this one another name.")
    if earlier.direction != rule.direction:
        raise NotationError("The lines of one rule differ in direction.", "Give them all the same one.")
    return replace(earlier, rewrites=earlier.rewrites + rule.rewrites)
