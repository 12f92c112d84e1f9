"""The forms of one file as sequences of segments."""

from collections.abc import Collection, Iterable

from soundlaw.model.rewrite import Alphabet

Word = tuple[str, ...]


class Segmenter:
    """Splits a form at its spaces, or else into the symbols of the inventory. With no inventory, a form without
    spaces among forms that have them is one segment."""

    def __init__(self, forms: Iterable[str], inventory: Collection[str] = ()) -> None:
        self._separator = " " if any(" " in form for form in forms) else ""
        self._symbols = (
            str.split if self._separator and not inventory else Alphabet(frozenset(inventory)).symbol.findall
        )

    def split(self, form: str) -> Word:
        return tuple(form.split() if " " in form else self._symbols(form))

    def join(self, word: Word) -> str:
        return self._separator.join(word)
