"""Writes a `Wordlist`, with any trees, as a CLDF Wordlist."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from soundlaw.formats.cldf.locate import GLOTTOCODE, NAMESPACE, NEWICK_TYPE
from soundlaw.formats.json_file import write_json
from soundlaw.formats.newick import read_newick, write_newick
from soundlaw.formats.source import Source
from soundlaw.formats.table import write_csv
from soundlaw.model.columns import Columns
from soundlaw.model.errors import SoundlawError
from soundlaw.model.findings import nearest
from soundlaw.model.tree import Tree
from soundlaw.model.wordlist import Concepts, Forms, Languages, TextColumns, Wordlist, is_numbered_by_concept

METADATA = "cldf-metadata.json"
_TREES = "trees.nwk"


@dataclass
class _Sheet:
    """A table being built: its cells, and its columns' descriptions."""

    url: str
    component: str
    cells: Columns = field(default_factory=dict)
    columns: list[dict[str, Any]] = field(default_factory=list)
    references: dict[str, str] = field(default_factory=dict)

    def add(self, name: str, term: str | None, cells: Sequence[Any], **properties: Any) -> None:
        self.cells[name] = list(cells)
        role = {"propertyUrl": NAMESPACE + term} if term else {}
        self.columns.append({"name": name, **role, "datatype": "string", **properties})

    def add_if_filled(self, name: str, term: str | None, cells: Sequence[Any], **properties: Any) -> None:
        if any(cell not in ("", None) for cell in cells):
            self.add(name, term, cells, **properties)

    def add_reference(self, name: str, term: str, cells: Sequence[str], url: str) -> None:
        self.add(name, term, cells, required=all(cells))
        self.references[name] = url

    def add_others(self, columns: TextColumns) -> None:
        for name, cells in columns.items():
            while name in self.cells:
                name += "_"
            self.cells[name] = cells
            # CSVW allows any title, but few characters in a name.
            self.columns.append({"name" if re.fullmatch(r"[A-Za-z]\w*", name, re.ASCII) else "titles": name})

    def description(self) -> dict[str, Any]:
        keys = [
            {"columnReference": name, "reference": {"resource": url, "columnReference": "ID"}}
            for name, url in self.references.items()
        ]
        schema = {"columns": self.columns, "primaryKey": "ID", **({"foreignKeys": keys} if keys else {})}
        return {"url": self.url, "dc:conformsTo": NAMESPACE + self.component, "tableSchema": schema}


def write_wordlist(
    wordlist: Wordlist,
    *,
    title: str = "",
    licence: str = "",
    citation: str = "",
    trees: Mapping[str, Tree | str] | None = None,
) -> dict[str, bytes]:
    """The dataset's files by name, the metadata first. `trees` are values or Newick, by name.

    An id that CLDF does not allow is respelt, and stays as the row's name or else in an `Original_ID` column.
    `wordlist.tables` is not written, apart from the cognate sets and loan flags that the forms hold.
    """
    languages, concepts, forms = wordlist.languages, wordlist.concepts, wordlist.forms
    concepts = concepts.take([row for row, key in enumerate(concepts.ids) if key])
    parsed = {name: _parsed(tree) for name, tree in (trees or {}).items()}
    languages, labels = _with_nodes(languages, wordlist, parsed)
    language_ids, concept_ids = _portable(languages.ids, "language"), _portable(concepts.ids, "concept")
    form_ids = _portable(forms.ids, "form")
    sheets = [
        _form_sheet(forms, form_ids, language_ids, concept_ids),
        _language_sheet(languages, language_ids),
        _concept_sheet(concepts, concept_ids),
        *_cognate_sheets(forms, form_ids),
        *_tree_sheets(list(parsed)),
    ]
    about = {"dc:title": title, "dc:license": licence, "dc:bibliographicCitation": citation}
    metadata = {
        "@context": ["http://www.w3.org/ns/csvw", {"@language": "en"}],
        "dc:conformsTo": NAMESPACE + "Wordlist",
        **{key: text for key, text in about.items() if text},
        "dialect": {"commentPrefix": None},
        "tables": [sheet.description() for sheet in sheets],
    }
    files = {METADATA: write_json(metadata), **{sheet.url: write_csv(sheet.cells) for sheet in sheets}}
    if parsed:
        renamed = (
            replace(tree, names=tuple(name and language_ids[labels[name]] for name in tree.names))
            for tree in parsed.values()
        )
        files[_TREES] = "".join(write_newick(tree) + "\n" for tree in renamed).encode()
    return files


def with_global_sets(wordlist: Wordlist) -> Wordlist:
    """In CLDF a set's id holds across concepts, so labels that start afresh in each get their concept before them."""
    forms, concepts = wordlist.forms, _portable(wordlist.concepts.ids, "concept")
    changed: dict[str, Any] = {}
    for name in ("cognates", "partial_cognates"):
        coded = list(zip(forms.concepts, getattr(forms, name), strict=True))
        pairs = {(concept, label) for concept, labels in coded for label in labels}
        if is_numbered_by_concept(Counter(label for _, label in pairs), len({concept for concept, _ in pairs})):
            changed[name] = [tuple(f"{concepts[key]}-{label}" for label in labels) for key, labels in coded]
    return replace(wordlist, forms=replace(forms, **changed))


def _portable(ids: Sequence[str], stem: str) -> dict[str, str]:
    """A distinct id of letters, digits, _ and - for each; one that is so already stays."""
    taken = {key for key in ids if re.fullmatch(r"[\w-]+", key, re.ASCII)}
    portable = {key: key for key in taken}
    for number, key in enumerate(ids, 1):
        if key not in portable:
            letters = unicodedata.normalize("NFKD", key).encode("ascii", "ignore").decode()
            slug = re.sub(r"[^\w-]+", "_", letters).strip("_") or stem
            while slug in taken or slug == stem:
                slug += f"-{number}"
            portable[key] = slug
            taken.add(slug)
    return portable


def _named_sheet(url: str, component: str, rows: Forms | Languages | Concepts, ids: Mapping[str, str]) -> _Sheet:
    sheet = _Sheet(url, component)
    sheet.add("ID", "id", [ids[key] for key in rows.ids], required=True)
    names = [""] * len(rows) if isinstance(rows, Forms) else rows.names
    if any(key not in (ids[key], name) for key, name in zip(rows.ids, names, strict=True)):
        sheet.add("Original_ID", None, rows.ids)
    sheet.add_if_filled("Name", "name", names)
    return sheet


def _form_sheet(
    forms: Forms, ids: Mapping[str, str], languages: Mapping[str, str], concepts: Mapping[str, str]
) -> _Sheet:
    sheet = _named_sheet("forms.csv", "FormTable", forms, ids)
    sheet.add_reference(
        "Language_ID", "languageReference", [languages[key] for key in forms.languages], "languages.csv"
    )
    meanings = [key and concepts[key] for key in forms.concepts]
    sheet.add_reference("Parameter_ID", "parameterReference", meanings, "parameters.csv")
    if forms.values != forms.forms:
        sheet.add("Value", "value", forms.values)
    sheet.add("Form", "form", forms.forms, required=all(forms.forms))
    sheet.add_if_filled("Segments", "segments", [" ".join(segments) for segments in forms.segments], separator=" ")
    sheet.add_if_filled("Loan", None, forms.loans, datatype="boolean")
    sheet.add_others(forms.columns)
    return sheet


def _language_sheet(languages: Languages, ids: Mapping[str, str]) -> _Sheet:
    sheet = _named_sheet("languages.csv", "LanguageTable", languages, ids)
    # With the term, a code that is no Glottocode would make the dataset invalid.
    are_codes = all(re.fullmatch(GLOTTOCODE, code) for code in languages.glottocodes if code)
    sheet.add_if_filled("Glottocode", "glottocode" if are_codes else None, languages.glottocodes)
    sheet.add_others(languages.columns)
    return sheet


def _concept_sheet(concepts: Concepts, ids: Mapping[str, str]) -> _Sheet:
    sheet = _named_sheet("parameters.csv", "ParameterTable", concepts, ids)
    sheet.add_if_filled("Concepticon_ID", "concepticonReference", concepts.concepticon_ids)
    sheet.add_if_filled("Concepticon_Gloss", None, concepts.concepticon_glosses)
    sheet.add_others(concepts.columns)
    return sheet


def _cognate_sheets(forms: Forms, ids: Mapping[str, str]) -> list[_Sheet]:
    judgements = [
        (ids[key], name, morpheme)
        for key, whole, partial in zip(forms.ids, forms.cognates, forms.partial_cognates, strict=True)
        for morpheme, name in [*((None, name) for name in whole), *enumerate(partial, 1)]
    ]
    if not judgements:
        return []
    keys, names, morphemes = zip(*judgements, strict=True)
    sheet = _Sheet("cognates.csv", "CognateTable")
    sheet.add("ID", "id", range(1, len(keys) + 1), required=True)
    sheet.add_reference("Form_ID", "formReference", keys, "forms.csv")
    sheet.add("Cognateset_ID", "cognatesetReference", names, required=True)
    sheet.add_if_filled("Morpheme_Index", None, morphemes, datatype="integer")
    return [sheet]


def _parsed(tree: Tree | str) -> Tree:
    if isinstance(tree, Tree):
        return tree
    source = Source(Path(_TREES))
    trees = read_newick(tree, source)
    source.stop_on_errors()
    if len(trees) > 1:
        raise SoundlawError("A text holds several trees. Give each its own name.")
    return trees[0]


def _with_nodes(
    languages: Languages, wordlist: Wordlist, trees: Mapping[str, Tree]
) -> tuple[Languages, dict[str, str]]:
    """The languages with a row for each named inner node, as CLDF wants, and the language of every label."""
    known = set(languages.ids)
    labels: dict[str, str] = {}
    for name, tree in trees.items():
        tips = set(tree.tip_names)
        for label in (label for label in tree.names if label and label not in labels):
            found = [label] if label in known else wordlist.find_languages(label)
            if len(found) != 1 and label in tips:
                raise SoundlawError(f"The tip {label!r} of {name} is not one language. {nearest(label, languages.ids)}")
            labels[label] = found[0] if len(found) == 1 else label
    added = [label for label in dict.fromkeys(labels.values()) if label not in known]
    blank = [""] * len(added)
    columns = {name: cells + blank for name, cells in languages.columns.items()}
    return Languages(
        languages.ids + added, languages.names + added, languages.glottocodes + blank, columns=columns
    ), labels


def _tree_sheets(names: Sequence[str]) -> list[_Sheet]:
    if not names:
        return []
    trees, media = _Sheet("trees.csv", "TreeTable"), _Sheet("media.csv", "MediaTable")
    ids = _portable(names, "tree")
    trees.add("ID", "id", [ids[name] for name in names], required=True)
    trees.add("Name", "name", range(1, len(names) + 1), required=True)
    trees.add_if_filled("Description", "description", [name * (name != ids[name]) for name in names])
    trees.add_reference("Media_ID", "mediaReference", ["trees"] * len(names), "media.csv")
    media.add("ID", "id", ["trees"], required=True)
    media.add("Media_Type", "mediaType", [NEWICK_TYPE], required=True)
    media.add("Download_URL", "downloadUrl", [_TREES], datatype="anyURI")
    return [trees, media]
