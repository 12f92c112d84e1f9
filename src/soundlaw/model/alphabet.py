"""The symbols of a phonotactic model, and the notation for sets of them."""

import re
from dataclasses import dataclass
from functools import cached_property

from soundlaw.model.errors import SoundlawError
from soundlaw.model.features import Features
from soundlaw.model.findings import nearest

Members = int
"""A set of symbols, with a bit for each."""

EDGE: Members = 1
"""Both word edges are symbol 0, since no feature tells them apart."""

LONGEST_CONSTRAINT = 3

_CLASS = re.compile(r"\[[^\[\]]*\]|\{[^{}]*\}|#")
_ALIASES = {"word_boundary": "wb", "morpheme_boundary": "mb"}
_MINUS = str.maketrans("−–", "--")


class NotationError(SoundlawError):
    """A class is written with a feature or segment that the feature table lacks. The arguments are message and
    remedy."""

    def __str__(self) -> str:
        return " ".join(self.args)


def split_classes(text: str) -> tuple[str, ...]:
    """The classes of a constraint such as *#[+nasal]{p,t}."""
    classes = tuple(_CLASS.findall(text))
    if _CLASS.sub("", text).strip("* ") or not classes:
        raise NotationError(f"{text!r} is not a row of classes.", "Write each in brackets: [+nasal][-voice].")
    if len(classes) > LONGEST_CONSTRAINT:
        raise NotationError(f"{text!r} has {len(classes)} classes.", f"The most is {LONGEST_CONSTRAINT}.")
    return classes


@dataclass(frozen=True)
class Alphabet:
    """The word edge, then the rows of a feature table. The edge is [+wb], and [+mb] if that feature exists."""

    features: Features

    @cached_property
    def symbols(self) -> tuple[str, ...]:
        return ("#", *self.features.segments)

    def __len__(self) -> int:
        return len(self.symbols)

    @cached_property
    def codes(self) -> dict[str, int]:
        return {symbol: code for code, symbol in enumerate(self.symbols) if code}

    @property
    def everything(self) -> Members:
        return (1 << len(self)) - 1

    @cached_property
    def values(self) -> dict[str, Members]:
        """The symbols that have each feature value, in the order of the features."""
        values = {"+wb": EDGE, "-wb": self.everything - EDGE}
        for label, segments in self.features.extensions.items():
            members = sum(1 << self.codes[segment] for segment in segments)
            values.setdefault(label, members | EDGE if label == "+mb" else members)
        if "-mb" in values:
            values.setdefault("+mb", EDGE)
        return values

    @property
    def boundaries(self) -> Members:
        """The morpheme boundary, if there is one."""
        return self.values.get("+mb", 0) & ~EDGE

    def feature_of(self, label: str) -> str:
        return self._feature_names.get(label, label[1:])

    @cached_property
    def _feature_names(self) -> dict[str, str]:
        table = self.features
        cells = (cell for row in table.values for cell in zip(table.names, row, strict=True))
        return {table.label(name, value): name for name, value in cells if value is not None}

    def segments_of(self, members: Members) -> list[str]:
        return [symbol for code, symbol in enumerate(self.symbols) if code and members >> code & 1]

    def spelled(self, members: Members) -> str:
        return " ".join(["<#", "#>"] * (members & EDGE) + self.segments_of(members))

    def as_list(self, members: Members) -> str:
        """The segments in the form that `members` reads back."""
        return "{" + " ".join(self.segments_of(members)) + "}"

    def listed(self, segments: list[str]) -> Members:
        members = 0
        for segment in segments:
            if segment in self.codes:
                members |= 1 << self.codes[segment]
            elif segment in ("#", "<#", "#>"):
                members |= EDGE
            elif segment in ("+", "¦") and self.boundaries:
                members |= self.boundaries
            else:
                raise NotationError(f"The feature table has no segment {segment!r}.", nearest(segment, self.codes))
        return members

    def members(self, text: str) -> Members:
        """The set that is written as [+a,-b], as [^+a,-b] for its complement, or as a list such as {p,t,k}."""
        text = text.strip()
        if text in self.codes or text == "#":
            return self.listed([text])
        if not re.match(r"\[|[-+−–^][^\s,]", text):
            pieces = (text[1:-1] if text.startswith("{") and text.endswith("}") else text).split()
            # X-SAMPA has segments such as { and n, so a piece is first tried whole.
            parts = [part for piece in pieces for part in ([piece] if piece in self.codes else piece.split(","))]
            return self.listed(list(filter(None, parts)))
        inside = text.strip("[]").strip()
        members = self.everything
        for label in self._labels(inside.removeprefix("^")):
            members &= self._value(label)
        return self.everything & ~members & ~EDGE if inside.startswith("^") else members

    def _labels(self, text: str) -> list[str]:
        """Values are parted by commas or spaces, or run together as in the names of tiers (-sonorant+cg)."""
        labels: list[str] = []
        for part in filter(None, map(str.strip, text.translate(_MINUS).split(","))):
            whole = part in self.values
            labels += [part] if whole else [piece.strip() for piece in re.split(r"(?<=.)(?=[-+])", part)]
        return labels

    def _value(self, label: str) -> Members:
        if label in self.values:
            return self.values[label]
        sign, name = label[0], label[1:].strip().casefold()
        names = {own.casefold(): own for own in ("wb", *self.features.names)}
        name = name if name in names else _ALIASES.get(name, name)
        if sign not in "+-" or name not in names:
            raise NotationError(f"The feature table has no value {label!r}.", nearest(label, self.values))
        return self.values.get(sign + names[name], 0)
