"""Derivations as phonologists write them: a column per form, or a tableau per step."""

from collections.abc import Sequence

from matplotlib.figure import Figure
from pandas import DataFrame, isna

from soundlaw.report.figures.canvas import groups

MOST_INPUTS, MOST_ROWS, MOST_BLOCKS = 8, 16, 12
_LETTER, _LINE = 0.08, 0.22

# A title, and rows of cells of which the first is the header.
Block = tuple[str, list[list[str]]]


def steps(table: DataFrame, outputs: DataFrame, axes: list[str]) -> Figure:
    """The longest derivations, in their own order. A rule that does not apply leaves a dash."""
    blocks = []
    for (label, part), (_, results) in zip(groups(table, axes), groups(outputs, axes), strict=True):
        longest = part.groupby("input", sort=False).size().nlargest(MOST_INPUTS).index
        results, is_serial = results[results["input"].isin(longest)], results.get("converged") is not None
        rows = [["", *(f"/{name.strip('/')}/" for name in results["input"])]]
        for step, own in part[part["input"].isin(longest) & (part["step"] > 0)].groupby("step"):
            forms = dict(zip(own["input"], own["form"], strict=True))
            name = f"step {step}" if is_serial else own["rule"].iloc[0]
            rows.append([name, *(forms.get(form, "—") for form in results["input"])])
        blocks.append((label, [*rows, ["", *("none" if isna(form) else f"[{form}]" for form in results["output"])]]))
    return _drawn(blocks)


def tableaux(table: DataFrame, axes: list[str]) -> Figure:
    """Every step of the derivation in each cell that has the most candidates."""
    blocks = []
    for label, part in groups(table, axes):
        name = part.groupby("input", sort=False).size().idxmax()
        ranking = part["ranking"].iloc[0].split(" >> ")
        for step, own in part[part["input"] == name].groupby("step"):
            own = own[(own["row"] < MOST_ROWS) | own["winner"].astype(bool)]
            best = own.loc[own["winner"].astype(bool), ranking].iloc[0].tolist()
            rows = [[own["candidate"].iloc[0], *ranking]]
            for _, row in own.iterrows():
                rows.append([("☞ " if row["winner"] else "") + row["candidate"], *_marks(row[ranking].tolist(), best)])
            blocks.append((", ".join(filter(None, (label, f"/{name.strip('/')}/, step {step}"))), rows))
    return _drawn(blocks)


def typology(table: DataFrame, languages: DataFrame, axes: list[str]) -> Figure:
    """The commonest languages, by the inputs on which they differ."""
    blocks = []
    for (label, part), (_, members) in zip(groups(table, axes), groups(languages, axes), strict=True):
        outputs = members.fillna({"output": "none"}).pivot(index="language", columns="input", values="output")
        varying = [name for name in members["input"].unique() if outputs[name].nunique() > 1][:MOST_INPUTS]
        rows = [["language", "rankings", *varying]]
        for row in part.head(MOST_ROWS).itertuples():
            name = f"{'' if isna(row.attested) or not row.attested else '☞ '}{row.language}"
            rows.append([name, f"{row.rankings:,}", *outputs.loc[row.language, varying]])
        rest = f"the first {MOST_ROWS} of {len(part):,} languages" if len(part) > MOST_ROWS else ""
        blocks.append((", ".join(filter(None, (label, rest))), rows))
    return _drawn(blocks)


def _marks(violations: Sequence[float], best: Sequence[float]) -> list[str]:
    """Stars, with ! where the candidate loses to the winner."""
    fatal = next((place for place, count in enumerate(violations) if count != best[place]), None)
    stars = ["*" * int(count) if 0 <= count <= 5 else f"{count:g}" for count in violations]
    return [marks + "!" * (place == fatal) for place, marks in enumerate(stars)]


def _drawn(blocks: list[Block]) -> Figure:
    """Tables one below the other, measured in inches."""
    if len(blocks) > MOST_BLOCKS:
        blocks = [*blocks[:MOST_BLOCKS], (f"and {len(blocks) - MOST_BLOCKS:,} more", [])]
    widths = [[0.3 + _LETTER * min(max(map(len, c)), 40) for c in zip(*rows, strict=True)] for _, rows in blocks]
    width = max(*map(sum, widths), *(_LETTER * len(title) for title, _ in blocks)) + 0.2
    height = _LINE * sum(len(rows) + 2 for _, rows in blocks)
    figure = Figure(figsize=(width, height))
    panel = figure.add_axes((0, 0, 1, 1), xlim=(-0.1, width - 0.1), ylim=(height, 0))
    panel.set_axis_off()
    top = 0.0
    for (title, rows), own in zip(blocks, widths, strict=True):
        panel.text(0, top + _LINE, title, fontweight="bold", va="center")
        top += 1.5 * _LINE
        for number, row in enumerate(rows):
            panel.text(own[0] - 0.1, top + _LINE / 2, row[0][:40], ha="right", va="center")
            for place, cell in enumerate(row[1:], 1):
                if cell:
                    panel.text(sum(own[:place]) + own[place] / 2, top + _LINE / 2, cell[:40], ha="center", va="center")
            top += _LINE
            panel.plot([0, sum(own)], [top, top], color="0.85" if number else "0.2", linewidth=0.6)
        top += _LINE / 2
    return figure
