"""What real formatters write, and other edits that leave pinned code as it was."""

import pytest
from edits import Edit, rewrite, state_after

SIGNATURES = """\
export interface Query<TDef> {
  <TData>(input: TDef): Result<TData>;
  // With options.
  <TData extends Row>(input: TDef, options: Options): Result<TData>;
}

export function create<TRouter>(hooks: Hooks<TRouter>) {
  return flat(hooks);
}
"""
BY_NUMBER = "int send(int n) { return submit(n, 3); }\n"
BY_NAME = "int send(Name s) { return send(parse(s)); }\n"

CLANG_FORMAT = [
    Edit(
        "a.c::first", "int x;\n\nHANDLE first(DATA *d)\n{\n  return d;\n}\n", "E first", "E\nfirst"
    ),
    Edit("a.h::next", "int x;\nBUFFER_STATE next(FILE *file);\n", "E next", "E\nnext"),
    Edit("a.h::A.n", "struct A {\n  int n GUARDED_BY(mutex);\n};\n", "BY(", "BY ("),
    Edit("a.h::A.A", "LIB_INLINE A::A(int n) LIB_NOEXCEPT : n_(n) {}\n", " ", "\n"),
    Edit("a.c::f", 'void f() { say("late fee"); }\n', "late ", 'late "\n"'),
    Edit("a.cc::rows", "vector<vector<int>> rows;\n", ">>", "> >"),
    Edit("a.h::MAX", "#define MAX(a, b) ((a)>(b)?(a):(b))\n", " ((a)>", " \\\n  ((a) > "),
    Edit("a.java::A.f", 'class A { void f() { say(n + "late fee"); } }\n', "late ", 'late " + "'),
    Edit("a.java::A.f", 'class A { int f() { return "a b".size(); } }\n', '"a b"', '("a " + "b")'),
    Edit("a.cs::A", "class A {\n#if X\n  int a;\n#else\n  int b=1;\n#endif\n}\n", "=", " = "),
]
RUSTFMT = [
    Edit("a.rs::m.f", "mod m {\n    cfg_io! {\n        fn f() {}\n    }\n}\n", "    ", "\t"),
    Edit("a.rs::f", "fn f() { assert!(all(|x| x.ok())); }\n", "x.ok()", "{\n x.ok()\n }"),
    Edit("a.rs::f", "fn f() { m!(match a { A => b(), _ => c }) }\n", "A => b(),", "| A => { b() }"),
    Edit("a.rs::f", "fn f() { match a { A | B => 1 } }\n", "A |", "| A |"),
    rewrite(
        "a.rs::m",
        "mod m { use b::{y, X}; #[cfg(unix)] use a; fn f() {} }\n",
        "mod m { #[cfg(unix)] use a; use b::{X, y}; fn f() {} }\n",
    ),
]
PRETTIER = [
    Edit("a.ts::Query", SIGNATURES, ";", ""),
    Edit("a.ts::create", SIGNATURES, ";", ""),
    Edit("a.js::r", "const r = /a/mig\n", "mig", "gim"),
    Edit("a.js::n", "const n = 5.\n", "5.", "5"),
    Edit("a.js::s", "const s = css`\n  top: ${a+1};\n`\n", "  top: ${a+1}", "\ttop: ${a + 1}"),
    Edit("a.js::s", "const s = css`/* It's */ a: 'b' '${c}' '${d} e';`\n", "'b' '", '"b"\n\''),
    Edit("a.js::s", "const s = css`a: 'b' '${c}' '${d}${e} f';`\n", "'", '"'),
    Edit("a.md", "```js\n{\n  f(() => {\n    g() // Why.\n  })\n}\n```\n", "g()", "g();"),
    Edit("a.md", "```js\n{\n  for (a;b;c) f()\n}\n```\n", ";", ";\n"),
    Edit("a.jsx::Hi", "const Hi = () => <p>a <b>c</b></p>\n", "a <", '\n  a{" "}\n  <'),
    rewrite(
        "a.md#retry",
        "Retry\n=====\n\n* Retry *only*, __now__, a_b * c.\n\n1) a\n1) b\n\n***\n\na|b\n-|-\n1|2\n",
        "# Retry\n\n- Retry _only_,\n  **now**, a_b \\* c.\n\n1. a\n2. b\n\n---\n\n"
        "| a   | b   |\n| --- | --- |\n| 1   | 2   |\n",
    ),
    rewrite(
        "a.md",
        "---\ntitle: 'A'\n---\n~~~js\nf( 'a' ) // b\n~~~\n\n```json\n{\"a\":1}\n```\n",
        '---\ntitle: "A"\n---\n\n```js\nf("a"); // b\n```\n\n```json\n{ "a": 1 }\n```\n',
    ),
    Edit("a.md", '```jsonc\n{ "a": 1 // Why.\n}\n```\n', "1", "1,"),
    rewrite(
        "a.yml",
        "a: 'x'   # Why.\nb:\n- [1,2]\nc: one two\nd: |\n    go\n",
        'a: "x" # Why.\nb:\n  - [\n      1,\n      2,\n    ]\nc:\n  one\n  two\nd: |\n  go\n',
    ),
]
OTHERS = [
    Edit("a.go", 'package a\nimport (\n"os"\n"io"\n)\n', '"os"\n"io"', '\t"io"\n\t"os"'),
    Edit("a.py::a.b", "a = b = True\n", " b ", " (\n    b\n) "),
    Edit("a.py::s", 's = "\\0" "a" r"\\1" "1"\n', '"a" r"\\1" "1"', '"a\\\\11"'),
    Edit("a.kt::f", "fun f() = (g(a, -1))\n", " -1", "\n  -1"),
    Edit("a.rst", "- one two\n\nthree four\n", "one two\n\nthree ", "one\n  two\n\nthree\n"),
    *(
        Edit(
            ref, f"class A {{\n{BY_NUMBER}{BY_NAME}}};\n", BY_NUMBER + BY_NAME, BY_NAME + BY_NUMBER
        )
        for ref in ("a.java::A.send", "a.cs::A.send", "a.cc::A.send")
    ),
    # What stands beside a definition, and does not govern it.
    Edit("a.c::HIGH", "int *LOW = 1, HIGH = 2;\n", "*LOW = 1", "LEAST = 0"),
    Edit("a.js::high", "const low = 1, high = 2\n", "1", "0"),
    Edit("a.h::f", "#ifndef A_H\n#define A_H\nint f(void);\n#endif\n", "A_H", "B_H"),
    Edit("a.cc::A.f", "class A { int f(); };\n", "int", "private: int"),
    Edit("a.rb::A.f", "class A\n  def f; end\n  def g; end\nend\n", "def g", "private\ndef g"),
    Edit("a.rs::E.B", "enum E { A, B }\n", "B", "B, Z"),
    Edit("a.rs::E.B", "enum E { A, B = 5 }\n", "A,", "A, Z,"),
    Edit("a.java::E.B", "enum E { A, B }\n", "A,", "Z, /* Why. */"),
    Edit("a.py::E.B", "class E(Enum):\n    A = auto()\n    B = auto()\n", "A", '"Why."\n    Z'),
    Edit("a.py::E.B", "class E(Enum):\n    A = 1\n    B = auto()\n", "auto()", "(\nauto()\n)"),
    Edit("a.py::E.B", "class E(StrEnum):\n    A = auto()\n    B = auto()\n", "A = auto()", ""),
    Edit("a.rs::A.pay", "impl A {\n    fn pay(&self) { self.bank.charge(1) }\n}\n", "A", "B"),
]


@pytest.mark.parametrize("edit", [*CLANG_FORMAT, *RUSTFMT, *PRETTIER, *OTHERS], ids=str)
def test_the_note_stays_fresh(repo, edit):
    assert state_after(repo, edit) == "fresh"


def test_overloads_that_are_tried_in_order_may_not_swap(repo):
    first, second = "function f(a: A): A;\n", "function f(a: B): B;\n"
    edit = rewrite("a.ts::f", first + second, second + first)
    assert state_after(repo, edit) == "uncommitted"


def test_c_that_the_grammar_loses_sight_of_is_still_recognised(repo):
    text = "int fee(int days) { return days * 2; }\n"
    repo.commit("Start", {"a.c": text})
    repo.memory.stamp("Fee", pins=["fee"])
    for body, state in ((text, "fresh"), (text.replace("2", "3"), "unknown")):
        repo.write({"a.c": f"int table[] = {{\n\n{body}"})
        assert repo.memory.drift().notes[0].state == state
