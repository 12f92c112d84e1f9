"""Rules for media files, speaker areas and trees."""

import os
import re
from collections.abc import Collection, Mapping
from dataclasses import replace

from soundlaw.formats.cldf.files import Files
from soundlaw.formats.cldf.keys import closest
from soundlaw.formats.cldf.media import Medium, media_of
from soundlaw.formats.cldf.metadata import Metadata
from soundlaw.formats.cldf.table import MOST_FAULTS, Table
from soundlaw.formats.cldf.trees import TreeFile, trees_of
from soundlaw.formats.json_file import read_json
from soundlaw.formats.newick import SYNTAX
from soundlaw.formats.nexus import commands, is_nexus
from soundlaw.formats.source import NOT_CHECKED, Source
from soundlaw.model.findings import Rule, listed
from soundlaw.validation.cldf.attempt import attempt

SPEAKER_AREA = Rule("cldf.speaker-area", "error", "A GeoJSON file has no feature for a language that refers to it.")
TREE_LABEL = Rule("cldf.tree-label", "error", "A node's name in a tree is no id of the LanguageTable.")

_BEGIN = re.compile(r"\bbegin\s+\w+\s*;", re.IGNORECASE)
_END = re.compile(r"[;\]]\s*+end(?:block)?\s*+(?=;)", re.IGNORECASE)


def check_media(metadata: Metadata, components: Mapping[str, Table]) -> None:
    table = components.get("MediaTable")
    if table is None:
        return
    speakers: dict[str, list[str]] = {}
    if (languages := components.get("LanguageTable")) and languages.role("id"):
        for language, area in zip(*(languages.texts(languages.role(r)) for r in ("id", "speakerArea")), strict=True):
            speakers.setdefault(area, []).append(language)
    trees = components.get("TreeTable")
    holds_trees = set(trees.texts(trees.role("mediaReference"))) if trees else set()
    media = [medium for medium in media_of(table) if medium.id not in holds_trees]
    if remote := [medium for medium in media if medium.is_remote]:
        place = {"line": remote[0].line, "column": remote[0].column, "value": remote[0].address, "count": len(remote)}
        table.file.report(NOT_CHECKED, "Media at an address are not fetched, so they were not checked.", **place)
    origin = metadata.files.metadata
    for medium in (medium for medium in media if not medium.is_remote):
        # A record of its own lets go of each file's bytes.
        files = Files(replace(origin, contents=dict(origin.contents)))
        with attempt(origin, medium.path or ""):
            _check_medium(medium, files, speakers.get(medium.id, ()) if medium.id else ())


def _check_medium(medium: Medium, files: Files, speakers: Collection[str]) -> None:
    is_text, is_area = medium.essence.startswith("text/"), bool(speakers) and medium.essence.endswith("/geo+json")
    if medium.path and not (is_text or is_area or medium.path_in_zip):
        # A recording may be huge, and its bytes would tell nothing.
        local = files.local(medium.path)
        if local.is_inside and local.exists() and os.access(local.path, os.R_OK):
            return
    if (file := medium.open(files)) and (is_text or is_area):
        text = medium.text(file)
        if is_area:
            _check_area(file, read_json(file, text), speakers)


def _check_area(file: Source, content: object, speakers: Collection[str]) -> None:
    area = content if isinstance(content, dict) else {}
    if area.get("type") == "Feature":
        return
    features = area.get("features") if area.get("type") == "FeatureCollection" else None
    if not isinstance(features, list):
        raise file.fail(SPEAKER_AREA, "This is no GeoJSON Feature or FeatureCollection.", remedy="Save it as one.")
    properties = [feature.get("properties") for feature in features if isinstance(feature, dict)]
    mapped = {str(found.get("cldf:languageReference")) for found in properties if isinstance(found, dict)}
    if missing := [language for language in speakers if language not in mapped]:
        remedy = "Give each language a feature with its id as cldf:languageReference."
        message = f"There is no feature for {listed(missing)}."
        file.report(SPEAKER_AREA, message, value=missing[0], remedy=remedy, count=len(missing))


def check_trees(metadata: Metadata, components: Mapping[str, Table]) -> None:
    table, media, languages = (components.get(name) for name in ("TreeTable", "MediaTable", "LanguageTable"))
    if not (table and media and table.role("name") and table.role("mediaReference")):
        return
    labels: dict[int, tuple[TreeFile, dict[str, None]]] = {}
    with attempt(table.file):
        for _, tree, file in trees_of(table, media, metadata.files):
            labels.setdefault(id(file), (file, {}))[1].update(dict.fromkeys(tree.names))
    if languages and (key := languages.role("id")):
        ids = languages.items(key).union(languages.ragged[key.name])
        for file, names in labels.values():
            _check_labels(file, [name for name in names if name and name not in ids], ids, languages.schema.url)
            _check_nexus(file)


def _check_labels(file: TreeFile, unknown: list[str], ids: Collection[str], url: str) -> None:
    groups = [unknown] if len(unknown) > MOST_FAULTS else [[name] for name in unknown]
    for first, *others in groups:
        message = f"The node {first!r} is no id in {url}." + (f" Nor are {listed(others)}." if others else "")
        found = re.search(rf"(?<![\w.]){re.escape(first)}(?![\w.])", file.text)
        line = file.text.count("\n", 0, found.start()) + 1 if found else None
        remedy = closest(first, ids)
        file.source.report(TREE_LABEL, message, line=line, value=first, remedy=remedy, count=1 + len(others))


def _check_nexus(file: TreeFile) -> None:
    """Our reader forgives a block that never ends, and applies a translate table. pycldf does neither."""
    if not is_nexus(file.text):
        return
    if len(_BEGIN.findall(file.text)) > len(_END.findall(file.text)):
        line = file.text.rstrip().count("\n") + 1
        file.source.report(SYNTAX, "A block has no end.", line=line, remedy="Close each block with END;")
    if re.search("(?i)translate", file.text):
        for command in commands(file.text, file.source):
            if command.name == "translate" and any(item[0] != item[-1] for item in command.items()):
                message = "The trees name their nodes through a translate table, which pycldf does not apply."
                remedy = "Write the language ids in the trees themselves."
                file.source.report(TREE_LABEL, message, line=command.line, remedy=remedy)
