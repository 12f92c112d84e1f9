"""Words by language and concept, with any segments, cognate sets and loan flags.

| Layout | Shape |
| --- | --- |
| CLDF Wordlist | Its metadata file, its folder, or its `forms.csv`. |
| A row per word | CSV, TSV or a workbook with the columns below. Other columns are kept as text. |
| LingPy, EDICTOR | The same, with `#` and `@` lines. A `COGID` of 0 is no set; a negative one is a loan. |
| ABVD | An `.xml` list of the Austronesian Basic Vocabulary Database. Square brackets are left out of the form. |
| Matrix | A column per language beside one headed `concept`, or a column per concept beside one headed `language`. |
| Nexus | Binary sites, grouped into concepts by CHARSETs or labels such as `hand_1`; or one site per concept. |

`--column ROLE=HEADER` says which column is which, in CLDF too. Where there is no form, the value or the segments
stand for the word, and in a list with none of these, the cognate sets. In a matrix, `,` `;` `/` and line breaks
separate synonyms, and `?`, `-` or `NA` is a missing word.

In CLDF, cognate sets come from the CognateTable, where a judgement with a segment slice or a `Morpheme_Index` is
partial; without that table they come from a column such as `Cognacy`. Loans come from a `Loan` or `Borrowed` column,
and where that is empty from the BorrowingTable. A form with several concepts counts for the first.
"""

from soundlaw.formats import labels
from soundlaw.formats.cldf.locate import choose, datasets_at
from soundlaw.formats.source import Source
from soundlaw.formats.word_rows import SCHEMA
from soundlaw.formats.word_sheet import read_word_sheet
from soundlaw.model.columns import Columns
from soundlaw.model.wordlist import Wordlist

__all__ = ["EXAMPLE", "OPTIONS", "SCHEMA", "read", "tabulate"]

EXAMPLE = (
    "words.csv",
    "language,concept,form,cognates,loan\nEnglish,dog,dog,1,no\nGerman,dog,Hund,2,no\nDutch,dog,hond,2,no\n",
)
OPTIONS = {
    **labels.OPTIONS,
    "rows": "What a row of a spreadsheet is, where its header does not say: words, languages or concepts.",
    "lists": "The ABVD lists to read from the file's folder, by id and with any name to give each: 27=Muna, 48.",
    "concepts": "Lexibank's table of ABVD concepts, relative to the file, for their ids and names.",
    "nfc": "False keeps the code points of a CLDF or ABVD list as they are, for a benchmark that counts them.",
}


def read(source: Source) -> Wordlist:
    dataset = choose(datasets_at(source) or [source], "FormTable")
    if dataset.path.suffix.lower() in (".nex", ".nexus", ".nxs"):
        from soundlaw.formats.nexus_words import read_nexus_words

        return read_nexus_words(dataset)
    if dataset.path.suffix.lower() == ".xml":
        from soundlaw.formats.abvd import read_abvd

        return read_abvd(dataset)
    if dataset.path.suffix.lower() != ".json":
        return read_word_sheet(dataset)
    from soundlaw.formats.cldf.wordlist import read_cldf_wordlist

    if not source.path.is_dir():
        source.read_bytes()
    return read_cldf_wordlist(dataset)


def tabulate(wordlist: Wordlist) -> Columns:
    forms, languages, concepts = wordlist.forms, wordlist.languages, wordlist.concepts
    table: Columns = {
        "id": forms.ids,
        "language": forms.languages,
        "concept": forms.concepts,
        "form": forms.forms,
        "value": forms.values,
        "segments": [" ".join(segments) for segments in forms.segments],
        "cognates": [", ".join(sets) for sets in forms.cognates],
        "partial_cognates": [" ".join(sets) for sets in forms.partial_cognates],
        "loan": forms.loans,
    }
    for role, keys, ids, values in (
        ("language_name", forms.languages, languages.ids, languages.names),
        ("glottocode", forms.languages, languages.ids, languages.glottocodes),
        ("concept_name", forms.concepts, concepts.ids, concepts.names),
        ("concepticon_id", forms.concepts, concepts.ids, concepts.concepticon_ids),
        ("concepticon_gloss", forms.concepts, concepts.ids, concepts.concepticon_glosses),
    ):
        if any(values) and values != ids:
            table[role] = list(map(dict(zip(ids, values, strict=True)).__getitem__, keys))
    return table | {f"{name} (text)" if name in table else name: cells for name, cells in forms.columns.items()}
