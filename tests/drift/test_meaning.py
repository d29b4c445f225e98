"""Small edits that change what code means, and look like layout or stand outside its span."""

import pytest
from edits import Edit, state_after

RUBY = "class A\n  def other; end\n\n  def pay\n    1\n  end\nend\n"
CPP = "class A {\n public:\n  int other();\n  int pay() { return 1; }\n};\n"
RUST = "impl<T: Send> Bill for A<T> {\n    fn pay(&self) {}\n}\n"
MACRO = "#define RUN(x) do { \\\n  lock(x); /* first */ \\\n  send(x); \\\n} while (0)\n"
BRANCHES = "class A {\n#if FAST\n  int other() => 1;\n#else\n  int pay() => 2;\n#endif\n}\n"
COLORS = "class Color(Enum):\n    RED = auto()\n    BLUE = auto()\n"

EDITS = [
    # Macros.
    Edit("a.h::RUN", MACRO, "send", "destroy"),
    Edit("a.h::SIZE", "#define SIZE (16 /* header */ + 64)\n", "64", "4096"),
    Edit("a.h::SIZE", "#define SIZE (a + b)\n", "(a + b)", "a + b"),
    Edit("a.h::NEG", "#define NEG(x) - x\n", "NEG(", "NEG ("),
    Edit("a.h::ADD", "#define ADD a + + b\n", "+ +", "++"),
    Edit("a.c::f", "int f() {\n#define A x \\\n  y;\n}\n", "x \\", "x"),
    Edit("a.c::f", "int f() { return SQUARE((a + b)); }\n", "(a + b)", "a + b"),
    Edit("a.c::f", "int f() { return (SUM) * 2; }\n", "(SUM)", "SUM"),
    Edit("a.c::f", 'char *f() { return "\\1" "1"; }\n', '" "', ""),
    Edit("a.rs::m", "macro_rules! m { ($($a:expr),*) => { f($($a,)*) } }\n", "$a,)", "$a)"),
    Edit("a.rs::f", "fn f() { m!(|x| { g(x); }) }\n", "{ g(x); }", "g(x)"),
    # White space.
    Edit("a.tsx::Hi", "function Hi({n}) { return <p>Hello {n}</p> }\n", "o {", "o{"),
    Edit("a.jsx::Hi", "function Hi({n}) { return <p>Hello {n}</p> }\n", "o {", "o\n{"),
    Edit("a.tsx::Hi", 'function Hi() { return <p><b>a</b>{" "}<i>b</i></p> }\n', '{" "}', ""),
    Edit("a.jsx::Hi", "function Hi() { return <p>a &amp; b</p> }\n", " &", "&"),
    Edit("a.jsx::Hi", "function Hi() { return <p>a b</p> }\n", "a b", "a\u00a0b"),
    Edit("a.js::s", "const s = css`a .b { top: 0 }`\n", "a .b", "a.b"),
    Edit("a.ts::T", "type T = `a ${B}`\n", "a $", "a$"),
    Edit("a.kt::f", "fun f() = run {\n  a()\n  -1\n}\n", "\n  -", " -"),
    Edit("a.sh", "sync\nreboot\n", "c\n", "c "),
    Edit("a.sh::f", "f() {\n  cat <<END\n a\nEND\n}\n", " a\n", "  a\n"),
    Edit("a.php::f", "<?php function f() { ?> a <?php }\n", " a", "a"),
    Edit("a.rst", "Run::\n\n  if a:\n    b\n    c\n", "    c", "  c"),
    Edit("a.toml", 'run = """\n# one\n"""\n', "one", "two"),
    # Brackets, commas and semicolons.
    Edit("a.rs::f", "fn f(s: S) { (s.cb)() }\n", "(s.cb)", "s.cb"),
    Edit("a.js::f", "function f(a) { return (a?.b)[0] }\n", "(a?.b)", "a?.b"),
    Edit("a.js::f", "function f(a) { return (a?.b.c).d }\n", "(a?.b.c)", "a?.b.c"),
    Edit("a.ts::f", "function f(a) { return (a?.b)() }\n", "(a?.b)", "a?.b"),
    Edit("a.ts::f", "function f(a) { return (a?.b)!.c }\n", "(a?.b)", "a?.b"),
    Edit("a.cs::A.F", "class A { int F() => (a?.b).c; }\n", "(a?.b)", "a?.b"),
    Edit("a.js::f", "const f = () => ({})\n", "({})", "{}"),
    Edit("a.js::f", "const f = () => ({ a: 1 })\n", "({ a: 1 })", "{ a: 1 }"),
    Edit("a.kt::f", "fun f() { (a.b)() }\n", "(a.b)", "a.b"),
    Edit("a.php::f", "<?php function f() { return (HOOK)(); }\n", "(HOOK)", "HOOK"),
    Edit("a.cc::f", "decltype(auto) f() { return (x); }\n", "(x)", "x"),
    Edit("a.c::f", "int f() { return a - (b - c); }\n", "(b - c)", "b - c"),
    Edit("a.js::holes", "const holes = [,,]\n", ",,", ","),
    Edit("a.cs::A.grid", "class A { int[,,] grid; }\n", ",,", ","),
    Edit("a.rb::f", "def f\n  each { |a,| p a }\nend\n", "a,", "a"),
    Edit("a.go::f", "package a\nfunc f() { switch g(); { default: } }\n", "();", "()"),
    Edit("a.go::T", "package a\ntype T chan (<-chan int)\n", "(<-chan int)", "<-chan int"),
    Edit("a.go::f", "package a\nfunc f() { x := (<-chan int)(c) }\n", "(<-chan int)", "<-chan int"),
    Edit("a.cs::A.F", "class A { Foo F() => (Foo)(-b); }\n", "(-b)", "-b"),
    Edit("a.kt::f", "fun f() {\n  val x = (a\n    + b)\n}\n", "(a\n    + b)", "a\n    + b"),
    Edit("a.kt::x", "val x = (a\n  + b)\n", "(a\n  + b)", "a\n  + b"),
    Edit("a.md", "```js\n{\n  for (a;b;c) f()\n}\n```\n", "a;b", "a b"),
    Edit("a.md", "```js\n{\n  if (a); f()\n}\n```\n", ";", ""),
    # Literals.
    Edit("a.py::s", 's = "\\0" "1"\n', '" "', ""),
    Edit("a.py::s", "s = '\\1' '1'\n", "' '", ""),
    Edit("a.py::s", "s = b'\\1' b'1'\n", "' b'", ""),
    Edit("a.js::s", 'const s = css`content: "it\'s";`\n', "'", '"'),
    Edit("a.js::s", 'const s = css`content: "${a} it\'s";`\n', "'", '"'),
    Edit("a.js::s", "const s = String.raw`\\'`\n", "\\'", "'"),
    Edit("a.php::f", '<?php function f() { return "\\\'"; }\n', "\\'", "'"),
    Edit("a.cs::A.fee", "class A { decimal fee = 1.50m; }\n", "1.50", "1.5"),
    Edit("a.cc::size", "auto size = 1_M;\n", "_M", "_m"),
    Edit("a.java::A.s", 'class A { String s = "a" + "b".trim(); }\n', '" + "', ""),
    Edit("a.sql::v", "create view v as select a from Fees;\n", "Fees", "fees"),
    Edit(
        "a.go::Example", "package a\nfunc Example() {\n\tp()\n\t// Output:\n\t// 1\n}\n", "1", "2"
    ),
    Edit("a.py:3", 'text = (\n    "one"\n    "two"\n)\n', "two", "six"),
    # What several declarators share.
    Edit("a.c::LOW", "static const int LOW = 1, HIGH = 2;\n", "int", "long"),
    Edit("a.c::HIGH", "static const int LOW = 1, HIGH = 2;\n", "static ", ""),
    Edit("a.c::f", "static\n\nint f(void) {}\n", "static", "extern"),
    Edit("a.c::point", "struct s { int x; } point;\n", "int x", "long x"),
    Edit("a.c::point_t", "typedef struct s { int x; } point_t;\n", "int x", "long x"),
    Edit("a.js::low", "const low = 1, high = 2\n", "const", "let"),
    Edit("a.ts::high", "export const low = 1, high = 2\n", "export ", ""),
    Edit("a.java::A.b", "class A { static int a = 1, b = 2; }\n", "static", "final"),
    Edit("a.cs::A.b", "class A { static int a = 1, b = 2; }\n", "int", "long"),
    Edit("a.cs::A.b", "class A { static int a = 1, b = 2; }\n", "static", "const"),
    Edit("a.php::A.B", "<?php class A { public const A = 1, B = 2; }\n", "public", "private"),
    Edit("a.go::b", "package a\nvar a, b int = 1, 2\n", "2", "3"),
    Edit("a.go::b", "package a\nvar a, b int = 1, 2\n", "a, b", "b, a"),
    Edit("a.go::S.b", "package a\ntype S struct { a, b int }\n", "int", "uint"),
    Edit("a.go::B", "package a\nconst (\n\tA = 1\n\tB = 2\n)\n", "const", "var"),
    # Values that follow from a place.
    Edit("a.go::B", "package a\nconst (\n\tA Kind = iota\n\tB\n)\n", "Kind", "Sort"),
    Edit("a.cs::E.B", "enum E { A, B }\n", "A,", "A, Z,"),
    Edit("a.rs::E.B", "enum E { A = 1, B }\n", "1", "5"),
    Edit("a.rs::Level.High", "enum Level { Low, High }\n", "Low, High", "High, Low"),
    Edit("a.java::Level.HIGH", "enum Level { LOW, HIGH }\n", "LOW, HIGH", "HIGH, LOW"),
    Edit("a.kt::Level.HIGH", "enum class Level { LOW, HIGH }\n", "LOW, HIGH", "HIGH, LOW"),
    Edit("a.py::Color.BLUE", COLORS, "    RED = auto()\n", ""),
    Edit("a.py::Color.BLUE", COLORS, "RED = auto()", "RED = 5"),
    Edit("a.py::E.B", "class E(Enum):\n    A = 1\n    B = enum.auto()\n", "1", "5"),
    # Labels, modifiers and conditions.
    Edit("a.rb::A.pay", RUBY, "def pay", "private def pay"),
    Edit("a.rb::A.pay", RUBY, "  def other", "  private\n  def other"),
    Edit("a.rb::A.pay", RUBY, "  end\nend", "  end\n  private :other, :pay\nend"),
    Edit(
        "a.rb::A.pay",
        "class A\n  def pay; end\nend\n",
        "def pay; end",
        "class << self\ndef pay; end\nend",
    ),
    Edit("a.cc::A.pay", CPP, "public", "private"),
    Edit("a.cc::A.pay", "struct A { int pay(); };\n", "struct", "class"),
    Edit("a.cc::pay", 'extern "C" {\nint pay();\n}\n', '"C"', '"C++"'),
    Edit("a.c::pay", "API_PUBLIC\nint\npay(void) { return 1; }\n", "PUBLIC", "HIDDEN"),
    Edit("a.c::pay", "#ifdef A\n#else\nint pay(void) { return 1; }\n#endif\n", "ifdef", "ifndef"),
    Edit("a.cs::A.pay", BRANCHES, "FAST", "SLOW"),
    Edit("a.cs::A.pay", BRANCHES, "2", "3"),
    Edit("a.cs::A", BRANCHES, "FAST", "SLOW"),
    Edit("a.rs::A.pay", RUST, "Send", "Sync"),
    Edit("a.rs::A.pay", RUST, "Bill for ", ""),
    Edit("a.rs::m.pay", "#[cfg(unix)]\nmod m {\n    fn pay() {}\n}\n", "unix", "windows"),
    Edit("a.rs::pay", "cfg_io! {\n    fn pay() {}\n}\n", "cfg_io", "cfg_net"),
    # Documents and data.
    Edit("a.md#retry", "# Retry\n\nRetry *only* once.\n", "*only*", "**only**"),
    Edit("a.md#retry", "# Retry\n\n- a\n  - b\n", "  - b", "- b"),
    Edit("a.md#retry", "# Retry\n\n[a](b)\n", "(b)", "(c)"),
    Edit("a.md#retry", "# Retry\n\n3. a\n", "3", "4"),
    Edit("a.md#retry", "# Retry\n\n| a |\n|---|\n| b | c |\n", "c", "d"),
    Edit("a.md#retry", "# Retry\n\n```js\nf() // twice\n```\n", "twice", "once"),
    Edit("a.md:4", "# Retry\n\nRun `a\nb` twice\nnow.\n", "twice", "once"),
    Edit("a.yml", "a: no\n", "no", "'no'"),
    Edit("a.yml", "a:\n  b: 1\n  c: 2\n", "  c", "c"),
    Edit("a.yml:3", "a:\n  b: 1\n  c: 2\n", "  c", "c"),
    Edit("a.yml", "run: |\n  # one\n  go\n", "one", "two"),
    Edit("a.yml:4", "run: >\n  one\n  two\n  three\n", "three", "four"),
]


@pytest.mark.parametrize("edit", EDITS, ids=str)
def test_the_note_is_flagged(repo, edit):
    assert state_after(repo, edit) in ("uncommitted", "gone")


@pytest.mark.parametrize(
    "edit",
    [
        Edit("a.py::f", "def f(a):\n    return g(a)\n", "g(a)", "g(a, = )"),
        Edit("a.js::f", "function f(a) { if (a) { g() } }\n", "(a) { g", "(a { g"),
        Edit("a.c::f", "int f(int a) { return g(a); }\n", "g(a)", "g(a"),
        Edit("a.yml", "a: [1]\n", "]", ""),
    ],
    ids=str,
)
def test_code_that_no_longer_parses_is_unknown(repo, edit):
    assert state_after(repo, edit) == "unknown"


@pytest.mark.parametrize(
    "edit",
    [
        Edit("a.py::f", "def f(a):\n    return g(1, = )\n", "1", "2"),
        Edit("a.c::f", "int f(int a) { g(a); }\n", "g(a);", "EACH(a, in list) g(a);"),
        Edit("a.yml", "a: {{ one }}: [\n", "one", "two"),
    ],
    ids=str,
)
def test_code_that_the_grammar_cannot_read_anyway_is_still_flagged(repo, edit):
    assert state_after(repo, edit) == "uncommitted"
