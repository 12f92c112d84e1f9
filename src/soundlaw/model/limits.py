"""Sizes past which work is refused before it starts."""

import os
from dataclasses import dataclass

from soundlaw.model.errors import SoundlawError, UsageError


@dataclass(frozen=True)
class Limit:
    """Limits that are module constants appear in the manual; an environment variable moves each."""

    name: str
    default: int
    counts: str
    advice: str = ""

    @property
    def variable(self) -> str:
        return f"SOUNDLAW_MAX_{self.name.upper().replace('-', '_')}"

    @property
    def value(self) -> int:
        text = os.environ.get(self.variable) or str(self.default)
        if not text.isdecimal():
            raise UsageError(f"{self.variable} must be a whole number, not {text!r}.")
        return int(text)

    def check(self, size: int) -> None:
        if size > self.value:
            remedy = f"{self.advice} To go past the limit, set {self.variable}.".strip()
            raise SoundlawError(f"Too many {self.counts}: {size:,}, and the limit is {self.value:,}. {remedy}")
