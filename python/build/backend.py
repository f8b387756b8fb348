"""Builds the wheel with maturin, after putting the command where maturin packs it.

maturin makes a wheel of a module or of a binary, and not of both. Its options, such as
`--target` and `--profile`, come from MATURIN_PEP517_ARGS and apply to the command too.
"""

import argparse
import json
import shutil
import subprocess
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import maturin
from maturin import get_requires_for_build_editable, get_requires_for_build_sdist, get_requires_for_build_wheel

__all__ = [
    "build_editable",
    "build_sdist",
    "build_wheel",
    "get_requires_for_build_editable",
    "get_requires_for_build_sdist",
    "get_requires_for_build_wheel",
    "prepare_metadata_for_build_wheel",
]

Settings = Mapping[str, Any] | None

SCRIPTS = Path("python/wheel-data/scripts")


def empty_scripts() -> None:
    shutil.rmtree(SCRIPTS, ignore_errors=True)
    SCRIPTS.mkdir(parents=True)


def add_command(settings: Settings) -> None:
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--target")
    parser.add_argument("--profile", default="release")
    options = parser.parse_known_args(maturin.get_maturin_pep517_args(settings))[0]
    # With --workspace, the dependencies get the features that the module gives them, and are built once.
    command = ["cargo", "build", "--locked", "--workspace", "--bin=tfjson", f"--profile={options.profile}"]
    command += [f"--target={options.target}"] if options.target else []
    built = subprocess.run([*command, "--message-format=json-render-diagnostics"], stdout=subprocess.PIPE, check=True)
    [executable] = filter(None, (json.loads(line).get("executable") for line in built.stdout.splitlines()))
    empty_scripts()
    shutil.copy(executable, SCRIPTS)


def build_wheel(wheel_directory: str, config_settings: Settings = None, metadata_directory: str | None = None) -> str:
    add_command(config_settings)
    return maturin.build_wheel(wheel_directory, config_settings, metadata_directory)


def build_editable(
    wheel_directory: str, config_settings: Settings = None, metadata_directory: str | None = None
) -> str:
    add_command(config_settings)
    return maturin.build_editable(wheel_directory, config_settings, metadata_directory)


def build_sdist(sdist_directory: str, config_settings: Settings = None) -> str:
    empty_scripts()
    return maturin.build_sdist(sdist_directory, config_settings)


def prepare_metadata_for_build_wheel(metadata_directory: str, config_settings: Settings = None) -> str:
    empty_scripts()
    return maturin.prepare_metadata_for_build_wheel(metadata_directory, config_settings)
