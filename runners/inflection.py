"""Inflect new words by rules (Minimal Generalisation Learner) or by analogy (Generalised Context Model)."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal

from pydantic import Field, PositiveFloat

from soundlaw.contract import EXACT, Context, Input, Kind, RunnerSettings, Table, Tables
from soundlaw.contract.segments import missing_segments
from soundlaw.model.findings import Finding, Rule, nearest
from soundlaw.model.limits import Limit

REFERENCES = ("albright2003",)
NO_FORM = Rule("inflection.no-form", "error", "A paradigm to learn from has no inflected form.")
NO_RATING = Rule("inflection.rating", "error", "A column of ratings is not among the test's numeric columns.")
PARADIGMS = Limit("paradigms", 200_000, "paradigms", "Use a sample.")
PAIRS = Limit("analogy-pairs", 2_000_000_000, "test bases × paradigms", "Give a shorter --test.")

Level = Annotated[float, Field(ge=0.5, lt=1)]


class Settings(RunnerSettings):
    paradigms: Annotated[Input, Kind("paradigms")]
    """The bases and forms to learn from. Every row counts once."""
    features: Annotated[Input | None, Kind("features")] = None
    """The features of their segments. Without them, no two segments are alike."""
    test: Annotated[Input | None, Kind("paradigms")] = None
    """New bases, perhaps with forms and ratings. By default a `.in` file's test forms, or else the known bases."""
    model: Literal["mgl", "gcm"] = "mgl"
    """Rules (mgl) or analogy (gcm)."""
    ratings: list[str] = []
    """Columns of the test to correlate the scores with. By default `rating`, if it is there."""
    lower: Level = 0.75
    """mgl: the level of the lower confidence limit. Albright and Hayes's fitted value is 0.55."""
    upper: Level = 0.75
    """mgl: the level of the upper limit, for impugnment. Their fitted value is 0.95."""
    impugnment: bool = True
    """mgl: mark down a rule that owes its hits to a narrower one."""
    repairs: Annotated[Input | None, Kind("rules")] = None
    """mgl: phonological rules that apply to whatever a rule derives."""
    scale: Annotated[float, Field(ge=1e-3)] = 0.4
    """gcm: a paradigm's weight is exp(-(distance / scale) ^ exponent)."""
    exponent: Annotated[PositiveFloat, Field(le=10)] = 1
    """gcm: 1 for an exponential fall with distance, 2 for a Gaussian one."""
    indel: Annotated[PositiveFloat, Field(le=100)] = 0.6
    """gcm: the cost of inserting or deleting a segment."""
    ignore: list[str] = ["ˈ", "ˌ"]
    """gcm: marks that are left out when words are compared."""

    def tested(self) -> tuple[Any, str]:
        """The paradigms to score, and their file."""
        given = self.test or self.paradigms
        return given.value.tests or given.value, given.file


_CHANGE = ("from", "to", "kind")
_COUNTS = {"hits": EXACT, "scope": EXACT}
TABLES = {
    "predictions": Table(
        "Each form's score, its share of the base's scores, its change, and for mgl its best rule.",
        keys=("base", "form"),
        values={"score": 1e-6, "share": 1e-6} | _COUNTS | dict.fromkeys((*_CHANGE, "left", "right"), EXACT),
        shown=True,
    ),
    "rules": Table(
        "mgl: every rule. In a context, # is the word's edge, … is anything, and braces hold a class.",
        keys=(*_CHANGE, "left", "right"),
        values=_COUNTS | {"confidence": 1e-6},
    ),
    "neighbours": Table(
        "gcm: the five paradigms nearest to each base, and their shares of all the weight.",
        keys=("base", "rank"),
        values={"neighbour": EXACT, "form": EXACT, "distance": 1e-6, "weight": 1e-6},
    ),
    "changes": Table(
        "Each change's share of the paradigms, and its mean share of the test bases' scores.",
        keys=_CHANGE,
        values={"paradigms": EXACT, "rules": EXACT, "lexicon_share": 1e-9, "test_share": 1e-6},
        shown=True,
    ),
    "correlations": Table(
        "Pearson's r of scores with ratings.", ("rating", "group"), {"items": EXACT, "r": 1e-6}, shown=True
    ),
    "summary": Table(
        "Sizes. A base is unanswered when no form of it scores above 0.",
        keys=(),
        values=dict.fromkeys(("paradigms", "changes", "rules", "bases", "unanswered"), EXACT),
        shown=True,
    ),
}


def check(settings: Settings) -> Iterator[Finding]:
    lexicon, (test, test_file) = settings.paradigms.value, settings.tested()
    if "" in lexicon.forms:
        remedy = "Fill it in or remove the row, or say which column has the forms: --column form=HEADER."
        line, count = lexicon.lines[lexicon.forms.index("")], lexicon.forms.count("")
        yield NO_FORM.at(settings.paradigms.file, "The base has no form.", line=line, remedy=remedy, count=count)
    for paradigms, file in ((lexicon, settings.paradigms.file), (test, test_file)):
        missing = (
            missing_segments(file, paradigms.rows, paradigms.lines, settings.features) if settings.features else ()
        )
        yield from (finding for finding in missing if settings.model == "mgl" or finding.value not in settings.ignore)
    for name in settings.ratings:
        if name not in test.ratings:
            yield NO_RATING.at(test_file, f"There is no numeric column {name!r}.", remedy=nearest(name, test.ratings))


def run(settings: Settings, context: Context) -> Tables:
    from soundlaw.methods.morphology.classes import Inventory
    from soundlaw.methods.morphology.gcm import Analogiser
    from soundlaw.methods.morphology.wugs import WugTest, own_features

    test, _ = settings.tested()
    PARADIGMS.check(len(settings.paradigms.value.bases))
    features = settings.features.value if settings.features else own_features(settings.paradigms.value, test)
    if not settings.features:
        context.warn("With no --features, rules name no classes, and any two segments are equally unlike.")
    wugs = WugTest(settings.paradigms.value, test, features)
    ratings = list(dict.fromkeys(settings.ratings)) or [name for name in test.ratings if name.casefold() == "rating"]
    if settings.model == "gcm":
        PAIRS.check(len(wugs.bases) * len(wugs.pairs))
        inventory = Inventory(features, without=settings.ignore)
        return wugs.by_analogy(Analogiser(inventory, settings.indel, settings.scale, settings.exponent), ratings)
    from soundlaw.methods.morphology.mgl import Learner, repair_by

    repair = repair_by(settings.repairs.value.rules if settings.repairs else ())
    upper = settings.upper if settings.impugnment else None
    return wugs.by_rules(Learner(Inventory(features), settings.lower, upper, repair), ratings)


def figures(tables: dict[str, Any], axes: list[str]) -> Iterator[tuple[str, Any]]:
    from soundlaw.report.figures import inflection

    yield "changes", inflection.changes(tables["changes"], axes)
    if "correlations" in tables:
        yield "correlations", inflection.correlations(tables["correlations"], axes)
