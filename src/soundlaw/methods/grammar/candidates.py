"""GEN and CON of a declared grammar: the changes that a form allows, and the violations that forms incur."""

import re
from collections.abc import Iterable, Iterator

import numpy as np

from soundlaw.methods.grammar.matching import Site, count_matches, sites
from soundlaw.model.grammar import Grammar, Markedness, Operation
from soundlaw.model.rewrite import Form


def changes(grammar: Grammar, form: Form) -> Iterator[tuple[Operation, Site]]:
    """Every single change, by operation and then from left to right."""
    for operation in grammar.operations:
        for site in sites(operation.rewrite, form):
            if form[site.start : site.end] != site.replacement:
                yield operation, site


class Violations:
    """Markedness and faithfulness, as vectors over all of a grammar's constraints."""

    def __init__(self, grammar: Grammar) -> None:
        self._constraints = grammar.constraints
        self._unfaithful = {
            operation: np.array([float(name in operation.violates) for name in grammar.names])
            for operation in grammar.operations
        }
        self._marked: dict[Form, np.ndarray] = {}

    def of(self, form: Form, operations: Iterable[Operation] = ()) -> np.ndarray:
        """The violations of a form that these operations made."""
        if form not in self._marked:
            counts = [_count(c, form) if isinstance(c, Markedness) else 0 for c in self._constraints]
            self._marked[form] = np.array(counts, dtype=float)
        return sum((self._unfaithful[operation] for operation in operations), self._marked[form].copy())


def _count(constraint: Markedness, form: Form) -> int:
    if isinstance(constraint.pattern, re.Pattern):
        return sum(1 for _ in constraint.pattern.finditer("".join(form[1:-1])))
    return count_matches(constraint.pattern, form) * (-1 if constraint.rewards else 1)
