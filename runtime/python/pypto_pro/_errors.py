"""What the front end refuses. Each has the user's file and line by the time it leaves a launch."""

import linecache

from aivsim import InputError


class PyptoProError(InputError):
    def __str__(self) -> str:
        source = linecache.getline(self.file, self.line).strip()
        return super().__str__() + (f"\n    {source}" if source else "")


class InvalidArgument(PyptoProError):
    """A call has the wrong arguments."""


class InvalidType(PyptoProError, TypeError):
    pass


class InvalidShape(PyptoProError):
    pass


class InvalidVal(PyptoProError):
    pass


class InvalidTile(PyptoProError):
    """A tile's address, size or mutexes are wrong."""


class InvalidOperation(PyptoProError):
    """It is right elsewhere, but not here."""


class OutOfRange(PyptoProError):
    pass


class NameNotFound(PyptoProError, NameError):
    pass


class KeyNotFound(PyptoProError, KeyError):
    pass


class NotSupported(PyptoProError, NotImplementedError):
    pass


def refuse_cube(what: str) -> NotSupported:
    return NotSupported(f"{what} is for the cube (matrix) unit, which aivsim does not simulate")
