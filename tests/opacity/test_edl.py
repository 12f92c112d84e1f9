import itertools
from collections import Counter

import numpy as np
import pytest

import soundlaw
from soundlaw.methods.grammar.pairwise import draw_rankings
from soundlaw.methods.grammar.partial_orders import Means, partial_orders

LANGUAGES = ("bleeding", "feeding", "counterbleeding", "counterfeeding")
ITEMS = ["p_ti", "p_ta", "p_interacting", "p_ki", "p_ka", "p_hiatus"]
VARIABLE = "input,candidate,count,A,B\nx,one,70,0,1\nx,two,30,1,0\n"


def curves(language, **settings):
    tables = soundlaw.run("edl", language=f"prickett2017:{language}", grammar="prickett2017:grammar", **settings).tables
    return tables["curves"]["probability"].to_numpy().reshape(-1, 6)


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(("skew", "updates"), [("UNI", 15), ("HI", 5), ("LO", 5)])
def test_exact_curves(reference, language, skew, updates):
    rows = reference("edl_exact_curves")
    rows = rows[rows["skew"].str.startswith(skew) & (rows["language"] == language) & (rows["updates"] <= updates)]
    assert curves(language, exact=True, skew=skew, updates=updates) == pytest.approx(rows[ITEMS].to_numpy(), abs=1e-5)


@pytest.mark.parametrize("language", LANGUAGES)
def test_sampled_curves_are_within_sampling_error_of_the_java_runs(reference, language):
    rows = reference("edl_java_runs").query("language == @language and skew == 'UNI' and mode == 'batch'")
    theirs = rows.groupby("updates")[ITEMS]
    ours = curves(language, runs=20, updates=15)[1:]
    # The spread of six runs is itself uncertain, so it is taken to be at least that of their 200 draws.
    variance = np.maximum(theirs.var().to_numpy(), ours * (1 - ours) / 200) * (1 / rows["run"].nunique() + 1 / 20)
    varying = ours < 1
    z = (ours - theirs.mean().to_numpy())[varying] / np.sqrt(variance[varying])
    assert np.abs(z).max() < 4 and np.sqrt((z**2).mean()) < 1.5
    assert (theirs.mean().to_numpy()[~varying] == 1).all()


@pytest.mark.parametrize(("mode", "settings", "slack"), [("batch", {}, 2.5), ("online", {"every": 20}, 6)])
def test_stress_curve_follows_the_java_run(reference, offline, mode, settings, slack):
    """One run of each; an online run also depends on the words that it happens to hear."""
    theirs = reference("edl_java_stress1").query("mode == @mode").set_index("updates")["errors_of_62"]
    theirs = theirs[:8] if mode == "batch" else theirs[3:].rename(lambda updates: updates - 1)
    files = {"tableaux": "tableau-examples:stress", "language": "hidden-structure-suite:stress-1"}
    result = offline(soundlaw.run, "edl", mode=mode, updates=int(theirs.index[-1]), **files, **settings)
    ours = 62 * result.tables["errors"].set_index("update")["error"]
    assert ours[theirs.index].to_numpy() == pytest.approx(theirs.to_numpy(), abs=slack)


def enumerated(grammar, given):
    """The probability of each ranking, from every order of visiting the pairs."""
    size, chances = len(grammar), Counter()
    visits = list(itertools.permutations(itertools.combinations(range(size), 2)))

    def closed(order, a, b):
        above, below = {a} | {x for x, y in order if y == a}, {b} | {y for x, y in order if x == b}
        return order | set(itertools.product(above, below))

    def walk(order, pairs, chance):
        if not pairs:
            chances[tuple(sorted(range(size), key=lambda c: sum(y == c for _, y in order)))] += chance
        elif pairs[0] in order or pairs[0][::-1] in order:
            walk(order, pairs[1:], chance)
        else:
            for a, b in (pairs[0], pairs[0][::-1]):
                walk(closed(order, a, b), pairs[1:], chance * grammar[a, b])

    for pairs in visits:
        walk(set(given), pairs, 1 / len(visits))
    return chances


@pytest.mark.parametrize(("given", "certain"), [((0, 0), False), ((2, 1), False), ((2, 1), True)])
def test_sampler_and_exact_pass_agree_with_enumeration(given, certain):
    rng = np.random.default_rng(1)
    upper = np.triu(rng.uniform(0.1, 0.9, (4, 4)), 1)
    upper[0, 3] = 1 if certain else upper[0, 3]
    grammar = upper + np.tril(1 - upper.T, -1) + np.eye(4) / 2
    chances = enumerated(grammar, [given] * (given != (0, 0)) + [(0, 3)] * certain)
    orders = partial_orders(4)
    expected = [chances[tuple(ranking)] for ranking in orders.rankings.tolist()]
    assert Means(orders, np.eye(24)).under(grammar)[given] == pytest.approx(expected, abs=1e-12)
    drawn = Counter(map(tuple, draw_rankings(grammar, np.array([given]), 50_000, rng).tolist()))
    assert [drawn[tuple(r)] / 50_000 for r in orders.rankings.tolist()] == pytest.approx(expected, abs=0.007)


def test_the_numbers_of_partial_orders():
    assert [len(partial_orders(size)) for size in range(2, 7)] == [3, 19, 219, 4231, 130023]


@pytest.mark.parametrize("settings", [{"exact": True}, {}, {"mode": "online", "rate": 0.02, "runs": 4, "every": 100}])
def test_variation_is_matched(write, settings):
    tables = soundlaw.run("edl", tableaux=write("t.csv", VARIABLE), **settings).tables
    assert tables["rankings"]["probability"].tolist() == pytest.approx([0.7, 0.3], abs=0.06)


@pytest.mark.parametrize("exact", [True, False])
def test_a_fixed_ranking_stays(write, exact):
    result = soundlaw.run("edl", tableaux=write("t.csv", VARIABLE), prefer="B >> A", preference=1, exact=exact)
    assert result.tables["rankings"]["probability"].tolist() == [0, 1]
    assert "No ranking that was tried gives x → one" in result.warnings[0]


def test_the_stimuli_are_split_by_stem():
    halves = [soundlaw.load(f"prickett2017:{half}-feeding") for half in ("training", "test")]
    stems = [{form[:4] for form in half["input"]} for half in halves]
    assert [len(half) for half in halves] == [108, 108]
    assert len(stems[0]) == len(stems[1]) == 36 and not stems[0] & stems[1]


@pytest.mark.parametrize(
    ("language", "more", "words"),
    [
        ("input,output\nx,onne\n", [], "l.csv:2: error [language.no-candidate]"),
        ("language,input,output\n1,x,one\n2,x,two\n", [], "--where language=1"),
        ("input,output\nx,one\n", ["--skew", "HI"], "--skewed"),
        ("input,output,n\nx,one,0\n", [], "ever heard"),
        ('"ooTextFile"\nPairDistribution\n2 pairs\n"x"\t"one"\t1\t1\tx\n', [], "states 2 pairs"),
    ],
)
def test_refusals(write, cli, language, more, words):
    ran = cli("edl", "--tableaux", write("t.csv", VARIABLE), "--language", write("l.csv", language), *more)
    assert ran.code == 1 and words in ran.text


@pytest.mark.parametrize(
    "text",
    [
        "UR;SR;Freq\r\nx;one;1,5\r\nx;two;2\r\nx;one;0,5\r\n",
        'File type = "ooTextFile"\nObject class = "PairDistribution"\n2 pairs\n"x" "one" 2\n"x" "two" 2\n',
        '2 pairs\n"a" "one" 2 1 x\n"a" "two" 2 1 x\n',
    ],
)
def test_layouts_of_a_language(read, text):
    language, findings = read("language", text)
    assert not findings
    assert (language.inputs, language.outputs, list(language.frequencies)) == (("x", "x"), ("one", "two"), [2, 2])
