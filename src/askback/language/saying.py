"""Put dates, times, prices and lists into words."""

from collections.abc import Iterable
from datetime import date as Date
from typing import Any, Literal

from askback.acts import DAY, Window
from askback.language.language import Language
from askback.language.tokens import fold


class Sayer:
    def __init__(self, language: Language) -> None:
        data = language.data("calendar")
        self._say: dict[str, Any] = data["say"]
        self._forms: dict[str, str] = self._say["forms"]
        self._parts: dict[Window | None, str] = {
            Window.parse(part["window"]): part["say"] for part in data["parts"] if "say" in part
        }

    def date(self, day: Date, today: Date) -> str:
        """A complete adverbial: "tomorrow", "on Friday 12 March"."""
        near: str | None = self._say["near_days"].get(str((day - today).days))
        return near or self._forms["on_date"].format(date=self.bare_date(day, today))

    def bare_date(self, day: Date, today: Date | None = None) -> str:
        """ "Friday 12 March", with the year unless it is known to be this one."""
        form = "date" if today is not None and today.year == day.year else "date_with_year"
        return self._forms[form].format(
            weekday=self._say["weekdays"][day.weekday()],
            day=day.day,
            month=self._say["months"][day.month - 1],
            year=day.year,
        )

    def time(self, minute: int) -> str:
        """What the clock shows so many minutes after a midnight, with any article."""
        hour, minutes = divmod(minute % DAY, 60)
        forms = self._say["clock"]
        form: str = (
            forms.get(f"{hour}:{minutes:02}")
            or forms.get(str(hour))
            or forms["other" if minutes else "whole"]
        )
        half = self._say["halves"][hour >= 12]
        return form.format(hour=hour, hour12=hour % 12 or 12, minutes=f"{minutes:02}", half=half)

    def window(self, window: Window) -> str:
        """An adverbial: "from 5 pm", "in the morning"."""
        if window in self._parts:
            return self._parts[window]
        start, end = ("" if minute is None else self.time(minute) for minute in window)
        if start and end:
            form = "at" if window.start == window.end else "between"
        else:
            form = "from" if start else "by" if end else "any_time"
        return self._forms[form].format(start=start, end=end)

    def price(self, amount: float, currency: str | None = None) -> str:
        """`currency` is an ISO 4217 code. A whole amount has no decimals."""
        whole, _, cents = f"{abs(amount):.3f}".removesuffix("0").partition(".")
        text = self.number(int(whole)) + (self._say["decimal"] + cents if int(cents) else "")
        if currency:
            form = self._say["currencies"].get(currency.upper(), self._forms["price"])
            text = form.format(amount=text, currency=currency)
        return f"-{text}" if round(amount, 3) < 0 else text

    def duration(self, minutes: int) -> str:
        hours, rest = divmod(minutes, 60)
        counts = [(hours, "hours")] * bool(hours) + [(rest, "minutes")] * bool(rest or not hours)
        return self.join([self._say[unit][count != 1].format(count) for count, unit in counts])

    def number(self, n: int) -> str:
        """Digits, which agree with a noun of any gender."""
        return str(n) if abs(n) < 10_000 else f"{n:,}".replace(",", self._say["thousands"])

    def join(self, items: Iterable[str], conjunction: Literal["and", "or"] = "and") -> str:
        words = list(items)
        if len(words) < 2:
            return "".join(words)
        link = self._say[conjunction]
        last = fold(words[-1]) + " "
        starts = [start for start in link.get("before", ()) if last.startswith(start)]
        word = link["before"][max(starts, key=len)] if starts else link["word"]
        return f"{', '.join(words[:-1])} {word} {words[-1]}"
