"""The package's one exception."""

from typing import Literal

Kind = Literal["io", "invalid", "unsupported", "limit", "schema"]


class Error(Exception):
    """A file could not be read or shown. The message names it and the cause, and holds no secret."""

    def __init__(self, message: str, kind: Kind) -> None:
        super().__init__(message, kind)
        self.kind = kind

    def __str__(self) -> str:
        return str(self.args[0])
