import json
import subprocess
import sys
from pathlib import Path

import pytest

import soundlaw

MANIFEST, SPEC = "datasets/codas/dataset.json", "experiments/codas-fit/experiment.json"
VALUE = {"table": "weights", "column": "weight", "where": {"constraint": "Max"}}
CLAIM = {"says": "S", "source": "A test", "value": VALUE, "at_least": 0, "verdict": "reproduced"}


@pytest.mark.parametrize(
    ("file", "old", "new", "rule", "said"),
    [
        (MANIFEST, '"CC0-1.0"', '"Creative Commons"', "dataset.licence", "SPDX"),
        (MANIFEST, '"A test"', '" "', "json.field", "citation"),
        (MANIFEST, '"format": 1', '"format": 2', "json.field", "format"),
        (MANIFEST, '"Codas"', "Codas", "json.syntax", "quotes"),
        (MANIFEST, '"kind": "tableaux"', '"kind": "tableau"', "json.field", "Did you mean 'tableaux'"),
        (MANIFEST, '"tableaux.csv"', '"../../tableaux.csv"', "json.field", "relative path"),
        (MANIFEST, '"path"', '"shet": "x", "path"', "json.field", "Did you mean 'sheet'"),
        (SPEC, '"maxent"', '"maxnet"', "spec.runner", "Did you mean 'maxent'"),
        (SPEC, '"prior_sd"', '"prior_std"', "spec.setting", "Did you mean 'prior_sd'"),
        (SPEC, '"prior_sd": 1', '"prior_sd": 1, "prior_sd": 2', "json.syntax", "twice"),
        (SPEC, '"codas:tableaux"', '"coda:tableaux"', "spec.input", "Did you mean 'codas'"),
        (SPEC, '"codas:tableaux"', '"kuo2024:priors"', "spec.input", "is of kind prior"),
        (SPEC, '"runner"', '"sweep": {"prior_mean": []}, "runner"', "spec.axis", "empty"),
        (SPEC, '"runner"', '"sweep": {"weight": {"a": {}}}, "runner"', "spec.axis", "name of a column"),
        (SPEC, '"runner"', '"compare": ["weight"], "runner"', "spec.name", "Did you mean 'weights'"),
        (SPEC, '"value": {', '"value": {"minus": {"table": "summary", "column": "x"},', "spec.name", "no column 'x'"),
        ("datasets/codas/tableaux.csv", "70", "7O", "table.bad-cell", "'7O' is not a number"),
    ],
)
def test_one_mistake_gives_one_finding_on_its_line(file, old, new, rule, said, study):
    study(claims=[CLAIM])
    assert soundlaw.validate() == []
    text = Path(file).read_text()
    Path(file).write_text(text.replace(old, new, 1))
    (finding,) = soundlaw.validate()
    assert (finding.rule, finding.file, finding.line) == (rule, file, text.count("\n", 0, text.index(old)) + 1)
    assert said in str(finding)


def test_a_prior_must_name_the_tableaux_constraints(study):
    study(settings={"tableaux": "codas:tableaux", "prior": "kuo2024:priors"})
    assert {finding.rule for finding in soundlaw.validate()} == {"constraints.unknown"}


def test_nothing_outside_the_folder_is_read(study, write, tmp_path_factory):
    outside = tmp_path_factory.mktemp("outside") / "private.csv"
    outside.write_text("input,candidate,count,A\nx,a,private,1\n")
    study(settings={"tableaux": str(outside)})
    Path("datasets/codas/tableaux.csv").unlink()
    Path("datasets/codas/tableaux.csv").symlink_to(outside)
    assert [finding.rule for finding in soundlaw.validate()] == ["file.outside"] * 2


def test_validate_py_prints_findings_as_json(write):
    path = write("t.csv", "input,candidate,count,A\nx,a,many,1\nx,b,few,0\n")
    script = Path(__file__).parents[2] / "validate.py"
    ran = subprocess.run([sys.executable, script, path, "--kind", "tableaux", "--format", "json"], capture_output=True)
    (finding,) = json.loads(ran.stdout)
    assert ran.returncode == 1
    assert finding.items() >= {"severity": "error", "file": "t.csv", "line": 2, "column": "count", "count": 2}.items()
