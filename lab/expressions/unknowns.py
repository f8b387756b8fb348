"""Random expressions that mix known values with values that only the apply learns."""

import random
import re

# What the expressions refer to. Some of these turn out equal, empty or null.
SUPPLIERS = r"""
terraform {
  required_providers {
    random = { source = "hashicorp/random" }
  }
}
resource "terraform_data" "a" {}
resource "terraform_data" "many" { count = 2 }
resource "terraform_data" "single" { count = 1 }
resource "terraform_data" "none" { count = 0 }
resource "terraform_data" "word" { input = "b" }
resource "terraform_data" "digits" { input = "007" }
resource "terraform_data" "empty" { input = "" }
resource "terraform_data" "odd" { input = " say \"a\\b\",\n<then>\tgo " }
resource "terraform_data" "null" { input = terraform_data.a.id == "" ? "x" : null }
resource "terraform_data" "number" { input = 1 }
resource "terraform_data" "flag" { input = true }
resource "terraform_data" "list" { input = tolist(["b", "", "a", "b"]) }
resource "terraform_data" "no_list" { input = [] }
resource "terraform_data" "set" { input = toset(["z", "b"]) }
resource "terraform_data" "map" { input = tomap({ a = "over", z = "" }) }
resource "terraform_data" "object" { input = { a = 1, b = ["x"], extra = null } }
resource "random_integer" "one" {
  min = 1
  max = 1
}
resource "random_shuffle" "list" { input = ["b", "b"] }
resource "random_string" "x" {
  length           = 2
  upper            = false
  lower            = false
  numeric          = false
  override_special = "x"
}
"""

TYPES = [
    "string", "number", "bool", "any", "list(string)", "list(any)", "set(string)", "set(any)", "map(string)", "map(any)",
    'object({ a = optional(string, "default"), b = optional(list(string), []), k = optional(any) })',
    "object({ a = string })", 'list(object({ a = optional(string, "default"), k = optional(number, 3) }))',
]  # fmt: skip

# A capital letter after `@` is another expression: Text, Number, Flag, List, Map or Any.
KNOWN = {
    "T": ['"a"', '"b"', '""', '"x y"', '" p\\n"', '"1"', '"é<\\"q"', '"a,b"', "tostring(null)"],
    "N": ["0", "1", "2", "-1", "1.5"],
    "F": ["true", "false"],
    "L": ["[]", '["b", "a"]', '[""]', "[1, 2]", 'tolist(["a"])', 'toset(["b", "a"])', "terraform_data.none[*].id"],
    "M": ["{}", '{ a = "x" }', "{ a = 1, k = true }", 'tomap({ k = "v" })'],
}
HOLES = {
    "T": [
        *["terraform_data.a.id", "terraform_data.many[1].id", "random_string.x.result"] * 3,
        *(f"terraform_data.{name}.output" for name in ("word", "digits", "empty", "odd", "null")),
        "random_shuffle.list.result[0]", "terraform_data.map.output.a", "one(terraform_data.single[*].id)",
    ],
    "N": ["random_integer.one.result", "terraform_data.number.output"],
    "F": ["terraform_data.flag.output"],
    "L": [
        *["terraform_data.many[*].id", "terraform_data.single[*].id"] * 3, "random_shuffle.list.result",
        *(f"terraform_data.{name}.output" for name in ("list", "no_list", "set")),
    ],
    "M": ["terraform_data.map.output", "terraform_data.object.output", "{ a = terraform_data.a.id }", "{ k = random_string.x.result, b = [] }"],
}  # fmt: skip
AWKWARD = {
    "T": [f"terraform_data.{name}.output" for name in ("digits", "empty", "odd", "null", "null", "word")],
    "N": ["1", "2"],
    "F": ["true"],
    "L": ['["b", "a"]', "[2, 1]", "terraform_data.set.output", "terraform_data.list.output"],
    "M": ["{ a = 1 }", "{ a = terraform_data.null.output }", "terraform_data.object.output"],
}
FORMS = {
    "T": r"""
        "p-${@T}" ; "${@T}/${@T}" ; "${@T} and ${@N}" ; "%{ if @F }${@T}%{ else }no%{ endif }!"
        "%{ for v in @L }<${v}>%{ endfor }" ; "%{ for k, v in @M ~} ${k}=${v} %{~ endfor }." ; HEREDOC
        jsonencode(@A) ; jsonencode(@M) ; yamlencode(@A) ; yamlencode(@M) ; base64encode(@T) ; base64gzip(@T)
        base64decode(base64encode(@T)) ; join(",", @L) ; join(@T, @L) ; format("%s:%s", @T, @T) ; format("%v|%d", @A, @N)
        format("%5s%q", @T, @T) ; format("%[2]s%[1]v", @T, @N) ; upper(@T) ; lower(@T) ; title(@T) ; trimspace(@T) ; chomp(@T)
        indent(2, @T) ; trim(@T, "p-") ; trimprefix(@T, "p-") ; trimsuffix(@T, "b") ; substr(@T, 0, 2) ; strrev(@T)
        replace(@T, "-", @T) ; replace("a-b", "-", @T) ; replace(@T, "p-", "") ; replace(@T, "/[a-]/", "_") ; urlencode(@T) ; md5(@T)
        coalesce(@T, @T) ; coalesce(null, @T, @N) ; try(coalesce(@T, @T), null) ; element(concat(@L, [""]), 0) ; element(@L, @N)
        lookup(@M, "a", @T) ; lookup(@M, @T, "none") ; tostring(@A) ; one(@L) ; @L[0] ; @M["a"] ; try(@M.k, @T) ; try(@L[1], null)
        cidrsubnet("10.0.0.0/16", 4, @N) ; cidrhost("10.0.0.0/24", @N) ; uuidv5("dns", @T) ; textencodebase64(@T, "UTF-16LE")
        templatestring(local.template, { v = @T }) ; timeadd("2020-01-01T00:00:00Z", "${@N}h")
    """,
    "N": r"""
        length(@L) ; length(@M) ; length(@T) ; (@N + @N) ; (@N * 2) ; max(@N, @N) ; min([@N, 1]...) ; abs(@N) ; ceil(@N) ; floor(@N)
        sum([@N, @N]) ; tonumber(@T) ; index(@L, @T) ; signum(@N) ; pow(@N, 2) ; parseint(@T, 16) ; coalesce(@N, @A)
    """,
    "F": r"""
        (@A == @A) ; (@T != null) ; (@A == null) ; (@T == "") ; (@L == []) ; (@N > 0) ; (@F && @F) ; (@F || @F) ; !@F ; can(@A) ; can(@M.a)
        can(tostring(@A)) ; contains(@L, @T) ; contains(["a", @T], "a") ; startswith(@T, "p-") ; endswith(@T, "b") ; alltrue([@F, @F])
        anytrue([@F, @F]) ; (length(@L) > 0) ; can(regex("^p", @T)) ; strcontains(@T, "-")
    """,
    "L": r"""
        [@T] ; [@T, @T] ; [@T, "b", @T] ; [@A, @A] ; [@T, @N] ; [@M, @M] ; concat(@L, @L) ; flatten([@L, @A]) ; flatten([[@T], [[@T]]]) ; compact(@L)
        distinct(@L) ; sort(@L) ; reverse(@L) ; tolist(@L) ; toset(@L) ; slice(@L, 0, 1) ; keys(@M) ; values(@M) ; split(",", @T)
        formatlist("%s/*", @L) ; formatlist("%s=%s", @T, @L) ; coalescelist(@L, @L) ; chunklist(@L, 2) ; setunion(@L, @L)
        setintersection(@L, @L) ; setsubtract(@L, @L) ; setproduct(@L, @L) ; matchkeys([@T, @T], ["a", "b"], @L) ; range(@N)
        [for v in @L : "${v}!"] ; [for v in @L : v if v != ""] ; [for v in @L : v if v != null] ; [for i, v in @L : [i, v]]
        [for k, v in @M : k if @F] ; @A[*] ; [@M, @M][*].a ; regexall("[a-z]", @T)
    """,
    "M": r"""
        { a = @T } ; { a = @A, k = @A } ; { a = @T, b = @L } ; { (@T) = @A, a = 1 } ; merge(@M, @M) ; merge(@M, null, { k = @A }) ; merge([@M, @M]...)
        tomap(@M) ; zipmap(["a", "k"], [@A, @A]) ; zipmap([@T], [@A]) ; { for k, v in @M : k => v if v != null } ; { for v in @L : v => 1... }
        { for i, v in @L : "k${i}" => v } ; transpose({ a = @L }) ; jsondecode("{\"a\": \"${terraform_data.a.id}\", \"k\": ${jsonencode(@A)}}")
    """,
}
FOR_ANY_KIND = [
    "(@F ? @S : @S)",
    "(true ? @S : @A)",
    "(false ? null : @S)",
    "try(@S, @S)",
    "jsondecode(jsonencode(@S))",
    "[@S, @A][0]",
    "CONVERTED @S",
]
# Where a hole's type, its being null or its failing decides what becomes of the known parts.
DELICATE = r"""
    tolist([@A, @A]) ; tomap({ a = @A, k = @A }) ; toset([@A]) ; (true ? [@A, @A] : []) ; (true ? { a = @A, k = @A } : {}) ; (true ? @L : @L)
    (true ? @N : @T) ; (true ? @F : @L[3]) ; (true ? { a = @L } : { a = @L }) ; (false ? @M : @M) ; (true ? [@N] : @L) ; (true ? [@M] : [@M, @M])
    concat(tolist([@N]), tolist([@T])) ; coalesce(@N, @T) ; coalesce(@F, "", @T) ; coalesce(@L, @L) ; lookup(tomap({ a = @N }), "k", @T)
    try(tostring(@A), "no") ; try(tolist([@A, @A]), "no") ; try(join(@T, @L), "no") ; try([@M.k, 1][1], "no") ; try(length([@L[1]]), "no")
    try(formatlist("%s", [@A]), "no") ; try("<${@A}>", "no") ; try(true ? @A : @A, "no") ; try(@M.b[0], null) ; try(concat(@A, [@T]), "no")
    try(compact([@A]), "no") ; try(merge(@A, { a = @T }), "no") ; try(zipmap(["a"], @L), "no") ; try(sort([@A]), "no") ; try(flatten(@A), "no")
    try([for v in @L : "<${v}>"], "no") ; try(length([@N + @A]), "no") ; can(yamlencode(@A)) ; can(indent(1, @A)) ; can(contains([@A], @A))
    yamlencode({ a = "x ${@T}", b = [@A], k = "x\n${@T}\n" }) ; indent(2, "x\n${@T}") ; jsonencode("x ${jsonencode("y${@T}")}")
    jsondecode(jsonencode(jsonencode({ a = "x${@T}" }))) ; length(toset([@T, @T])) ; [toset([@T, "b"])] ; merge(tomap({ a = @N }), { k = @T })
    CONVERTED { a = @T } ; CONVERTED [{ a = @T, k = @N }] ; CONVERTED [@A, @A] ; CONVERTED { a = @A, k = @A } ; CONVERTED @T ; CONVERTED @M
"""
HEREDOC = "(<<-END\n    first ${@T}\n      second ${@T}\n    END\n)"


def listed(forms: str) -> list[str]:
    return re.split(r" ; |\n\s*", forms.strip())


class Case:
    """One resource, after the module calls that convert values for it."""

    def __init__(self, seed: int) -> None:
        self.name = f"case{seed}"
        self.random = random.Random(seed)
        self.calls: list[str] = []
        self.expression = ""
        while not re.search(r"terraform_data\.(?!none)|random_", self.expression + "".join(self.calls)):
            self.calls.clear()
            if self.random.random() < 0.4:
                self.expression = self.fill(self.random.choice(listed(DELICATE)), self.random.choice([1, 1, 2]))
            else:
                self.expression = self.make(self.random.choice("TTTLLMFN"), self.random.randint(1, 3))

    def make(self, kind: str, depth: int) -> str:
        choose = self.random.choice
        if kind == "A":
            kind = choose("TTNFLM")
        if depth <= 0:
            return choose(choose([KNOWN, HOLES, AWKWARD])[kind])
        forms = FOR_ANY_KIND if self.random.random() < 0.25 else listed(FORMS[kind])
        return self.fill(choose(forms).replace("@S", f"@{kind}").replace("HEREDOC", HEREDOC), depth)

    def fill(self, form: str, depth: int) -> str:
        """CONVERTED passes the rest of the form through a module's variable."""
        if form.startswith("CONVERTED "):
            form = form.removeprefix("CONVERTED ")
            kind = {"[": "L", "{": "M"}.get(form[0], form[1])
            number = self.random.choice(
                {"T": [0, 1, 3], "N": [0, 1], "F": [0, 2], "L": [4, 5, 6, 7, 12], "M": [8, 9, 10, 11]}[kind]
            )
            given = self.fill(form, depth)
            name = f"{self.name}_{len(self.calls)}"
            self.calls.append(f'module "{name}" {{\n  source = "./type{number}"\n  v = {given}\n}}\n')
            return f"module.{name}.v"
        return re.sub(r"@([A-Z])", lambda found: self.make(found[1], depth - self.random.choice([1, 1, 2])), form)

    def text(self, block: str) -> str:
        """`block` has NAME and VALUE. JSON shows each type, and leaves the whole value unknown in the plan."""
        return "".join(self.calls) + block.replace("NAME", self.name).replace(
            "VALUE", f"jsonencode([{self.expression}])"
        )
