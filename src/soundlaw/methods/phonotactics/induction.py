"""Tiers from placeholder trigrams (Gouskova and Gallagher 2020).

A constraint X [] Y says that X and Y clash whatever stands between them. The smallest natural class that holds both
becomes a tier.
"""

from collections.abc import Sequence

from soundlaw.methods.phonotactics.classes import NaturalClasses
from soundlaw.model.alphabet import EDGE, Alphabet, Members
from soundlaw.model.phonotactics import Constraint, Tier


def placeholders(alphabet: Alphabet) -> set[Members]:
    """[], [-wb] and [-mb]."""
    return {alphabet.everything, alphabet.values["-wb"], alphabet.values.get("-mb", alphabet.everything)}


def is_placeholder_trigram(classes: tuple[Members, ...], alphabet: Alphabet) -> bool:
    if len(classes) != 3 or classes[1] not in placeholders(alphabet):
        return False
    special = EDGE | alphabet.boundaries | alphabet.values.get("+copy", 0)
    return all(members & ~special and members != alphabet.everything for members in (classes[0], classes[2]))


def induce(constraints: Sequence[Constraint], classes: NaturalClasses, parsed: bool) -> list[Tier]:
    """The tiers that the default tier's constraints suggest, in the order of those constraints. In a `parsed`
    corpus they hold the morpheme boundary too, which lets a boundary cancel a restriction."""
    alphabet, tiers = classes.alphabet, {}
    usable = [own for own in classes.members if not own & EDGE and own not in placeholders(alphabet)]
    for constraint in constraints:
        if constraint.tier != classes.tier or not is_placeholder_trigram(constraint.classes, alphabet):
            continue
        both = (constraint.classes[0] | constraint.classes[2]) & ~EDGE
        holding = [members for members in usable if members & both == both]
        for members in holding:
            if members.bit_count() == holding[-1].bit_count() and members not in tiers:
                tiers[members] = _tier(members, classes, alphabet.boundaries if parsed else 0, constraint.name)
    return list(tiers.values())


def _tier(members: Members, classes: NaturalClasses, boundaries: Members, source: str) -> Tier:
    alphabet, labels = classes.alphabet, classes.description(members)
    valued = (label for label, value in alphabet.values.items() if value & members and label not in labels)
    visible = tuple(dict.fromkeys(map(alphabet.feature_of, valued)))
    return Tier("".join(labels), members | boundaries | EDGE, visible, 2, classes.tier.longest, source)
