"""Validating a stranger's folder reads nothing outside it, and asks for nothing without --fetch."""

import hashlib
import json
import subprocess
import sys
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from tests.cldf.sample import FILES, METADATA, metadata, write_sample

from soundlaw.validation.paths import validate_paths


@pytest.fixture
def folder(write, tmp_path):
    return write_sample(tmp_path / "cldf")


@pytest.fixture
def server():
    """Serves the sample's files on the loopback address, and lists the requests."""
    served = {**FILES, "dialect.json": "{}", "schema.json": json.dumps(metadata()["tables"][2]["tableSchema"])}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.server.asked.append(self.path[1:])
            self.send_response(200)
            self.end_headers()
            self.wfile.write(served[self.path[1:]].encode())

        def log_message(self, *arguments):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as running:
        running.asked, running.address = [], f"http://127.0.0.1:{running.server_port}/"
        threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        yield running
        running.shutdown()


def point(folder, write, place, address):
    described = metadata()
    if place == "media":
        write(folder / "media.csv", FILES["media.csv"].replace("trees.nwk", address))
    else:
        (described["tables"][5 if place == "url" else 2] if place[0] != "*" else described)[place.strip("*")] = address
    write(folder / METADATA, described)


PLACES = {
    "url": "values.csv",
    "dialect": "dialect.json",
    "*dialect": "dialect.json",
    "tableSchema": "schema.json",
    "*dc:source": "sources.bib",
    "media": "trees.nwk",
}


@pytest.mark.parametrize("place", PLACES)
def test_no_request_without_fetch(folder, write, server, place, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    point(folder, write, place, server.address + PLACES[place])
    assert [finding.rule for finding in validate_paths([folder])] == ["not-checked"]
    assert server.asked == []
    assert validate_paths([folder], fetch=True) == []
    assert server.asked == [PLACES[place]]


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize("way", ["../private", "link", "{}/private", "file://{}/private"])
def test_no_path_leads_outside(folder, write, place, way):
    (folder / "link").symlink_to(write("private", "secret,words\n"))
    point(folder, write, place, way.format(folder.parent))
    [finding] = validate_paths([folder])
    # A medium's path is relative to the folder even when it starts with a slash.
    assert finding.rule == ("file.unreadable" if place == "media" and "{}" in way else "file.outside")
    assert "secret" not in str(finding)


def test_linked_metadata_is_refused(folder, write):
    (folder / METADATA).unlink()
    (folder / METADATA).symlink_to(write("elsewhere.json", metadata()))
    assert [finding.rule for finding in validate_paths([folder])] == ["file.outside"]


@pytest.mark.parametrize(("size", "limit"), [(30_000_000, None), (1_000_000, "100000")])
def test_zip_that_inflates_too_far_is_refused(folder, monkeypatch, size, limit):
    monkeypatch.setenv("SOUNDLAW_MAX_FILE_BYTES", limit or "")
    (folder / "values.csv").unlink()
    with zipfile.ZipFile(folder / "values.csv.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("values.csv", b"\n" * size)
    [finding] = validate_paths([folder])
    assert (finding.rule, finding.file) == ("file.refused", "cldf/values.csv")


def test_tables_that_a_pin_leaves_out_are_no_error(write, tmp_path, monkeypatch):
    commit = "0" * 40
    (tmp_path / "mirror/a/b").mkdir(parents=True)
    write_sample(tmp_path / "mirror/a/b" / commit)
    monkeypatch.setenv("SOUNDLAW_MIRROR", str(tmp_path / "mirror"))
    monkeypatch.setenv("SOUNDLAW_CACHE", str(tmp_path / "cache"))
    write(f"cache/a/b/{commit}/cognates.csv", "not pinned, so never read")
    hashes = {name: hashlib.sha256(FILES[name].encode()).hexdigest() for name in (METADATA, "forms.csv")}
    pin = {"repository": "a/b", "commit": commit, "path": METADATA, "sha256": hashes.pop(METADATA), "licence": "MIT"}
    resources = {"words": {"kind": "wordlist", "upstream": {**pin, "companions": hashes}}}
    about = {"format": 1, "title": "T", "version": "1", "licence": "MIT", "citation": "C"}
    assert validate_paths([write("set/dataset.json", {**about, "resources": resources})]) == []


def test_cldf_is_checked_without_the_heavy_packages(folder):
    script = "import sys, soundlaw.cli as c; c.main(['validate', 'cldf']); print(*sys.modules)"
    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert printed[:2] == ["0", "errors,"]
    assert not {"pydantic", "numpy", "pandas", "pandera"} & set(printed)


@pytest.mark.skipif(sys.platform == "win32", reason="the limit needs signals")
def test_a_format_that_would_never_finish_matching_is_reported(folder, write, monkeypatch):
    monkeypatch.setenv("SOUNDLAW_MAX_PATTERN_SECONDS", "1")
    described = metadata()
    columns = [{"name": "Note", "datatype": {"base": "string", "format": r"(\w+ ?)+"}}]
    described["tables"].append({"url": "notes.csv", "tableSchema": {"columns": columns, "primaryKey": "Note"}})
    write(folder / METADATA, described)
    write(folder / "notes.csv", "Note\n" + "several ordinary words " * 5 + "!\n")
    assert [(finding.rule, finding.column) for finding in validate_paths([folder])] == [("cldf.slow-format", "Note")]
