"""Reads Terraform and OpenTofu plans and state without the engine.

plan = tfjson.open("plan.bin")
change = plan.changes["aws_db_instance.main"]
assert change.actions == ("update",)
assert change.after["deletion_protection"] is True
"""

import os
from collections.abc import Sequence
from typing import Any

from . import _native
from .documents import Document, Plan, State
from .errors import Error
from .gate import Gate, Verdict, Waiver
from .objects import Change, OutputChange, Resource
from .options import Options, Settings, StrPath, as_list
from .reports import (
    ComparedPlan,
    Comparison,
    Difference,
    Edit,
    Finding,
    Moves,
    Review,
    ReviewedChange,
    SecretPlace,
    Snapshot,
)
from .values import UNKNOWN, Secret, Unknown

__version__ = _native.VERSION

__all__ = [
    "UNKNOWN",
    "Change",
    "ComparedPlan",
    "Comparison",
    "Difference",
    "Document",
    "Edit",
    "Error",
    "Finding",
    "Gate",
    "Moves",
    "OutputChange",
    "Plan",
    "Resource",
    "Review",
    "ReviewedChange",
    "Secret",
    "SecretPlace",
    "Settings",
    "Snapshot",
    "State",
    "Unknown",
    "Verdict",
    "Waiver",
    "compare_directories",
    "open",
    "search",
]


def open(
    source: StrPath | bytes,
    *,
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
) -> Any:
    """Opens a saved plan, a state, or the `show -json` of either, from its path or its contents.

    The options are those of the command, where `dialect` is `--as` and `directory` is the initialised
    directory. The result is a `Plan` or a `State`; tell a type checker which, as in
    `plan: tfjson.Plan = tfjson.open(...)`.
    """
    # pytest would print the argument, which may be a whole file with its secrets.
    __tracebackhide__ = True
    options = Options(
        schemas, dialect, directory, exact, trust_marks, secret, not_secret, ignore, allow_tracked_plugins, settings
    )
    native = _native.Document(source if isinstance(source, bytes) else os.fspath(source), options)
    return Plan(native) if native.is_plan() else State(native)


def compare_directories(a: StrPath, b: StrPath, **options: Any) -> Comparison:
    """Compares the plans below two directories, paired by their paths. The options are those of `open`."""
    return Comparison(_native.Document.compare_directories(os.fspath(a), os.fspath(b), Options(**options)))


def search(paths: StrPath | Sequence[StrPath], **options: Any) -> list[Plan]:
    """The plans in these files and below these directories, each once, as `tfjson review` finds them.

    The options are those of `open`. A path that has no plan is an error.
    """
    return [Plan(native) for native in _native.Document.search(as_list(paths), Options(**options))]
