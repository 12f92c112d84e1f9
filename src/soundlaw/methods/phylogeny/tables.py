"""A reconstruction as tables that name their concepts, nodes and words."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from typing import Any

import numpy as np

from soundlaw.methods.phylogeny import scoring, trees
from soundlaw.methods.phylogeny.ancestors import FLOOR, Ancestors, by_concept, candidates, reconstruct
from soundlaw.methods.phylogeny.levels import Ints
from soundlaw.methods.phylogeny.models import Reconstructor
from soundlaw.methods.phylogeny.states import Evidence
from soundlaw.model.characters import Word, spell_word
from soundlaw.model.columns import Columns

MOST_DRAWN = 4
_MOST_COLOURS = 7


class Tabulator:
    """`glosses` are the concepts' names, and `languages` the name of each tip's language."""

    def __init__(
        self,
        reconstructor: Reconstructor,
        ancestors: Ancestors,
        evidence: Evidence,
        glosses: Mapping[str, str],
        languages: Mapping[str, str],
    ) -> None:
        self.reconstructor, self.ancestors, self.languages = reconstructor, ancestors, languages
        self.characters, self.split = evidence.characters, reconstructor.model.split
        self.concept_ids = np.array([character.concept for character in self.characters], dtype=object)
        self.glosses = [None if glosses[key] == key else glosses[key] for key in self.concept_ids]
        self.node_names = np.array(trees.node_names(ancestors.tree, languages), dtype=object)
        tree, taxa = ancestors.tree, {name: taxon for taxon, name in enumerate(reconstructor.taxa)}
        self.taxa = np.full(len(tree), -1)
        self.taxa[tree.tips] = [taxa[name] for name in tree.tip_names]
        self.words = [word for character in self.characters for word in character.states]
        self.starts = np.cumsum([0, *(len(character.states) for character in self.characters)])
        self.states = np.array([spell_word(word, self.split) for word in self.words], dtype=object)
        self.holders = [own for forms in evidence.forms for own in forms]
        self.forms = np.array([_commonest(own.values()) for own in self.holders], dtype=object)
        self.candidates = candidates(reconstructor, ancestors)
        self.proposals = _proposals(reconstructor, ancestors)
        self.values = by_concept(reconstructor, ancestors.found.values)

    def _named(self, concepts: Ints, codes: Ints) -> dict[str, Any]:
        words = self.starts[concepts] + codes
        return {"concept": self.concept_ids[concepts], "state": self.states[words], "form": self.forms[words]}

    def concepts(self, gold: scoring.GoldWords | None) -> Columns:
        chosen = [
            [start + c.code for c in own if c.is_proposed]
            for start, own in zip(self.starts, self.candidates, strict=False)
        ]
        forms = [" | ".join(form or "-" for form in self.forms[words]) for words in chosen]
        table: Columns = {
            "concept": list(self.concept_ids),
            "gloss": self.glosses,
            "states": [sum(map(bool, character.states)) for character in self.characters],
            **_countable(self.values),
            "root": [" | ".join(self.states[words]) for words in chosen],
            "share": [own[0].share if own else None for own in self.candidates],
        }
        if forms != table["root"]:
            table["form"] = forms
        if gold:
            table["gold"] = [" | ".join(spell_word(word, self.split) for word in words) for words in gold]
            table["hit"] = [scoring.hit(*pair) if pair[1] else None for pair in zip(self.proposals, gold, strict=True)]
        return table

    def roots(self) -> dict[str, Any]:
        rows = [(concept, candidate) for concept, own in enumerate(self.candidates) for candidate in own]
        concepts, codes = np.array([(concept, c.code) for concept, c in rows], dtype=np.intp).reshape(-1, 2).T
        shares, proposed = [c.share for _, c in rows], [c.is_proposed for _, c in rows]
        return self._named(concepts, codes) | {"share": shares, "proposed": proposed}

    def nodes(self) -> dict[str, Any]:
        shares = self.ancestors.found.shares
        if not self.reconstructor.model.is_parsimony:
            shares = shares.take(shares.shares >= FLOOR)
        named = self._named(shares.characters, shares.states)
        words = self.starts[shares.characters] + shares.states
        taxa = self.taxa[shares.nodes]
        rows = np.flatnonzero(taxa >= 0)
        own = [
            self.holders[word].get(taxon) for word, taxon in zip(words[rows].tolist(), taxa[rows].tolist(), strict=True)
        ]
        is_attested = np.zeros(len(words), dtype=bool)
        is_attested[rows] = [form is not None for form in own]
        named["form"][is_attested] = [form or None for form in own if form is not None]
        return named | {"node": self.node_names[shares.nodes], "share": shares.shares, "attested": is_attested}

    def sets(self) -> dict[str, Any]:
        """A binary model's values for each word."""
        sets = self.reconstructor.sets
        return (
            self._named(np.array(sets.concepts), np.array(sets.codes)) | _countable(self.ancestors.found.values)
            if sets
            else {}
        )

    def branches(self) -> Columns:
        tree, lengths = self.ancestors.tree, self.ancestors.found.lengths
        ends = trees.end_tips(tree)
        return {
            "node": list(self.node_names),
            "parent": [None, *self.node_names[list(tree.parents[1:])]],
            "length": [None, *(tree.lengths if lengths is None else lengths)[1:]],
            "language": [
                None if own else self.languages[name] for name, own in zip(tree.names, tree.children, strict=True)
            ],
            "first_tip": [tree.names[first] for first, _ in ends],
            "last_tip": [tree.names[last] for _, last in ends],
            "support": list(self.ancestors.support),
        }

    def changes(self) -> list[dict[str, Any]]:
        rows = []
        for number, scenario in enumerate(self._scenarios(), 1):
            above = scenario[list(self.ancestors.tree.parents)]
            above[0] = -1
            for character, node in zip(*np.nonzero((scenario != above).T), strict=True):
                before, after = above[node, character], scenario[node, character]
                concept = np.searchsorted(self.starts, max(before, after), side="right") - 1
                words = [self.words[word] if word >= 0 else () for word in (before, after)]
                rows.append(
                    {
                        "concept": self.concept_ids[concept],
                        "scenario": number,
                        "node": self.node_names[node],
                        "before": spell_word(words[0], self.split),
                        "after": spell_word(words[1], self.split),
                        "change": _kind_of_change(*words) if node else "root",
                        "form": self.forms[after] if after >= 0 else None,
                    }
                )
        return rows

    def _scenarios(self) -> Iterator[Ints]:
        """Each has a place in `words` for every node and character, or -1 where a binary character is absent."""
        found, sets = self.ancestors.found, self.reconstructor.sets
        if found.samples is not None:
            for sample in found.samples:
                yield (
                    np.where(sample, self.starts[sets.concepts] + sets.codes, -1) if sets else sample + self.starts[:-1]
                )
            return
        shares = found.shares.take(found.shares.shares >= (0.5 if sets else 0))
        shares = shares.take(np.lexsort((-shares.states, shares.shares.round(6))))
        words = self.starts[shares.characters] + shares.states
        scenario = np.full((len(self.node_names), len(self.words if sets else self.characters)), -1)
        scenario[shares.nodes, words if sets else shares.characters] = words
        yield scenario

    def summary(self, gold: scoring.GoldWords | None) -> dict[str, Any]:
        row = {"method": self.reconstructor.model.name, "languages": len(self.languages), "trees": self.ancestors.trees}
        row |= {"concepts": len(self.characters)}
        row |= {name: sum(self.values[name]) for name in ("cost", "log_likelihood") if name in self.values}
        if not gold:
            return row
        hits, scored = scoring.hits(self.proposals, gold), sum(map(bool, gold))
        on_star = reconstruct(self.reconstructor, [trees.star(self.ancestors.tree)])
        row |= {"scored": scored, "hits": hits, "hit_rate": hits / scored, **scoring.baselines(self.characters, gold)}
        return row | {"star_tree": scoring.hits(_proposals(self.reconstructor, on_star), gold)}

    def drawn(self, chosen: Sequence[str]) -> Columns:
        """By default the concepts with most words, among those that have few enough to tell apart by colour."""
        ranked = sorted(self.characters, key=lambda c: max(len(c.states) - _MOST_COLOURS, 0) or -len(c.states))
        ranked.sort(key=lambda character: len(character.states) == 1)
        return {"concept": list(dict.fromkeys(chosen)) or [character.concept for character in ranked[:MOST_DRAWN]]}


def _proposals(reconstructor: Reconstructor, ancestors: Ancestors) -> list[list[Word]]:
    each = zip(reconstructor.concepts, candidates(reconstructor, ancestors), strict=True)
    return [[concept.states[c.code] for c in own if c.is_proposed] for concept, own in each]


def _commonest(forms: Iterable[str]) -> str | None:
    counts = Counter(filter(None, forms))
    return min(counts, key=lambda form: (-counts[form], form), default=None)


def _countable(values: Columns) -> Columns:
    """A count too large for a float is given as its digits, which pandas and spreadsheets can hold."""
    if "scenarios" not in values:
        return values
    return values | {"scenarios": [count if count < 1e300 else str(Decimal(count)) for count in values["scenarios"]]}


def _kind_of_change(before: Word, after: Word) -> str:
    if not before or not after:
        return "gain" if after else "loss"
    if _is_within(before, after) or _is_within(after, before):
        return "addition" if len(after) > len(before) else "reduction"
    return "partial replacement" if set(before) & set(after) else "replacement"


def _is_within(part: Word, whole: Word) -> bool:
    rest = iter(whole)
    return all(morpheme in rest for morpheme in part)
