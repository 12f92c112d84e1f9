"""Written tiers and constraints as sets of an alphabet's symbols."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace

from soundlaw.model.alphabet import EDGE, Alphabet, Members, NotationError, split_classes
from soundlaw.model.errors import InputError
from soundlaw.model.findings import Finding, Rule, nearest
from soundlaw.model.phonotactics import DEFAULT_TIER, Constraint, Projection, Tier, WrittenConstraint

NOTATION = Rule("phonotactics.class", "error", "A class names a feature or segment that the feature table lacks.")
NO_TIER = Rule("phonotactics.tier", "error", "A tier is empty, or nothing says which segments it holds.")
GUESSED = Rule("phonotactics.tier-name", "warning", "A tier's name does not say if it holds the morpheme boundary.")
IDLE = Rule("phonotactics.idle", "warning", "A constraint has a class with no members, so nothing violates it.")


@contextmanager
def located(file: str, line: int | None = None) -> Iterator[None]:
    """Gives a fault of notation its place, which is a file or the name of a setting."""
    try:
        yield
    except NotationError as error:
        raise InputError([NOTATION.at(file, error.args[0], line=line, remedy=error.args[1])]) from error


def class_of(text: str, alphabet: Alphabet, setting: str) -> Members:
    with located(setting):
        return alphabet.members(text)


def pairs_of(
    texts: Mapping[str, str], within: str, alphabet: Alphabet
) -> tuple[dict[str, tuple[Members, ...]], Members]:
    """The two classes of each restriction, and the class that bounds them."""
    with located("--restrictions"):
        pairs = {name: tuple(map(alphabet.members, split_classes(text))) for name, text in texts.items()}
        for name, pair in pairs.items():
            if len(pair) != 2:
                raise NotationError(f"{texts[name]!r} is not two classes.", "Write it as [+plain][+cg].")
    return pairs, class_of(within, alphabet, "--within")


def symbols_in(grammar: Sequence[WrittenConstraint]) -> frozenset[str]:
    """The segments that a grammar lists, and a morpheme boundary if it speaks of one."""
    lists = {text for own in grammar for text in (own.segments, *own.classes) if text.startswith("{")}
    symbols = {symbol for text in lists for symbol in re.split(r"[,\s]+", text[1:-1]) if symbol}
    names_boundary = any(re.search(r"[-+]mb\b", text) for own in grammar for text in own.classes)
    return frozenset(symbols | {"¦"} if names_boundary else symbols)


def tier_of(projection: Projection, alphabet: Alphabet, file: str) -> Tier:
    with located(file, projection.line):
        members = alphabet.members(projection.segments or "[]") | EDGE
        names = {name.casefold(): name for name in ("mb", "wb", *alphabet.features.names)}
        for name in projection.features:
            if name.casefold() not in names:
                raise NotationError(f"There is no feature {name!r}.", nearest(name, alphabet.features.names))
    if members == EDGE:
        message = f"No segment is on the tier {projection.name}."
        raise InputError([NO_TIER.at(file, message, line=projection.line, remedy="Check its class.")])
    visible = tuple(names[name.casefold()] for name in projection.features)
    return Tier(projection.name, members, visible, projection.shortest, projection.longest)


def with_default(tiers: Sequence[Tier], alphabet: Alphabet, longest: int) -> list[Tier]:
    """The default tier first, whether or not it was given, and no constraint longer than `longest`."""
    whole = [tier for tier in tiers if tier.members == alphabet.everything] or [Tier("", alphabet.everything)]
    ordered = [replace(whole[0], name=DEFAULT_TIER), *(tier for tier in tiers if tier is not whole[0])]
    return [replace(tier, shortest=min(tier.shortest, longest), longest=min(tier.longest, longest)) for tier in ordered]


def constraints_of(
    grammar: Sequence[WrittenConstraint], given: Sequence[Tier], alphabet: Alphabet, file: str
) -> tuple[list[Constraint], list[Finding]]:
    tiers = {tier.name: tier for tier in given}
    findings: list[Finding] = []
    for name in dict.fromkeys(own.tier for own in grammar if own.tier not in tiers):
        tiers[name] = _tier_in(grammar, name, alphabet, file, findings)
    constraints = []
    for written in grammar:
        tier, name = tiers[written.tier], "".join(written.classes)
        with located(file, written.line):
            classes = tuple(alphabet.members(text) & tier.members for text in written.classes)
        if not all(classes):
            findings.append(IDLE.at(file, f"Nothing can violate {name}.", line=written.line, remedy="Check it."))
        constraints.append(Constraint(tier, classes, name))
    return constraints, findings


def _tier_in(
    grammar: Sequence[WrittenConstraint], name: str, alphabet: Alphabet, file: str, findings: list[Finding]
) -> Tier:
    """A tier as the grammar itself describes it: by its segments, by those that it skips, or by its name."""
    rows = [own for own in grammar if own.tier == name]
    if name.casefold() == DEFAULT_TIER:
        return Tier(DEFAULT_TIER, alphabet.everything)
    for own in rows:
        if own.segments:
            return tier_of(Projection(name, own.segments, line=own.line), alphabet, file)
        if own.skips:
            with located(file, own.line):
                return Tier(name, alphabet.everything & ~alphabet.listed(list(own.skips)) | EDGE)
    remedy = "Add a column `segments` with its class, or give --tiers."
    if name[0] not in "+-[{":
        message = f"Nothing says which segments are on the tier {name}."
        raise InputError([NO_TIER.at(file, message, line=rows[0].line, remedy=remedy)])
    tier = tier_of(Projection(name, name, line=rows[0].line), alphabet, file)
    if not alphabet.boundaries or name[0] == "{":
        return tier
    # A constraint can name the morpheme boundary on a tier only if the tiers hold it.
    is_parsed = any("+mb" in text for own in grammar if own.tier != DEFAULT_TIER for text in own.classes)
    message = f"The tier {name} is taken to {'hold' if is_parsed else 'skip'} the morpheme boundary."
    findings.append(GUESSED.at(file, message, line=rows[0].line, remedy=remedy))
    return replace(tier, members=tier.members | alphabet.boundaries) if is_parsed else tier
