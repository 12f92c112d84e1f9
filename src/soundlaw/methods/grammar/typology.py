"""Factorial typology in Optimality Theory and Harmonic Grammar, without listing rankings.

A language picks a winner in each tableau. Here a tableau is a block: the violations of its contenders.
"""

from collections.abc import Callable
from dataclasses import dataclass
from math import prod

import numpy as np

from soundlaw.methods.grammar.bounding import Framework, contenders
from soundlaw.methods.grammar.extension import Languages, winners_under
from soundlaw.methods.grammar.ot import survivor_sets
from soundlaw.model.errors import SoundlawError
from soundlaw.model.limits import Limit
from soundlaw.model.tableaux import Tableaux

_ADVICE = "Leave out inputs, candidates or constraints."
CONSTRAINTS = Limit("typology-constraints", 200, "constraints in a typology", "Leave some out.")
LANGUAGES = Limit("languages", 50_000, "languages in a typology", _ADVICE)
WINNERS = Limit("typology-rows", 10_000_000, "languages × inputs in a typology", _ADVICE)

# Past these, the search over survivors gives way to extension, whose work grows only with the languages.
_MOST_STATES = 200_000
_MOST_STATE_CELLS = 30_000_000
_BATCH = 2_000


@dataclass(frozen=True, eq=False)
class Typology:
    """`choices` has a row per language and a column per block; `winners` a row of the tableaux per input."""

    blocks: list[np.ndarray]
    choices: np.ndarray
    winners: np.ndarray


def typology(
    tableaux: Tableaux, framework: Framework, progress: Callable[[float], None] = lambda share: None
) -> Typology:
    CONSTRAINTS.check(len(tableaux.constraints))
    blocks: list[np.ndarray] = []
    known: dict[bytes, tuple[int, np.ndarray]] = {}
    places = []
    for tableau in range(len(tableaux.inputs)):
        violations = tableaux.violations[tableaux.rows(tableau)]
        shifted = violations - violations.min(0)
        if (key := shifted.tobytes()) not in known:
            known[key] = len(blocks), contenders(shifted, framework)
            blocks.append(shifted[known[key][1]])
        places.append(known[key])
    choices = by_survivors(blocks) if framework == "ot" else None
    if choices is None:
        _refuse_explosion(blocks, framework)
        choices = by_extension(blocks, framework, progress)
    _check_size(len(choices))
    WINNERS.check(len(choices) * len(places))
    choices = choices[np.lexsort(choices.T[::-1])]
    return Typology(blocks, choices, tableaux.starts + np.array([rows[choices[:, b]] for b, rows in places]).T)


def _check_size(found: int) -> None:
    if found > LANGUAGES.value:
        raise SoundlawError(
            f"The typology has more than {LANGUAGES.value:,} languages, which is the limit, so the search stopped. "
            f"{_ADVICE} To go past the limit, set {LANGUAGES.variable}."
        )


def _refuse_explosion(blocks: list[np.ndarray], framework: Framework) -> None:
    """Random grammars show that a typology is past the limit far sooner than the search does."""
    if prod(map(len, blocks)) <= LANGUAGES.value:
        return
    # The seed decides only how soon a typology is refused, never what it holds.
    rng, seen, new = np.random.default_rng(0), set[bytes](), _BATCH
    evaluate = winners_under(blocks, framework)
    while new > _BATCH / 20:
        winners = evaluate(rng.lognormal(size=(_BATCH, blocks[0].shape[1]))).astype(np.int32)
        before = len(seen)
        seen.update(map(bytes, winners[(winners >= 0).all(1)]))
        _check_size(len(seen))
        new = len(seen) - before


def by_survivors(blocks: list[np.ndarray]) -> np.ndarray | None:
    """OT: visit each set of survivors that the top of some ranking leaves. None if there are too many."""
    most = min(_MOST_STATES, _MOST_STATE_CELLS // len(blocks))
    moves: list[list[int]] = []
    sole: list[int] = []
    first = []
    for block in blocks:
        first.append(len(moves))
        for survivors, successors in survivor_sets(block):
            moves.append([first[-1] + successor for successor in successors])
            sole.append(survivors.bit_length() - 1 if survivors.bit_count() == 1 else -1)
            if len(moves) > most / 8:
                return None
    number = np.min_scalar_type(len(moves))
    state = np.dtype((np.void, len(blocks) * number.itemsize))
    by_constraint = np.ascontiguousarray(np.array(moves, dtype=number).T)
    frontier = np.array([first], dtype=number)
    seen, languages = {frontier.tobytes()}, []
    while len(frontier):
        winners = np.array(sole, dtype=np.int32)[frontier]
        decided = (winners >= 0).all(1)
        languages.append(winners[decided])
        undecided, reached = frontier[~decided].astype(np.intp), set()
        for move in by_constraint:
            reached |= set(move[undecided].view(state).ravel().tolist()) - seen
            if len(seen) + len(reached) > most:
                return None
        seen |= reached
        frontier = np.frombuffer(b"".join(reached), dtype=number).reshape(-1, len(blocks))
    return np.vstack(languages)


def by_extension(
    blocks: list[np.ndarray], framework: Framework, progress: Callable[[float], None] = lambda share: None
) -> np.ndarray:
    """The small blocks come first. Every partial language extends, so too many of them end the search."""
    order = np.argsort(list(map(len, blocks)), kind="stable")
    languages = Languages.start(blocks[0].shape[1], framework)
    for done, index in enumerate(order, 1):
        languages = languages.extended(blocks[index], LANGUAGES.value)
        _check_size(len(languages.choices))
        progress(done / len(blocks))
    return languages.choices[:, np.argsort(order)]
