"""The user's golden script: the functions that it registers, and how they are called."""

import importlib
import inspect
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from types import CodeType
from typing import Any, Callable, Optional

from .arrays import Array
from .case import Case
from .errors import InputError

Function = Callable[..., Any]
Namespace = dict[str, Any]

MOST_MIB = 64


@contextmanager
def users_code(path: Path) -> Iterator[None]:
    """Gives an exception the last line of the user's scripts that it has passed."""
    try:
        yield
    except SyntaxError as error:
        raise InputError(f"SyntaxError: {error.msg}", error.filename or str(path), error.lineno or 0) from error
    except (Exception, SystemExit) as error:
        places = [(frame.filename, frame.lineno or 0) for frame in traceback.extract_tb(error.__traceback__)]
        own = [place for place in places if Path(place[0]).parent == path.parent]
        raise InputError(f"{type(error).__name__}: {error}", *(own[-1] if own else (str(path), 0))) from error


def compiled(path: Path) -> CodeType:
    with users_code(path), path.open("rb") as file:
        text = file.read((MOST_MIB << 20) + 1)
    if len(text) > MOST_MIB << 20:
        raise InputError(f"the script is larger than the limit of {MOST_MIB} MiB", str(path))
    if b"\0" in text:
        raise InputError("Python reads no script with zero bytes, as UTF-16 has; save it as UTF-8", str(path))
    with users_code(path):
        return compile(text, path, "exec")


def load(path: Path) -> Namespace:
    namespace = {"__name__": path.stem, "__file__": str(path)}
    code = compiled(path)
    with users_code(path):
        exec(code, namespace)
    return namespace


def registered(namespace: Namespace, registry: str, method: str, names: list[str]) -> Optional[Function]:
    """The function that `registry` names for the operator, or else the method of its class in `__spec__`."""
    functions = namespace.get(registry, {}).get("kernel", {})
    classes = namespace.get("__spec__") or {}
    for name in names:
        found = functions.get(name) or classes.get(name)
        found = namespace.get(found) if isinstance(found, str) else found
        if inspect.isclass(found):
            function = getattr(found, method, None)
            takes_self = function is not None and "self" in inspect.signature(function).parameters
            return getattr(found(), method) if takes_self else function
        if found is not None:
            return found  # type: ignore[no-any-return]
    return None


class Golden:
    def __init__(self, path: str, settings: dict[str, Any]) -> None:
        self.path = Path(path)
        self.settings = settings
        sys.path.append(str(self.path.parent))
        # Importing it teaches numpy the names of its types, and scripts rely on that.
        with suppress(ImportError):
            importlib.import_module("ml_dtypes")
        self.namespaces = [load(self.path)]
        if self.path.with_name("input.py").exists():
            self.namespaces.append(load(self.path.with_name("input.py")))

    def find(self, case: Case, registry: str, method: str) -> Optional[Function]:
        names = [case.cells.get("op_name", ""), self.settings["name"]]
        with users_code(self.path):
            return next(filter(None, (registered(one, registry, method, names) for one in self.namespaces)), None)

    def inputs(self, case: Case, made: list[list[Array]]) -> list[Any]:
        """As the script wants them: one for each parameter, for as many as it gives."""
        function = self.find(case, "__input__", "customize_inputs")
        return [] if function is None else self.call(function, case, made)

    def outputs(self, case: Case, inputs: list[list[Array]]) -> list[Any]:
        function = self.find(case, "__golden__", "golden") or self.namespaces[0].get("golden")
        if function is None:
            name = self.settings["name"]
            raise InputError(f"it has no function `golden`, and __golden__ names none for {name}", str(self.path))
        return self.call(function, case, [[array.copy() for array in group] for group in inputs])

    def call(self, function: Function, case: Case, inputs: list[list[Array]]) -> list[Any]:
        parameters = self.settings["inputs"]
        arguments = [group if one["is_list"] else group[0] if group else None for one, group in zip(parameters, inputs)]
        with users_code(self.path):
            signature = inspect.signature(function).parameters
            positional = [name for name, one in signature.items() if one.kind <= one.POSITIONAL_OR_KEYWORD]
            while arguments and arguments[-1] is None and len(arguments) > len(positional):
                arguments.pop()
            takes_any = any(one.kind == one.VAR_KEYWORD for one in signature.values())
            keywords = {
                name: value
                for name, value in self.keywords(case, signature).items()
                if name not in positional[: len(arguments)] and (takes_any or name in signature)
            }
            result = function(*arguments, **keywords)
        return [] if result is None else list(result) if isinstance(result, (tuple, list)) else [result]

    def keywords(self, case: Case, signature: Any) -> dict[str, Any]:
        """The attributes, and what the vendor's test tool tells a script of the case."""
        words = {"testcase_name": case.name, "short_soc_version": "Ascend950", "full_soc_version": "Ascend950PR_9599"}
        keywords: dict[str, Any] = dict(words)
        fields = {"dtypes": "type", "ori_shapes": "origin_shape", "formats": "format", "ori_formats": "origin_format"}
        for side, groups in (("input", case.inputs), ("output", case.outputs)):
            for column, field in fields.items():
                values = [tuple(getattr(tensor, field) for tensor in group) for group in groups]
                keywords[f"{side}_{column}"] = tuple(
                    own if one["is_list"] else own[0] if own else None
                    for one, own in zip(self.settings[f"{side}s"], values)
                )
        keywords["input_ranges"] = tuple(group[0].values if group else None for group in case.inputs)
        for name, default in self.settings["attributes"].items():
            if name in signature and signature[name].default is inspect.Parameter.empty:
                keywords[name] = default
        return {**keywords, **case.attributes}
