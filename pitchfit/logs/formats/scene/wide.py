"""Looking at many bytes at once. LLVM picks the instructions for the processor at hand."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types

intrinsic: Callable[[Any], Any] = extending.intrinsic
WINDOW = 64
_BYTES, _WORD = ir.VectorType(ir.IntType(8), WINDOW), ir.IntType(64)


@intrinsic
def equal_bytes(typing: Any, address: Any, byte: Any) -> Any:
    """A bit for each of the WINDOW bytes at `address`, set where it is `byte`."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        window = builder.load(builder.inttoptr(arguments[0], _BYTES.as_pointer()), align=1)
        zero = ir.Constant(ir.IntType(32), 0)
        one = builder.insert_element(
            _BYTES(None), builder.trunc(arguments[1], _BYTES.element), zero
        )
        each = builder.shuffle_vector(one, one, ir.VectorType(zero.type, WINDOW)(None))
        return builder.bitcast(builder.icmp_unsigned("==", window, each), _WORD)

    return types.int64(types.int64, types.int64), build


@intrinsic
def load_word(typing: Any, address: Any) -> Any:
    """The eight bytes at `address`, the first one lowest."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(builder.inttoptr(arguments[0], _WORD.as_pointer()), align=1)

    return types.int64(types.int64), build


@intrinsic
def lowest_bit(typing: Any, bits: Any) -> Any:
    """The place of the lowest set bit, or 64."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], ir.IntType(1)(0))

    return types.int64(types.int64), build


@intrinsic
def highest_bit(typing: Any, bits: Any) -> Any:
    """The place of the highest set bit, or -1."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.sub(_WORD(63), builder.ctlz(arguments[0], ir.IntType(1)(0)))

    return types.int64(types.int64), build
