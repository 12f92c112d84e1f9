"""Reconstruct ancestral words on a tree, by parsimony or likelihood.

Takes a wordlist with whole-word or partial cognates, and gives the words at every node and how they changed.
"""

from collections.abc import Iterator
from typing import Any

from pydantic import NonNegativeInt

from soundlaw.contract import EXACT, Context, Table, Tables
from soundlaw.contract.ancestry import SCENARIO_CELLS, ModelSettings
from soundlaw.model.findings import Finding

REFERENCES = ("list2016", "sankoff1975", "felsenstein1981", "lewis2001")


class Settings(ModelSettings):
    scenarios: NonNegativeInt = 1
    """How many of parsimony's optimal scenarios to draw at random for the table of changes."""
    draw: list[str] = []
    """The concepts to show in figures; by default four with many words."""


_FIT = {"cost": 1e-9, "log_likelihood": 1e-4, "scenarios": EXACT, "rate": 1e-2}
_BASELINES = ("most_frequent_word", "most_frequent_morpheme", "most_frequent_shortest_word", "star_tree")
TABLES = {
    "concepts": Table(
        "Each concept's fit, the words proposed for the ancestor (`root`), and the best one's share.",
        keys=("concept",),
        values={"gloss": EXACT, "states": EXACT, **_FIT, "root": EXACT, "form": EXACT, "share": 1e-3}
        | {"gold": EXACT, "hit": 1e-9},
        shown=True,
    ),
    "roots": Table(
        "The ancestor's possible words, each with an attested form and its share of scenarios, or its probability.",
        keys=("concept", "state"),
        values={"form": EXACT, "share": 1e-3, "proposed": EXACT},
    ),
    "nodes": Table(
        "The same at every node, down to 0.001. At a tip a word is `attested`, or fills a gap in the wordlist.",
        keys=("concept", "node", "state"),
        values={"form": EXACT, "share": 1e-3, "attested": EXACT},
    ),
    "changes": Table(
        "A scenario: the root's word, and each change on the branch above a node. Likelihood takes each node's best.",
        keys=("concept", "scenario", "node", "before", "after"),
        values={"change": EXACT, "form": EXACT},
    ),
    "sets": Table(
        "Under a binary model, each word's own fit.",
        keys=("concept", "state"),
        values={"form": EXACT, **_FIT, "gain": 1e-2, "loss": 1e-2},
    ),
    "branches": Table(
        "The tree as it was used, parents first. `support` is the share of a sample's trees that have the node.",
        keys=("node",),
        values={"parent": EXACT, "length": 1e-3, "language": EXACT, "first_tip": EXACT, "last_tip": EXACT}
        | {"support": 1e-9},
    ),
    "drawn": Table("The concepts that figures show.", keys=("concept",), values={}),
    "summary": Table(
        "The totals. With gold words: the hits, and those of three guesses that use no tree and of a star tree.",
        keys=(),
        values=dict.fromkeys(("method", "languages", "trees", "concepts"), EXACT)
        | {"cost": 1e-9, "log_likelihood": 1e-4, "scored": EXACT}
        | dict.fromkeys(("hits", "hit_rate", *_BASELINES), 1e-9),
        shown=True,
    ),
}


def check(settings: Settings) -> Iterator[Finding]:
    yield from settings.check_words()
    yield from settings.check_family()
    yield from settings.check_model(*settings.draw)


def run(settings: Settings, context: Context) -> Tables:
    from soundlaw.methods.phylogeny.ancestors import reconstruct
    from soundlaw.methods.phylogeny.models import Reconstructor
    from soundlaw.methods.phylogeny.tables import Tabulator

    wordlist, coding, family = settings.words.value, settings.coding(), settings.family()
    notes = list(family.notes)
    evidence, model = settings.evidence(coding, family, notes), settings.chosen_model(coding, family, notes)
    gold = settings.gold_words(coding, family, evidence, notes)
    reconstructor = Reconstructor(model, evidence.characters, list(family.languages))
    SCENARIO_CELLS.check(settings.scenarios * len(family.sample[0]) * len(reconstructor.characters))
    rng = context.rng if model.is_parsimony and settings.scenarios else None
    ancestors = reconstruct(reconstructor, family.sample, family.descendants, settings.scenarios, rng, context.progress)
    for note in (*notes, *ancestors.found.warnings):
        context.warn(note)
    names = dict(zip(wordlist.languages.ids, wordlist.languages.names, strict=True))
    glosses = dict(zip(wordlist.concepts.ids, wordlist.concepts.names, strict=True))
    languages = {tip: names[language] for tip, language in family.languages.items()}
    tabulator = Tabulator(reconstructor, ancestors, evidence, glosses, languages)
    return {
        "concepts": tabulator.concepts(gold),
        "roots": tabulator.roots(),
        "nodes": tabulator.nodes(),
        **({"changes": tabulator.changes()} if settings.scenarios else {}),
        **({"sets": tabulator.sets()} if model.is_binary else {}),
        "branches": tabulator.branches(),
        "drawn": tabulator.drawn(settings.concept_ids(settings.draw)),
        "summary": tabulator.summary(gold),
    }


def figures(tables: dict[str, Any], axes: list[str]) -> Iterator[tuple[str, Any]]:
    from soundlaw.report.figures import ancestral

    if "hits" in tables["summary"]:
        yield "hits", ancestral.hits(tables["summary"], axes)
    yield "shares", ancestral.shares(tables, axes)
    if "changes" in tables:
        yield "scenario", ancestral.scenario(tables, axes)
