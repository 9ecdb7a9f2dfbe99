"""Teaches numba the vectors of `simd`."""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, infer_global, signature
from numba.extending import lower_builtin, models, register_model

from cla_tui.kernels import simd


class Vector(types.Type):
    def __init__(self, dtype: Any, lanes: int = simd.LANES) -> None:
        self.dtype, self.lanes = dtype, lanes
        super().__init__(f"{dtype}x{lanes}")


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Vector) -> None:
        super().__init__(manager, kind, ir.VectorType(manager.lookup(kind.dtype).get_value_type(), kind.lanes))


class Call:
    """One call being lowered, with the conversions that several operations need."""

    def __init__(self, context: Any, builder: Any, call: Any, values: Any) -> None:
        self.context, self.builder, self.values = context, builder, values
        self.types, self.result = call.args, call.return_type

    def vector(self, argument: int, kind: Vector) -> Any:
        """An argument as a vector of this kind: a scalar fills every lane, and other lanes are converted."""
        value, source, target = self.values[argument], self.types[argument], self.context.get_value_type(kind)
        if not isinstance(source, Vector):
            scalar = self.context.cast(self.builder, value, source, kind.dtype)
            first = self.builder.insert_element(target(ir.Undefined), scalar, ir.IntType(32)(0))
            return self.builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), kind.lanes)(None))
        if source == kind:
            return value
        signed = getattr(source.dtype, "signed", False)
        if isinstance(kind.dtype, types.Float):
            return (self.builder.sitofp if signed else self.builder.uitofp)(value, target)
        if isinstance(source.dtype, types.Float):
            return self.builder.fptosi(value, target)
        if value.type.element.width > target.element.width:
            return self.builder.trunc(value, target)
        return (self.builder.sext if signed else self.builder.zext)(value, target)

    def address(self, kind: Vector) -> Any:
        array = self.context.make_array(self.types[0])(self.context, self.builder, self.values[0])
        at = self.context.cast(self.builder, self.values[1], self.types[1], types.intp)
        if self.types[0].ndim == 2:
            at = self.builder.mul(at, at.type(kind.lanes))
        pointer = self.builder.gep(array.data, [at], inbounds=True)
        return self.builder.bitcast(pointer, self.context.get_value_type(kind).as_pointer())

    def intrinsic(self, name: str, result: Any, *vectors: Any) -> Any:
        kind = ir.FunctionType(result, [vector.type for vector in vectors])
        return self.builder.call(cgutils.get_or_insert_function(self.builder.module, kind, f"llvm.{name}"), vectors)

    def overloaded(self, name: str, result: Any, vector: Any) -> Any:
        """An intrinsic whose full name ends in its argument's type."""
        return self.intrinsic(f"{name}.v{vector.type.count}i{vector.type.element.width}", result, vector)


def define(function: Any, result: Callable[..., Any], emit: Callable[[Call], Any], *patterns: Any) -> None:
    """`result` gives the type of a call from its arguments' types, or None. `emit` gives its value."""

    @infer_global(function)
    class Typing(AbstractTemplate):
        def generic(self, arguments: Any, keywords: Any) -> Any:
            returned = result(*arguments)
            return None if returned is None else signature(returned, *arguments)

    for pattern in patterns or [(types.VarArg(types.Any),)]:
        lower_builtin(function, *pattern)(lambda *lowering: emit(Call(*lowering)))


def _common(*operands: Any) -> Vector | None:
    vectors = {operand for operand in operands if isinstance(operand, Vector)}
    return vectors.pop() if len(vectors) == 1 else None


_OPERANDS = ((Vector, Vector), (Vector, types.Number), (types.Number, Vector))


def _arithmetic(name: str, on_integers: str, on_floats: str = "") -> None:
    def emit(call: Call) -> Any:
        instruction = on_floats if isinstance(call.result.dtype, types.Float) else on_integers
        return getattr(call.builder, instruction)(call.vector(0, call.result), call.vector(1, call.result))

    for function in (f"__{name}__", f"__i{name}__"):
        define(getattr(operator, function), _common, emit, *_OPERANDS)


def _comparison(function: Any, symbol: str) -> None:
    def result(*operands: Any) -> Vector | None:
        kind = _common(*operands)
        return None if kind is None else Vector(types.boolean, kind.lanes)

    def emit(call: Call) -> Any:
        kind: Any = _common(*call.types)
        compare = call.builder.icmp_signed if getattr(kind.dtype, "signed", False) else call.builder.icmp_unsigned
        if isinstance(kind.dtype, types.Float):
            compare = call.builder.fcmp_ordered
        return compare(symbol, call.vector(0, kind), call.vector(1, kind))

    define(function, result, emit, *_OPERANDS)


def _load(call: Call) -> Any:
    return call.builder.load(call.address(call.result), align=1)


def _store(call: Call) -> Any:
    kind = Vector(call.types[0].dtype, call.types[2].lanes)
    call.builder.store(call.vector(2, kind), call.address(kind), align=1)
    return call.context.get_dummy_value()


def _pack(call: Call) -> Any:
    return call.builder.zext(call.builder.bitcast(call.values[0], ir.IntType(call.types[0].lanes)), ir.IntType(64))


def _total(call: Call) -> Any:
    if call.types[0].dtype == types.boolean:
        return call.builder.ctpop(_pack(call))
    widened = call.vector(0, Vector(types.uint32, call.types[0].lanes))
    return call.builder.zext(call.overloaded("vector.reduce.add", ir.IntType(32), widened), ir.IntType(64))


def _retyped(vector: Vector, dtype: Any) -> Vector:
    return Vector(dtype.instance_type, vector.lanes)


_arithmetic("add", "add", "fadd")
_arithmetic("sub", "sub", "fsub")
_arithmetic("mul", "mul", "fmul")
_arithmetic("truediv", "", "fdiv")
_arithmetic("and", "and_")
_arithmetic("or", "or_")
_arithmetic("xor", "xor")
_arithmetic("lshift", "shl")
_arithmetic("rshift", "lshr")
for _name, _symbol in {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}.items():
    _comparison(getattr(operator, _name), _symbol)
define(operator.invert, _common, lambda call: call.builder.not_(call.values[0]), (Vector,))

define(simd.load, lambda array, at: Vector(array.dtype) if array.layout == "C" else None, _load)
define(simd.load_bytes, lambda array, at: Vector(array.dtype, simd.BYTE_LANES), _load)
define(simd.store, lambda array, at, vector: types.none if array.layout == "C" else None, _store)
define(simd.splat, Vector, lambda call: call.vector(0, call.result))
define(
    simd.lane_numbers,
    lambda: Vector(types.uint32),
    lambda call: call.context.get_value_type(call.result)(list(range(simd.LANES))),
)
define(
    simd.where,
    lambda mask, chosen, otherwise: _common(chosen, otherwise) or Vector(chosen, mask.lanes),
    lambda call: call.builder.select(call.values[0], call.vector(1, call.result), call.vector(2, call.result)),
)
define(simd.convert, _retyped, lambda call: call.vector(0, call.result))
define(
    simd.reinterpret,
    _retyped,
    lambda call: call.builder.bitcast(call.values[0], call.context.get_value_type(call.result)),
)
define(simd.popcount, _common, lambda call: call.overloaded("ctpop", call.values[0].type, call.values[0]))
define(simd.total, lambda vector: types.int64, _total)
define(simd.pack, lambda mask: types.int64, _pack)
