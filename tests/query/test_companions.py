"""What a commit wrote along with some code."""

import os
from contextlib import closing

import pytest

from whydb.query.why.companions import written_along
from whydb.session.connections import Connections
from whydb.session.context import RequestContext
from whydb.session.session import Session
from whydb.sources import checkout
from whydb.sources.git.command import Git

WORDS = ["wait", "replica_lag", "30"]
CODE = "def wait():\n    return replica_lag + 30\n"
CHANGES = "Changes\n=======\n\n{}- Drop the old importer.\n"
ENTRY = "- Allow for `replica_lag`, since reads\n  were stale.\n"


def companions(repo, sha, path="net.py", words=WORDS):
    def ask(reader):
        hits = written_along(reader, reader.index.history.with_sha(sha), path=path, words=words)
        return {hit.kind: hit for hit in hits}

    found = checkout.at(repo.root, os.environ)
    with closing(Connections(found)) as connections:
        context = RequestContext(cwd=repo.root, environment=os.environ)
        return Session(connections, found, context).read(ask)


def test_the_entry_the_test_and_the_passage(repo):
    repo.commit("Start", {"CHANGES.rst": CHANGES.format(""), "net.py": "def wait():\n    pass\n"})
    files = {
        "net.py": CODE,
        "CHANGES.rst": CHANGES.format(ENTRY),
        "docs/net.md": "# Net\n\nIt is short. A read waits for the\n`replica_lag` to pass.\n",
        "tests/test_net.py": "def test_a():\n    a()\n\ndef test_lag():\n    wait(replica_lag)\n",
    }
    sha = repo.commit("Read later", files)
    repo.git("mv", "CHANGES.rst", "NEWS.rst")
    repo.commit("Go on", {"NEWS.rst": CHANGES.format(f"- A later entry.\n{ENTRY}")})
    found = companions(repo, sha)
    assert {kind: (hit.ref, hit.snippet) for kind, hit in found.items()} == {
        "changelog": ("NEWS.rst:5-6", "Allow for `replica_lag`, since reads were stale."),
        "test": ("tests/test_net.py::test_lag", "wait(replica_lag)"),
        "manual": ("docs/net.md:3-4", "A read waits for the `replica_lag` to pass."),
    }
    for hit in found.values():
        assert hit.via == f"written by commit:{sha[:10]}"
        assert "replica_lag" in repo.memory.get(hit.ref).items[0].content


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (".changeset/red-fox.md", '---\n"net": patch\n---\n\nReads are no longer stale.\n'),
        ("changelog/12.bugfix.rst", "Reads are no longer stale.\n"),
        ("newsfragments/12.bugfix", "Reads are no longer stale.\n"),
        ("ChangeLog", "2020-01-01  Ann  <ann@example.com>\n\n\t* Reads are no longer stale.\n"),
        ("docs/release-notes.md", "## Next one to come\n\n* Reads are no longer stale.\n"),
    ],
)
def test_an_entry_that_is_gone_leads_to_its_commit(repo, path, text):
    sha = repo.commit("Fix it", {"net.py": CODE, path: text.encode()})
    repo.commit("Release", {path: None})
    (hit,) = companions(repo, sha).values()
    assert (hit.kind, hit.ref) == ("changelog", f"commit:{sha[:10]}")
    assert hit.snippet == "Reads are no longer stale."


@pytest.mark.parametrize(
    ("path", "text", "name"),
    [
        ("net_test.go", "package n\nfunc TestLag(t *testing.T) {\n\tf(X)\n}\n", "TestLag"),
        (
            "net.test.ts",
            "describe('n', () => {\n  it('lags', () => {\n    f(X)\n  })\n})\n",
            "lags",
        ),
        ("spec/net_spec.rb", 'it "lags a bit" do\n  f(X)\nend\n', "lags a bit"),
        ("NetTest.java", "class NetTest {\n @Test\n void lags() {\n  f(X);\n }\n}\n", "lags"),
        ("NetTest.kt", "class NetTest {\n @Test fun `it lags`() {\n  f(X)\n }\n}\n", "it lags"),
        ("NetTests.cs", "class T {\n [Fact]\n public void Lags()\n {\n  F(X);\n }\n}\n", "Lags"),
        ("NetTest.php", "<?php\nclass T {\n function testLag() {\n  f(X);\n }\n}\n", "testLag"),
        ("net_test.cc", "TEST(Net, Lags) {\n  f(X);\n}\n", "Lags"),
        ("test/net.c", "static void test_lag(void) {\n  f(X);\n}\n", "test_lag"),
        ("test/net.sh", "test_lag() {\n  f X\n}\n", "test_lag"),
        ("net.rs", "fn wait() {}\nmod tests {\n #[test]\n fn lags() {\n  f(X);\n }\n}\n", "lags"),
    ],
)
def test_a_changed_test_is_named(repo, path, text, name):
    repo.commit("Start", {path: text})
    sha = repo.commit("Fix it", {path: text.replace("X", "replica_lag")})
    hit = companions(repo, sha, path="net.rs")["test"]
    assert (hit.title, hit.path) == (name, path)
    assert "replica_lag" in repo.memory.get(hit.ref).items[0].content


def test_a_line_far_below_its_tests_name_is_placed_by_todays_file(repo):
    long = "def test_long():\n" + "".join(f"    step({n})\n" for n in range(60))
    repo.commit("Start", {"test_net.py": long})
    sha = repo.commit("Fix it", {"net.py": CODE, "test_net.py": f"{long}    f(replica_lag)\n"})
    assert companions(repo, sha)["test"].ref == "test_net.py::test_long"


def test_a_large_commit_gives_only_what_shares_distinctive_words(repo):
    files = {f"m{n}.py": f"def f{n}():\n    wait()\n" for n in range(12)} | {
        "net.py": CODE,
        "CHANGES.rst": CHANGES.format(ENTRY),
        "README.md": "You must wait for the installer to end.\n",
        "tests/test_m.py": "def test_m():\n    wait()\n",
    }
    found = companions(repo, repo.commit("Many things", files))
    assert list(found) == ["changelog"] and "replica_lag" in found["changelog"].snippet


def test_text_that_was_only_laid_out_anew_is_no_companion(repo):
    test = "def test_lag():\n    wait('replica_lag')\n"
    repo.commit("Start", {"CHANGES.rst": CHANGES.format(ENTRY), "test_net.py": test})
    rewrapped = CHANGES.format(ENTRY.replace("\n ", ""))
    files = {"net.py": CODE, "CHANGES.rst": rewrapped, "test_net.py": test.replace("'", '"')}
    assert not companions(repo, repo.commit("Format", files))


def test_the_asked_file_and_excluded_ones_are_left_out_without_running_git(repo, monkeypatch):
    files = {".whydb/config.toml": '[index]\nexclude = ["NEWS"]\n', "NEWS": ENTRY}
    sha = repo.commit("Start", files | {"CHANGES.rst": ENTRY, "net.py": CODE})
    repo.memory.status()
    monkeypatch.delattr(Git, "stream")
    assert not companions(repo, sha, path="CHANGES.rst")
