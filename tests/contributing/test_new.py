import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import xlsxwriter

import soundlaw
from soundlaw.catalogue.runners import runner_summaries

ROOT = Path(__file__).parents[2]
CREDIT = ("--licence", "cc-by-4.0", "--citation", "A test")
ROWS = [
    ["input", "candidate", "count", "*Coda", "Max", "notes"],
    ["tat", "tat", 30, "*", "", "rare"],
    ["", "ta", 70, "", "*"],
]


def workbook(path, **sheets):
    with xlsxwriter.Workbook(path) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)


def document(path):
    return json.loads(Path(path).read_bytes())


def errors():
    return [finding for finding in soundlaw.validate() if finding.severity == "error"]


@pytest.fixture
def git(write, monkeypatch, tmp_path):
    identity = "[user]\nname = Test\nemail = test@example.invalid\n[init]\ndefaultBranch = main\n"
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(write("gitconfig", identity)))
    (tmp_path / "clone").mkdir()
    monkeypatch.chdir("clone")

    def commit():
        subprocess.run("git init -q && git add -A && git commit -q --allow-empty -m State", shell=True, check=True)

    return commit


def test_a_workbook_is_stored_as_csv_and_a_result_refers_to_it(write, cli):
    workbook("My tableaux.xlsx", Notes=[["Collected in 2020"]], Codas=ROWS)
    assert cli("maxent", "--tableaux", "My tableaux.xlsx", "--prior-sd", 2, "--out", "fit").code == 0
    assert cli("new", "dataset", "codas", "My tableaux.xlsx", "--kind", "tableaux", *CREDIT).code == 0
    assert "tat,tat,30,*,,rare" in Path("datasets/codas/my-tableaux.csv").read_text()
    assert document("datasets/codas/dataset.json")["licence"] == "CC-BY-4.0"
    assert cli("new", "experiment", "codas-fit", "--from", "fit").code == 0
    assert document("experiments/codas-fit/experiment.json")["settings"]["tableaux"] == "codas:my-tableaux"
    assert errors() == [] and cli("run", "codas-fit", "--update").code == 0
    assert Path("experiments/codas-fit/expected/weights.csv").read_bytes() == Path("fit/weights.csv").read_bytes()


def test_local_files_go_into_a_new_dataset_or_beside_the_spec(write, cli):
    write("t.csv", "input,candidate,heard,Ça\nx,a,3,1\nx,b,7,0\n".encode("cp1252"))
    settings = ("--runner", "maxent", "--tableaux", "t.csv", "--encoding", "cp1252", "--column", "count=heard")
    assert cli("new", "experiment", "beside", *settings).code == 0
    assert cli("new", "experiment", "within", *settings, "--dataset", "mine", *CREDIT).code == 0
    Path("t.csv").unlink()
    assert document("experiments/within/experiment.json")["settings"] == {"tableaux": "mine:tableaux"}
    assert soundlaw.validate() == []
    assert soundlaw.run("beside").columns == soundlaw.run("within").columns


@pytest.mark.parametrize("runner", runner_summaries())
def test_a_bare_experiment_validates_as_generated(runner, write, cli):
    ran = cli("new", "experiment", "mine", "--runner", runner)
    assert ran.code == 0, ran.text
    assert errors() == []


def test_a_wordlist_is_recognised_in_the_cldf_that_it_became(write, cli):
    from soundlaw.catalogue.inputs import load_source
    from soundlaw.contributing.experiment import _holders
    from soundlaw.formats.source import Source

    path = write("w.csv", "language,concept,form,cognates,notes\nOld Town,to go,wai,1,rare\nPort,to go,vai,1,\n")
    assert cli("new", "dataset", "mine", path, "--kind", "wordlist", *CREDIT).code == 0
    assert list(_holders(load_source("wordlist", Source(path)))) == ["mine:w"]


def test_adding_a_file_raises_the_version_and_a_bad_one_changes_nothing(write, cli):
    write("t.csv", "input,candidate,count,A\nx,a,3,1\nx,b,7,0\n")
    assert cli("new", "dataset", "mine", "t.csv", "--kind", "tableaux").code == 2
    assert cli("new", "dataset", "mine", "t.csv", "--kind", "tableaux", *CREDIT).code == 0
    assert cli("new", "dataset", "mine", "t.csv", "--kind", "tableaux").code == 2
    assert cli("new", "dataset", "mine", write("p.csv", "constraint,mean\nA,x\n"), "--kind", "prior").code == 1
    assert (
        cli("new", "dataset", "mine", write("b/t.csv", "constraint,mean\nA,1\n"), "--kind", "prior", "--name", "p").code
        == 1
    )
    assert document("datasets/mine/dataset.json")["version"] == "1.0.0"
    assert cli("new", "dataset", "mine", write("p.csv", "constraint,mean\nA,1\n"), "--kind", "prior").code == 0
    manifest = document("datasets/mine/dataset.json")
    assert (manifest["version"], list(manifest["resources"])) == ("1.1.0", ["t", "p"])


def test_a_github_address_is_pinned_with_its_companions(write, cli, monkeypatch, tmp_path):
    commit = "c" * 40
    assert cli("convert", write("w.csv", "concept,A,B\nwater,wai,vai\n"), f"mirror/owner/repo/{commit}/cldf").code == 0
    files = sorted(path.name for path in Path(f"mirror/owner/repo/{commit}/cldf").iterdir())
    (metadata,) = (name for name in files if name.endswith(".json"))
    monkeypatch.setenv("SOUNDLAW_MIRROR", str(tmp_path / "mirror"))
    monkeypatch.setenv("SOUNDLAW_CACHE", str(tmp_path / "cache"))
    address = f"https://github.com/owner/repo/blob/{commit}/cldf/{metadata}"
    assert cli("new", "dataset", "theirs", address.replace(commit, "main"), "--kind", "wordlist", *CREDIT).code == 2
    ran = cli("new", "dataset", "theirs", address, "--kind", "wordlist", "--name", "words", *CREDIT)
    assert ran.code == 0, ran.text
    upstream = document("datasets/theirs/dataset.json")["resources"]["words"]["upstream"]
    assert sorted([upstream["path"], *upstream["companions"]]) == [f"cldf/{name}" for name in files]
    assert os.listdir("datasets/theirs") == ["dataset.json"]
    monkeypatch.setenv("SOUNDLAW_CACHE", str(tmp_path / "empty"))
    assert soundlaw.validate() == [] and soundlaw.load("theirs:words")["form"].tolist() == ["wai", "vai"]


def test_since_wants_a_new_version_and_reruns_what_is_touched(git, write, cli):
    for name in ("one", "two"):
        path = write(f"{name}.csv", "input,candidate,count,A\nx,a,3,1\nx,b,7,0\n")
        cli("new", "dataset", name, path, "--kind", "tableaux", *CREDIT)
        cli("new", "experiment", f"{name}-fit", "--runner", "maxent", "--tableaux", f"{name}:{name}")
    weights = '{"experiment": "one-fit", "table": "weights"}'
    cli("new", "experiment", "later", "--runner", "predict", "--tableaux", "two:two", "--weights", weights)
    assert cli("run", "--all", "--update").code == 0
    git()
    manifest = Path("datasets/one/dataset.json")
    manifest.write_text(manifest.read_text().replace("A test", "A better citation"))
    assert cli("validate", "--since", "main").code == 0
    Path("datasets/one/one.csv").write_text("input,candidate,count,A\nx,a,3,1\nx,b,8,0\n")
    ran = cli("validate", "--since", "main", "--format", "github")
    assert ran.code == 1
    assert "::error file=datasets/one/dataset.json,line=4,title=dataset.version::Changed since main: one.csv" in ran.out
    manifest.write_text(manifest.read_text().replace("1.0.0", "1.0.1"))
    assert cli("validate", "--since", "main").code == 0
    assert cli("run", "--since", "main", "--summary", "summary.md").code == 1
    summary = Path("summary.md").read_text().replace("\\", "")
    assert re.findall(r"^\| (\S+) \| failed", summary, re.MULTILINE) == ["later", "one-fit"]
    assert "two-fit" not in summary and "column count: expected 7, found 8" in summary
    assert cli("run", "--since", "nowhere").code == 2


def test_an_annotation_stays_on_its_line(write, cli):
    path = write("t.csv", 'input,candidate,count,"A\n::error::B"\nx,a,3,1\nx,b,7,5%x\n')
    annotation, _ = cli("validate", path, "--kind", "tableaux", "--format", "github").out.splitlines()
    assert "A%0A::error::B" in annotation and "5%25x" in annotation


def test_the_contributing_guide_step_by_step(git, write, monkeypatch):
    guide = (ROOT / "CONTRIBUTING.md").read_text(encoding="utf-8")
    header, _, *rows = ([cell.strip() for cell in line.split("|")[1:-1]] for line in re.findall(r"(?m)^\|.*", guide))
    workbook("../fieldwork.xlsx", Words=[header, *rows])
    write("family.nwk", re.search(r"```text\n(.*?)```", guide, re.DOTALL)[1])
    git()
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    steps = "".join(re.findall(r"```sh\n(.*?)```", guide, re.DOTALL))
    ran = subprocess.run(["bash", "-ec", steps], capture_output=True, text=True)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    assert "ok   toy-river-roots: matches expected/" in ran.stdout
    assert document("experiments/toy-river-roots/experiment.json")["settings"]["tree"] == "toy-river:tree"
    assert "older speakers" in soundlaw.load("toy-river:words").to_csv()
    assert not subprocess.run(["git", "status", "--porcelain"], capture_output=True).stdout
