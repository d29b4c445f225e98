"""An answer about callers or uses accounts for every file whose text has the name."""

import inspect
import json
import random
import re
import textwrap
import tomllib
from pathlib import Path

import pytest

import whydb

PAY = "def charge():\n    return 1\n"
CART = """
    class Cart:
        def __init__(self):
            self.total = 0

        def show(self):
            return self.total
"""
TILL = """
    from cart import Cart

    def look(cart: Cart):
        return cart.total

    def ring(cart: Cart):
        cart.total = 1
"""


def doubts(answer):
    return {(each.path, each.reason) for each in answer.unlisted.not_understood}


@pytest.mark.parametrize(
    ("path", "text", "reason", "words"),
    [
        ("run.lua", "pay.charge()\n", "text", "read only as text"),
        ("vendor/lib.py", "pay.charge()\n", "not_indexed", "vendored"),
        ("big.py", "pay.charge()\n" + "# filler\n" * 500_000, "not_indexed", "larger than"),
        ("made.py", "# @generated\npay.charge()\n", "not_indexed", "generated"),
        ("vendor/wide.py", "pay.charge()\n".encode("utf-16"), "not_indexed", "vendored"),
        ("a.qmd", "# A\n\n```{python}\ncharge()\n```\n", "markup", "not read as code"),
        ("a.md", "# A\n\n```{code-cell} python\ncharge()\n```\n", "markup", "not read as code"),
        ("a.Rmd", "# A\n\nIt costs `r charge()`.\n", "markup", "not read as code"),
        ("a.mdx", "import {\n  charge,\n} from './pay'\n\n# A\n", "markup", "not read as code"),
        ("b.mdx", "# A\n\n<Price of={charge()} />\n", "markup", "not read as code"),
        ("jobs.py", "TASK = 'pay.charge'\n", "string", "inside a string"),
        ("app.js", "charge()\n", "other_language", "another language"),
        ("broken.py", "def (:\n  if ) charge ]\n", "parse_error", "parser failed"),
        ("late.py", "def run(module):\n    module.charge()\n", "unknown_receiver", "unknown"),
        ("loose.py", "charge()\n", "unbound", "comes from"),
        ("alias.py", "from app.billing import charge\n", "outside_import", "not found"),
        ("far.py", "from app import pay\npay.charge()\n", "outside_import", "not found"),
    ],
    ids=lambda value: str(value)[:14],
)
def test_a_file_that_is_not_understood_is_named_for_the_true_reason(
    repo, path, text, reason, words
):
    repo.write({"pay.py": PAY, path: text})
    for answer in (repo.memory.callers("charge"), repo.memory.uses("charge")):
        assert doubts(answer) == {(path, reason)}
    for answer in (repo.memory.callers("charge"), repo.memory.impact("charge")):
        assert any(path in warning and words in warning for warning in answer.warnings)
    assert "charge" not in str(repo.memory.report("unused").items)


def test_a_macros_body_is_not_understood(repo):
    repo.write({"pay.c": "int charge(void) { return 1; }\n", "go.h": "#define GO() charge()\n"})
    assert doubts(repo.memory.callers("charge")) == {("go.h", "macro")}


def test_what_is_ruled_out_is_counted_and_gives_no_warning(repo):
    files = {
        "a.py": "# charge()\n",
        "b.py": "def other(charge):\n    return charge\n",
        "c.py": "print('We charge it later')\n",
        "d.py": "from pay import charge\n",
        "e.py": "CHARGE = charges = recharge = 1\n",
        "README.md": "# Use\n\nCall charge().\n",
        "use.mdx": "# Use\n\nCall `charge({})`:\n\n```js\nimport { charge } from 'pay'\n```\n",
        ".env": "charge=1\n",
    }
    answer = repo.write({"pay.py": PAY, **files}).memory.callers("pay.py::charge")
    assert not answer.warnings
    assert {each.path: each.reason for each in answer.unlisted.ruled_out} == {
        "pay.py": "declaration",
        "a.py": "comment",
        "b.py": "namesake",
        "c.py": "prose",
        "d.py": "no_call",
        "README.md": "document",
        "use.mdx": "document",
    }
    assert "7 ruled out" in repo.run("callers", "pay.py::charge").stdout


def test_callers_names_where_a_function_is_passed(repo):
    repo.write({"pay.py": PAY, "jobs.py": "import pay\nqueue.add(pay.charge)\n"})
    assert doubts(repo.memory.callers("charge")) == {("jobs.py", "value")}
    assert not repo.memory.uses("charge").warnings


def test_a_possible_call_is_not_counted_again_as_untraced(repo):
    repo.write({"cart.py": CART, "a.py": "def f(thing):\n    thing.show()\n"})
    lead = repo.run("callers", "Cart.show").stdout.splitlines()[0]
    assert lead == "0 calls of cart.py::Cart.show, and 1 possible"


def test_cut_lists_say_so(repo):
    repo.write({"pay.py": PAY} | {f"s{n}.lua": "charge()\n" for n in range(6)})
    answer = repo.memory.callers("charge", limit=2)
    assert (len(answer.unlisted.not_understood), answer.totals["not_understood"]) == (2, 6)
    assert "and 3 more" in answer.warnings[0]
    assert not repo.run("callers", "charge", "--format", "files").stdout.strip()


def test_writes_come_first(repo):
    repo.write({"cart.py": CART, "till.py": TILL})
    answer = repo.json("uses", "Cart.total", "-n", 3)
    assert [(use["symbol"], use["access"]) for use in answer["uses"]] == [
        ("Cart.__init__", "write"),
        ("ring", "write"),
        ("Cart.show", "read"),
    ]
    assert "read (1 of 2)" in repo.run("uses", "Cart.total", "-n", 3).stdout


@pytest.mark.parametrize("ref", ["total", "cart.py::total", "cart.py::Cart.total", "Gift.total"])
def test_a_field_is_found_however_it_is_written(repo, ref):
    repo.write({"cart.py": CART, "gift.py": "from cart import Cart\nclass Gift(Cart): ...\n"})
    assert repo.memory.uses(ref).ref == "cart.py::Cart.total"


def test_a_field_of_two_classes_is_ambiguous_and_a_file_is_refused(repo):
    repo.write({"cart.py": CART, "bag.py": CART.replace("Cart", "Bag")})
    with pytest.raises(whydb.InputError, match=r"Bag\.total, cart\.py::Cart\.total"):
        repo.memory.uses("total")
    with pytest.raises(whydb.InputError, match="is no symbol"):
        repo.memory.uses("cart.py")


def test_impact_and_brief_of_a_field_name_who_writes_and_reads_it(repo):
    test = "from cart import Cart\ndef test_it():\n    assert Cart().total == 0\n"
    repo.commit("Add a cart", {"cart.py": CART, "till.py": TILL, "tests/test_sums.py": test})
    impact = repo.memory.impact("Cart.total")
    reasons = {file.path: file.reasons for file in impact.files}
    assert {"ring writes it", "look reads it"} <= set(reasons["till.py"])
    assert [each.path for each in impact.tests] == ["tests/test_sums.py"]
    brief = repo.memory.brief("Cart.total")
    assert brief.summary == "L3  self.total = 0"
    assert {file.path for file in brief.blast} == {"cart.py", "till.py"}
    assert not brief.warnings
    assert "self.total = 0" in repo.memory.get("Cart.total").items[0].content


def test_many_matches_of_a_common_name_are_counted_and_not_listed(repo):
    others = {f"m{n}.py": "def f(thing):\n    return thing.total\n" for n in range(5)}
    repo.write({"cart.py": CART, **others})
    answer = repo.memory.uses("Cart.total")
    assert ({use.path for use in answer.uses}, answer.unresolved) == ({"cart.py"}, 5)
    assert doubts(answer) == {(path, "unknown_receiver") for path in others}
    assert len(repo.memory.uses("Cart.total", guesses=True).uses) == 7


def test_a_call_on_the_line_of_the_definition_keeps_it_out_of_the_unused(repo):
    repo.write({"a.js": "function start() {} start()\n", "b.js": "function idle() {}\n"})
    assert [item.ref for item in repo.memory.report("unused").items] == ["b.js::idle"]


def test_every_file_of_real_source_that_has_a_name_is_accounted_for(repo):
    """Some of the files lie where they are not indexed, or are only read as text."""
    chance = random.Random(0)
    packages = [Path(inspect.getfile(each)).parent for each in (json, tomllib)]
    web = Path(whydb.__file__).parent / "web"
    sources = [*(file for each in packages for file in each.glob("*.py")), *web.rglob("*.js")]
    texts = {"wrap.py": inspect.getsource(textwrap)}
    for file in sorted(sources):
        path = f"{file.parent.name}/{file.name}"
        texts[path] = file.read_text("utf-8")
        if chance.random() < 0.3:
            texts[chance.choice([f"node_modules/{path}", f"{path}.orig"])] = texts[path]
    repo.write({path: text.encode() for path, text in texts.items()})
    refs = repo.read(
        lambda reader: sorted(
            {
                s.ref
                for f in reader.index.files.all()
                for s in reader.index.symbols.inside(f.location)
            }
        )
    )
    for ref in chance.sample(refs, 40):
        name = re.escape(re.split(r"[.:#]", ref)[-1])
        having = {path for path, text in texts.items() if re.search(rf"\b{name}\b", text)}
        callers, uses = repo.memory.callers(ref, limit=1000), repo.memory.uses(ref, limit=1000)
        for answer, listed in ((callers, callers.callers), (uses, uses.uses)):
            others = (*answer.unlisted.not_understood, *answer.unlisted.ruled_out)
            assert having <= {each.path for each in (*listed, *others)}, ref
            assert bool(answer.unlisted.not_understood) <= bool(answer.warnings), ref
        used = {(use.path, use.line) for use in uses.uses}
        resolved = [call for call in callers.callers if call.confidence == "resolved"]
        assert {(call.path, call.line) for call in resolved} <= used, ref


def test_impact_of_many_fields_traces_the_first_and_says_so(repo):
    names = [f"field_{letter}" for letter in "abcdefghi"]
    assignments = "".join(f"        self.{name} = 0\n" for name in names)
    user = "from box import Box\ndef fill(box: Box):\n    box.field_a = 1\n"
    repo.write({"box.py": f"class Box:\n    def __init__(self):\n{assignments}", "fill.py": user})
    answer = repo.memory.impact([f"Box.{name}" for name in names])
    assert "fill writes it" in {each.path: each.reasons for each in answer.files}["fill.py"]
    assert "Only 8 of 9 fields, constants and types are traced to their uses." in answer.warnings


@pytest.mark.parametrize(("name", "listed"), [("drain_queue_async", 1), ("drain_queue", 0)])
def test_a_long_name_is_not_common_however_many_types_have_it(repo, name, listed):
    types = "".join(f"class T{n}:\n    def {name}(self): ...\n" for n in range(5))
    repo.write({"types.py": types, "run.py": f"def run(thing):\n    thing.{name}()\n"})
    assert len(repo.memory.callers(f"T0.{name}").callers) == listed
