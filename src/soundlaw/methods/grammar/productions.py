"""Which of a language's mappings a ranking produces, in parallel OT or in Harmonic Serialism."""

from abc import ABC, abstractmethod
from functools import cached_property

import numpy as np

from soundlaw.methods.grammar.ot import Evaluator, possible_winners
from soundlaw.methods.grammar.serial import Serialism, all_rankings
from soundlaw.model.grammar import Grammar
from soundlaw.model.language import Language
from soundlaw.model.rewrite import surface
from soundlaw.model.tableaux import Tableaux

# With no more constraints than this, every ranking is evaluated once and then looked up.
_LISTED = 7


class Productions(ABC):
    """`diverged` gathers the inputs whose derivation failed to converge under some ranking."""

    def __init__(self, constraints: tuple[str, ...], language: Language) -> None:
        self.constraints, self.language = constraints, language
        self.diverged: dict[str, None] = {}

    @abstractmethod
    def _evaluated(self, rankings: np.ndarray, only: int | None) -> np.ndarray: ...

    def of(self, rankings: np.ndarray, only: int | None = None) -> np.ndarray:
        """For each ranking and input (or `only` that input), the number of the mapping that results.
        An output that the language lacks gets the number after the last."""
        if len(self.constraints) > _LISTED:
            return self._evaluated(rankings, only)
        rows, produced = self._listed
        return (produced if only is None else produced[:, [only]]).take(rows[self._codes(rankings)], axis=0)

    @cached_property
    def _listed(self) -> tuple[np.ndarray, np.ndarray]:
        size = len(self.constraints)
        rankings = all_rankings(size)
        rows = np.zeros(size**size, dtype=np.int16)
        rows[self._codes(rankings)] = np.arange(len(rankings))
        return rows, self._evaluated(rankings, None)

    def _codes(self, rankings: np.ndarray) -> np.ndarray:
        size = len(self.constraints)
        return np.asarray(rankings @ size ** np.arange(size))


class Parallel(Productions):
    """A mapping is produced when any of its parses wins."""

    def __init__(self, tableaux: Tableaux, language: Language) -> None:
        super().__init__(tableaux.constraints, language)
        first = {name: tableau for tableau, name in reversed(list(enumerate(tableaux.inputs)))}
        spans = (tableaux.rows(first[name]) for name in language.distinct_inputs)
        own = [rows.start + possible_winners(tableaux.violations[rows]) for rows in spans]
        numbers = {pair: number for number, pair in enumerate(zip(language.inputs, language.outputs, strict=True))}
        self._violations = [tableaux.violations[rows] for rows in own]
        self._mappings = [
            np.array([numbers.get((name, tableaux.candidates[row]), len(numbers)) for row in rows])
            for name, rows in zip(language.distinct_inputs, own, strict=True)
        ]
        self._prepared: dict[int | None, tuple[Evaluator, np.ndarray]] = {}

    def _evaluated(self, rankings: np.ndarray, only: int | None) -> np.ndarray:
        if only not in self._prepared:
            part = slice(None) if only is None else slice(only, only + 1)
            starts = np.cumsum([0, *map(len, self._mappings[part][:-1])])
            evaluator = Evaluator(np.vstack(self._violations[part]), starts, is_pruned=True)
            self._prepared[only] = evaluator, np.hstack(self._mappings[part])
        evaluator, mappings = self._prepared[only]
        return mappings[evaluator.winners(rankings)]


class Serial(Productions):
    def __init__(self, grammar: Grammar, language: Language) -> None:
        super().__init__(grammar.names, language)
        self._serialism, self._form = Serialism(grammar), grammar.alphabet.form
        pairs = zip(language.inputs, language.outputs, strict=True)
        self._numbers: dict[tuple[str, object], int] = {
            (name, surface(self._form(output))): number for number, (name, output) in enumerate(pairs)
        }

    def _evaluated(self, rankings: np.ndarray, only: int | None) -> np.ndarray:
        names, other = self.language.distinct_inputs, len(self.language.inputs)
        columns = []
        for name in names if only is None else [names[only]]:
            forms, given = self._serialism.outputs(self._form(name), rankings)
            if not given.all():
                self.diverged[name] = None
            columns.append(np.array([self._numbers.get((name, form), other) for form in forms])[given])
        return np.column_stack(columns)
