"""One rooted tree, or a sample of trees: Newick, Nexus, or a CLDF dataset with a TreeTable.

Polytomies, unary nodes, inner labels, comments and Nexus translate tables are all read. Branch lengths are optional.
A Newick file may also have a tree on each line, after its name and a tab.

Of a CLDF dataset, given as its metadata file or its folder, the trees of type `sample` are read if it has any, and
else all. Its tips then match a wordlist's languages by their name and Glottocode too.
"""

import re
from dataclasses import replace

from soundlaw.formats.cldf.locate import choose, datasets_at
from soundlaw.formats.newick import read_newick
from soundlaw.formats.nexus import is_nexus, read_nexus_trees
from soundlaw.formats.source import Source
from soundlaw.model.findings import Rule, nearest
from soundlaw.model.tree import Tree, Trees

NO_SUCH_TREE = Rule("tree.no-such-tree", "error", "The file has no tree of the name that is asked for.")

EXAMPLE = ("tree.nwk", "((Fuzhou:1,Xiamen:1)Min:2,(Meixian:2,(Suzhou:1,Beijing:1):1):1);\n")
OPTIONS = {"name": "The one tree to read, by its name or its position from 1."}

_NAMED = re.compile(r"([^\s(\[][^\t(]*)\t\s*(\(.*)")


def read(source: Source) -> Trees:
    if datasets := datasets_at(source):
        return _read_cldf(choose(datasets, "TreeTable"), source)
    text = source.read_text()
    lines = [(number, _NAMED.fullmatch(line)) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    if lines and len(named := [(number, parts) for number, parts in lines if parts]) == len(lines):
        # Only the chosen line is parsed, so a fault in another tree does not stand in the way.
        chosen = [named[place] for place in _chosen([parts[1].strip() for _, parts in named], source)]
        trees = [replace(t, name=parts[1].strip()) for n, parts in chosen for t in read_newick(parts[2], source, n)]
        return Trees(tuple(trees))
    return Trees(_named(read_nexus_trees(text, source) if is_nexus(text) else read_newick(text, source), source))


def _read_cldf(dataset: Source, source: Source) -> Trees:
    from soundlaw.formats.cldf.trees import read_cldf_trees

    whole, types = read_cldf_trees(dataset)
    # The lines are those of another file than the one that findings will name.
    trees = [replace(tree, line=None) for tree in whole.trees]
    sample = [tree for tree, own in zip(trees, types, strict=True) if own == "sample"]
    return replace(whole, trees=_named(trees if "name" in source.options or not sample else sample, source))


def _named(trees: list[Tree], source: Source) -> tuple[Tree, ...]:
    return tuple(trees[place] for place in _chosen([tree.name for tree in trees], source))


def _chosen(names: list[str], source: Source) -> list[int]:
    if "name" not in source.options:
        return list(range(len(names)))
    wanted, positions = str(source.options["name"]), [str(place + 1) for place in range(len(names))]
    for known in (names, positions):
        if wanted in known:
            return [known.index(wanted)]
    remedy = nearest(wanted, names if all(names) else positions)
    raise source.fail(NO_SUCH_TREE, f"There is no tree {wanted!r}.", value=wanted, remedy=remedy)
