"""Text for the terminal."""

import os
import re
import sys
import unicodedata
from collections.abc import Sequence

# A form or a title from a stranger's file must not steer the terminal.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def say(text: str = "", *, error: bool = False) -> None:
    stream = sys.stderr if error else sys.stdout
    try:
        print(_CONTROL.sub(lambda match: repr(match[0])[1:-1], text), file=stream, flush=True)
    except BrokenPipeError:
        # The reader, such as `head`, has seen enough. The result is still to be written.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _width(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else not unicodedata.combining(c) for c in text)


def aligned(rows: Sequence[Sequence[str]], right: Sequence[bool] = ()) -> str:
    """Rows as indented columns; `right` says which are flush right."""
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    lines = []
    for row in rows:
        pads = [" " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)]
        flush = right or [False] * len(row)
        cells = (pad + cell if is_right else cell + pad for cell, pad, is_right in zip(row, pads, flush, strict=True))
        lines.append(("  " + "  ".join(cells)).rstrip())
    return "\n".join(lines)
