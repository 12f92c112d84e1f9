"""What a linguist knows about a family's spelling, and about the concepts of a wordlist."""

from dataclasses import dataclass

OTHER_INITIAL = "other"


@dataclass(frozen=True)
class Digraph:
    """An empty `language` stands for all of them."""

    letters: str
    sound: str
    language: str = ""


@dataclass(frozen=True)
class Spelling:
    """All in lower case. What is left empty is worked out from the words."""

    vowels: tuple[str, ...] = ()
    glottals: tuple[str, ...] = ()
    nasal_clusters: tuple[str, ...] = ()
    respelled_nasal_clusters: tuple[str, ...] = ()
    prefixes: tuple[str, ...] = ()
    initials: tuple[str, ...] = ()
    digraphs: tuple[Digraph, ...] = ()


@dataclass(frozen=True)
class Meaning:
    concept: str
    domain: str
    core: bool | None = None
    reconstructed: bool = False
