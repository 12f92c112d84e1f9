"""A dataset's tables as text, each parsed when it is first asked for."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from soundlaw.formats.cldf.metadata import read_metadata
from soundlaw.formats.cldf.table import read_table
from soundlaw.formats.source import Source
from soundlaw.model.wordlist import TextColumns


class LazyTables(Mapping[str, TextColumns]):
    """By file name. It holds the bytes that `source` has read and no csvw object, so it can go to another process."""

    def __init__(self, source: Source, urls: Iterable[str]) -> None:
        self._source = replace(source, findings=[])
        self._parsed: dict[str, TextColumns | None] = dict.fromkeys(urls)

    def __getitem__(self, url: str) -> TextColumns:
        if (parsed := self._parsed[url]) is None:
            metadata = read_metadata(source := replace(self._source, findings=[]))
            schema = next(schema for schema in metadata.tables if schema.url == url)
            table = read_table(metadata, schema, normalise=True)
            source.stop_on_errors()
            parsed = self._parsed[url] = {name: table.named_texts(name) for name in table.cells} if table else {}
        return parsed

    def __contains__(self, url: object) -> bool:
        return url in self._parsed

    def __iter__(self) -> Iterator[str]:
        return iter(self._parsed)

    def __len__(self) -> int:
        return len(self._parsed)
