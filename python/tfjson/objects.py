"""The changes of a plan and the resources of a state. Their values are decoded when first read."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from . import _native


@dataclass(eq=False)
class Instance:
    """What names a resource instance."""

    address: str
    deposed: str | None = field(repr=False)
    """The key of an old object that an interrupted replacement left behind."""
    is_data: bool = field(repr=False)
    type: str = field(repr=False)
    name: str = field(repr=False)
    provider: str = field(repr=False)
    _document: _native.Document = field(repr=False)
    _position: int = field(repr=False)

    @property
    def key(self) -> str:
        """Its key in `Plan.changes` or `State.resources`."""
        return self.address if self.deposed is None else f"{self.address} (deposed {self.deposed})"


@dataclass(eq=False)
class Resource(Instance):
    """An object in a state."""

    @cached_property
    def values(self) -> Any:
        """Its attributes, as a dict."""
        return self._document.resource_values(self._position)


@dataclass(eq=False)
class Change(Instance):
    """What will happen to a resource instance, or has happened to it outside the engine."""

    actions: tuple[str, ...]
    """As in the engine's JSON, such as ("update",) or ("delete", "create")."""
    reason: str | None = field(repr=False)
    moved_from: str | None = field(repr=False)
    _is_drift: bool = field(repr=False)

    @cached_property
    def _sides(self) -> tuple[Any, Any]:
        return self._document.change_values(self._is_drift, self._position)

    @property
    def before(self) -> Any:
        """The old attributes as a dict, or None for a create."""
        return self._sides[0]

    @property
    def after(self) -> Any:
        """The new attributes as a dict, or None for a delete."""
        return self._sides[1]

    @cached_property
    def inferred(self) -> Any:
        """`after`, with the values that the source gives in the place of unknown ones.

        What stays unknown inside such a value is written ${ADDRESS.ATTRIBUTE} or ${unknown}.
        """
        return self.after if self._is_drift else self._document.inferred_after(self._position)


@dataclass(frozen=True)
class OutputChange:
    """What will happen to an output."""

    actions: tuple[str, ...]
    before: Any
    after: Any
