"""How often listeners heard each sound as each other."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, eq=False)
class Confusions:
    """`counts` has a row for each sound as the stimulus, and a column for each as the response.

    A sound that is only a response has a row of zeros.
    """

    sounds: tuple[str, ...]
    counts: np.ndarray
