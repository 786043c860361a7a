"""Hold a state of the model to the register: the move that it comes to, if that is open now."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain

from askback.acts import TASK, Kind
from askback.decide.corpus.labels import Frame, Label, attributes_of
from askback.track.records import MOVES, NONE, TASK_SLOT, Move

# Of a state's acts, the first one here is its move. Whether a row is found is up to the data.
_MOVES = {
    Kind.COMMIT: (Move.COMMIT,),
    Kind.BYE: (Move.CLOSE,),
    Kind.HANDOVER: (Move.HANDOVER,),
    Kind.RECAP: (Move.RECAP, Move.REVIEW),
    Kind.SELECT: (Move.SELECT, Move.CONFIRM),
    Kind.RELAX: (Move.RELAX, Move.NOMATCH, Move.OFFER),
    Kind.REQUEST: (Move.REQUEST, Move.IMPLICIT),
    Kind.OFFER: (Move.OFFER, Move.RELAX, Move.NOMATCH),
    Kind.NOMATCH: (Move.NOMATCH, Move.RELAX, Move.OFFER),
    Kind.INFORM: (Move.ANSWER, Move.RECAP),  # A form answers on the way to its recap.
    Kind.CONFIRM: (Move.CONFIRM, Move.SELECT),
    Kind.MORE: (Move.MORE,),
    Kind.ASK: (Move.ASK,),
}
_ABOUT_SLOTS = (Kind.SELECT, Kind.REQUEST, Kind.CONFIRM)
ANY_ACT: list[Label] = [(Frame(kind),) for kind in _MOVES]


class Menu:
    """The moves open to one call: a mask for each place, as in `View.allowed`, and its check."""

    def __init__(self, places: Mapping[str, int], masks: Sequence[int], check: int) -> None:
        self._places, self._masks, self._whole = places, list(masks), len(masks) - 1
        if check != NONE:
            self._masks[check // MOVES] |= 1 << check % MOVES

    def fit(self, state: Label) -> int | None:
        acts = {part.act for part in state}
        act = next((act for act in _MOVES if act in acts), Kind.ASK)
        moves, places = _MOVES[act], list(range(self._whole + 1))
        if act in _ABOUT_SLOTS and (names := attributes_of(state, act)):
            places = sorted({self._places.get(name, TASK_SLOT) for name in names})
            if act is Kind.CONFIRM and all(name.startswith(f"{TASK}:") for name in names):
                # An agent here does not propose a task, but asks whether there is anything else.
                moves, places = (*moves, Move.MORE), [*places, self._whole]
        if act is Kind.REQUEST:
            if not names and not any(self._masks[: self._whole]):
                moves = (Move.ASK,)  # A request for nothing in particular.
            several = len(names) > 1 and len({c // MOVES for c in self._open(moves, places)}) > 1
            if several and self._masks[self._whole] >> Move.ASK & 1:
                return self._whole * MOVES + Move.ASK
            if Kind.IMPLICIT in acts:
                moves = moves[::-1]
        return next(self._open(moves, places), None)

    def again(self, move: Move, subject: int) -> int | None:
        """The same question if it is open, or else "anything else?" if nothing is pending."""
        same = _MOVES[Kind.REQUEST] if move <= Move.IMPLICIT else (move,)
        place = subject if move <= Move.RELAX else self._whole
        asked = self._open(same if move <= Move.RECAP and move is not Move.ASK else (), [place])
        return next(chain(asked, self._open([Move.MORE], [self._whole])), None)

    def first(self) -> int:
        return next(self._open(Move, range(self._whole + 1)))

    def _open(self, moves: Iterable[Move], places: Sequence[int]) -> Iterator[int]:
        return (p * MOVES + move for move in moves for p in places if self._masks[p] >> move & 1)
