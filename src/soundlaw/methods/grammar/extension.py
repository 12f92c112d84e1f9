"""A factorial typology by extending partial languages one tableau at a time, in OT or HG.

A block is the violations of one tableau's contenders. Each partial language keeps a grammar that gives it, so one
of its extensions needs no test. A test that fails names the earlier choices to blame, and so rules the winner out
for every partial language that made them.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from soundlaw.methods.grammar import ot
from soundlaw.methods.grammar.bounding import Framework, against, attempt


def winners_under(blocks: list[np.ndarray], framework: Framework) -> Callable[[np.ndarray], np.ndarray]:
    """A function from rows of ranking values or weights to each block's winner under them; -1 where weights tie."""
    if framework == "hg":
        return lambda grammars: np.column_stack([_least(grammars @ block.T) for block in blocks])
    starts = np.cumsum([0, *map(len, blocks[:-1])])
    evaluator = ot.Evaluator(np.vstack(blocks), starts)
    return lambda grammars: evaluator.winners(ot.rankings_of(grammars)) - starts


def _least(penalties: np.ndarray) -> np.ndarray:
    near_best = penalties <= penalties.min(1, keepdims=True) + 1e-6
    return np.where(near_best.sum(1) == 1, near_best.argmax(1), -1)


@dataclass(frozen=True, eq=False)
class Languages:
    """A row per partial language. `free` marks the choices that the earlier ones did not force.

    `options` has, for each block so far and each of its winners, the rivals' violations minus the winner's.
    """

    framework: Framework
    options: list[list[np.ndarray]]
    choices: np.ndarray
    free: np.ndarray
    grammars: np.ndarray

    @classmethod
    def start(cls, constraints: int, framework: Framework) -> "Languages":
        none = np.empty((1, 0), dtype=np.int32)
        return cls(framework, [], none, none.astype(bool), np.ones((1, constraints)))

    def extended(self, block: np.ndarray, most: int) -> "Languages":
        """The languages with one more block. The search stops once it has found more than `most`."""
        options = [against(block, winner) for winner in range(len(block))]
        given = winners_under([block], self.framework)(self.grammars)[:, 0]
        found = [(parent, winner, self.grammars[parent]) for parent, winner in enumerate(given.tolist()) if winner >= 0]
        for winner, option in enumerate(options):
            for parent, grammar in self._admitting(option, given != winner):
                found.append((parent, winner, grammar))
                if len(found) > most:
                    break
            if len(found) > most:
                break
        parents, winners, grammars = map(np.array, zip(*found, strict=True))
        choices = np.column_stack([self.choices[parents], winners.astype(np.int32)])
        free = np.column_stack([self.free[parents], np.bincount(parents)[parents] > 1])
        return Languages(self.framework, [*self.options, options], choices, free, grammars)

    def _admitting(self, option: np.ndarray, untested: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
        """The languages in which this winner can win, each with a grammar that makes it."""
        waiting = np.flatnonzero(untested)
        while len(waiting):
            parent, waiting = waiting[0], waiting[1:]
            blocks, choices = np.flatnonzero(self.free[parent]), self.choices[parent]
            parts = [self.options[block][choices[block]] for block in blocks.tolist()]
            grammar, obstacle = attempt(np.concatenate([*parts, option]), self.framework)
            if grammar is not None:
                yield parent, grammar
                continue
            part_of = np.unique(np.searchsorted(np.cumsum(list(map(len, parts))), obstacle, side="right"))
            alike = np.ones(len(waiting), dtype=bool)
            for block in blocks[part_of[part_of < len(blocks)]]:
                alike &= self.choices[waiting, block] == choices[block]
            waiting = waiting[~alike]
