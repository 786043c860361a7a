"""The user's function as a table: it gets the constraints, and returns rows."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from itertools import islice
from typing import Any

from askback.acts import Window, format_clock
from askback.domain.function import awaited
from askback.domain.live.query import Ask, Columns, Combinations, Query
from askback.domain.live.sifting import Sieve, misfit
from askback.domain.model import SlotType
from askback.domain.scrub import describe_failure
from askback.domain.source import Row
from askback.domain.table.grid import clean
from askback.domain.text import suggest
from askback.errors import DataError

MAX_RETURNED = 100_000


def is_function(location: str) -> bool:
    return "://" not in location and re.search(r"\.py\s*(:[^/]*)?$", location) is not None


class FunctionReader:
    """Its rows are sifted like any others, so it may return too many but never a wrong one."""

    def __init__(
        self,
        label: str,
        function: Callable[[dict[str, str]], object],
        columns: Columns,
        listed: Mapping[str, Sequence[str]],
        private: Collection[str],
    ) -> None:
        self.label, self._function, self._columns = label, function, columns
        self._listed, self._private = listed, private

    def check(self) -> None:
        """Nothing can be asked of it before a caller has given its required values."""

    def reading(self, end: float) -> AbstractContextManager[Ask]:
        return nullcontext(self._rows)

    def _rows(self, query: Query) -> list[Row]:
        # A row need not repeat what it was asked for, unless that was a span of time.
        known = dict(query.values)
        for name in [name for name in known if self._columns.types[name] is SlotType.TIME]:
            window = Window.parse(known.pop(name))
            if window and window.start is not None and window.start == window.end:
                known[name] = format_clock(window.start)
        records = [known | record for record in self._call(query.values)]
        for record in records:
            if lacking := [name for name in self._columns.naming if name not in record]:
                hint = suggest(lacking[0], self._columns.wanted & record.keys())
                raise DataError(f"{self.label} returned a row without {lacking[0]!r}; {hint}")
            if fault := misfit(self._columns, record):
                raise DataError(f"{self.label}: {fault}")
        sieve = Sieve(self._columns, query)
        sieve.add(records)
        return sieve.rows()

    def combinations(self) -> Combinations:
        names = self._columns.listed
        if all(name in self._listed for name in names):
            return Counter()
        try:
            records = self._call({})
        except DataError as failure:
            unlisted = next(name for name in names if name not in self._listed)
            why = f"it is called with no constraints to learn the values of {unlisted!r}"
            raise DataError(f"{failure}; {why}, unless that slot has `values`") from None
        return Counter(tuple(clean(record.get(name)) for name in names) for record in records)

    def _call(self, values: Mapping[str, str]) -> list[dict[str, Any]]:
        try:
            result = awaited(self._function(dict(values)))
            many = isinstance(result, Iterable) and not isinstance(result, Mapping | str)
            given: Any = result if many else [] if result is None else [result]
            rows = list(islice(given, MAX_RETURNED + 1))
        except BaseException as failure:  # Even sys.exit() must not pass for a timeout.
            cause = describe_failure(failure, [values[name] for name in self._private])
            raise DataError(f"{self.label} raised {cause}") from None
        if len(rows) > MAX_RETURNED:
            raise DataError(f"{self.label} returned more rows than the limit of {MAX_RETURNED:,}")
        if not all(hasattr(row, "keys") for row in rows):
            raise DataError(f"{self.label} should return rows as dicts, by the names of columns")
        return [dict(row) for row in rows]
