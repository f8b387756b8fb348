"""Which files hold a gate's rules: the settings, conftest.toml, and the policies and data that they name."""

from __future__ import annotations

import argparse
import os
import re
from collections.abc import Iterator
from pathlib import Path

POLICY = (".rego",)
DATA = (".json", ".yaml", ".yml")
# Settings with one of these keys ask for a gate.
GATING = {"fail_on", "policy", "deny", "plans"}

TOKEN = re.compile(
    r'''\#.*|"""(?:\\[\s\S]|[^\\])*?"{3,5}|\'\'\'[\s\S]*?'{3,5}|"(?:\\.|[^"\\])*"|'[^']*'|[\w-]+|[][{}=\n]'''
)
ESCAPE = re.compile(r"\\(?:x(\w{2})|u(\w{4})|U(\w{8})|\s+|(.))")


def unquoted(token: str) -> str:
    if token[0] not in "\"'":
        return token
    text = token[3:-3].lstrip("\r\n") if token.startswith(token[0] * 3) else token[1:-1]
    if token[0] == "'":
        return text
    return ESCAPE.sub(lambda it: chr(int(code, 16)) if (code := it[1] or it[2] or it[3]) else it[4] or "", text)


def top_level(file: Path) -> dict[str, list[str]]:
    """The strings of each key before a TOML file's first table, and the tables' names. Python 3.9 has no parser."""
    if not file.is_file():
        return {}
    content = file.read_bytes()
    text = content.decode("utf-16" if content[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig", "replace")
    keys: dict[str, list[str]] = {}
    values: list[str] | None = None
    depth, is_in_table = 0, False
    for token in TOKEN.findall(text):
        is_in_table = is_in_table or (token == "[" and values is None)
        depth += (token in "[{") - (token in "]}")
        if token == "\n":
            values = values if depth else None
        elif token[0] not in "#[]{}=":
            if values is None and is_in_table and not depth:
                values = []
            elif values is None:
                values = keys.setdefault(unquoted(token).lower(), [])
            elif token[0] in "\"'":
                values.append(unquoted(token))
    return keys


class RuleFiles:
    """Finds them as tfjson would, if it ran in `directory` with `arguments`."""

    def __init__(self, directory: Path, arguments: list[str]) -> None:
        # A flag that lacks its value is left for tfjson to refuse.
        parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
        for name in "policy", "data":
            spellings = f"--{name}", f"-{name}", f"-{name[0]}"
            parser.add_argument(*spellings, action="append", nargs="?", const="", default=[])
        for name in "config", "conftest":
            parser.add_argument(f"--{name}", f"-{name}", nargs="?")
        self.flags = parser.parse_known_args(arguments)[0]
        self.directory = directory
        named = self.flags.config or os.environ.get("TFJSON_CONFIG")
        self.conftest: Path = directory / (self.flags.conftest or "conftest.toml")
        # Unlike the files that tfjson only looks for, these must exist.
        self.named: list[Path] = [directory / name for name in (named, self.flags.conftest) if name]
        self.candidates: list[Path] = [directory / named] if named else []
        for folder in [] if named else [directory, *directory.parents]:
            self.candidates.append(folder / ".tfjson.toml")
            if (folder / ".git").exists():
                break

    def settings(self) -> Path:
        return next((file for file in self.candidates if file.exists()), self.candidates[0])

    def asks_for_a_gate(self) -> bool:
        return not GATING.isdisjoint(top_level(self.settings()))

    def paths(self) -> Iterator[tuple[Path, tuple[str, ...]]]:
        """Each with the endings that count below it. A file is read only after it has been yielded."""
        for file in self.candidates:
            yield file, ()
            if file.exists():
                break
        yield self.conftest, ()
        for key, endings in ("policy", POLICY), ("data", DATA):
            for name in getattr(self.flags, key):
                yield self.directory / name, endings
            for file in [self.settings(), self.conftest] if key == "data" else [self.settings()]:
                for name in top_level(file).get(key, []):
                    yield file.parent / name, endings
