"""A dataset's words against its own feature tables."""

from collections.abc import Iterator, Sequence

from soundlaw.catalogue.inputs import Loaded
from soundlaw.methods.phonotactics.material import Reading, prepare
from soundlaw.model.findings import Finding


def check_segments(resources: Sequence[Loaded]) -> Iterator[Finding]:
    """Each list of segmented words must fit one of the tables. Spelled words are checked by the experiments that
    use them, which say what profile applies."""
    tables = [own.value for own in resources if own.kind == "features" and own.value]
    for corpus in (own.value for own in resources if own.kind == "corpus" and own.value):
        if tables and corpus.is_spaced:
            _, nearest = min((len(corpus.symbols.difference(own.segments)), place) for place, own in enumerate(tables))
            yield from prepare(corpus, None, Reading(tables[nearest])).findings
