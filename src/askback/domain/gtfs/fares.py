"""Prices from fare_attributes.txt and fare_rules.txt. Where in doubt, there is no price."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from askback.domain.gtfs import cells
from askback.domain.gtfs.feed import Feed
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
    zones: Sequence[str]  # Of each stop on the way.
    departs: int


FaresBetween = Callable[[str, str], Sequence[Fare]]


def read_fares(feed: Feed, routes: Mapping[str, Route]) -> list[Fare]:
    fares: dict[str, Fare] = {}
    required, optional = "fare_id price currency_type", "agency_id transfers transfer_duration"
    with feed.table("fare_attributes.txt", required, optional, {"transfers": "0"}) as rows:
        for key, price, currency, agency, transfers, duration in rows:
            if len(currency) != 3 or not currency.isalpha():
                raise ValueError(f"currency_type is {currency!r}; write a code such as EUR")
            terms = (
                cells.number(price, "price"),
                currency.upper(),
                not transfers or cells.whole(transfers, "transfers") > 0,
                cells.whole(duration, "transfer_duration") if duration else None,
            )
            fare = Fare("", "", "", "", False, key, agency, *terms)
            fares[cells.fresh(key, fares, "fare_id")] = fare
    ruled = []
    optional = "origin_id destination_id route_id contains_id"
    with feed.table("fare_rules.txt", "fare_id", optional) as rows:
        for key, origin, destination, route, contains in rows:
            if route:
                cells.known(route, routes, "route_id", "routes.txt")
            fare = cells.known(key, fares, "fare_id", "fare_attributes.txt")
            ruled.append(Fare(origin, destination, route, contains, True, *fare[5:]))
    used = {fare.id for fare in ruled}
    return ruled + [fare for fare in fares.values() if fare.id not in used]


def price(stretches: Sequence[Stretch], between: FaresBetween) -> Price | None:
    """The cheaper of one ticket for the whole journey and one for each ride."""
    options = [_ticket(stretches, between)]
    if len(stretches) == 2:
        first, second = (_ticket([stretch], between) for stretch in stretches)
        if first and second and first.currency == second.currency:
            options.append(Price(round(first.amount + second.amount, 4), first.currency))
    prices = [option for option in options if option]
    return min(prices) if len({each.currency for each in prices}) == 1 else None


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
    if len(stretches) > 1:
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
