"""The shape of a word, as Amien and Gunawan (2026) measure it."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import groupby, product

from soundlaw.methods.lexicon.words import VOWELS
from soundlaw.model.profile import OTHER_INITIAL, Spelling

_REDUPLICATION = re.compile(r"-|(.{2,3})\1")
_GLOTTALS = ("ʔ", "'", "’", "ʼ")
_NASALS, _OBSTRUENTS = "mnɲŋ", "pbtdcjkgɡq"
_INFERRED_INITIALS, _INFERRED_PREFIXES = 7, 9


def completed(spelling: Spelling, forms: Sequence[str]) -> Spelling:
    """The spelling with what it leaves out taken from the forms: their vowel letters and commonest beginnings."""
    lower = [form.lower() for form in forms]
    vowels = sorted(letter for letter in set("".join(lower)) if unicodedata.normalize("NFD", letter)[0] in VOWELS)
    clusters = tuple(map("".join, product(_NASALS, _OBSTRUENTS)))
    initials = spelling.initials or _commonest((form[:1] for form in lower), _INFERRED_INITIALS)
    return replace(
        spelling,
        vowels=spelling.vowels or tuple(vowels),
        glottals=spelling.glottals or _GLOTTALS,
        nasal_clusters=spelling.nasal_clusters or clusters,
        respelled_nasal_clusters=spelling.respelled_nasal_clusters or clusters,
        prefixes=spelling.prefixes or _commonest((form[:2] for form in lower if form[3:]), _INFERRED_PREFIXES),
        initials=tuple(dict.fromkeys((*initials, OTHER_INITIAL))),
    )


def respell(form: str, language: str, spelling: Spelling) -> str:
    """In lower case, with one symbol for each digraph."""
    form = form.lower()
    for digraph in spelling.digraphs:
        if digraph.language.casefold() in ("", language.casefold()):
            form = form.replace(digraph.letters, digraph.sound)
    return form


def measures(spelling: Spelling, *, respelled: bool) -> dict[str, Callable[[str], float]]:
    """Each numeric feature of a form in lower case, by name."""
    vowels = frozenset(spelling.vowels)
    nasal_clusters = spelling.respelled_nasal_clusters if respelled else spelling.nasal_clusters

    def count_vowels(form: str) -> int:
        return sum(letter in vowels for letter in form)

    return {
        "length": len,
        "vowels": count_vowels,
        "vowel-ratio": lambda form: round(count_vowels(form) / max(len(form), 1), 4),
        "final-vowel": lambda form: form[-1:] in vowels,
        "glottal": lambda form: any(glottal in form for glottal in spelling.glottals),
        "nasal-cluster": lambda form: any(cluster in form for cluster in nasal_clusters),
        "reduplication": lambda form: bool(_REDUPLICATION.search(form)),
        "clusters": lambda form: _runs((letter.isalpha() and letter not in vowels for letter in form), 2),
        "prefix": lambda form: form.startswith(spelling.prefixes),
        "syllables": lambda form: max(1, _runs((letter in vowels for letter in form), 1)),
    }


def initial(form: str, spelling: Spelling) -> str:
    return form[:1] if form[:1] in spelling.initials else OTHER_INITIAL


def _runs(marks: Iterable[bool], shortest: int) -> int:
    return sum(marked and len(list(run)) >= shortest for marked, run in groupby(marks))


def _commonest(texts: Iterable[str], count: int) -> tuple[str, ...]:
    counts = Counter(texts)
    return tuple(sorted(counts, key=lambda text: (-counts[text], text))[:count])
