"""A model formula in lme4's notation. It is parsed, and nothing in it is evaluated."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from soundlaw.model.findings import listed

FUNCTIONS = ("factor", "log", "scale", "sqrt")
MOST_TERMS = 512

_TOKEN = re.compile(r"`[^`]+`|[\w.]+|\|\||\S")
_UNCORRELATED = "Write one term with an intercept for each grouping, such as (1 + x | subject)."


@dataclass(frozen=True)
class Variable:
    """A column, as it is or under one of FUNCTIONS or a power. In scale(log(x)), log is the `inner` function."""

    column: str
    function: str = ""
    power: int = 1
    inner: str = ""

    def __str__(self) -> str:
        if self.power != 1:
            return f"I({self.column}^{self.power})"
        argument = f"{self.inner}({self.column})" if self.inner else self.column
        return f"{self.function}({argument})" if self.function else argument


Term = tuple[Variable, ...]
"""A main effect or an interaction. The empty term is the intercept."""


@dataclass(frozen=True)
class RandomTerm:
    terms: tuple[Term, ...]
    grouping: tuple[str, ...]


@dataclass(frozen=True)
class Formula:
    """With `cbind`, `response` counts successes, and `failures` less `subtracted` counts failures."""

    response: str
    failures: str | None
    subtracted: str | None
    fixed: tuple[Term, ...]
    random: tuple[RandomTerm, ...]

    @property
    def outcomes(self) -> list[str]:
        return [name for name in (self.response, self.failures, self.subtracted) if name]

    @property
    def variables(self) -> list[Variable]:
        terms = [*self.fixed, *(term for part in self.random for term in part.terms)]
        return list(dict.fromkeys(variable for term in terms for variable in term))

    @property
    def predictors(self) -> list[str]:
        """The columns on the right of the ~, groupings included."""
        groupings = [name for part in self.random for name in part.grouping]
        return list(dict.fromkeys([*(variable.column for variable in self.variables), *groupings]))


@lru_cache(maxsize=32)
def parse_formula(text: str) -> Formula:
    """Raises ValueError, with the remedy, for a formula that is malformed or cannot be fitted."""
    try:
        return _Parser(unicodedata.normalize("NFC", text)).formula()
    except RecursionError as error:
        raise ValueError("the formula has too many brackets inside one another") from error


_Terms = list[frozenset[Variable]]


def _distinct(terms: Iterable[frozenset[Variable]]) -> _Terms:
    distinct = list(dict.fromkeys(terms))
    if len(distinct) > MOST_TERMS:
        raise ValueError(f"the formula has more than {MOST_TERMS} terms. Leave out the highest interactions.")
    return distinct


def _interactions(left: _Terms, right: _Terms) -> _Terms:
    return _distinct(first | second for first in left for second in right)


class _Parser:
    """Operators bind as in R, tightest first: ^, then :, then * and /, then + and -."""

    def __init__(self, text: str) -> None:
        self.tokens = [*_TOKEN.findall(text), ""]
        self.place = 0
        self.seen: list[Variable] = []
        self.random: list[RandomTerm] = []

    def formula(self) -> Formula:
        failures = subtracted = None
        response = self.name()
        if response == "cbind" and self.take("("):
            response = self.name()
            self.expect(",")
            failures = self.name()
            subtracted = self.name() if self.take("-") else None
            self.expect(")")
        self.expect("~")
        fixed = self.model()
        self.expect("")
        groupings = [frozenset(part.grouping) for part in self.random]
        if len(set(groupings)) < len(groupings):
            raise ValueError(f"two random terms on one grouping cannot be fitted. {_UNCORRELATED}")
        if not fixed:
            raise ValueError("the formula has no fixed effect. Keep the intercept, or add a predictor.")
        formula = Formula(response, failures, subtracted, fixed, tuple(self.random))
        if response in formula.predictors:
            raise ValueError(f"{response} is on both sides of the ~. Remove it from the right.")
        return formula

    def model(self) -> tuple[Term, ...]:
        """Terms in R's order: by degree, each with its variables as they first appear."""
        outer, self.seen = self.seen, []
        terms = sorted(self.sum([frozenset()]), key=len)
        ordered = tuple(tuple(sorted(term, key=self.seen.index)) for term in terms)
        self.seen = outer
        return ordered

    def sum(self, terms: _Terms) -> _Terms:
        sign: str | None = self.take("+", "-") or "+"
        while sign:
            if self.take("0"):
                sign, operand = "-" if sign == "+" else "+", [frozenset[Variable]()]
            else:
                operand = [frozenset()] if self.take("1") else self.product()
            terms = _distinct([*terms, *operand]) if sign == "+" else [term for term in terms if term not in operand]
            sign = self.take("+", "-")
        return terms

    def product(self) -> _Terms:
        terms = self.interaction()
        while operator := self.take("*", "/"):
            right = self.interaction()
            if operator == "*":
                terms = _distinct([*terms, *right, *_interactions(terms, right)])
            else:
                terms = _distinct([*terms, *_interactions([frozenset[Variable]().union(*terms)], right)])
        return terms

    def interaction(self) -> _Terms:
        terms = self.power()
        while self.take(":"):
            terms = _interactions(terms, self.power())
        return terms

    def power(self) -> _Terms:
        terms = base = self.bracket() if self.take("(") else [frozenset([self.variable()])]
        for _ in range(self.exponent() - 1 if self.take("^") else 0):
            terms = _interactions(base, terms)
        return terms

    def bracket(self) -> _Terms:
        if not self.bar_follows():
            terms = self.sum([])
            self.expect(")")
            return terms
        slopes = self.model()
        if () not in slopes:
            raise ValueError(f"a random slope without its intercept cannot be fitted. {_UNCORRELATED}")
        if self.take("||"):
            if len(slopes) > 1:
                raise ValueError(f"uncorrelated random effects (||) cannot be fitted. {_UNCORRELATED}")
        else:
            self.expect("|")
        grouping = [self.name()]
        while operator := self.take(":", "/"):
            if operator == "/":
                self.random.append(RandomTerm(slopes, tuple(grouping)))
            # lme4 calls the inner level of a/b "b:a".
            grouping.insert(0 if operator == "/" else len(grouping), self.name())
        self.random.append(RandomTerm(slopes, tuple(grouping)))
        self.expect(")")
        if self.tokens[self.place] in ("*", "/", ":", "^"):
            raise ValueError("join a random term to the others with +")
        return []

    def bar_follows(self) -> bool:
        """Whether the bracket that was just opened is a random term."""
        depth = 0
        for token in self.tokens[self.place :]:
            depth += (token == "(") - (token == ")")
            if depth < 0:
                break
            if depth == 0 and token in ("|", "||"):
                if self.place > 1 and self.tokens[self.place - 2] not in ("~", "+"):
                    raise ValueError("join a random term to the others with +")
                return True
        return False

    def variable(self) -> Variable:
        name = self.name()
        variable = Variable(name)
        if self.take("("):
            if name == "I":
                column = self.name()
                self.expect("^")
                variable = Variable(column, power=self.exponent())
            elif name == "scale" and self.tokens[self.place : self.place + 2] in (["log", "("], ["sqrt", "("]):
                inner = self.name()
                self.expect("(")
                variable = Variable(self.name(), name, inner=inner)
                self.expect(")")
            elif name.removeprefix("as.") in FUNCTIONS:
                variable = Variable(self.name(), name.removeprefix("as."))
            else:
                known = listed([*(f"{function}(x)" for function in FUNCTIONS), "I(x^2)"])
                raise ValueError(f"{name}() is not among {known}. Put its values in a column of their own.")
            self.expect(")")
        self.seen.append(variable)
        return variable

    def exponent(self) -> int:
        if token := self.take(*"23456789"):
            return int(token)
        raise self.unexpected("a power from 2 to 9")

    def name(self) -> str:
        token = self.tokens[self.place]
        if not re.fullmatch(r"`.+`|[\w.]+", token, re.DOTALL) or re.fullmatch(r"[\d.]+", token):
            raise self.unexpected("a column's name")
        self.place += 1
        return token.strip("`")

    def take(self, *wanted: str) -> str | None:
        token = self.tokens[self.place]
        if token not in wanted:
            return None
        self.place += 1
        return token

    def expect(self, wanted: str) -> None:
        if self.take(wanted) is None:
            raise self.unexpected(repr(wanted) if wanted else "+ or the end")

    def unexpected(self, wanted: str) -> ValueError:
        token, before = self.tokens[self.place], " ".join(self.tokens[: self.place][-4:])
        return ValueError(
            f"expected {wanted} {f'after {before!r}' if before else 'at the start'}, "
            f"but found {repr(token) if token else 'the end'}. A formula looks like y ~ a * b + (1 + a | subject); "
            "put a name with spaces or signs in `backticks`."
        )
