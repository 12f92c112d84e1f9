"""Settings that choose a model of how words change on a tree."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Literal, Self

from pydantic import Field, PositiveFloat, model_validator

from soundlaw.contract.family import UNUSABLE, Family, FamilySettings
from soundlaw.contract.settings import Input, Kind
from soundlaw.contract.words import SPELLING_NOTE
from soundlaw.methods.phylogeny import scoring
from soundlaw.methods.phylogeny.states import Coding, Evidence, code_words, gather
from soundlaw.model.characters import spell_word, split_word
from soundlaw.model.errors import SoundlawError
from soundlaw.model.findings import Finding, Rule, listed, nearest
from soundlaw.model.limits import Limit

if TYPE_CHECKING:
    from soundlaw.methods.phylogeny.models import Lengths, Model

UNKNOWN_CONCEPT = Rule("wordlist.unknown-concept", "error", "A setting names a concept that the wordlist lacks.")
STATES = Limit("states", 3_000, "different words for one concept", "Check --state-column, or prune the tree.")
MORPHEMES = Limit("morphemes", 60, "morphemes in one word", "Check --state-column and --split.")
SCENARIO_CELLS = Limit("scenario-cells", 100_000_000, "states in the sampled scenarios", "Ask for fewer --scenarios.")

Cost = Annotated[float, Field(ge=0, le=1e6)]
_EDITS, _BY_WORD = ("sankoff", "dwst"), ("fitch", "sankoff", "dwst")
_EQUAL_RATES, _BINARY = ("core", "mk", "binary-mk"), ("binary", "gain-loss", "binary-mk")
# The models that each setting belongs to. With no model named, the first that takes them all is used.
_MODELS_OF = {
    "costs": ("sankoff", "dwst", "fitch"),
    "substitution": ("dwst", *_BY_WORD),
    "insertion": _EDITS[::-1],
    "deletion": _EDITS[::-1],
    "alignment": _EDITS[::-1],
    "gain": ("binary", "gain-loss"),
    "loss": ("binary", "gain-loss"),
    "singletons": _BINARY,
    "rate": ("mk", *_EQUAL_RATES),
    "rates": (*_EQUAL_RATES, "gain-loss"),
    "lengths": (*_EQUAL_RATES, "gain-loss"),
    "root_prior": ("gain-loss", *_EQUAL_RATES),
}


class ModelSettings(FamilySettings):
    model: Literal["core", "binary", "fitch", "sankoff", "dwst", "mk", "gain-loss", "binary-mk"] | None = None
    """Parsimony (binary, fitch, sankoff, dwst) or likelihood (core, mk, gain-loss, binary-mk). By default core."""
    gold: Annotated[Input | None, Kind("gold")] = None
    """A table of the ancestor's known words, to score against. For a language of the wordlist, see gold-language."""
    concepts: list[str] = []
    """Use only these concepts."""
    loans: Literal["keep", "drop"] = "keep"
    """Whether words that are marked as borrowed count."""
    as_published: bool = False
    """Parsimony with the quirks behind the table of List (2016); by default dwst."""
    missing: Literal["unknown", "absent"] | None = None
    """Whether a language with no word may have any (the default), or has the state `-` (as published)."""
    costs: Annotated[Input | None, Kind("costs")] = None
    """Your own costs from a parent's word to a child's. Pairs that it leaves out keep the model's cost."""
    substitution: Cost | None = None
    """The cost of replacing a morpheme (2), or under fitch a word (1)."""
    insertion: Cost | None = None
    """The cost of adding a morpheme (1)."""
    deletion: Cost | None = None
    """The cost of dropping a morpheme (sankoff 1, dwst 2)."""
    alignment: Literal["cheapest", "similarity"] | None = None
    """Price two words by their cheapest edits (the default), or by the alignment with most matches (as published)."""
    gain: Cost | None = None
    """Gaining a word: its cost under binary (2), or its rate under gain-loss (fitted)."""
    loss: Cost | None = None
    """Losing a word: its cost under binary (1), or its rate under gain-loss (fitted)."""
    singletons: bool | None = None
    """Whether binary models keep the words of a single language. They do, except as published."""
    rate: PositiveFloat | None = None
    """The rate of leaving a state, per unit of branch length. By default it is fitted."""
    rates: Literal["each", "shared"] | None = None
    """Fit rates to each concept or word (the default under mk), or one for all (under the other models)."""
    root_prior: Literal["stationary", "flat"] | None = None
    """The prior on the root's state; by default stationary. The two differ only under gain-loss."""
    lengths: Literal["given", "equal", "clock"] | None = None
    """The tree's branch lengths, all 1, or fitted under a clock. Without any, core fits them and others use 1."""

    @property
    def model_name(self) -> str:
        given = [models for name, models in _MODELS_OF.items() if getattr(self, name) is not None]
        fitting = (name for name in (*given, ("core",))[0] if all(name in models for models in given))
        return self.model or ("dwst" if self.as_published else next(fitting, "core"))

    @model_validator(mode="after")
    def _settings_fit_the_model(self) -> Self:
        model = self.model_name
        if self.gold and self.gold_language:
            raise ValueError("give gold or gold_language, and not both")
        if self.as_published and model not in ("binary", *_BY_WORD):
            raise ValueError(f"as_published is for the paper's models (binary, fitch, sankoff, dwst), not {model}")
        for name, models in _MODELS_OF.items():
            if getattr(self, name) is not None and model not in models:
                raise ValueError(f"{name} has no effect under {model}; it is for {listed(dict.fromkeys(models))}")
        if model == "gain-loss" and (bool(self.gain) != bool(self.loss) or 0 in (self.gain, self.loss)):
            raise ValueError("give both gain and loss, each above 0, or neither to have them fitted")
        return self

    def check_model(self, *named_concepts: str) -> Iterator[Finding]:
        concepts = self.words.value.concepts
        for name in (*self.concepts, *named_concepts):
            if name not in concepts.ids and name not in concepts.names:
                remedy = nearest(name, [*concepts.ids, *concepts.names])
                yield UNKNOWN_CONCEPT.at(self.words.file, f"There is no concept {name!r}.", value=name, remedy=remedy)
        if self.lengths == "given" and not all(tree.has_lengths for tree in self.tree.value.trees):
            yield UNUSABLE.at(self.tree.file, "Not every branch has a length.", remedy="Use --lengths clock or equal.")

    def coding(self) -> Coding:
        return code_words(self.words.value, self.state_column, self.split, literal=self.as_published)

    def concept_ids(self, names: list[str]) -> list[str]:
        concepts = self.words.value.concepts
        return [name if name in concepts.ids else concepts.ids[concepts.names.index(name)] for name in names]

    def evidence(self, coding: Coding, family: Family, notes: list[str]) -> Evidence:
        """The words that the settings leave in, as characters."""
        forms, chosen = self.words.value.forms, set(self.concept_ids(self.concepts))
        rows = [row for row, concept in enumerate(forms.concepts) if not chosen or concept in chosen]
        if self.loans == "drop":
            rows = [row for row in rows if not forms.loans[row]]
            notes += ["No word is marked as a loan, so none was dropped."] * (not any(forms.loans))
        absent = self.missing == "absent" or (self.as_published and not self.missing)
        evidence = gather(self.words.value, coding, list(family.languages.values()), rows, absent)
        if not evidence.characters:
            raise SoundlawError("The tree's languages have no coded words. Check --state-column and --concepts.")
        STATES.check(max(len(character.states) for character in evidence.characters))
        MORPHEMES.check(max(len(word) for character in evidence.characters for word in character.states))
        notes += [SPELLING_NOTE] * coding.is_spelling
        notes += [f"Words with no coding were left out ({evidence.uncoded:,})."] * bool(evidence.uncoded)
        if self.costs:
            known = {spell_word(word, coding.split) for c in evidence.characters for word in c.states}
            named = {
                spell_word(split_word(text, coding.split), coding.split)
                for _, *pair in self.costs.value.costs
                for text in pair
            }
            if not named & known:
                raise SoundlawError(f"{self.costs.file} names none of the states, which are: {listed(sorted(known))}.")
            notes += [f"Costs for words that no tip has were not used: {listed(sorted(named - known))}."] * bool(
                named - known
            )
        return evidence

    def chosen_model(self, coding: Coding, family: Family, notes: list[str]) -> "Model":
        from soundlaw.methods.phylogeny.models import Model

        plain = ("substitution", "insertion", "deletion", "gain", "loss", "rate", "rates")
        return Model(
            self.model_name,
            **{name: getattr(self, name) for name in plain},
            table=self.costs.value if self.costs else None,
            split=coding.split,
            alignment=self.alignment or ("published" if self.as_published else "cheapest"),
            singletons=not self.as_published if self.singletons is None else self.singletons,
            scaled=self.as_published and self.gain is None and self.loss is None,
            root_prior=self.root_prior or "stationary",
            lengths=self.lengths or self._default_lengths(family, notes),
        )

    def _default_lengths(self, family: Family, notes: list[str]) -> "Lengths":
        if self.model_name == "core" and self.rate is None and not family.is_measured:
            notes.append("The tree has no branch lengths to go by, so they were fitted to the wordlist; see --lengths.")
            return "clock"
        if self.model_name in ("binary", *_BY_WORD) or all(tree.has_lengths for tree in family.sample):
            return "given"
        notes.append("The tree has branches with no length, so every branch was given the length 1; see --lengths.")
        return "equal"

    def gold_words(
        self, coding: Coding, family: Family, evidence: Evidence, notes: list[str]
    ) -> scoring.GoldWords | None:
        wordlist = self.words.value
        if family.gold_language:
            gold = scoring.gold_of_language(wordlist, coding, family.gold_language, evidence)
        elif self.gold:
            glosses = dict(zip(wordlist.concepts.ids, wordlist.concepts.names, strict=True))
            gold = scoring.gold_of_forms(self.gold.value, glosses, coding.split, evidence)
        else:
            return None
        if not any(gold):
            concepts = listed((character.concept for character in evidence.characters), 6)
            raise SoundlawError(f"There is no gold word for any of the concepts, which are: {concepts}.")
        if not any(set(words) & set(c.states) for words, c in zip(gold, evidence.characters, strict=True)):
            notes.append("No gold word is among the states or their forms, so nothing can be a hit.")
        return gold
