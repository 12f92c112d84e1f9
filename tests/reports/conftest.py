import shutil
from pathlib import Path

import pytest
from pandas import DataFrame

import soundlaw


@pytest.fixture(scope="session")
def forms():
    """What a page, a spreadsheet or TeX would like to take for something else."""
    return [
        "<script>window.broken=1</script>",
        '</script><img src="x" onerror="window.broken=1">',
        "=ka",
        "-ana",
        "007",
        "<r>a</r>",
        "[ta]",
        r"\input{x} 50% #1 a_b & $c^~",
        "ʃʰĩŋ˥˩",
        "t͡sʼa̰",
        "太陽",
        "a--b 'c' ∅",
    ]


@pytest.fixture(scope="session")
def awkward(forms, tmp_path_factory):
    """A stored MaxEnt result in which each of those forms is a candidate of three inputs."""
    rows = [
        {"input": name, "candidate": form, "count": (7 * number) % 13, "*<b>": number % 3, "*Coda_1": number % 2}
        for name in ("tat", "月亮", "<i>")
        for number, form in enumerate(forms, 1)
    ]
    folder = tmp_path_factory.mktemp("awkward") / "result"
    soundlaw.run("maxent", tableaux=DataFrame(rows), prior_sd=1, out=folder, report=True, export=["xlsx", "latex"])
    return folder


@pytest.fixture
def stored(write):
    """A copy of the result that release 0.1.0 wrote. The original must never be regenerated."""
    return shutil.copytree(Path(__file__).parent / "format-1", Path("stored"))
