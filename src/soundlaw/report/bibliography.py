"""What to cite for a result: the paper that it reruns, its methods and its data."""

import re
from functools import cache
from pathlib import Path
from typing import Any

from soundlaw.catalogue.outcome import Outcome
from soundlaw.catalogue.runners import get_runner
from soundlaw.report.latex_text import escaped

FILE = "references.bib"


@cache
def _entries() -> dict[str, str]:
    """The BibTeX of each known work, by its key."""
    text = (Path(__file__).parent / FILE).read_text(encoding="utf-8")
    return {match[1]: match[0].strip() for match in re.finditer(r"(?ms)^@\w+\{([^,\s]+),.*?(?=^@|\Z)", text)}


def paper_of(experiment_id: str) -> str | None:
    """Ids begin with their source, as `kuo2024-priors` does."""
    match = re.match(r"[a-z]+\d{4}[a-z]?(?=-|$)", experiment_id)
    return match[0] if match else None


def cited(outcome: Outcome) -> list[str]:
    keys = (paper_of(outcome.id), *get_runner(outcome.spec.runner).references)
    return [key for key in dict.fromkeys(keys) if key and key in _entries()]


def bibtex(outcome: Outcome) -> bytes:
    entries = [_entries()[key] for key in cited(outcome)]
    datasets: dict[str, list[dict[str, Any]]] = {}
    for record in outcome.inputs:
        if "dataset" in record:
            datasets.setdefault(record["dataset"], []).append(record)
    for name, records in datasets.items():
        licences = ", ".join(dict.fromkeys(licence(record["licence"]) for record in records))
        title = f"Dataset {name}, version {records[0]['version']}"
        entries.append(_misc(f"data-{name}", title, f"{records[0]['citation'].rstrip('.')}. Licence: {licences}"))
    note = f"Version {outcome.versions['soundlaw']}, runner {outcome.spec.runner}"
    return "\n\n".join([*entries, _misc("soundlaw", "soundlaw", note)]).encode() + b"\n"


def licence(expression: str) -> str:
    return expression.replace("NOASSERTION", "none stated")


def _misc(key: str, title: str, note: str) -> str:
    # With no author, BibTeX sorts and labels an entry by its `key` field.
    fields = f"key = {{{escaped(key)}}},\n  title = {{{{{escaped(title)}}}}},\n  note = {{{escaped(note)}}}"
    return f"@misc{{{key},\n  {fields}\n}}"


@cache
def _fields(key: str) -> dict[str, str]:
    import bibtexparser
    from bibtexparser.middlewares import LatexDecodingMiddleware

    library = bibtexparser.parse_string(_entries()[key], append_middleware=[LatexDecodingMiddleware()])
    return {field.key.lower(): " ".join(field.value.split()) for field in library.entries[0].fields}


def short_name(key: str) -> str:
    """Such as "Amien and Gunawan 2026"; made from the key when the work is not known."""
    if key not in _entries() or "author" not in _fields(key):
        return re.sub(r"(?=\d{4})", " ", key, count=1).capitalize()
    *others, last = [name.split(",")[0] for name in _fields(key)["author"].split(" and ")]
    return f"{', '.join(others)}{' and ' if others else ''}{last} {_fields(key).get('year', '')}".strip()


def reference(key: str) -> str:
    """The work as a line of a reference list, or "" when it is not known."""
    if key not in _entries():
        return ""
    field = _fields(key).get
    venue = next(filter(None, map(field, ("journal", "booktitle", "school", "publisher", "howpublished", "note"))), "")
    where = ", ".join(filter(None, (f"{venue} {field('volume', '')}".strip(), field("pages"))))
    parts = (field("author"), field("year"), field("title"), where, field("doi") and f"doi:{field('doi')}")
    return " ".join(part if part[-1] in ".?!" else f"{part}." for part in parts if part)
