import pytest

CLIENT = """
    DEFAULT_TIMEOUT = 30


    class Client:
        def send(self, request, verify=True):
            reply = self.pool.open(request.url, request.body)
            return reply.read(request.size)


    class Socket:
        def send(self, data):
            return len(data)
"""


def outdated(repo):
    return {hit.ref: hit.via for hit in repo.memory.brief(diff=True).documents}


def test_a_brief_has_the_passages_that_name_the_symbol_and_no_namesakes(repo):
    manual = """
        # Sending

        `Client.send` blocks.

        # Sockets

        `Socket.send` does not, and we send data with it.

        # Replies

        A Client gives a reply from `send()`.
    """
    changes = "# 1.0\n\nAdd `Client.send`.\n"
    repo.commit("Start", {"net/client.py": CLIENT, "manual.md": manual, "CHANGES.md": changes})
    found = repo.memory.brief(["Client.send"]).documents
    assert [hit.ref for hit in found] == ["manual.md#sending", "manual.md#replies", "CHANGES.md#10"]
    assert (found[0].snippet_line, found[0].snippet) == (3, "`Client.send` blocks.")
    assert repo.memory.brief(["Client.send"], limit=1).totals["documents"] == 3
    assert "manual.md#sending" in repo.run("brief", "Client.send").stdout


def test_a_files_brief_has_what_names_the_file_and_then_its_symbols(repo):
    files = {
        "net/client.py": CLIENT,
        "web/client.py": "",
        "docs/a.md": "Use a `Socket`.\n",
        "docs/b.md": "See [the code](../net/client.py).\n",
        "docs/c.md": "Import `net.client`.\n",
        "docs/d.md": "Not `web/client.py`, nor any client.\n",
    }
    repo.commit("Start", files)
    found = repo.memory.brief(["net/client.py"]).documents
    assert [hit.path for hit in found] == ["docs/b.md", "docs/c.md", "docs/a.md"]


def test_a_change_lists_what_names_a_renamed_symbol_a_parameter_or_a_file(repo):
    files = {
        "net/client.py": CLIENT,
        "net/pool.py": "",
        "a.md": "`Socket.send` counts bytes.\n",
        "b.md": "Pass `verify=False` to `Client.send`.\n",
        "c.md": "The pool is in `net/pool.py`.\n",
        "d.md": "We verify all. `Client.send` blocks.\n",
        "CHANGELOG.md": "Add `Socket.send`.\n",
    }
    repo.commit("Start", files)
    changed = CLIENT.replace(", verify=True", "").replace("send(self, data", "write(self, data")
    repo.write({"net/client.py": changed, "net/pool.py": None})
    assert outdated(repo) == {
        "a.md": "names Socket.send, which is now Socket.write",
        "b.md": "names verify, which Client.send no longer takes",
        "c.md": "names net/pool.py, which is gone",
    }
    assert "net/pool.py, which is gone" in repo.run("brief", "--diff", "--format", "md").stdout


def test_a_change_lists_what_names_a_removed_flag_or_key(repo):
    files = {
        "cli.py": 'FLAGS = ["--dry-run", "--force"]\n',
        "defaults.yaml": "cache-size: 5\nlog-level: info\n",
        "a.md": "Try `--dry-run` first.\n",
        "b.md": "Raise `cache-size`.\n",
        "c.md": "Use `--force`, with `log-level`.\n",
    }
    repo.commit("Start", files)
    repo.write({"cli.py": 'FLAGS = ["--force"]\n', "defaults.yaml": "log-level: info\n"})
    assert list(outdated(repo)) == ["a.md", "b.md"]


def test_a_changed_default_lists_each_statement_of_it_and_the_instruction_about_it(repo):
    manual = """
        # Requests

        A request times out after 30 seconds: that is the default timeout.

        # Settings

        | Name | Value |
        |---|---|
        | `DEFAULT_TIMEOUT` | 30 |

        # Prices

        A plan costs 30 euros, whatever you use.
    """
    agents = "Be brief.\n\nWhen you change the default timeout, revise the manual.\n"
    repo.commit("Start", {"net/client.py": CLIENT, "manual.md": manual, "AGENTS.md": agents})
    repo.write({"net/client.py": CLIENT.replace("30", "45")})
    assert outdated(repo) == {
        "AGENTS.md": "says what to do when DEFAULT_TIMEOUT changes",
        "manual.md#requests": "states 30, and DEFAULT_TIMEOUT is now 45",
        "manual.md#settings": "states 30, and DEFAULT_TIMEOUT is now 45",
    }
    repo.write({"manual.md": manual.replace("30", "45")})
    assert list(outdated(repo)) == ["AGENTS.md"]


def test_a_literal_inside_a_function_is_no_setting(repo):
    code = 'def draw(box):\n    box.margin = 12\n    box.label = ""\n'
    repo.commit("Start", {"a.py": code, "AGENTS.md": "The margin is 12. Keep the label.\n"})
    repo.write({"a.py": code.replace("12", "14").replace('""', '"new"')})
    assert outdated(repo) == {}


@pytest.mark.parametrize(
    ("path", "code", "old", "new", "statement"),
    [
        ("a.py", "def get(url, retries=X):\n    pass\n", "3", "5", "It retries three times."),
        ("a.py", 'option(\n    "--port",\n    default=X,\n)\n', "8001", "80", "The port is 8001."),
        (
            "a.py",
            'import os\nx = os.getenv("LOG_LEVEL", X)\n',
            '"info"',
            '"warn"',
            "`LOG_LEVEL`: info",
        ),
        ("a.ts", "const idleTimeoutMs: number = X;\n", "30_000", "5", "The idle timeout is 30s."),
        ("a.js", "const o = {\n  strictMode: X,\n};\n", "true", "false", "`strictMode` is `true`."),
        ("a.go", "package a\n\nconst MaxConns = X\n", "10000", "1", "MaxConns is 10,000."),
        ("a.rs", "const MODEL: &str = X;\n", '"tiny-v2"', '"big-v3"', "We ship with tiny-v2."),
        ("a.c", "#define BUFFER_SIZE X\n", "4096", "1", "The buffer's size is 4 KB."),
        ("A.java", "class A {\n  Mode mode = Mode.X;\n}\n", "FAST", "SAFE", "The mode is `FAST`."),
        ("a.yaml", "log_format: X\n", "plain", "json", "# `log_format`\n\nDefault: `plain`"),
    ],
)
def test_an_old_value_is_found_in_any_language_and_wording(repo, path, code, old, new, statement):
    other = f"The sky has {old} stars.\n".replace("tiny-v2", "many")
    repo.commit("Start", {path: code.replace("X", old), "a.md": statement, "other.md": other})
    repo.write({path: code.replace("X", new)})
    assert [hit.path for hit in repo.memory.brief(diff=True).documents] == ["a.md"]
