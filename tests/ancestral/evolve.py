"""Wordlists evolved along a tree from a known root. `python -m tests.ancestral.evolve` rewrites toy-family."""

import random
from pathlib import Path

from soundlaw.formats.cldf.write import write_wordlist
from soundlaw.formats.newick import read_newick
from soundlaw.formats.source import Source
from soundlaw.formats.table import write_csv
from soundlaw.model.tree import Tree
from soundlaw.model.wordlist import wordlist_of

TOY = Path(__file__).parents[2] / "datasets" / "toy-family"
TOY_TREE = (
    "(((Aru:1.2,Belu:1.2):1.6,(Cema:2,(Dovi:0.8,Eshi:0.8):1.2):0.8):1.2,"
    "((Fanu:1.5,Gora:1.5,Hilo:1.5):1.5,(Ipa:2.2,Jarn:2.2):0.8):1,(Kesh:2.5,Lomi:2.5):1.5);"
)
CONCEPTS = (
    "ash bark belly bird blood bone cloud dog ear egg eye fire fish foot hair hand head horn knee leaf "
    "liver louse moon mountain mouth name neck night nose path rain root sand seed skin smoke star stone sun tail"
)
SOUND_CHANGES = ("pɸ", "tθ", "kʔ", "sʃ", "nŋ", "lɾ", "aɔ", "iɪ", "uʊ", "eɛ", "mβ", "oø")
AFFIXES = 5


def tree_of(newick):
    return read_newick(newick, Source(Path("tree.nwk")))[0]


def random_tree(tips, rng, polytomies=False):
    """Random joins, with every tip equally far from the root."""
    clades, age = [(f"t{number}", 0.0) for number in range(tips)], 0.0
    while len(clades) > 1:
        age += rng.expovariate(len(clades))
        count = min(len(clades), rng.choice((1, 2, 2, 3)) if polytomies else 2)
        joined = [clades.pop(rng.randrange(len(clades))) for _ in range(count)]
        clades.append(("(" + ",".join(f"{text}:{age - own:.6f}" for text, own in joined) + ")", age))
    return tree_of(clades[0][0] + ";")


def evolve(tree: Tree, concepts, rate, rng, partial=True):
    """Each node's word for each concept, as morpheme numbers. The first few numbers are affixes, which recur."""
    fresh = iter(range(AFFIXES + 1, 10**9))

    def changed(word):
        step, place = rng.random() if partial else 0, rng.randrange(len(word))
        if step < 0.35:
            return (next(fresh),)
        if step < 0.75:
            extra = rng.randint(1, AFFIXES) if rng.random() < 0.6 else next(fresh)
            return word if extra in word or len(word) > 2 else (*word, extra)
        if step < 0.9 and len(word) > 1:
            return word[:place] + word[place + 1 :]
        return (*word[:place], next(fresh), *word[place + 1 :])

    words = {}
    for concept in concepts:
        speed = rate * rng.lognormvariate(0, 0.5)
        words[concept] = own = [tuple(next(fresh) for _ in range(2 if partial and rng.random() < 0.25 else 1))]
        for node in range(1, len(tree)):
            word, left = own[tree.parents[node]], tree.lengths[node]
            while (left := left - rng.expovariate(speed)) > 0:
                word = changed(word)
            own.append(word)
    return words


def spelt(word):
    return " ".join(map(str, word))


def plain_files(tree, words):
    """A wordlist with a row per word, and its gold table."""
    rows = [f"{tree.names[tip]},{concept},{spelt(own[tip])}\n" for concept, own in words.items() for tip in tree.tips]
    gold = [f"{concept},{spelt(own[0])}\n" for concept, own in words.items()]
    return "language,concept,cogids\n" + "".join(rows), "concept,word\n" + "".join(gold)


def toy_files():
    rng, tree = random.Random(2016), tree_of(TOY_TREE)
    words = evolve(tree, CONCEPTS.split(), 0.14, rng)
    morphemes = sorted({morpheme for own in words.values() for word in own for morpheme in word})
    sounds = {m: [rng.choice(pool) for pool in ("ptkmnsl", "aeiou") * (1 if m <= AFFIXES else 2)] for m in morphemes}
    laws = [[]]
    for parent in tree.parents[1:]:
        laws.append([*laws[parent], rng.choice(SOUND_CHANGES)])
    rows = []
    for concept, own in words.items():
        for tip in tree.tips:
            donor, chance = rng.choice(tree.tips), rng.random()
            if chance > 0.03:
                rows.append((tip, concept, own[tip], False))
            if chance > 0.92 and own[donor] != own[tip]:
                rows.append((tip, concept, own[donor], True))
    segments = [
        tuple(dict(laws[tip]).get(sound, sound) for m in word for sound in ("+", *sounds[m]))[1:]
        for tip, _, word, _ in rows
    ]
    wordlist = wordlist_of(
        [tree.names[row[0]] for row in rows],
        [row[1] for row in rows],
        ["".join(own).replace("+", "") for own in segments],
        segments=segments,
        partial_cognates=[tuple(map(str, row[2])) for row in rows],
        loans=[row[3] for row in rows],
    )
    files = write_wordlist(wordlist, title="An invented family", licence="CC0-1.0", trees={"true": tree})
    root = {"concept": list(words), "word": [spelt(own[0]) for own in words.values()]}
    return {f"cldf/{name}": data for name, data in files.items()} | {"root.csv": write_csv(root)}


if __name__ == "__main__":
    for name, data in toy_files().items():
        (TOY / name).parent.mkdir(parents=True, exist_ok=True)
        (TOY / name).write_bytes(data)
