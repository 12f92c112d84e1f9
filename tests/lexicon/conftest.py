import hashlib
import json
from pathlib import Path

import pytest

import soundlaw


@pytest.fixture(scope="session")
def digests():
    return json.loads((Path(__file__).parent / "reference/digests.json").read_text(encoding="utf-8"))


@pytest.fixture(scope="session")
def digest():
    return lambda lines: hashlib.sha256("\n".join(lines).encode()).hexdigest()[:16]


@pytest.fixture(scope="session")
def toy():
    """The planted family as a DataFrame, whose column Stratum is the truth."""
    return soundlaw.load("toy-strata:words")
