"""What stands in a value beside None, bool, int, Decimal, str, list and dict."""

from collections.abc import Callable
from decimal import Decimal
from enum import Enum
from typing import Any, Final, NoReturn

__all__ = ["UNKNOWN", "Decimal", "Secret", "Unknown"]


class Unknown(Enum):
    """The type of `UNKNOWN`, which stands for a value that is not known until apply."""

    UNKNOWN = "(known after apply)"

    def __repr__(self) -> str:
        return "(known after apply)"

    __str__ = __repr__

    def __bool__(self) -> NoReturn:
        # Either answer would let `assert value` or `assert not value` pass without proof.
        raise TypeError("this value is not known until apply, so it is neither true nor false")


UNKNOWN: Final = Unknown.UNKNOWN


class Secret:
    """A secret, or a value with one inside. It compares as that value does, and never prints it."""

    __slots__ = ("reveal",)

    def __init__(self, value: Any) -> None:
        # A closure, so that a debugger or a failure's report that lists attributes doesn't show the value.
        self.reveal: Callable[[], Any] = lambda: value

    def __repr__(self) -> str:
        return "(sensitive value)"

    def __eq__(self, other: object) -> bool:
        return bool(self.reveal() == (other.reveal() if isinstance(other, Secret) else other))

    def __hash__(self) -> int:
        return hash(self.reveal())

    def __bool__(self) -> bool:
        return bool(self.reveal())

    def __len__(self) -> int:
        return len(self.reveal())

    def __contains__(self, part: object) -> bool:
        return (part.reveal() if isinstance(part, Secret) else part) in self.reveal()

    def __getitem__(self, key: str | int) -> "Secret":
        return Secret(self.reveal()[key])

    # pytest explains a failed comparison of iterables by printing their elements.
    __iter__ = None
