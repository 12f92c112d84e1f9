"""Figures of weighted grammars."""

from matplotlib.figure import Figure
from pandas import DataFrame

from soundlaw.report.figures.canvas import COLOURS, MOST_PANELS, grid, groups, panels, shared_legend

MOST_BARS = 40


def weights(table: DataFrame, axes: list[str]) -> Figure:
    """Weights with their 95% intervals; the largest ones when there are many."""
    rows = min(table["constraint"].nunique(), MOST_BARS)
    figure, parts = panels(table, axes, width=4.6, height=1.1 + 0.22 * rows, across=2)
    for panel, part in parts:
        part = part[part["weight"].abs().rank(ascending=False, method="first") <= MOST_BARS]
        errors = 1.96 * part["se"] if "se" in part and part["se"].notna().any() else None
        panel.barh(range(len(part)), part["weight"], xerr=errors, color=COLOURS[5], error_kw={"linewidth": 1})
        panel.set_yticks(range(len(part)), part["constraint"])
        panel.invert_yaxis()
        panel.set_xlabel("weight" if errors is None else "weight, with 95% interval")
        if part["weight"].min() >= 0:
            panel.set_xlim(left=0)
    return figure


def fit(table: DataFrame, axes: list[str]) -> Figure:
    figure, parts = panels(table, axes, width=3.2, height=3.2)
    for panel, part in parts:
        panel.plot([0, 1], [0, 1], color="0.8", linewidth=1, zorder=0)
        points = part[["probability", "observed"]].drop_duplicates()
        panel.scatter(points["probability"], points["observed"], s=16, alpha=0.7, linewidths=0)
        panel.set(xlabel="predicted probability", ylabel="observed share", aspect="equal")
    return figure


def probabilities(table: DataFrame, axes: list[str]) -> Figure:
    rows = min(len(groups(table, axes)[0][1]), MOST_BARS)
    figure, parts = panels(table, axes, width=4.6, height=1.3 + 0.22 * rows, across=2)
    for panel, part in parts:
        part = part.head(MOST_BARS)
        panel.barh(range(len(part)), part["probability"], color=COLOURS[5], label="predicted")
        if part["observed"].notna().any():
            panel.scatter(part["observed"], range(len(part)), color="black", s=14, zorder=2, label="observed")
        panel.set_yticks(range(len(part)), part["input"] + " → " + part["candidate"])
        panel.invert_yaxis()
        panel.set(xlabel="probability", xlim=(-0.02, 1.02))
    shared_legend(figure)
    return figure


def by_generation(table: DataFrame, axes: list[str], by: list[str], value: str) -> Figure:
    """A panel per candidate or constraint and a line per cell; those that move most when there are many."""
    parts = groups(table, by)
    moving = sorted(range(len(parts)), key=lambda index: -parts[index][1][value].std())[:MOST_PANELS]
    figure, drawn = grid(len(moving), width=2.8 if by else 5.6, height=2.3 if by else 3.6, across=4)
    for panel, index in zip(drawn, sorted(moving), strict=False):
        title, part = parts[index]
        for number, (label, line) in enumerate(groups(part, axes)):
            dashes = ("-", "--", ":")[number // len(COLOURS) % 3]
            (curve,) = panel.plot(line["generation"], line[value], dashes, label=label or None, linewidth=1.4)
            if "se" in line:
                low, high = line[value] - line["se"], line[value] + line["se"]
                panel.fill_between(line["generation"], low, high, color=curve.get_color(), alpha=0.2, linewidth=0)
        for column, end, marker, name in (
            ("start", "min", "o", "first stage"),
            ("target", "max", "D", "later stage"),
        ):
            if column in part:
                panel.plot(
                    part["generation"].agg(end),
                    part[column].iloc[0],
                    marker,
                    color="black",
                    markersize=4,
                    label=name,
                )
        panel.set(
            title=title.replace(", ", " → ") if len(by) == 2 else title,
            xlabel="generation",
            ylabel=value.replace("_", " "),
        )
        if value == "probability":
            panel.set_ylim(-0.04, 1.04)
    shared_legend(figure)
    return figure


def pmap(table: DataFrame, axes: list[str]) -> Figure:
    """The weight against hearing each sound as each other."""
    side = min(1.8 + 0.3 * table["response"].nunique(), 12)
    figure, parts = panels(table, axes, width=side + 0.9, height=side, across=2)
    for panel, part in parts:
        stimuli, responses = part["stimulus"].unique(), part["response"].unique()
        weights = part["weight"].where(part["stimulus"] != part["response"]).to_numpy(float).reshape(len(stimuli), -1)
        figure.colorbar(panel.imshow(weights, cmap="Blues", vmin=0), label="*Map weight", shrink=0.8)
        panel.set_xticks(range(len(responses)), responses)
        panel.set_yticks(range(len(stimuli)), stimuli)
        panel.set(xlabel="response", ylabel="stimulus")
    return figure
