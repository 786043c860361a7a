"""A row of LANES float32 numbers that kernels hold in vector registers.

A small dense layer written as loops runs several times slower: the compiler cannot tell that its
output does not overlap its weights, so it goes through memory for every input.
"""

from collections.abc import Callable
from typing import Any, TypeAlias

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

from askback.numerics.kernel import Floats, subkernel

LANES = 32
Lanes: TypeAlias = Any

_VECTOR = ir.VectorType(ir.FloatType(), LANES)
_FAST = ("contract", "reassoc")
_ROW = types.float32[::1]


class _LanesType(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__("askback.Lanes")


_LANES = _LanesType()
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _operation(signature: Any) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Make an operation from a function that emits it. A row arrives as a pointer to a vector."""

    def define(emit: Callable[..., Any]) -> Callable[..., Any]:
        def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
            def unpack(kind: Any, value: Any) -> Any:
                if kind != _ROW:
                    return value
                data = context.make_array(kind)(context, builder, value).data
                return builder.bitcast(data, _VECTOR.as_pointer())

            return emit(builder, *map(unpack, signature.args, values))

        typers = {
            1: lambda context, a: (signature, generate),
            2: lambda context, a, b: (signature, generate),
        }
        operation: Callable[..., Any] = intrinsic(typers[len(signature.args)])
        return operation

    return define


@_operation(_LANES(_ROW))
def load(builder: Any, row: Any) -> Any:
    return builder.load(row, align=4)


@_operation(types.void(_ROW, _LANES))
def store(builder: Any, row: Any, lanes: Any) -> None:
    builder.store(lanes, row, align=4)


@_operation(_LANES(types.float32))
def spread(builder: Any, number: Any) -> Any:
    first = builder.insert_element(_VECTOR(None), number, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))


@_operation(_LANES(_LANES, _LANES))
def add(builder: Any, left: Any, right: Any) -> Any:
    return builder.fadd(left, right, flags=_FAST)


@_operation(_LANES(_LANES, _LANES))
def multiply(builder: Any, left: Any, right: Any) -> Any:
    return builder.fmul(left, right, flags=_FAST)


@_operation(_LANES(_LANES, _LANES))
def where_positive(builder: Any, gate: Any, lanes: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", gate, _VECTOR(None)), lanes, _VECTOR(None))


@_operation(_LANES(_LANES, _LANES))
def larger(builder: Any, left: Any, right: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", left, right), left, right)


@_operation(types.boolean(_LANES, _LANES))
def any_above(builder: Any, left: Any, right: Any) -> Any:
    bits = builder.bitcast(builder.fcmp_ordered(">", left, right), ir.IntType(LANES))
    return builder.icmp_unsigned("!=", bits, bits.type(0))


@_operation(types.float32(_LANES))
def total(builder: Any, lanes: Any) -> Any:
    kind = ir.FunctionType(ir.FloatType(), [ir.FloatType(), _VECTOR])
    name = f"llvm.vector.reduce.fadd.v{LANES}f32"
    reduce = cgutils.get_or_insert_function(builder.module, kind, name)
    return builder.call(reduce, [ir.FloatType()(0), lanes], fastmath=_FAST)


@subkernel
def add_product(lanes: Lanes, weights: Floats, first: int, inputs: Floats) -> Lanes:
    """`lanes + inputs @ weights[first:]`"""
    for i in range(len(inputs)):
        lanes = add(lanes, multiply(spread(inputs[i]), load(weights[first + i])))
    return lanes


@subkernel
def accumulate(row: Floats, scale: float, lanes: Lanes) -> None:
    """`row += scale * lanes`"""
    store(row, add(load(row), multiply(spread(scale), lanes)))


@subkernel
def accumulate_outer(weights: Floats, first: int, inputs: Floats, lanes: Lanes) -> None:
    """`weights[first:] += outer(inputs, lanes)`"""
    for i in range(len(inputs)):
        accumulate(weights[first + i], inputs[i], lanes)
