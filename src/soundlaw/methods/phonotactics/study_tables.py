"""What a run of the learner found, as rows."""

from collections.abc import Iterator, Mapping
from typing import Any

from numpy.random import Generator

from soundlaw.methods.phonotactics.fitted import fit_summary
from soundlaw.methods.phonotactics.induction import is_placeholder_trigram
from soundlaw.methods.phonotactics.learner import Grammar
from soundlaw.methods.phonotactics.scoring import grammar_columns
from soundlaw.methods.phonotactics.study import Study
from soundlaw.model.alphabet import Alphabet, Members
from soundlaw.model.phonotactics import Constraint

Rows = list[dict[str, Any]]


def tables(study: Study, rng: Generator) -> dict[str, Any]:
    alphabet, grammar = study.spaces[0].classes.alphabet, study.grammar
    placeholders = sum(_is_placeholder(constraint, alphabet) for constraint in (study.baseline or grammar).constraints)
    found: dict[str, Any] = {
        "classes": [
            {"tier": classes.tier.name, "name": classes.name(members), "members": alphabet.spelled(members)}
            for classes in (space.classes for space in study.spaces)
            for members in classes.members
        ],
        "grammar": _grammar(grammar, alphabet),
        "tiers": list(_tiers(study, alphabet)),
        "summary": fit_summary(grammar.fit, grammar.constraints, grammar.observed, rng)
        | {"finished": grammar.finished, "placeholders": placeholders},
    }
    if study.baseline:
        found["baseline"] = _grammar(study.baseline, alphabet)
        found["induced"] = [
            {"tier": own.tier.name, "source": own.tier.source, "gain": own.gain, "used": own.used}
            for own in study.proposals
        ]
    return found


def restrictions(study: Study, asked: Mapping[str, tuple[Members, ...]], within: Members, alphabet: Alphabet) -> Rows:
    """For each pair of classes, the constraints that penalise all of the first before all of the second at a
    distance, as a placeholder trigram or as a bigram on a tier, and whose own classes lie `within` a given one."""

    def states(constraint: Constraint, pair: tuple[Members, ...]) -> bool:
        classes, tier = constraint.classes, constraint.tier.members
        is_distant = _is_placeholder(constraint, alphabet) or (len(classes) == 2 and tier != alphabet.everything)
        ends = zip((classes[0], classes[-1]), (members & tier for members in pair), strict=True)
        return is_distant and all(0 < members == members & own and own & within == own for own, members in ends)

    rows = []
    for name, pair in asked.items():
        labels = [constraint.label for constraint in study.grammar.constraints if states(constraint, pair)]
        rows.append({"restriction": name, "found": len(labels), "by": "; ".join(labels)})
    return rows


def _is_placeholder(constraint: Constraint, alphabet: Alphabet) -> bool:
    return constraint.tier.members == alphabet.everything and is_placeholder_trigram(constraint.classes, alphabet)


def _grammar(grammar: Grammar, alphabet: Alphabet) -> dict[str, Any]:
    counts = {"observed": grammar.observed, "expected": grammar.model.expected, "gain": grammar.gains}
    return grammar_columns(grammar.constraints, grammar.model.weights, alphabet) | counts


def _tiers(study: Study, alphabet: Alphabet) -> Iterator[dict[str, Any]]:
    for space, width in zip(study.spaces, study.grammar.widths, strict=True):
        tier = space.classes.tier
        yield {
            "tier": tier.name,
            "source": tier.source,
            "constraints": sum(constraint.tier == tier for constraint in study.grammar.constraints),
            "classes": len(space.classes.members),
            "candidates": space.size() if width == tier.longest or space.is_small else None,
            "shortest": tier.shortest,
            "longest": tier.longest,
            "segments": "any" if tier.members == alphabet.everything else alphabet.as_list(tier.members),
            "features": ",".join(tier.features) or "all",
        }
