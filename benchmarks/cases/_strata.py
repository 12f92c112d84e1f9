"""A simulated family with a planted substrate and planted loans. Run as a module, it writes datasets/toy-strata."""

import random
from dataclasses import replace
from pathlib import Path

import soundlaw
from soundlaw.formats.cldf.write import write_wordlist
from soundlaw.model.wordlist import Wordlist, wordlist_of

NAMES = ("Alu", "Bemo", "Kiran", "Lomi", "Panu", "Tesa")
TREE = "((Alu,Bemo),(Kiran,Lomi),(Panu,Tesa))Proto-Toy;"
# Onsets, vowels and codas. The three inventories overlap, so that no single letter gives a word away.
NATIVE = ([*"ptkbdmnlrsw", ""], "aaiueo", ["", "", "", "", "n", "ŋ"])
SUBSTRATE = ([*"tkbmlrs", "ʔ", "mb", "nd", "kw"], "aiueoə", ["", "", "ʔ", "k", "r"])
DONOR = ([*"ptkbdmnlrsfzg", "tr"], "aieeo", ["", "", "", "s", "l"])
CHANGES = (("p", "f"), ("k", "h"), ("r", "l"), ("s", "h"), ("u", "o"), ("i", "e"), ("d", "r"), ("b", "w"), ("ŋ", "n"))


def simulate(languages: int = 6, concepts: int = 210, seed: int = 0) -> Wordlist:
    """Inherited words are coded, but for one in twenty. Every third concept has no loan flags."""
    rng = random.Random(seed)

    def word(inventory: tuple, syllables: tuple[int, ...]) -> str:
        return "".join(rng.choice(part) for _ in range(rng.choice(syllables)) for part in inventory)

    meanings = soundlaw.load("amien2026:meanings")[["concept", "domain"]].to_numpy().tolist()
    names = [NAMES[n % len(NAMES)] + str(n // len(NAMES) or "") for n in range(languages)]
    changes = {name: dict(rng.sample(CHANGES, 3)) for name in names}
    rows = []
    for number in range(concepts):
        gloss, field = meanings[number % len(meanings)]
        gloss += f" {number // len(meanings)}" if number >= len(meanings) else ""
        roots = {
            "inherited": word(NATIVE, (2, 2, 3)),
            "substrate": word(SUBSTRATE, (2, 3)),
            "loan": word(DONOR, (2, 3)),
        }
        has_substrate = rng.random() < (0.5 if field == "NATURE" else 0.2)
        is_traded = rng.random() < (0.6 if field in ("OTHER", "NUMBER") else 0.2)
        odds = {"inherited": 1, "innovation": 0.08, "substrate": 1.5 * has_substrate, "loan": 1.5 * is_traded}
        rows.append(("Proto-Toy", gloss, field, "*" + roots["inherited"], (str(number + 1),), None, "inherited"))
        rows.append(("Trader", gloss, field, roots["loan"], (), None, "donor"))
        for name in names:
            stratum = rng.choices(list(odds), list(odds.values()))[0]
            form = (roots.get(stratum) or word(NATIVE, (2, 3))).translate(str.maketrans(changes[name]))
            form = rng.choice(["ma", "pa"]) + form if field == "ACTION" and rng.random() < 0.3 else form
            codes = (str(number + 1),) if stratum == "inherited" and rng.random() > 0.05 else ()
            rows.append((name, gloss, field, form, codes, None if number % 3 == 2 else stratum == "loan", stratum))
    language, gloss, field, form, codes, loan, stratum = map(list, zip(*rows, strict=True))
    wordlist = wordlist_of(language, gloss, form, cognates=codes, loans=loan, columns={"Stratum": stratum})
    fields = dict(zip(gloss, field, strict=True))
    return replace(wordlist, concepts=replace(wordlist.concepts, columns={"Semantic_Field": list(fields.values())}))


def write(folder: Path, wordlist: Wordlist, **about: object) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    files = write_wordlist(wordlist, title="A simulated family with planted strata", licence="CC-BY-4.0", **about)
    for name, content in files.items():
        (folder / name).write_bytes(content)
    return folder / next(iter(files))


if __name__ == "__main__":
    write(Path(__file__).parents[2] / "datasets/toy-strata/cldf", simulate(), trees={"family": TREE})
