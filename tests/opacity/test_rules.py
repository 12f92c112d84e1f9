import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import soundlaw
from soundlaw.methods.grammar.derivation_tables import by_rules

CLASSES = "V = a e i o u\nC = p t k b d g s n m r\n"
FEATURES = "segment,syl,son,voice,lab\np,-,-,-,+\nb,-,-,+,+\nt,-,-,-,-\nd,-,-,+,-\nm,-,+,+,+\na,+,+,+,0\n"


@pytest.fixture(scope="module")
def derive(read):
    def run(text, *forms):
        rules, findings = read("rules", CLASSES + text, "rules.txt")
        assert not findings
        return by_rules(rules.alphabet, rules.rules, dict.fromkeys(forms, ()))

    return run


@pytest.mark.parametrize(
    ("rule", "form", "output"),
    [
        ("{p t k} -> {b d g} / V _ V", "patakat", "padagat"),
        ("{p,t,k}→{b,d,g}/V__V", "/patakat/", "padagat"),
        ("C -> ∅ / _ {C, #}", "patkan", "paka"),
        ("0 -> i / C _ C", "pt-k", "pitik"),
        ("0 -> e / # _ s C", "sta", "esta"),
        ("0 -> i / C + _ C", "pt-k", "ptik"),
        ("t -> s / _ + i", "tit-i", "tisi"),
        ("a i -> e", "ta-in", "ten"),
        ("C V -> V C / _ #", "tapi", "taip"),
        ("C -> C C / V _ V", "ata", "atta"),
        ("a -> e / i C0 _", "tintaka", "tinteka"),
        ("a -> e / {i e} C₀ _ left-to-right", "tintaka", "tinteke"),
        ("a -> e / _ C* {i e}, right to left", "takati", "teketi"),
        ("0 -> a / a _ left-to-right", "ta", "taa"),
        ("0 -> a / _ a right-to-left", "ta", "taa"),
        ("r -> l / r ... _", "rapara", "rapala"),
        ("a -> o / _ (n) k", "akankatk", "okonkatk"),
        ("a a -> o", "aaa", "oa"),
        ("t -> s / _ #", "atʰ", "atʰ"),
        ("t͡ʃ -> ʃ", "at͡ʃat", "aʃat"),
        ("segments = ts\ns -> h", "tsas", "tsah"),
        ("a: -> a / _ #", "ta:", "ta"),
        ("shortening: a: -> a / _ #", "ta:", "ta"),
        ("lenition:t -> s", "ta", "sa"),
        ("shift: a -> e\nshift: e -> i", "tate", "teti"),
        ("a -> e\ne -> i", "tate", "titi"),
        ("t -> d % voicing", "t a ts", "d a ts"),
        ("V -> 0", "ai", "∅"),
        ("F=ie\n{ptk} -> s / _ F", "pitak", "sitak"),
        ("t -> d / _ {ai}", "tita", "dida"),
    ],
)
def test_notation(derive, rule, form, output):
    assert derive(rule, form)["outputs"][0]["output"] == output


@pytest.mark.parametrize(
    ("rules", "form", "names"),
    [
        ("V -> 0 / _ V\nt -> s / _ i", "tia", ["bleeding"]),
        ("V -> 0 / _ V\nt -> s / _ i", "tai", ["feeding"]),
        ("t -> s / _ i\nV -> 0 / _ V", "tia", ["counterbleeding"]),
        ("t -> s / _ i\nV -> 0 / _ V", "tai", ["counterfeeding"]),
        ("t -> s / _ i\nV -> 0 / _ V", "tikai", []),
        ("t -> s / _ i\nV -> 0 / _ V", "titai", ["counterfeeding"]),
        ("e -> i\na -> e", "ta", ["counterfeeding"]),
        ("g -> k / _ #\ng -> 0 / n _", "ang", ["mutual bleeding"]),
        ("V -> 0 / V C V C _ #\nk -> 0 / _ #", "parapaka", ["feeding", "counterfeeding"]),
        ("0 -> a / C _ #\nV -> o / _ C* V C* #", "pitik", ["shifting"]),
        ("0 -> i / s _ s\ns -> d / b _", "bss", ["counterbleeding"]),
        ("0 -> i / C _ s #\ns -> t / C _ #", "aks", ["mutual bleeding"]),
    ],
)
def test_interactions(derive, rules, form, names):
    assert [row["interaction"] for row in derive(rules, form)["interactions"]] == names


def test_a_rule_in_between_hides_no_interaction(derive):
    pairs = derive("one: t -> s / _ i\ntwo: k -> g\nthree: V -> 0 / _ V", "katia")["pairs"]
    assert [(row["first"], row["second"], row["interaction"]) for row in pairs] == [
        ("one", "three", "counterbleeding"),
        ("one", "two", "none"),
        ("two", "three", "none"),
    ]


CONTEXTS = {"": "", "V": "[aeiou]", "C*": "[tk]*", "(t)": "t?", "{k, a t}": "(?:k|at)", "#": "#", "...": "[atik]*"}
CONTEXT = st.lists(st.sampled_from(list(CONTEXTS)), max_size=3)


@given(CONTEXT, CONTEXT, st.text("atik", min_size=1, max_size=8))
def test_environments_match_as_regular_expressions_do(derive, left, right, form):
    before, after = ("".join(CONTEXTS[part] for part in side) for side in (left, right))
    padded = f"#{form}#"
    expected = [
        "s" if s == "t" and re.search(f"{before}$", padded[:p]) and re.match(after, padded[p + 1 :]) else s
        for p, s in enumerate(padded)
    ]
    rule = f"t -> s / {' '.join(left)} _ {' '.join(right)}"
    assert derive(rule, form)["outputs"][0]["output"] == "".join(expected[1:-1])


def test_features(write):
    write("features.csv", FEATURES)
    rules = write("rules.txt", "features = features.csv\n[-son] -> [-voice] / _ #\n[-son] -> [+ Voice] / [+son] _ a")
    outputs = soundlaw.run("derive", rules=rules, forms=["tab", "ampad", "am"]).tables["outputs"]
    assert list(outputs["output"]) == ["tap", "ambat", "am"]


def test_a_feature_change_with_no_result_is_refused(write, cli):
    write("features.csv", FEATURES)
    ran = cli("derive", "--forms", "am", "--rules", write("rules.txt", "features = features.csv\n[-syl] -> [-voice]"))
    assert ran.code == 1 and "rules.txt:2" in ran.text and "m with [-voice] is no segment" in ran.text


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("t -> s / _ N", "'N' is neither a class nor a segment"),
        ("t -> s / i", "one _"),
        ("t -> {s d}", "which segment"),
        ("V V -> V", "which segment"),
        ("t -> s / _ (i", "not closed"),
        ("t -> / _ i", "empty"),
        ("t (i) -> s", "environment"),
        ("[+voice] -> t", "feature table"),
        ("voicing", "neither a rule nor"),
        ("V = a", "already"),
        ("V -> V[+nasal]", "index or features"),
        ("C1 C2 -> C2", "index or features"),
        ("V: C -> V C", "could be the rule's name"),
    ],
)
def test_faults_name_their_line(read, line, words):
    rules, (finding,) = read("rules", f"{CLASSES}{line}\n", "rules.txt")
    assert rules is None and finding.line == 3 and words in finding.message and finding.remedy


@given(st.lists(st.sampled_from([*"VCta0#+_/*(){}[],: =\n", "->", "...", " t -> ", "left-to-right"]), max_size=14))
def test_any_text_is_read_or_reported(read, parts):
    rules, findings = read("rules", CLASSES + "".join(parts), "rules.txt")
    assert findings or by_rules(rules.alphabet, rules.rules, {"ta-at": ()})["outputs"]


@pytest.mark.parametrize(
    "text", ["tia\ntai\n", "Form\ntia\n\ntai\n", "\ufeffMy words\r\nUR;gloss\r\ntia;x\r\ntai;y\r\n"]
)
def test_inputs(read, text):
    assert list(read("inputs", text)[0].attested) == ["tia", "tai"]


def test_a_misspelt_order_is_refused(cli):
    ran = cli("derive", "--forms", "tia", "--rules", "prickett2017:rules", "--order", "delition")
    assert ran.code == 1 and "Did you mean 'deletion'" in ran.text


def test_a_rule_that_never_applies_is_named():
    assert soundlaw.run("derive", forms="ti", rules="prickett2017:rules").warnings == [
        "These rules change none of the inputs: deletion."
    ]
