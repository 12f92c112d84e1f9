"""What speakers made of test words: a rating or an accuracy for each item, higher for a better word.

Rows are matched to the test words by spelling. If the spellings differ and there are as many rows as test words, they
are matched by position. A file of words and ratings needs no header.
"""

from soundlaw.formats import labels
from soundlaw.formats.schema import Column, Schema
from soundlaw.formats.source import Source
from soundlaw.formats.table import read_table
from soundlaw.model.columns import Columns
from soundlaw.model.corpus import Corpus, Judgments

EXAMPLE = ("ratings.csv", "word,rating,condition\np a t a,4.5,legal\nt a m a,4.1,legal\np t a,1.7,illegal\n")
OPTIONS = labels.OPTIONS
SCHEMA = Schema(
    (
        Column(
            "word",
            "The item.",
            aliases=("segments", "words", "form", "ipa", "onset", "item", "stimulus", "ortho"),
            required=False,
        ),
        Column(
            "rating",
            "The judgment. An item without one is left out of the correlations.",
            "number",
            (
                *("ratings", "mean rating", "likert rating", "likert", "judgment", "judgement", "acceptability"),
                *("human accuracy", "accuracy", "response", "mean", "score"),
            ),
            nullable=True,
        ),
        Column(
            "group", "Each group has its own correlations.", "text", ("experiment", "study"), False, True, is_name=True
        ),
        Column(
            "condition",
            "The kind of item.",
            "text",
            ("plotname", "attestedness", "type", "label"),
            False,
            True,
            is_name=True,
        ),
    ),
    headerless=("word", "rating"),
)


def read(source: Source) -> Judgments:
    records = read_table(source, SCHEMA)
    words, groups, conditions = ([cell or "" for cell in records[name]] for name in ("word", "group", "condition"))
    items = Corpus(words, [1] * len(words), conditions, records.lines, source.name)
    return Judgments(items, records["rating"], groups, conditions)


def tabulate(judgments: Judgments) -> Columns:
    words = {"word": judgments.items.texts} if any(judgments.items.texts) else {}
    return {**words, "rating": judgments.ratings, "group": judgments.groups, "condition": judgments.conditions}
