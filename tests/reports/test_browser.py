"""The pages in headless Chromium, at a phone's width."""

import json
import shutil
from pathlib import Path

import pytest

playwright = pytest.importorskip("playwright.sync_api")


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if path is None:
        pytest.skip("Chromium is not on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=path, args=["--host-resolver-rules=MAP * ~NOTFOUND"])


@pytest.fixture
def visit(browser):
    """Open a file. No page may log a message, request anything, or be wider than the screen."""
    tab, complaints, requests = browser.new_page(viewport={"width": 360, "height": 700}), [], []
    tab.on("console", lambda message: complaints.append(message.text))
    tab.on("pageerror", complaints.append)
    tab.on("request", requests.append)

    def open_file(path):
        tab.goto(Path(path).absolute().as_uri())
        assert tab.evaluate("document.documentElement.scrollWidth") <= 360
        return tab

    yield open_file
    assert complaints == []
    assert [r.url for r in requests if not r.is_navigation_request() and not r.url.startswith("data:")] == []
    tab.close()


def column(tab, place):
    return tab.locator(f"#table-predictions td:nth-child({place})").all_inner_texts()


def test_forms_show_as_text(visit, awkward, forms):
    tab = visit(awkward / "report.html")
    assert column(tab, 2)[: len(forms)] == forms
    assert [text.lstrip("☞") for text in tab.locator(".tableau tbody th").all_text_contents()] == forms * 3
    assert tab.evaluate("window.broken") is None
    assert tab.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True, True]


def test_sorting_searching_and_showing_more(visit, awkward):
    tab = visit(awkward / "report.html")
    sheet = tab.locator("#table-predictions")
    assert len(column(tab, 3)) == 20
    sheet.get_by_role("button", name="count").click()
    sheet.get_by_role("button", name="count").click()
    assert column(tab, 3)[:7] == ["12"] * 3 + ["11"] * 3 + ["10"]
    sheet.get_by_role("button", name="Show more").click()
    sheet.get_by_role("button", name="count").click()
    assert column(tab, 3) == [str(count) for count in range(1, 13) for _ in range(3)]
    sheet.get_by_role("searchbox").fill("月亮 i\u0303")
    assert (column(tab, 1), column(tab, 2)) == (["月亮"], ["ʃʰĩŋ˥˩"])
    assert sheet.get_by_role("status").inner_text() == "1 matching row"


def test_the_index_tells_rerun_from_recorded_verdicts(visit, stored, cli, write):
    spec = json.loads((stored / "experiment.json").read_bytes()) | {"title": "<script>window.broken=1</script>"}
    for name, changes in {"lee1999-quick": {}, "lee1999-slow": {"slow": True}}.items():
        shutil.copytree(stored / "inputs", f"experiments/{name}/inputs")
        write(f"experiments/{name}/experiment.json", spec | changes)
    ran = cli("run", "--all", "--offline", "--out", "results", "--report")
    assert (ran.code, ran.out.splitlines()[-1]) == (0, f"Index: {Path('results/index.html').absolute()}")
    tab = visit("results/index.html")
    overview = " ".join(tab.locator(".overview li", has_text="Lee 1999").inner_text().split())
    assert overview == "Lee 1999 2 of 4 claims reproduced (2 recorded, not rerun)"
    verdicts = tab.locator("#lee1999 .claims .badge").all_inner_texts()
    assert verdicts == ["reproduced", "not reproduced", "recorded: reproduced", "recorded: not reproduced"]
    assert "CC-BY-4.0" in tab.locator("#datasets").inner_text()

    tab.get_by_role("link", name=spec["title"]).click()
    assert tab.locator("h1").inner_text() == spec["title"]
    assert tab.locator(".claims tr:last-child td[data-label=Paper]").last.inner_text() == "1 ± 0.01"
    assert "soundlaw run lee1999-quick" in tab.locator("#rerun").inner_text()
    tab.get_by_role("link", name="soundlaw").click()
    assert tab.locator("h1").inner_text() == "What reproduces"
