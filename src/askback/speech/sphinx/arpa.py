"""Write the package's n-gram in the ARPA format."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from askback.numerics.ngram import NGram

START, END = "<s>", "</s>"
_NEVER = -99.0


def arpa_lines(model: NGram, words: Sequence[str], loose: Mapping[str, float]) -> Iterator[str]:
    """For a bigram or trigram whose contexts are `histories`, with 0 as the edge.

    `loose` has more words, with a probability that depends on no context.
    """
    first, inner = [START, *words[1:]], [END, *words[1:]]
    sections = []
    for length in range(len(model.levels)):
        context, symbols = model.seen(length) if length else ([], np.arange(model.size))
        # After <s> the model sees a run of edges, whatever the length of the context.
        padding = [np.zeros_like(symbols)] * (len(model.levels) - 1 - length)
        chances = model.probability(context, symbols)
        if length:
            opening = model.probability([*context, *padding], symbols)
            chances = np.where(context[-1] == 0, opening, chances)
        chances = np.log10(chances)
        backoffs = np.log10(model.backoff([symbols, *context]))
        backoffs[symbols == 0] = 0
        if length > 1:
            # Those that start with two edges were written as bigrams.
            kept = context[-2] != 0
            context = [column[kept] for column in context]
            symbols, chances, backoffs = symbols[kept], chances[kept], backoffs[kept]
        columns = [[first[word] for word in column.tolist()] for column in reversed(context)]
        grams = map(" ".join, zip(*columns, [inner[w] for w in symbols.tolist()], strict=True))
        form = "{:.4f} {} {:.4f}" if length + 1 < len(model.levels) else "{:.4f} {}"
        sections.append(list(map(form.format, chances.tolist(), grams, backoffs.tolist())))
    opening_backoff = sum(np.log10(model.backoff([0] * n)) for n in range(1, len(model.levels)))
    sections[0].append(f"{_NEVER} {START} {opening_backoff:.4f}")
    sections[0] += [f"{np.log10(chance):.4f} {word} 0" for word, chance in loose.items()]

    yield "\\data\\"
    yield from (f"ngram {order}={len(lines)}" for order, lines in enumerate(sections, 1))
    for order, lines in enumerate(sections, 1):
        yield from ("", f"\\{order}-grams:", *lines)
    yield from ("", "\\end\\", "")
