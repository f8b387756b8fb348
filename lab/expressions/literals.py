"""The leaves of an expression: numbers, text, names and references."""

from random import Random

KEYS = ("a", "b", "c", "id", "a-b", "_x", "A", "é", "名", "if", "in", "null", "true")
# Not in normal form, "o\u0301" stays out of types: the engine then applies defaults at random.
ODD_KEYS = ("", "o\u0301", "ó", "a b", "0", "1", "10", "a.b", "<&>", "\U0001f600", "\uff5e", "for", "//")
WORDS = ("a", "b", "word", "Two words", "1", "0", "true", "false", "null", "EOT", "{", "}", "~", "#", "//", "/*", "'")
SPACES = (" ", " ", "  ", "\t", "\u00a0", "\u2003", "\u3000", "\u0085", "\u200b", "\x0b", "\x0c", " \u0301")
SIGILS = (
    "$", "%", "$$", "%%", "$${", "%%{", "$${a}", "%%{if}", "$$${", "%%%{", "$${~", "%%{~ ", "$ ", "% ", "$%", "%$",
)
UNICODE = (
    *("é", "e\u0301", "\u0301", "\u212b", "\u1100\u1161", "\u11a8", "\u0958", "a\u0323\u0307", "a\u0307\u0323"),
    *("名", "\U0001f600", "\U0001f468\u200d\U0001f469", "\u2028", "\u2029", "\ufeff", "\ufffd", "\uffff", "\u00ad"),
    *("<", ">", "&", "\x7f", "\x01", "\x08", "\x1b", "\x00", "\U0010ffff", "\ue000"),
)
ESCAPES = ("\\n", "\\r", "\\t", '\\"', "\\\\", "\\u0024{", "\\u0020", "\\u0301", "\\u0000", "\\U0001F600", "\\\\n")
NUMERIC_TEXT = ("-1", "+2", "1.", ".5", "-0", "1E2", "1p3", "007", "Inf", "-inf", "0x1f", "1_0", " 1", "1e", "NaN", "")
ROOTS = (
    *("var.a", "var.é", "local.b", "local.a-b", "count.index", "each.key", "each.value", "self", "self.id"),
    *("path.module", "path.root", "terraform.workspace", "tofu.workspace", "tofu.applying", "terraform.applying"),
    *("module.m", "module.m.out", "module.m[0]", 'module.m["k"].out', "data.t.n", "data.t.n[1]", "resource.t.n"),
    *("t.n", "t.n[0]", 't.n["k"]', "t.n.0", "ephemeral.t.n", "action.t.n", "list.t.n", "output.o", "check.c", "run.r"),
    *("var", "local", "each", "count", "path", "tofu", "terraform", "module", "data", "data.t"),
    *("resource", "resource.t", "ephemeral", "ephemeral.t", "t", "template.a", "lazy.a", "arg.a", "provider.a.b"),
)
FUNCTIONS = (
    "upper", "f", "try", "a-b", "core::max", "provider::p::f", "provider::p::alias::f", "provider::f", "a::b::c",
)


def digits(random: Random, most: int) -> str:
    return "".join(random.choices("0123456789", k=random.randint(1, most)))


def number(random: Random) -> str:
    """Unsigned, as the language's literals are."""
    match random.randrange(14):
        case 0:
            return str(2 ** random.choice((31, 32, 53, 63, 64, 128, 511, 512, 513)) + random.randint(-2, 2))
        case 1:
            return digits(random, random.choice((4, 25, 200)))
        case 2 | 3:
            return f"{digits(random, 3)}.{digits(random, 3)}"
        case 4:
            return f"{digits(random, 20)}.{digits(random, random.choice((20, 180)))}"
        case 5 | 6:
            fraction = random.choice(("", "", ".", "." + digits(random, 18)))
            exponent = random.choice("eE") + random.choice(("", "+", "-"))
            exponent += str(random.randrange(random.choice((5, 30, 400))))
            return digits(random, 3) + fraction + exponent
        case 7:
            return random.choice(("0", "0.0", "00", "0e5", "0.1", "0.5", "1.0", "1e0", "0.30000000000000004"))
        case _:
            return str(random.randrange(12))


def text(random: Random, quoted: bool) -> str:
    """A short run of a template's literal text, with no line break."""
    escapes = (*ESCAPES, f"\\u{random.randrange(0xD800):04x}") if quoted else ("\\", "\\n", '"', "\\u00e9")
    pools = random.choices((WORDS, SPACES, SIGILS, UNICODE, escapes), (4, 4, 1, 2, 2), k=random.randint(1, 3))
    return "".join(random.choice(pool) for pool in pools)
