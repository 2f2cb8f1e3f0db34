"""The two ways in which a row may not get to run."""


class InvalidRow(Exception):
    """The row contradicts itself, or the operator's definition."""


class InputError(Exception):
    """Something else is wrong or missing: the table, the golden script, a package."""

    def __init__(self, message: str, file: str = "", line: int = 0) -> None:
        super().__init__(message)
        self.file = file
        self.line = line
