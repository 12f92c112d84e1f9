"""The XML lists of the Austronesian Basic Vocabulary Database, as Lexibank keeps them under `raw/`."""

import re
import unicodedata
from collections import Counter
from dataclasses import replace
from xml.parsers import expat

from soundlaw.formats.schema import Column, Schema
from soundlaw.formats.source import Source
from soundlaw.formats.table import read_table
from soundlaw.model.findings import Rule
from soundlaw.model.wordlist import Concepts, Languages, Wordlist, wordlist_of

NOT_ABVD = Rule("wordlist.abvd", "error", "An XML file is not a run of ABVD records.")
_REMEDY = "Give a list as the ABVD exports it, or save the words as CSV."
_WORD_FIELDS = ("id", "word_id", "word", "item")
_CONCEPTS = Schema((Column("id", "The word_id, then _ and a name."), Column("name", "The concept's name.")))


def clean(item: str) -> str:
    """The form of an item: square brackets and stray punctuation go, and round brackets stay."""
    return re.sub(r"\[[^\]]*\]\s*", "", item).strip().strip(" -,;.")


def read_abvd(source: Source) -> Wordlist:
    """One list, or those in the same folder that the option `lists` names."""
    entries = [entry.partition("=") for entry in str(source.options.get("lists", "")).split(",") if entry.strip()]
    lists = [(source.sibling(f"{key.strip()}.xml"), name.strip()) for key, _, name in entries] or [(source, "")]
    languages = Languages([], [], [])
    words: list[tuple[str, int, dict[str, str]]] = []
    for file, name in lists:
        records = _records(file, nfc=bool(source.options.get("nfc", True)))
        about = records[0][1] if records else {}
        if not about.get("id") or not about.get("language") or about["id"] in languages.ids:
            raise file.fail(NOT_ABVD, "The first record does not name a new language.", line=1, remedy=_REMEDY)
        languages.ids.append(about["id"])
        languages.names.append(name or about["language"])
        languages.glottocodes.append(about.get("glottocode", ""))
        words += [(about["id"], line, record) for line, record in records[1:] if _is_word(record)]
    if not words:
        raise source.fail(NOT_ABVD, "There are no words.", line=1, remedy=_REMEDY)
    return replace(_wordlist(words, _listed_concepts(source)), languages=languages, file=source.name)


def _listed_concepts(source: Source) -> dict[str, tuple[str, str]]:
    """Lexibank's id and name for each word_id, from the table that the option `concepts` names."""
    if "concepts" not in source.options:
        return {}
    table = read_table(source.sibling(str(source.options["concepts"])), _CONCEPTS)
    return {key.partition("_")[0]: (key, name) for key, name in zip(table["id"], table["name"], strict=True)}


def _wordlist(words: list[tuple[str, int, dict[str, str]]], listed: dict[str, tuple[str, str]]) -> Wordlist:
    languages, lines, records = map(list, zip(*words, strict=True))
    named = [listed.get(record["word_id"], (record["word_id"], record["word"])) for record in records]
    concepts, names = [key for key, _ in named], dict(named)
    seen: Counter[tuple[str, str]] = Counter()
    ids = []
    for slot in zip(languages, concepts, strict=True):
        seen[slot] += 1
        ids.append("-".join((*slot, str(seen[slot]))))
    wordlist = wordlist_of(
        languages,
        concepts,
        [clean(record["item"]) or record["item"] for record in records],
        ids=ids,
        values=[record["item"] for record in records],
        cognates=[tuple(re.findall(r"[^,\s]+", record.get("cognacy", ""))) for record in records],
        loans=[True if record.get("loan") else None for record in records],
        lines=lines,
    )
    return replace(wordlist, concepts=Concepts(list(names), list(names.values()), [""] * len(names), [""] * len(names)))


def _is_word(record: dict[str, str]) -> bool:
    """The codes s and x mark a word that does not have this meaning."""
    is_whole = all(record.get(field) for field in _WORD_FIELDS)
    return is_whole and record["item"] != "-" and record.get("cognacy", "").lower() not in ("s", "x")


def _records(source: Source, *, nfc: bool) -> list[tuple[int, dict[str, str]]]:
    """Each record's line and its trimmed fields."""
    records: list[tuple[int, dict[str, str]]] = []
    pieces: list[str] = []
    parser = expat.ParserCreate()

    def start(tag: str, _: object) -> None:
        pieces.clear()
        if tag == "record":
            records.append((parser.CurrentLineNumber, {}))

    def end(tag: str) -> None:
        if records:
            text = "".join(pieces).strip()
            records[-1][1].setdefault(tag, unicodedata.normalize("NFC", text) if nfc else text)

    parser.StartElementHandler, parser.EndElementHandler, parser.CharacterDataHandler = start, end, pieces.append
    # The records have no root. Inside ours, a file cannot declare entities either.
    text = re.sub(r"^<\?xml[^>]*>", "", source.decode(source.read_bytes()))
    try:
        parser.Parse(f"<list>{text}</list>", True)
    except expat.ExpatError as error:
        message = f"This is not XML: {expat.ErrorString(error.code)}."
        raise source.fail(NOT_ABVD, message, line=error.lineno, remedy=_REMEDY) from error
    return records
