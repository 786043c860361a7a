"""What a comparison finds, and its table."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from askback.domain.dialogues import Dialogue
from askback.domain.model import Reward
from askback.learn.compare.levels import decibels
from askback.learn.compare.tally import Tally, share_interval


@dataclass(frozen=True)
class Score:
    """An interval is half its width, except that of success, which is its two ends."""

    policy: str
    noise: float
    dialogues: int  # Of all seeds.
    success: float
    turns: float
    reward: float
    reward_ci95: float
    turns_per_second: float  # On one core.
    tracker: str
    callers: str
    level: str
    success_interval: tuple[float, float]
    turns_ci95: float
    reward_difference: float  # From the first policy's, on the same callers.
    reward_difference_ci95: float
    tracking_accuracy: float | None
    seeds: tuple[int, ...]
    reward_by_seed: tuple[float, ...]
    per_call: Mapping[str, float]  # Whatever else the level counts.
    failures: tuple[Dialogue, ...] = ()
    misheard: float | None = None  # The measured share of turns, in audio.

    def to_dict(self) -> dict[str, Any]:
        own = {k: v for k, v in vars(self).items() if k not in ("per_call", "failures", "misheard")}
        line = {"snr_db": decibels(self.noise), "misheard": self.misheard}
        return own | dict(self.per_call) | ({} if self.misheard is None else line)


def score_of(
    label: Mapping[str, Any], by_seed: Mapping[int, Tally], reward: Reward, failures: list[Dialogue]
) -> Score:
    tally, weights = sum(by_seed.values(), Tally()), (reward.success, reward.turn)
    success, turns, counts = tally.mean(1, 0)[0], tally.mean(0, 1), dict(tally.counts)
    mean, difference = tally.mean(*weights), tally.mean(*weights, paired=True)
    tracked, misheard = counts.pop("tracked", None), counts.pop("misheard", None)
    return Score(
        **label,
        dialogues=tally.calls,
        success=success,
        success_interval=share_interval(success, tally.calls),
        turns=turns[0],
        turns_ci95=turns[1],
        reward=mean[0],
        reward_ci95=mean[1],
        reward_difference=difference[0],
        reward_difference_ci95=difference[1],
        turns_per_second=tally.turns / tally.seconds,
        tracking_accuracy=None if tracked is None else tracked / max(tally.turns, 1),
        seeds=tuple(by_seed),
        reward_by_seed=tuple(each.mean(*weights)[0] for each in by_seed.values()),
        per_call={name: count / tally.calls for name, count in counts.items()},
        failures=tuple(failures),
        misheard=None if misheard is None else misheard / max(tally.turns, 1),
    )


def table_of(scores: Sequence[Score]) -> list[dict[str, str]]:
    """Rows of cells by heading, with each setting's rows together."""
    callers = list(dict.fromkeys(score.callers for score in scores))
    ordered = sorted(scores, key=lambda score: (callers.index(score.callers), score.noise))
    rivals = len({(score.policy, score.tracker) for score in scores}) > 1
    return [dict(_cells(score, scores[0], callers != ["reference"], rivals)) for score in ordered]


def _cells(s: Score, first: Score, callers: bool, rivals: bool) -> Iterator[tuple[str, str]]:
    if callers:
        yield "callers", s.callers
    yield "noise", _in_full(s.noise)
    if s.misheard is not None:
        yield "SNR", "clean" if (snr := decibels(s.noise)) is None else f"{snr:.1f} dB"
    yield from (("policy", s.policy), ("tracker", s.tracker))
    yield from (("success", f"{s.success:.1%}"), ("turns", f"{s.turns:.2f}"))
    yield "reward", f"{s.reward:.2f} ± {s.reward_ci95:.2f}"
    if rivals:
        is_first = (s.policy, s.tracker) == (first.policy, first.tracker)
        difference = f"{s.reward_difference:+z.2f} ± {s.reward_difference_ci95:.2f}"
        yield "vs first", "" if is_first else difference
    if s.tracking_accuracy is not None:
        yield "tracking", f"{s.tracking_accuracy:.1%}"
    if s.misheard is not None:
        yield "misheard", f"{s.misheard:.1%}"
    yield from ((name, f"{mean:.2f}") for name, mean in s.per_call.items())
    yield "turns/s", f"{s.turns_per_second:,.{int(s.turns_per_second < 10)}f}"


def _in_full(noise: float) -> str:
    """To two places, unless that would name another level."""
    return f"{noise:z.2f}" if round(noise, 2) == noise else f"{noise:g}"


WORD_COLUMNS = ("callers", "policy", "tracker")  # The others hold numbers.
