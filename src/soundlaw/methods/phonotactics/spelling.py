"""Written words as segments: divided at spaces, by an orthography profile, by known segments, or as IPA."""

import unicodedata
from collections.abc import Callable, Collection

from soundlaw.model.corpus import Corpus, Profile, Word

BOUNDARY_MARKS = ("¦", "+", "-", "=", "_")
_PROSODY = str.maketrans("", "", "ˈˌ.")


def divided(corpus: Corpus, profile: Profile | None, known: Collection[str]) -> tuple[list[Word], bool]:
    """The words, and whether they had to be divided. A letter that fits no grapheme is a segment of its own, and
    so is a space between the words of a phrase."""
    if not (profile and corpus.spellings) and (
        corpus.is_spaced or (not profile and corpus.symbols <= {*known, *BOUNDARY_MARKS})
    ):
        return corpus.words, False
    graphemes: dict[str, Word] = profile.graphemes if profile else {segment: (segment,) for segment in known}
    divide = _by_graphemes(graphemes) if graphemes else _as_ipa()
    words = []
    for text in corpus.spellings if profile and corpus.spellings else corpus.texts:
        pieces = text.split()
        if all(piece in known for piece in pieces) and (len(pieces) > 1 or not profile):
            words.append(tuple(pieces))
        else:
            words.append(tuple(segment for piece in pieces for segment in (" ", *divide(piece)))[1:])
    return words, True


def _by_graphemes(graphemes: dict[str, Word]) -> Callable[[str], Word]:
    import segments

    graphemes = {"^": (), "$": (), **graphemes}
    tokenizer = segments.Tokenizer(segments.Profile(*({"Grapheme": grapheme} for grapheme in graphemes)))

    def divide(text: str) -> Word:
        tries = (tokenizer.transform(f"^{own}$", error=str) for own in (text, text.lower()))
        best = min(tries, key=lambda letters: sum(letter not in graphemes for letter in letters))
        return tuple(segment for letter in best for segment in graphemes.get(letter, (letter,)))

    return divide


def _as_ipa() -> Callable[[str], Word]:
    import segments

    tokenizer = segments.Tokenizer()
    return lambda text: tuple(unicodedata.normalize("NFC", tokenizer(text.translate(_PROSODY), ipa=True)).split())
