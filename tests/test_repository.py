"""The repository's own data and generated files."""

import json
import re
from collections import Counter
from pathlib import Path

import jsonschema
import pytest
from tools import generate, reference

import soundlaw
from soundlaw.catalogue.experiment import read_experiment
from soundlaw.catalogue.plan import needs_download
from soundlaw.catalogue.runners import get_runner, runner_summaries
from soundlaw.catalogue.workspace import Workspace
from soundlaw.model.findings import Rule
from soundlaw.model.limits import Limit

ROOT = Path(__file__).parents[1]
CATALOGUE = Workspace((ROOT,))


def test_generated_files_are_current():
    wanted, found = generate.generated(), generate.stored()
    stale = [name for name in wanted | found if wanted.get(name) != found.get(name)]
    assert not stale, "run `make generate`"


@pytest.mark.parametrize("kind", [Rule, Limit])
def test_names_are_unique(kind):
    assert [name for name, times in Counter(item.name for item in reference.declared(kind)).items() if times > 1] == []


@pytest.mark.parametrize("name", ["dataset", "experiment"])
def test_the_json_schemas_accept_our_files_and_their_own_example(name):
    validator = jsonschema.Draft202012Validator(json.loads((ROOT / f"schemas/{name}.schema.json").read_bytes()))
    example = json.loads(re.search(r"```json\n(.*)```", (ROOT / f"schemas/{name}.md").read_text(), re.DOTALL)[1])
    for document in (example, *(json.loads(path.read_bytes()) for path in ROOT.glob(f"{name}s/*/{name}.json"))):
        validator.validate(document)
    assert not validator.is_valid(example | {"titel": "x"})


def test_every_experiment_has_stored_tables():
    assert [name for name, path in CATALOGUE.experiments().items() if not any(path.parent.glob("expected/*.csv"))] == []


@pytest.mark.parametrize("runner", runner_summaries())
def test_every_runner_has_an_offline_experiment_and_known_references(runner):
    experiments = map(read_experiment, CATALOGUE.experiments().values())
    assert any(e.spec.runner == runner and not e.spec.slow and not needs_download(e) for e in experiments)
    bibliography = (ROOT / "src/soundlaw/report/references.bib").read_text(encoding="utf-8")
    assert all(bibliography.count(f"{{{key},") == 1 for key in get_runner(runner).references)


@pytest.mark.parametrize("runner", runner_summaries())
def test_every_runner_has_help(runner, cli):
    ran = cli(runner, "--help")
    assert ran.code == 0
    for name, field in get_runner(runner).settings.model_fields.items():
        assert field.description and f"--{name.replace('_', '-')}" in ran.out


def test_figures_are_drawn_on_request():
    figures = soundlaw.run("kuo2024-priors", generations=3, chains=2).figures()
    assert len(figures["trajectory"].axes) == 11 and len(figures["trajectory"].axes[0].lines) == 4 + 2
