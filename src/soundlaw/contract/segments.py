"""The check, for runners that take forms and features, that the one covers the other."""

from collections.abc import Iterator, Sequence

from soundlaw.contract.settings import Input
from soundlaw.model.findings import Finding, Rule
from soundlaw.model.segmenter import Segmenter

NO_FEATURES = Rule("forms.unknown-segment", "error", "A form has a segment that the feature table lacks.")


def missing_segments(
    file: str, rows: Sequence[Sequence[str]], lines: Sequence[int], features: Input
) -> Iterator[Finding]:
    """`rows` has the forms on each of the file's `lines`."""
    known = set(features.value.segments)
    split = Segmenter((form for row in rows for form in row), known).split
    remedy = f"Add it to {features.file}, or correct the form."
    for row, line in zip(rows, lines, strict=True):
        for segment in dict.fromkeys(segment for form in row for segment in split(form) if segment not in known):
            message = f"The segment {segment!r} has no features."
            yield NO_FEATURES.at(file, message, line=line, value=segment, remedy=remedy)
