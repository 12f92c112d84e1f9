"""The forms of one file as sequences of segments."""

from collections.abc import Collection, Iterable

from soundlaw.model.rewrite import Alphabet

Word = tuple[str, ...]


class Segmenter:
    """Splits at spaces if any of the forms has one, and otherwise into the symbols of the inventory."""

    def __init__(self, forms: Iterable[str], inventory: Collection[str] = ()) -> None:
        self._separator = " " if any(" " in form for form in forms) else ""
        self._split = str.split if self._separator else Alphabet(frozenset(inventory)).symbol.findall

    def split(self, form: str) -> Word:
        return tuple(self._split(form))

    def join(self, word: Word) -> str:
        return self._separator.join(word)
