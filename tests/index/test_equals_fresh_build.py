"""After any run of edits, notes and git operations, the index equals one built from nothing."""

import os
import tempfile
from contextlib import closing, suppress
from pathlib import Path
from unittest import mock

import apsw
from builder import Repo
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

import whydb

PATHS = st.sampled_from(
    [
        "pay.py",
        "tax.py",
        "lib/tax.py",
        "lib/__init__.py",
        "a.md",
        "lib/AGENTS.md",
        "web/a.ts",
        "sub/rate.py",
    ]
)
TEXTS = st.sampled_from(
    [
        "def vat(x):\n    return x\n",
        'def vat(x):\n    """Tax."""\n    return x  # TODO: round\n',
        "def levy(x):\n    return x\n",
        "from tax import vat\n\ndef pay():\n    return vat(1)\n",
        "from lib import tax\nimport pay\n",
        "# Tax\n\nRound the vat.\n\n## Pay\n\nLater.\n",
        "---\npins: [vat]\n---\n# Tax\n",
        "",
    ]
)
REFS = st.sampled_from(
    ["vat", "pay", "rate", "tax.py", "tax.py::vat", "lib/tax.py::vat", "tax.py:1-2", "a.md#pay"]
)
PIN = "ref, p.state, now, p.path, symbol, line, end_line, p.reason"
FACTS = [
    "SELECT path, kind, language, role, blob, lines, round(importance, 6) FROM files",
    "SELECT path, name, kind, line, end_line, signature, summary FROM located_spans",
    "SELECT path, kind, title, line, end_line FROM located_passages",
    "SELECT path, s.name, line FROM sections s JOIN files ON id = file_id",
    """SELECT a.path, b.path FROM imports
       JOIN files a ON a.id = file_id JOIN files b ON b.id = target_id""",
    """SELECT path, is_rule, folder, globs, digest FROM instruction_files
       JOIN files ON id = file_id""",
    "SELECT sha, depth, subject, size FROM commits",
    """SELECT c.sha, m.sha FROM ancestry
       JOIN commits c ON c.id = commit_id LEFT JOIN commits m ON m.id = merged_by""",
    "SELECT sha, status, path, path_now FROM file_changes",
    "SELECT path, line, message FROM problems",
    "SELECT id, status, state, successor, failed FROM notes",
    f"SELECT n.id, {PIN} FROM pins p JOIN notes n ON key = note_key",
    f"SELECT f.path, {PIN} FROM document_pins p JOIN files f ON f.id = file_id",
    "SELECT n.id, type, target, e.path FROM edges e JOIN notes n ON key = note_key",
    "SELECT (SELECT count(*) FROM spans), (SELECT count(*) FROM passages)",
    *(f"SELECT * FROM {t}_vocabulary" for t in ("span", "file", "knowledge", "task", "commit")),
]


def facts(memory, cache):
    answers = [memory.drift().to_dict(), memory.search("vat tax pay", explain=True).to_dict()]
    with closing(apsw.Connection(str(next(cache.rglob("index.db"))))) as db:
        return answers, [sorted(db.execute(sql), key=repr) for sql in FACTS]


class Editing(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.repo = Repo(Path(self.folder.name) / "repo")
        self.submodule = Repo(self.repo.root / "sub")
        self.submodule.commit("Start", {"rate.py": "def rate():\n    return 20\n"})
        self.repo.git("submodule", "add", "./sub", "sub")
        files = {"tax.py": "def vat(x):\n    return x\n", "pay.py": "import tax\n"}
        self.repo.commit("Start with tax", files)
        self.repo.git("branch", "side")
        self.notes = [self.repo.memory.stamp("Round late", pins=["vat", "rate"]).id]
        self.write_by_hand(name="first", ref="vat")

    def teardown(self):
        self.repo.__exit__()
        self.folder.cleanup()

    @rule(path=PATHS, text=TEXTS)
    def edit(self, path, text):
        self.repo.write({path: text})

    @rule(path=PATHS)
    def delete(self, path):
        (self.repo.root / path).unlink(missing_ok=True)

    @rule(path=PATHS, to=PATHS)
    def rename(self, path, to):
        if (self.repo.root / path).exists():
            (self.repo.root / to).parent.mkdir(exist_ok=True)
            (self.repo.root / path).replace(self.repo.root / to)

    @rule(pattern=st.sampled_from(["", "lib/", "*.md"]))
    def ignore(self, pattern):
        self.repo.write({".gitignore": pattern})

    @rule(ref=REFS, other=REFS)
    def stamp(self, ref, other):
        with suppress(whydb.InputError):  # The refs may name nothing just now.
            note = self.repo.memory.stamp("Keep vat", pins=[ref], edges=[f"depends_on:{other}"])
            self.notes.append(note.id)

    @rule(name=st.sampled_from(["first", "second"]), ref=REFS)
    def write_by_hand(self, name, ref):
        text = f"---\nid: {name}\npins: [{ref}]\n---\n# By hand\n"
        self.repo.write({f".whydb/notes/{name}.md": text})

    @rule(action=st.sampled_from(["confirm", "retire"]))
    def change_the_last_note(self, action):
        with suppress(whydb.InputError):  # Its code, or its file, may be gone.
            getattr(self.repo.memory, action)(self.notes[-1])

    @rule(command=st.sampled_from([("add", "-A"), ("reset", "-q")]))
    def stage(self, command):
        self.repo.git(*command)

    @rule(amend=st.booleans(), trailer=st.sampled_from(["", "\n\nWhy: the law says so"]))
    def commit(self, amend, trailer):
        self.repo.git("add", "-A")
        options = ["--amend"] if amend else []
        self.repo.git("commit", "-q", "--allow-empty", "-m", f"Change vat{trailer}", *options)

    @rule()
    def commit_in_the_submodule(self):
        self.submodule.commit()

    @rule(branch=st.sampled_from(["main", "side"]))
    def switch(self, branch):
        self.commit(amend=False, trailer="")
        self.repo.git("checkout", "-q", "-f", branch)

    @rule(branch=st.sampled_from(["main", "side"]))
    def merge(self, branch):
        self.commit(amend=False, trailer="")
        options = ["--no-ff", "--no-edit", "--strategy=ours", "--allow-unrelated-histories"]
        self.repo.git("merge", "-q", *options, branch)

    @invariant()
    def equals_a_fresh_build(self):
        updated = facts(self.repo.memory, self.repo.root / ".whydb")
        with (
            tempfile.TemporaryDirectory() as cache,
            mock.patch.dict(os.environ, WHYDB_CACHE_DIR=cache),
            whydb.open(self.repo.root) as fresh,
        ):
            assert updated == facts(fresh, Path(cache))


TestEditing = Editing.TestCase
TestEditing.settings = settings(max_examples=12, stateful_step_count=14)
