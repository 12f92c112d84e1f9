"""Settings and tables that the phonotactic runners share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import BeforeValidator, Field, PositiveInt

from soundlaw.contract.context import EXACT, Table
from soundlaw.contract.settings import Input, Kind, RunnerSettings
from soundlaw.model.alphabet import Alphabet
from soundlaw.model.corpus import Corpus
from soundlaw.model.errors import InputError
from soundlaw.model.findings import Finding, has_errors
from soundlaw.model.phonotactics import Projection, Tier

if TYPE_CHECKING:
    from soundlaw.methods.phonotactics.material import Material

PUBLISHED_LENGTH = 8


def _as_list(given: Any) -> Any:
    if isinstance(given, dict):
        return [f"{name}={' '.join(text) if isinstance(text, list) else text}" for name, text in given.items()]
    return [given] if isinstance(given, str) else given


Texts = Annotated[list[str], BeforeValidator(_as_list)]
"""A list, of which one item may stand alone. A mapping becomes items NAME=TEXT."""


def named(items: list[str]) -> dict[str, str]:
    """Items NAME=TEXT by name; an item with no name is its own."""
    return {name.strip(): text or name for name, _, text in (item.partition("=") for item in items)}


@contextmanager
def collected(findings: list[Finding]) -> Iterator[None]:
    """Adds the errors that stop a check to its findings."""
    try:
        yield
    except InputError as error:
        findings += error.findings


class WordSettings(RunnerSettings):
    features: Annotated[Input | None, Kind("features")] = None
    """Segments by features. Without it the words are read as IPA, and PanPhon gives the features."""
    profile: Annotated[Input | None, Kind("profile")] = None
    """An orthography profile, which turns spelling into segments."""
    boundaries: bool = True
    """Keep morpheme boundaries (+ or ¦) as symbols."""
    copies: str | None = None
    """A class, such as [+cg]: the second of two identical members in a morpheme becomes the copy segment."""

    @property
    def names_features(self) -> bool:
        """Whether the run needs features at all."""
        return True

    def material(self, corpus: Input | None, test: Corpus | None, needed: frozenset[str] = frozenset()) -> "Material":
        from soundlaw.methods.phonotactics.material import SEGMENTS, Reading, prepare
        from soundlaw.methods.phonotactics.notation import located

        features, profile = (given.value if given else None for given in (self.features, self.profile))
        reading = Reading(features, profile, self.boundaries, self.copies, needed, self.names_features)
        with located("--copies"):
            material = prepare(corpus.value if corpus else None, test, reading)
        if has_errors(material.findings):
            raise InputError(material.findings)
        SEGMENTS.check(len(material.alphabet.features.segments))
        return material


class ModelSettings(WordSettings):
    test: Annotated[Input | None, Kind("corpus")] = None
    """Words to score."""
    tiers: Annotated[Input | None, Kind("projections")] = None
    """A table of tiers, or the Java learner's projections.txt."""
    project: Texts = []
    """More tiers, each as a class or NAME=CLASS: 'vowels=[+syllabic]' '{p,t,k}'."""
    max_length: Annotated[int, Field(ge=1, le=200)] | None = None
    """Model only words of up to this many symbols, under one normaliser. By default every length has its own."""
    as_published: bool = False
    """As the Java learner: max_length is 8 unless given, longer words are still counted, and induction keeps
    every tier that a baseline of max_constraints suggests."""
    max_states: Annotated[PositiveInt, Field(le=2_000_000)] = 50_000
    """Past this many states, rare combinations of tier contexts are merged and the error is reported."""

    @property
    def longest(self) -> int | None:
        return self.max_length or (PUBLISHED_LENGTH if self.as_published else None)

    def given_tiers(self, alphabet: Alphabet) -> list[Tier]:
        from soundlaw.methods.phonotactics.notation import tier_of

        tiers = [tier_of(own, alphabet, self.tiers.file) for own in self.tiers.value] if self.tiers else []
        tiers += [tier_of(Projection(*pair), alphabet, "--project") for pair in named(self.project).items()]
        return list({tier.name: tier for tier in tiers}.values())


GRAMMAR = Table(
    "The constraints, with their violations in the corpus and as the model expects them. `gain` is in nats, at the "
    "time of choice. `segments` are the tier's.",
    keys=("tier", "constraint"),
    values={"weight": 0.01, "observed": 1e-9, "expected": 1e-3, "gain": 1e-3, "segments": EXACT},
    wide=("segments",),
)
SCORES = Table(
    "Each test word's harmony (minus its weighted violations), its log probability, and what it violates, heaviest "
    "first (`worst` is the first). The n-gram columns are log probabilities too.",
    keys=("item",),
    values={"word": EXACT, "harmony": 0.01, "log_probability": 0.01, "label": EXACT}
    | dict.fromkeys(("unigram", "bigram", "trigram"), 1e-6)
    | {"worst": EXACT, "violations": EXACT},
    shown=True,
    wide=("violations",),
)
FIT = (
    {"constraints": EXACT, "tokens": 1e-9, "log_likelihood": 1e-5, "log_z": 1e-3, "converged": EXACT}
    | {"states": EXACT, "exact": EXACT}
    | dict.fromkeys(("misjudged", "log_z_error", "log_z_se"), 0.01)
)
"""The columns that describe a model."""
