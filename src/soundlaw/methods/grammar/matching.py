"""Finds where patterns and rewrites match a form. Sets of positions are followed, so nothing backtracks."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from soundlaw.model.rewrite import BOUNDARIES, Choice, Form, Pattern, Rewrite, Slot


class Site(NamedTuple):
    """`form[start:end]` would become `replacement`."""

    start: int
    end: int
    replacement: Form

    def precedes(self, other: "Site") -> bool:
        """Whether both can apply, this one to the left. Two insertions at one place cannot."""
        return self.end <= other.start and self.start < other.end


def count_matches(pattern: Pattern, form: Form) -> int:
    """The number of places where the pattern begins."""
    first = pattern[0] if pattern and isinstance(pattern[0], Slot) else None
    starts = (place for place, s in enumerate(form) if (s in first if first else s not in BOUNDARIES))
    return sum(bool(_reached(pattern, form, {start}, 1)) for start in starts)


def sites(rewrite: Rewrite, form: Form) -> Iterator[Site]:
    """Every place where the rewrite matches, from left to right, whether or not it changes anything."""
    inserted_at = None
    for start in _starts(rewrite, form):
        places = _target_places(rewrite.target, form, start)
        if places is None:
            continue
        end = places[-1] + 1 if places else start
        if not (_reached(rewrite.right, form, {end}, 1) and _reached(rewrite.left, form, {start - 1}, -1)):
            continue
        if not places:
            # The two sides of a morpheme boundary are one place.
            if inserted_at == start - 1 and form[start - 1] in BOUNDARIES:
                continue
            inserted_at = start
        yield Site(start, end, _replacement(rewrite, form, places))


def rewritten(form: Form, chosen: Iterable[Site]) -> Form:
    """The form after changes that do not overlap, given from left to right."""
    result: list[str] = []
    done = 0
    for start, end, replacement in chosen:
        result += form[done:start] + replacement
        done = end
    return (*result, *form[done:])


def _starts(rewrite: Rewrite, form: Form) -> Iterable[int]:
    if not rewrite.target or (members := rewrite.target[0].members) is None:
        return (place for place in range(1, len(form)) if not rewrite.target or form[place] in rewrite.target[0])
    return () if members.isdisjoint(form) else [place for place, segment in enumerate(form) if segment in members]


def _target_places(target: tuple[Slot, ...], form: Form, start: int) -> list[int] | None:
    places: list[int] = []
    for slot in target:
        place = _matched(slot, form, places[-1] + 1 if places else start, 1)
        if place is None:
            return None
        places.append(place)
    return places


def _replacement(rewrite: Rewrite, form: Form, places: list[int]) -> Form:
    """The new segments, with any boundaries that the target looked through kept in their place."""
    result = [
        part if isinstance(part, str) else part.of.get(form[places[part.place]], form[places[part.place]])
        for part in rewrite.replacement
    ]
    for skipped in range(places[0], places[-1]) if places else ():
        if skipped not in places:
            result.insert(skipped - places[0], form[skipped])
    return tuple(result)


def _matched(slot: Slot, form: Form, place: int, step: int) -> int | None:
    """Where the slot matches: at `place`, or past the morpheme boundaries there."""
    while 0 <= place < len(form):
        if form[place] in slot:
            return place
        if form[place] not in BOUNDARIES:
            break
        place += step
    return None


def _reached(pattern: Pattern, form: Form, places: set[int], step: int) -> set[int]:
    """The places that follow a match, reading rightwards (step 1) or leftwards (-1) from any of `places`."""
    for element in pattern[::step]:
        if not places:
            break
        if isinstance(element, Slot):
            places = {found + step for place in places if (found := _matched(element, form, place, step)) is not None}
        elif element.repeats:
            fresh = places
            while fresh := _after(element, form, fresh, step) - places:
                places = places | fresh
        else:
            places = _after(element, form, places, step)
    return places


def _after(choice: Choice, form: Form, places: set[int], step: int) -> set[int]:
    return set().union(*(_reached(option, form, places, step) for option in choice.options))
