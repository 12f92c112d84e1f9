"""Where new folders go."""

import re
from pathlib import Path

from soundlaw.catalogue.workspace import enclosing_root
from soundlaw.contract.settings import ID
from soundlaw.model.errors import UsageError


def own_root() -> Path:
    """The workspace around the working directory, or else that directory as a new one."""
    return enclosing_root(Path.cwd()) or Path.cwd()


def new_folder(group: str, name: str) -> Path:
    if not re.fullmatch(ID, name):
        raise UsageError(f"{name!r} is not an id. Use lower-case letters, digits, - and _, as in kuo2024.")
    return own_root() / group / name
