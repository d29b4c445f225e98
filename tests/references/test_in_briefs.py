import pytest

from whydb.errors import InputError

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


def after_replacing(repo, path, code, old, new, documents):
    repo.commit("Start", {path: code.replace("X", old), **documents})
    repo.write({path: code.replace("X", new)})
    return outdated(repo)


@pytest.mark.parametrize(
    ("path", "code", "old", "new", "written", "told"),
    [
        ("a.py", "CACHE_TTL = X\n", "60 * 5", "60 * 10", "300 seconds", ("300", "600")),
        ("a.py", "CACHE_TTL = X\n", "30", "30 * 2", "30", ("30", "60")),
        ("a.py", "CACHE_TTL = X\n", "-1", "-2", "-1", ("-1", "-2")),
        ("a.py", "CACHE_TTL = X\n", "0.5", "1e-3", "0.5", ("0.5", "0.001")),
        ("a.py", "CACHE_TTL = X\n", '"a day"', '"a week"', "a day", ("a day", "a week")),
        ("a.py", "CACHE_TTL = X\n", "[2, 4]", "[2, 8]", "2 or 4", ("4", "[2, 8]")),
        ("a.py", "CACHE_TTL = X\n", "(2, 4)", "(2, 8)", "2 or 4", ("4", "(2, 8)")),
        ("a.py", "CACHE_TTL = X\n", "30", 'getenv("TTL", 60)', "30", ("30", "60")),
        ("a.php", "<?php return ['CACHE_TTL' => X];\n", "30", "60", "30", ("30", "60")),
        ("a.py", "CACHE_TTL = X\n", "30", "BASE * 2", "30", ("30", "BASE * 2")),
        ("a.c", "#define CACHE_TTL (X)\n", "4 * 1024", "1UL << 13", "4 KB", ("4096", "8192")),
        ("a.js", "const CACHE_TTL =\n  X;\n", "(1 + 1) * 3600", "60", "two hours", ("7200", "60")),
        ("a.go", "const CACHE_TTL = 5 * X\n", "time.Hour", "Day", "5 hours", ("5", "5 * Day")),
        ("a.yaml", "CACHE_TTL: X  # Why\n", "a day", "a week", "a day", ("a day", "a week")),
    ],
)
def test_whole_values_are_compared(repo, path, code, old, new, written, told):
    documents = {"a.md": f"`CACHE_TTL` is {written}.\n"}
    assert after_replacing(repo, path, code, old, new, documents) == {
        "a.md": f"states {told[0]}, and CACHE_TTL is now {told[1]}"
    }


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("300", "5 * 60"),
        ("300", "FIVE_MINUTES"),
        ("BASE * 300", "BASE * 200"),
        ("9 ** 9 ** 9", "1 / 0"),
        ("1  # Not 300", "1  # Not 200"),
        ("Field(5, le=300)", "Field(5, le=200)"),
        ("(\n    300\n    * BASE\n)", "(\n    200\n    * BASE\n)"),
        ("size > 300", "size > 200"),
    ],
)
def test_an_equal_or_computed_value_lists_nothing(repo, old, new):
    documents = {"a.md": "`CACHE_TTL` is 300.\n"}
    assert after_replacing(repo, "a.py", "CACHE_TTL = X\n", old, new, documents) == {}


def test_a_value_is_found_in_a_large_hunk(repo):
    table = "".join(f"ROW_{number} = X\n" for number in range(100, 600))
    documents = {"a.md": "`ROW_250` is 17.\n"}
    assert after_replacing(repo, "a.py", table, "17", "18", documents) == {
        "a.md": "states 17, and ROW_250 is now 18"
    }


OPTIONS = {
    "click.py": '@click.option(\n    "-p",\n    "--port",\n    default=X,\n    help="It is X",\n)\n'
    "def serve(port):\n    pass\n",
    "argparse.py": 'def main():\n    p.add_argument("-p", "--port", metavar="NUM",\n'
    "                   type=int, default=X)\n",
    "typer.py": "def run(\n  port: int = typer.Option(\n    X,\n  ),\n):\n  pass\n",
    "cobra.go": 'package a\n\nfunc run() {\n\tc.Flags().IntVarP(&n, "port", "p", X, "To")\n}\n',
    "flag.go": 'package a\n\nfunc main() {\n\tn := flag.Int("port", X, "Where to listen")\n}\n',
    "urfave.go": 'package a\n\nvar f = &cli.IntFlag{\n\tName: "port",\n\tValue: X,\n}\n',
    "derive.rs": "struct A {\n    #[arg(short, long, default_value_t = X)]\n    port: u16,\n}\n",
    "builder.rs": 'fn cli() {\n    Arg::new("n")\n        .long("port")\n'
    '        .default_value("X");\n}\n',
    "commander.js": "function run() {\n  app\n    .option('-d, --debug')\n"
    "    .option('-p, --port <n>', 'where to listen', X);\n}\n",
    "yargs.js": "yargs.option('port', {\n  type: 'number',\n  default: X,\n});\n",
    "thor.rb": "class A\n  option :port, type: :numeric, default: X\nend\n",
    "Picocli.java": 'class A {\n  @Option(names = {"--port"}, defaultValue = "X")\n  int n;\n}\n',
}


@pytest.mark.parametrize("path", OPTIONS)
def test_the_default_of_an_option_is_found_with_any_library(repo, path):
    documents = {"a.md": "It starts on port 8001.\n", "b.md": "We have 8001 users.\n"}
    found = after_replacing(repo, path, OPTIONS[path], "8001", "9001", documents)
    assert list(found) == ["a.md"]
    assert found["a.md"].replace("--", "") == "states 8001, and port is now 9001"


@pytest.mark.parametrize("path", sorted(set(OPTIONS) - {"typer.py"}))
def test_a_flag_counts_once_its_declaration_is_gone_though_the_word_is_left(repo, path):
    code = OPTIONS[path].replace("X", "1")
    left = {"ci.yml": "name: Test --port\n", "run.py": 'run(["serve", "--port"])\n'}
    repo.commit("Start", {path: code, "a.md": "Pass `--port`.\n", **left})
    repo.write({path: code.replace("port", "listen")})
    assert outdated(repo)["a.md"].startswith("names --port, which is ")


def test_a_flag_that_is_still_declared_or_was_only_used_lists_nothing(repo):
    option = 'option("--port")\n'
    files = {"a.py": option, "b.py": option, "c.py": 'run("--force")\n', "d.py": 'run("--force")\n'}
    repo.commit("Start", {**files, "a.md": "Pass `--port` and `--force`.\n"})
    repo.write({"a.py": "", "c.py": ""})
    assert outdated(repo) == {}


@pytest.mark.parametrize(
    ("suffix", "before", "after"),
    [
        ("py", 'option("--dry-run")\n', 'TABLE = {"--dry-run": False}\n'),
        ("rs", *["struct A {\n    #[arg(long)]\n    dry_run: bool,\n}\n"] * 2),
    ],
)
def test_nor_does_one_whose_declaration_moved(repo, suffix, before, after):
    repo.commit("Start", {f"a.{suffix}": before, f"b.{suffix}": "", "a.md": "Pass `--dry-run`.\n"})
    repo.write({f"a.{suffix}": "", f"b.{suffix}": after})
    assert outdated(repo) == {}


@pytest.mark.parametrize(
    "code",
    [
        'ALL = (\n    Setting("X", True),\n)\n',
        'DEFAULTS = {\n    "X": True,\n}\n',
        'default_config = {\n    "ui": {\n        "X": True,\n    },\n}\n',
    ],
)
def test_a_key_counts_once_its_declaration_is_gone_though_code_reads_it(repo, code):
    files = {"a.md": "Turn `show_hints` off.\n", "view.py": 'app.setting("show_hints")\n'}
    assert after_replacing(repo, "app.py", code, "show_hints", "show_tips", files) == {
        "a.md": "names show_hints, which is now show_tips"
    }


def test_in_a_list_of_settings_a_value_is_the_nearest_names_and_the_surest_comes_first(repo):
    listed = """
        max_rows      Rows that a query returns
                      (default=1000)
        time_limit    Time for the rows of a query
                      (default=1000)
    """
    documents = {
        "a.md": "A page has up to 1000 rows.\n",
        "b.md": listed,
        "c.md": '{\n  "time_limit": 1000,\n  "max_rows": 1000\n}\n',
        "d.md": "`max_rows` is small, and `time_limit` is 1000.\n",
        "e.md": "# max_rows\n\nYou get 1,000 at a time.\n",
    }
    code = 'Setting(\n    "max_rows",\n    X,\n    "Rows that a query returns",\n)\n'
    after_replacing(repo, "app.py", code, "1000", "500", documents)
    found = repo.memory.brief(diff=True).documents
    assert [(hit.path, hit.snippet_line, hit.lines) for hit in found] == [
        ("e.md", 3, None),
        ("b.md", 2, None),
        ("c.md", 3, None),
        ("a.md", 1, None),
    ]


def test_a_renamed_file_is_compared_with_what_it_was(repo):
    documents = {
        "a.md": "`DEFAULT_TIMEOUT` is 30.\n",
        "b.md": "See `net/client.py`.\n",
        "c.md": "Make a `client.Socket`.\n",
        "d.md": "Make a `Socket`.\n",
    }
    repo.commit("Start", {"net/client.py": CLIENT, **documents})
    repo.git("mv", "net/client.py", "net/agent.py")
    repo.write({"net/agent.py": CLIENT.replace("30", "45")})
    assert outdated(repo) == {
        "a.md": "states 30, and DEFAULT_TIMEOUT is now 45",
        "b.md": "names net/client.py, which is now net/agent.py",
        "c.md": "names Socket, which is now in net/agent.py",
    }


def test_a_file_that_changed_its_folder_keeps_its_short_names(repo):
    documents = {
        "a.md": "Make a `net.client.Socket`.\n",
        "b.md": "`client.py` has `client.Socket`.\n",
    }
    repo.commit("Start", {"net/client.py": CLIENT, **documents})
    repo.write({"net/client.py": None, "web/client.py": CLIENT})
    assert outdated(repo) == {"a.md": "names Socket, which is now in web/client.py"}


def test_a_renamed_method_with_namesakes_counts_after_a_variable_of_no_other_type(repo):
    method = "    def X(self, done):\n        return self.peer.notify(done, self.token)\n"
    namesake = method.replace("X", "report_progress")
    files = {
        "session.py": f"class ServerSession:\n{namesake}",
        "shared.py": f"class Context:\n{namesake}",
        "a.md": "Call `ctx.report_progress(1)`.\n",
        "b.md": "Call `job.report_progress(1)`.\n",
        "c.md": "Call `ctx.session.report_progress(1)`.\n",
        "d.md": "Call `ServerSession.report_progress`.\n",
    }
    code = f"class Context:\n{method}"
    found = after_replacing(repo, "context.py", code, "report_progress", "tell_progress", files)
    assert list(found) == ["a.md", "b.md"]


def test_translations_come_last(repo):
    paths = ["README.zh-CN.md", "docs/ja/a.md", "i18n/it/a.md", "manual.md"]
    documents = dict.fromkeys(paths, "`DEFAULT_TIMEOUT` = 30\n")
    found = after_replacing(repo, "a.py", "DEFAULT_TIMEOUT = X\n", "30", "45", documents)
    assert list(found) == ["manual.md", *paths[:3]]
    assert repo.memory.brief(["DEFAULT_TIMEOUT"]).documents[0].path == "manual.md"


def test_an_empty_revision_is_an_error(repo):
    repo.commit("Start", {"a.py": ""})
    with pytest.raises(InputError, match="no commit ''"):
        repo.memory.brief(since="")
