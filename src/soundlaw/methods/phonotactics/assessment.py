"""What a given grammar says about words: scores, probabilities, nonce words and agreement with speakers."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.random import Generator

from soundlaw.methods.phonotactics import scoring
from soundlaw.methods.phonotactics.judgments import BY_POSITION, compared, matched
from soundlaw.methods.phonotactics.material import Material
from soundlaw.methods.phonotactics.notation import constraints_of
from soundlaw.methods.phonotactics.words import Floats, Words
from soundlaw.model.corpus import Judgments, Word
from soundlaw.model.findings import Finding, Rule, nearest
from soundlaw.model.phonotactics import Constraint, Tier, WrittenConstraint

if TYPE_CHECKING:
    from soundlaw.methods.phonotactics.distribution import Distribution

NO_WEIGHT = Rule("phonotactics.no-weight", "error", "A constraint has no weight, and the grammar is not refitted.")
CONDITION = Rule("judgments.condition", "error", "A setting names a condition that the judgments lack.")
_MOST_DRAWS = 10


@dataclass(frozen=True)
class Prepared:
    """`judged_rows` has the test word of each judgment."""

    material: Material
    constraints: list[Constraint]
    weights: Floats
    judgments: Judgments | None
    judged_rows: list[int]
    findings: list[Finding]

    def unknown_conditions(self, names: Sequence[str]) -> Iterator[Finding]:
        known = dict.fromkeys(filter(None, self.judgments.conditions if self.judgments else ()))
        for name in names:
            if name not in known:
                yield CONDITION.at("--judgments", f"There is no condition {name!r}.", remedy=nearest(name, known))


@dataclass(frozen=True)
class Options:
    longest: int | None
    as_published: bool
    max_states: int
    refit: bool
    samples: int
    symbol_weight: float | None
    favoured: list[str]
    ignored: list[str]


def prepare(
    material: Material,
    grammar: Sequence[WrittenConstraint],
    file: str,
    tiers: Sequence[Tier],
    judgments: Judgments | None,
    will_refit: bool,
) -> Prepared:
    constraints, findings = constraints_of(grammar, tiers, material.alphabet, file)
    for own in grammar:
        if own.weight is None and not will_refit:
            remedy = "Give it one, or fit the weights with --refit and --corpus."
            findings.append(NO_WEIGHT.at(file, "The constraint has no weight.", line=own.line, remedy=remedy))
    rows, by_position = matched(judgments, material.test.source) if judgments and material.test else ([], False)
    if judgments and by_position:
        message = "The words are not spelled as the test words are, so the rows are matched by position."
        findings.append(BY_POSITION.at(judgments.items.file, message, remedy="Check the pairs in the table `judged`."))
    weights = np.array([1.0 if own.weight is None else own.weight for own in grammar])
    return Prepared(material, constraints, weights, judgments, rows, material.findings + findings)


def assess(given: Prepared, options: Options, rng: Generator, warn: Callable[[str], None]) -> dict[str, Any]:
    material, constraints, alphabet = given.material, given.constraints, given.material.alphabet
    weights, corpus, model = given.weights.copy(), None, None
    if options.symbol_weight is not None:
        weights[[own.classes == (alphabet.everything,) for own in constraints]] = options.symbol_weight
    if material.corpus:
        corpus, note = scoring.training_words(material, options.longest, options.as_published)
        if note:
            warn(note)
    tables: dict[str, Any] = {"grammar": {}}
    if corpus or options.longest:
        model, tables = _modelled(constraints, weights, corpus, len(alphabet), options, rng, warn)
        weights = model.weights
    tables["grammar"] |= scoring.grammar_columns(constraints, weights, alphabet)
    if material.test:
        scores = tables["scores"] = scoring.test_scores(material.test, constraints, weights, alphabet, model, corpus)
        if model:
            tables["likelihood"] = scoring.held_out(scores, np.array(material.test.counts))
            if missing := np.isnan(scores["log_probability"]).sum():
                warn(f"The model has no words as long or as short as {missing:,} test words, which get no probability.")
        if given.judgments:
            tables |= compared(given.judgments, given.judged_rows, scores, options.favoured, options.ignored)
    if model and options.samples:
        words = _nonce_words(model, options.samples, material, rng)
        tables["samples"] = scoring.scores(words, constraints, weights, alphabet, model)
        if len(words.counts) < options.samples:
            warn(f"Only {len(words.counts):,} new words turned up: the grammar allows little beyond the corpus.")
    return tables


def _modelled(
    constraints: list[Constraint],
    weights: Floats,
    corpus: Words | None,
    size: int,
    options: Options,
    rng: Generator,
    warn: Callable[[str], None],
) -> tuple["Distribution", dict[str, Any]]:
    """The model, with its summary and counts. Only this needs the compiled code, which is slow to load."""
    from soundlaw.methods.phonotactics import fitted
    from soundlaw.methods.phonotactics.distribution import Lengths
    from soundlaw.methods.phonotactics.weights import Fit

    lengths = Lengths.of(corpus, options.longest) if corpus else Lengths(1, options.longest or 1)
    fit = Fit(fitted.model_of(constraints, weights, size, lengths, options.max_states, rng), np.eye(0), True)
    observed = corpus.observed(constraints) if corpus else None
    if options.refit and observed is not None:
        fit = fitted.refit(fit.model, observed)
    summary = fitted.fit_summary(fit, constraints, observed, rng)
    for note in fitted.notes(summary):
        warn(note)
    counts = {"observed": observed, "expected": fit.model.expected} if corpus else {}
    return fit.model, {"summary": summary, "grammar": counts}


def _nonce_words(model: "Distribution", count: int, material: Material, rng: Generator) -> Words:
    if not material.corpus:
        return model.sample(count, rng)[0]
    known = set(material.corpus.words)
    new: dict[Word, None] = {}
    for _ in range(_MOST_DRAWS):
        drawn = model.sample(max(count, 1_000), rng)[0].spelled(material.alphabet)
        new |= dict.fromkeys(word for text in drawn if (word := tuple(text.split())) not in known)
        if len(new) >= count:
            break
    words = list(new)[:count]
    return Words.of(words, [1] * len(words), material.alphabet)
