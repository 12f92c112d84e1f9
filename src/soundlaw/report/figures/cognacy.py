"""How many pairs of words meet each definition of cognacy."""

from matplotlib.figure import Figure
from pandas import DataFrame

from soundlaw.report.figures.canvas import COLOURS, panels, shared_legend


def definitions(table: DataFrame, axes: list[str]) -> Figure:
    """Cells that differ only in their chosen definition have the same counts, and share a panel."""
    varying = [axis for axis in axes if axis not in ("definition", "undecided")]
    figure, parts = panels(table.drop_duplicates([*varying, "signs"]), varying, width=4.6, height=5.6)
    for panel, part in parts:
        labels = [
            f"{term}   {' '.join(signs)}"
            for signs, term in zip(part["signs"], part["term"].astype(object).fillna(""), strict=True)
        ]
        panel.barh(labels, part["met"], color=COLOURS[0], label="met")
        panel.barh(labels, part["undecided"], left=part["met"], color="#c8c8c8", label="undecided")
        panel.set(xlabel="pairs of related words", ylabel="morphology, meaning, stratum", ylim=(len(part) - 0.4, -0.6))
        panel.tick_params(axis="y", length=0, labelfontfamily="DejaVu Sans Mono")
        panel.locator_params(axis="x", integer=True, nbins=5)
    shared_legend(figure)
    return figure
