"""Settings, checks and tables that the runners on wordlists share."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from soundlaw.contract.context import EXACT, Table
from soundlaw.contract.settings import Input
from soundlaw.model.findings import Finding, Rule, nearest
from soundlaw.model.limits import Limit

if TYPE_CHECKING:
    import numpy as np

    from soundlaw.methods.lexicon.words import Words
    from soundlaw.model.wordlist import Wordlist

LANGUAGE = Rule("lexicon.language", "error", "A setting names a language that the wordlist has no words of.")
NO_FORMS = Rule("lexicon.no-forms", "error", "The wordlist has cognate sets, but not the words themselves.")
WORDS = Limit("ranked-words", 1_000_000, "words", "Keep fewer languages with --where.")
PAIRS = Limit("word-pairs", 500_000_000, "pairs of words for the same concept", "Keep fewer languages with --where.")
WORD_LENGTH = Limit("ranked-word-length", 1000, "characters in one word", "Check the file for a missing quote.")

WORD_KEYS = ("form_id", "language")
WORD_COLUMNS = {"meaning": EXACT, "form": EXACT}
ROC = Table(
    "Each model's ROC curve on held-out words, averaged over the languages.",
    keys=("model", "false_positives"),
    values={"true_positives": 0.02},
)
DENDROGRAM = Table(
    "Ward's tree of the 50 words that rank highest, by edit distance: its leaves, then each merge of two nodes.",
    keys=("node",),
    values={"label": EXACT, "left": EXACT, "right": EXACT, "height": 1e-6},
)


def check_forms(words: Input) -> Iterator[Finding]:
    if words.value.headers and not words.value.headers.keys() & {"forms", "values", "segments"}:
        remedy = "Add the words, or say which column has them: --column form=HEADER."
        yield NO_FORMS.at(words.file, "There are no word forms to measure.", remedy=remedy)


def check_languages(words: Input, names: Sequence[str]) -> Iterator[Finding]:
    wordlist = words.value
    for name in names:
        if not set(wordlist.find_languages(name)).intersection(wordlist.forms.languages):
            remedy = nearest(name, wordlist.languages.names)
            yield LANGUAGE.at(words.file, f"There are no words of {name!r}.", value=name, remedy=remedy)


def in_languages(wordlist: "Wordlist", names: Sequence[str]) -> list[bool]:
    """Whether each word is of one of these languages."""
    ids = {key for name in names for key in wordlist.find_languages(name)}
    return [key in ids for key in wordlist.forms.languages]


def gathered(*inputs: Input | None) -> "tuple[Words, list[np.ndarray]]":
    """The words of the inputs that are given, and for each input a mask of its own."""
    import numpy as np

    from soundlaw.methods.lexicon.words import gather

    wordlists = [given.value for given in inputs if given]
    sizes = [len(given.value.forms) if given else 0 for given in inputs]
    WORDS.check(sum(sizes))
    for wordlist in wordlists:
        WORD_LENGTH.check(max(map(len, wordlist.forms.forms)))
        PAIRS.check(sum(count**2 for concept, count in Counter(wordlist.forms.concepts).items() if concept))
    origin = np.repeat(range(len(inputs)), sizes)
    return gather(wordlists), [origin == number for number in range(len(inputs))]
