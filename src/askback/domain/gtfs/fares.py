"""Prices from fare_attributes.txt and fare_rules.txt. Where in doubt, there is no price."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from askback.domain.gtfs import cells
from askback.domain.gtfs.feed import Feed
from askback.domain.gtfs.stops import Stop
from askback.domain.gtfs.trips import Route


class Price(NamedTuple):
    amount: float
    currency: str


class Fare(NamedTuple):
    """A fare, with one of the rules under which it applies. An empty part matches anything."""

    origin: str
    destination: str
    route: str
    contains: str
    ruled: bool
    id: str
    agency: str
    amount: float
    currency: str
    allows_change: bool
    seconds: int | None


class Stretch(NamedTuple):
    """One ride, as fares see it."""

    route: Route
    stops: Sequence[int]
    zones: Sequence[str]  # Of each stop on the way.
    departs: int
    stays: bool  # The rider is still on board from the ride before.


FaresBetween = Callable[[str, str], Sequence[Fare]]


def read_fares(
    feed: Feed, routes: Mapping[str, Route], stops: Sequence[Stop]
) -> tuple[list[Fare], list[str]]:
    """The fares, and warnings about zones that look mistyped."""
    fares: dict[str, Fare] = {}
    required, optional = "fare_id price currency_type", "agency_id transfers transfer_duration"
    with feed.table("fare_attributes.txt", required, optional, {"transfers": "0"}) as rows:
        for key, price, currency, agency, transfers, duration in rows:
            terms = (
                cells.number(price, "price"),
                cells.money(currency),
                not transfers or cells.whole(transfers, "transfers") > 0,
                cells.whole(duration, "transfer_duration") if duration else None,
            )
            fare = Fare("", "", "", "", False, key, agency, *terms)
            fares[cells.fresh(key, fares, "fare_id")] = fare
    ruled = []
    lines: dict[str, int] = {}  # Where each zone is first named.
    optional = "origin_id destination_id route_id contains_id"
    with feed.table("fare_rules.txt", "fare_id", optional) as rows:
        for key, origin, destination, route, contains in rows:
            if route:
                cells.known(route, routes, "route_id", "routes.txt")
            fare = cells.known(key, fares, "fare_id", "fare_attributes.txt")
            ruled.append(Fare(origin, destination, route, contains, True, *fare[5:]))
            for zone in filter(None, (origin, destination, contains)):
                lines.setdefault(zone, rows.line)
    used = {fare.id for fare in ruled}
    unruled = [fare for fare in fares.values() if fare.id not in used]
    return ruled + unruled, _stray_zones(lines, stops)


def _stray_zones(lines: Mapping[str, int], stops: Sequence[Stop]) -> list[str]:
    """Not errors, since published feeds often keep zones that they no longer use."""
    zones = {stop.fare_zone: stop.name for stop in stops if stop.fare_zone}
    unknown = [
        f"fare_rules.txt:{line}: no stop has the zone {zone!r}, so this fare is never quoted"
        for zone, line in lines.items()
        if zone not in zones
    ]
    unpriced = [
        f"stops.txt: no fare rule names the zone {zone!r} of {name}, so it may get no price"
        for zone, name in zones.items()
        if lines and zone not in lines
    ]
    return [
        f"{found[0]}; check the spelling" + f" ({len(found) - 1} more like it)" * (len(found) > 1)
        for found in (unknown, unpriced)
        if found
    ]


def price(stretches: Sequence[Stretch], between: FaresBetween) -> Price | None:
    """The cheaper of one ticket for the whole journey and one for each ride."""
    options = [_ticket(stretches, between)]
    if len(stretches) == 2 and not stretches[-1].stays:
        options.append(total([_ticket([stretch], between) for stretch in stretches]))
    prices = [option for option in options if option]
    return min(prices) if len({each.currency for each in prices}) == 1 else None


def total(prices: Sequence[Price | None]) -> Price | None:
    known = [each for each in prices if each]
    if len(known) < len(prices) or len({each.currency for each in known}) != 1:
        return None
    return Price(round(sum(each.amount for each in known), 4), known[0].currency)


def _ticket(stretches: Sequence[Stretch], between: FaresBetween) -> Price | None:
    rules = defaultdict(list)
    for rule in between(stretches[0].zones[0], stretches[-1].zones[-1]):
        rules[rule.id].append(rule)
    valid = [fare for each in rules.values() if (fare := _applying(each, stretches))]
    valid = [fare for fare in valid if fare.ruled] or valid
    if len({fare.currency for fare in valid}) != 1:
        return None
    cheapest = min(valid, key=lambda fare: fare.amount)
    # Two prices on the same terms are for different riders or classes, and the feed can't say who.
    if any(_terms(fare) == _terms(cheapest) and fare.amount != cheapest.amount for fare in valid):
        return None
    return Price(cheapest.amount, cheapest.currency)


def _terms(fare: Fare) -> tuple[object, ...]:
    return fare.origin, fare.destination, fare.route, fare.allows_change, fare.seconds


def _applying(rules: Sequence[Fare], stretches: Sequence[Stretch]) -> Fare | None:
    """A rule by which one fare covers all of these rides, if there is one."""
    fare = rules[0]
    if len(stretches) > 1 and not stretches[-1].stays:
        elapsed = stretches[-1].departs - stretches[0].departs
        if not fare.allows_change or (fare.seconds is not None and elapsed > fare.seconds):
            return None
    zones = {zone for stretch in stretches for zone in stretch.zones if zone}
    for stretch in stretches:
        matching = [rule for rule in rules if rule.route in ("", stretch.route.id)]
        if not matching or fare.agency not in ("", stretch.route.agency):
            return None
        contained = {rule.contains for rule in matching}
        if "" not in contained and contained != zones:
            return None
    return matching[0]
