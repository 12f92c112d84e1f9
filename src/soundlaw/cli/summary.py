"""A result in a few lines."""

from soundlaw.catalogue.claims import brief
from soundlaw.catalogue.outcome import Outcome
from soundlaw.catalogue.runners import get_runner
from soundlaw.cli.text import aligned, counted, say
from soundlaw.model.columns import row_count

MOST_ROWS = 30
MOST_WARNINGS = 8


def show_tables(outcome: Outcome) -> None:
    declared = get_runner(outcome.spec.runner).tables
    for name, table in outcome.columns.items():
        if declared[name].shown and (rows := row_count(table)):
            filled = {
                column: values[:MOST_ROWS]
                for column, values in table.items()
                if column not in declared[name].wide and any(v not in (None, "") for v in values)
            }
            cells = [
                list(filled),
                *([brief(value) for value in row] for row in zip(*filled.values(), strict=True)),
            ]
            say(
                f"{name}\n{aligned(cells, [not any(isinstance(v, str) for v in values) for values in filled.values()])}"
            )
            say(f"  … and {counted(rows - MOST_ROWS, 'more row')}\n" if rows > MOST_ROWS else "")


def show_warnings(outcome: Outcome) -> None:
    for warning in outcome.warnings[:MOST_WARNINGS]:
        say(f"  note: {warning}")
    if len(outcome.warnings) > MOST_WARNINGS:
        say(f"  … and {counted(len(outcome.warnings) - MOST_WARNINGS, 'more note')}, which --out keeps in result.json")


def show_cells(outcome: Outcome, *, resumed: bool) -> None:
    if resumed:
        computed = outcome.cells - outcome.reused
        say(f"  reused {outcome.reused:,} of {counted(outcome.cells, 'cell')}, and computed {computed:,}")
    for failure in outcome.failures[:MOST_WARNINGS]:
        say(f"  failed: {failure}")
    if (rest := len(outcome.failures) - MOST_WARNINGS) > 0:
        say(f"  … and {counted(rest, 'more failed cell')}, which --out keeps in result.json")


def show_differences(outcome: Outcome) -> None:
    """A share of the lines for each table, so that one long table does not hide the others."""
    differences = outcome.differences or []
    for table in dict.fromkeys(difference.table for difference in differences):
        own = [difference for difference in differences if difference.table == table]
        for difference in own[:MOST_ROWS]:
            say(f"  differs: {difference}")
        if len(own) > MOST_ROWS:
            say(f"  … and {len(own) - MOST_ROWS:,} more in {table}, which --out keeps in result.json")


def show_claims(outcome: Outcome, *, every: bool) -> None:
    for judgement in () if outcome.failures else outcome.claims:
        claim = judgement.claim
        if judgement.verdict is None:
            say(f"  CANNOT JUDGE    {claim.says}: {judgement.problem}")
        elif every or judgement.changed:
            found = f"rerun {brief(judgement.found)}"
            figures = (
                f"{found} against {brief(judgement.other)}" if claim.above else f"paper {judgement.paper}, {found}"
            )
            say(f"  {judgement.verdict:<15} {claim.says} ({figures})")
            if judgement.changed:
                say(f"  {'':<15} CHANGED: the spec records {claim.verdict}")
            elif claim.why:
                say(f"  {'':<15} {claim.why}")


def status(outcome: Outcome, *, updated: bool = False) -> str:
    if outcome.failures:
        failed = f"{len(outcome.failures):,} of {counted(outcome.cells, 'cell')} failed"
        return f"FAIL {outcome.id}: {failed}, so nothing was compared or judged ({outcome.seconds:.1f} s)"
    if updated:
        parts = ["expected/ is up to date"]
    elif outcome.differences is None:
        parts = ["no stored tables to compare"]
    else:
        parts = [counted(len(outcome.differences), "difference") if outcome.differences else "matches expected/"]
    if claims := outcome.claims:
        parts.append(f"{sum(j.verdict == 'reproduced' for j in claims)} of {counted(len(claims), 'claim')} reproduced")
    if changed := sum(judgement.changed for judgement in claims):
        parts.append(f"{counted(changed, 'verdict')} changed")
    return f"{'ok  ' if outcome.ok else 'FAIL'} {outcome.id}: {', '.join(parts)} ({outcome.seconds:.1f} s)"
