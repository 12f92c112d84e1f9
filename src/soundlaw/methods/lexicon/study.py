"""The words of a substrate study, their labels, and the features that describe them."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from soundlaw.methods.lexicon import shape
from soundlaw.methods.lexicon.resemblance import distances
from soundlaw.methods.lexicon.words import Words, letters
from soundlaw.model.errors import SoundlawError
from soundlaw.model.findings import nearest
from soundlaw.model.profile import Meaning, Spelling

Features = dict[str, np.ndarray]
"""A column per feature, with a row for every word of the study."""

MOST_DOMAINS = 100


@dataclass(frozen=True, eq=False)
class Study:
    """Models are fitted to the `training` words and also score the `further` ones; `proto` words are only compared
    with. A word that is not `coded` is a candidate."""

    words: Words
    spelt: list[str]
    """The text of each word that is measured."""
    coded: np.ndarray
    training: np.ndarray
    further: np.ndarray
    proto: np.ndarray
    spelling: Spelling
    meanings: list[Meaning]
    as_published: bool = False
    respelled: Collection[str] = ()
    coverage: Mapping[str, float] = field(default_factory=dict)
    set_sizes: Mapping[str, float] = field(default_factory=dict)

    @cached_property
    def rows(self) -> np.ndarray:
        """Those of the training words."""
        return np.flatnonzero(self.training)

    @cached_property
    def language_names(self) -> list[str]:
        return sorted(name for name, _ in self.words.by_language(self.training))

    @cached_property
    def lower(self) -> list[str]:
        return [form.lower() for form in self.spelt]

    @cached_property
    def sounds(self) -> list[str]:
        """The forms with one symbol for each digraph."""
        pairs = zip(self.spelt, self.words.languages, strict=True)
        return [shape.respell(form, language, self.spelling) for form, language in pairs]

    @cached_property
    def keys(self) -> list[str]:
        """The forms as distances see them. Sources differ in whether they write the glottal stop."""
        return [letters(form).replace("ʔ", "") for form in self.sounds]

    def features(self, names: Iterable[str]) -> Features:
        """The columns of these features, in order. `initial=m` names one column of a group."""
        columns: Features = {}
        for name in names:
            group = self._group(name.partition("=")[0])
            if "=" in name and name not in group:
                raise SoundlawError(f"There is no feature {name!r}. {nearest(name, group)}")
            columns |= {name: group[name]} if "=" in name else group
        return {name: np.asarray(values, dtype=float) for name, values in columns.items()}

    def distance_features(self) -> Features:
        """The least distance to a word for the same concept in a sister or a proto-language; 1 if there is none."""
        found = {"sister-distance": np.ones(len(self.words)), "proto-distance": np.ones(len(self.words))}
        for rows in self.words.by_concept():
            keys, language = [self.keys[row] for row in rows.tolist()], self.words.language[rows]
            apart = np.where(language[:, None] == language, 1, distances(keys, keys))
            for least, among in zip(found.values(), (self.training, self.proto), strict=True):
                least[rows] = apart[:, among[rows]].min(axis=1, initial=1)
        return {name: values for name, values in found.items() if (values[self.training] < 1).any()}

    def _group(self, name: str) -> Features:
        respelled = name in self.respelled
        forms = self.sounds if respelled else self.lower
        if measure := shape.measures(self.spelling, respelled=respelled).get(name):
            return {name: np.array([measure(form) for form in forms])}
        if name == "initial":
            return _one_hot(name, [shape.initial(form, self.spelling) for form in forms], self.spelling.initials)
        groups = {
            "core": self._core,
            "domain": self._domain,
            "language": self._language,
            "coverage": self._coverage,
            "cognacy": self._cognacy,
        }
        return groups[name]()

    def _core(self) -> Features:
        core = [meaning.core for meaning in self.meanings]
        return {"core": np.array(list(map(bool, core)))} if any(own is not None for own in core) else {}

    def _domain(self) -> Features:
        domains = [meaning.domain for meaning in self.meanings]
        common = Counter(filter(None, (domains[row] for row in self.rows))).most_common(MOST_DOMAINS)
        return _one_hot("domain", domains, sorted(name for name, _ in common))

    def _language(self) -> Features:
        if not self.as_published:
            return _one_hot("language", self.words.languages, self.language_names)
        # The paper numbers its languages by name, and gives every further one the middle number.
        number = {name: place for place, name in enumerate(self.language_names)}
        return {"language-number": np.array([number.get(name, len(number) // 2) for name in self.words.languages])}

    def _coverage(self) -> Features:
        coverage = np.zeros(len(self.words))
        for name, rows in self.words.by_language(~self.proto):
            coverage[rows] = self.coverage.get(name.casefold(), round(self.coded[rows].mean(), 4))
        return {"coverage": coverage}

    def _cognacy(self) -> Features:
        """What the paper's Model A adds. These columns restate the label."""
        words = self.words
        sets = _sets(words)
        sizes = Counter(key for own in sets for key in own)
        largest = [max((sizes[key] for key in own), default=0) for own in sets]
        rate, languages = np.zeros((2, len(words)))
        for rows in words.by_concept():
            known = rows[self.training[rows]]
            candidates = known[~self.coded[known]]
            rate[rows] = round(len(candidates) / max(len(known), 1), 4)
            languages[rows] = len(set(words.language[candidates]))
        return {
            "set-size": np.array([self.set_sizes.get(key, own) for key, own in zip(words.ids, largest, strict=True)]),
            "sets": np.array([len(own) for own in sets]),
            "concept-rate": rate,
            "concept-languages": languages,
        }


def shares_a_set(words: Words) -> np.ndarray:
    """Whether each word's cognate set has a word for the same concept in another language."""
    keys = _sets(words)
    members = {(key, language) for own, language in zip(keys, words.language.tolist(), strict=True) for key in own}
    languages = Counter(key for key, _ in members)
    return np.array([any(languages[key] > 1 for key in own) for own in keys])


def _sets(words: Words) -> list[list[tuple[int, str]]]:
    """Codes may start afresh with each concept, so a set is a concept and a code."""
    return [[(own, code) for code in codes] for own, codes in zip(words.concept.tolist(), words.cognates, strict=True)]


def _one_hot(group: str, values: Sequence[str], levels: Sequence[str]) -> Features:
    texts = np.array(values)
    return {f"{group}={level}": (texts == level).astype(float) for level in levels}
