"""A team's rules, and the verdict that they give on plans."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import astuple, dataclass
from typing import Literal

from . import _native
from .documents import Plan
from .options import Settings, StrPath, as_list
from .reports import Finding, Review


@dataclass(frozen=True)
class Waiver:
    """A decision to accept some findings. All but `reason` are globs."""

    rule: str
    address: str
    reason: str
    message: str | None = None
    plan: str | None = None


class Verdict:
    """What `tfjson check` says. It is true if the plans passed, so that `assert gate.check(plan)` can fail."""

    def __init__(self, native: _native.Verdict) -> None:
        self._native = native

    @property
    def passed(self) -> bool:
        return self._native.passed()

    def __bool__(self) -> bool:
        return self.passed

    @property
    def findings(self) -> list[Finding]:
        """For each plan the most severe first, and the waived ones last."""
        return [Finding(*fields) for _, fields in self._native.findings()]

    @property
    def findings_by_plan(self) -> Mapping[str, list[Finding]]:
        """The same, by the name of each plan that has any."""
        plans: dict[str, list[Finding]] = {}
        for plan, fields in self._native.findings():
            plans.setdefault(plan, []).append(Finding(*fields))
        return plans

    @property
    def partial_plans(self) -> list[str]:
        """The names of the plans that were made with `-target` or `-exclude`, or are otherwise not complete."""
        return self._native.partial_plans()

    @property
    def warnings(self) -> list[str]:
        """What went wrong in reading the plans, and the waivers that have expired or are unused."""
        return self._native.warnings()

    def text(self) -> str:
        return self._native.text()

    __repr__ = text

    def json(self) -> str:
        return self._native.json()

    def sarif(self) -> str:
        return self._native.sarif()

    def github(self) -> str:
        return self._native.github()

    def gitlab(self) -> str:
        return self._native.gitlab()

    def junit(self) -> str:
        return self._native.junit()


class Gate:
    """Rules that are compiled once, and then judge any number of plans.

    The options are those of `tfjson check`, and add to the rules in `settings`.
    `namespaces=None` runs the rules of every package.
    """

    def __init__(
        self,
        *,
        deny: str | Sequence[str] = (),
        policy: StrPath | Sequence[StrPath] = (),
        data: StrPath | Sequence[StrPath] = (),
        namespaces: str | Sequence[str] | None = "main",
        input_key: str | None = None,
        conftest: StrPath | None = None,
        builtin: bool = True,
        extended: bool = False,
        infer: bool = False,
        policy_timeout: int = 120,
        fail_on: Literal["high", "medium", "low"] | None = None,
        waivers: Iterable[Waiver] = (),
        settings: Settings | None = None,
    ) -> None:
        rules = {
            "deny": as_list(deny),
            "policy": as_list(policy),
            "data": as_list(data),
            "namespaces": None if namespaces is None else as_list(namespaces),
            "input_key": input_key,
            "conftest": conftest,
            "builtin": builtin,
            "extended": extended,
            "infer": infer,
            "policy_timeout": policy_timeout,
            "fail_on": fail_on,
            "waivers": [astuple(waiver) for waiver in waivers],
        }
        self._native = _native.Gate(rules, settings._native if settings else None)

    def check(self, plans: Plan | Iterable[Plan]) -> Verdict:
        """Raises `Error` where a verdict would not cover everything, as for no plan or an errored one."""
        return Verdict(self._native.check(_natives(plans)))

    def review(
        self,
        plans: Plan | Iterable[Plan],
        *,
        summary: bool = False,
        addresses: str | Sequence[str] = (),
        all_drift: bool = False,
    ) -> Review:
        """One review of all the plans, with these rules' findings."""
        return Review(self._native.review(_natives(plans), summary, as_list(addresses), all_drift))


def _natives(plans: Plan | Iterable[Plan]) -> list[_native.Document]:
    return [plan._native for plan in (plans if isinstance(plans, Iterable) else [plans])]
