"""Ancestral words and shades of cognacy. PastML is found as the command `pastml`, beside its own Python."""

import csv
import random
import shutil
from functools import partial
from pathlib import Path

import numpy as np
from tests.ancestral.evolve import evolve, plain_files, random_tree

import soundlaw
from benchmarks.case import SCRIPTS, Case, Peer, has_r_packages, timed
from soundlaw.formats.newick import write_newick
from soundlaw.methods.phylogeny import markov, sankoff
from soundlaw.methods.phylogeny.levels import Levels
from soundlaw.methods.phylogeny.models import Model, word_costs
from soundlaw.methods.phylogeny.trees import pruned
from soundlaw.model.characters import Character

SIMULATED = Path(__file__).parents[2] / "tests/ancestral/reference/simulated_words.csv"
DWST = {"words": SIMULATED, "split": "characters", "tree": "tree-examples:austronesian", "model": "dwst"}
BANTU = {"words": "grollemund2015:words", "tree": "grollemund2015:tree", "prune": True, "model": "mk"}
# PastML would take minutes over all 100 concepts, so it fits every 10th, and its time is scaled up.
PASTML_STEP = 10


def inputs(settings):
    """The tree, and (language, concept, state) for each word."""
    if settings["model"] == "dwst":
        matrix = list(csv.DictReader(SIMULATED.read_text(encoding="utf-8").splitlines()))
        rows = [(row["language"], concept, row[concept]) for concept in list(matrix[0])[1:] for row in matrix]
    else:
        rows = soundlaw.load(settings["words"])[["language", "concept", "cognates"]].to_numpy().tolist()
    return pruned(soundlaw.load(settings["tree"]).trees[0], {language for language, *_ in rows}), rows


def computation(settings):
    """As for the peers, states are coded and costs are worked out beforehand, and every node is reconstructed."""
    tree, rows = inputs(settings)
    taxa, by_concept = {name: number for number, name in enumerate(tree.tip_names)}, {}
    for language, concept, state in rows:
        by_concept.setdefault(concept, []).append((taxa[language], tuple(state)))
    characters = []
    for concept, held in by_concept.items():
        states = sorted({state for _, state in held})
        characters.append(Character(concept, states, [t for t, _ in held], [states.index(s) for _, s in held]))
    if settings["model"] == "dwst":
        costs = word_costs(Model("dwst"), characters)
        return lambda: sankoff.reconstruct(Levels(tree, list(taxa)), characters, costs)

    def by_likelihood():
        levels, rate = Levels(tree, list(taxa)), settings.get("rate")
        fit = (
            markov.Fit(np.full((1, len(characters)), rate))
            if rate
            else markov.fit_equal_rates(levels, characters, "each")
        )
        return markov.reconstruct(levels, characters, fit, np.full(len(tree), 1e-3))

    return by_likelihood


def ask(command, folder, settings, step=1):
    tree, rows = inputs(settings)
    concepts = list(dict.fromkeys(concept for _, concept, _ in rows))[::step]
    (folder / "tree.nwk").write_text(write_newick(tree), encoding="utf-8")
    lines = ["language,concept,state", *(",".join(row) for row in rows if row[1] in concepts)]
    (folder / "states.csv").write_text("\n".join(lines) + "\n", encoding="utf-8")
    output = timed([*command, "tree.nwk", "states.csv", settings.get("rate", "")], folder).output
    seconds, *values = map(float, output.split())
    return seconds * step, dict(zip(concepts, values, strict=True))


def ask_pastml(folder, settings):
    python = Path(shutil.which("pastml")).parent / "python"
    return ask([python, SCRIPTS / "pastml_rates.py"], folder, settings, PASTML_STEP)


def agrees(column, tables, answer):
    return np.allclose(tables["concepts"].set_index("concept")[column][list(answer)], list(answer.values()), 0, 1e-4)


def in_r(package, model, column, stated, goal):
    run = partial(ask, ["Rscript", SCRIPTS / "ancestral.R", model])
    return Peer(package, "computation", partial(has_r_packages, package), run, partial(agrees, column), stated, goal)


def family(tips, folder, concepts=200, **settings):
    rng = random.Random(tips)
    tree = random_tree(tips, rng)
    words, _ = plain_files(tree, evolve(tree, [f"c{number}" for number in range(concepts)], 0.3, rng))
    (folder / "words.csv").write_text(words, encoding="utf-8")
    (folder / "tree.nwk").write_text(write_newick(tree), encoding="utf-8")
    return {"words": folder / "words.csv", "tree": folder / "tree.nwk", **settings}


def wordlist(concepts, folder):
    """Only within concepts: a recurring affix would make the pairs grow with the square of the list."""
    return {"words": family(20, folder, concepts)["words"], "sets": "local"}


PASTML = Peer(
    "PastML",
    "computation",
    lambda: bool(shutil.which("pastml")),
    ask_pastml,
    partial(agrees, "log_likelihood"),
    100,
    100,
)
CASES = [
    Case("Moon in four dialects", "small", "list2016-moon"),
    Case("The table of List 2016", "usual", "list2016-parsimony", peer=Peer("List's program", stated=15, goal=5)),
    Case(
        "DWST, 400 tips × 200 concepts",
        "usual",
        "ancestral",
        lambda folder: DWST,
        in_r("castor", "dwst", "cost", 1.6, 20),
        computation,
    ),
    Case(
        "Bantu, given rate",
        "usual",
        "ancestral",
        lambda folder: BANTU | {"rate": 2e-4},
        in_r("phangorn", "mk", "log_likelihood", 3.5, 50),
        computation,
    ),
    Case("Bantu, fitted rates", "usual", "ancestral", lambda folder: BANTU, PASTML, computation),
    Case("Core model with a clock, 50 tips", "usual", "ancestral", partial(family, 50, lengths="clock")),
    Case("Core model with a clock, 500 tips", "tenfold", "ancestral", partial(family, 500, lengths="clock")),
    Case("DWST, 50 tips", "usual", "ancestral", partial(family, 50, model="dwst")),
    Case("DWST, 500 tips", "tenfold", "ancestral", partial(family, 500, model="dwst")),
    Case("Shades of moon", "small", "list2016-shades"),
    Case("Shades, 4,000 words", "usual", "cognacy", partial(wordlist, 200)),
    Case("Shades, 40,000 words", "tenfold", "cognacy", partial(wordlist, 2000)),
]
