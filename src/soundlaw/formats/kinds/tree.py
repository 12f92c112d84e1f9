"""One rooted tree, or a sample of trees, in Newick or Nexus.

Polytomies, unary nodes, inner labels, comments and Nexus translate tables are all read. Branch lengths are optional.
"""

from soundlaw.formats.newick import read_newick
from soundlaw.formats.nexus import is_nexus, read_nexus_trees
from soundlaw.formats.source import Source
from soundlaw.model.tree import Trees

EXAMPLE = ("tree.nwk", "((Fuzhou:1,Xiamen:1)Min:2,(Meixian:2,(Suzhou:1,Beijing:1):1):1);\n")


def read(source: Source) -> Trees:
    text = source.read_text()
    return Trees(tuple(read_nexus_trees(text, source) if is_nexus(text) else read_newick(text, source)))
