"""Iterated learning in a population: each agent takes every word from a random agent of the generation before.

Agents may disagree about a word, so words are tracked one by one, as the row of their present output.
"""

from collections.abc import Iterator
from typing import Literal

import numpy as np

from soundlaw.methods.grammar.iterated import Generation, Learn
from soundlaw.methods.grammar.maxent import Design
from soundlaw.model.limits import Limit

WORDS = Limit("population-words", 50_000_000, "words × agents × chains", "Lower agents or chains.")


def generations(
    design: Design,
    counts: np.ndarray,
    learn: Learn,
    *,
    chains: int,
    agents: int,
    forget: float,
    scheme: Literal["teacher", "learner"],
    rng: np.random.Generator,
) -> Iterator[Generation]:
    """Each chain's means over its agents, without end. Every agent forgets and fills in words on its own."""
    everyone, rows, words = chains * agents, len(counts), int(counts.sum())
    WORDS.check(everyone * words)
    lexicons = np.tile(np.repeat(np.arange(rows, dtype=np.int32), counts.astype(int)), (everyone, 1))
    agent = np.arange(everyone)[:, None]
    first_word = (agent - agent % agents) * words + np.arange(words)
    weights = None
    while True:
        forgotten = rng.random(lexicons.shape, dtype=np.float32) < forget
        cells = agent * rows + lexicons
        known = np.bincount(cells.ravel() if scheme == "teacher" else cells[~forgotten], minlength=everyone * rows)
        weights, converged = learn(known.reshape(everyone, rows).astype(float), weights)
        probabilities = np.exp(design.log_probabilities(weights))
        means = (values.reshape(chains, agents, -1).mean(1) for values in (weights, probabilities))
        yield Generation(next(means), next(means), converged)
        lexicons[forgotten] = _redrawn(design, probabilities, cells[forgotten], rng)
        lexicons = lexicons.take(first_word + words * rng.integers(agents, size=lexicons.shape, dtype=np.int32))


def _redrawn(design: Design, probabilities: np.ndarray, cells: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """For each cell (agent × rows + row), a row of the same tableau drawn from that agent's grammar."""
    agent, row = np.divmod(cells, probabilities.shape[1])
    tableau = design.tableau_of_row[row]
    # Each tableau's probabilities add up to 1, so the nth tableau spans n to n + 1 of their running sum.
    points = agent * len(design.starts) + tableau + rng.random(len(cells))
    drawn = np.searchsorted(np.cumsum(probabilities), points) - agent * probabilities.shape[1]
    return np.asarray(np.clip(drawn, design.starts[tableau], (design.starts + design.sizes - 1)[tableau]))
