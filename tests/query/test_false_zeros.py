"""A use that is not written as the plain name is found, or the answer says what it cannot see."""

import pytest

from whydb import limits

PAY = "def charge():\n    return 1\n"
LOMBOK = "package p;\n@Data class A { private int level; }\n"
BEAN = "package p;\nclass J { int getSpeed() { return 1; } void setSpeed(int v) {} }\n"
KOTLIN = "package p\nclass K {\n    var size = 1\n}\n"
AUDIT = "class AuditAttribute { public AuditAttribute() {} }\n"


def doubts(answer):
    return {(each.path, each.reason) for each in answer.unlisted.not_understood}


def used(repo, ref):
    return [(x.path, x.access, x.confidence) for x in repo.memory.uses(ref, guesses=True).uses]


def unused(repo):
    return {item.ref.partition("::")[2] for item in repo.memory.report("unused").items}


@pytest.mark.parametrize(
    ("home", "ref", "path", "text", "access"),
    [
        (LOMBOK, "A.java::A.level", "B.java", "class B { Object f = A::getLevel; }", "read"),
        (LOMBOK, "A.java::A.level", "B.java", "class B { Object f = A::setLevel; }", "write"),
        (BEAN, "J.java::J.setSpeed", "b.kt", "fun f(j: J) { j.speed = 3 }", "call"),
        (BEAN, "J.java::J.getSpeed", "b.kt", "fun f(j: J) { j.speed += 3 }", "call"),
        (KOTLIN, "k.kt::K.size", "B.java", "class B { void f(K k) { k.setSize(2); } }", "write"),
        (AUDIT, "a.cs::AuditAttribute", "b.cs", "[Audit] class B {}", "type"),
        (AUDIT, "a.cs::AuditAttribute.AuditAttribute", "b.cs", "[Audit] class B {}", "call"),
        (
            "<?php\nfunction sendMail() {}\n",
            "a.php::sendMail",
            "b.php",
            "<?php SENDMAIL();",
            "call",
        ),
    ],
    ids=lambda value: value[-16:],
)
def test_another_spelling_is_a_use(repo, home, ref, path, text, access):
    package = "package p;\n" if home.startswith("package") else ""
    home_path, _, name = ref.partition("::")
    repo.write({home_path: home, path: f"{package}{text}\n"})
    assert used(repo, ref) == [(path, access, "resolved")]
    assert name not in unused(repo)
    callers = repo.memory.callers(ref)
    assert callers.callers or callers.warnings


def test_a_word_is_no_spelling_where_it_means_something_else(repo):
    kotlin = """
        package p
        class Car(var speed: Int)
        class Sub : J() {
            fun f(j: J, car: Car) {
                var speed = j.speed
                speed = 2
                car.speed = 3
            }
        }
    """
    repo.write({"J.java": BEAN, "b.kt": kotlin, "a.cs": AUDIT, "b.cs": "class B { Audit a; }\n"})
    assert used(repo, "J.setSpeed") == used(repo, "a.cs::AuditAttribute") == []


def test_an_unindexed_file_may_have_a_name_in_another_case(repo):
    function = "CREATE FUNCTION net_price() RETURNS int AS $$ SELECT 1 $$ LANGUAGE sql;\n"
    repo.write({"a.sql": function, "vendor/b.sql": "SELECT NET_PRICE();\n"})
    assert doubts(repo.memory.callers("net_price")) == {("vendor/b.sql", "not_indexed")}
    assert not unused(repo)


def test_a_default_export_that_is_called_by_another_name_is_not_unused(repo):
    maker = "export default function makeWidget() {}\nexport function idle() {}\n"
    repo.write({"a.js": maker, "b.js": "import build from './a.js'\nbuild()\n"})
    assert unused(repo) == {"idle"}


@pytest.mark.parametrize(
    ("ref", "text", "reason"),
    [
        ("a.rb::Bag.<<", "class Bag\n  def <<(x); end\nend\n", "implicit"),
        ("a.rb::Bag.+", "class Bag\n  def +(x); end\nend\n", "implicit"),
        ("a.cpp::V.operator+", "struct V { V operator+(V o) { return o; } };\n", "implicit"),
        ("a.py::V.__eq__", "class V:\n    def __eq__(self, o): ...\n", "implicit"),
        ("a.rs::V.add", "struct V;\nimpl ops::Add for V {\n  fn add(self) {}\n}\n", "implicit"),
        ("a.rs::V.add", "struct V;\nimpl V {\n  fn add(self) {}\n}\n", None),
        ("a.kt::V.plus", "class V {\n  operator fun plus(o: V) = o\n}\n", "implicit"),
        ("a.php::V.__get", "<?php\nclass V { function __get($x) {} }\n", "implicit"),
        (
            "a.py::V.emit",
            "import lib\nclass V(lib.Base):\n    def emit(s): ...\n",
            "library_caller",
        ),
        ("a.go::V.ServeHTTP", "package a\ntype V int\nfunc (V) ServeHTTP() {}\n", "library_caller"),
        ("a.js::app.onload", "const app = make()\napp.onload = () => {}\n", "library_caller"),
    ],
    ids=lambda value: str(value)[:18],
)
def test_what_is_called_without_its_name_says_so(repo, ref, text, reason):
    path, _, name = ref.partition("::")
    repo.write({path: text, "sum.lua": "x = 1 + 2 << 3\n"})
    assert doubts(repo.memory.callers(ref)) == ({(path, reason)} if reason else set())
    assert (name in unused(repo)) == (reason is None)


def test_what_a_library_gives_back_may_be_the_projects(repo):
    files = {
        "cart.py": "class Cart:\n    def __init__(self):\n        self.total = 0\n",
        "load.py": "import pickle\ncart = pickle.loads(b'')\nprint(cart.total)\n",
        "other.py": "import lib\nprint(lib.total, lib.Timer().total, 'text'.total)\n",
    }
    assert used(repo.write(files), "Cart.total")[1:] == [("load.py", "read", "possible")]


def test_a_vue_prop_and_a_stores_action_are_not_ruled_out(repo):
    store = """
        import { defineStore } from 'pinia'
        export interface Post { slug: string }
        export const useStore = defineStore('a', () => {
          function signIn() {}
          return { signIn }
        })
    """
    page = """
        <template><Link>{{ post.slug }}
        </Link></template>
        <script setup lang="ts">
        import Link from './Link.vue'
        import { useStore } from './store'
        defineProps<Props>()
        const { signIn } = useStore()
        signIn()
        </script>
    """
    repo.write({"store.ts": store, "Page.vue": page, "Link.vue": "<template><a/></template>\n"})
    assert used(repo, "Post.slug") == [("Page.vue", "read", "possible")]
    assert ("Page.vue", "unknown_receiver") in doubts(repo.memory.callers("signIn"))
    assert not doubts(repo.memory.callers("Link.vue::Link"))


def test_a_call_on_a_librarys_interface_is_not_ruled_out(repo):
    files = {
        "go.mod": "module x\n",
        "a.go": "package x\ntype Agent struct{}\nfunc (Agent) RoundTrip() {}\n",
        "b.go": 'package x\nimport "net/http"\nfunc f(t http.RoundTripper) { t.RoundTrip() }\n',
    }
    assert ("b.go", "library_type") in doubts(repo.write(files).memory.callers("Agent.RoundTrip"))


def test_rubys_variable_is_known_by_its_sigil_and_a_sent_symbol_is_a_call(repo):
    job = "class Job\n  attr_reader :due\n  def go\n    @status = 1\n  end\nend\n"
    other = "require_relative 'due'\nputs 'status', reply.status\n"
    repo.write({"job.rb": job, "a.rb": other, "b.rb": "jobs.map(&:due)\n", "a.lua": "git status\n"})
    status = repo.memory.uses("Job.status")
    assert (len(status.uses), status.warnings) == (1, ())
    assert doubts(repo.memory.callers("Job.due")) == {("b.rb", "unknown_receiver")}


def test_excluded_files_are_counted_and_not_named(repo):
    settings = '[index]\nexclude = ["old/**"]\n'
    repo.write({"pay.py": PAY, "old/lib.py": "charge()\n", ".whydb/config.toml": settings})
    for answer in (repo.memory.callers("charge"), repo.memory.report("unused")):
        assert "old/" not in str(answer)
        assert "Not searched: 1 file(s) that the settings exclude." in answer.warnings


def test_a_cut_in_the_last_unindexed_file_is_reported(repo, monkeypatch):
    monkeypatch.setattr(limits, "UNINDEXED_BYTES", 10_000)
    repo.write({"pay.py": PAY, "vendor/lib.py": "# filler\n" * 5000 + "charge()\n"})
    assert "are searched in full" in repo.memory.callers("charge").warnings[0]


def test_an_unindexed_file_that_cannot_be_read_is_named(repo, monkeypatch):
    def refuse(*_):
        raise PermissionError

    monkeypatch.setattr("whydb.query.calls.tracing.files.open", refuse, raising=False)
    repo.write({"pay.py": PAY, "vendor/lib.py": "charge()\n"})
    assert "reading failed: vendor/lib.py" in str(repo.memory.callers("charge").warnings)


def test_a_class_inside_a_librarys_subclass_is_not_unused(repo):
    repo.write({"a.py": "import orm\nclass Row(orm.Model):\n    class Meta:\n        pass\n"})
    assert "Row.Meta" not in unused(repo)
