"""Many pins on one file are judged from tables of it, and as each would be alone."""

COUNT = 40


def function(name, number):
    return f"def {name}(request):\n    return handler(request, {number}, retries)\n\n"


def test_each_pin_keeps_its_own_verdict(repo):
    repo.commit("Start", {"big.py": "".join(function(f"f{n}", n) for n in range(COUNT))})
    symbols = [f"big.py::f{n}" for n in range(COUNT)]
    lines = [f"big.py:{3 * n + 2}" for n in range(COUNT)]
    repo.memory.stamp("All", pins=[*symbols, *lines])
    fates = [
        (lambda n: function(f"f{n}", n), "fresh"),
        (lambda n: function(f"f{n}", -n), "uncommitted"),
        (lambda n: function(f"renamed{n}", n), "fresh"),
        (lambda n: "", "gone"),
    ]
    plan = [fates[n % len(fates)] for n in range(COUNT)]
    repo.write({"big.py": "import os\n" + "".join(edit(n) for n, (edit, _) in enumerate(plan))})
    states = [pin.state for pin in repo.memory.drift().notes[0].pins]
    assert states == [state for _, state in plan] * 2


def test_a_function_renamed_with_its_calls_to_itself_is_found_and_flagged(repo):
    text = "def walk(tree):\n    return [walk(child) for child in tree.children]\n"
    repo.commit("Start", {"a.py": text})
    repo.memory.stamp("Walk", pins=["walk"])
    repo.write({"a.py": text.replace("walk", "visit")})
    (pin,) = repo.memory.drift().notes[0].pins
    assert (pin.state, pin.now) == ("uncommitted", "a.py::visit")


def test_a_section_is_found_under_a_new_heading(repo):
    text = "# Guide\n\n## Fees\n\nOverdue invoices accrue interest monthly.\n\n## Other\n\nText.\n"
    repo.commit("Start", {"a.md": text})
    repo.memory.stamp("Fees", pins=["a.md#fees"])
    repo.write({"a.md": text.replace("Fees", "Charges")})
    assert repo.memory.drift().notes[0].pins[0].now == "a.md#charges"
