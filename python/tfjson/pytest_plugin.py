"""The `tfjson_snapshot` fixture, which checks a plan or a state against a golden file."""

import hashlib
import os
import re
import warnings
from collections.abc import Sequence
from pathlib import Path

import pytest

import tfjson

UPDATE = "--tfjson-update"


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("tfjson").addoption(UPDATE, action="store_true", help="write the golden files of tfjson_snapshot")


def file_name(test: str) -> str:
    """A name that is safe on any system, and that two tests never share."""
    safe = re.sub(r"[^\w.\[\]-]", "_", test)[:100]
    return safe if safe == test else f"{safe}-{hashlib.sha256(test.encode()).hexdigest()[:8]}"


class SnapshotCheck:
    """Call it with a plan or a state, opened or as a path."""

    def __init__(self, directory: Path, test: str, is_updating: bool) -> None:
        self._directory, self._test, self._is_updating = directory, test, is_updating
        self._used: set[Path] = set()

    def __call__(
        self,
        source: tfjson.Document | str | os.PathLike[str],
        name: str | None = None,
        *,
        addresses: str | Sequence[str] = (),
    ) -> None:
        """`name` tells apart several snapshots in one test."""
        __tracebackhide__ = True
        file = self._directory / f"{file_name(self._test if name is None else f'{self._test}.{name}')}.snap"
        if file in self._used:
            pytest.fail(f"this test has used {file} already; give each snapshot a name")
        self._used.add(file)
        document = source if isinstance(source, tfjson.Document) else tfjson.open(source)
        snapshot = document.snapshot(addresses=addresses)
        for warning in snapshot.warnings:
            warnings.warn(warning, stacklevel=2)
        if self._is_updating:
            file.parent.mkdir(parents=True, exist_ok=True)
            snapshot.update(file)
        elif not file.exists():
            pytest.fail(f"{file} does not exist. To make it, run pytest with {UPDATE}.")
        elif differences := snapshot.differences(file):
            pytest.fail(f"{file} does not match:\n\n{differences}\nTo accept this, run pytest with {UPDATE}.")


@pytest.fixture
def tfjson_snapshot(request: pytest.FixtureRequest) -> SnapshotCheck:
    """Checks a plan or a state against `snapshots/MODULE/TEST.snap`, beside the test's module."""
    test = request.node.nodeid.partition("::")[2].replace("::", ".")
    directory = request.path.parent / "snapshots" / request.path.stem
    return SnapshotCheck(directory, test, request.config.getoption(UPDATE))
