"""The trees of a TreeTable."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from soundlaw.formats.cldf.files import Files
from soundlaw.formats.cldf.keys import check_foreign_key, closest
from soundlaw.formats.cldf.locate import NEWICK_TYPE
from soundlaw.formats.cldf.media import Medium, media_of
from soundlaw.formats.cldf.metadata import read_metadata
from soundlaw.formats.cldf.table import Table, read_component
from soundlaw.formats.newick import read_newick
from soundlaw.formats.nexus import is_nexus, read_nexus_trees
from soundlaw.formats.source import Source
from soundlaw.model.errors import InputError
from soundlaw.model.findings import Rule
from soundlaw.model.tree import Tree, Trees

NO_TREE = Rule("cldf.tree-not-found", "error", "A TreeTable row does not lead to a tree, or there is no such table.")


@dataclass(frozen=True)
class TreeFile:
    """`trees` are by the name that a TreeTable uses: in Newick, the position from 1."""

    source: Source
    text: str
    trees: dict[str, Tree]


def trees_of(table: Table, media: Table, files: Files) -> Iterator[tuple[int, Tree, TreeFile]]:
    """Each row that leads to a tree, with the tree and its file. Faults are reported, and each file is read once."""
    by_id = {medium.id: medium for medium in media_of(media)}
    name, reference = table.schema.role("name"), table.schema.role("mediaReference")
    if not name or not reference:
        remedy = "Give it columns with the terms name and mediaReference."
        raise table.file.fail(NO_TREE, "The table does not say where its trees are.", line=1, remedy=remedy)
    if not table.has([name, reference]):
        return
    read: dict[str, TreeFile | None] = {}
    missing: dict[str, list[int]] = {}
    keys = table.texts(reference)
    for row, (label, key) in enumerate(zip(table.texts(name), keys, strict=True)):
        if key in by_id and key not in read:
            read[key] = None
            with suppress(InputError):
                read[key] = _read_file(by_id[key], files)
        if (file := read.get(key)) and label in file.trees:
            yield row, file.trees[label], file
        elif file:
            missing.setdefault(label, []).append(row)

    def explain(label: str) -> tuple[str, str]:
        file = read[keys[missing[label][0]]]
        return (f"{file.source.name} has no tree {label!r}.", closest(label, file.trees)) if file else ("", "")

    table.report_values(NO_TREE, name.name, missing, explain)
    if not reference.required:
        empty = [row for row, key in enumerate(keys) if not key]
        table.report_rows(NO_TREE, reference.name, empty, "The row names no file.", "Give the id of a media row.")


def _read_file(medium: Medium, files: Files) -> TreeFile | None:
    file = medium.open(files)
    if file is None:
        return None
    text = medium.text(file).replace("\r\n", "\n").replace("\r", "\n")
    if is_nexus(text) == (medium.essence == NEWICK_TYPE):
        remedy = f"Give a Newick file the media type {NEWICK_TYPE}, and a Nexus file text/plain."
        raise medium.fail(NO_TREE, f"{file.name} is not {'Newick' if is_nexus(text) else 'Nexus'}.", remedy)
    if is_nexus(text):
        return TreeFile(file, text, {tree.name: tree for tree in read_nexus_trees(text, file)})
    return TreeFile(file, text, {str(number): tree for number, tree in enumerate(read_newick(text, file), 1)})


def read_cldf_trees(source: Source) -> tuple[Trees, list[str]]:
    """A dataset's trees, named by their ids, and the type of each (summary, sample or "").
    A node's aliases are its language's name and Glottocode."""
    metadata = read_metadata(source)
    table, media, languages = (read_component(metadata, name) for name in ("TreeTable", "MediaTable", "LanguageTable"))
    if table is None or media is None:
        raise source.fail(NO_TREE, "There is no TreeTable with a MediaTable.", remedy="Give the tree's own file.")
    if (reference := table.role("mediaReference")) and (key := media.role("id")):
        check_foreign_key(table, [reference], media, [key])
    ids, types = (table.texts(table.role(role)) for role in ("id", "treeType"))
    found = {row: replace(tree, name=ids[row] or tree.name) for row, tree, _ in trees_of(table, media, metadata.files)}
    source.stop_on_errors()
    if not found:
        raise table.file.fail(NO_TREE, "No tree of the table is at hand.", remedy="Give the tree's own file.")
    aliases = {}
    if languages:
        rows = zip(*(languages.texts(languages.role(role)) for role in ("id", "name", "glottocode")), strict=True)
        aliases = {language: tuple(filter(None, others)) for language, *others in rows}
    return Trees(tuple(found.values()), aliases), [types[row] for row in found]
