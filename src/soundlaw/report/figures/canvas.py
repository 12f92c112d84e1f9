"""The look that all figures share."""

import math
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from functools import cache
from typing import Any

import matplotlib
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler
from pandas import DataFrame

from soundlaw.model.columns import as_text

# Okabe and Ito's colours, which stay apart under the common kinds of colour blindness.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#555555", "#8C6D31")
MOST_PANELS = 12

# DejaVu Sans ships with matplotlib and has the IPA; the others supply Chinese characters where installed.
_FONTS = (
    "DejaVu Sans",
    *("Noto Sans CJK SC", "Noto Sans CJK JP", "PingFang SC", "Hiragino Sans GB", "Microsoft YaHei"),
    *("WenQuanYi Zen Hei", "Arial Unicode MS", "Noto Sans"),
)


@cache
def _settings() -> dict[Any, Any]:
    installed = {font.name for font in font_manager.fontManager.ttflist}
    return {
        "font.family": [name for name in _FONTS if name in installed],
        "font.size": 9,
        "text.parse_math": False,  # A form may contain $.
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.titlesize": 9.5,
        "axes.prop_cycle": cycler(color=COLOURS),
        "legend.frameon": False,
        "savefig.dpi": 150,
        "svg.hashsalt": "soundlaw",
    }


def style() -> AbstractContextManager[None]:
    return matplotlib.rc_context(_settings())


def grid(count: int, width: float = 3.6, height: float = 2.8, across: int = 3) -> tuple[Figure, list[Axes]]:
    """A figure of `count` panels, each of the given size in inches."""
    count = max(count, 1)
    down = math.ceil(count / across)
    across = math.ceil(count / down)
    figure = Figure(figsize=(width * across, height * down), layout="constrained")
    return figure, [figure.add_subplot(down, across, number + 1) for number in range(count)]


def groups(table: DataFrame, by: Sequence[str]) -> list[tuple[str, DataFrame]]:
    """The table's parts in their own order, each with a label; the whole table when `by` is empty."""
    if not by:
        return [("", table)]
    return [
        (
            ", ".join(v if isinstance(v, str) else f"{name} {as_text(v)}" for name, v in zip(by, key, strict=True)),
            part,
        )
        for key, part in table.groupby(list(by), sort=False, dropna=False)
    ]


def panels(table: DataFrame, by: Sequence[str], **size: Any) -> tuple[Figure, Iterator[tuple[Axes, DataFrame]]]:
    """A titled panel for each group, usually each cell of the sweep."""
    parts = groups(table, by)
    figure, axes = grid(min(len(parts), MOST_PANELS), **size)
    if len(parts) > MOST_PANELS:
        figure.suptitle(f"The first {MOST_PANELS} of {len(parts):,}")
    for panel, (label, _) in zip(axes, parts, strict=False):
        panel.set_title(label)
    return figure, zip(axes, (part for _, part in parts), strict=False)


def shared_legend(figure: Figure) -> None:
    """One legend below the panels, with each label once."""
    entries = {
        label: handle for axes in figure.axes for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)
    }
    if 0 < len(entries) <= 24:
        longest = max(map(len, entries)) * 0.075 + 0.6
        across = max(1, min(len(entries), int(figure.get_figwidth() / longest)))
        figure.legend(entries.values(), entries, loc="outside lower center", ncols=across)
