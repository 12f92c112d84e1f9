"""Runs what the manual shows. On each page, in order and in an empty folder:

- a block opened with `file=NAME` is saved under that name;
- each `soundlaw` line of a `sh` block must exit 0, or as its `# exit N` comment says;
- an `output` block's lines must be among those that the commands above it printed;
- a `python` block is executed.
"""

import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
BLOCK = re.compile(r"^```(\w*)(?: file=(\S+))?\n(.*?)^```", re.MULTILINE | re.DOTALL)
PAGES = sorted([ROOT / "README.md", *ROOT.glob("docs/**/*.md")])


def words(text):
    return " ".join(re.sub(r"\([\d.]+ s\)", "", text).split())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_page(page, cli, write, monkeypatch):
    text = page.read_text(encoding="utf-8")
    for link in re.findall(r"\]\((?!\w+:|#)([^)#\s]+)", re.sub(r"`[^`]*`", "", BLOCK.sub("", text))):
        assert (page.parent / link).exists(), f"broken link {link}"
    printed, names = "", {}
    for language, file, body in BLOCK.findall(text):
        if file:
            write(file, body)
        elif language == "python":
            exec(compile(body, str(page), "exec"), names)
        elif language == "output":
            for line in body.splitlines():
                assert line.strip() == "…" or words(line) in words(printed)
        elif language == "sh":
            printed = ""
            for line in body.replace("\\\n", " ").splitlines():
                if line.startswith("soundlaw "):
                    ran = cli(*shlex.split(re.sub(r"\s+# .*", "", line))[1:])
                    if "`soundlaw fetch` with a network" in ran.text and ran.code:
                        pytest.skip(ran.text)
                    expected = re.search(r"# exit (\d)", line)
                    assert ran.code == (int(expected[1]) if expected else 0), f"{line}\n{ran.text}"
                    printed += ran.text
