"""How `FROZEN` was chosen: `python -m benchmarks.grounding.fitting`. It sees only experiment 1."""

from itertools import product

from benchmarks.common import markdown
from benchmarks.grounding.experiment import Experiment
from benchmarks.grounding.task import Setting, ticket_simulator

TURNS, COMPLETION = 9.39, 0.81
# Noises, and weights of completion.
COARSE = list(product((0.6, 0.63, 0.66), (80.0, 120.0, 180.0)))
FINE = list(product((0.62, 0.635), (90.0, 100.0)))
SEED = 100  # Not one of those reported.


def main() -> None:
    simulator, rows = ticket_simulator(), []
    for noise, weight in COARSE + FINE:
        found = Experiment(simulator, Setting(noise, weight), False, SEED).run(20_000)
        # A turn off counts as much as 0.02 of completion.
        miss = (found["turns"] - TURNS) ** 2 + (50 * (found["completion"] - COMPLETION)) ** 2
        rows.append(
            [round(x, 3) for x in (miss, noise, weight, found["turns"], found["completion"])]
        )
    print(markdown(("Miss", "Noise", "Weight", "Turns", "Completion"), sorted(rows)))


if __name__ == "__main__":
    main()
