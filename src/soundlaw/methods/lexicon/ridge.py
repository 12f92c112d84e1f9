"""Ridge regression on sparse cues, for many training sets at once."""

from collections.abc import Hashable, Iterable, Sequence

import numpy as np
from scipy import sparse

_TOLERANCE = 1e-3
_MOST_STEPS = 500


def cue_matrix(cues: Iterable[Sequence[Hashable]], *, idf: bool = False) -> tuple[sparse.csr_array, list[Hashable]]:
    """A row of unit length for each word's cues, and the cue of each column. `idf` favours rare cues."""
    numbers: dict[Hashable, int] = {}
    columns: list[int] = []
    ends = [0]
    for own in cues:
        columns += [numbers.setdefault(cue, len(numbers)) for cue in own]
        ends.append(len(columns))
    matrix = sparse.csr_array((np.ones(len(columns)), columns, ends), shape=(len(ends) - 1, len(numbers)))
    matrix.sum_duplicates()
    matrix.data = 1 + np.log(matrix.data)
    if idf:
        matrix.data *= 1 + np.log(len(ends) / (1 + np.bincount(matrix.indices)))[matrix.indices]
    row = np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))
    matrix.data /= np.sqrt(np.bincount(row, matrix.data**2))[row]
    return matrix, list(numbers)


def fit_ridges(cues: sparse.csr_array, target: np.ndarray, training: np.ndarray, penalty: float) -> np.ndarray:
    """A column of weights for each column of `training`, which marks the rows to fit. Targets are centred.

    The dual systems are solved side by side by conjugate gradients, so a step reads the matrix only twice.
    """
    # A cue of a single word adds only to that word's diagonal entry, and most cues are such.
    shared = np.bincount(cues.indices, minlength=cues.shape[1]) > 1
    common = cues[:, shared].astype(np.float32)
    transposed = common.T.tocsr()
    diagonal = (penalty + cues[:, ~shared].power(2).sum(axis=1))[:, None].astype(np.float32)
    mask = training.astype(np.float32)
    means = target @ mask / np.maximum(mask.sum(axis=0), 1)
    residual = ((target[:, None] - means) * mask).astype(np.float32)
    dual, direction = np.zeros_like(residual), residual.copy()
    size = _dots(residual, residual)
    goal = size * _TOLERANCE**2
    for _ in range(_MOST_STEPS):
        # A system stops on its own, so that its answer does not depend on the labels of the others.
        unsolved = size > goal
        if not unsolved.any():
            break
        image = mask * (common @ (transposed @ direction)) + diagonal * direction
        step = np.divide(size, _dots(direction, image), out=np.zeros_like(size), where=unsolved)
        dual += step * direction
        residual -= step * image
        size, before = _dots(residual, residual), size
        direction = residual + np.divide(size, before, out=np.zeros_like(size), where=unsolved) * direction
    return cues.T @ dual


def _dots(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->j", first, second)
