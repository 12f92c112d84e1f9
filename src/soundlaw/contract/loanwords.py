"""The settings of loanword detection, and the task that they describe."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import Field

from soundlaw.contract.lexicon import check_forms, check_languages, gathered, in_languages
from soundlaw.contract.settings import Input, Kind, RunnerSettings
from soundlaw.model.errors import SoundlawError
from soundlaw.model.findings import Finding, Rule, listed, nearest

if TYPE_CHECKING:
    from soundlaw.methods.lexicon.loans import Task
    from soundlaw.methods.lexicon.words import Words

NO_LABELS = Rule("loanwords.no-labels", "error", "No word is marked as a loan.")
COLUMN = Rule("loanwords.column", "error", "`loans_where` names a column or a value that the wordlist lacks.")
ANY = "*"


class LoanSettings(RunnerSettings):
    words: Annotated[Input, Kind("wordlist")]
    """A wordlist whose loan column says yes or no for some of the words, and is empty for those to rank."""
    languages: list[str] = []
    """The languages to rank, by default all but the donors. The others still serve as evidence."""
    model: Literal["combined", "markov"] = "combined"
    """Sounds, meaning, donors and other languages combined; or pybor's Markov model of the sounds alone."""
    donor: Annotated[Input | None, Kind("wordlist")] = None
    """The words of one or more likely donors. Concepts are matched by name or by Concepticon id."""
    donor_languages: list[str] = []
    """The languages of `words` that are donors."""
    reference: Annotated[Input | None, Kind("wordlist")] = None
    """More languages with loan flags, such as wold:words, as evidence of which meanings and words travel."""
    other_languages: bool = True
    """Use the other languages' words and loan rates. Without them, a language has only itself and the donors."""
    unmarked: Literal["unknown", "inherited"] | None = None
    """What an empty loan cell is learnt from as. If unset: inherited in a language that marks only its loans."""
    loans_where: dict[str, str] = {}
    """Count as loans only those with this value in a column, such as Donor=Spanish; * is any value. In a list that
    says yes nowhere, these are the loans."""
    folds: Annotated[int, Field(ge=3, le=20)] = 10
    """How many folds the labelled words are tested in."""
    fold_by: Literal["form", "concept"] = "form"
    """What keeps words together in a fold: their spelling or their concept."""
    test_sets: Annotated[list[Input], Kind("wordlist"), Field(max_length=20)] = []
    """Fixed folds, in place of those two settings: each wordlist's concepts make one."""

    def check_inputs(self) -> Iterator[Finding]:
        wordlist, file = self.words.value, self.words.file
        yield from check_forms(self.words)
        yield from check_languages(self.words, [*self.languages, *self.donor_languages])
        for header, value in self.loans_where.items():
            if (cells := wordlist.column(header)) is None:
                yield COLUMN.at(file, f"There is no column {header!r}.", remedy=nearest(header, wordlist.column_names))
            elif value not in (*cells, ANY):
                yield COLUMN.at(
                    file, f"No word has {value!r}.", column=header, remedy=nearest(value, filter(None, cells))
                )
        if not (any(wordlist.forms.loans) or self.loans_where or self.reference):
            remedy = (
                "Write yes or no for some words in a column `loan`, or say which it is: --column loan=HEADER. "
                f"If a column names the donors, give --loans-where 'HEADER={ANY}'."
            )
            yield NO_LABELS.at(file, "No word is marked as a loan.", remedy=remedy)

    def task(self, warn: Callable[[str], None]) -> "Task":
        import numpy as np

        from soundlaw.methods.lexicon.detection import Labels
        from soundlaw.methods.lexicon.loans import Task

        words, (own, donor, _) = gathered(self.words, self.donor, self.reference)
        for given, rows in ((self.donor, donor), (self.reference, ~own & ~donor)):
            if given and not set(words.concept[rows]) & set(words.concept[own & (words.concept >= 0)]):
                warn(f"{given.file} shares no concept with the wordlist. Give them the same names or Concepticon ids.")
        donor[own] = in_languages(self.words.value, self.donor_languages)
        target = own & ~donor
        if self.languages:
            target[own] &= in_languages(self.words.value, self.languages)
        if not target.any():
            raise SoundlawError("Every language to rank is a donor. Leave one out of donor_languages.")

        flags = [*self._flags(), *words.loans[own.sum() :]]
        loan, marked = np.array([(bool(flag), flag is not None) for flag in flags]).T & ~donor
        assumed = np.zeros(len(words), dtype=bool)
        for _, rows in words.by_language(~donor):
            only_loans = loan[rows].any() and not (marked & ~loan)[rows].any()
            assumed[rows] = ~marked[rows] & (self.unmarked == "inherited" if self.unmarked else only_loans)
        if not self.unmarked and (names := [name for name, _ in words.by_language(assumed & target)]):
            warn(f"Only loans are marked in {listed(names)}, so the rest are learnt from as inherited, and ranked.")
        fold, folds = self._folds(words)
        task = Task(words, Labels(loan, np.where(marked | assumed, fold, folds), folds), target, donor, assumed)
        _check_labels(task, warn)
        return task

    def _flags(self) -> list[bool | None]:
        wordlist = self.words.value
        flags = wordlist.forms.loans
        if not self.loans_where:
            return flags
        tests = [
            [cell == value or (value == ANY and cell != "") for cell in wordlist.column(header)]
            for header, value in self.loans_where.items()
        ]
        matches = map(all, zip(*tests, strict=True))
        if any(flags):
            return [flag and match for flag, match in zip(flags, matches, strict=True)]
        return [True if match and flag is None else flag for flag, match in zip(flags, matches, strict=True)]

    def _folds(self, words: "Words") -> tuple[list[int], int]:
        """Each word's fold, and how many there are. Concepts in none of the test sets make a fold of their own."""
        from soundlaw.methods.lexicon.detection import folds_by_text
        from soundlaw.methods.lexicon.words import concept_key

        if not self.test_sets:
            return folds_by_text(words.forms if self.fold_by == "form" else words.meanings, self.folds), self.folds
        sets = [given.value.concepts.names for given in self.test_sets]
        fold_of = {concept_key(name): fold for fold, names in enumerate(sets) for name in names}
        return [fold_of.get(concept_key(name), len(sets)) for name in words.meanings], len(sets) + 1


def _check_labels(task: "Task", warn: Callable[[str], None]) -> None:
    from soundlaw.methods.lexicon.loans import LEAST_OF_EACH

    labels = task.labels
    if not task.can_learn(labels.known):
        counts = f"{labels.loan.sum()} loans and {(labels.known & ~labels.loan).sum()} inherited words"
        raise SoundlawError(f"There are {counts} to learn from. Label at least {LEAST_OF_EACH} of each.")
    if len(set(labels.fold[labels.known].tolist())) < 3:
        raise SoundlawError("The labelled words fall into fewer than 3 folds. Label more, or change the folds.")
    if names := task.untaught():
        few = f"fewer than {LEAST_OF_EACH} loans or inherited words are labelled"
        warn(f"In {listed(names)}, {few}. The labels of all languages stand in, which ranks less well.")
