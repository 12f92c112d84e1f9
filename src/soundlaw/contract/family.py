"""Settings that put a wordlist's languages on a tree."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain
from typing import Annotated

from pydantic import Field, PositiveInt

from soundlaw.contract.settings import Input, Kind
from soundlaw.contract.words import CodedWords
from soundlaw.methods.phylogeny import trees
from soundlaw.methods.phylogeny.tips import LanguageFinder, near_names
from soundlaw.model.errors import InputError, SoundlawError
from soundlaw.model.findings import Finding, Rule, listed, nearest
from soundlaw.model.tree import Tree

UNKNOWN_TIP = Rule("tree.unknown-tip", "error", "A tip of the tree is no language of the wordlist.")
AMBIGUOUS_TIP = Rule("tree.ambiguous-tip", "error", "A tip could be several languages, or two tips are the same one.")
MIXED_TREES = Rule("tree.mixed-sample", "error", "The trees of a sample do not have the same tips.")
UNKNOWN_NAME = Rule("tree.unknown-name", "error", "An outgroup, ancestor or gold language names nothing, or several.")
UNUSABLE = Rule("tree.unusable", "error", "The tree cannot be rooted as asked, or too little of it is left.")

_MOST_TIPS_COMPARED = 30
_TABLE_REMEDY = "A table of tip and language (--tips) says which is which"


@dataclass(frozen=True)
class Family:
    """The trees as they are used. `languages` has each tip's language, and `descendants` are labels in the trees."""

    sample: list[Tree]
    languages: dict[str, str]
    descendants: list[str]
    gold_language: str | None
    is_measured: bool
    notes: list[str]


class FamilySettings(CodedWords):
    tree: Annotated[Input, Kind("tree")]
    """A rooted tree, or a sample of trees to average over. Tips match languages by id, name or Glottocode."""
    tips: Annotated[Input | None, Kind("tips")] = None
    """A table of tip and language, for tips that match in no other way."""
    prune: bool = False
    """Remove the tips that match no language, instead of stopping."""
    outgroup: list[str] = []
    """Root the tree between these languages and the rest."""
    ancestor: list[str] = []
    """Reconstruct the last common ancestor of these languages, or the node with this label, instead of the root."""
    gold_language: str | None = None
    """Score against this language of the wordlist, which is left out of the reconstruction."""
    burn_in: Annotated[float, Field(ge=0, lt=1)] = 0
    """The share of a sample's trees to skip at its start."""
    max_trees: PositiveInt = 100
    """Thin a larger sample evenly to this many trees."""

    def check_family(self) -> Iterator[Finding]:
        try:
            self.family()
        except InputError as error:
            yield from error.findings

    def family(self) -> Family:
        """Raises InputError when the tree and the wordlist do not fit together."""
        notes: list[str] = []
        wordlist = self.words.value
        finder = LanguageFinder(wordlist.languages, self.tree.value.aliases, self.tips.value if self.tips else {})
        sample, gold = self._thinned(finder, notes), self._gold_language(finder)
        # Pruning and rooting make equal lengths unequal, so this is settled first.
        is_measured = all(tree.is_measured for tree in sample)
        if self.prune and len(sample) == 1 and not is_measured:
            sample = [self._with_every_language(sample[0], finder, gold, notes)]
        languages = self._languages(sample[0], finder)
        if self.outgroup:
            outgroup = [self._label(name, sample[0].tip_names, languages, finder) for name in self.outgroup]
            try:
                sample = [trees.rooted(tree, outgroup) for tree in sample]
            except SoundlawError as error:
                raise self._fault(UNUSABLE, str(error)) from error
        languages = {tip: language for tip, language in languages.items() if language != gold}
        if len(languages) < 2:
            message = "Fewer than two of the tree's tips are languages to reconstruct from."
            raise self._fault(UNUSABLE, message, f"{_TABLE_REMEDY}. The languages: {listed(wordlist.languages.ids)}.")
        if dropped := [tip for tip in sample[0].tip_names if tip not in languages]:
            notes.append(f"Tips that were pruned ({len(dropped):,}): {listed(dropped, 6)}.")
            sample = [trees.pruned(tree, languages) for tree in sample]
        used = {gold, *languages.values()}
        names = dict(zip(wordlist.languages.ids, wordlist.languages.names, strict=True))
        if unused := [name for key, name in names.items() if key not in used]:
            notes.append(f"Languages with no tip were left out ({len(unused):,}): {listed(unused, 6)}.")
        labels = sorted(set.intersection(*(set(tree.names) for tree in sample)) - {""}) if self.ancestor else []
        descendants = [self._label(name, labels, languages, finder) for name in self.ancestor]
        return Family(sample, languages, descendants, gold, is_measured, notes)

    def _fault(self, rule: Rule, message: str, remedy: str | None = None) -> InputError:
        return InputError([rule.at(self.tree.file, message, remedy=remedy)])

    def _thinned(self, finder: LanguageFinder, notes: list[str]) -> list[Tree]:
        whole = self.tree.value.trees
        sample, tips = list(whole[int(self.burn_in * len(whole)) :]), set(whole[0].tip_names)
        if other := next((tree for tree in whole[1:] if set(tree.tip_names) != tips), None):
            return [self._own_tree(other, finder, notes)]
        if len(sample) > self.max_trees:
            notes.append(f"{self.max_trees:,} of {len(sample):,} trees were used, evenly spaced; see --max-trees.")
            sample = [sample[number * len(sample) // self.max_trees] for number in range(self.max_trees)]
        return sample

    def _own_tree(self, other: Tree, finder: LanguageFinder, notes: list[str]) -> Tree:
        """`other` has other tips than the first tree, as in a classification with a tree for each family.
        The wordlist's languages must then be in only one."""
        whole = self.tree.value.trees
        named = [(tree.name or str(number), tree) for number, tree in enumerate(whole, 1)]
        fitting = [
            (name, tree)
            for name, tree in named
            if any(finder.find(label) for label in tree.names if not label.isdecimal())
        ]
        if len(fitting) == 1:
            name, tree = fitting[0]
            notes.append(f"Of {len(whole):,} trees, only {name} has the wordlist's languages.")
            return tree
        differing = sorted(set(whole[0].tip_names) ^ set(other.tip_names))
        message = f"This tree and the first differ in the tips {listed(differing, 4)}."
        remedy = f"Choose one with --tree-option name=NAME: {listed([name for name, _ in fitting or named], 6)}."
        if not fitting:
            remedy += f" None has a language of the wordlist. {_TABLE_REMEDY}."
        raise InputError([MIXED_TREES.at(self.tree.file, message, line=other.line, remedy=remedy)])

    def _gold_language(self, finder: LanguageFinder) -> str | None:
        found = finder.find(self.gold_language or "")
        if self.gold_language and len(found) != 1:
            message = f"The gold language {self.gold_language!r} is {'several' if found else 'none'} of the wordlist's."
            remedy = f"Give one id: {listed(found)}." if found else self._near(self.gold_language)
            raise InputError([UNKNOWN_NAME.at(self.words.file, message, remedy=remedy)])
        return found[0] if found else None

    def _near(self, name: str) -> str:
        languages = self.words.value.languages
        return nearest(name, [*languages.names, *languages.ids])

    def _with_every_language(self, tree: Tree, finder: LanguageFinder, gold: str | None, notes: list[str]) -> Tree:
        """In a classification, a language may label an inner node, and several varieties may share a Glottocode.
        Each gets a tip below that node. A proto-language is no evidence, and gets none."""
        languages, counts = self.words.value.languages, Counter(tree.names)
        of_tips = finder.match(tree.tip_names)
        glottocodes = dict(zip(languages.ids, languages.glottocodes, strict=True))
        names = zip(languages.ids, languages.names, strict=True)
        left_out = {key for key, name in names if key == gold or name[:5].lower() == "proto"}
        taken, tips = left_out.union(*of_tips.values()), {}
        for label in (label for label, count in counts.items() if count == 1 and any(map(str.isalpha, label))):
            found = of_tips[label] if label in of_tips else [key for key in finder.find(label) if key not in taken]
            if len(found) > 1 and all(glottocodes[key] and glottocodes[key] in label for key in found):
                tips[label] = [key for key in found if key not in left_out] or found[:1]
            elif found and label not in of_tips:
                tips[label] = [label]
        if tips:
            notes.append(f"Languages that share a node, or label an inner one, got tips below it: {listed(tips, 6)}.")
        return trees.with_tips_under(tree, tips)

    def _languages(self, tree: Tree, finder: LanguageFinder) -> dict[str, str]:
        found, findings, tips_of = finder.match(tree.tip_names), [], defaultdict(list)
        for tip, languages in found.items():
            if len(languages) > 1:
                message = f"The tip {tip!r} could be any of the languages {listed(languages)}."
                findings.append(AMBIGUOUS_TIP.at(self.tree.file, message, line=tree.line, remedy=f"{_TABLE_REMEDY}."))
            elif languages and tip not in finder.table:
                tips_of[languages[0]].append(tip)
        for language, tips in tips_of.items():
            if len(tips) > 1:
                message = f"The tips {listed(tips)} are all the language {language!r}."
                findings.append(AMBIGUOUS_TIP.at(self.tree.file, message, line=tree.line, remedy=f"{_TABLE_REMEDY}."))
        unknown = [tip for tip, own in found.items() if not own and (not self.prune or finder.table.get(tip))]
        findings += self._unknown_tips(unknown, set(chain(*found.values())), finder, tree.line)
        if findings:
            raise InputError(findings)
        return {tip: languages[0] for tip, languages in found.items() if languages}

    def _unknown_tips(
        self, tips: list[str], taken: set[str], finder: LanguageFinder, line: int | None
    ) -> list[Finding]:
        """One finding for each tip that is near a language with no tip yet, and one for all the rest."""
        findings, others, languages = [], [], self.words.value.languages
        free = {key: name for key, name in zip(languages.ids, languages.names, strict=True) if key not in taken}
        for number, tip in enumerate(tips):
            if number < _MOST_TIPS_COMPARED and (near := near_names(finder.table.get(tip) or tip, free)):
                message = f"The tip {tip!r} is no language of the wordlist."
                remedy = f"Did you mean {' or '.join(map(repr, near))}?"
                findings.append(UNKNOWN_TIP.at(self.tree.file, message, line=line, value=tip, remedy=remedy))
            else:
                others.append(tip)
        if others:
            message = f"No language of the wordlist matches the tips {listed(map(repr, others))}."
            remedy = f"Languages with no tip: {listed(free.values())}." if free else ""
            findings.append(UNKNOWN_TIP.at(self.tree.file, message, line=line, value=others[0], remedy=remedy))
        if findings:
            remedy = f"{findings[-1].remedy or ''} {_TABLE_REMEDY}, and --prune removes tips that match nothing."
            findings[-1] = replace(findings[-1], remedy=remedy.strip())
        return findings

    def _label(self, name: str, labels: list[str], languages: dict[str, str], finder: LanguageFinder) -> str:
        """The label in the tree that a name means: itself, or the tip of the language of that name."""
        meant = finder.find(name)
        found = [name] if name in labels else [tip for tip, language in languages.items() if language in meant]
        if len(found) != 1:
            message = f"{name!r} names {'several nodes' if found else 'no node'} of the tree."
            raise self._fault(UNKNOWN_NAME, message, nearest(name, found or labels))
        return found[0]
