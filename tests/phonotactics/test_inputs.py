"""The readers, and words as users write them."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import soundlaw
from soundlaw.formats.kinds import kind_module
from soundlaw.formats.table import write_csv
from soundlaw.methods.phonotactics.ipa import generated_features
from soundlaw.methods.phonotactics.scoring import ngram_scores
from soundlaw.methods.phonotactics.words import Words
from soundlaw.model.alphabet import Alphabet, NotationError, split_classes
from soundlaw.model.errors import InputError, SoundlawError

KINDS = ("features", "corpus", "profile", "judgments", "projections", "phonotactic-grammar")
FEATURES = "segment,syllabic,nasal,labial,high\np,-,-,+,0\nts,-,-,0,0\nm,-,+,+,0\na,+,0,0,-\ni,+,0,0,+\n"
TOY = {"corpus": "toy-ejectives:words", "features": "toy-ejectives:features"}


@pytest.mark.parametrize("kind", KINDS)
def test_a_table_reads_back(read, kind):
    module = kind_module(kind)
    value, findings = read(kind, module.EXAMPLE[1])
    assert not findings
    assert read(kind, write_csv(module.tabulate(value)))[0] == value


@pytest.mark.parametrize("kind", KINDS)
@given(data=st.data())
def test_a_damaged_file_gives_a_value_or_an_error(read, kind, data):
    text = kind_module(kind).EXAMPLE[1]
    for _ in range(3):
        start = data.draw(st.integers(0, len(text)))
        text = text[:start] + data.draw(st.text('\t,\n +-0[]{}"a1', max_size=6)) + text[start + 9 :]
    value, findings = read(kind, text)
    assert (value is None) == any(finding.severity == "error" for finding in findings)


@pytest.mark.parametrize(
    "text",
    [
        "\tsyllabic\tnasal\r\np\t-\t0\t\r\nm\t-\t+\r\na\t+\t0",
        "Consonants and vowels\n;syllabic;nasal\np;−;\nm;–;+\na;+;\n",
        "feature,p,m,a\n[syllabic],-,-,+\n[nasal],0,+,0\n",
        "syllabic,Segment,nasal\n-,p,0\n-,m,+\n+,a,0\n",
        "syllabic,nasal\np,-1,0\nm,-1,1\na,1,0\n",
        ",segment,syllabic,nasal,note\n0,p,-,0,rare\n1,m,-,+,\n2,a,+,0,\n",
    ],
)
def test_feature_tables_as_people_write_them(read, text):
    features, _ = read("features", text)
    assert features.extensions == {"+syllabic": {"a"}, "-syllabic": {"p", "m"}, "+nasal": {"m"}}


def test_rows_for_word_edges_and_reserved_names(read):
    features, findings = read("features", "\tWord_Boundary\tMB\n<#\t+\t+\n#>\t+\t+\na\t-\t-\n¦\t-\t+\n")
    alphabet = Alphabet(features)
    assert (alphabet.symbols, alphabet.spelled(alphabet.boundaries), findings) == (("#", "a", "¦"), "¦", [])


def test_a_bad_first_count_is_not_taken_for_a_header(read):
    _, (finding,) = read("corpus", "p a\tabout 12\nm a\t3\np i\t1\n")
    assert (finding.rule, finding.line) == ("table.bad-cell", 1)


def test_segments_that_features_do_not_part(read):
    _, (finding,) = read("features", FEATURES + "b,-,-,+,0\n")
    assert (finding.rule, finding.line, finding.severity) == ("features.alike", 7, "warning")


@pytest.mark.parametrize(
    ("text", "counts"),
    [
        ("p a\t3\r\nf o r m\r", [3, 1]),
        ("p  a\tlegal\nf o r m\tillegal", [1, 1]),
        ("My words\nFrequency;Word\n2,5;p a\n1;f o r m\n", [2.5, 1]),
        ("cluster,size\np a,3\nf o r m,2\n", [3, 2]),
        ("ID\tDOCULECT\tCONCEPT\tIPA\tTOKENS\n1\tA\tx\tpa\tp a\n2\tA\ty\tpa\tp a\n3\tA\tz\tform\tf o r m\n", [1, 1]),
    ],
)
def test_corpora_as_people_write_them(read, text, counts):
    corpus, _ = read("corpus", text)
    assert (corpus.words, corpus.counts) == ([("p", "a"), ("f", "o", "r", "m")], counts)


@pytest.mark.parametrize(
    ("text", "segments"),
    [
        ("[-syllabic,+labial]", "p m"),
        ("[−Syllabic +labial]", "p m"),
        ("-syllabic-nasal", "p ts"),
        ("[^-nasal]", "m a i"),
        ("{p,ts}", "p ts"),
        ("p ts", "p ts"),
        ("[+word_boundary]", "<# #>"),
        ("[-labial]", ""),
    ],
)
def test_notation(read, text, segments):
    alphabet = Alphabet(read("features", FEATURES)[0])
    assert alphabet.spelled(alphabet.members(text)) == segments


@given(text=st.text("[]{}+-^#, *panasl", max_size=14))
def test_bad_notation_is_refused_cleanly(read, text):
    alphabet = Alphabet(read("features", FEATURES)[0])
    for parse in (alphabet.members, split_classes):
        try:
            assert parse(text) is not None
        except NotationError as error:
            assert len(error.args) == 2


def scored(write, words, grammar="[-syllabic][-syllabic],2\n#[+high],1\n", **settings):
    files = {"grammar": write("g.csv", grammar), "features": write("f.csv", FEATURES), "test": write("t.txt", words)}
    return soundlaw.run("score", **files, **settings).tables


def test_spelled_words_are_divided(write):
    scores = scored(write, "tsampa\nImi\npa+ma\n")["scores"]
    assert list(scores["word"]) == ["ts a m p a", "i m i", "p a m a"]
    assert list(scores["harmony"]) == [-2, -1, 0]
    profile = write("p.tsv", "Grapheme\tIPA\nc\tts\nx\tp ts\na\ta\n^y\ti\nh\tNULL\n")
    assert list(scored(write, "chaxa\nyca\n", profile=profile)["scores"]["word"]) == ["ts a p ts a", "i ts a"]


def test_the_copy_segment(write):
    scores = scored(write, "p a p i\np a ts a p i\np a + p i\n", "[+mb][+mb],1\n", copies="[-nasal]")["scores"]
    assert list(scores["word"]) == ["p a X i", "p a ts a p i", "p a ¦ p i"]


def test_an_unknown_segment_has_its_line(write):
    with pytest.raises(InputError) as caught:
        scored(write, "p a\np o\nm o\n")
    (finding,) = caught.value.findings
    assert (finding.rule, finding.line, finding.value, finding.count) == ("corpus.unknown-segment", 2, "o", 2)


def test_judgments_are_matched_by_word_and_never_across_a_shuffle(write):
    words = "p a\np m a\ni p m\n"
    tables = scored(write, words, judgments=write("j.csv", "word,rating\nipm,1\npa,5\npma,2\n"))
    assert tables["correlations"]["kendall"][0] == pytest.approx(1)
    with pytest.raises(InputError, match="not among the test words"):
        scored(write, words, judgments=write("j.csv", "word,rating\nipm,1\npa,5\npmo,2\n"))


def test_ngram_models_sum_to_one():
    alphabet = Alphabet(kind_module("features").Features(("a", "b"), (), ((), ())))
    corpus = Words.of(["a", "b", "ab"], [30, 20, 1], alphabet)
    words = ["", *(f"{n:b}"[1:].replace("0", "a").replace("1", "b") for n in range(2, 2**14))]
    for scores in ngram_scores(corpus, Words.of(words, [1] * len(words), alphabet)).values():
        assert np.exp(scores).sum() == pytest.approx(1, abs=1e-3)


def test_a_learned_grammar_scores_as_it_did_and_is_learned_again(cli, write):
    inputs = ["--features", TOY["features"], "--test", "toy-ejectives:test", "--corpus", TOY["corpus"]]
    assert cli("phonotactics", *inputs, "--induce", "--out", "learned").code == 0
    learned = soundlaw.run("phonotactics", **TOY, test="toy-ejectives:test", tiers="learned/tiers.csv", seed=5).tables
    again = soundlaw.run("score", **TOY, test="toy-ejectives:test", grammar="learned/grammar.csv", samples=200).tables
    assert list(again["grammar"]["constraint"]) == list(learned["grammar"]["constraint"])
    for column in ("harmony", "log_probability"):
        assert list(again["scores"][column]) == pytest.approx(list(learned["scores"][column]), abs=1e-6)
    assert list(again["scores"]["harmony"] < -10) == [False] * 4 + [True] * 4
    nonce = set(again["samples"]["word"].str.replace("¦", "+"))
    assert len(nonce) == 200 and nonce.isdisjoint(soundlaw.load(TOY["corpus"])["word"])


def test_features_for_ipa_are_generated_and_found_again(write):
    pytest.importorskip("panphon")
    words = write("ipa.txt", "\n".join(c + v + d + "a" for c in ("t͡ʃ", "pʰ", "g") for v in "iu" for d in "mŋ"))
    test = write("test.txt", "gima\nŋŋia\n")
    learned = soundlaw.run("phonotactics", corpus=words, test=test, min_gain=2, max_gram=2).tables
    assert set(learned["features"]["segment"]) == {"t͡ʃ", "pʰ", "g", "i", "u", "m", "ŋ", "a"}
    scores = soundlaw.run("score", grammar=learned["grammar"], test=test).tables["scores"]
    assert list(scores["harmony"]) == pytest.approx(list(learned["scores"]["harmony"]))
    assert scores["harmony"][0] > scores["harmony"][1] + 5


def test_exceptions_are_listed(write):
    corpus = write("w.txt", "p a p a\t20\nm a m a\t20\np i m a\t2\nm a + p a\t4\n")
    tables = soundlaw.run("cooccurrence", corpus=corpus, classes={"oral": "p", "nasal": "m"}).tables
    assert tables["exceptions"].values.tolist() == [["oral", "nasal", "tauto", "p i m a", 2]]
    tables = soundlaw.run("cooccurrence", corpus=corpus, classes=["p", "m"], tier="{p,m}").tables
    assert list(tables["counts"]["observed"]) == [20, 2, 0, 20, 0, 0, 4, 0]


def test_validate_holds_a_dataset_against_its_features(write):
    write("datasets/mine/words.txt", "p a\nm o\n")
    write("datasets/mine/features.csv", FEATURES)
    resources = {
        "words": {"kind": "corpus", "path": "words.txt"},
        "chart": {"kind": "features", "path": "features.csv"},
    }
    about = {"format": 1, "title": "Mine", "version": "1", "licence": "CC0-1.0", "citation": "None"}
    (finding,) = soundlaw.validate(write("datasets/mine/dataset.json", about | {"resources": resources}))
    assert (finding.rule, finding.line, finding.value) == ("corpus.unknown-segment", 2, "o")


def test_a_grammar_without_a_header_may_name_tiers(write):
    grammar = "*[+word_boundary][+high]\t(tier=default)\t3.5\n*[+high][+high]\t(tier=V)\t2\n"
    assert list(scored(write, "i p i\np i p a\n", grammar, project="V=[+syllabic]")["scores"]["harmony"]) == [-5.5, 0]


def test_a_model_that_would_be_far_off_is_refused(write):
    with pytest.raises(SoundlawError, match="--max-states"):
        soundlaw.run("phonotactics", **TOY, project=["[+syllabic]", "[-syllabic]"], max_constraints=12, max_states=1)
    with pytest.raises(SoundlawError, match="no word of some length"):
        scored(write, "p a\n", "[-wb],1000\n", max_length=3)


def test_features_for_tones_diphthongs_and_accents():
    pytest.importorskip("panphon")
    segments = ["a", "á", "áː", "ai", "au", "⁵⁵", "⁶/³⁵", "b", "bʱ", "ᵐb", "ɿ"]
    features = generated_features([*segments, "đ", "T", "a?"])
    alphabet = Alphabet(features)

    def members(notation):
        return set(alphabet.segments_of(alphabet.members(notation)))

    assert list(features.segments) == segments and not features.alike()
    assert members("[+syl]") == {"a", "á", "áː", "ai", "au", "ɿ"}
    assert (members("[+acute]"), members("[+acute,+long]")) == ({"á", "áː"}, {"áː"})
    assert (members("[+contour]"), members("[+to_i]")) == ({"ai", "au"}, {"ai"})
    assert (members("[+tone]"), members("[+tone35]")) == ({"⁵⁵", "⁶/³⁵"}, {"⁶/³⁵"})
    assert (members("[+lab,+voi]"), members("[+sg]")) == ({"b", "bʱ", "ᵐb"}, {"bʱ"})
    assert not generated_features(["a", "a̠", "ɑ", "r", "ɾ"]).alike()
