"""Locks between threads, from processor instructions that Numba does not offer."""

from typing import Any

from numba import types
from numba.extending import intrinsic

from askback.numerics.kernel import Ints, subkernel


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
