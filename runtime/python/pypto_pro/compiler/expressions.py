"""The expressions of one call of a user's function."""

from __future__ import annotations

import abc
import ast
import builtins
import operator
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from .._dtypes import BOOL
from .._errors import InvalidArgument, InvalidType, InvalidVal, NameNotFound, NotSupported, PyptoProError
from . import access
from .intrinsics import NAMESPACES, VF, Intrinsic
from .ir import Frame, GmPointer, Place, builder
from .scalars import Int, Number, Scalar, arithmetic, compare, convert, integer, negation, select, static
from .source import Source
from .state import state
from .values import UNDEFINED, Object, Range, Tensor, Tile, describe, is_on_device, usable

_MOST_STEPS = 2_000_000
_BINARY = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Mult: "mul",
    ast.Div: "truediv",
    ast.FloorDiv: "floordiv",
    ast.Mod: "mod",
    ast.Pow: "pow",
    ast.LShift: "lshift",
    ast.RShift: "rshift",
    ast.BitAnd: "and_",
    ast.BitOr: "or_",
    ast.BitXor: "xor",
    ast.MatMult: "matmul",
}
_COMPARISONS = {ast.Eq: "eq", ast.NotEq: "ne", ast.Lt: "lt", ast.LtE: "le", ast.Gt: "gt", ast.GtE: "ge"}


def _from_python(value: Object) -> Object:
    return tuple(value) if isinstance(value, list) else value.item() if isinstance(value, np.generic) else value


def truth(value: Object) -> Int:
    if isinstance(value, Scalar):
        return convert(value, BOOL) if value.known is None else bool(value.known)
    if is_on_device(value) and not isinstance(value, tuple):
        raise InvalidType(f"{describe(value)} is neither true nor false")
    return bool(value)


def binary(name: str, left: Object, right: Object) -> Object:
    if isinstance(left, tuple) or not is_on_device((left, right)):
        return getattr(operator, name)(left, right)
    if isinstance(left, Number) and isinstance(right, Number) and name != "matmul":
        return arithmetic(name, left, right)
    if isinstance(left, Tile | GmPointer) and isinstance(right, Number) and name in ("add", "sub"):
        offset: Any = right if name == "add" else -right
        if isinstance(left, Tile):
            return access.shifted(left, offset)
        return NAMESPACES["pl"]["addptr"].apply([left, offset], {})
    raise InvalidType(f"there is no operator `{name.rstrip('_')}` for {describe(left)} and {describe(right)}")


def _contains(container: Object, value: Object) -> Int:
    if isinstance(container, Range):
        return container.holds(integer(value))
    if not is_on_device((container, value)):
        return value in container
    found: Int = False
    for one in container:
        found = select(found, True, _comparison(ast.Eq(), value, _from_python(one)))
    return found


def _comparison(kind: ast.cmpop, left: Object, right: Object) -> Int:
    if isinstance(kind, ast.Is | ast.IsNot):
        return (left is right) == isinstance(kind, ast.Is)
    if isinstance(kind, ast.In | ast.NotIn):
        found = _contains(right, left)
        return found if isinstance(kind, ast.In) else negation(found)
    if not is_on_device((left, right)):
        return bool(getattr(operator, _COMPARISONS[type(kind)])(left, right))
    if not isinstance(left, Number) or not isinstance(right, Number):
        raise InvalidType(f"{describe(left)} and {describe(right)} cannot be compared")
    return compare(_COMPARISONS[type(kind)], left, right)


class Expressions(abc.ABC):
    def __init__(self, source: Source, constants: Mapping[str, Object], callers: tuple[Frame, ...]) -> None:
        """`constants` are the fields of the tiling key and the data types."""
        self.source = source
        self.constants = constants
        self.callers = callers
        self._outer = source.outer_names()
        self._comprehension: dict[str, Object] = {}

    def key(self, name: str) -> tuple[int, str]:
        """A variable's place in the State."""
        return len(self.callers), name

    @contextmanager
    def at(self, node: ast.stmt | ast.expr, called: str = "") -> Iterator[None]:
        """Gives what is emitted, and any error, this place."""
        current, frame = builder(), self.source.frame(node)
        outer, current.place = current.place, Place((frame, *self.callers), called)
        try:
            state().steps += 1
            if state().steps > _MOST_STEPS:
                raise NotSupported(f"the kernel takes more than {_MOST_STEPS} statements and expressions to compile")
            yield
        except PyptoProError as error:
            if error.file:
                raise
            raise type(error)(f"{called}: {error.cause}" if called else error.cause, *frame[1:]) from None
        except RecursionError:
            cause = f"the code is nested too deeply for Python's recursion limit of {sys.getrecursionlimit()}"
            raise NotSupported(cause, *frame[1:]) from None
        except Exception as error:
            raise InvalidVal(f"{type(error).__name__}: {error}", *frame[1:]) from error
        finally:
            current.place = outer

    def evaluate(self, node: ast.expr) -> Object:
        with self.at(node):
            return _from_python(getattr(self, f"_{type(node).__name__.lower()}", self._in_python)(node))

    def _look_up(self, name: str) -> Object:
        local = self._comprehension.get(name, state().get(self.key(name)))
        if local is not UNDEFINED:
            return usable(local, name)
        if name in self.constants or name in self._outer:
            return self.constants[name] if name in self.constants else self._outer[name]
        if name == "vf":
            return VF
        raise NameNotFound(f"{name!r} is not defined here")

    def _in_python(self, node: ast.expr) -> Object:
        """For what has no form on the device."""
        if isinstance(node, ast.NamedExpr | ast.Yield | ast.YieldFrom | ast.Await):
            raise NotSupported(f"`{ast.unparse(node)}` is not part of the language")
        names = {**self._outer, **self.constants}
        for name in {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}:
            if self._comprehension.get(name, state().get(self.key(name))) is not UNDEFINED:
                names[name] = self._look_up(name)
                if is_on_device(names[name]):
                    raise NotSupported(f"only Python can evaluate this, but {name} is known only as the kernel runs")
        return eval(compile(ast.Expression(node), self.source.file, "eval"), names)

    def _constant(self, node: ast.Constant) -> Object:
        return node.value

    def _name(self, node: ast.Name) -> Object:
        return self._look_up(node.id)

    def _each(self, nodes: Sequence[ast.expr]) -> tuple[Object, ...]:
        values: list[Object] = []
        for node in nodes:
            values += self.evaluate(node.value) if isinstance(node, ast.Starred) else [self.evaluate(node)]
        return tuple(values)

    def _tuple(self, node: ast.Tuple | ast.List) -> Object:
        return self._each(node.elts)

    _list = _tuple

    def _listcomp(self, node: ast.ListComp | ast.GeneratorExp) -> Object:
        clause = node.generators[0]
        if len(node.generators) != 1 or not isinstance(clause.target, ast.Name):
            return self._in_python(node)
        outer, items = self._comprehension, []
        for value in self.evaluate(clause.iter):
            self._comprehension = {**outer, clause.target.id: _from_python(value)}
            if all(truth(self.evaluate(test)) for test in clause.ifs):
                items.append(self.evaluate(node.elt))
        self._comprehension = outer
        return tuple(items)

    _generatorexp = _listcomp

    def _slice(self, node: ast.Slice) -> Object:
        return slice(*(None if part is None else self.evaluate(part) for part in (node.lower, node.upper, node.step)))

    def _attribute(self, node: ast.Attribute) -> Object:
        return access.attribute(self.evaluate(node.value), node.attr)

    def _subscript(self, node: ast.Subscript) -> Object:
        container, index = self.evaluate(node.value), self.evaluate(node.slice)
        if not isinstance(container, Tile | Tensor):
            return access.item(container, index)
        if isinstance(container, Tile) and isinstance(index, tuple) and all(isinstance(one, slice) for one in index):
            return access.view(container, index)
        return self.apply(node, NAMESPACES["pl"]["getval"], [container, access.linear_offset(container, index)], {})

    def _binop(self, node: ast.BinOp) -> Object:
        return self.combine(node.op, self.evaluate(node.left), self.evaluate(node.right))

    @staticmethod
    def combine(kind: ast.operator, left: Object, right: Object) -> Object:
        return binary(_BINARY[type(kind)], left, right)

    def _unaryop(self, node: ast.UnaryOp) -> Object:
        value = self.evaluate(node.operand)
        if isinstance(node.op, ast.Not):
            return negation(truth(value))
        if is_on_device(value) and not isinstance(value, Scalar):
            raise InvalidType(f"this operator needs a number, not {describe(value)}")
        if isinstance(node.op, ast.Invert):
            return arithmetic("xor", value, convert(-1, value.dtype)) if isinstance(value, Scalar) else ~value
        return -value if isinstance(node.op, ast.USub) else value

    def _boolop(self, node: ast.BoolOp) -> Object:
        def from_operand(at: int) -> Object:
            value = self.evaluate(node.values[at])
            if at + 1 == len(node.values):
                return value
            ends = isinstance(node.op, ast.Or)
            goes_on = negation(truth(value)) if ends else truth(value)
            if static(goes_on) is not None:
                return from_operand(at + 1) if goes_on else value
            return state().branch(goes_on, lambda: truth(from_operand(at + 1)), lambda: ends)

        return from_operand(0)

    def _compare(self, node: ast.Compare) -> Object:
        def from_operand(at: int, left: Object) -> Object:
            right = self.evaluate(node.comparators[at])
            holds = _comparison(node.ops[at], left, right)
            if at + 1 == len(node.ops):
                return holds
            return state().branch(holds, lambda: from_operand(at + 1, right), lambda: False)

        return from_operand(0, self.evaluate(node.left))

    def _ifexp(self, node: ast.IfExp) -> Object:
        sides = (lambda: self.evaluate(node.body), lambda: self.evaluate(node.orelse))
        return usable(state().branch(truth(self.evaluate(node.test)), *sides), "this value")

    def apply(
        self, node: ast.stmt | ast.expr, called: Intrinsic, arguments: Sequence[Object], named: Mapping[str, Object]
    ) -> Object:
        with self.at(node, called.name):
            return called.apply(arguments, named)

    def _call(self, node: ast.Call) -> Object:
        return self.call(node, ())

    def call(self, node: ast.Call, targets: Sequence[Object]) -> Object:
        """`targets` are the values so far of the names that its results are assigned to."""
        function = self.evaluate(node.func)
        arguments = self._each(node.args)
        named: dict[str, Object] = {}
        for keyword in node.keywords:
            value = self.evaluate(keyword.value)
            named.update({keyword.arg: value} if keyword.arg else {key: _from_python(value[key]) for key in value})
        if isinstance(function, access.Method):
            if arguments or named:
                raise InvalidArgument(f"{ast.unparse(node.func)} takes no arguments")
            return function.call()
        name = getattr(function, "__name__", "")
        if is_on_device(arguments) and getattr(builtins, name, None) is function:
            function = NAMESPACES["builtins"].get(name, function)
        if not isinstance(function, Intrinsic):
            return _from_python(self.call_function(node, function, arguments, named))
        state().targets = targets
        state().first_argument = node.args[0] if node.args else None
        return self.apply(node, function, arguments, named)

    @abc.abstractmethod
    def call_function(
        self, node: ast.Call, function: Callable[..., Any], arguments: Sequence[Object], named: Mapping[str, Object]
    ) -> Object:
        """Of anything that is not one of the language's own calls."""
