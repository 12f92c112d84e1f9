"""Derive surface forms step by step, by ordered rules or in Harmonic Serialism.

With rules, it names how each pair interacts. With a grammar and a ranking, it shows each step as a tableau.
With a grammar alone, it lists the languages that all rankings give.
"""

from collections.abc import Iterator
from typing import Annotated, Any, Self

from pydantic import PositiveInt, model_validator

from soundlaw.contract import EXACT, Context, Input, Kind, RunnerSettings, Table, Tables
from soundlaw.contract.learning import chain, check_order, check_segments, places_of
from soundlaw.contract.settings import OneOrMore
from soundlaw.model.findings import Finding, Rule, listed

REFERENCES = ("kiparsky1968", "mccarthy2000")
NAME_TAKEN = Rule("derive.name-taken", "error", "A constraint has the name of a column of the tableaux.")


class Settings(RunnerSettings):
    inputs: Annotated[Input | None, Kind("inputs")] = None
    """Underlying forms, with their attested outputs if known."""
    forms: Annotated[list[str], OneOrMore] = []
    """Underlying forms, written out."""
    rules: Annotated[Input | None, Kind("rules")] = None
    """Ordered rewrite rules."""
    order: Annotated[list[str], OneOrMore] = []
    """The rules to apply, by name and in order. By default all, in the file's order."""
    grammar: Annotated[Input | None, Kind("grammar")] = None
    """Operations and constraints, for Harmonic Serialism."""
    ranking: Annotated[list[str], OneOrMore] = []
    """All of the grammar's constraints, highest first: one by one, or as "A >> B >> C"."""
    samples: PositiveInt | None = None
    """Base the typology on this many random rankings, when there are too many to list."""

    @model_validator(mode="after")
    def _one_framework(self) -> Self:
        if not (self.inputs or self.forms):
            raise ValueError("give inputs or forms")
        if bool(self.rules) == bool(self.grammar):
            raise ValueError("give rules or a grammar, and not both")
        if (self.ranking or self.samples) if self.rules else (self.order or (self.ranking and self.samples)):
            raise ValueError("order goes with rules, and either ranking or samples with a grammar")
        return self


def _table(description: str, keys: str, values: str, **more: Any) -> Table:
    return Table(description, tuple(keys.split()), dict.fromkeys(values.split(), EXACT), **more)


TABLES = {
    "steps": _table("Each rule or operation that changes a form. Step 0 is the input.", "input step", "rule form"),
    "outputs": _table("Each input's result.", "input", "output attested correct converged derivation", shown=True),
    "interactions": _table("How an earlier and a later rule interact in a form.", "input first second interaction", ""),
    "pairs": _table("The same, for every pair of rules.", "first second interaction", "inputs example", shown=True),
    "tableaux": _table(
        "Each step's candidates, with the ranking and a column of violations per constraint.",
        "input step row",
        "candidate operation winner ranking",
        more=EXACT,
    ),
    "typology": _table(
        "Each language's number of rankings, and one of them.", "language", "rankings attested ranking", shown=True
    ),
    "languages": _table("Their outputs; empty if the derivation never converges.", "language input", "output correct"),
    "summary": _table(
        "How many outputs are correct, or how many rankings match all of the attested outputs.",
        "",
        "inputs correct languages rankings matching",
        shown=True,
    ),
}


def check(settings: Settings) -> Iterator[Finding]:
    if settings.rules:
        names = [rule.name for rule in settings.rules.value.rules]
        yield from check_order(chain(settings.order), names, settings.rules.file)
    if grammar := settings.grammar:
        yield from check_order(chain(settings.ranking), grammar.value.names, grammar.file, whole=bool(settings.ranking))
        yield from check_segments(grammar, "forms", ((form, None) for form in settings.forms))
        if settings.inputs:
            yield from check_segments(grammar, settings.inputs.file, settings.inputs.value.lines.items())
        for name in set(grammar.value.names) & set(TABLES["tableaux"].columns):
            yield NAME_TAKEN.at(grammar.file, f"{name!r} names a column of the result.", remedy="Capitalise it.")


def run(settings: Settings, context: Context) -> Tables:
    from soundlaw.methods.grammar import derivation_tables, serial

    attested = dict.fromkeys(settings.forms, ()) | (settings.inputs.value.attested if settings.inputs else {})
    if settings.rules:
        rules = settings.rules.value.rules
        ordered = [rules[place] for place in places_of(settings.order, [rule.name for rule in rules])]
        tables = derivation_tables.by_rules(settings.rules.value.alphabet, ordered or rules, attested)
        used = {step["rule"] for step in tables["steps"]}
        if idle := [rule.name for rule in ordered or rules if rule.name not in used]:
            context.warn(f"These rules change none of the inputs: {listed(idle)}.")
        return tables
    serialism = serial.Serialism(settings.grammar.value)  # type: ignore[union-attr]
    names = serialism.grammar.names
    if settings.ranking:
        tables = derivation_tables.by_ranking(serialism, places_of(settings.ranking, names), attested)
    elif settings.samples:
        rankings = serial.random_rankings(len(names), settings.samples, context.rng)
        tables = derivation_tables.typology(serialism, rankings, attested)
        context.warn("The rankings are a sample, so rare languages may be missing.")
    else:
        tables = derivation_tables.typology(serialism, serial.all_rankings(len(names)), attested)
    results = tables.get("outputs") or tables["languages"]
    if endless := dict.fromkeys(row["input"] for row in results if row["output"] is None):
        context.warn(f"No convergence in {serial.STEPS.value} steps, and so no output, for {listed(endless)}.")
    return tables


def figures(tables: dict[str, Any], axes: list[str]) -> Iterator[tuple[str, Any]]:
    from soundlaw.report.figures import derivations

    if "tableaux" in tables:
        yield "tableaux", derivations.tableaux(tables["tableaux"], axes)
    if "steps" in tables:
        yield "derivations", derivations.steps(tables["steps"], tables["outputs"], axes)
    if "typology" in tables:
        yield "typology", derivations.typology(tables["typology"], tables["languages"], axes)
