"""Count pairs of segment classes at a distance, against what chance predicts.

Gives observed, expected and O/E for the ends of trigrams or for neighbours on a tier, within and across morphemes.
"""

from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import Field, NonNegativeFloat

from soundlaw.contract import Context, Input, Kind, RunnerSettings, Table, Tables
from soundlaw.contract.phonotactics import Texts, WordSettings, collected, named
from soundlaw.model.alphabet import Alphabet, Members
from soundlaw.model.findings import Finding, Rule

REFERENCES = ("gallagher2019",)
EMPTY = Rule("cooccurrence.empty-class", "error", "A class has no segment, or none on the tier.")
OVERLAP = Rule("cooccurrence.overlap", "warning", "Two classes share segments, whose pairs are counted in both.")


class MainInput(RunnerSettings):
    corpus: Annotated[Input, Kind("corpus")]
    """The words to count in."""


class Settings(WordSettings, MainInput):
    classes: Annotated[Texts, Field(min_length=1, max_length=100)]
    """The classes, each as features or a list, and optionally named: 'plain=[+plain]' 'nasal={m,n}'."""
    tier: str | None = None
    """Count neighbours on this tier, a class such as [-sonorant,-continuant]. By default, the ends of trigrams."""
    exempt: str | None = None
    """A class whose members may repeat: two identical ones are not counted as observed."""
    rare: NonNegativeFloat = 0.5
    """List the words of the cells whose O/E is below this."""

    @property
    def names_features(self) -> bool:
        texts = [*named(self.classes).values(), self.tier, self.exempt, self.copies]
        return any(text.strip().startswith(("[", "+", "-")) for text in texts if text)


TABLES = {
    "counts": Table(
        "Pairs within a morpheme (`tauto`), across one boundary (`hetero`), or in an unparsed `word`. `expected` is "
        "row total × column total / total in the domain. `identical` counts a segment paired with itself.",
        keys=("first", "second", "domain"),
        values=dict.fromkeys(("observed", "expected", "o_over_e", "identical"), 1e-9),
        shown=True,
    ),
    "exceptions": Table("The words in the rare cells.", ("first", "second", "domain", "word"), {"count": 1e-9}),
}


def _sets(settings: Settings, alphabet: Alphabet) -> tuple[dict[str, Members], Members | None, Members]:
    from soundlaw.methods.phonotactics.notation import class_of

    classes = {name: class_of(text, alphabet, "--classes") for name, text in named(settings.classes).items()}
    tier = class_of(settings.tier, alphabet, "--tier") if settings.tier else None
    return classes, tier, class_of(settings.exempt, alphabet, "--exempt") if settings.exempt else 0


def check(settings: Settings) -> Iterator[Finding]:
    findings: list[Finding] = []
    with collected(findings):
        material = settings.material(settings.corpus, None)
        findings += material.findings
        classes, tier, _ = _sets(settings, material.alphabet)
        counted = 0
        for name, members in classes.items():
            members &= material.alphabet.everything if tier is None else tier
            if not material.alphabet.segments_of(members):
                message = f"The class {name} has no segment{' on the tier' if tier else ''}."
                findings.append(EMPTY.at("--classes", message, remedy="Check its features."))
            if members & counted:
                message = f"The class {name} shares {material.alphabet.spelled(members & counted)} with another."
                findings.append(OVERLAP.at("--classes", message, remedy="Narrow one of them."))
            counted |= members
    yield from findings


def run(settings: Settings, context: Context) -> Tables:
    from soundlaw.methods.phonotactics.cooccurrence import tabulate
    from soundlaw.methods.phonotactics.scoring import training_words

    material = settings.material(settings.corpus, None)
    words, _ = training_words(material)
    counts, exceptions = tabulate(words, material.alphabet, *_sets(settings, material.alphabet), settings.rare)
    return {"counts": counts, "exceptions": exceptions}


def figures(tables: dict[str, Any], axes: list[str]) -> Iterator[tuple[str, Any]]:
    from soundlaw.report.figures import phonotactics

    yield "ratios", phonotactics.ratios(tables["counts"], axes)
