"""The settings of a substrate study, and the study that they describe."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from soundlaw.contract.context import Context, Table
from soundlaw.contract.lexicon import check_forms, check_languages, gathered, in_languages
from soundlaw.contract.settings import Input, Kind, RunnerSettings
from soundlaw.model.errors import SoundlawError
from soundlaw.model.findings import Finding, Rule, listed, nearest
from soundlaw.model.limits import Limit
from soundlaw.model.profile import Meaning, Spelling

if TYPE_CHECKING:
    import numpy as np

    from soundlaw.methods.lexicon.designs import HeldOut, Model
    from soundlaw.methods.lexicon.study import Study
    from soundlaw.methods.lexicon.words import Words

NO_CODES = Rule("substrate.no-codes", "error", "No word has a cognate code, so there is nothing to learn from.")
NO_SIZES = Rule("substrate.set-sizes", "error", "The list of set sizes has no column of whole numbers for them.")
LANGUAGES = Limit("substrate-languages", 300, "languages to fit to", "Choose some with --languages.")

FORM = ("length", "vowels", "vowel-ratio", "final-vowel", "glottal", "nasal-cluster", "reduplication", "clusters")
SHORTHANDS = {"form": (*FORM, "prefix", "initial"), "meaning": ("core", "domain")}
FROM_LABEL = ("coverage", "cognacy")
FEATURES = (*SHORTHANDS, *SHORTHANDS["form"], "syllables", *SHORTHANDS["meaning"], "language", *FROM_LABEL)
SIZE_COLUMN = "max_cognate_set_size"

# XGBoost's single-precision sums differ a little between processors.
SCORE_TABLES = {
    "scores": Table(
        "How well each model tells candidates from coded words. `auc` is `within_auc`, taken within each language and "
        "fold, except under the paper's stratified design, where it is `mixed_auc`. `sd` is over repeats. `f1` is that "
        "of the coded words.",
        keys=("design", "model"),
        values={"auc": 0.003, "sd": 0.003, "within_auc": 0.003, "mixed_auc": 0.003, "f1": 0.005, "accuracy": 0.005},
        shown=True,
    ),
    "language_scores": Table("The AUC within each language.", ("design", "model", "language"), {"auc": 0.01}),
}


class StudySettings(RunnerSettings):
    words: Annotated[Input, Kind("wordlist")]
    """A wordlist with cognate codes."""
    languages: list[str] = []
    """The languages to study, by default all but the proto-languages."""
    features: list[str] = []
    """What the shape model sees; by default `form meaning language`. `form` is length, vowels, vowel-ratio,
    final-vowel, glottal, nasal-cluster, reduplication, clusters, prefix and initial; `meaning` is core and domain.
    There are also syllables, single columns such as initial=m, and, as published only, coverage and cognacy."""
    classifier: Literal["logistic", "xgboost", "forest"] | None = None
    """By default logistic regression; as published, XGBoost."""
    folds: Annotated[int, Field(ge=2, le=20)] = 5
    """How many folds the concepts are dealt into."""
    repeats: Annotated[int, Field(ge=1, le=100)] = 10
    """How often they are dealt. Repeat s, from 0, has the seed 7s + 13."""
    fold_seeds: Annotated[list[Annotated[int, Field(ge=0, lt=2**32)]], Field(max_length=100)] = []
    """A seed for each repeat, in place of those."""
    shuffles: Annotated[int, Field(ge=0, le=1000)] | None = None
    """Control runs with the labels shuffled within each language. By default 20; as published, none."""
    bags: Annotated[int, Field(ge=0, le=100)] = 0
    """Positive-unlabelled bagging: average this many models, each with the candidates resampled."""
    candidates: Literal["uncoded", "isolated"] | None = None
    """Words with no cognate code; or also those whose set is in one language only, which is the default when
    next to all words have a code."""
    proto: Annotated[Input | None, Kind("wordlist")] = None
    """The words of proto-languages, for the screening model."""
    proto_languages: list[str] | None = None
    """The proto-languages in `words`; by default those whose name begins with Proto."""
    spelling: Annotated[Input | None, Kind("spelling")] = None
    """The family's vowels, prefixes and digraphs. By default they are worked out from the words."""
    meanings: Annotated[Input | None, Kind("meanings")] = None
    """The concepts' semantic classes; by default a column of the wordlist, such as Semantic_Field."""
    respelled: list[str] = []
    """The features that are measured once digraphs are replaced."""
    as_published: bool = False
    """Follow Amien and Gunawan: their spelling and classes, 27 features, stratified folds, and in-sample scores."""
    coverage: dict[str, float] = {}
    """As published: a language's value of that feature, in place of its real share of coded words."""
    set_sizes: Annotated[Input | None, Kind("wordlist")] = None
    """As published: a list by form id whose column max_cognate_set_size counts sets in a larger database."""

    @model_validator(mode="before")
    @classmethod
    def _published_inputs(cls, given: Any) -> Any:
        if isinstance(given, dict) and given.get("as_published") is True:
            return {"spelling": "amien2026:spelling", "meanings": "amien2026:meanings"} | given
        return given

    @model_validator(mode="after")
    def _known_features(self) -> Self:
        for name in (*self.features, *self.respelled):
            group, is_column, _ = name.partition("=")
            if group not in (("initial", "domain", "language") if is_column else FEATURES):
                raise ValueError(f"there is no feature {name!r}. {nearest(name, FEATURES)}")
            if name in FROM_LABEL and not self.as_published:
                raise ValueError(f"the feature {name} is derived from the label, so it needs as_published")
        if (self.coverage or self.set_sizes) and not self.as_published:
            raise ValueError("coverage and set_sizes need as_published")
        return self

    def check_inputs(self) -> Iterator[Finding]:
        yield from check_languages(self.words, [*self.languages, *(self.proto_languages or ())])
        yield from check_forms(self.words)
        forms = self.words.value.forms
        if not any(forms.cognates) and not any(forms.partial_cognates):
            remedy = "Say which column has the codes: --column cognates=HEADER."
            yield NO_CODES.at(self.words.file, "No word has a cognate code.", remedy=remedy)
        if self.set_sizes and not all(map(str.isdecimal, self.set_sizes.value.column(SIZE_COLUMN) or [""])):
            yield NO_SIZES.at(self.set_sizes.file, "A whole number is needed in every row.", column=SIZE_COLUMN)

    def study(self, warn: Callable[[str], None], further: Input | None = None) -> "Study":
        import numpy as np

        from soundlaw.methods.lexicon.shape import completed
        from soundlaw.methods.lexicon.study import Study

        wordlist = self.words.value
        words, (own, is_further, proto) = gathered(self.words, further, self.proto)
        named_proto = [
            n for n in wordlist.languages.names if n.casefold().startswith("proto") and n not in self.languages
        ]
        proto[own] = in_languages(wordlist, named_proto if self.proto_languages is None else self.proto_languages)
        training = own & ~proto
        if self.languages:
            training[own] &= in_languages(wordlist, self.languages)
        LANGUAGES.check(len(set(words.language[training])))
        spelling = self.spelling.value if self.spelling else Spelling()
        named = {*self.coverage, *(digraph.language for digraph in spelling.digraphs if digraph.language)}
        if unknown := {name for name in named if name.casefold() not in map(str.casefold, words.language_names)}:
            warn(
                f"No language is named {listed(sorted(unknown))}, so the digraphs or coverage given for it are unused."
            )
        sizes = self.set_sizes and self.set_sizes.value
        # A spelling describes the forms. Without one, segments are the safer guide to the sounds.
        spelt = words.forms if self.spelling else words.pronounced
        return Study(
            words,
            spelt,
            self._coded(words, training, warn),
            training,
            is_further,
            proto,
            completed(spelling, [spelt[row] for row in np.flatnonzero(training)]),
            self._meanings(words, training, warn),
            self.as_published,
            _spelt_out(self.respelled),
            {name.casefold(): share for name, share in self.coverage.items()},
            dict(zip(sizes.forms.ids, map(int, sizes.column(SIZE_COLUMN)), strict=True)) if sizes else {},
        )

    def cross_validated(
        self, study: "Study", context: Context, *, explain: bool = False
    ) -> "tuple[dict[str, Model], dict[tuple[str, str], list[HeldOut]]]":
        """The models by name, and their held-out predictions by design and name."""
        from soundlaw.methods.lexicon.classifiers import classifier
        from soundlaw.methods.lexicon.designs import SCREENING, SHAPE, Model, cross_validate, designs

        published = self.as_published
        name = self.classifier or ("xgboost" if published else "logistic")
        fit = classifier(name, as_published=published, bags=self.bags, rng=context.rng)
        names = self.features or ["form", "meaning", "language", *(["coverage"] if published else [])]
        if not (features := study.features(_spelt_out(names))):
            raise SoundlawError(f"The words have no {listed(names)}. Give the concepts' classes with --meanings.")
        models = {SHAPE: Model(features, fit)}
        if not published:
            if not (distances := study.distance_features()):
                context.warn("No other language has words for the same concepts, so screening adds nothing to shape.")
            models[SCREENING] = Model(features | distances, fit)
        seeds = self.fold_seeds or [7 * repeat + 13 for repeat in range(self.repeats)]
        shuffles = (0 if published else 20) if self.shuffles is None else self.shuffles
        splits = designs(study, self.folds, seeds, shuffles, context.rng)
        return models, cross_validate(study, models, splits, context.progress, explain=explain)

    def _coded(self, words: "Words", training: "np.ndarray", warn: Callable[[str], None]) -> "np.ndarray":
        import numpy as np

        from soundlaw.methods.lexicon.study import shares_a_set

        coded = np.array([bool(codes) for codes in words.cognates])
        all_coded = (training & ~coded).sum() < max(self.folds, training.sum() / 100)
        if self.candidates == "isolated" or (self.candidates is None and all_coded):
            coded = shares_a_set(words)
            warn("A candidate is a word with no cognate in another language of the list. It need not be substrate.")
        else:
            warn("A candidate is a word with no cognate code. It need not be substrate.")
        counts = (training & coded).sum(), (training & ~coded).sum()
        if min(counts) < self.folds:
            raise SoundlawError(
                f"There are {counts[0]} coded words and {counts[1]} candidates, and {self.folds} folds need "
                f"{self.folds} of each. Add words or languages, or change --candidates or --folds."
            )
        return coded

    def _meanings(self, words: "Words", training: "np.ndarray", warn: Callable[[str], None]) -> list[Meaning]:
        from soundlaw.methods.lexicon.words import concept_key

        concepts = self.words.value.concepts
        by_key = {concept_key(own.concept): own for own in (self.meanings.value if self.meanings else ())}
        by_id = {name: by_key.get(concept_key(key)) for key, name in zip(concepts.ids, concepts.names, strict=True)}
        found = {name: by_key.get(concept_key(name)) or by_id.get(name) for name in (*words.concept_names, "")}
        missing = dict.fromkeys(
            name for name, own in zip(words.meanings, training, strict=True) if own and not found[name]
        )
        if self.meanings and missing:
            warn(f"{self.meanings.file} has no class for {listed(missing, 5)}.")
        return [found[name] or Meaning(name, field) for name, field in zip(words.meanings, words.fields, strict=True)]


def _spelt_out(names: list[str]) -> list[str]:
    return [own for name in names for own in SHORTHANDS.get(name, (name,))]
