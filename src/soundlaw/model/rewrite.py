"""Rewrite rules, A → B / C _ D, and the forms that they change."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

Form = tuple[str, ...]
"""Segments and morpheme boundaries, with EDGE at each end."""

EDGE = "#"
BOUNDARIES = ("+", "-")

_TIE_BARS = "\u035c\u0361"
# Combining marks and modifier letters, less the stress marks, which precede their syllable.
_DIACRITICS = "\u0300-\u036f\u1dc0-\u1dff\u02b0-\u02c1\u02d0\u02d1\u02de\u02e0-\u02e4\u207f"


@dataclass(frozen=True)
class Alphabet:
    """Splits text into `symbols`, longest first, and otherwise into letters with their diacritics."""

    symbols: frozenset[str] = frozenset()

    @cached_property
    def symbol(self) -> re.Pattern[str]:
        known = "".join(f"{re.escape(symbol)}|" for symbol in sorted(self.symbols, key=len, reverse=True))
        standing_alone = "".join(symbol for symbol in self.symbols if re.fullmatch(f"[{_DIACRITICS}]", symbol))
        guard = f"(?![{standing_alone}])" if standing_alone else ""
        return re.compile(rf"(?:{known}\S)(?:[{_TIE_BARS}]\S|{guard}[{_DIACRITICS}])*")

    def form(self, text: str) -> Form:
        """Spaces, if there are any, separate the segments. Enclosing slashes or brackets are dropped."""
        if len(text) > 2 and text[0] + text[-1] in ("//", "[]"):
            text = text[1:-1]
        text = text.strip(f"{EDGE} ")
        return (EDGE, *(text.split() if " " in text else self.symbol.findall(text)), EDGE)


def surface(form: Form) -> Form:
    """The segments that are heard."""
    return tuple(segment for segment in form if segment != EDGE and segment not in BOUNDARIES)


def spelled(form: Form, like: str = "") -> str:
    """A form as text, with spaces if `like` has them."""
    return (" " if " " in like else "").join(segment for segment in form if segment != EDGE) or "∅"


@dataclass(frozen=True)
class Slot:
    """One of these segments; any segment at all when `members` is None."""

    members: frozenset[str] | None

    def __contains__(self, segment: str) -> bool:
        if self.members is None:
            return segment != EDGE and segment not in BOUNDARIES
        return segment in self.members


@dataclass(frozen=True)
class Choice:
    """One of these sequences, or with `repeats`, any number of them."""

    options: tuple["Pattern", ...]
    repeats: bool = False


Pattern = tuple[Slot | Choice, ...]


@dataclass(frozen=True, eq=False)
class Image:
    """What the target's segment at `place` becomes."""

    place: int
    of: dict[str, str]


@dataclass(frozen=True, eq=False)
class Rewrite:
    target: tuple[Slot, ...]
    replacement: tuple[str | Image, ...]
    left: Pattern = ()
    right: Pattern = ()


Direction = Literal["simultaneous", "left-to-right", "right-to-left"]


@dataclass(frozen=True, eq=False)
class RewriteRule:
    """Rewrites that apply together. Where two could apply at one place, the first does."""

    name: str
    rewrites: tuple[Rewrite, ...]
    direction: Direction = "simultaneous"


@dataclass(frozen=True, eq=False)
class OrderedRules:
    alphabet: Alphabet
    rules: tuple[RewriteRule, ...]


@dataclass(frozen=True)
class Inputs:
    """Underlying forms, each with its attested outputs, if the file gives any."""

    attested: dict[str, tuple[str, ...]]
    lines: dict[str, int]
