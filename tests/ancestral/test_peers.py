"""The runner against other programs' values."""

import csv
import math
from fractions import Fraction
from itertools import groupby
from pathlib import Path

import pytest

import soundlaw
from soundlaw.methods.phylogeny.edits import edit_costs
from soundlaw.methods.phylogeny.models import PRICES

REFERENCE = Path(__file__).parent / "reference"
BANTU = {"words": "grollemund2015:words", "tree": "grollemund2015:tree", "prune": True, "scenarios": 0}


def reference(name, *by):
    rows = list(csv.DictReader((REFERENCE / f"{name}.csv").read_text(encoding="utf-8").splitlines()))
    key = lambda row: [row[column] for column in by]  # noqa: E731
    return [(*labels, list(part)) for labels, part in groupby(sorted(rows, key=key), key)] if by else rows


@pytest.fixture(scope="module")
def run(offline):
    return lambda *target, **settings: offline(soundlaw.run, *(target or ["ancestral"]), **settings).tables


def assert_parsimony(concepts, rows, key="concept", between=" "):
    found = concepts.set_index("concept").to_dict("index")
    for row in rows:
        own = found[row[key]]
        assert own["cost"] == int(row["min_cost"]), row
        assert set((own["root"] or "").split(" | ")) == set(row["root_states"].split(between)), row
        assert own["scenarios"] == int(row.get("scenarios", own["scenarios"])), row
        if row.get("hit"):
            assert own["hit"] == pytest.approx(float(Fraction(row["hit"]))), row


def cell(table, tree, model):
    return table[(table["tree"] == tree.replace("_", "-")) & (table["model"] == model.lower())]


@pytest.fixture(scope="module")
def paper(run):
    return run("list2016-parsimony")


def test_all_672_cases_of_the_paper(paper):
    cells = reference("paper_per_concept", "tree", "model")
    assert sum(len(rows) for *_, rows in cells) == 672 == len(paper["concepts"])
    for tree, model, rows in cells:
        assert_parsimony(cell(paper["concepts"], tree, model), rows)
        shares = cell(paper["roots"], tree, model).set_index(["concept", "state"])["share"].to_dict()
        for row in rows:
            for state, count in zip(row["root_states"].split(), row["scenarios_per_root"].split(), strict=False):
                assert shares[row["concept"], state] == pytest.approx(int(count) / int(row["scenarios"]))


def test_every_inner_node_of_the_paper(paper):
    branches, nodes = (cell(paper[name], "arbre", "dwst") for name in ("branches", "nodes"))
    parents = dict(zip(branches["node"], branches["parent"], strict=True))
    shares = {}
    for concept, node, state, share in nodes[["concept", "node", "state", "share"]].to_numpy():
        shares.setdefault((concept, node), {})[state] = share

    def line(node):
        return [node, *line(parents[node])] if node in parents else []

    for row in reference("paper_nodes_dwst"):
        node = next(node for node in line(row["first_tip"]) if node in line(row["last_tip"]))
        counts = {state: int(n) for state, n in (item.rsplit(":", 1) for item in row["scenarios_by_state"].split())}
        assert shares[row["concept"], node] == pytest.approx({s: n / sum(counts.values()) for s, n in counts.items()})


@pytest.mark.parametrize("model", ["sankoff", "dwst"])
def test_costs_between_words(model):
    rows = [row for row in reference("paper_pair_costs") if "-" not in (row["from"], row["to"])]
    costs = edit_costs([[tuple(row["from"]), tuple(row["to"])] for row in rows], PRICES[model], "published")
    assert [matrix[0, 1] for matrix in costs] == [int(row[model]) for row in rows]


def test_the_concepts_that_the_paper_left_out(run):
    concepts = run("list2016-parsimony", words="wang2006:all-words", scenarios=0)["concepts"]
    for tree, model, rows in reference("wang_other_concepts", "tree", "model"):
        assert_parsimony(cell(concepts, tree, model), rows)


def test_clean_variants_and_baselines(run, paper):
    summary = run("list2016-clean", scenarios=0)["summary"].set_index(["variant", "tree"])
    names = {"unscaled_with": "with", "minimal_edit": "cheapest_edits", "missing_as": "missing"}
    for row in reference("paper_variants"):
        variant, tree = row["variant"].lower(), row["tree"].replace("_", "-")
        for old, new in names.items():
            variant = variant.replace(old, new)
        if not tree:
            found = paper["summary"][variant].max()
        elif tree == "star":
            found = cell(paper["summary"], "arbre", variant.removesuffix("_star_tree"))["star_tree"].item()
        else:
            found, cost = summary.loc[(variant.replace("_", "-"), tree), ["hits", "cost"]]
            assert cost == int(row["total_cost"]), row
        assert found == pytest.approx(float(row["hits"]), abs=1e-4), row


def test_partial_cognates_in_cldf(run):
    concepts = run("liusinitic-ancestral", scenarios=0)["concepts"]
    for model, rows in reference("liusinitic", "model"):
        assert_parsimony(concepts[concepts["model"] == model.lower()], rows, between="|")


def test_romance(run):
    tables = run("iecor-romance")
    assert_parsimony(tables["concepts"].query("model == 'fitch'"), reference("iecor_romance"), "parameter_id")
    summary = tables["summary"].set_index("model")
    assert summary.loc["fitch", ["hits", "most_frequent_word"]].tolist() == pytest.approx([106.2, 111.8333])


def test_400_tips_against_castor(run):
    words, rows = REFERENCE / "simulated_words.csv", reference("simulated_dwst")
    tables = run(words=words, split="characters", tree="tree-examples:austronesian", model="dwst", scenarios=0)
    assert_parsimony(tables["concepts"], rows)
    assert tables["summary"]["cost"].item() == 13_007
    inner = tables["nodes"][tables["nodes"]["node"].isin(tables["branches"]["parent"])]["concept"].value_counts()
    assert [inner[row["concept"]] for row in rows] == [int(row["inner_node_state_pairs"]) for row in rows]


def test_bantu(run):
    tables = run("grollemund2015-bantu", scenarios=0)
    fits = {fit: part.set_index("concept", drop=False) for fit, part in tables["concepts"].groupby("fit")}
    assert_parsimony(fits["parsimony"], reference("bantu"))
    assert fits["parsimony"]["cost"].sum() == 7_333
    for row in reference("bantu"):
        own = fits["given-rate"].loc[row["concept"]]
        assert own["log_likelihood"] == pytest.approx(float(row["mk_loglik"]), abs=1e-5)
        assert own["root"] == row["mk_best_root"]
        if row["concept"] != "village":
            assert own["share"] == pytest.approx(float(row["mk_best_root_prob"]), abs=1e-5)
    for row in reference("bantu_mk_fitted"):
        own = fits["fitted-rates"].loc[row["concept"]]
        assert own["log_likelihood"] >= float(row["loglik"]) - 1e-4
        assert own["rate"] == pytest.approx(float(row["leave_rate"]), rel=1e-3)


def test_village_where_phangorn_differs(run, offline):
    """phangorn's root probability for this concept is 0.004 from ours, so a plain sum in logarithms decides."""
    tree, forms = offline(soundlaw.load, BANTU["tree"]).trees[0], offline(soundlaw.load, BANTU["words"])
    words = forms[forms["concept"] == "village"].groupby("language")["cognates"].agg(set).to_dict()
    states = sorted(set().union(*words.values()))
    logs = [[0.0] * len(states) for _ in tree.parents]
    for node in range(len(tree) - 1, 0, -1):
        if tree.names[node] in words:
            logs[node] = [0 if state in words[tree.names[node]] else -math.inf for state in states]
        kept, top = math.exp(-2e-4 * tree.lengths[node] * len(states) / (len(states) - 1)), max(logs[node])
        own = [math.exp(value - top) for value in logs[node]]
        for state, value in enumerate(own):
            logs[tree.parents[node]][state] += top + math.log(kept * value + (1 - kept) * sum(own) / len(own))
    found = run(**BANTU, model="mk", rate=2e-4, concepts=["village"])["concepts"]["share"].item()
    assert found == pytest.approx(1 / sum(math.exp(value - max(logs[0])) for value in logs[0]), abs=1e-9)


def test_gain_and_loss_against_phangorn_and_ace(run):
    rows = reference("chang_binary_ml")
    data = {"words": "chang2015:words", "tree": "chang2015:tree", "concepts": sorted({row["concept"] for row in rows})}
    given = run(**data, model="gain-loss", gain=2e-5, loss=2e-4)
    fixed, roots = given["sets"].set_index("state"), given["roots"].set_index("state")
    equal = run(**data, model="binary-mk", rates="each")["sets"].set_index("state")
    free = run(**data, model="gain-loss", rates="each", root_prior="flat")["sets"].set_index("state")
    for row in rows:
        site = row["site"]
        assert fixed.loc[site, "log_likelihood"] == pytest.approx(float(row["fixed_loglik"]), abs=1e-5)
        assert roots.loc[site, "share"] == pytest.approx(float(row["fixed_root_present"]), abs=1e-5)
        # ace sums over the root's two states, with no prior.
        assert equal.loc[site, "log_likelihood"] >= float(row["ace_er_loglik"]) - math.log(2) - 1e-4
        assert free.loc[site, "log_likelihood"] >= float(row["ace_ard_loglik"]) - math.log(2) - 1e-4
