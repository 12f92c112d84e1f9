"""Which language each tip of a tree is."""

import difflib
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from soundlaw.model.wordlist import Languages

_GLOTTOCODE = re.compile(r"\b[a-z0-9]{4}\d{4}\b")


class LanguageFinder:
    """Finds languages by id, then name, then Glottocode: first as written, then by letters and digits alone."""

    def __init__(self, languages: Languages, aliases: Mapping[str, Sequence[str]], table: Mapping[str, str]) -> None:
        self.aliases, self.table = aliases, table
        self.indexes = [
            (fold, _index(map(fold, texts), languages.ids))
            for fold in (str, _folded)
            for texts in (languages.ids, languages.names, languages.glottocodes)
        ]

    def find(self, label: str) -> list[str]:
        """The ids that a label may mean. Several are an ambiguity."""
        own = [label, *self.aliases.get(label, ()), *_GLOTTOCODE.findall(label)]
        for name in [self.table[label]] if label in self.table else own:
            for fold, index in self.indexes:
                if found := index.get(fold(name)):
                    return found
        return []

    def match(self, labels: Iterable[str]) -> dict[str, list[str]]:
        """As `find`, but where a label has several languages, those that another label has to itself drop out."""
        found = {label: self.find(label) for label in labels}
        claimed = {languages[0] for languages in found.values() if len(languages) == 1}
        return {label: [key for key in own if key not in claimed] or own for label, own in found.items()}


def near_names(label: str, names: Mapping[str, str]) -> list[str]:
    """Of the names (by id), those that a label shortens or extends, or else nearly spells."""
    own = _folded(label)
    known = {_folded(text): name for key, name in names.items() for text in (key, name)}
    begun = [text for text in known if min(len(text), len(own)) > 2 and (text.startswith(own) or own.startswith(text))]
    return list(dict.fromkeys(known[text] for text in begun or difflib.get_close_matches(own, known, cutoff=0.7)))[:3]


def _index(texts: Iterable[str], ids: Sequence[str]) -> dict[str, list[str]]:
    index = defaultdict(list)
    for text, key in zip(texts, ids, strict=True):
        if text:
            index[text].append(key)
    return index


def _folded(name: str) -> str:
    """Tree programs drop or replace spaces, punctuation and accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name).casefold()))
