import pytest
from hypothesis import given
from hypothesis import strategies as st

from soundlaw.model.profile import Digraph, Meaning

HEAD = "<record><id>7</id><language>Alu</language></record>\n"


def record(item, cognacy="", loan=""):
    fields = f"<word_id>1</word_id><word>hand</word><item>{item}</item><loan>{loan}</loan><cognacy>{cognacy}</cognacy>"
    return f"<record><id>1</id>{fields}</record>\n"


def test_abvd(read):
    text = HEAD + record(" [a] -lima ", "1, 64?") + record("-") + record("no", "X") + record("t&amp;e\u0301", loan="L")
    words, findings = read("wordlist", text, "7.xml")
    assert not findings and words.languages.names == ["Alu"]
    forms = words.forms
    assert (forms.ids, forms.forms, forms.lines) == (["7-1-1", "7-1-2"], ["lima", "t&é"], [2, 5])
    assert (forms.cognates, forms.loans) == ([("1", "64?"), ()], [None, True])
    assert read("wordlist", text, "7.xml", options={"nfc": False})[0].forms.forms[1] == "t&e\u0301"


@pytest.mark.parametrize(("text", "line"), [(HEAD + "<record>\n<id></record>", 3), ("<a/>", 1), (HEAD, 1)])
def test_bad_abvd(read, text, line):
    assert [(finding.rule, finding.line) for finding in read("wordlist", text, "7.xml")[1]] == [("wordlist.abvd", line)]


@given(
    st.lists(st.sampled_from([HEAD, record("a"), record("[a]"), "<record>", "</record>", "<id/>", "&x;", "</list>"]))
)
def test_abvd_gives_words_or_a_finding(read, pieces):
    words, findings = read("wordlist", "".join(pieces), "7.xml")
    assert findings or all(words.forms.forms)


def test_spelling(read):
    spelling, _ = read(
        "spelling", "Role;Letters;Sound;Language\r\nVowel;A e;;\r\nvowel;e, ə;;\r\ndigraph;gh;ɣ;Muna\r\n"
    )
    assert (spelling.vowels, spelling.digraphs) == (("a", "e", "ə"), (Digraph("gh", "ɣ", "Muna"),))
    _, findings = read("spelling", "role,letters\nvowel,aa\ndigraph,ng\n")
    assert [finding.line for finding in findings] == [2, 3]


def test_meanings(read):
    assert read("meanings", "Gloss,Semantic field,Core\nhand,BODY,yes\nsea,NATURE,\n")[0] == (
        Meaning("hand", "BODY", True),
        Meaning("sea", "NATURE"),
    )
