"""What a query means, in a form that is equal for equal meanings. No query is ever run."""

import logging
import re
from collections.abc import Callable, Iterable
from decimal import Decimal
from itertools import product
from math import prod
from typing import Any, NamedTuple, TypeAlias

from askback.errors import InputError

MAX_ALTERNATIVES = 256
_NUMBER = re.compile(r"-?\d{1,15}(\.\d{1,9})?", re.ASCII)
_OPERATORS = {"eq": "=", "neq": "!=", "gte": ">=", "lte": "<=", "gt": ">", "lt": "<", "like": "="}
_OPERATORS["ilike"] = "="
_MIRRORED = {">=": "<=", "<=": ">=", ">": "<", "<": ">"}
_OPPOSITE = {"=": "!=", "!=": "=", ">=": "<", "<": ">=", "<=": ">", ">": "<="}
_TRANSPARENT = {"paren", "alias", "lower", "upper", "trim", "cast", "date", "time", "collate"}
_UNDERSTOOD = {"expressions", "from", "from_", "where", "order", "limit", "distinct"}


class Condition(NamedTuple):
    column: str
    operator: str
    value: str


Rows: TypeAlias = frozenset[frozenset[Condition]]  # Those that meet all of any one set.
Rewrite: TypeAlias = Callable[[Condition], Iterable[Condition]]


class Query(NamedTuple):
    columns: frozenset[str]  # Empty for `*`.
    rows: Rows


class _Inexpressible(Exception):
    """No acts could mean this."""


def build_query(conditions: Iterable[Condition], columns: Iterable[str] = ()) -> Query:
    """Values that are given for one column are alternatives; all else must hold together."""
    choices: dict[object, list[Condition]] = {}
    for one in dict.fromkeys(map(_plain, conditions)):
        choices.setdefault(one.column if one.operator == "=" else one, []).append(one)
    return Query(frozenset(map(str.casefold, columns)), _simplest(product(*choices.values())))


def parse_query(sql: str, rewrite: Rewrite = lambda condition: [condition]) -> Query | None:
    """None if it does more than pick columns and rows from a table, as a join or a count does.

    `rewrite` puts each comparison into the caller's terms. Order and limit are ignored.
    """
    select = _select(sql)
    if select.key != "select" or {k for k, part in select.args.items() if part} - _UNDERSTOOD:
        return None
    if sum(node.key == "select" for node in select.walk()) > 1:
        return None
    try:
        columns = [_column(one) for one in select.expressions if not one.is_star]
        where = select.args.get("where")
        options = _options(where.this, False) if where else [[]]
    except _Inexpressible:
        return None
    rewritten = ([_plain(new) for one in option for new in rewrite(one)] for option in options)
    return Query(frozenset(columns), _simplest(rewritten))


def _select(sql: str) -> Any:
    import sqlglot

    logging.getLogger("sqlglot").setLevel(logging.ERROR)  # It warns of what is refused here.
    try:
        # SQLite's dialect takes every usual way of quoting a name.
        statements = [one for one in sqlglot.parse(sql, read="sqlite") if one]
    except RecursionError:
        raise InputError("the query is nested too deeply; simplify it") from None
    except sqlglot.errors.SqlglotError as failure:
        near = [f" near {one['highlight']!r}" for one in getattr(failure, "errors", ())]
        place = near[0] if near else "; check its quotes"
        raise InputError(f"cannot read the SQL{place}: {sql!r:.120}") from None
    if len(statements) != 1 or not isinstance(statements[0], sqlglot.exp.Query):
        raise InputError(f"sql should be one SELECT statement, not {sql!r:.120}")
    return statements[0]


def _options(node: Any, negated: bool) -> list[list[Condition]]:
    """The condition as alternatives, with NOT pushed down to the comparisons."""
    node = _bare(node)
    negated ^= bool(node.args.get("negate"))
    if node.key == "not":
        return _options(node.this, not negated)
    if node.key in ("and", "or"):
        parts = [_options(part, negated) for part in node.flatten()]
        every = node.key == "and"
    else:
        comparisons, every = _comparisons(node)
        parts = [
            [[one._replace(operator=_OPPOSITE[one.operator]) if negated else one]]
            for one in comparisons
        ]
    every ^= negated
    if (prod if every else sum)(map(len, parts)) > MAX_ALTERNATIVES:
        raise _Inexpressible
    if every:
        return [[one for option in chosen for one in option] for chosen in product(*parts)]
    return [option for part in parts for option in part]


def _comparisons(node: Any) -> tuple[list[Condition], bool]:
    """And whether all of them must hold, rather than any."""
    if node.key == "between":
        ends = zip((">=", "<="), (node.args["low"], node.args["high"]), strict=True)
        return [Condition(_column(node.this), op, _value(end)) for op, end in ends], True
    if node.key == "in" and node.expressions:
        return [Condition(_column(node.this), "=", _value(one)) for one in node.expressions], False
    if node.key not in _OPERATORS:
        raise _Inexpressible
    left, operator, right = node.this, _OPERATORS[node.key], node.expression
    if _is_name(_bare(right)) or _bare(left).key != "column":
        left, operator, right = right, _MIRRORED.get(operator, operator), left
    if node.key.endswith("like") and re.search("[%_]", _value(right)):
        raise _Inexpressible
    return [Condition(_column(left), operator, _value(right))], True


def _bare(node: Any) -> Any:
    while node.key in _TRANSPARENT and node.this and not node.expressions:
        node = node.this
    return node


def _is_name(node: Any) -> bool:
    """As in SQLite and MySQL, text in double quotes may be a value."""
    return node.key == "column" and bool(node.table or not node.this.args.get("quoted"))


def _column(node: Any) -> str:
    if (node := _bare(node)).key != "column":
        raise _Inexpressible
    return str(node.name).casefold()


def _value(node: Any) -> str:
    node = _bare(node)
    if node.key == "neg":
        return "-" + _value(node.this)
    if node.key == "boolean":
        return str(node.this)
    if node.key not in ("literal", "column") or _is_name(node):
        raise _Inexpressible
    return str(node.name)


def _plain(condition: Condition) -> Condition:
    column, operator, value = condition
    value = " ".join(value.casefold().split())
    if _NUMBER.fullmatch(value):
        value = f"{Decimal(value).normalize():f}"
    return Condition(column.casefold(), operator, value)


def _simplest(options: Iterable[Iterable[Condition]]) -> Rows:
    possible = {tight for option in options if (tight := _tightest(set(option))) is not None}
    return frozenset(one for one in possible if not any(other < one for other in possible))


def _tightest(conditions: set[Condition]) -> frozenset[Condition] | None:
    """Without those that the others imply; None if no row could meet them all."""
    for column, operator, value in list(conditions):
        if operator == ">=" and (column, "<=", value) in conditions:
            conditions.add(Condition(column, "=", value))
    fixed = {one.column: one.value for one in conditions if one.operator == "="}
    if not all(_holds(fixed[one.column], one) for one in conditions if one.column in fixed):
        return None
    bounds = [one for one in conditions if one.operator in _MIRRORED]
    return frozenset(
        one
        for one in conditions
        if one.operator == "="
        or not (one.column in fixed or any(_is_tighter(other, one) for other in bounds))
    )


def _is_tighter(bound: Condition, other: Condition) -> bool:
    if bound.column != other.column or bound == other:
        return False
    if other.operator == "!=":
        return not _holds(other.value, bound)
    is_alike = bound.operator[0] == other.operator[0]
    return is_alike and _holds(bound.value, other)


def _holds(value: str, condition: Condition) -> bool:
    """Numbers compare as numbers. Dates and clock times, written in full, compare as text."""
    pair: list[Any] = [value, condition.value]
    a, b = map(Decimal, pair) if all(map(_NUMBER.fullmatch, pair)) else pair
    results = {"=": a == b, "!=": a != b, ">=": a >= b, "<=": a <= b, ">": a > b, "<": a < b}
    return results[condition.operator]
