"""A reason says only what is so."""

import pytest

STORE = "package shop\n\ntype Store struct{}\n\nfunc (s *Store) Get() {}\n\nfunc NewRequest() {}\n"


def reasons(items):
    return {each.path: each.reasons for each in items}


@pytest.fixture
def shop(repo):
    repo.commit(
        "Start",
        {
            "go.mod": "module example.com/shop\n",
            "store.go": STORE,
            "cart.go": "package shop\n\nfunc fill(s *Store) {\n\ts.Get()\n\tNewRequest()\n}\n",
            "web.go": 'package shop\n\nimport "net/http"\n\nfunc serve(s *Store) {\n'
            '\thttp.Get(http.MethodGet)\n\thttp.NewRequest("")\n}\n',
        },
    )
    return repo


@pytest.mark.parametrize(
    ("files", "target", "user"),
    [
        (
            {"a.go": "package p\n\nfunc F() {}\n", "b.go": "package p\n\nfunc G() { F() }\n"},
            "a.go",
            "b.go",
        ),
        (
            {"A.java": "package p;\nclass A {}\n", "B.java": "package p;\nclass B extends A {}\n"},
            "A.java",
            "B.java",
        ),
        (
            {
                "a.h": "int f(void);\n",
                "a.c": '#include "a.h"\nint f(void) { return 1; }\n',
                "b.c": '#include "a.h"\nint g(void) { return f(); }\n',
            },
            "a.c",
            "b.c",
        ),
    ],
)
def test_a_shared_package_or_header_is_no_import(repo, files, target, user):
    repo.write(files)
    found = reasons(repo.memory.impact(target).files)[user]
    assert "depends on it" in found and "imports it" not in found
    assert "it depends on this" in reasons(repo.memory.impact(user).files)[target]


def test_an_import_of_a_class_is_one(repo):
    repo.write(
        {
            "p/A.java": "package p;\npublic class A {}\n",
            "q/B.java": "package q;\nimport p.A;\nclass B extends A {}\n",
        }
    )
    assert "imports it" in reasons(repo.memory.impact("p/A.java").files)["q/B.java"]


def test_a_librarys_name_is_not_the_symbols(shop):
    titles = {hit.path: hit.title for hit in shop.memory.search("Store.Get").blast}
    assert titles["cart.go"] == "depends on store.go and names Get"
    assert "Get" not in titles["web.go"]
    found = reasons(shop.memory.impact("store.go").files)
    assert "names NewRequest, Store" in found["cart.go"] and "names Store" in found["web.go"]


def test_a_librarys_name_is_not_a_removed_symbols(shop):
    shop.write({"store.go": STORE.replace("func NewRequest() {}", ""), "a.py": "NewRequest()\n"})
    assert reasons(shop.memory.brief(diff=True).blast) == {
        "cart.go": ("still names NewRequest, which is removed",)
    }


def test_the_users_of_a_removed_module_are_named(repo):
    repo.commit(
        "Start",
        {
            "tax.py": "def vat(): ...\n",
            "a.py": "import tax\n\ntax.vat()\n",
            "b.py": "from tax import vat\n",
            "c.py": "from law import vat\n\nvat()\n",
            "d.py": "def f(vat):\n    vat()\n",
        },
    )
    repo.write({"tax.py": None})
    assert set(reasons(repo.memory.brief(diff=True).blast)) == {"a.py", "b.py"}


def test_what_holds_for_a_symbols_file_is_said_of_the_file(repo):
    repo.commit("Start", {"tax.py": "def vat(): ...\n", "tests/test_tax.py": "def test_a(): ...\n"})
    repo.write({"tax.py": "def vat(): ...\n\ndef duty(limit):\n    return [limit, 1]\n"})
    assert set(reasons(repo.memory.impact("duty").files)["tests/test_tax.py"]) == {
        "is named after its file",
        "changed with its file in 1 of 1 commits",
    }


def test_a_name_that_was_not_checked_is_not_stated_as_a_fact(repo):
    users = {f"user{n:02}.py": "from law import zero_rate\n\nzero_rate()\n" for n in range(11)}
    repo.write({"tax.py": "def zero_rate(): ...\n", **users})
    assert reasons(repo.memory.impact("tax.py").files) == {"user10.py": ("may name zero_rate",)}
