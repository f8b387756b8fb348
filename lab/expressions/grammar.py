"""Random expressions. Each aims at a type, so that most fold to a value and few stop at an error."""

from dataclasses import dataclass, field, replace
from random import Random

import literals

PRIMITIVES = ("string", "number", "bool")
# How tightly each form binds.
CONDITIONAL, OR, AND, EQUALITY, ORDER, SUM, PRODUCT, UNARY, TERM = range(9)


@dataclass(frozen=True)
class Type:
    kind: str
    # A collection's element, a tuple's elements, or an object's attributes.
    parts: tuple["Type", ...] = ()
    names: tuple[str, ...] = ()


STRING, NUMBER, BOOL = (Type(kind) for kind in PRIMITIVES)


@dataclass(frozen=True)
class Writer:
    """Writes at one place in an expression."""

    random: Random
    depth: int
    # The chance that a part is a reference or a call, which no engine folds.
    outside: float = 0
    # Short leaves, and many nulls, conditionals and stray types: a test of conversion alone.
    plain: bool = False
    # Within brackets, a line break is only space.
    bracketed: bool = False
    bound: dict[str, Type] = field(default_factory=dict)

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def inside(self) -> "Writer":
        return replace(self, bracketed=True)

    def gap(self) -> str:
        if self.plain or self.chance(0.9):
            return " "
        breaks = ("\n", "\r\n", "\n\n  ", " # c\n", " // é */\n") if self.bracketed else ()
        return self.random.choice(("  ", "\t", " /* c */ ", " /*\n*/ ", *breaks))

    def spaced(self, *tokens: str) -> str:
        return "".join(token + self.gap() for token in tokens[:-1]) + tokens[-1]

    def type(self, depth: int = 2) -> Type:
        structures = ("list", "set", "map", "tuple", "object", "object") if depth else ()
        kind = self.random.choice((*PRIMITIVES, *PRIMITIVES, "any", *structures, *structures))
        if kind in ("list", "set", "map"):
            return Type(kind, (self.type(depth - 1),))
        count = self.random.randrange(4) if kind in structures else 0
        names = tuple(self.random.sample(literals.KEYS, count)) if kind == "object" else ()
        return Type(kind, tuple(self.type(depth - 1) for _ in range(count)), names)

    def constraint(self, wanted: Type) -> str:
        """The type as a variable declares it, here and there with `any` or `optional`."""
        if self.chance(0.25 if self.plain else 0.1):
            return "any"
        parts = [self.constraint(part) for part in wanted.parts]
        match wanted.kind:
            case "list" | "set" | "map":
                return f"{wanted.kind}({parts[0]})"
            case "tuple":
                return f"tuple([{', '.join(parts)}])"
            case "object":
                members = []
                for name, part, written in zip(wanted.names, wanted.parts, parts, strict=True):
                    default = replace(self, depth=0, outside=0, bracketed=True).expression(part)
                    forms = (written, f"optional({written})", f"optional({written}, {default})")
                    members.append(f"{name} = {self.random.choice(forms)}")
                return f"object({{{', '.join(members)}}})"
        return wanted.kind

    def expression(self, wanted: Type, loosest: int = CONDITIONAL) -> str:
        """Now and then it lacks the parentheses that it needs, and so means something else."""
        text, binding = replace(self, depth=self.depth - 1).form(wanted)
        return f"({text})" if self.chance(0.95 if binding < loosest else 0.04) else text

    def form(self, wanted: Type) -> tuple[str, int]:
        if self.chance(self.outside):
            return (self.call() if self.depth > 0 and self.chance(0.3) else self.reference()), TERM
        if self.chance(0.1 if self.plain else 0.02):
            return "null", TERM
        if wanted.kind == "any" or self.chance(0.05 if self.plain else 0.015):
            wanted = self.type(1)
        elif wanted == STRING and self.chance(0.15):
            wanted = self.random.choice((NUMBER, BOOL))
        names = [name for name, bound in self.bound.items() if bound == wanted]
        if names and self.chance(0.6):
            return self.random.choice(names), TERM
        if self.plain and wanted.kind in PRIMITIVES and (self.depth < 0 or wanted != BOOL or self.chance(0.9)):
            leaves = {"string": ('"a"', '"1"', '"true"'), "number": ("1", "2", "10"), "bool": ("true", "false")}
            return self.random.choice(leaves[wanted.kind]), TERM
        if self.depth >= 0:
            if self.chance(0.3 if self.plain else 0.16):
                condition = self.expression(BOOL, OR)
                return self.spaced(condition, "?", self.expression(wanted), ":", self.expression(wanted)), CONDITIONAL
            if self.chance(0.1):
                return self.access(wanted), TERM
            if self.chance(0.03):
                return f'"${{{self.inside().expression(wanted)}}}"', TERM
            if wanted in (NUMBER, BOOL) and self.chance(0.8):
                return self.operation(wanted)
        match wanted.kind:
            case "number" if self.chance(0.06):
                texts = (literals.number(self.random), self.random.choice(literals.NUMERIC_TEXT))
                return f'"{self.random.choice(texts)}"', TERM
            case "number":
                return literals.number(self.random), TERM
            case "bool":
                return self.random.choice(("true", "false") * 12 + ('"true"', '"false"', '"1"', '"0"')), TERM
            case "string" if self.chance(0.2):
                return (f"{self.heredoc()}\n" if self.bracketed else f"({self.heredoc()}\n)"), TERM
            case "string":
                return f'"{self.template(quoted=True)}"', TERM
            case "list" | "set" | "tuple":
                return self.sequence(wanted), TERM
            case "map" | "object":
                return self.mapping(wanted), TERM
        return "null", TERM

    def operation(self, wanted: Type) -> tuple[str, int]:
        if self.chance(0.15):
            return ("-" if wanted == NUMBER else "!") + self.expression(wanted, UNARY), UNARY
        arithmetic = ((SUM, "+ -", NUMBER), (PRODUCT, "* / %", NUMBER))
        logic = ((OR, "||", BOOL), (AND, "&&", BOOL), (EQUALITY, "== !=", self.type()), (ORDER, "< <= > >=", NUMBER))
        binding, operators, operand = self.random.choice(arithmetic if wanted == NUMBER else logic)
        left, right = self.expression(operand, binding), self.expression(operand, binding + 1)
        if binding in (EQUALITY, ORDER) and self.chance(0.3):
            # Alike but for the type that a conditional gives it, which only `==` shows.
            right = f"(true ? {left} : {right})"
        tokens = (left, self.random.choice(operators.split()), right)
        return ("".join(tokens) if self.chance(0.1) else self.spaced(*tokens)), binding

    def access(self, wanted: Type) -> str:
        if self.chance(0.5):
            source = Type("tuple", (wanted,) * self.random.randint(1, 3))
            index = self.random.randrange(len(source.parts))
            steps = [f"[{index}]", f".{index}", f'["{index}"]', f"[{index}.0]", f"[{index + 1} - 1]", f"[\n{index}\n]"]
        else:
            name = self.random.choice(literals.KEYS)
            source = Type("object", (wanted,), (name,))
            steps = [f".{name}", f" . {name}", f'["{name}"]', f'["${{"{name}"}}"]']
        return self.expression(source, TERM) + (self.step() if self.chance(0.05) else self.random.choice(steps))

    def step(self) -> str:
        random = self.random
        match random.randrange(10):
            case 0:
                steps = (".*", "[*]", "[ * ]", ".0", ".1", ".0.1", ".1e1", "[true]", "[null]", "[-1]", "[(0)]")
                return random.choice(steps)
            case 1:
                return f"[{literals.number(random)}]"
            case 2:
                return f'["{literals.text(random, quoted=True)}"]'
            case 3 if self.depth >= 0:
                return f"[{self.inside().expression(random.choice((STRING, NUMBER)))}]"
            case 4:
                return random.choice(("[0]", '["k"]', "[*]", ".*"))
        return "." + random.choice(literals.KEYS)

    def reference(self) -> str:
        root = self.random.choice((*literals.ROOTS, *self.bound))
        return root + "".join(self.step() for _ in range(self.random.choice((0, 0, 1, 1, 2, 4))))

    def call(self) -> str:
        arguments = [self.inside().expression(self.type(1)) for _ in range(self.random.randrange(3))]
        end = self.random.choice(("", "", ",", "...")) if arguments else ""
        return f"{self.random.choice(literals.FUNCTIONS)}({', '.join(arguments)}{end})"

    def loop(self) -> tuple[str, "Writer"]:
        """`for NAMES in COLLECTION`, and the writer of what follows it."""
        element = self.type(self.random.randrange(2))
        kind = self.random.choice(("list", "map"))
        key, value = self.random.choices(("k", "v", "x", "i", "var", "each", "t", "é", "in"), k=2)
        names = {value: element}
        head = value
        if self.chance(0.5):
            names, head = {key: NUMBER if kind == "list" else STRING, **names}, f"{key}, {value}"
        inside = self.inside()
        head = inside.spaced("for", head, "in", inside.expression(Type(kind, (element,)), OR))
        return head, replace(inside, bound={**self.bound, **names})

    def filter(self) -> str:
        return self.spaced("", "if", self.expression(BOOL)) if self.chance(0.35) else ""

    def sequence(self, wanted: Type) -> str:
        inside, parts = self.inside(), wanted.parts
        if wanted.kind != "tuple":
            if self.depth >= 0 and self.chance(0.25):
                head, body = self.loop()
                return f"[{body.spaced(head, ':', body.expression(parts[0]))}{body.filter()}]"
            if self.depth >= 0 and self.chance(0.2):
                return self.splat(parts[0])
            parts *= self.random.randrange(5)
        items = [inside.expression(part) for part in parts]
        if items and wanted.kind == "set":
            items.append(self.random.choice(items))
        return "[" + f",{inside.gap()}".join(items) + ("," if items and self.chance(0.2) else "") + "]"

    def splat(self, element: Type) -> str:
        steps = ""
        for _ in range(self.random.randrange(3)):
            if self.chance(0.6):
                element, steps = Type("object", (element,), ("a",)), self.random.choice((".a", ".a", '["a"]')) + steps
            else:
                element, steps = Type("tuple", (element,)), self.random.choice(("[0]", ".0", "[*]", "[0 + 0]")) + steps
        source = element if self.chance(0.2) else Type("list", (element,))
        return self.expression(source, TERM) + self.random.choice(("[*]", "[*]", ".*")) + steps

    def mapping(self, wanted: Type) -> str:
        flat = replace(self, bracketed=False)
        if wanted.kind == "object":
            named = zip(wanted.names, wanted.parts, strict=True)
            members = [(self.key(name), part) for name, part in named if self.chance(0.9)]
            members += [("extra", Type("any"))] * self.chance(0.1)
        elif self.depth >= 0 and self.chance(0.3):
            head, body = self.loop()
            key = self.random.choice((body.expression(STRING), *body.bound))
            group = " ..." * self.chance(0.3)
            return f"{{{body.spaced(head, ':', key, '=>', body.expression(wanted.parts[0]))}{group}{body.filter()}}}"
        else:
            keys = (*map(self.key, literals.KEYS), *(f'"{key}"' for key in literals.ODD_KEYS), "1", "1.50", "-1")
            computed = self.depth >= 0 and self.chance(0.3)
            members = [
                (flat.expression(STRING, OR) if computed else self.random.choice(keys), wanted.parts[0])
                for _ in range(self.random.randrange(4))
            ]
        items = [flat.spaced(key, self.random.choice("==:"), flat.expression(part)) for key, part in members]
        separator = self.random.choice((", ", ", ", "\n", ",\n", " # c\n", "\r\n\r\n"))
        opening = "{" + self.inside().gap()
        return opening + separator.join(items) + (separator if items and self.chance(0.3) else "") + "}"

    def key(self, name: str) -> str:
        return self.random.choice((name, name, name, f'"{name}"', f'("{name}")'))

    def marker(self, sigil: str, content: str) -> str:
        opening, closing = (self.random.choice(("", "", "~")) for _ in range(2))
        space = self.random.choice(("", self.inside().gap()))
        return f"{sigil}{{{opening}{space}{content}{space}{closing}}}"

    def template(self, quoted: bool) -> str:
        inner = replace(self, depth=self.depth - 1, bracketed=True)
        text = ""
        for _ in range(self.random.randrange(4 if quoted else 7)):
            match self.random.randrange(9) if self.depth >= 0 else None:
                case 0 | 1 | 2:
                    text += self.marker("$", inner.expression(STRING))
                case 3:
                    text += self.marker("%", f"if {inner.expression(BOOL)}") + inner.template(quoted)
                    if self.chance(0.5):
                        text += self.marker("%", "else") + inner.template(quoted)
                    text += self.marker("%", "endif")
                case 4:
                    head, body = inner.loop()
                    text += self.marker("%", head) + body.template(quoted) + self.marker("%", "endfor")
                case _:
                    text += literals.text(self.random, quoted)
            if not quoted and self.chance(0.5):
                text += self.random.choice(("\n", "\n", "\n", "\r\n", "\n\n", " \n", "\n  \n")) + self.indentation()
        return text

    def indentation(self) -> str:
        return self.random.choice(("  ", "  ", "    ", "   ", "\t", "", " " + self.random.choice(literals.SPACES)))

    def heredoc(self) -> str:
        """Without the line break that must follow it."""
        marker = self.random.choice(("EOF", "END", "a-b", "É", "_"))
        lines = f"{self.indentation()}{self.template(quoted=False)}\n" if self.chance(0.95) else ""
        return f"<<{self.random.choice(('', '-', '-'))}{marker}\n{lines}{self.random.choice(('', '  '))}{marker}"
