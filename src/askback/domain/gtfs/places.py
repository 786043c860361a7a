"""The places that callers can name: stations, and towns with several of them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from askback.domain.catalog import ANY_LANGUAGE, Entry
from askback.domain.gtfs.feed import Feed
from askback.domain.gtfs.names import PARTICLES, Namer, recase
from askback.domain.gtfs.stops import Stop, kilometres
from askback.language.tokens import fold

_TOWN_KM = 15.0
_SUBURB_KM = 3.0
_MERGE_KM = 1.0
_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)*")
_PART = re.compile(r" ?[-(,]")
# Words that start the names of many towns, and are the name of none.
_GENERIC_WORDS = """a o as os l le els al san sant santa santo sao saint sainte st ste street north
south east west upper lower great little new old mt mount lake port fort bad puerto puente villa
vila torre venta fuente campo camp val valle puebla pobla villanueva estacion station gare
central avenida calle plaza paseo university universidad hospital"""
_GENERIC = PARTICLES | frozenset(_GENERIC_WORDS.split())


class Place(NamedTuple):
    stops: tuple[int, ...]
    town: tuple[int, ...]  # Where to look if `stops` have no direct journey. Includes them.


@dataclass(slots=True)
class _Station:
    names: list[str]  # The feed's; the busiest first.
    stops: list[int]
    centre: Stop
    weight: float
    forms: list[str]


def find_places(
    feed: Feed,
    stops: Sequence[Stop],
    weights: Mapping[int, float],
    namer: Namer,
    signs: Mapping[str, set[int]],
) -> tuple[list[Entry], dict[str, Place]]:
    """The entries, and the stops that each value stands for.

    `weights` has the served stops, and `signs` the last stops of each headsign.
    """
    stations = _stations(stops, weights, namer)
    towns = dict(_towns(stations, namer))
    for name, members in _suburbs(stations) if namer.local else ():
        towns[name] = [*towns.get(name, ()), *(s for s in members if s not in towns.get(name, ()))]
    town_names = {fold(name): name for name in towns}
    shortest = Counter(fold(station.forms[0]) for station in stations)
    tidied = Counter(fold(namer.tidy(station.names[0])) for station in stations)
    owners = Counter(name for name, _ in {(stop.own_name, stop.name) for stop in stops})
    codes = {stop.id: stop.code for stop in stops}
    signed = Counter(code for station in stations for code in namer.codes(station.names[0]))
    translations = _read_translations(feed)

    entries: list[Entry] = []
    places: dict[str, Place] = {}
    for station in stations:
        value, short, tidy = station.names[0], station.forms[0], namer.tidy(station.names[0])
        own = [stops[index] for index in station.stops]
        members = towns.pop(town_names.get(fold(namer.spell_out(value)), ""), [station])
        if shortest[fold(short)] == 1 and fold(short) not in town_names:
            spoken = short
        elif tidied[fold(tidy)] == 1 and fold(tidy) not in town_names:
            spoken = tidy
        else:
            spoken = namer.spell_out(value)
        platforms = [stop.own_name for stop in own if owners[stop.own_name] == 1]
        others = [*station.names, *station.forms[1:], *platforms]
        others += [codes[key] for stop in own for key in (stop.id, stop.station)]
        others += [code for code in namer.codes(value) if signed[code] == 1]
        aliases = {ANY_LANGUAGE: [name for name in others if name not in (value, spoken)]}
        for key in (*station.names, *(f"\0{key}" for s in own for key in (s.id, s.station))):
            for language, name in translations.get(key, ()):
                aliases.setdefault(language, []).append(name)
        distinct = {key: tuple(dict.fromkeys(filter(None, each))) for key, each in aliases.items()}
        entries.append(Entry(value, _weight(members), {ANY_LANGUAGE: spoken}, distinct))
        place = Place(tuple(sorted(station.stops)), _stops_of([station, *members]))
        places |= dict.fromkeys(platforms, place) | dict.fromkeys(station.names, place)
    for name, members in towns.items():
        entries.append(Entry(name, _weight(members)))
        places[name] = Place(_stops_of(members), _stops_of(members))
    entries = _with_headsigns(entries, places, {namer.tidy(s): signs[s] for s in sorted(signs)})
    return sorted(entries, key=lambda entry: entry.value), places


def _with_headsigns(
    entries: Sequence[Entry], places: Mapping[str, Place], signs: Mapping[str, set[int]]
) -> list[Entry]:
    """What the front of a bus says becomes a name for the place where it ends."""
    taken = {fold(name) for entry in entries for name in entry.names(ANY_LANGUAGE)}
    named = {entry.value: entry for entry in entries}
    around = defaultdict(list)  # The values that each stop belongs to, the smallest first.
    for value in sorted(named, key=lambda value: len(places[value].stops)):
        for stop in places[value].stops:
            around[stop].append(value)
    for sign, ends in signs.items():
        if not ends or fold(sign) in taken:
            continue
        holding = [value for value in around[min(ends)] if ends.issubset(places[value].stops)]
        # "Harbour Terminus" is all of the stops called "Harbour", not just the one for arrivals.
        holding.sort(key=lambda value: not fold(sign).startswith(fold(value)))
        if holding:
            entry = named[holding[0]]
            aliases = {**entry.aliases, ANY_LANGUAGE: (*entry.aliases.get(ANY_LANGUAGE, ()), sign)}
            named[entry.value] = replace(entry, aliases=aliases)
    return list(named.values())


def _weight(stations: Sequence[_Station]) -> float:
    # A stop where riders only get off has no departures, yet callers ask for it.
    return max(round(sum(station.weight for station in stations), 2), 1.0)


def _stops_of(stations: Sequence[_Station]) -> tuple[int, ...]:
    return tuple(sorted({index for station in stations for index in station.stops}))


def _stations(stops: Sequence[Stop], weights: Mapping[int, float], namer: Namer) -> list[_Station]:
    """One for each name, busiest first; neighbours that differ only in boilerplate are merged."""
    named = defaultdict(list)
    for index in sorted(weights, key=lambda index: (-weights[index], stops[index].id)):
        named[stops[index].name].append(index)
    alike: dict[str, list[_Station]] = defaultdict(list)
    for name, indexes in named.items():
        centre, weight = stops[indexes[0]], sum(weights[index] for index in indexes)
        group = alike[fold(namer.tidy(name))]
        for station in group:
            same_words = fold(recase(name)) == fold(recase(station.names[0]))
            if same_words or kilometres(station.centre, centre) <= _MERGE_KM:
                station.names.append(name)
                station.stops += indexes
                station.weight += weight
                break
        else:
            forms = [centre.spoken] if centre.spoken else namer.forms(name)
            group.append(_Station([name], indexes, centre, weight, forms))
    stations = [station for group in alike.values() for station in group]
    return sorted(stations, key=lambda station: -station.weight)


def _towns(stations: Sequence[_Station], namer: Namer) -> Iterator[tuple[str, list[_Station]]]:
    """Leading words are a town's name if most stations that start with them lie together."""
    sharing: dict[tuple[str, ...], list[tuple[_Station, int]]] = defaultdict(list)
    for station in stations:
        words: tuple[str, ...] = ()
        for match in _WORD.finditer(station.forms[0]):
            words += (namer.stem(match[0]),)
            if words[-1] not in PARTICLES and not _GENERIC.issuperset(words):
                sharing[words].append((station, match.end()))
    longest: dict[tuple[int, ...], tuple[str, list[_Station]]] = {}
    for _, group in sorted(sharing.items(), key=lambda item: len(item[0])):
        centre = group[0][0].centre
        near = [each for each in group if kilometres(centre, each[0].centre) <= _TOWN_KM]
        cuts = [(station.forms[0][:end], station.forms[0][end:]) for station, end in near]
        # Local stops share first words by chance, so there the words must be a name in themselves.
        whole = [name for name, rest in cuts if not rest or _PART.match(rest)]
        if len(near) < 2 or 2 * len(near) <= len(group) or (namer.local and not whole):
            continue
        name, members = (whole or cuts[0])[0], [station for station, _ in near]
        if name.count("(") == name.count(")") and " - " not in name:
            longest[_stops_of(members)] = name, members
    return iter(longest.values())


def _suburbs(stations: Sequence[_Station]) -> Iterator[tuple[str, list[_Station]]]:
    """A stop called "Cedar Road (Palm Cove)" belongs with a stop called "Palm Cove"."""
    named, noted = defaultdict(list), defaultdict(list)
    for station in stations:
        name, _, note = station.forms[0].partition(" (")
        named[name].append(station)
        noted[note.removesuffix(")")].append(station)
    for name, own in named.items():
        if near := [s for s in noted[name] if kilometres(own[0].centre, s.centre) <= _SUBURB_KM]:
            yield name, own + near


def _read_translations(feed: Feed) -> dict[str, list[tuple[str, str]]]:
    """Languages and names, by a stop's name or by NUL and its id."""
    translations = defaultdict(list)
    columns = "table_name field_name language translation record_id field_value trans_id lang"
    with feed.table("translations.txt", "", columns) as rows:
        for table, column, language, name, record, value, old_value, old_language in rows:
            if old_value or (table, column) == ("stops", "stop_name"):
                code = (language or old_language).lower().partition("-")[0]
                translations[f"\0{record}" if record else value or old_value].append((code, name))
    return translations
