"""Shares with their intervals."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure
from pandas import DataFrame

from soundlaw.report.figures.canvas import COLOURS, panels, shared_legend

MOST_GROUPS = 16


def shares(table: DataFrame, axes: list[str]) -> Figure:
    by = [*axes, "within"] if table["within"].any() else axes
    figure, parts = panels(table, by, width=3.8, height=2.9)
    for panel, part in parts:
        groups, outcomes = part["group"].unique()[:MOST_GROUPS], part["outcome"].unique()[: len(COLOURS)]
        width = 0.8 / len(outcomes)
        for number, outcome in enumerate(outcomes):
            bars = part[part["outcome"] == outcome].set_index("group").loc[groups]
            places = np.arange(len(groups)) + (number + 0.5) * width - 0.4
            errors = [(bars["share"] - bars["low"]).clip(lower=0), (bars["high"] - bars["share"]).clip(lower=0)]
            panel.bar(places, bars["share"], width, yerr=errors, color=COLOURS[number], error_kw={"linewidth": 1})
            panel.hlines(
                bars["expected"] / bars["total"], places - width / 2, places + width / 2, "black", ":", label="expected"
            )
        panel.legend(
            [bar for bar in panel.containers if hasattr(bar, "patches")],
            outcomes,
            fontsize=8,
            ncols=4,
            loc="upper center",
            columnspacing=1,
            handlelength=1,
        )
        slant: dict[str, Any] = {"rotation": 35, "ha": "right"} if sum(map(len, groups)) > 36 else {}
        panel.set_xticks(range(len(groups)), groups, **slant)
        panel.set(ylabel="share", ylim=(0, 1.22), yticks=[0, 0.25, 0.5, 0.75, 1])
        panel.set_title(panel.get_title().rstrip(", "))
    shared_legend(figure)
    return figure
