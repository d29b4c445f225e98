"""Pins as version 0.1.0 wrote them. Their fingerprints are in users' notes, and never change."""

from typing import NamedTuple

import pytest
from builder import Repo
from edits import Edit


class Released(NamedTuple):
    edit: Edit
    fingerprint: str
    within: str = ""

    def __str__(self):
        return self.edit.ref

    def note(self, blob):
        return f"""
            ---
            pins:
              - ref: {self.edit.ref}
                blob: '{blob}'
                fingerprint: {self.fingerprint}
                within: '{self.within}'
                twins: none
                namesakes: none
            ---
            # Why
            """


PINS = [
    Released(
        Edit(
            "a.py::fee", "def fee(days):\n    return round(days * 1.50, 'up')\n", "days *", "days +"
        ),
        "1.245a.16.86289b08.b3658393519c4822",
    ),
    Released(
        Edit(
            "a.py:3",
            "def fee(days):\n    if days:\n        charge('late' 'fee')\n",
            "late",
            "early",
        ),
        "1.245a.5.290b8b1a.67f522dcfe0d7d43",
        within="fee",
    ),
    Released(
        Edit("a.js::fee", "export const fee = (a) => ({ n: a?.b[0] + 1.0 });\n", "[0]", "[1]"),
        "1.58d1.18.8f30450f.6bbe9a9aa8376ac9",
    ),
    Released(
        Edit(
            "a.ts::Q",
            "interface Q {\n  <T>(a: T): R<T>\n  <T>(a: T, b: B): R<T>\n}\n",
            "a: T)",
            "a: U)",
        ),
        "1.cd2c.16.871e7704.22d3e407223be775",
    ),
    Released(
        Edit("a.tsx::Fee", "const Fee = () => <p>Late {n}{' '}</p>;\n", "Late", "Early"),
        "1.ba89.16.73d698a0.6d5f2a66308240f7",
    ),
    Released(
        Edit("a.go::B", "package a\n\nconst (\n\tA = iota\n\tB\n)\n", "iota", "iota + 1"),
        "1.d7fe.2.550706b4.acba49195ca89db0",
    ),
    Released(
        Edit("a.rs::A.fee", "impl A {\n    fn fee() { m!(|x| { x }, (1,)); }\n}\n", "1", "2"),
        "1.9bda.22.bfe8e4c4.39cd44f82bf21f72",
    ),
    Released(
        Edit(
            "a.java::A.fee",
            'class A {\n  int fee(long n) { return "a" + "b"; }\n  int fee() { return 1; }\n}\n',
            "1",
            "2",
        ),
        "1.7f5f.22.3543f9ad.c6f5777002b0222c",
    ),
    Released(
        Edit(
            "a.c::fee",
            "int x;\n\nLIB_PUBLIC int\nfee(int days)\n{\n  return (days);\n}\n",
            "(days);",
            "1;",
        ),
        "1.65d2.12.679f0b75.299492e8484a7f9b",
    ),
    Released(
        Edit("a.h::A.fee", "class A {\n  LIB_API int fee() { return 0XFF; }\n};\n", "FF", "FE"),
        "1.b622.10.0a16ebbc.d49ebde5d227c3a9",
    ),
    Released(
        Edit("a.cs::A.a", "class A { static int a = 1, b = 2; }\n", "1", "3"),
        "1.9be2.3.0e479353.519f2f917c72ae6e",
    ),
    Released(
        Edit(
            "a.rb::A.fee", "class A\n  private def fee\n    'late'\n  end\nend\n", "late", "early"
        ),
        "1.a562.5.26a20454.1ac2ac361184df94",
    ),
    Released(
        Edit("a.php::fee", "<?php function fee() { return (A)(NULL); }\n", "NULL", "1"),
        "1.2263.12.d2569ec4.0461d1f72125293f",
    ),
    Released(
        Edit("a.kt::fee", "fun fee(days: Int) = (days + 1) * 2\n", "1", "3"),
        "1.8f28.13.8d4ac8a8.5fdf00df138c535a",
    ),
    Released(
        Edit("a.sh::fee", 'fee() { echo "late"; }\n', "late", "early"),
        "1.fbbd.7.12387b21.fcd9ecbade2d435a",
    ),
    Released(
        Edit("a.sql::fee", "create view fee as select 1;\n", "1", "2"),
        "1.9750.6.44f5594a.a463d4564b5b5cc2",
    ),
    Released(
        Edit("a.md#fee", "# Fee\n\n* Charge *daily*.\n\n# Other\n", "daily", "weekly"),
        "1.text.5.377562f2.ed770aa55d7d3839",
    ),
    Released(
        Edit("a.yml:2", "fee:\n  days: 'three'\n", "three", "four"),
        "1.text.1.34f690e5.55931cc65d1d195d",
    ),
    Released(Edit("a.json", '{"fee": [1, 2]}\n', "1", "3"), "1.text.9.7d54afd6.e70bae2fac17b3a4"),
    # These symbols had shorter names.
    Released(
        Edit(
            "b.js::add",
            "Cart.prototype = { add(a) { return a + 1 } }\n"
            "Object.assign(Box.prototype, { add(b) { return b + 2 } })\n",
            "+ 2",
            "+ 3",
        ),
        "1.58d1.20.b640872e.42ff6a7f0ab898fa",
    ),
    Released(
        Edit("b.rb::B.C.X", "module A::B::C\n  X = 1\n  Y = 1\nend\n", "X = 1", "X = 2"),
        "1.a562.3.0e479353.519f2f917c72ae6e",
    ),
    # These files had no grammar.
    Released(
        Edit("a.vue", "<script>\n// Daily.\nfee(1)\n</script>\n", "Daily", "Weekly"),
        "1.text.4.08928d23.18e192ee090f4607",
    ),
    Released(
        Edit("fee:2", "#!/bin/sh\nfee 1 # Daily.\n", "Daily", "Weekly"),
        "1.text.1.28c2246c.c932dc1f6bac358e",
    ),
]


def state(repo, path, text):
    repo.write({path: text.encode()})
    return repo.memory.drift().notes[0].state


def commit_with_note(repo, pin):
    repo.commit("Start", {pin.edit.path: pin.edit.text.encode()})
    blob = repo.git("rev-parse", f"HEAD:{pin.edit.path}").strip()
    repo.commit("Note", {".whydb/notes/why.md": pin.note(blob)})


@pytest.mark.parametrize("pin", PINS, ids=str)
def test_it_is_judged_without_its_old_text(tmp_path, pin):
    with Repo(tmp_path / "folder", git=False) as repo:
        repo.write({".whydb/notes/why.md": pin.note(blob="f" * 40)})
        assert state(repo, pin.edit.path, pin.edit.text + "\n") == "fresh"
        assert state(repo, pin.edit.path, pin.edit.edited) == "changed"


@pytest.mark.parametrize("pin", PINS, ids=str)
def test_it_is_judged_with_its_old_text(repo, pin):
    commit_with_note(repo, pin)
    assert state(repo, pin.edit.path, pin.edit.text + "\n") == "fresh"
    assert state(repo, pin.edit.path, pin.edit.edited) == "uncommitted"


def test_with_its_old_text_it_gains_the_present_rules(repo):
    pin = next(each for each in PINS if each.edit.path == "a.rb")
    commit_with_note(repo, pin)
    assert state(repo, "a.rb", pin.edit.text.replace("private ", "")) == "uncommitted"


def test_without_its_old_text_it_still_follows_a_rename(repo):
    pin = PINS[0]
    repo.write({".whydb/notes/why.md": pin.note(blob="f" * 40)})
    assert state(repo, "a.py", pin.edit.text.replace("fee", "late_fee")) == "fresh"


def test_a_symbol_that_had_a_shorter_name_still_shows_its_note(repo):
    commit_with_note(repo, next(each for each in PINS if each.edit.path == "b.rb"))
    assert [note.state for note in repo.memory.brief("b.rb::A.B.C.X").notes] == ["fresh"]
