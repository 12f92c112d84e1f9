"""What the shape features need to know about a family's spelling, one fact to a row.

| Role | Letters |
| --- | --- |
| `vowel` | One character. Every other letter is a consonant. |
| `glottal` | A way to write the glottal stop. |
| `nasal-cluster` | A nasal and what follows it, as they are spelt. |
| `respelled-nasal-cluster` | The same, once digraphs are replaced. |
| `prefix` | A common prefix. |
| `initial` | A first letter that gets its own feature. `other` places the feature of all the rest. |
| `digraph` | Letters that stand for one `sound`, in one `language` or in all. They are replaced in the rows' order. |

A cell may hold several entries, separated by spaces or commas. A role that is left out is worked out from the words.
"""

import re
from typing import Any

from soundlaw.formats.schema import Column, Schema
from soundlaw.formats.source import Source
from soundlaw.formats.table import BAD_CELL, read_table
from soundlaw.model.profile import OTHER_INITIAL, Digraph, Spelling

_ROLES = ("vowel", "glottal", "nasal-cluster", "respelled-nasal-cluster", "prefix", "initial")

EXAMPLE = ("spelling.csv", "role,letters,sound\nvowel,a e i o u,\nprefix,ma pa,\ndigraph,ng,ŋ\n")
SCHEMA = Schema(
    (
        Column("role", "What the letters are.", aliases=("type", "class"), choices=(*_ROLES, "digraph")),
        Column("letters", "One entry, or several separated by spaces.", aliases=("value", "values", "spelling")),
        Column("sound", "What a digraph is replaced with.", aliases=("ipa",), required=False, nullable=True),
        Column("language", "The one language in which a digraph holds.", required=False, nullable=True),
    )
)


def read(source: Source) -> Spelling:
    records = read_table(source, SCHEMA)
    entries: dict[str, dict[str, None]] = {role: {} for role in _ROLES}
    digraphs = []
    rows = zip(*(records[column.name] for column in SCHEMA.columns), records.lines, strict=True)
    for role, cell, sound, language, line in rows:
        place: dict[str, Any] = {"line": line, "column": records.headers["letters"], "value": cell}
        for letters in re.findall(r"[^\s,;-]+", cell.lower()):
            if role == "digraph" and not sound:
                source.report(BAD_CELL, f"{letters!r} has no sound.", remedy="Give it in a column `sound`.", **place)
            elif role == "digraph":
                digraphs.append(Digraph(letters, sound.lower(), language or ""))
            elif len(letters) > 1 and (role == "vowel" or (role == "initial" and letters != OTHER_INITIAL)):
                remedy = "Separate the characters with spaces, and leave out combining marks."
                source.report(BAD_CELL, f"{letters!r} is more than one character.", remedy=remedy, **place)
            else:
                entries[role][letters] = None
    vowels, glottals, clusters, respelled, prefixes, initials = map(tuple, entries.values())
    return Spelling(vowels, glottals, clusters, respelled, prefixes, initials, tuple(digraphs))
