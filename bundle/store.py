"""Reads and writes the bundle's files. `history.py` describes their form."""

import json
from pathlib import Path

from history import History, compact

# A registry takes a crate of 10 MB at most.
SIZE_LIMIT = 6_000_000


def load(folder: Path) -> dict[str, History]:
    """Each provider's history, by its source address."""
    stored = (folder / "schemas.bin").read_bytes()
    histories = {}
    for source, listed in json.loads((folder / "index.json").read_text()).items():
        histories[source] = History()
        for _, start, end in listed["chunks"]:
            histories[source].add_chunk(stored[start:end], listed["releases"])
    return histories


def save(folder: Path, histories: dict[str, History]) -> None:
    stored, lines = bytearray(), []
    for source, history in sorted(histories.items()):
        chunks = []
        for first_key, chunk in history.chunks():
            chunks.append([first_key, len(stored), len(stored) + len(chunk)])
            stored += chunk
        lines.append(f"{compact(source)}:{compact({'releases': history.versions(), 'chunks': chunks})}")
    index = "{\n" + ",\n".join(lines) + "\n}\n"
    if len(stored) + len(index) > SIZE_LIMIT:
        raise SystemExit(f"the bundle would have {len(stored) + len(index)} bytes, over the limit of {SIZE_LIMIT}")
    (folder / "schemas.bin").write_bytes(stored)
    (folder / "index.json").write_text(index)
