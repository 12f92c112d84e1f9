"""Proposed words against the ancestor's known words, beside guesses that use no tree."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from soundlaw.methods.phylogeny.states import Coding, Evidence
from soundlaw.model.characters import ABSENT, Character, Gold, Split, Word, split_word
from soundlaw.model.wordlist import Wordlist

GoldWords = list[list[Word]]
"""By character; empty where the concept is not scored."""


def gold_of_language(wordlist: Wordlist, coding: Coding, language: str, evidence: Evidence) -> GoldWords:
    words: dict[str, dict[Word, None]] = {}
    for own, concept, states in zip(wordlist.forms.languages, wordlist.forms.concepts, coding.words, strict=True):
        if own == language:
            words.setdefault(concept, {}).update(dict.fromkeys(states))
    return [list(words.get(character.concept, ())) for character in evidence.characters]


def gold_of_forms(gold: Gold, glosses: Mapping[str, str], split: Split, evidence: Evidence) -> GoldWords:
    """A concept is found by id or name. A gold word that is no state stands for the states that have it as a form."""
    folded = {concept.casefold(): texts for concept, texts in gold.words.items()}
    found = []
    for character, forms in zip(evidence.characters, evidence.forms, strict=True):
        names = (character.concept, glosses[character.concept])
        options = [*map(gold.words.get, names), *(folded.get(name.casefold()) for name in names)]
        words = []
        for text in next((texts for texts in options if texts is not None), []):
            word = split_word(text, split)
            spelt_so = [state for state, own in zip(character.states, forms, strict=True) if text in own.values()]
            words += [word] if word in character.states else spelt_so or [word]
        found.append(list(dict.fromkeys(words)))
    return found


def hit(proposed: Collection[Word], gold: Collection[Word]) -> float:
    """The share of the proposed words that are right."""
    return sum(word in gold for word in proposed) / len(proposed) if proposed else 0.0


def hits(proposals: Sequence[Collection[Word]], gold: GoldWords) -> float:
    return sum(map(hit, proposals, gold))


def baselines(characters: Sequence[Character], gold: GoldWords) -> dict[str, float]:
    """Frequency counts languages, and all that tie are proposed."""
    words, morphemes, shortest = [], [], []
    for character in characters:
        held = [(taxon, character.states[code]) for taxon, code in zip(character.taxa, character.codes, strict=True)]
        counts = Counter(word for _, word in held if word != ABSENT)
        least = min(map(len, counts))
        words.append(_commonest(counts))
        morphemes.append(_commonest(Counter(m for _, m in {(taxon, (m,)) for taxon, word in held for m in word})))
        shortest.append(_commonest({word: count for word, count in counts.items() if len(word) == least}))
    return {
        "most_frequent_word": hits(words, gold),
        "most_frequent_morpheme": hits(morphemes, gold),
        "most_frequent_shortest_word": hits(shortest, gold),
    }


def _commonest(counts: Mapping[Word, int]) -> list[Word]:
    most = max(counts.values())
    return [word for word, count in counts.items() if count == most]
