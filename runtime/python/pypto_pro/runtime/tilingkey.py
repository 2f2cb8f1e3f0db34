"""Tiling keys: constants of a kernel, from short lists, that a launch chooses."""

from collections.abc import Iterable

from .._errors import InvalidVal

_KEY_BITS = 64


class TilingKeyField:
    def __init__(self, *, bits: int, values: Iterable[int]) -> None:
        self.bits = bits
        self.values = tuple(values)

    def fault(self) -> str:
        """Empty if it is sound."""
        if not all(type(value) is int for value in self.values) or len(set(self.values)) != len(self.values):
            return "needs integers that all differ as its values"
        if self.bits <= 0 or not 0 < len(self.values) <= 2**self.bits:
            return f"has {len(self.values)} values, whose positions must fit its {self.bits} bits; it needs one of each"
        return ""


class TilingKey:
    """The class that `tiling_key=` names."""

    def __init__(self, declared: type) -> None:
        members = vars(declared) if isinstance(declared, type) else {}
        self.fields = {name: field for name, field in members.items() if isinstance(field, TilingKeyField)}
        self._declared = declared
        if not self.fields:
            raise InvalidVal("tiling_key must be a class with at least one TilingKeyField")
        for name, field in self.fields.items():
            if field.fault():
                raise InvalidVal(f"the tiling key's field {name} {field.fault()}")
        if (bits := sum(field.bits for field in self.fields.values())) > _KEY_BITS:
            raise InvalidVal(f"the fields of {declared.__name__} take {bits} bits, but a key has {_KEY_BITS}")
        if not callable(getattr(declared, "is_valid", callable)):
            raise InvalidVal(f"{declared.__name__}.is_valid must be a method")

    def constants(self, given: object) -> dict[str, int]:
        if not isinstance(given, dict) or given.keys() != self.fields.keys():
            raise InvalidVal(f"the tiling key must be a dictionary with just the fields {', '.join(self.fields)}")
        for name, field in self.fields.items():
            if given[name] not in field.values:
                raise InvalidVal(f"the tiling key's {name} is {given[name]!r}, but must be one of {list(field.values)}")
        chosen = {name: int(given[name]) for name in self.fields}
        is_valid = getattr(object.__new__(self._declared), "is_valid", None)
        if is_valid is not None and not is_valid(tuple(chosen.values())):
            raise InvalidVal(f"{self._declared.__name__}.is_valid refuses the tiling key {chosen}")
        return chosen
