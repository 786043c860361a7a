"""Processor instructions that Numba does not offer: locks, and comparing lanes."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from askback.numerics.kernel import Ints, subkernel
from askback.numerics.lanes import _LANES, LANES, _operation


@_operation(_LANES(_LANES, _LANES))
def larger(builder: Any, left: Any, right: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", left, right), left, right)


@_operation(types.boolean(_LANES, _LANES))
def any_above(builder: Any, left: Any, right: Any) -> Any:
    bits = builder.bitcast(builder.fcmp_ordered(">", left, right), ir.IntType(LANES))
    return builder.icmp_unsigned("!=", bits, bits.type(0))


def _type_swap(_: Any, cells: Any, index: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        data = context.make_array(cells)(context, builder, values[0]).data
        return builder.atomic_rmw("xchg", builder.gep(data, [values[1]]), values[2], "seq_cst")

    return types.int32(cells, types.intp, types.int32), generate


def _type_fence(_: Any) -> Any:
    def generate(context: Any, builder: Any, *_: Any) -> Any:
        builder.fence("acq_rel")
        return context.get_dummy_value()

    return types.void(), generate


_swap = intrinsic(_type_swap)
fence = intrinsic(_type_fence)  # Other threads see what came before it, if they see what follows.


@subkernel
def lock(locks: Ints, index: int) -> None:
    while _swap(locks, index, 1):
        pass


@subkernel
def unlock(locks: Ints, index: int) -> None:
    _swap(locks, index, 0)
