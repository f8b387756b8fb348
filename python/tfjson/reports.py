"""Reviews, findings, comparisons and snapshots. None of them holds a secret."""

import os
import warnings
from dataclasses import dataclass, field
from typing import Any, Literal

from . import _native


@dataclass(frozen=True)
class Finding:
    """Something in a plan that needs a decision. A plan's JSON, and a removed block, have no file or line."""

    rule: str
    severity: Literal["high", "medium", "low"]
    address: str
    message: str
    attribute: str | None
    file: str | None
    line: int | None
    waived: str | None = None
    """The reason that a waiver gives. A waived finding fails no gate."""


@dataclass(frozen=True)
class Edit:
    """What happens at one path. `before` and `after` are None where there is no value, and in a folded edit."""

    name: str
    """The path as a review prints it, such as "ingress[https].cidr_blocks"."""
    path: tuple[str | int, ...] | None
    """None if instances that share the edit have the element at different indexes."""
    before: Any
    after: Any
    forces_replacement: bool
    undoes_drift: bool
    folded: bool
    inferred: bool
    """Whether the plan calls the new value unknown, and it is worked out from the source."""


@dataclass(frozen=True)
class ReviewedChange:
    """What a review says of one resource instance, output, check or action."""

    plan: str
    address: str
    deposed: str | None
    facets: tuple[str, ...]
    """The words of `--only`, such as "replace"."""
    moved_from: str | None
    root_cause: str | None
    """For a replacement that follows from another change, the resource at the root of the cascade."""
    caused_by: str | None
    """The change before it in that cascade."""
    notes: list[str]
    edits: list[Edit]


@dataclass(frozen=True)
class Moves:
    """What `tfjson moves` finds, as old and new addresses. One block may make many instances' moves."""

    moves: list[tuple[str, str]]
    blocks: list[tuple[str, str]]
    warnings: list[str]
    doubtful: list[tuple[str, str, str]] = field(default_factory=list)
    """The pairs that too little speaks for, each with the doubt."""
    shifts: list[tuple[str, list[str]]] = field(default_factory=list)
    """For each counted list whose indexes shift, a summary and the `state mv` commands."""


@dataclass(frozen=True)
class SecretPlace:
    """Where a secret is. `before` says that only a plan's old value has it."""

    path: str
    withheld: bool
    before: bool
    deposed: str | None


class Review:
    """What `tfjson review` prints. `str` gives its text."""

    def __init__(self, native: _native.Review) -> None:
        self._native = native

    @property
    def findings(self) -> list[Finding]:
        """The most severe first."""
        return [Finding(*fields) for fields in self._native.findings()]

    @property
    def changes(self) -> list[ReviewedChange]:
        """With their edits and causes, the most dangerous first. An object's drift is an entry of its own."""
        found = self._native.changes()
        return [ReviewedChange(*fields, [Edit(*edit) for edit in edits]) for fields, edits in found]

    @property
    def warnings(self) -> list[str]:
        return self._native.warnings()

    def text(self) -> str:
        return self._native.text()

    __str__ = text

    def markdown(self, max_bytes: int = 65_000) -> str:
        return self._native.markdown(max_bytes)

    def html(self) -> str:
        return self._native.html()

    def json(self) -> str:
        return self._native.json()


@dataclass(frozen=True)
class Difference:
    """One place that differs. `a` and `b` are None where a side has no value that can be shown."""

    address: str
    path: str
    a: Any
    b: Any
    inferred: bool = False
    """The attribute is unknown until apply, and a side has the value that its sources give."""
    references: bool = False
    """The attribute is unknown until apply, and `a` and `b` list what it refers to."""
    plan: str | None = None
    """Between two directories, the path of its plan."""
    only_in: Literal["a", "b"] | None = None
    """The side that has this change or this plan, if the other lacks it or has a no-op."""


@dataclass(frozen=True)
class ComparedPlan:
    """A plan that one or both of two directories have."""

    path: str
    same: bool
    only_in: Literal["a", "b"] | None


class Comparison:
    """What `tfjson diff` finds. `str` gives its text."""

    def __init__(self, native: _native.Comparison) -> None:
        self._native = native

    @property
    def same(self) -> bool:
        return self._native.is_same()

    @property
    def assumed_equal(self) -> int:
        """How many values are taken to be equal though they are unknown until apply."""
        return self._native.assumed_equal()

    @property
    def differences(self) -> list[Difference]:
        return [Difference(*each) for each in self._native.differences()]

    @property
    def plans(self) -> list[ComparedPlan]:
        """Every plan of two directories. It is empty for two files."""
        return [ComparedPlan(*each) for each in self._native.plans()]

    @property
    def warnings(self) -> list[str]:
        return self._native.warnings()

    def markdown(self, max_bytes: int = 65_000) -> str:
        return self._native.markdown(max_bytes)

    def json(self) -> str:
        return self._native.json()

    def __bool__(self) -> bool:
        """True if the two are the same, so that `assert a.compare(b)` can fail."""
        return self.same

    def __repr__(self) -> str:
        return self._native.text()


class Snapshot:
    """What `tfjson snapshot` keeps in a golden file. `str` gives that text."""

    def __init__(self, native: _native.Snapshot) -> None:
        self._native = native

    def __str__(self) -> str:
        return self._native.text()

    @property
    def warnings(self) -> list[str]:
        return self._native.warnings()

    def differences(self, file: str | os.PathLike[str]) -> str:
        """How this differs from a golden file, in words. It is empty if the file matches."""
        differences, notes = self._native.check(os.fspath(file))
        for note in notes:
            warnings.warn(note, stacklevel=2)
        return differences or ""

    def update(self, file: str | os.PathLike[str]) -> bool:
        """Writes a golden file, unless it matches. Returns whether it did."""
        return self._native.update(os.fspath(file))
