"""Teaches numba the functions of `bytewise`. LLVM has no portable instruction for a lookup, so this picks one."""

from typing import Any

from llvmlite import ir
from numba import types

from cla_tui.kernels import bytewise
from cla_tui.kernels.simd import BYTE_LANES
from cla_tui.kernels.simd_lowering import Call, Vector, define

_BYTES = ir.VectorType(ir.IntType(8), BYTE_LANES)
_BITS = ir.VectorType(ir.IntType(1), BYTE_LANES)
_SHUFFLES = (("+avx512bw", "x86.avx512.pshuf.b.512", 64), ("+avx2", "x86.avx2.pshuf.b", 32))


def _has(call: Call, feature: str) -> bool:
    return feature in call.context.codegen().magic_tuple()[2].split(",")


def _lanes(call: Call, one: Any, other: Any, numbers: Any) -> Any:
    return call.builder.shuffle_vector(one, other, ir.VectorType(ir.IntType(32), len(numbers))(list(numbers)))


def _of_sixteen(call: Call, table: Any, index: Any) -> Any:
    """A lookup in 16 bytes. Lane by lane, it is a pattern that LLVM turns into one instruction on SSSE3 and Arm."""
    builder = call.builder
    name, width = next(((name, width) for feature, name, width in _SHUFFLES if _has(call, feature)), ("", 16))
    table, parts = _lanes(call, table, table, [lane % 16 for lane in range(width)]), []
    for first in range(0, BYTE_LANES, width):
        part = indices = _lanes(call, index, index, range(first, first + width))
        if name:
            part = call.intrinsic(name, table.type, table, indices)
        else:
            for lane in map(ir.IntType(32), range(width)):
                entry = builder.extract_element(table, builder.extract_element(indices, lane))
                part = builder.insert_element(part, entry, lane)
        parts.append(part)
    while len(parts) > 1:
        pairs = zip(parts[::2], parts[1::2], strict=True)
        parts = [_lanes(call, one, other, range(2 * one.type.count)) for one, other in pairs]
    return parts[0]


def _look_up(call: Call) -> Any:
    builder, (lower, upper, index) = call.builder, call.values
    if _has(call, "+avx512vbmi"):
        return call.intrinsic("x86.avx512.vpermi2var.qi.512", _BYTES, lower, index, upper)
    # The table's bits fill 16 bytes. Four bits of the index pick a byte, and the other three a bit of it.
    sixteen = ir.VectorType(ir.IntType(8), 16)
    bits = _lanes(call, builder.trunc(lower, _BITS), builder.trunc(upper, _BITS), range(bytewise.TABLE_SIZE))
    byte = _of_sixteen(call, builder.bitcast(bits, sixteen), builder.and_(builder.lshr(index, _BYTES(3)), _BYTES(15)))
    bit = _of_sixteen(call, sixteen([1 << place % 8 for place in range(16)]), builder.and_(index, _BYTES(15)))
    return builder.zext(builder.icmp_unsigned("!=", builder.and_(byte, bit), _BYTES(0)), _BYTES)


define(bytewise.look_up, lambda lower, upper, index: index, _look_up)
define(
    bytewise.unpack,
    lambda word: Vector(types.uint8, BYTE_LANES),
    lambda call: call.builder.zext(call.builder.bitcast(call.values[0], _BITS), _BYTES),
)
