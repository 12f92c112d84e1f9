"""One result as a self-contained HTML page."""

import base64
import re
import shlex
from dataclasses import dataclass
from typing import Any

from soundlaw.catalogue.outcome import Outcome
from soundlaw.catalogue.runners import get_runner
from soundlaw.catalogue.workspace import SPEC, Workspace
from soundlaw.formats.json_file import write_json
from soundlaw.report import bibliography
from soundlaw.report.display import sheets
from soundlaw.report.export import draw, picture
from soundlaw.report.html import render
from soundlaw.report.tableaux import tableau_sets

MOST_CELLS = 500_000
ROWS_AT_FIRST = 20
MOST_NOTES = 200
# A drawing with very many points is smaller, and quicker to show, as pixels.
MOST_SVG_BYTES = 600_000
PIXELS_AN_INCH = 105


@dataclass(frozen=True)
class _Picture:
    name: str
    address: str
    width: int
    height: int


def page(outcome: Outcome, index: str | None = None) -> str:
    """`index` is the address of an index to link back to."""
    try:
        pictures, drawing_error = _pictures(outcome), ""
    except Exception as error:
        # Failed cells or an edited table can leave nothing to draw, and the rest is still worth reading.
        pictures, drawing_error = [], f"{type(error).__name__}: {error}"
    description = outcome.spec.description or get_runner(outcome.spec.runner).description.partition("\n")[2]
    is_known = outcome.as_specified and outcome.id in Workspace.around().experiments()
    return render(
        "result.html",
        outcome=outcome,
        index=index,
        question=[part for part in re.split(r"\n\s*\n", description.replace("`", "")) if part.strip()],
        pictures=pictures,
        drawing_error=drawing_error,
        tableau_sets=tableau_sets(outcome),
        sheets=sheets(outcome, MOST_CELLS),
        origins=_origins(outcome),
        rows_at_first=ROWS_AT_FIRST,
        most_notes=MOST_NOTES,
        command_by_id=shlex.join(["soundlaw", "run", outcome.id]) if is_known else None,
        command_in_folder=f"soundlaw run {SPEC}",
        spec=write_json({key: value for key, value in outcome.spec.plain().items() if key != "claims"}).decode(),
        references=[bibliography.reference(key) for key in bibliography.cited(outcome)],
        bibtex=bibliography.bibtex(outcome).decode(),
    )


def _origins(outcome: Outcome) -> dict[str, list[dict[str, Any]]]:
    """The inputs' records under a heading that says where they come from."""
    origins: dict[str, list[dict[str, Any]]] = {}
    for record in outcome.inputs:
        if "dataset" in record:
            origin = f"The dataset {record['dataset']}, version {record['version']}"
        elif isinstance(record["input"], dict) and "experiment" in record["input"]:
            origin = f"The experiment {record['input']['experiment']}"
        else:
            origin = "Local files, for which no licence or citation is recorded"
        origins.setdefault(origin, []).append(record)
    return origins


def _pictures(outcome: Outcome) -> list[_Picture]:
    pictures = []
    for name, figure in draw(outcome).items():
        data, media = picture(figure, "svg"), "svg+xml"
        if len(data) > MOST_SVG_BYTES:
            data, media = picture(figure, "png"), "png"
        width, height = (round(inches * PIXELS_AN_INCH) for inches in figure.get_size_inches())
        pictures.append(_Picture(name, f"data:image/{media};base64,{base64.b64encode(data).decode()}", width, height))
    return pictures
