"""What every language must do: read back each date and time that it says."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from askback.acts import DAY, Window
from askback.errors import LanguageError
from askback.language.language import Language
from askback.language.quantities import QuantityReader
from askback.language.saying import Sayer
from askback.language.tokens import tokenize

_NOW = datetime(2027, 3, 10, 9, 0)  # The year ahead holds a leap day.


def check_language(language: Language) -> None:
    """Raise LanguageError at the first phrase that is not read as what it was said for."""
    reader = QuantityReader(language)
    for kind, said, meant in _phrases(language):
        found = [mention for mention in reader.find(tokenize(said), _NOW) if mention.kind == kind]
        read = [mention.candidates[0][0] for mention in found]
        if [_on_the_clock(value) for value in read] != [_on_the_clock(meant)]:
            raise LanguageError(
                f"{language.folder / 'calendar.toml'}: {said!r} is said for the {kind} {meant} "
                f"but is read as {' and '.join(read) or 'nothing'}; make [say] and the words agree"
            )


def _on_the_clock(value: str) -> str:
    """Midnight sounds the same at either end of a day."""
    return value.replace("24:00", "00:00")


def _phrases(language: Language) -> Iterator[tuple[str, str, str]]:
    say, today = Sayer(language), _NOW.date()
    for minute in range(DAY):
        yield "time", say.time(minute), str(Window(minute, minute))
        for window in Window(minute, minute), Window(minute, None), Window(None, minute):
            yield "time", say.window(window), str(window)
    for start in range(0, DAY, 30):
        for end in range(start + 60, DAY + (start > 0), 90):
            yield "time", say.window(Window(start, end)), str(Window(start, end))
    for part in language.data("calendar")["parts"]:
        if "say" in part:
            yield "time", part["say"], part["window"]
    for days in range(367):
        day = today + timedelta(days)
        for said in say.date(day, today), say.bare_date(day, today), say.bare_date(day):
            yield "date", said, day.isoformat()
    for number in range(2, 200):
        yield "number", say.number(number), str(number)
