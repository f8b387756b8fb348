"""How a file is read."""

import os
from collections.abc import Sequence
from typing import TypeAlias

from . import _native

StrPath: TypeAlias = str | os.PathLike[str]


def as_list(items: StrPath | Sequence[StrPath]) -> list[str]:
    """A lone string is one glob or path, and not one for each of its characters."""
    return [os.fspath(item) for item in ([items] if isinstance(items, str | os.PathLike) else items)]


class Settings:
    """A team's `.tfjson.toml`. Without a file, it is the one that the command would find, if any.

    `open` and `search` take its globs and names, and `Gate` its waivers.
    """

    def __init__(self, file: StrPath | None = None) -> None:
        self._native = _native.Settings(None if file is None else os.fspath(file))


class Options:
    """The arguments of `tfjson.open`, as the native module takes them."""

    def __init__(
        self,
        schemas: StrPath | Sequence[StrPath] = (),
        dialect: str | None = None,
        directory: StrPath = ".",
        exact: bool = False,
        trust_marks: bool = False,
        secret: str | Sequence[str] = (),
        not_secret: str | Sequence[str] = (),
        ignore: str | Sequence[str] = (),
        allow_tracked_plugins: bool = False,
        settings: Settings | None = None,
    ) -> None:
        self.schemas, self.dialect, self.directory = as_list(schemas), dialect, os.fspath(directory)
        self.exact, self.trust_marks, self.allow_tracked_plugins = exact, trust_marks, allow_tracked_plugins
        self.secret, self.not_secret, self.ignore = as_list(secret), as_list(not_secret), as_list(ignore)
        self.settings = settings._native if settings else None
