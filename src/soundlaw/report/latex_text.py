"""Any text as LaTeX that prints it."""

import re
import unicodedata

_SPECIAL = {character: f"\\{character}" for character in "$&#_%"} | {
    "\\": r"\textbackslash{}",
    # BibTeX counts \{ as a brace too.
    "{": r"\textbraceleft{}",
    "}": r"\textbraceright{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "'": r"\textquotesingle{}",
    "`": r"\textasciigrave{}",
    '"': r"\textquotedbl{}",
}

# IPA letters in the notation of the tipa package, for pdfLaTeX.
_TIPA = dict(
    zip(
        "ɑβɕɛɸɣɦɪʝʁʎɱŋɔʔʕɾʃθʊʋɯχʏʒʉɨʌɜɥɐɒɤɵɘəːˑɡ",
        "ABCEFGHIJKLMNOPQRSTUVWXYZ0123456789@:;g",
        strict=True,
    ),
    **{letter: f"\\textrtail{base}" for letter, base in zip("ɖɭɳɽʂʈʐ", "dlnrstz", strict=True)},
    **{letter: f"\\textsc{base}" for letter, base in zip("ʙɢʜʟɴʀ", "bghlnr", strict=True)},
    **{letter: f"\\textht{base}" for letter, base in zip("ɓɗɠ", "bdg", strict=True)},
    **{letter: f"\\super {base}" for letter, base in zip("ʰʷʲˠˤⁿˡʱ", "hwjGQnlH", strict=True)},
) | {
    "ɹ": r"\textturnr",
    "ɻ": r"\textturnrrtail",
    "ʄ": r"\texthtbardotlessj",
    "ʛ": r"\texthtscg",
    "ʘ": r"\textbullseye",
    "ʍ": r"\textturnw",
    "ħ": r"\textcrh",
    "ɲ": r"\textltailn",
    "ɟ": r"\textbardotlessj",
    "ɬ": r"\textbeltl",
    "ɮ": r"\textlyoghlig",
    "ɫ": r"\textltilde",
    "ʑ": r"\textctz",
    "ɰ": r"\textturnmrleg",
    "ʧ": r"\textteshlig",
    "ʤ": r"\textdyoghlig",
    "ˈ": r"\textprimstress",
    "ˌ": r"\textsecstress",
    "ʼ": "'",
}

_MATHS = {
    **{letter: unicodedata.name(letter).split()[-1].lower() for letter in "αγδεζηικμνξπρστυφψω"},
    "λ": "lambda",
    "Δ": "Delta",
    "Σ": "Sigma",
    "∅": "emptyset",
    "−": "mathord-",
    "∞": "infty",
    "∈": "in",
    "≫": "gg",
    "≪": "ll",
    "≥": "geq",
    "≤": "leq",
    "≠": "neq",
    "≈": "approx",
    "∼": "sim",
    "≻": "succ",
    "⇒": "Rightarrow",
    "↔": "leftrightarrow",
}
_FOR_PDFLATEX = {
    **{letter: f"\\textipa{{{notation}}}" for letter, notation in _TIPA.items()},
    **{sign: f"\\ensuremath{{\\{name}}}" for sign, name in _MATHS.items()},
    "☞": r"\ifdefined\ding\ding{43}\else\ensuremath{\rightarrow}\fi",
}


def escaped(text: str) -> str:
    printable = "".join(" " if unicodedata.category(c) in ("Cc", "Zl", "Zp") else _SPECIAL.get(c, c) for c in text)
    # -- and ,, would join into one sign, and a row that begins with [ or * would continue the \\ before it.
    return re.sub(r"^(?= *[\[*])|(?<=-)(?=-)|(?<=,)(?=,)", "{}", printable)


def declarations(text: str) -> list[str]:
    """Lines of the preamble that make each engine print the text's characters. See templates/preamble.tex."""
    lines = []
    for character in sorted(character for character in set(text) if not character.isascii()):
        code = f"{ord(character):04X}"
        spelling = _FOR_PDFLATEX.get(character, f"\\soundlawcode{{{code}}}")
        # A mark has to stay in the font of the letter that it sits on.
        command = "soundlawmark" if unicodedata.category(character)[0] in "MCZ" else "soundlawchar"
        lines.append(f"\\{command}{{{character}}}{{{code}}}{{{spelling}}}")
    return lines
