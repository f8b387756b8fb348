"""How a file is read."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Options:
    """The arguments of `tfjson.open`, as the native module takes them."""

    schemas: list[str]
    dialect: str | None
    directory: str
    exact: bool
    trust_marks: bool
    secret: list[str]
    not_secret: list[str]
    ignore: list[str]
