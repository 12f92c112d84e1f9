"""A feature table for IPA segments, from PanPhon (Mortensen and others 2016)."""

import unicodedata
from collections.abc import Iterable
from functools import cache
from typing import Any

from soundlaw.model.errors import require
from soundlaw.model.features import MINUS, PLUS, Features

_SPELLINGS = str.maketrans({"g": "ɡ", ":": "ː", "'": "ʼ", "’": "ʼ", "ʧ": "tʃ", "ʤ": "dʒ", "ʦ": "ts", "ʣ": "dz"})
_TIE = "\u0361"
# Fully binary features give thousands of natural classes, most of them unnatural. So some features have only a plus,
# and some have a minus only where another value holds.
_PRIVATIVE = {"delrel", "lat", "nas", "strid", "cor", "lab", "velaric", "distr", "round", "sg", "cg"}
_MINUS_ONLY_WITH = {"ant": ("cor", 1), "voi": ("son", -1), "cont": ("cons", 1), "long": ("syl", 1)}
_MINUS_ONLY_WITH |= dict.fromkeys(("hi", "lo", "back", "tense"), ("syl", 1))


@cache
def _table() -> Any:
    return require("panphon", "ipa", "It is used only when there is no table of --features. ").FeatureTable()


def _lookup(segment: str) -> Any:
    """CLTS writes a source's letter before a slash, and affricates without their tie bar."""
    text = unicodedata.normalize("NFD", (segment.rpartition("/")[2] or segment).translate(_SPELLINGS))
    return _table().fts(text) or _table().fts(text[:1] + _TIE + text[1:])


def generated_features(segments: Iterable[str]) -> Features:
    """A row for each of the segments that PanPhon knows."""
    found = {segment: values for segment in segments if (values := _lookup(segment))}
    names = tuple(_table().names)
    return Features(tuple(found), names, tuple(tuple(_value(own, name) for name in names) for own in found.values()))


def _value(values: Any, name: str) -> float | None:
    if values[name] == 1:
        return PLUS
    other, needed = _MINUS_ONLY_WITH.get(name, (name, -1))
    return MINUS if values[name] == -1 and name not in _PRIVATIVE and values[other] == needed else None
