"""What turns a base into its inflected form (Albright and Hayes 2002)."""

from typing import Literal, NamedTuple

from soundlaw.model.segmenter import Word


class Change(NamedTuple):
    old: Word
    new: Word
    kind: Literal["suffix", "prefix", "internal"]

    def places(self, base: Word) -> list[int]:
        """Where `old` stands in the base, from left to right: at its edge, or anywhere for an internal change."""
        if self.old and self.old[0] not in base:
            return []
        size, last = len(self.old), len(base) - len(self.old)
        if self.kind == "internal":
            return [start for start in range(last + 1) if base[start : start + size] == self.old]
        start = max(last, 0) if self.kind == "suffix" else 0
        return [start] if base[start : start + size] == self.old else []

    def applied(self, base: Word, place: int) -> Word:
        return base[:place] + self.new + base[place + len(self.old) :]


def change_of(base: Word, form: Word) -> tuple[Change, int]:
    """The change and its place. It is a suffix if it can be, or else a prefix."""
    before = _shared(base, form)
    after = _shared(base[before:][::-1], form[before:][::-1])
    if before and after and (longest := _shared(base[::-1], form[::-1])) == min(len(base), len(form)):
        before, after = 0, longest
    kind: Literal["suffix", "prefix", "internal"] = "suffix" if not after else "internal" if before else "prefix"
    return Change(base[before : len(base) - after], form[before : len(form) - after], kind), before


def _shared(first: Word, second: Word) -> int:
    """The length of the common beginning."""
    for place, (one, other) in enumerate(zip(first, second, strict=False)):
        if one != other:
            return place
    return min(len(first), len(second))
