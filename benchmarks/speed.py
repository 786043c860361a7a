"""How fast the whole loop is, and whether its answers agree with a plain reading of the feed."""

import json
import random
import statistics
import subprocess
import tempfile
import time
from datetime import date
from pathlib import Path
from typing import Any

from askback import Agent, Reading
from askback.acts import Kind, act
from askback.learn.evaluation import evaluate
from benchmarks.common import command, markdown, note, peak_megabytes, timed_command
from benchmarks.feed_oracle import FeedOracle

FEEDS = {
    "caltrain": ("caltrain-2017-07-24.zip", "en", date(2017, 8, 1)),
    "renfe": ("renfe-2022-07-01.zip", "es", date(2022, 7, 5)),
    "cairns": ("cairns-2014-05-30.zip", "en", date(2014, 6, 3)),
}
ENQUIRIES, TURNS = 300, 3000
NOW = "2022-07-05T09:00"
WORDINGS = (
    "de {0} a {1} {2} a partir de las {3}:00",
    "hola, quería ir a {1} desde {0} {2} por la tarde",
    "¿qué trenes hay entre {0} y {1} {2}?",
    "necesito llegar a {1} antes de las {3}:30 {2}, salgo de {0}",
)
DAYS = ("mañana", "el viernes", "el 14 de julio", "pasado mañana", "el domingo que viene")


def measure(data: Path) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        for name, (feed, language, _) in FEEDS.items():
            timed_command(
                "init", root / name, "--from", data / "gtfs" / feed, "--language", language
            )
        note("First run, with an empty cache")
        hello = "from Madrid to Sevilla tomorrow\n"
        figures: dict[str, Any] = {
            "first_run_s": timed_command("chat", stdin=hello, cache=root / "cache")
        }
        note("Training and starting")
        agents = {name: Agent.load(root / name) for name in FEEDS}
        figures["train_s"] = _median(3, "train", root / "caltrain")
        turns = _enquiries(agents["renfe"])
        figures["start_s"] = _median(5, "chat", root / "renfe", "--now", NOW, stdin=turns[0])
        note("Turns")
        figures |= _turns_in_process(agents["renfe"], turns) | _turns_by_pipe(root / "renfe", turns)
        figures["any_places"] = _turns_in_process(
            agents["renfe"], _enquiries(agents["renfe"], False)
        )
        embedded = Agent.load()
        scores = evaluate(embedded.domain, embedded.trained, ["learned"], [0, 0.15, 0.3], 10**5, 0)
        figures["turns_per_second"] = {str(score.noise): score.turns_per_second for score in scores}
        note("Enquiries against the feeds")
        figures["enquiries_right"] = {
            name: _agreement(agents[name], data / "gtfs" / feed, first)
            for name, (feed, _, first) in FEEDS.items()
        }
    return figures


def _median(times: int, *arguments: object, stdin: str = "") -> float:
    return statistics.median(timed_command(*arguments, stdin=stdin) for _ in range(times))


def _enquiries(agent: Agent, served: bool = True) -> list[str]:
    """Whole enquiries, nearly all of which need a new query.

    The places are a pair that a train serves or else any two, drawn by use. Most of those need a
    change, or have no journey.
    """
    draw, catalog = random.Random(0), agent.domain.catalog("origin")
    weights = [entry.weight for entry in catalog.entries]
    pairs = [draw.choices(catalog.entries, weights, k=2) for _ in range(TURNS)]
    if served:
        sample = agent.domain.tasks["enquire"].source.sample(TURNS, 0)
        pairs = [[catalog.find(pair[end]) for end in ("origin", "destination")] for pair in sample]
    return [
        draw.choice(WORDINGS).format(
            *(entry.say("es") for entry in pair), draw.choice(DAYS), draw.randrange(13, 21)
        )
        for pair in pairs
    ]


def _turns_in_process(agent: Agent, turns: list[str]) -> dict[str, float]:
    state, _ = agent.start(now=NOW)
    agent.respond(state, turns[0], now=NOW)
    seconds, queried = [], 0
    for text in turns[1:]:
        started = time.perf_counter()
        _, reply = agent.respond(state, text, now=NOW)
        seconds.append(time.perf_counter() - started)
        queried += {"origin", "destination"} <= reply.slots.keys()
    return {
        "turn_median_ms": 1e3 * statistics.median(seconds),
        "turn_p99_ms": 1e3 * statistics.quantiles(seconds, n=100)[-1],
        "turns_with_a_query": queried / len(seconds),
    }


def _turns_by_pipe(folder: Path, turns: list[str]) -> dict[str, float]:
    arguments, pipe = command("chat", folder, "--json", "--now", NOW), subprocess.PIPE
    seconds = []
    with subprocess.Popen(arguments, stdin=pipe, stdout=pipe, text=True, bufsize=1) as chat:
        assert chat.stdin and chat.stdout
        for number, text in enumerate(turns):
            started = time.perf_counter()
            chat.stdin.write(json.dumps({"conversation": str(number), "text": text}) + "\n")
            chat.stdout.readline()
            seconds.append(time.perf_counter() - started)
        return {
            "piped_median_ms": 1e3 * statistics.median(seconds),
            "memory_mb": peak_megabytes(chat.pid),
        }


def _agreement(agent: Agent, feed: Path, first: date) -> float:
    oracle, right = FeedOracle(feed), 0
    for enquiry in oracle.random_enquiries(ENQUIRIES, 2027, first, 14):
        acts = tuple(act(Kind.INFORM, *pair) for pair in enquiry.constraints().items())
        _, reply = agent.respond(agent.start()[0], [Reading(acts)], now=enquiry.now)
        if expected := oracle.first_journey(*enquiry):
            right += bool(reply.results) and expected.items() <= reply.results[0].items()
        else:
            right += reply.acts[0].kind is Kind.NOMATCH
    return right / ENQUIRIES


def table(figures: dict[str, Any]) -> str:
    rates = ", ".join(f"{rate:,.0f}" for rate in figures["turns_per_second"].values())
    right = ", ".join(f"{share:.1%}" for share in figures["enquiries_right"].values())
    turn, any_turn = (
        f"{times['turn_median_ms']:.2f} ms, {times['turn_p99_ms']:.1f} ms"
        for times in (figures, figures["any_places"])
    )
    rows = [
        ("Simulated turns a second on one core, at noise 0, 0.15, 0.3", rates, "PyDial: 205"),
        ("`train` on Caltrain", f"{figures['train_s']:.1f} s", "Rasa: 79 s, lightest 7.5 s"),
        ("First run ever: compile, train and answer", f"{figures['first_run_s']:.0f} s", ""),
        ("Start, answer and exit on Renfe", f"{figures['start_s']:.1f} s", "Rasa: 4.8 to 38 s"),
        ("An enquiry on Renfe in Python: median, 99th percentile", turn, ""),
        ("The same between any two places, most without a direct train", any_turn, ""),
        (
            "The same through `chat --json`: median",
            f"{figures['piped_median_ms']:.2f} ms",
            "Rasa: 40 ms",
        ),
        ("Peak memory of that `chat`", f"{figures['memory_mb']:.0f} MB", "Rasa: 557 to 1,539 MB"),
        ("Random enquiries right on Caltrain, Renfe, Cairns", right, ""),
    ]
    return markdown(("What", "askback", "Stated baseline"), rows)
