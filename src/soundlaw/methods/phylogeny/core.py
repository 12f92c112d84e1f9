"""The core model: what descends is one morpheme of a word, and the others come and go around it.

A tip's word may have any of its morphemes as its core. One that recurs in many concepts is likely an affix, and
counts for less. Cores evolve at equal rates. A word of one morpheme is its own core.
"""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from soundlaw.methods.phylogeny.levels import Levels, Shares, batches
from soundlaw.model.characters import Character, Word
from soundlaw.model.wordlist import is_numbered_by_concept


def core_characters(characters: Sequence[Character]) -> list[Character]:
    spread = Counter(core for character in characters for core in _cores(character.states))
    if is_numbered_by_concept(spread, len(characters)):
        spread = Counter(spread.keys())
    return [_core_character(character, spread) for character in characters]


def _cores(words: Sequence[Word]) -> list[Word]:
    """The state of having no word is its own core."""
    return list(dict.fromkeys(word[place : place + 1] for word in words for place in range(len(word) or 1)))


def _core_character(character: Character, spread: Counter[Word]) -> Character:
    numbers = {core: number for number, core in enumerate(_cores(character.states))}
    options = []
    for word in character.states:
        odds = {numbers[core]: 1 / spread[core] for core in _cores([word])}
        options.append([(core, own / sum(odds.values())) for core, own in odds.items()])
    weights: dict[tuple[int, int], float] = {}
    for taxon, code in zip(character.taxa, character.codes, strict=True):
        for core, weight in options[code]:
            weights[taxon, core] = max(weight, weights.get((taxon, core), 0))
    taxa, codes = map(list, zip(*weights, strict=True))
    return Character(character.concept, list(numbers), taxa, codes, list(weights.values()))


def as_words(levels: Levels, characters: Sequence[Character], cores: Sequence[Character], shares: Shares) -> Shares:
    """Each core as the shortest word that has it in the node's clade, the commonest first. Where the clade has no
    such word, the parent's stands."""
    states, position = shares.states.copy(), np.argsort(levels.order)
    for batch in batches(cores, levels):
        ranked = [_ranked(characters[member]) for member in batch.members]
        unattested = max(map(len, ranked))
        ranks = np.full((len(levels), batch.width, len(batch)), unattested, dtype=np.int32)
        words = np.zeros((len(batch), unattested), dtype=np.intp)
        for column, (member, order) in enumerate(zip(batch.members, ranked, strict=True)):
            words[column, : len(order)] = order
            character, numbers = characters[member], {core: n for n, core in enumerate(cores[member].states)}
            has_core = np.zeros((len(order), batch.width), dtype=bool)
            for code, word in enumerate(character.states):
                has_core[code, [numbers[core] for core in _cores([word])]] = True
            rows, found = np.nonzero(has_core[character.codes])
            own = np.argsort(order)[character.codes][rows].astype(np.int32)
            np.minimum.at(ranks[:, :, column], (levels.taxa[character.taxa][rows], found), own)
            # Having no word is a state even where every language has one.
            ranks[0, : len(numbers), column] = has_core[order].argmax(0)[: len(numbers)]
        for level in reversed(levels.below):
            for children in level.ranks:
                parents = level.parents[: len(children)]
                ranks[parents] = np.minimum(ranks[parents], ranks[children])
        for level in levels.below:
            np.copyto(ranks[level.nodes], ranks[levels.parents[level.nodes]], where=ranks[level.nodes] == unattested)
        column_of = np.full(len(cores), -1)
        column_of[batch.members] = np.arange(len(batch))
        rows = np.flatnonzero(column_of[shares.characters] >= 0)
        columns = column_of[shares.characters[rows]]
        states[rows] = words[columns, ranks[position[shares.nodes[rows]], shares.states[rows], columns]]
    return Shares(shares.characters, shares.nodes, states, shares.shares).summed()


def _ranked(character: Character) -> list[int]:
    counts, words = Counter(character.codes), character.states
    return sorted(range(len(words)), key=lambda code: (len(words[code]), -counts[code], words[code]))
