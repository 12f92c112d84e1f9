"""An orthography profile (Moran and Cysouw 2018): the segments for which each grapheme stands.

The longest grapheme that fits is taken, from left to right. `^` and `$` in a grapheme are the word's edges.
Without a column of segments, each grapheme stands for itself.
"""

from soundlaw.formats.schema import Column, Schema
from soundlaw.formats.source import Source
from soundlaw.formats.table import read_table
from soundlaw.model.columns import Columns
from soundlaw.model.corpus import Profile

EXAMPLE = ("profile.csv", "Grapheme,IPA\na,a\nn,n\nng,ŋ\nx,k s\nh,NULL\n")
SCHEMA = Schema(
    (
        Column("grapheme", "One or more letters.", aliases=("graphemes", "letter", "spelling", "orthography")),
        Column(
            "ipa",
            "Segments with spaces between them. `NULL` or nothing drops the grapheme.",
            aliases=("segments", "segment", "mapping", "bipa", "clts", "phoneme", "sound"),
            required=False,
            nullable=True,
        ),
    ),
    key=("grapheme",),
)


def read(source: Source) -> Profile:
    records = read_table(source, SCHEMA)
    sounds = records.columns.get("ipa", records["grapheme"])
    pairs = zip(records["grapheme"], sounds, strict=True)
    return Profile({grapheme: () if own in (None, "NULL") else tuple(own.split()) for grapheme, own in pairs})


def tabulate(profile: Profile) -> Columns:
    sounds = [" ".join(segments) or "NULL" for segments in profile.graphemes.values()]
    return {"grapheme": list(profile.graphemes), "ipa": sounds}
