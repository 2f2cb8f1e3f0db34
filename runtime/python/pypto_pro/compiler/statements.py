"""The statements of one call of a user's function. Every call is inlined."""

from __future__ import annotations

import ast
import inspect
import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from .._errors import InvalidArgument, InvalidOperation, InvalidShape, NotSupported
from . import access
from .expressions import Expressions, truth
from .intrinsics import NAMESPACES
from .ir import Mask, Value, Vector, builder, vector_function
from .mutexes import holding
from .scalars import Int, Scalar, compare, negation, static
from .source import DeviceFunction, Source
from .state import state
from .values import UNDEFINED, Conflict, Object, Range, Record, Tensor, Tile, describe, is_on_device, is_same, usable

_DEEPEST_CALL = 25
# Besides its variables, a call has these in the State. No jump has skipped the current statement; the innermost loop
# has been left; the function has been left; and what it gives.
_RUNS, _BROKE, _RETURNED, _RESULT = "runs?", "broke?", "returned?", "result?"
_JUMPS = ast.Break | ast.Continue | ast.Return


class Section:
    """What `pl.section_vector()` gives."""


def _can_leave(statements: Sequence[ast.AST], jumps: Any = ast.Break | ast.Return) -> bool:
    """Whether the body of a loop can end it."""
    return any(
        isinstance(node, jumps)
        or _can_leave(list(ast.iter_child_nodes(node)), ast.Return if isinstance(node, ast.For | ast.While) else jumps)
        for node in statements
    )


class Call(Expressions):
    def get(self, name: str) -> Object:
        return state().get(self.key(name))

    def set(self, name: str, value: Object) -> None:
        if (
            isinstance(value, Value)
            and not value.name
            and name.isidentifier()
            and getattr(value, "known", None) is None
        ):
            value.name = name
        state().store[self.key(name)] = value

    def run(self, arguments: Mapping[str, Object]) -> tuple[Object, dict[str, Object]]:
        """Gives the result, and the variables as they end."""
        for name, value in arguments.items():
            self.set(name, value)
        self._resume()
        self._block(self.source.tree.body)
        state().file_texts.setdefault(self.source.file, set()).add(self.source.file_text)
        depth = len(self.callers)
        own = [key for key in state().store if isinstance(key, tuple) and key[0] == depth]
        variables = {key[1]: state().store.pop(key) for key in own}
        return usable(variables.get(_RESULT), f"the result of {self.source.name}"), variables

    def _resume(self) -> None:
        """Where code runs, no jump has been taken."""
        for name, value in ((_RUNS, True), (_BROKE, False), (_RETURNED, False)):
            self.set(name, value)

    def _block(self, statements: Sequence[ast.stmt]) -> None:
        for at, statement in enumerate(statements):
            rest = list(statements[at + 1 :])
            with self.at(statement):
                if isinstance(statement, ast.If) and isinstance(statement.body[-1], _JUMPS):
                    return self._branch(statement, statement.orelse + rest)
                getattr(self, f"_do_{type(statement).__name__.lower()}", self._refuse)(statement)
                if rest and static(self.get(_RUNS)) is not True:
                    state().branch(self.get(_RUNS), lambda: self._resumed(rest), lambda: None)  # noqa: B023
                    return None
        return None

    def _resumed(self, statements: Sequence[ast.stmt]) -> None:
        self._resume()
        self._block(statements)

    def _refuse(self, node: ast.stmt) -> None:
        raise NotSupported(
            f"a statement of the kind `{ast.unparse(node).split()[0].rstrip(':')}` is not part of the language"
        )

    def _do_pass(self, node: ast.Pass) -> None:
        pass

    def _do_expr(self, node: ast.Expr) -> None:
        self.evaluate(node.value)

    def _do_assert(self, node: ast.Assert) -> None:
        holds = static(truth(self.evaluate(node.test)))
        if holds is None:
            raise NotSupported("`assert` needs a condition that is known at compile time; use pl.pto_assert")
        if not holds:
            raise InvalidOperation("the assertion fails" + (f": {self.evaluate(node.msg)}" if node.msg else ""))

    def _value_for(self, target: ast.expr, node: ast.expr) -> Object:
        names = target.elts if isinstance(target, ast.Tuple) else [target]
        if not isinstance(node, ast.Call):
            return self.evaluate(node)
        with self.at(node):
            return self.call(node, [self.get(name.id) if isinstance(name, ast.Name) else UNDEFINED for name in names])

    def _do_assign(self, node: ast.Assign) -> None:
        value = self._value_for(node.targets[0], node.value)
        for target in node.targets:
            self._assign(target, value)

    def _do_annassign(self, node: ast.AnnAssign) -> None:
        if node.value is not None:
            self._assign(node.target, self._value_for(node.target, node.value))

    def _do_augassign(self, node: ast.AugAssign) -> None:
        self._assign(node.target, self.combine(node.op, self.evaluate(node.target), self.evaluate(node.value)))

    def _assign(self, target: ast.expr, value: Object) -> None:
        if isinstance(target, ast.Name):
            self.set(target.id, value)
        elif isinstance(target, ast.Attribute):
            access.set_attribute(self.evaluate(target.value), target.attr, value)
        elif isinstance(target, ast.Subscript):
            self._assign_element(target, value)
        elif isinstance(target, ast.Tuple | ast.List):
            parts = value.values if isinstance(value, Record) else value
            if not isinstance(parts, tuple) or len(parts) != len(target.elts):
                raise InvalidShape(f"{describe(value)} cannot be unpacked into {len(target.elts)} names")
            for name, part in zip(target.elts, parts, strict=True):
                self._assign(name, part)
        else:
            raise NotSupported(f"`{ast.unparse(target)}` cannot be assigned to")

    def _assign_element(self, target: ast.Subscript, value: Object) -> None:
        container, index = self.evaluate(target.value), self.evaluate(target.slice)
        if isinstance(container, Tile | Tensor):
            self.apply(
                target, NAMESPACES["pl"]["setval"], [container, access.linear_offset(container, index), value], {}
            )
        elif isinstance(container, tuple) and isinstance(target.value, ast.Attribute):
            self._assign(target.value, access.with_item(container, index, value))
        else:
            raise InvalidOperation("only an element of a tile, a tensor or a struct's array can be assigned to")

    def _do_if(self, node: ast.If) -> None:
        self._branch(node, node.orelse)

    def _branch(self, node: ast.If, otherwise: Sequence[ast.stmt]) -> None:
        state().branch(truth(self.evaluate(node.test)), lambda: self._block(node.body), lambda: self._block(otherwise))

    def _do_with(self, node: ast.With) -> None:
        if not all(isinstance(self.evaluate(one.context_expr), Section) for one in node.items):
            raise NotSupported("the only `with` is that of pl.section_vector()")
        self._block(node.body)

    def _do_continue(self, node: ast.stmt) -> None:
        self.set(_RUNS, False)

    def _do_break(self, node: ast.stmt) -> None:
        self.set(_RUNS, False)
        self.set(_BROKE, True)

    def _do_return(self, node: ast.Return) -> None:
        if node.value is not None:
            self.set(_RESULT, self.evaluate(node.value))
        self._do_break(node)
        self.set(_RETURNED, True)

    def _loop(self, node: ast.For | ast.While, run: Callable[[list[Any], Callable[[], None]], None]) -> None:
        if node.orelse:
            raise NotSupported("a loop cannot have an `else`")
        names = (part for part in ast.walk(node) if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store))

        def trip() -> None:
            self._resumed(node.body)
            self.set(_RUNS, True)

        run([self.key(name.id) for name in names], trip)
        self.set(_BROKE, self.get(_RETURNED))
        self.set(_RUNS, negation(self.get(_RETURNED)))

    def _unless_left(self, test: Callable[[], Int]) -> Callable[[], Int]:
        return lambda: state().branch(self.get(_BROKE), lambda: False, test)

    def _do_while(self, node: ast.While) -> None:
        test = self._unless_left(lambda: truth(self.evaluate(node.test)))
        self._loop(node, lambda changing, trip: state().conditional_loop(test, changing, trip))

    def _do_for(self, node: ast.For) -> None:
        bounds = self.evaluate(node.iter)
        if not isinstance(bounds, Range) or not isinstance(node.target, ast.Name):
            raise NotSupported("a `for` statement gives one name the values of a pl.range")
        name, hidden = node.target.id, f"counter of line {node.lineno}"
        descends = (static(bounds.step) or 0) < 0
        if descends:
            cause = "pl.range with a negative step runs as documented, but the vendor's compiler may give it no trips"
            warnings.warn_explicit(cause, UserWarning, self.source.file, node.lineno)

        def counted(changing: list[Any], trip: Callable[[], None]) -> None:
            def body(counter: Scalar) -> None:
                self.set(name, counter)
                trip()

            state().counted_loop((bounds.start, bounds.stop, bounds.step), changing, body)

        def tested(changing: list[Any], trip: Callable[[], None]) -> None:
            def body() -> None:
                self.set(name, self.get(hidden))
                self.set(hidden, self.get(hidden) + bounds.step)
                trip()

            self.set(hidden, bounds.start)
            test = self._unless_left(lambda: compare("gt" if descends else "lt", self.get(hidden), bounds.stop))
            state().conditional_loop(test, [*changing, self.key(hidden)], body)

        self._loop(node, tested if descends or _can_leave(node.body) else counted)

    def call_function(
        self, node: ast.Call, function: Callable[..., Any], arguments: Sequence[Object], named: Mapping[str, Object]
    ) -> Object:
        if isinstance(function, DeviceFunction):
            return self._inline(node, function.source, function.is_vector, arguments, named)
        has_source = inspect.isfunction(function)
        if not is_on_device((*arguments, *named.values())):
            try:
                return function(*arguments, **named)
            except Exception:
                # It may use the language's calls, which only a kernel can. Any other error will come again.
                if not has_source:
                    raise
        if has_source:
            return self._inline(node, Source(function), False, arguments, named)
        if (
            function in (len, tuple, list, isinstance, sum)
            or inspect.isclass(function)
            and function.__module__.startswith("pypto_pro")
        ):
            return function(*arguments, **named)
        raise NotSupported(f"{ast.unparse(node.func)} cannot take what is known only as the kernel runs")

    def _inline(
        self, node: ast.Call, source: Source, is_vector: bool, arguments: Sequence[Object], named: Mapping[str, Object]
    ) -> Object:
        if len(self.callers) >= _DEEPEST_CALL:
            raise NotSupported(
                f"calls are nested more than {_DEEPEST_CALL} deep; they are inlined, so a function cannot call itself"
            )
        try:
            bound = source.signature.bind(*arguments, **named)
        except TypeError as error:
            raise InvalidArgument(f"{source.name}: {error}") from None
        bound.apply_defaults()
        callee = Call(source, self.constants, (self.source.frame(node), *self.callers))
        if is_vector and builder().vector_function is None:
            return self._launch(callee, bound.arguments)
        result, variables = callee.run(bound.arguments)
        # A register is passed by reference.
        passed = dict(zip(source.signature.parameters, node.args, strict=False))
        for parameter, argument in {**passed, **{word.arg or "": word.value for word in node.keywords}}.items():
            before, after = bound.arguments.get(parameter), variables.get(parameter)
            if isinstance(argument, ast.Name) and isinstance(before, Vector | Mask) and after is not before:
                self.set(argument.id, after)
        return result

    def _launch(self, callee: Call, arguments: Mapping[str, Object]) -> None:
        current = state()
        before = dict(current.store)
        with holding(arguments.values(), "V"), callee.at(callee.source.tree), vector_function():
            if callee.run(arguments)[0] is not None:
                raise InvalidOperation("a vector function cannot return a value")
        lost = Conflict("a vector function has changed it, and nothing but tiles leaves one")
        current.store = {key: value if is_same(value, current.store[key]) else lost for key, value in before.items()}
        current.defaults.clear()
