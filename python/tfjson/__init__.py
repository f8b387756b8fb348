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
from .documents import Document, Plan, State, as_list
from .errors import Error
from .objects import Change, OutputChange, Resource
from .options import Options
from .reports import Comparison, Difference, Finding, Review, Snapshot
from .values import UNKNOWN, Secret, Unknown

__version__ = _native.VERSION

__all__ = [
    "UNKNOWN",
    "Change",
    "Comparison",
    "Difference",
    "Document",
    "Error",
    "Finding",
    "OutputChange",
    "Plan",
    "Resource",
    "Review",
    "Secret",
    "Snapshot",
    "State",
    "Unknown",
    "open",
]


def open(
    source: str | os.PathLike[str] | bytes,
    *,
    schemas: str | os.PathLike[str] | Sequence[str | os.PathLike[str]] = (),
    dialect: str | None = None,
    directory: str | os.PathLike[str] = ".",
    exact: bool = False,
    trust_marks: bool = False,
    secret: str | Sequence[str] = (),
    not_secret: str | Sequence[str] = (),
    ignore: str | Sequence[str] = (),
) -> Any:
    """Opens a saved plan, a state, or the `show -json` of either, from its path or its contents.

    The options are those of the command, where `dialect` is `--as` and `directory` is the initialised
    directory. The result is a `Plan` or a `State`; tell a type checker which, as in
    `plan: tfjson.Plan = tfjson.open(...)`.
    """
    # pytest would print the argument, which may be a whole file with its secrets.
    __tracebackhide__ = True
    files = [schemas] if isinstance(schemas, str | os.PathLike) else schemas
    options = Options(
        [os.fspath(file) for file in files],
        dialect,
        os.fspath(directory),
        exact,
        trust_marks,
        as_list(secret),
        as_list(not_secret),
        as_list(ignore),
    )
    native = _native.Document(source if isinstance(source, bytes) else os.fspath(source), options)
    return Plan(native) if native.is_plan() else State(native)
