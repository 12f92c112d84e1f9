"""Learning curves of networks."""

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from pandas import DataFrame

from soundlaw.report.figures.canvas import groups, panels, shared_legend

_LABELS = {
    "mse": "mean squared error",
    "test_mse": "held-out mean squared error",
    "accuracy": "forced-choice accuracy",
}


def by_epoch(table: DataFrame, by: list[str], value: str) -> Figure:
    """A line per language, with a band of one standard error."""
    size = {"width": 2.6, "height": 2.6, "across": 5} if "type" in by else {"width": 5.6, "height": 3.6, "across": 2}
    figure, parts = panels(table, by, **size)
    for panel, part in parts:
        for name, line in groups(part, ["trained_on"]):
            mean, error = line[value].astype(float), line[f"{value}_se"].astype(float)
            (curve,) = panel.plot(line["epoch"], mean, label=name, linewidth=1.4)
            panel.fill_between(line["epoch"], mean - error, mean + error, color=curve.get_color(), alpha=0.2, lw=0)
        panel.set(xlabel="epoch", ylabel=_LABELS[value])
        panel.xaxis.set_major_locator(MaxNLocator(4, integer=True, steps=[1, 2, 5, 10]))
        if value == "accuracy":
            panel.axhline(0.5, color="0.6", linewidth=1, linestyle=":", zorder=0)
            panel.set_ylim(min(0.4, table[value].min() - 0.02), 1)
        else:
            panel.set_ylim(bottom=0)
    shared_legend(figure)
    return figure
