"""Adds the CLDF rules to what a kind's reader found."""

from soundlaw.formats.cldf.locate import datasets_at, peek
from soundlaw.formats.source import Source
from soundlaw.model.findings import Finding, has_errors

_COMPONENTS = {"wordlist": b"#FormTable", "corpus": b"#FormTable", "tree": b"#TreeTable"}


def with_cldf_rules(kind: str, source: Source, found: list[Finding], *, fetch: bool) -> list[Finding]:
    """Where the rules find errors they stand alone, since the reader's would only repeat them."""
    datasets = datasets_at(source) if kind == "cldf" or kind in _COMPONENTS else []
    if kind in _COMPONENTS:
        # For these kinds a lone forms.csv is a spreadsheet like any other.
        datasets = [file for file in datasets if file.path.suffix == ".json" and _COMPONENTS[kind] in peek(file)]
    if not datasets:
        return found
    from soundlaw.validation.cldf.dataset import check_cldf

    checked = [finding for dataset in datasets for finding in check_cldf(dataset, fetch=fetch)]
    return checked if has_errors(checked) else checked + found
