"""Derivations and serial typologies as tables."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from soundlaw.methods.grammar.ordered_rules import Derivation
from soundlaw.methods.grammar.serial import Serialism
from soundlaw.model.limits import Limit
from soundlaw.model.rewrite import Alphabet, Form, RewriteRule, spelled, surface

TYPOLOGY_ROWS = Limit("serial-typology-rows", 5_000_000, "languages × inputs", "Give fewer inputs.")
# Of a derivation that does not converge, this many steps are shown.
_SHOWN_STEPS = 10

Rows = list[dict[str, Any]]
Attested = dict[str, tuple[str, ...]]


def by_rules(alphabet: Alphabet, rules: Sequence[RewriteRule], attested: Attested) -> dict[str, Rows]:
    tables: dict[str, Rows] = {"steps": [], "outputs": [], "interactions": []}
    witnesses: dict[tuple[int, int, str], list[str]] = defaultdict(list)
    for name, outputs in attested.items():
        derivation = Derivation(rules, alphabet.form(name))
        forms = derivation.forms
        steps = [(k, rules[k - 1].name, forms[k]) for k in range(1, len(forms)) if forms[k] != forms[k - 1]]
        _record(tables, alphabet, name, outputs, [(0, "", forms[0]), *steps], converged=None)
        for first, second, interaction in derivation.interactions():
            witnesses[first, second, interaction].append(name)
            row = {"first": rules[first].name, "second": rules[second].name, "interaction": interaction}
            tables["interactions"].append({"input": name, **row})
    interacting = {(first, second) for first, second, _ in witnesses}
    apart = [(a, b, "none") for a in range(len(rules)) for b in range(a + 1, len(rules)) if (a, b) not in interacting]
    tables["pairs"] = [
        {
            "first": rules[first].name,
            "second": rules[second].name,
            "interaction": interaction,
            "inputs": len(examples := witnesses[first, second, interaction]),
            "example": examples[0] if examples else None,
        }
        for first, second, interaction in [*sorted(witnesses), *apart]
    ]
    return tables | _score(tables["outputs"])


def by_ranking(serialism: Serialism, ranking: Sequence[int], attested: Attested) -> dict[str, Rows]:
    alphabet, names = serialism.grammar.alphabet, serialism.grammar.names
    tables: dict[str, Rows] = {"steps": [], "outputs": [], "tableaux": []}
    ranked = {"ranking": " >> ".join(names[constraint] for constraint in ranking)}
    for name, outputs in attested.items():
        path = serialism.derivation(alphabet.form(name), np.array(ranking))
        converged = path[-1][1] == 0
        steps = [(0, "", alphabet.form(name))]
        for number, (step, winner) in enumerate(path if converged else path[:_SHOWN_STEPS], 1):
            if winner:
                steps.append((number, step.operations[winner], step.candidates[winner].form))
            for row, (state, operation) in enumerate(zip(step.candidates, step.operations, strict=True)):
                labels = {"input": name, "step": number, "row": row + 1, "candidate": spelled(state.form, name)}
                marks = {names[constraint]: int(step.violations[row, constraint]) for constraint in ranking}
                tables["tableaux"].append(labels | {"operation": operation, "winner": row == winner, **ranked, **marks})
        _record(tables, alphabet, name, outputs, steps, converged)
    return tables | _score(tables["outputs"])


def typology(serialism: Serialism, rankings: np.ndarray, attested: Attested) -> dict[str, Rows]:
    """The languages that the rankings give, most frequent first."""
    alphabet, names = serialism.grammar.alphabet, serialism.grammar.names
    language_of = np.zeros(len(rankings), dtype=np.intp)
    for name in attested:
        forms, given = serialism.outputs(alphabet.form(name), rankings)
        split = language_of * len(forms) + given
        language_of = (np.cumsum(np.bincount(split) > 0) - 1)[split]
    _, examples, counts = np.unique(language_of, return_index=True, return_counts=True)
    TYPOLOGY_ROWS.check(len(counts) * len(attested))
    order = np.lexsort((examples, -counts))
    examples, counts = rankings[examples[order]], counts[order].tolist()
    members: list[Rows] = [[] for _ in counts]
    for name, outputs in attested.items():
        forms, given = serialism.outputs(alphabet.form(name), examples)
        results = [_result(alphabet, name, form, outputs) for form in forms]
        for number, place in enumerate(given.tolist()):
            members[number].append({"language": number + 1, "input": name, **results[place]})
    is_known = any(attested.values())
    fitting = [all(row["correct"] is not False for row in rows) if is_known else None for rows in members]
    languages = [
        {"language": number, "rankings": count, "attested": fits, "ranking": " >> ".join(names[c] for c in example)}
        for number, (count, fits, example) in enumerate(zip(counts, fitting, examples, strict=True), 1)
    ]
    matching = sum(count for count, fits in zip(counts, fitting, strict=True) if fits) if is_known else None
    return {
        "typology": languages,
        "languages": [row for rows in members for row in rows],
        "summary": [
            {"inputs": len(attested), "languages": len(counts), "rankings": len(rankings), "matching": matching}
        ],
    }


def _result(alphabet: Alphabet, name: str, output: Form | None, attested: Sequence[str]) -> dict[str, Any]:
    return {
        "output": None if output is None else spelled(output, name),
        "correct": any(surface(alphabet.form(text)) == output for text in attested) if attested else None,
    }


def _record(
    tables: dict[str, Rows],
    alphabet: Alphabet,
    name: str,
    attested: Sequence[str],
    steps: list[tuple[int, str, Form]],
    converged: bool | None,
) -> None:
    """`converged` is None for rules, which always end."""
    texts = [spelled(form, name) for _, _, form in steps]
    for (number, rule, _), text in zip(steps, texts, strict=True):
        tables["steps"].append({"input": name, "step": number, "rule": rule, "form": text})
    endless = converged is False
    row = {"input": name, **_result(alphabet, name, None if endless else surface(steps[-1][2]), attested)}
    row |= {"attested": " ~ ".join(attested), "derivation": " → ".join(texts + ["…"] * endless)}
    tables["outputs"].append(row if converged is None else row | {"converged": converged})


def _score(outputs: Rows) -> dict[str, Rows]:
    judged = [row["correct"] for row in outputs if row["correct"] is not None]
    return {"summary": [{"inputs": len(outputs), "correct": sum(judged) if judged else None}]}
