"""A change inside a function is that function's, and a common name alone is only counted."""

import pytest

STRANGERS = {f"lib/other{n}.js": f"export function stop{n}(x) {{ x.close(); }}\n" for n in range(4)}
STRANGE_TESTS = {f"test/other{n}.test.js": "test('x', (x) => { x.close(); });\n" for n in range(3)}
SERVER = """
    export function serve(listen) {
      return listen({
        close: () => { return 1; },
      });
    }
"""
MAIN = "import { serve } from './server.js';\nexport function main() { serve(); }\n"
MAIN_TEST = "import { main } from '../lib/main.js';\ntest('main', () => { main(); });\n"


def commit_each(repo, files):
    """A commit for each file, so that none has changed with another. The last ones edit no test."""
    for path, text in files.items():
        repo.commit("Add", {path: text})
    for number in range(3):
        repo.commit("Count", {"count.txt": str(number)})


@pytest.fixture
def server(repo):
    own = {"lib/server.js": SERVER, "lib/main.js": MAIN, "test/start.test.js": MAIN_TEST}
    commit_each(repo, STRANGERS | STRANGE_TESTS | own)
    return repo


def test_a_change_to_an_inline_handler_is_a_change_to_the_function_around_it(server):
    server.write({"lib/server.js": SERVER.replace("1", "2")})
    brief = server.memory.brief(diff=True)
    assert [(hit.symbol, hit.via) for hit in brief.symbols] == [("serve", "changed in close")]
    assert [(each.ref, *each.reasons) for each in brief.blast] == [
        ("lib/main.js::main", "calls serve")
    ]
    assert [each.path for each in brief.tests] == ["test/start.test.js"]
    assert brief.guesses == {"lib/server.js::serve.close": 7}
    assert "not listed: 7 calls" in server.run("brief", "--diff").stdout
    assert "Not listed: 7" in server.run("brief", "--diff", "--format", "md").stdout


def test_the_impact_of_an_inline_handler_has_the_callers_of_the_function_around_it(server):
    impact = server.memory.impact(["lib/server.js:3"])
    assert [each.path for each in impact.files] == ["lib/main.js", "test/start.test.js"]
    assert impact.files[0].reasons == ("main calls serve, which holds it",)
    assert impact.totals["guesses"] == 7
    for command in ("impact", "brief"):
        text = server.run(command, "serve.close").stdout
        assert "`callers lib/server.js::serve.close --guesses`" in text
        assert "other" not in text


def test_callers_counts_the_matches_of_a_common_name_and_lists_them_when_asked(server):
    found = server.memory.callers("serve.close")
    assert (found.callers, found.totals["guesses"], found.unresolved) == ((), 7, 7)
    assert "not listed: 7" in server.run("callers", "serve.close").stdout
    listed = server.json("callers", "serve.close", "--guesses")["callers"]
    assert {each["path"] for each in listed} == {*STRANGERS, *STRANGE_TESTS}


NESTED = {
    "py": (
        "def outer():\n    class Local:\n        def close(self): return 1\n    return Local\n",
        "from a import outer\ndef user(): outer()\n",
    ),
    "ts": (
        "export const outer = memo(() => {\n  function close() { return 1; }\n});\n",
        "import { outer } from './a';\nfunction user() { outer(); }\n",
    ),
    "java": (
        "class A { static Object outer() {\n  return new Closeable() {\n"
        "    public void close() { log(1); }\n  };\n} }\n",
        "class B { void user() { A.outer(); } }\n",
    ),
    "kt": (
        "fun outer() {\n    fun close(): Int {\n        return 1\n    }\n}\n",
        "fun user() {\n    outer()\n}\n",
    ),
    "cs": (
        "class A { public static void outer() {\n  int Close() { return 1; }\n} }\n",
        "class B { void user() { A.outer(); } }\n",
    ),
    "php": (
        "<?php\nfunction outer() {\n  return new class { function close() { return 1; } };\n}\n",
        "<?php\nfunction user() { outer(); }\n",
    ),
    "go": (
        "package p\nfunc outer() {\n\tclose := func() int { return 1 }\n\tclose()\n}\n",
        "package p\nfunc user() { outer() }\n",
    ),
    "rb": ("def outer\n  def close\n    1\n  end\nend\n", "def user\n  outer\nend\n"),
}


@pytest.mark.parametrize("suffix", NESTED)
def test_a_change_to_a_nested_definition_names_the_callers_of_its_function(repo, suffix):
    nested, user = NESTED[suffix]
    repo.commit("Start", {f"a.{suffix}": nested, f"b.{suffix}": user})
    repo.write({f"a.{suffix}": nested.replace("1", "2")})
    brief = repo.memory.brief(diff=True)
    assert [hit.symbol.rpartition(".")[2] for hit in brief.symbols] == ["outer"]
    assert [each.path for each in brief.blast] == [f"b.{suffix}"]


def test_a_method_of_a_prototype_is_not_inside_its_constructor(repo):
    code = "function Reply() {}\nReply.prototype.flush = function () { return 1; };\nnew Reply();\n"
    repo.commit("Start", {"reply.js": code})
    repo.write({"reply.js": code.replace("1", "2")})
    brief = repo.memory.brief(diff=True)
    assert ([hit.symbol for hit in brief.symbols], brief.blast) == (["Reply.flush"], ())


def test_a_call_in_an_inline_handler_leads_on_to_the_callers_of_its_function(repo):
    server = "function tidy() {}\n" + SERVER.replace("return 1", "tidy()")
    repo.write({"lib/server.js": server, "lib/main.js": MAIN})
    found = repo.memory.callers("tidy", depth=2).callers
    assert [each.symbol for each in found] == ["serve.close", "main"]


def test_a_rare_name_or_a_receiver_named_after_the_type_is_more_than_a_guess(repo):
    repo.write(
        {
            "ledger.py": "class Ledger:\n    def close(self): ...\n    def close_year(self): ...\n",
            "use.py": """
                def a(x): x.close()
                def b(x): x.close_year()
                def c(x): x.old_ledger.dated(1).close()
            """,
        }
    )
    assert [each.symbol for each in repo.memory.callers("Ledger.close").callers] == ["c"]
    assert [each.symbol for each in repo.memory.callers("Ledger.close_year").callers] == ["b"]
    callees = repo.memory.callees("use.py")
    assert ([each.line for each in callees.callees], callees.totals["guesses"]) == ([2, 3], 1)


def test_a_name_is_common_if_many_types_have_it_or_it_is_one_much_called_word(repo):
    kinds = "".join(f"class K{n}:\n    def from_config(self): ...\n" for n in range(4))
    calls = "def use(x):\n    x.from_config()\n" + "    x.polish()\n" * 6
    repo.write({"kinds.py": kinds + "    def polish(self): ...\n", "use.py": calls})
    assert repo.memory.callers("K0.from_config").totals["guesses"] == 1
    assert repo.memory.callers("K3.polish").totals["guesses"] == 6


def test_removing_a_handler_with_a_common_name_counts_the_files_that_have_the_name(server):
    server.write({"lib/server.js": SERVER.replace("close: () => { return 1; },", "")})
    brief = server.memory.brief(diff=True)
    assert [each.ref for each in brief.blast] == ["lib/main.js::main"]
    assert any(warning.startswith("7 files have") for warning in brief.warnings)
