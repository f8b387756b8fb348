"""An opened plan or state."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

from . import _native
from .objects import Change, OutputChange, Resource
from .options import as_list
from .reports import Comparison, Finding, Moves, Review, SecretPlace, Snapshot


class Document:
    """What plans and states have in common."""

    def __init__(self, native: _native.Document) -> None:
        self._native = native

    def __repr__(self) -> str:
        return f"<tfjson.{type(self).__name__} of {self.dialect}>"

    @property
    def name(self) -> str:
        """What stands for the file in messages and reports."""
        return self._native.name()

    @property
    def dialect(self) -> str:
        """The release whose rules it is read by, such as "terraform-1.9.8"."""
        return self._native.dialect()

    @property
    def warnings(self) -> list[str]:
        """What you should know about the results so far, such as a missing schema."""
        return self._native.warnings()

    def json(
        self,
        *,
        redact: bool = False,
        stable: bool = False,
        extended: bool = False,
        infer: bool = False,
        pretty: bool = False,
    ) -> str:
        """What `show -json` prints. Without `redact`, it has every secret in clear."""
        return self._native.json(redact, stable, extended, infer, pretty)

    def text(self, *, redact: bool = False, color: bool = False) -> str:
        """What `show` prints. `redact` also hides the secrets that the engine would print."""
        return self._native.text(redact, color)

    def snapshot(self, *, addresses: str | Sequence[str] = ()) -> Snapshot:
        return Snapshot(self._native.snapshot(as_list(addresses)))

    def compare(self, other: Document) -> Comparison:
        """Finds how two plans, or two states, differ."""
        return Comparison(self._native.compare(other._native))

    def get(self, path: str, *, before: bool = False, deposed: str | None = None, show_sensitive: bool = False) -> Any:
        """What `tfjson get` prints for "ADDRESS.PATH". An unknown value is an error, and by default a secret too."""
        return self._native.get(path, before, deposed, show_sensitive)

    def list(
        self, *, addresses: str | Sequence[str] = (), only: str | Sequence[str] = (), depends_on: str | None = None
    ) -> Sequence[str]:
        """The addresses that `tfjson list` prints."""
        return self._native.addresses((as_list(addresses), as_list(only), depends_on))

    def list_secrets(
        self, *, addresses: str | Sequence[str] = (), only: str | Sequence[str] = (), depends_on: str | None = None
    ) -> Sequence[SecretPlace]:
        """What `tfjson list --secrets` prints."""
        found = self._native.secrets((as_list(addresses), as_list(only), depends_on))
        return [SecretPlace(path, withheld, before, deposed or None) for path, withheld, before, deposed in found]


class Objects:
    """The resources and outputs of a state, or of the state that a plan starts from."""

    def __init__(self, native: _native.Document) -> None:
        self._native = native

    @cached_property
    def resources(self) -> Mapping[str, Resource]:
        """By address."""
        found = (Resource(*names, self._native, index) for index, names in enumerate(self._native.resources()))
        return {resource.key: resource for resource in found}

    @cached_property
    def outputs(self) -> Mapping[str, Any]:
        """Each output's value, by name."""
        return dict(self._native.outputs())


class State(Document, Objects):
    """A state file, or its `show -json`."""


class Plan(Document):
    """A saved plan, or its `show -json`."""

    def _changes(self, is_drift: bool) -> Mapping[str, Change]:
        found = (
            Change(*names, self._native, index, tuple(actions), reason, moved_from, is_drift)
            for index, (names, actions, reason, moved_from) in enumerate(self._native.changes(is_drift))
        )
        return {change.key: change for change in found}

    @cached_property
    def changes(self) -> Mapping[str, Change]:
        """By address. An instance that stays as it is has the action "no-op"."""
        return self._changes(False)

    @cached_property
    def drift(self) -> Mapping[str, Change]:
        """What has changed outside the engine, by address."""
        return self._changes(True)

    @cached_property
    def outputs(self) -> Mapping[str, OutputChange]:
        """By name."""
        found = self._native.output_changes()
        return {name: OutputChange(tuple(actions), before, after) for name, actions, before, after in found}

    @cached_property
    def variables(self) -> Mapping[str, Any]:
        """The root module's variables, by name."""
        return dict(self._native.variables())

    @cached_property
    def prior_state(self) -> Objects:
        return Objects(self._native)

    @property
    def has_changes(self) -> bool:
        return self._native.has_changes()

    @property
    def errored(self) -> bool:
        """Whether planning failed, so that the plan is not whole."""
        return self._native.errored()

    @cached_property
    def findings(self) -> Sequence[Finding]:
        """What the built-in rules find, the most severe first."""
        return self.review(summary=True).findings

    def review(self, *, summary: bool = False, addresses: str | Sequence[str] = (), all_drift: bool = False) -> Review:
        """`all_drift` adds the drift that nobody caused, such as null against empty or a new etag."""
        return Review(self._native.review(summary, as_list(addresses), all_drift))

    def moves(self) -> Moves:
        """The `moved` blocks that would keep objects from being destroyed and made again."""
        return Moves(*self._native.moves())
