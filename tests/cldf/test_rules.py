"""Each rule on one planted mistake, which must give one finding, at its place."""

import json
import zipfile
from pathlib import Path

import pytest
from tests.cldf.sample import FILES, METADATA, TERMS, metadata, write_sample

from soundlaw.validation.paths import validate_paths


@pytest.fixture
def folder(write, tmp_path):
    return write_sample(tmp_path / "cldf")


def found(path):
    return [(f.rule, Path(f.file).name, f.line, f.column) for f in validate_paths([path])]


def change(folder, file, old, new):
    text = (folder / file).read_bytes().decode()
    assert old in text
    (folder / file).write_bytes(text.replace(old, new, 1).encode())


@pytest.mark.parametrize(
    ("file", "old", "new", "rule", "line", "column"),
    [
        # The first form spans two lines, so the second is on line 4.
        ("forms.csv", "f2,nan", "f2,nam", "cldf.foreign-key", 4, "Language_ID"),
        ("forms.csv", "f2;f3", "f2;f9", "cldf.foreign-key", 2, "See"),
        ("forms.csv", "f2;f3", "f2;", "cldf.foreign-key", 2, "See"),
        ("forms.csv", "f2,nan", "f2,", "cldf.empty-reference", 4, "Language_ID"),
        ("forms.csv", ",yes,", ",true,", "table.bad-cell", 5, "Loan"),
        ("forms.csv", "chhiú", "chhi,ú", "table.long-row", 4, None),
        ("forms.csv", "chhiú", "chhiu\u0301", "cldf.nfc", 4, "Form"),
        ("forms.csv", "chhiú", '"chhiú', "table.quote", 4, None),
        ("forms.csv", "[12]", "[12", "cldf.source", 2, "Source"),
        ("languages.csv", "48.6", '"48,6"', "table.bad-cell", 2, "Latitude"),
        ("languages.csv", ",deu,", ",de,", "cldf.iso-code", 2, "ISO"),
        ("languages.csv", "Starred German,,,,", "Starred German", "cldf.short-row", 4, None),
        ("languages.csv", "ID,Name,Glottocode,ISO,Latitude,Area\n", "", "table.missing-column", 1, None),
        ("parameters.csv", "dog,dog,2\n", "dog,dog,2\ndog,hound,3\n", "table.repeated-key", 4, "ID"),
        ("codes.csv", "dog-1", "ID,Parameter_ID\ndog-1", "cldf.repeated-header", 3, None),
        ("trees.nex", "END;", "", "tree.syntax", 3, None),
        ("cognates.csv", "h a n -", "h a n", "cldf.alignment-length", 3, "Alignment"),
        ("cognates.csv", "h a n -", "h o n -", "cldf.alignment", 3, "Alignment"),
        ("values.csv", "dog,dog-1", "dog,hand-1", "cldf.code", 3, "Code_ID"),
        ("examples.csv", "the\thand", "the", "cldf.gloss-count", 2, "Gloss"),
        ("examples.csv", "the\thand", "the\t\thand", "cldf.empty-item", 2, "Gloss"),
        ("examples.csv", "2,bad", "2,deu", "cldf.judged-example", 3, "Language_ID"),
        ("media.csv", "area.geojson", "", "cldf.media-address", 4, "URL"),
        ("media.csv", "area.geojson", "arena.geojson", "file.unreadable", 4, "URL"),
        ("media.csv", "aGk=", "aGk", "cldf.media-address", 5, "URL"),
        ("media.csv", "note,text/plain", "note,TEXT", "cldf.media-type", 5, "Type"),
        ("media.csv", "text/x-nh", "text/plain", "cldf.tree-not-found", 2, "URL"),
        ("area.geojson", '"deu"', '"nan"', "cldf.speaker-area", None, None),
        ("trees.csv", "first,2", "first,3", "cldf.tree-not-found", 2, "Name"),
        ("trees.nwk", "):1,", ")West:1,", "cldf.tree-label", 2, None),
        ("trees.nwk", "bad:2", "bad:-2", "tree.negative-length", 2, None),
        ("trees.nex", "tree best = (deu", "translate 1 deu;\ntree best = (1", "cldf.tree-label", 3, None),
        ("sources.bib", "Friedrich},", "Friedrich}", "bibtex.syntax", 1, None),
        ("sources.bib", "2002\n", "2002, Year = 2002\n", "bibtex.syntax", 1, None),
        ("sources.bib", "@misc", "@misc{kluge2002,}\n@misc", "bibtex.repeated-key", 6, None),
    ],
)
def test_one_mistake_gives_one_finding(folder, file, old, new, rule, line, column):
    change(folder, file, old, new)
    assert found(folder) == [(rule, file, line, column)]


def columns(described, table=0):
    return described["tables"][table]["tableSchema"]["columns"]


def reference(described):
    return described["tables"][0]["tableSchema"]["foreignKeys"][0]["reference"]


@pytest.mark.parametrize(
    ("edit", "rule", "on_line"),
    [
        (lambda m: m.update({"dc:conformsTo": TERMS + "WordList"}), "cldf.term", "WordList"),
        (lambda m: m["tables"][0].update({"dc:conformsTo": TERMS + "Forms"}), "cldf.term", "#Forms"),
        (lambda m: m["tables"][0].pop("dc:conformsTo"), "cldf.module", '"tables"'),
        (lambda m: columns(m)[3].pop("propertyUrl"), "cldf.module", "{"),
        (lambda m: columns(m)[4].pop("separator"), "cldf.separator", "{"),
        (lambda m: columns(m)[5].update(propertyUrl=TERMS + "form"), "cldf.declared-twice", "{"),
        (lambda m: columns(m)[5].update(datatype={"base": "string", "minimum": 1}), "cldf.metadata", "{"),
        (lambda m: columns(m)[5].update(requird=True), "cldf.metadata-ignored", "requird"),
        (lambda m: columns(m)[5].update(datatype={"format": "[a"}), "cldf.metadata-ignored", None),
        (lambda m: columns(m)[5].update(valueUrl="{Lone}"), "cldf.template", "Lone"),
        (lambda m: columns(m)[7].update(datatype="anyURI"), "cldf.key", "{"),
        (lambda m: reference(m).update(resource="form.csv"), "cldf.key", "{"),
        (lambda m: reference(m).update(columnReference=["ID", "Form"]), "cldf.key", "{"),
        (lambda m: m["tables"][0]["tableSchema"].update(primaryKey="Id"), "cldf.key", "primaryKey"),
    ],
)
def test_mistake_in_the_metadata(folder, write, edit, rule, on_line):
    edit(described := metadata())
    lines = write(folder / METADATA, described).read_text().splitlines()
    [(name, file, line, _)] = found(folder)
    assert (name, file) == (rule, METADATA)
    assert on_line is None or on_line in lines[line - 1]


def test_finding_has_value_remedy_and_count(folder, cli):
    change(folder, "forms.csv", "f2,nan", "f2,nam")
    change(folder, "forms.csv", "f3,bad", "f3,nam")
    ran = cli("validate", folder, "--format", "json")
    [finding] = json.loads(ran.out)
    assert (ran.code, finding["value"], finding["count"], finding["remedy"]) == (1, "nam", 2, "Did you mean 'nan'?")


def test_many_faulty_values_are_one_finding(folder, write):
    write(folder / "parameters.csv", FILES["parameters.csv"] + "".join(f"p{n},p,{n}.5\n" for n in range(30)))
    [finding] = validate_paths([folder])
    assert (finding.line, finding.count) == (4, 30)


def test_dialect_and_inherited_properties(folder, write):
    described = metadata()
    dialect = {"delimiter": "\t", "skipRows": 1, "commentPrefix": "%", "trim": True, "encoding": "cp1252"}
    described["tables"][2] |= {"dialect": "tabs.json", "null": "?", "required": True}
    columns(described, 2)[2] |= {"titles": "Place", "default": "0"}
    write(folder / "tabs.json", dialect)
    write(folder / METADATA, described)
    write(folder / "parameters.csv", "Title\nID\tName\tPlace\n% note\n hand \tmão\t\ndog\t?\t2\n".encode("cp1252"))
    assert found(folder) == [("table.bad-cell", "parameters.csv", 5, "Name")]


def test_keys_compare_as_their_datatype_and_may_be_composite(folder, write):
    described = metadata()
    pair = {
        "columnReference": ["P", "R"],
        "reference": {"resource": "parameters.csv", "columnReference": ["ID", "Rank"]},
    }
    schema = {"columns": [{"name": "N", "datatype": "integer"}, {"name": "P"}, {"name": "R", "datatype": "integer"}]}
    described["tables"].append({"url": "x.csv", "tableSchema": {**schema, "primaryKey": "N", "foreignKeys": [pair]}})
    write(folder / METADATA, described)
    write(folder / "x.csv", "N,P,R\n1,hand,01\n2,cat,\n3,dog,1\n01,dog,2\n")
    assert found(folder) == [("cldf.foreign-key", "x.csv", 4, "P"), ("table.repeated-key", "x.csv", 5, "N")]


def test_unusual_bibtex_is_still_valid(folder, write):
    entries = '@string{oup = "Oxford"}\n@comment{x}\n@book(Onions1966, publisher = oup # " UP", month = jan)\n'
    write(folder / "sources.bib", entries + "@book{Kluge2002, note = {{{{{{deep}}}}}\n@ home}, month = feb}\n")
    assert found(folder) == []


def test_zipped_tables_sources_and_trees(folder):
    for name in ("forms.csv", "sources.bib", "trees.nex"):
        with zipfile.ZipFile(folder / f"{name}.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(name, FILES[name].replace("f3,bad", "f3,bat"))
        (folder / name).unlink()
    change(folder, "media.csv", "trees.nex,", "trees.nex.zip,trees.nex")
    assert found(folder) == [("cldf.foreign-key", "forms.csv.zip", 5, "Language_ID")]


@pytest.mark.parametrize("path", [".", "cldf", f"cldf/{METADATA}", "cldf/forms.csv", "cldf/sources.bib", None])
def test_any_path_into_a_dataset_checks_it_whole(folder, cli, path):
    change(folder, "languages.csv", "stan1295", "stan")
    ran = cli("validate", *[path] if path else [])
    assert (ran.code, ran.out.count("cldf.glottocode")) == (1, 1)


def test_lone_table(write):
    assert found(write("forms.csv", "ID,Language_ID,Parameter_ID,Form,Note\n1,a,b,c,d\n")) == []
    assert found(write("values.csv", "ID,Language_ID,Parameter_ID\n1,a,b\n1,a,c\n"))[0][0] == "table.repeated-key"
    assert found(write("forms.csv", "ID,Language_ID,Parameter_ID\n1,a,b\n"))[0][0] == "table.missing-column"


def test_wordlist_resource_gets_every_rule(folder, write):
    resources = {"words": {"kind": "wordlist", "path": f"cldf/{METADATA}"}}
    about = {"format": 1, "title": "T", "version": "1", "licence": "CC0-1.0", "citation": "C"}
    manifest = write("dataset.json", {**about, "resources": resources})
    assert found(manifest) == []
    change(folder, "trees.nwk", "bad:2", "bat:2")
    assert found(manifest) == [("cldf.tree-label", "trees.nwk", 2, None)]
