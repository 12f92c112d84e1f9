"""A corpus and test words over one alphabet, with what does not fit reported."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain

from soundlaw.methods.phonotactics.ipa import generated_features
from soundlaw.methods.phonotactics.spelling import BOUNDARY_MARKS, divided
from soundlaw.model.alphabet import Alphabet
from soundlaw.model.corpus import Corpus, Profile, Word
from soundlaw.model.features import MINUS, PLUS, Features
from soundlaw.model.findings import Finding, Rule, listed
from soundlaw.model.limits import Limit

UNKNOWN = Rule("corpus.unknown-segment", "error", "A word has a segment that the feature table lacks.")
LEFT_OUT = Rule("corpus.left-out", "warning", "Phrases, and words that the profile cannot spell, are left out.")
NO_SEGMENTS = Rule("corpus.no-segments", "error", "A word has no segments.")
SEGMENTS = Limit("segments", 250, "segments in the feature table", "Remove those that the language lacks.")
BOUNDARY, COPY = "¦", "X"
_MOST_LEFT_OUT = 0.25
_REMEDY = "Add its row, or mend the word, with a space between its segments."


@dataclass
class Text:
    """The rows of a file that are used, and their words."""

    source: Corpus
    words: list[Word]
    was_spelled: bool
    rows: list[int]

    @property
    def counts(self) -> list[float]:
        return [self.source.counts[row] for row in self.rows]

    @property
    def symbols(self) -> set[str]:
        return self.source.symbols if self.words is self.source.words else set(chain.from_iterable(self.words))

    def keep(self, kept: list[bool]) -> None:
        self.words = [word for word, is_kept in zip(self.words, kept, strict=True) if is_kept]
        self.rows = [row for row, is_kept in zip(self.rows, kept, strict=True) if is_kept]

    def replace(self, changes: dict[str, Word]) -> None:
        if any(changes.get(symbol, (symbol,)) != (symbol,) for symbol in self.symbols):
            self.words = [tuple(new for old in word for new in changes.get(old, (old,))) for word in self.words]


@dataclass
class Material:
    alphabet: Alphabet
    corpus: Text | None
    test: Text | None
    findings: list[Finding] = field(default_factory=list)


@dataclass(frozen=True)
class Reading:
    """`needed` are symbols that a grammar names. `copies` is a class: the second of two identical members of it,
    in one morpheme and with no other member between them, becomes the copy segment."""

    features: Features | None
    profile: Profile | None = None
    boundaries: bool = True
    copies: str | None = None
    needed: frozenset[str] = frozenset()
    names_features: bool = True


def prepare(corpus: Corpus | None, test: Corpus | None, reading: Reading) -> Material:
    learned, tested = (_text(given, reading) if given else None for given in (corpus, test))
    texts = [text for text in (learned, tested) if text]
    findings: list[Finding] = []
    if learned and learned.was_spelled:
        findings += _leave_out_unspellable(learned, reading)
    if tested and tested.was_spelled:
        tested.replace({" ": ()})
    features = reading.features or _features_for(texts, reading)
    marks = [mark for mark in BOUNDARY_MARKS if mark not in features.segments]
    is_marked = (reading.needed | (learned.symbols if learned else set())).intersection(marks)
    if reading.boundaries and is_marked and not Alphabet(features).boundaries:
        features = _with_symbol(features, marks[0], "mb", MINUS)
    alphabet = Alphabet(features)
    boundaries = alphabet.segments_of(alphabet.boundaries)
    changes: dict[str, Word] = dict.fromkeys(marks + boundaries, ())
    if reading.boundaries:
        changes = dict.fromkeys(marks, tuple(boundaries[:1]))
    for text in texts:
        text.replace(changes)
        findings += _misfits(text, alphabet, is_generated=not reading.features)
    if reading.copies:
        alphabet = _mark_copies(texts, alphabet, reading.copies)
    return Material(alphabet, learned, tested, findings)


def _text(corpus: Corpus, reading: Reading) -> Text:
    words, was_spelled = divided(corpus, reading.profile, reading.features.segments if reading.features else ())
    return Text(corpus, words, was_spelled, list(range(len(words))))


def _features_for(texts: list[Text], reading: Reading) -> Features:
    segments = sorted(reading.needed.union(*(text.symbols for text in texts)) - {*BOUNDARY_MARKS, " "})
    return generated_features(segments) if reading.names_features else Features((*segments,), (), ((),) * len(segments))


def _leave_out_unspellable(text: Text, reading: Reading) -> Iterator[Finding]:
    """When many words would go, the profile is at fault, and its gaps are errors."""
    strange = {" "}
    if reading.profile:
        spelled = {segment for segments in reading.profile.graphemes.values() for segment in segments}
        strange = text.symbols - spelled - {"+", BOUNDARY}
    kept = [strange.isdisjoint(word) for word in text.words]
    if 0 < kept.count(False) <= _MOST_LEFT_OUT * len(kept):
        first, marks = kept.index(False), listed(map(repr, sorted(strange & text.symbols)))
        message = f"{kept.count(False):,} of {len(kept):,} words are left out, since they have {marks}."
        remedy = "To keep them, split the phrases, and add any other marks to the profile."
        yield LEFT_OUT.at(text.source.file, message, line=text.source.lines[first], remedy=remedy)
        text.keep(kept)


def _with_symbol(features: Features, symbol: str, name: str, others: float | None) -> Features:
    """A new symbol that has only the plus of one feature, and is no morpheme boundary unless that feature is mb."""
    if name not in features.names:
        values = tuple((*row, others) for row in features.values)
        features = Features(features.segments, (*features.names, name), values)
    row = tuple(PLUS if own == name else MINUS if own == "mb" else None for own in features.names)
    return Features((*features.segments, symbol), features.names, (*features.values, row))


def _misfits(text: Text, alphabet: Alphabet, is_generated: bool) -> Iterator[Finding]:
    file, lines = text.source.file, text.source.lines
    if () in text.words:
        line = lines[text.rows[text.words.index(())]]
        yield NO_SEGMENTS.at(file, "The word has no segments.", line=line, remedy="Fill it in, or remove the line.")
    unknown = text.symbols - alphabet.codes.keys()
    counts: Counter[str] = Counter()
    firsts: dict[str, int] = {}
    for word, row in zip(text.words if unknown else (), text.rows, strict=False):
        for segment in unknown.intersection(word):
            counts[segment] += 1
            firsts.setdefault(segment, lines[row])
    lack = "PanPhon does not know the segment" if is_generated else "The feature table has no segment"
    remedy = "Write it in IPA, or give --features or --profile." if is_generated else _REMEDY
    for segment in sorted(counts, key=lambda own: (-counts[own], own))[:20]:
        message = f"{lack} {segment!r}."
        yield UNKNOWN.at(file, message, line=firsts[segment], value=segment, remedy=remedy, count=counts[segment])


def _mark_copies(texts: list[Text], alphabet: Alphabet, copies: str) -> Alphabet:
    members = set(alphabet.segments_of(alphabet.members(copies)))
    if "+copy" not in alphabet.values:
        symbol = COPY if COPY not in alphabet.codes else "copy"
        alphabet = Alphabet(_with_symbol(alphabet.features, symbol, "copy", None))
    copy, boundaries = alphabet.segments_of(alphabet.values["+copy"])[0], alphabet.segments_of(alphabet.boundaries)

    def marked(word: Word) -> Iterator[str]:
        last = None
        for segment in word:
            yield copy if segment == last else segment
            last = segment if segment in members else None if segment in boundaries else last

    for text in texts:
        text.words = [tuple(marked(word)) for word in text.words]
    return alphabet
