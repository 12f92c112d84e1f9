"""A whole run of the learner: a baseline grammar, the tiers that it suggests, and the final grammar."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from numpy.random import Generator

from soundlaw.methods.phonotactics.candidates import SearchSpace
from soundlaw.methods.phonotactics.classes import NaturalClasses, flags
from soundlaw.methods.phonotactics.distribution import Lengths
from soundlaw.methods.phonotactics.gain import best_candidate
from soundlaw.methods.phonotactics.induction import induce
from soundlaw.methods.phonotactics.learner import Grammar, Search, learn
from soundlaw.methods.phonotactics.words import Words
from soundlaw.model.alphabet import Alphabet
from soundlaw.model.phonotactics import Tier

BASELINE_CONSTRAINTS = 1_000


@dataclass(frozen=True)
class Induction:
    """With `most` set, the baseline runs to its own end, and only that many tiers are kept: those whose best
    constraint would add most to it. Without, the baseline has the final grammar's size and every tier is kept."""

    most: int | None


@dataclass(frozen=True)
class Proposal:
    tier: Tier
    gain: float
    used: bool


@dataclass(frozen=True)
class Study:
    spaces: list[SearchSpace]
    grammar: Grammar
    baseline: Grammar | None = None
    proposals: Sequence[Proposal] = ()

    def notes(self, search: Search) -> Iterator[str]:
        first = self.baseline or self.grammar
        if first.widths[0] < self.spaces[0].classes.tier.longest:
            name = "baseline grammar" if self.baseline else "grammar"
            yield (
                f"The {name} was full before constraints of {first.widths[0] + 1} classes were tried on the default "
                "tier. To reach them, raise --max-constraints or --min-gain."
            )
        if self.baseline and not self.proposals:
            yield "No tier was induced: the baseline grammar has no placeholder trigram whose ends share a class."
        if len(self.grammar.constraints) == 1 < search.max_constraints:
            yield f"No constraint gains {search.min_gain:g} nats. Lower --min-gain or --gamma, or use more words."


def run_study(
    words: Words,
    alphabet: Alphabet,
    tiers: Sequence[Tier],
    lengths: Lengths,
    search: Search,
    induction: Induction | None,
    rng: Generator,
    progress: Callable[[float], None],
) -> Study:
    """The first of `tiers` is the default one."""
    spaces = [SearchSpace(NaturalClasses(alphabet, tier), words) for tier in tiers]
    if induction is None:
        return Study(spaces, learn(spaces, words, lengths, search, rng, progress))
    longer = replace(search, max_constraints=max(search.max_constraints, BASELINE_CONSTRAINTS))
    own_search = longer if induction.most else search
    baseline = learn(spaces[:1], words, lengths, own_search, rng, lambda share: progress(share / 3))
    is_parsed = bool(flags(alphabet.boundaries, words.size)[words.codes].any())
    induced = [
        SearchSpace(NaturalClasses(alphabet, tier), words)
        for tier in induce(baseline.constraints, spaces[0].classes, is_parsed)
        if not any(tier.members == given.members or tier.name == given.name for given in tiers)
    ]
    choices = [best_candidate(space, baseline.model, 2, search.gamma, search.min_gain / 100, ()) for space in induced]
    gains = [choice.gain if choice else 0.0 for choice in choices]
    kept = _most_useful([space.classes.tier for space in induced], gains, induction.most)
    proposals = [Proposal(space.classes.tier, gains[number], number in kept) for number, space in enumerate(induced)]
    spaces += [induced[number] for number in sorted(kept)]
    if len(spaces) == 1 and len(baseline.constraints) <= search.max_constraints:
        return Study(spaces, baseline, baseline, proposals)
    grammar = learn(spaces, words, lengths, search, rng, lambda share: progress((1 + 2 * share) / 3))
    return Study(spaces, grammar, baseline, proposals)


def _most_useful(tiers: list[Tier], gains: list[float], most: int | None) -> list[int]:
    """A tier that contains a more useful one rests on the same evidence, and is passed over."""
    if most is None:
        return list(range(len(tiers)))
    kept: list[int] = []
    for number in sorted(range(len(tiers)), key=lambda number: -round(gains[number], 3)):
        if all(tiers[better].members & ~tiers[number].members for better in kept):
            kept.append(number)
    return kept[:most]
