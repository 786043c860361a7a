"""What Prometheus is told. Labels come from the code, never from a caller."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

_SECONDS = (0.001, 0.002, 0.004, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 2.5, 10)


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)

        def counter(name: str, meaning: str, *labels: str) -> Counter:
            return Counter(f"askback_{name}", meaning, labels, registry=registry)

        self.turns = counter("turns", "Turns, by the agent's move.", "channel", "move")
        self.failures = counter("turn_failures", "Turns that got an error.", "channel", "cause")
        self.effects = counter("effects", "Calls of forms' functions.", "outcome")
        self.reloads = counter("reloads", "Reloads.", "result")
        self.seconds = Histogram(
            "askback_turn_seconds",
            "Time to answer and store a turn.",
            ["channel"],
            registry=registry,
            buckets=_SECONDS,
        )
        self.feed_days = Gauge(
            "askback_feed_days_left",
            "Days after today that a timetable covers.",
            ["task"],
            registry=registry,
        )
