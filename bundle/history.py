"""Every release of one provider, with each distinct member and block held once.

The stored form is what `src/schema/bundle/` reads. `index.json` lists each provider's releases,
oldest first, and its chunks as [first key, start, end] in `schemas.bin`. A chunk is JSON Lines in
zlib, so that a reader finds one part without parsing the others:

    [number of types, number of blocks]
    [KEY, [ERA, ...]]                      for each type, in the order of the keys
    [member, ...]                          for each block
    MEMBER                                 for each member

    KEY     the type's name, a space and its kind, which puts a data source beside its resource
    ERA     [first release, SCHEMA or null]; it lasts until the next era
    SCHEMA  [schema version, block, null or [identity version, block]]
    MEMBER  [name, flags, type, null] or [name, flags, null, [nesting, block]]

Releases, blocks and members are positions in their lists. A block comes after those inside it.
"""

import json
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, TypeVar

Json = Any
T = TypeVar("T")

SECTIONS = {
    "managed": "resource_schemas",
    "data": "data_source_schemas",
    "ephemeral": "ephemeral_resource_schemas",
    "action": "action_schemas",
}
FLAGS = {"required": "r", "optional": "o", "computed": "c", "sensitive": "s", "write_only": "w"}
IS_BLOCK = "b"
# A run inflates one chunk for each type that it uses. Larger chunks compress better.
CHUNK_MEMBERS = 150


class Member(NamedTuple):
    name: str
    flags: str
    type_json: str | None
    nested: tuple[str, int] | None


class Schema(NamedTuple):
    version: int
    block: int
    identity: tuple[int, int] | None


def numbers(version: str) -> tuple[int, ...]:
    return tuple(int(part) for part in version.split("."))


def compact(value: Json) -> str:
    return json.dumps(value, separators=(",", ":"), sort_keys=True)


@dataclass
class Table(Generic[T]):
    """Gives equal items one position."""

    items: list[T] = field(default_factory=list)
    positions: dict[T, int] = field(default_factory=dict)

    def add(self, item: T) -> int:
        if item not in self.positions:
            self.positions[item] = len(self.items)
            self.items.append(item)
        return self.positions[item]


@dataclass
class Parts:
    members: Table[Member] = field(default_factory=Table)
    blocks: Table[tuple[int, ...]] = field(default_factory=Table)

    def block(self, index: int) -> list[Member]:
        return [self.members.items[member] for member in self.blocks.items[index]]

    def add_block(self, members: list[Member]) -> int:
        return self.blocks.add(tuple(self.members.add(member) for member in members))

    def read_block(self, block: Json) -> int:
        """Adds a block as `providers schema -json` prints it."""

        def flags(described: Json) -> str:
            return "".join(letter for name, letter in FLAGS.items() if described.get(name))

        members = []
        for name, attribute in block.get("attributes", {}).items():
            if body := attribute.get("nested_type"):
                members.append(Member(name, flags(attribute), None, (body["nesting_mode"], self.read_block(body))))
            else:
                members.append(Member(name, flags(attribute), compact(attribute["type"]), None))
        for name, nested in block.get("block_types", {}).items():
            body = nested.get("block", {})
            inner = (nested["nesting_mode"], self.read_block(body))
            members.append(Member(name, IS_BLOCK + (flags(nested) or flags(body)), None, inner))
        return self.add_block(sorted(members, key=lambda member: member.name))

    def copy(self, schema: Schema, source: "Parts", copied: dict[int, int]) -> Schema:
        """Adds a schema of `source`. `copied` remembers the blocks that are here already."""

        def block(index: int) -> int:
            if index not in copied:
                members = [
                    member._replace(nested=(member.nested[0], block(member.nested[1]))) if member.nested else member
                    for member in source.block(index)
                ]
                copied[index] = self.add_block(members)
            return copied[index]

        identity = (schema.identity[0], block(schema.identity[1])) if schema.identity else None
        return Schema(schema.version, block(schema.block), identity)


@dataclass
class History:
    parts: Parts = field(default_factory=Parts)
    releases: dict[str, dict[str, Schema]] = field(default_factory=dict)
    # Most types don't change from one release to the next, and then are not read again.
    last_read: dict[str, tuple[Json, Json, Schema]] = field(default_factory=dict)

    def add_release(self, version: str, provider: Json) -> None:
        """Adds one provider's part of `providers schema -json`."""
        described = {" provider": (provider.get("provider", {}), None)}
        identities = provider.get("resource_identity_schemas", {})
        for kind, section in SECTIONS.items():
            for name, schema in provider.get(section, {}).items():
                described[f"{name} {kind}"] = (schema, identities.get(name) if kind == "managed" else None)
        for key, (schema, identity) in described.items():
            if self.last_read.get(key, ())[:2] != (schema, identity):
                block = self.parts.read_block(schema.get("block", {}))
                stored = (identity.get("version", 0), self.parts.read_block(identity)) if identity else None
                self.last_read[key] = (schema, identity, Schema(schema.get("version", 0), block, stored))
        self.releases[version] = {key: self.last_read[key][2] for key in described}

    def versions(self) -> list[str]:
        return sorted(self.releases, key=numbers)

    def chunks(self) -> Iterator[tuple[str, bytes]]:
        """Each chunk, with its first key."""
        releases = [self.releases[version] for version in self.versions()]
        keys = sorted(set[str]().union(*releases), reverse=True)
        while keys:
            parts, first_key = Parts(), keys[-1]
            copied: dict[int, int] = {}
            types: dict[str, list[Json]] = {}
            while keys and len(parts.members.items) < CHUNK_MEMBERS:
                key, last = keys.pop(), None
                for position, release in enumerate(releases):
                    if (schema := release.get(key)) != last:
                        era = [position, parts.copy(schema, self.parts, copied) if schema else None]
                        types.setdefault(key, []).append(era)
                        last = schema
            members = [
                [name, flags, json.loads(ty or "null"), nested] for name, flags, ty, nested in parts.members.items
            ]
            lines = [[len(types), len(parts.blocks.items)], *types.items(), *parts.blocks.items, *members]
            text = "\n".join(map(compact, lines))
            yield first_key, zlib.compress(text.encode(), 9)

    def add_chunk(self, stored: bytes, versions: list[str]) -> None:
        (types, blocks), *lines = map(json.loads, zlib.decompress(stored).split(b"\n"))
        parts = Parts()
        copied: dict[int, int] = {}
        parts.blocks.items = [tuple(block) for block in lines[types : types + blocks]]
        parts.members.items = [
            Member(name, flags, None, (nested[0], nested[1])) if nested else Member(name, flags, compact(ty), None)
            for name, flags, ty, nested in lines[types + blocks :]
        ]
        for key, eras in lines[:types]:
            ends = [first for first, _ in eras[1:]] + [len(versions)]
            for (first, stored_schema), end in zip(eras, ends, strict=True):
                if stored_schema:
                    schema = self.parts.copy(Schema(*stored_schema), parts, copied)
                    for version in versions[first:end]:
                        self.releases.setdefault(version, {})[key] = schema
