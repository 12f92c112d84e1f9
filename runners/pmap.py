"""Turn a confusion matrix into prior means for *Map constraints (the P-map).

Sounds that listeners seldom confuse get a high mean. `maxent`, `compare` and `iterate` take the table `prior`.
"""

from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import PositiveFloat

from soundlaw.contract import Context, Input, Kind, RunnerSettings, Table, Tables
from soundlaw.model.findings import Finding, Rule, listed, nearest

REFERENCES = ("white2017", "kuo2024")
SOUND = Rule("pmap.sound", "error", "The confusions say nothing about a *Map constraint of the tableaux.")
NO_MAPS = Rule("pmap.no-maps", "error", "The tableaux have no *Map constraint.")


class Settings(RunnerSettings):
    confusions: Annotated[Input, Kind("confusions")]
    """How often listeners heard each sound as each other."""
    tableaux: Annotated[Input | None, Kind("tableaux")] = None
    """Give a row for each constraint of these tableaux, and not for each pair of sounds."""
    symmetric: bool = True
    """*Map(x,y) and *Map(y,x) are one constraint."""
    variance: PositiveFloat = 0.5
    """The prior variance of the *Map constraints."""
    other_mean: float = 0
    """The prior mean of the tableaux's other constraints."""
    other_variance: PositiveFloat = 1000
    """The prior variance of the tableaux's other constraints."""


TABLES = {
    "prior": Table("A prior for each constraint.", ("constraint",), {"mean": 1e-6, "variance": 1e-9}, shown=True),
    "predictions": Table(
        "Each response's count and share, its probability under the fitted grammar, and the weight against it.",
        keys=("stimulus", "response"),
        values={"count": 1e-9, "observed": 1e-9, "probability": 1e-6, "weight": 1e-6},
    ),
}


def check(settings: Settings) -> Iterator[Finding]:
    from soundlaw.model.prior import mapped_sounds

    if settings.tableaux is None:
        return
    confusions, file = settings.confusions.value, settings.tableaux.file
    played = {sound for sound, row in zip(confusions.sounds, confusions.counts, strict=True) if row.any()}
    pairs = {name: pair for name in settings.tableaux.value.constraints if (pair := mapped_sounds(name))}
    if not pairs:
        yield NO_MAPS.at(file, "No constraint is named like *Map(t,d).", remedy="Rename them, or leave out --tableaux.")
    for name, pair in pairs.items():
        if unknown := [sound for sound in pair if sound not in confusions.sounds]:
            message, remedy = f"The confusions have no {unknown[0]!r}.", nearest(unknown[0], confusions.sounds)
            yield SOUND.at(file, message, column=name, value=unknown[0], remedy=remedy)
        elif played.isdisjoint(pair if settings.symmetric else pair[:1]):
            yield SOUND.at(file, f"{pair[0]!r} is never a stimulus.", column=name, remedy="Add its row of confusions.")


def run(settings: Settings, context: Context) -> Tables:
    from soundlaw.methods.grammar import pmap

    confusions = settings.confusions.value
    fitted = pmap.fit(confusions, symmetric=settings.symmetric)
    if settings.tableaux:
        constraints = settings.tableaux.value.constraints
        maps = pmap.maps_among(constraints, confusions.sounds)
    else:
        constraints = maps = pmap.all_maps(fitted, symmetric=settings.symmetric)
    if not fitted.converged:
        context.warn("The fit did not converge, so the means are not the best ones.")
    if never := [name for name, cell in maps.items() if fitted.floored[cell]]:
        context.warn(f"Never confused, and so given half of the smallest count: {listed(never)}.")
    prior = [
        {"constraint": name, "mean": fitted.weights[maps[name]], "variance": settings.variance}
        if name in maps
        else {"constraint": name, "mean": settings.other_mean, "variance": settings.other_variance}
        for name in constraints
    ]
    return {"prior": prior, "predictions": pmap.predictions(confusions, fitted)}


def figures(tables: dict[str, Any], axes: list[str]) -> Iterator[tuple[str, Any]]:
    from soundlaw.report.figures import grammar

    yield "pmap", grammar.pmap(tables["predictions"], axes)
    yield "fit", grammar.fit(tables["predictions"], axes)
