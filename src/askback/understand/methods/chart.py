"""A probabilistic chart parser: inside and outside probabilities, and the N best derivations.

A chart is (n_symbols, n_words + 1, n_words + 1). It comes with the spans of its preterminals
filled in, which may be empty. A rule is (parent, left, right), and is listed after every rule for
a child that can cover the whole of its parent's span.
"""

import heapq

import numpy as np

from askback.numerics.kernel import Doubles, Ints, kernel


@kernel
def inside(chart: Doubles, rules: Ints, chances: Doubles, best: bool) -> None:
    """Fill in each symbol's probability of each span: the sum of its derivations, or the best."""
    size = chart.shape[1]
    for width in range(size):
        for rule in range(len(rules)):
            parent, left, right = rules[rule, 0], rules[rule, 1], rules[rule, 2]
            for start in range(size - width):
                end, found = start + width, 0.0
                for cut in range(start, end + 1):
                    both = chart[left, start, cut] * chart[right, cut, end]
                    found = max(found, both) if best else found + both
                found *= chances[rule]
                before = chart[parent, start, end]
                chart[parent, start, end] = max(before, found) if best else before + found


@kernel
def outside(chart: Doubles, rules: Ints, chances: Doubles, root: int) -> tuple[Doubles, Doubles]:
    """Outside probabilities, and each rule's summed probability, from a chart of inside ones."""
    size = chart.shape[1]
    around, uses = np.zeros_like(chart), np.zeros(len(rules))
    around[root, 0, size - 1] = 1.0
    for width in range(size - 1, -1, -1):
        for rule in range(len(rules) - 1, -1, -1):
            parent, left, right = rules[rule, 0], rules[rule, 1], rules[rule, 2]
            for start in range(size - width):
                end = start + width
                above = around[parent, start, end] * chances[rule]
                if above > 0:
                    for cut in range(start, end + 1):
                        around[left, start, cut] += above * chart[right, cut, end]
                        around[right, cut, end] += above * chart[left, start, cut]
                        uses[rule] += above * chart[left, start, cut] * chart[right, cut, end]
    return around, uses


@kernel
def derivations(
    chart: Doubles, rules: Ints, chances: Doubles, root: int, count: int
) -> list[tuple[float, list[tuple[int, int, int]]]]:
    """The likeliest, each with its preterminals' (symbol, start, end), from a chart of the best.

    The chart says exactly how well a partial derivation can end, so few are tried in vain.
    """
    # Linked lists that share their tails: (symbol, start, end, next).
    links = [(root, 0, chart.shape[1] - 1, -1)]
    # Each has its best ending, negated; its age; what is left to expand; and what is done.
    heap = [(-chart[root, 0, -1], 0, 0, -1)]
    found = [(0.0, [(0, 0, 0)])][:0]
    while heap and len(found) < count:
        score, _, waiting, done = heapq.heappop(heap)
        if waiting < 0:
            leaves = []
            while done >= 0:
                symbol, start, end, done = links[done]
                leaves.append((symbol, start, end))
            found.append((-score, leaves[::-1]))
            continue
        symbol, start, end, rest = links[waiting]
        is_preterminal = True
        for rule in range(len(rules)):
            if rules[rule, 0] == symbol:
                is_preterminal = False
                left, right = int(rules[rule, 1]), int(rules[rule, 2])
                for cut in range(start, end + 1):
                    both = chart[left, start, cut] * chart[right, cut, end] * chances[rule]
                    if both > 0:
                        links.append((right, cut, end, rest))
                        links.append((left, start, cut, len(links) - 1))
                        ending = score * (both / chart[symbol, start, end])
                        heapq.heappush(heap, (ending, -len(links), len(links) - 1, done))
        if is_preterminal:
            links.append((symbol, start, end, done))
            heapq.heappush(heap, (score, -len(links), rest, len(links) - 1))
    return found


@kernel
def phrases(chart: Doubles, words: Doubles, empty: Doubles) -> None:
    """Fill in the first symbols' spans from their bigrams.

    `words` is (n_preterminals, 3, n_words): a word's probability as the first of a phrase, as the
    next after the word before it, and that of ending after it.
    """
    size = chart.shape[1]
    for symbol in range(len(words)):
        for start in range(size):
            chart[symbol, start, start] = empty[symbol]
            running = 1.0
            for at in range(start, size - 1):
                running *= words[symbol, min(at - start, 1), at]
                chart[symbol, start, at + 1] = running * words[symbol, 2, at]
