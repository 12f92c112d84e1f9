"""Folders in which each module is one command, listed without importing any."""

import re
from pathlib import Path


def summaries(folder: Path) -> dict[str, str]:
    """The first line of each module's docstring, by the module's name with - for _."""
    found = {}
    for path in sorted(folder.glob("[!_]*.py")):
        docstring = re.match(r'r?"""(.*?)(?:"""|\n)', path.read_text(encoding="utf-8"))
        found[path.stem.replace("_", "-")] = docstring[1] if docstring else ""
    return found
