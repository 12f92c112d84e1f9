"""A feature table for IPA segments, from PanPhon (Mortensen and others 2016)."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from typing import Any

from soundlaw.model.errors import require
from soundlaw.model.features import MINUS, PLUS, Features

_SPELLINGS = str.maketrans(
    {"g": "ɡ", "ε": "ɛ", ":": "ː", "'": "ʼ", "’": "ʼ", "ʱ": "ʰ", "ʧ": "tʃ", "ʤ": "dʒ", "ʦ": "ts", "ʣ": "dz"}
    | {"ɿ": "z̩", "ʅ": "ʐ̩", "ʮ": "z̩ʷ", "ʯ": "ʐ̩ʷ", "ȵ": "ɲ"}  # As sinologists write them.
)
_TONES = dict(zip("⁰¹²³⁴⁵˩˨˧˦˥", "01234512345", strict=True))
_COMMON_WORDS = {"combining", "modifier", "letter", "small", "accent", "superscript", "latin"}
_TIE = "\u0361"
# Fully binary features give thousands of natural classes, most of them unnatural. So some features have only a plus,
# and some have a minus only where another value holds.
_PRIVATIVE = {"delrel", "lat", "nas", "strid", "cor", "lab", "velaric", "distr", "round", "sg", "cg"}
_MINUS_ONLY_WITH = {"ant": ("cor", 1), "voi": ("son", -1), "cont": ("cons", 1), "long": ("syl", 1)}
_MINUS_ONLY_WITH |= dict.fromkeys(("hi", "lo", "back", "tense"), ("syl", 1))


@cache
def _table() -> Any:
    return require("panphon", "ipa", "It is used only when there is no table of --features. ").FeatureTable()


def _lookup(text: str) -> Any:
    """CLTS writes affricates without their tie bar."""
    return _table().fts(text) or _table().fts(text[:1] + _TIE + text[1:])


def _analysed(segment: str) -> tuple[Any, list[str]] | None:
    """PanPhon's values for as much of a segment as it knows, and a feature's name for each thing left over."""
    # CLTS writes a source's letter before a slash.
    text = unicodedata.normalize("NFD", (segment.rpartition("/")[2] or segment).translate(_SPELLINGS))
    if set(text) <= set(_TONES):
        return defaultdict(int), ["tone", "tone" + text.translate(str.maketrans(_TONES))]
    if values := _lookup(text):
        return values, []
    start = next((place for place, sign in enumerate(text) if _is_letter(sign)), len(text))
    known, left_over = text[start : start + 1], [f"pre_{_name(sign)}" for sign in text[:start]]
    if not known or not _lookup(known) or not all(map(_is_mark, text[:start])):
        return None
    for sign in text[start + 1 :].replace(_TIE, ""):
        if _lookup(known + sign):
            known += sign
        elif _is_letter(sign) and _lookup(sign):
            left_over += ["contour", f"to_{sign}"]
        elif _is_mark(sign):
            left_over.append(_name(sign))
        else:
            return None
    return _lookup(known), left_over


def _is_letter(sign: str) -> bool:
    return unicodedata.category(sign) in ("Ll", "Lo")


def _is_mark(sign: str) -> bool:
    return unicodedata.category(sign) in ("Mn", "Lm", "Sk")


def _name(mark: str) -> str:
    """Unicode's name without its common words: acute, half_triangular_colon."""
    words = re.findall(r"\w+", unicodedata.name(mark, f"u{ord(mark):x}").lower())
    return "_".join(word for word in words if word not in _COMMON_WORDS)


def generated_features(segments: Iterable[str]) -> Features:
    """A row for each of the segments whose letters PanPhon knows."""
    found = {segment: analysis for segment in segments if (analysis := _analysed(segment))}
    for group in _features(found).alike():
        for segment in group:
            found[segment][1].append("is_" + "".join(own if _is_letter(own) else f"_{_name(own)}" for own in segment))
    return _features(found)


def _features(found: dict[str, tuple[Any, list[str]]]) -> Features:
    names, added = _table().names, sorted({name for _, left_over in found.values() for name in left_over})
    rows = (
        (*(_value(values, name) for name in names), *(PLUS if name in left_over else None for name in added))
        for values, left_over in found.values()
    )
    return Features(tuple(found), (*names, *added), tuple(rows))


def _value(values: Any, name: str) -> float | None:
    if values[name] == 1:
        return PLUS
    other, needed = _MINUS_ONLY_WITH.get(name, (name, -1))
    return MINUS if values[name] == -1 and name not in _PRIVATIVE and values[other] == needed else None
