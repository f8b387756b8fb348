"""Puts the base branch's version of some files in a pull request's checkout, and takes them out again.

They go in place because the settings name policies, roots and plans by their paths in the checkout.
"""

from __future__ import annotations

import base64
import os
import shutil
import subprocess
import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import Any

ABSENT, LINK, SUBMODULE = "000000", "120000", "160000"
DEEPEST = 200


class BaseError(Exception):
    """The base branch's files can't be had."""


def repository(path: Path, workspace: Path) -> Path | None:
    """The outermost checkout in the workspace that holds `path`. It tracks the version of any submodule."""
    path = Path(os.path.normpath(path))
    folders = (folder for folder in (*reversed(path.parents), path) if folder.is_relative_to(workspace))
    return next((folder for folder in folders if (folder / ".git").exists()), None)


def git(root: Path, *arguments: str, **variables: str) -> bytes:
    # In a container, the checkout belongs to another user.
    command = ["git", "-c", f"safe.directory={root.as_posix()}", "-C", str(root), *arguments]
    env = {name: value for name, value in os.environ.items() if name != "INPUT_TOKEN"}
    run = subprocess.run(
        command, env=env | variables | {"GIT_TERMINAL_PROMPT": "0"}, stdin=subprocess.DEVNULL, capture_output=True
    )
    if run.returncode != 0:
        raise BaseError(f"git {arguments[0]} failed: {run.stderr.decode(errors='replace').strip()}")
    return run.stdout


def is_another_project(root: Path, pull: dict[str, Any]) -> bool:
    """Whether it is a checkout of some other repository, such as one of shared policies."""
    server = f"{os.environ['GITHUB_SERVER_URL']}/".lower()
    url = git(root, "config", "--default=", "remote.origin.url").decode().strip().lower()
    ours = os.environ["GITHUB_REPOSITORY"], (pull.get("head", {}).get("repo") or {}).get("full_name", "")
    return url.startswith(server) and url.removeprefix(server).removesuffix(".git") not in map(str.lower, ours)


def base_commit(root: Path, pull: dict[str, Any], token: str) -> str:
    """Fetches it if need be: a default checkout has only one commit."""
    if "base" not in pull:
        raise BaseError("GitHub did not name the base commit.")
    headers = git(root, "cat-file", "commit", "HEAD").decode(errors="replace").partition("\n\n")[0]
    parents = [line.split()[1] for line in headers.split("\n") if line.startswith("parent ")]
    # GitHub's trial merge may be onto a later commit than the event names.
    commit: str = parents[0] if parents[1:] == [pull["head"]["sha"]] else pull["base"]["sha"]
    try:
        git(root, "cat-file", "-e", f"{commit}^{{tree}}")
    except BaseError:
        is_shallow = git(root, "rev-parse", "--is-shallow-repository").strip() == b"true"
        fetch = ["fetch", "--no-tags", "--no-recurse-submodules", *["--depth=1"] * is_shallow, "origin", commit]
        try:
            git(root, *fetch)
        except BaseError:
            # The checkout may have kept no credentials.
            secret = base64.b64encode(f"x-access-token:{token}".encode()).decode()
            key, value = f"http.{os.environ['GITHUB_SERVER_URL']}/.extraheader", f"Authorization: basic {secret}"
            git(root, *fetch, GIT_CONFIG_COUNT="1", GIT_CONFIG_KEY_0=key, GIT_CONFIG_VALUE_0=value)
    return commit


class BaseBranch:
    """Closing `undo` gives the checkout its own files back. Files that git doesn't track are left alone."""

    def __init__(self, root: Path, commit: str, undo: ExitStack) -> None:
        self.root, self.undo = root, undo
        raw = git(root, "diff", "--raw", "-z", "--no-renames", "--no-abbrev", "--ignore-submodules=dirty", commit, "--")
        fields = os.fsdecode(raw).split("\0")
        # For each file that differs: its mode in the base, its mode here, and the base's blob.
        self.differing = {root / name: about[1:].split()[:3] for about, name in zip(fields[::2], fields[1::2])}
        self.replaced: list[Path] = []
        self.seen: set[tuple[Path, tuple[str, ...]]] = set()

    def take(self, path: Path, endings: tuple[str, ...]) -> None:
        """Takes `path`, the files below it that have these endings, and whatever the base's links lead to."""
        if (path, endings) in self.seen:
            return
        self.seen.add((path, endings))
        here = Path(path.anchor)
        for index, part in enumerate(path.parts[1:], 2):
            here = here.parent if part == ".." else here / part
            # On macOS and Windows, .TFJSON.toml would be read too.
            for file in [file for file in self.differing if str(file).lower() == str(here).lower()]:
                self.replace(file)
            if here.is_symlink():
                if len(path.parts) > DEEPEST:
                    raise BaseError(f"The link {here} leads to itself.")
                self.take(Path(here.parent, os.readlink(here), *path.parts[index:]), endings)
                return
        below = f"{here}{os.sep}".lower()
        for file, (*modes, _) in sorted(self.differing.items()):
            is_read = file.name.lower().endswith(endings) or LINK in modes or SUBMODULE in modes
            if is_read and str(file).lower().startswith(below):
                self.replace(file)
        for folder, folders, files in os.walk(here):
            for link in (Path(folder, name) for name in folders + files):
                if link.is_symlink() and (link.name.lower().endswith(endings) or not link.is_file()):
                    self.take(link, endings)

    def replace(self, file: Path) -> None:
        if file not in self.differing:
            return
        mode, our_mode, blob = self.differing.pop(file)
        if SUBMODULE in (mode, our_mode):
            raise BaseError(f"The pull request changes the submodule {file.relative_to(self.root)}, which holds rules.")
        self.replaced.append(file)
        for folder in reversed(file.parents):
            self.replace(folder)
            # The base has a file or a link where the pull request has a folder, which is set aside already.
            if folder.is_symlink() or folder.is_file():
                return
            if mode != ABSENT and not folder.exists():
                folder.mkdir()
                self.undo.callback(folder.rmdir)
        if os.path.lexists(file):
            aside = Path(tempfile.mkdtemp(dir=os.environ["RUNNER_TEMP"]), "file")
            shutil.move(file, aside)
            self.undo.callback(shutil.move, aside, file)
        if mode == LINK:
            file.symlink_to(os.fsdecode(git(self.root, "cat-file", "blob", blob)))
            self.undo.callback(file.unlink)
        elif mode != ABSENT:
            self.write(file, git(self.root, "cat-file", "blob", blob))

    def write(self, file: Path, content: bytes) -> None:
        file.write_bytes(content)
        self.undo.callback(file.unlink)
