"""The attribute names that are printed even where no schema or mark says that they are safe."""

from collections import Counter
from dataclasses import dataclass
from functools import cache

from history import IS_BLOCK, History

# With fewer, `leaks` finds names that one provider alone calls sensitive, such as `url` and `members`.
LEAST_TYPES = 150


@dataclass
class Usage:
    """How one provider names the top-level attributes of its resources and data sources, in any release."""

    types: Counter[str]
    secret: set[str]

    @staticmethod
    def of(history: History) -> "Usage":
        @cache
        def holds_secret(block: int) -> bool:
            return bool(secret_names(block))

        def secret_names(block: int) -> set[str]:
            return {
                member.name
                for member in history.parts.block(block)
                if "s" in member.flags or "w" in member.flags or (member.nested and holds_secret(member.nested[1]))
            }

        roots = {(key, schema.block) for release in history.releases.values() for key, schema in release.items()}
        roots = {(key, block) for key, block in roots if key.endswith((" managed", " data"))}
        uses = {
            (key, member.name)
            for key, block in roots
            for member in history.parts.block(block)
            if IS_BLOCK not in member.flags
        }
        return Usage(Counter(name for _, name in uses), set[str]().union(*(secret_names(block) for _, block in roots)))


def plain(usages: list[Usage]) -> set[str]:
    types = sum((usage.types for usage in usages), Counter[str]())
    common = {name for name, count in types.items() if count >= LEAST_TYPES}
    return common.difference(*(usage.secret for usage in usages))


def leaks(usages: dict[str, Usage]) -> dict[str, set[str]]:
    """For each provider, its secrets that the rule would print if it knew only the other providers."""
    found = {
        source: usage.secret & plain([other for name, other in usages.items() if name != source])
        for source, usage in usages.items()
    }
    return {source: names for source, names in found.items() if names}
