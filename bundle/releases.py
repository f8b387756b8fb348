"""Lists the provider releases on conda-forge, and asks one for its schemas."""

import gzip
import json
import os
import subprocess
import tempfile
import threading
import tomllib
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from history import numbers

HERE = Path(__file__).resolve().parent
OFFLINE = Path(os.environ.get("TFJSON_OFFLINE", HERE.parent / "lab" / "offline"))
LAB = Path(os.environ.get("TFJSON_LAB", Path.home() / ".cache/tfjson-lab"))
PROVIDERS = tomllib.loads((HERE / "providers.toml").read_text())
ENGINE = "terraform-1.15.5"
INSTALLING = threading.Lock()
PACKAGE_PREFIX = "terraform-provider-"
SINCE = datetime(2021, 1, 1, tzinfo=UTC).timestamp()


@dataclass(frozen=True)
class Release:
    source: str
    version: str
    url: str

    @property
    def name(self) -> str:
        return self.source.split("/")[1]

    @property
    def engine(self) -> str:
        engines: dict[str, str] = PROVIDERS[self.name].get("engines", {})
        return engines.get(self.version, ENGINE)


def published() -> list[Release]:
    """The newest build of each release that the bundle should hold."""
    search = ["micromamba", "search", "-c", "conda-forge", "--json", PACKAGE_PREFIX + "*"]
    packages = json.loads(subprocess.check_output(search))["result"]["pkgs"]
    found: dict[tuple[str, str], Release] = {}
    for package in sorted(packages, key=lambda package: package["timestamp"]):
        provider = PROVIDERS.get(package["name"].removeprefix(PACKAGE_PREFIX))
        version = package["version"]
        if provider is None or not version.replace(".", "").isdigit():
            continue
        oldest = provider.get("oldest")
        if numbers(version) >= numbers(oldest) if oldest else package["timestamp"] >= SINCE:
            found[provider["source"], version] = Release(provider["source"], version, package["url"])
    return list(found.values())


def install_engine(engine: str) -> None:
    """Puts a Terraform release where lab/install would, unless it is there."""
    link, prefix = LAB / "bin" / engine, LAB.resolve() / "envs" / engine
    with INSTALLING:
        if link.exists():
            return
        create = ["micromamba", "create", "-y", "-q", "-p", str(prefix), "-c", "conda-forge", engine.replace("-", "=")]
        subprocess.run(create, check=True, capture_output=True)
        (prefix / ".complete").touch()
        link.parent.mkdir(parents=True, exist_ok=True)
        link.unlink(missing_ok=True)
        link.symlink_to(prefix / "bin" / "terraform")


def save_schemas(release: Release, out: Path) -> None:
    """Writes the release's `providers schema -json` to `out` as gzip. The package is deleted afterwards."""
    install_engine(release.engine)
    with tempfile.TemporaryDirectory(prefix="tfjson-bundle-") as folder:
        work = Path(folder)
        # Naming the package's own file spares micromamba the channel's index.
        (work / "spec.txt").write_text(f"@EXPLICIT\n{release.url}\n")
        subprocess.run(
            ["micromamba", "create", "-y", "-q", "-r", work / "root", "-p", work / "env", "-f", work / "spec.txt"],
            env=os.environ | {"CONDA_PKGS_DIRS": str(work / "packages")},
            check=True,
            capture_output=True,
        )
        programs = (path for path in (work / "env").rglob(PACKAGE_PREFIX + "*") if os.access(path, os.X_OK))
        program = next(path for path in programs if path.is_file())

        # An override needs no `init`, which would hash the package several times.
        (work / "override").mkdir()
        (work / "override" / f"{PACKAGE_PREFIX}{release.name}").symlink_to(program)
        (work / "rc").write_text(
            f'provider_installation {{\n dev_overrides {{\n "{release.source}" = "{work / "override"}"\n }}\n}}\n'
        )
        required = {release.name: {"source": release.source}}
        (work / "main.tf.json").write_text(json.dumps({"terraform": {"required_providers": required}}))
        command = [release.engine, f"-chdir={work}", "providers", "schema", "-json"]
        schemas = subprocess.run(
            [OFFLINE, "env", f"TF_CLI_CONFIG_FILE={work / 'rc'}", "GOGC=400", *command], check=True, capture_output=True
        ).stdout
    partial = out.with_suffix(".partial")
    partial.write_bytes(gzip.compress(schemas, compresslevel=1))
    partial.rename(out)
