"""Settings that put a wordlist's languages on a tree."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Annotated

from pydantic import Field, PositiveInt

from soundlaw.contract.settings import Input, Kind
from soundlaw.contract.words import CodedWords
from soundlaw.methods.phylogeny import trees
from soundlaw.methods.phylogeny.tips import LanguageFinder
from soundlaw.model.errors import InputError, SoundlawError
from soundlaw.model.findings import Finding, Rule, listed, nearest
from soundlaw.model.tree import Tree

UNKNOWN_TIP = Rule("tree.unknown-tip", "error", "A tip of the tree is no language of the wordlist.")
AMBIGUOUS_TIP = Rule("tree.ambiguous-tip", "error", "A tip could be several languages, or two tips are the same one.")
MIXED_TREES = Rule("tree.mixed-sample", "error", "The trees of a sample do not have the same tips.")
UNKNOWN_NAME = Rule("tree.unknown-name", "error", "An outgroup, ancestor or gold language names nothing, or several.")
UNUSABLE = Rule("tree.unusable", "error", "The tree cannot be rooted as asked, or too little of it is left.")

_MOST_TIPS_LISTED = 10
_TABLE_REMEDY = "A table of tip and language (--tips) says which is which"


@dataclass(frozen=True)
class Family:
    """The trees as they are used. `languages` has each tip's language, and `descendants` are labels in the trees."""

    sample: list[Tree]
    languages: dict[str, str]
    descendants: list[str]
    gold_language: str | None
    notes: list[str] = field(default_factory=list)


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
        wordlist, sample = self.words.value, self._thinned(notes)
        finder = LanguageFinder(wordlist.languages, self.tree.value.aliases, self.tips.value if self.tips else {})
        gold = self._gold_language(finder)
        if self.prune and len(sample) == 1 and not sample[0].is_measured:
            sample = [trees.with_tips_under(sample[0], self._inner_languages(sample[0], finder, gold))]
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
        if unused := [
            name for key, name in zip(wordlist.languages.ids, wordlist.languages.names, strict=True) if key not in used
        ]:
            notes.append(
                f"Languages that are not on the tree, and were left out ({len(unused):,}): {listed(unused, 6)}."
            )
        labels = sorted(set.intersection(*(set(tree.names) for tree in sample)) - {""}) if self.ancestor else []
        descendants = [self._label(name, labels, languages, finder) for name in self.ancestor]
        return Family(sample, languages, descendants, gold, notes)

    def _fault(self, rule: Rule, message: str, remedy: str | None = None) -> InputError:
        return InputError([rule.at(self.tree.file, message, remedy=remedy)])

    def _thinned(self, notes: list[str]) -> list[Tree]:
        whole = self.tree.value.trees
        sample, tips = list(whole[int(self.burn_in * len(whole)) :]), set(whole[0].tip_names)
        if other := next((tree for tree in whole[1:] if set(tree.tip_names) != tips), None):
            message = f"This tree and the first differ in the tips {listed(sorted(tips ^ set(other.tip_names)), 4)}."
            names = [tree.name or number for number, tree in enumerate(whole, 1)]
            remedy = f"Choose one with --tree-option name=NAME: {listed(names, 6)}."
            raise InputError([MIXED_TREES.at(self.tree.file, message, line=other.line, remedy=remedy)])
        if len(sample) > self.max_trees:
            notes.append(f"{self.max_trees:,} of {len(sample):,} trees were used, evenly spaced; see --max-trees.")
            sample = [sample[number * len(sample) // self.max_trees] for number in range(self.max_trees)]
        return sample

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

    def _inner_languages(self, tree: Tree, finder: LanguageFinder, gold: str | None) -> set[str]:
        """The labels of inner nodes that are languages of the wordlist with no tip of their own."""
        taken = {gold, *(language for tip in tree.tip_names for language in finder.find(tip))}
        labels = [
            name for name, own in zip(tree.names, tree.children, strict=True) if own and any(map(str.isalpha, name))
        ]
        return {label for label in labels if set(finder.find(label)) - taken and labels.count(label) == 1}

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
        for tip in unknown[:_MOST_TIPS_LISTED]:
            name = finder.table.get(tip, tip)
            message = f"The tip {tip!r}{f' (as {name!r})' * (name != tip)} is no language of {self.words.file}."
            remedy = self._near(name) + f" {_TABLE_REMEDY}, and --prune removes such tips." * (tip == unknown[0])
            findings.append(UNKNOWN_TIP.at(self.tree.file, message, line=tree.line, value=tip, remedy=remedy))
        if rest := unknown[_MOST_TIPS_LISTED:]:
            message = f"Nor are the tips {listed(rest)}."
            findings.append(UNKNOWN_TIP.at(self.tree.file, message, line=tree.line, count=len(rest)))
        if findings:
            raise InputError(findings)
        return {tip: languages[0] for tip, languages in found.items() if languages}

    def _label(self, name: str, labels: list[str], languages: dict[str, str], finder: LanguageFinder) -> str:
        """The label in the tree that a name means: itself, or the tip of the language of that name."""
        meant = finder.find(name)
        found = [name] if name in labels else [tip for tip, language in languages.items() if language in meant]
        if len(found) != 1:
            message = f"{name!r} names {'several nodes' if found else 'no node'} of the tree."
            raise self._fault(UNKNOWN_NAME, message, nearest(name, found or labels))
        return found[0]
