"""All that the search remembers, in arrays that its threads share.

A thread locks a node to work on it, and takes the one `ADDING` lock to add to a pool. Reading
needs no lock: a bound only tightens, and beliefs and vectors do not change within a round.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from askback.numerics.kernel import Doubles, Floats, Ints, Records, record
from askback.numerics.lanes import LANES
from askback.pomdp.model import Pomdp

# `Graph.used` counts what each pool holds, then the clocks that stamp changes, then a stop flag.
NODES, ENTRIES, EDGES, VECTORS, LISTED, BLOCKS, ROWS, BIRTHS, CHANGES, HALT = range(10)
N_POOLS = ROWS + 1
NODE_LOCKS = ADDING = 4096
NEVER = np.iinfo(np.int64).max

# A belief is a slice of `states` and `chances`. No vector born by `stamp` beats `vector` there.
NODE = record(
    start="i8", stamp="i8", key="u8", lower="f8", upper="f8", size="i4", vector="i4", point="i4"
)
# An action at a node. Its edges were last compared with vectors and points at these stamps.
CHOICE = record(upper="f8", births="i8", changes="i8", first="i4", size="i4")
# An observation. Its belief is worth at most `rest + share * nodes[point].upper`.
EDGE = record(
    chance="f8", rest="f8", share="f8", point="i4", observation="i4", child="i4", vector="i4"
)
# `born` is NEVER once a vector is unlisted; `witness` is the node that it was made for.
PLAN = record(born="i8", action="i4", witness="i4")
# Up to LANES points whose states are among those of the node `shape`.
BLOCK = record(row="i8", changed="i8", shape="i4", size="i4", older="i4")
# One thread's random stream, and the state that its last trial drew.
WALKER = record(stream="u8", corner="i8")


class Graph(NamedTuple):
    used: NDArray[np.int64]
    room: NDArray[np.int64]  # A pool that holds more than this must grow before the next visit.
    locks: Ints
    nodes: Records  # The first is the start belief.
    choices: Records  # (n_nodes, n_actions)
    edges: Records
    states: Ints
    chances: Doubles
    slots: Ints  # A hash table of nodes; -1 is empty.


class Lower(NamedTuple):
    vectors: Doubles
    plans: Records
    followers: Ints  # (n_vectors, n_observations): the vectors that each was composed of.
    free: Ints  # Unused vectors, from `used[VECTORS]` on.
    listed: Ints  # The vectors that are searched, oldest first.
    tiles: Floats  # Those again, as (n_tiles, n_states, LANES).


class Upper(NamedTuple):
    informed: Doubles  # (n_states, n_actions): the fast informed bound.
    corners: Doubles  # The bound when the state is known.
    newest: Ints  # For each state, the last block of points whose first state it is.
    blocks: Records
    members: Ints  # (n_blocks, LANES) nodes
    drops: Floats  # (n_blocks, LANES): how far each lies below the plane of the corners.
    rows: Floats  # (n_rows, LANES): their chances of one state.


class Scratch(NamedTuple):
    """One thread's own. `beliefs` has a node for each edge of the action last expanded."""

    walker: Records
    offsets: Ints  # Where each observation's belief starts in `states` and `chances`.
    sizes: Ints
    beliefs: Records
    observations: Ints
    odds: Doubles
    states: Ints
    chances: Doubles
    reached: Doubles
    dense: Doubles  # Zero between uses.
    inverses: Floats  # ABSENT between uses.
    lanes: Floats
    pending: Doubles
    hopes: Doubles
    path: Ints


ABSENT = 1e30
_DEEPEST = 2000


def new_scratch(model: Pomdp, stream: np.uint64) -> Scratch:
    n_actions, n_states = model.rewards.shape
    n_seen = len(model.observations)
    widest = np.zeros(n_seen, np.int64)
    for seen in np.split(model.emissions.indices, model.emissions.indptr[n_states:-1:n_states]):
        widest = np.maximum(widest, np.bincount(seen, minlength=n_seen))
    entries = max(int(widest.sum()), n_states)
    return Scratch(
        walker=np.array([(stream, model.start.argmax())], WALKER),
        offsets=(widest.cumsum() - widest).astype(np.int32),
        sizes=np.zeros(n_seen, np.int32),
        beliefs=np.zeros(n_seen, NODE),
        observations=np.zeros(n_seen, np.int32),
        odds=np.zeros(n_seen),
        states=np.zeros(entries, np.int32),
        chances=np.zeros(entries),
        reached=np.zeros(n_states),
        dense=np.zeros(n_states),
        inverses=np.full(n_states, ABSENT, np.float32),
        lanes=np.zeros(LANES, np.float32),
        hopes=np.zeros(n_actions),
        pending=np.zeros(n_actions),
        path=np.zeros(_DEEPEST, np.int32),
    )
