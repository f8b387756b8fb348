"""A seed to one file of configuration, which holds one expression under test."""

import json
import re
from dataclasses import dataclass, replace
from random import Random

import literals
from grammar import STRING, Type, Writer

STRAY = (
    *"\"\\$%{}[]().,:?=*-~#\n\r e0",
    *("${", "%{", "...", "=>", "<<", "/*", "::", "for ", "\ufeff", "\u00a0", "\\u", "\\ud800"),
)

SCRAPS = (
    *"$$$%%{}~   \n\n\n\t\r\\aE",
    *("\r\n", "\ufeff", "\u0301", "${1}", "${~1~}", "${~var.a}", "%{~if true~} %{~endif~}"),
)


@dataclass(frozen=True)
class Case:
    name: str
    file: str
    text: str


def generate(seed: int) -> Case:
    random = Random(seed)
    name = f"case{seed}"
    place = random.choices(("output", "variable", "resource"), (5, 4, 1))[0]
    outside = random.choice((0, 0, 0, 0, 0.01) if place == "variable" else (0, 0, 0, 0.08, 0.5))
    writer = Writer(random, depth=random.randint(1, 4), outside=outside, plain=random.random() < 0.25)
    wanted = writer.type(3 if place == "variable" else 2)
    is_json = writer.chance(0.12)
    if writer.chance(0.1):
        wanted, value = STRING, scraps(random, is_json)
    elif is_json:
        value = json_value(writer, wanted)
    else:
        value = writer.heredoc() if wanted.kind == "string" and writer.chance(0.3) else writer.expression(wanted)
    if writer.chance(0.1):
        value = damaged(random, value)

    if place == "variable":
        constraint = writer.constraint(wanted)
        constraint = damaged(random, constraint) if writer.chance(0.03) else constraint
        header, arguments = [place, name], {"type": json.dumps(constraint) if is_json else constraint, "default": value}
    elif place == "output":
        header, arguments = [place, name], {"value": value}
    else:
        argument = random.choice(("input", "triggers_replace", "count", "for_each"))
        header, arguments = [place, "terraform_data", name], {argument: value}

    if is_json:
        body = ", ".join(f'"{key}": {text}' for key, text in arguments.items())
        opening = "".join(f'{{"{label}": ' for label in header)
        return Case(name, f"{name}.tf.json", f"{opening}{{{body}}}{'}' * len(header)}\n")
    body = "".join(f"  {key} = {text}\n" for key, text in arguments.items())
    return Case(name, f"{name}.tf", f"{' '.join(header)} {{\n{body}}}\n")


def json_value(writer: Writer, wanted: Type) -> str:
    """Written as text, to keep each number's notation and any repeated key."""
    random = writer.random

    def string(text: str) -> str:
        return json.dumps(text, ensure_ascii=writer.chance(0.5))

    def template() -> str:
        return string(replace(writer, depth=min(writer.depth, 2)).template(quoted=False))

    parts = wanted.parts * (random.randrange(4) if wanted.kind in ("list", "set", "map") else 1)
    match "null" if writer.chance(0.03) else wanted.kind:
        case "any":
            return json_value(writer, writer.type(1))
        case "string":
            return template()
        case "number":
            return random.choice(("", "-")) + literals.number(random)
        case "bool":
            return random.choice(("true", "false"))
        case "list" | "set" | "tuple":
            return f"[{', '.join(json_value(writer, part) for part in parts)}]"
        case "map" | "object":
            names = wanted.names or random.choices(literals.KEYS + literals.ODD_KEYS, k=len(parts))
            keys = [template() if writer.chance(0.1) else string(name) for name in names]
            members = (f"{key}: {json_value(writer, part)}" for key, part in zip(keys, parts, strict=True))
            return f"{{{', '.join(members)}}}"
    return "null"


def scraps(random: Random, is_json: bool) -> str:
    """A template that is dense with what its scanner treats specially."""
    text = "".join(random.choices(SCRAPS, k=random.randint(1, 9)))
    if is_json:
        return json.dumps(text)
    quoted = re.sub(r"[\r\n]", "", text)
    return random.choice((f'"{quoted}"', f"<<E\n{text}\nE", f"<<-E\n  {text}\n  E"))


def damaged(random: Random, text: str) -> str:
    """With one slip of the keyboard, which the engine may or may not accept."""
    at = random.randrange(len(text))
    added, removed = random.choice((("", 1), (random.choice(STRAY), 0), (random.choice(STRAY), 1)))
    result = text[:at] + added + text[at + removed :]
    # Such exponents are past tfjson's stated limit, and the engine takes minutes to print some.
    return text if re.search(r"\d\.?[eE][+-]?\d{4}", result) else result
