"""Prices from Fares v2: a product for each ride, by network and area. In doubt, there is none."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple

from askback.domain.gtfs import cells
from askback.domain.gtfs.fares import Price, Stretch, total
from askback.domain.gtfs.feed import Feed
from askback.domain.gtfs.stops import Stop

_OPEN_TO_ALL = ("0", "1")  # The fare_media_type of cash and of a paper ticket.


class LegRule(NamedTuple):
    origin: str
    destination: str
    network: str
    priority: int
    amount: float | None  # None if it depends on the hour.
    currency: str


class Tariff(NamedTuple):
    """The cells of fare_leg_rules.txt that each stop and route matches."""

    origins: Sequence[Sequence[str]]
    destinations: Sequence[Sequence[str]]
    networks: Mapping[str, Sequence[str]]
    adds_up: bool  # No rule makes a change cost anything but its two rides.


def read_tariff(
    feed: Feed, stops: Sequence[Stop], routes: Collection[str]
) -> tuple[Tariff | None, list[LegRule]]:
    if "fare_leg_rules.txt" not in feed:
        return None, []
    products = _read_products(feed)
    areas = _read_groups(feed, "stop_areas.txt", "stop_id area_id")
    networks = _read_groups(feed, "routes.txt", "route_id network_id")
    networks |= _read_groups(feed, "route_networks.txt", "route_id network_id")
    known_areas = _read_groups(feed, "areas.txt", "area_id area_name")
    known_networks = _read_groups(feed, "networks.txt", "network_id network_name")
    known_networks |= {name: [] for names in networks.values() for name in names}
    rules, is_ranked = [], False
    optional = "from_area_id to_area_id network_id rule_priority"
    optional += " from_timeframe_group_id to_timeframe_group_id"
    name, absent = "fare_leg_rules.txt", {"rule_priority": "absent"}
    with feed.table(name, "fare_product_id", optional, absent) as rows:
        for product, origin, destination, network, rank, *timeframes in rows:
            for area in filter(None, (origin, destination)):
                cells.known(area, known_areas, "area", "areas.txt")
            if network:
                cells.known(network, known_networks, "network_id", "routes.txt or networks.txt")
            is_ranked = rank != "absent"
            priority = cells.whole(rank, "rule_priority") if is_ranked and rank else 0
            for amount, currency in cells.known(product, products, "product", "fare_products.txt"):
                sure = None if any(timeframes) else amount
                rules.append(LegRule(origin, destination, network, priority, sure, currency))

    def matching(column: int, groups: Sequence[Sequence[str]]) -> list[list[str]]:
        """With priorities an empty cell matches all; without, only what no other row names."""
        named = {rule[column] for rule in rules}
        own = [[key for key in keys if key in named] for keys in groups]
        return [[*keys, ""] if is_ranked or not keys else keys for keys in own]

    around = [areas.get(stop.id) or areas.get(stop.station, []) for stop in stops]
    lines = dict(zip(routes, matching(2, [networks[key] for key in routes]), strict=True))
    adds_up = "fare_transfer_rules.txt" not in feed and "fare_leg_join_rules.txt" not in feed
    return Tariff(matching(0, around), matching(1, around), lines, adds_up), rules


def product_price(
    stretches: Sequence[Stretch], tariff: Tariff, between: Callable[[str, str], Sequence[LegRule]]
) -> Price | None:
    if len(stretches) > 1 and (stretches[-1].stays or not tariff.adds_up):
        return None

    def of_ride(stretch: Stretch) -> Price | None:
        rules = [
            rule
            for origin in tariff.origins[stretch.stops[0]]
            for destination in tariff.destinations[stretch.stops[-1]]
            for rule in between(origin, destination)
            if rule.network in tariff.networks[stretch.route.id]
        ]
        top = max((rule.priority for rule in rules), default=0)
        prices = {(rule.amount, rule.currency) for rule in rules if rule.priority == top}
        amount, currency = prices.pop() if len(prices) == 1 else (None, "")
        return None if amount is None else Price(amount, currency)

    return total([of_ride(stretch) for stretch in stretches])


def _read_products(feed: Feed) -> dict[str, list[Price]]:
    """What the default rider pays for each: in cash or on paper, if the feed prices those."""
    with feed.table("rider_categories.txt", "rider_category_id", "is_default_fare_category") as t:
        usual = {"", *(key for key, is_default in t if is_default == "1")}
    with feed.table("fare_media.txt", "fare_media_id fare_media_type") as rows:
        plain = {key for key, kind in rows if kind in _OPEN_TO_ALL}
    every: dict[str, list[Price]] = {}
    preferred: dict[str, list[Price]] = defaultdict(list)
    required, optional = "fare_product_id amount currency", "rider_category_id fare_media_id"
    with feed.table("fare_products.txt", required, optional) as rows:
        for key, amount, currency, rider, medium in rows:
            prices = every.setdefault(key, [])
            if rider in usual:
                prices.append(Price(cells.number(amount, "amount", -1e12), cells.money(currency)))
                preferred[key] += prices[-1:] if medium in plain else []
    return {key: preferred[key] or prices for key, prices in every.items()}


def _read_groups(feed: Feed, name: str, columns: str) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    required, optional = columns.split()
    with feed.table(name, required, optional) as rows:
        for key, group in rows:
            groups.setdefault(key, []).extend([group] if group else [])
    return groups
