"""Which tests a brief names."""

import pytest

TAX = "def vat(amount):\n    return amount * 2\n\n\ndef duty(amount):\n    return amount * 3\n"
PLAIN = "def test_it():\n    assert run()\n"


def after(repo, files):
    repo.write(files)
    return {test.path: test for test in repo.memory.brief(diff=True).tests}


def bury(repo):
    """So that no test is one of the last commits'."""
    for number in range(4):
        repo.commit("Note", {"notes.txt": f"{number}\n"})


def test_a_symbols_own_commits_outweigh_its_files(repo):
    repo.commit("Tests", {"tests/test_a.py": PLAIN, "tests/test_b.py": PLAIN})
    repo.commit("Start", {"tax.py": (text := TAX)})
    for old, new, test in (("2", "4", "b"), ("3", "5", "a"), ("4", "6", "b"), ("5", "7", "a")):
        text = text.replace(old, new)
        repo.commit("Raise", {"tax.py": text, f"tests/test_{test}.py": f"{PLAIN}# {new}\n"})
    bury(repo)
    first, *_ = after(repo, {"tax.py": text.replace("6", "9")}).values()
    assert first.path == "tests/test_b.py"
    assert "changed with vat in 2 of 3 commits" in first.reasons
    assert repo.memory.brief("duty").tests[0].path == "tests/test_a.py"


def test_a_rare_word_leads_to_a_test_and_its_function(repo):
    cli = 'def test_a():\n    run("--help")\n\ndef test_b():\n    run("zero_rated")\n'
    repo.commit("Tests", {"tests/test_cli.py": cli, "tests/test_other.py": PLAIN})
    repo.commit("Start", {"tax.py": TAX})
    bury(repo)
    (test,) = after(repo, {"tax.py": TAX.replace("* 2", '* RATES["zero_rated"]')}).values()
    assert (test.path, test.cases) == ("tests/test_cli.py", ("test_b",))
    assert test.reasons == ("shares the rare word zero_rated",)


def test_a_test_is_reached_through_the_public_function(repo):
    repo.write(
        {
            "tax.py": TAX,
            "sums.py": "from tax import vat\n\ndef total():\n    return vat(1)\n",
            "api.py": "from sums import total\n\ndef bill():\n    return total()\n",
            "tests/test_shop.py": f"import api\n\n{PLAIN}\ndef test_bill():\n    api.bill()\n",
        }
    )
    (test,) = repo.memory.impact("vat").tests
    assert (test.reasons, test.cases) == (("calls bill, which leads to vat",), ("test_bill",))


def test_no_function_is_named_where_a_helper_makes_the_call(repo):
    test = (
        f"from tax import vat\n\ndef run():\n    vat(1)\n\n{PLAIN}\ndef test_vat():\n    vat(2)\n"
    )
    repo.write({"tax.py": TAX, "tests/test_tax.py": test})
    assert repo.memory.brief("vat").tests[0].cases is None


def test_the_test_of_the_last_commit_is_named_for_a_change_only(repo):
    repo.commit("Start", {"tax.py": TAX})
    repo.commit("Show the fault", {"tests/test_fault.py": PLAIN})
    assert not repo.memory.brief("vat").tests
    (test,) = after(repo, {"tax.py": TAX.replace("2", "9")}).values()
    assert test.reasons == ("changed in the last commit",)


def test_a_changed_test_comes_first_with_the_functions_that_were_written(repo):
    repo.commit("Start", {"tax.py": TAX, "tests/test_z.py": PLAIN, "tests/test_tax.py": PLAIN})
    new = f"import os\n{PLAIN}\n@slow\ndef test_new():\n    pass\n"
    first, *_ = after(repo, {"tax.py": TAX.replace("2", "9"), "tests/test_z.py": new}).values()
    assert (first.path, first.cases) == ("tests/test_z.py", ("test_new",))


def test_a_librarys_test_utils_is_no_test(repo):
    utils = "from tax import vat\n\ndef test_client():\n    return vat(1)\n"
    repo.write(
        {
            "tax.py": TAX,
            "shop/test_utils.py": utils,
            "shop/__init__.py": "from shop.test_utils import test_client\n",
            "tests/test_helpers.py": "from tax import vat\n\ndef make():\n    vat(1)\n",
            "tests/bases.py": "from tax import vat\n\ndef test_inherited():\n    vat(1)\n",
            "tests/test_utils.py": "from tax import vat\n\ndef test_vat():\n    vat(1)\n",
        }
    )
    brief = repo.memory.brief("vat")
    assert [test.path for test in brief.tests] == ["tests/test_utils.py"]
    assert [file.path for file in brief.blast] == ["shop/test_utils.py"]


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        ("tests/rates.test", ["tests/rates.test"]),
        ("tests/data/test12", ["tests/data/test12"]),
        ("tests/fixtures/bills/a.json", ["tests/test_all.py", "tests/fixtures/bills/a.json"]),
        (
            "tests/__snapshots__/test_all.py.snap",
            ["tests/test_all.py", "tests/__snapshots__/test_all.py.snap"],
        ),
    ],
)
def test_data_is_named_after_the_test_that_reads_it(repo, data, expected):
    repo.commit("Tests", {"tests/test_all.py": 'def test_all():\n    load("fixtures/bills")\n'})
    for rate in "456":
        repo.commit("Raise", {"tax.py": TAX.replace("2", rate), data: f"{rate}\n"})
    bury(repo)
    assert list(after(repo, {"tax.py": TAX})) == expected
    repo.commit()
    assert list(after(repo, {data: "0\n"})) == expected


def test_an_excluded_snapshot_is_not_named(repo):
    repo.memory.refresh()
    repo.write({".whydb/config.toml": '[index]\nexclude = ["tests/**"]\n'})
    for rate in "456":
        repo.commit("Raise", {"tax.py": TAX.replace("2", rate), "tests/a.snap": f"{rate}\n"})
    assert not repo.memory.brief("tax.py").tests


def test_rust_has_its_own_crates_integration_tests_and_its_inline_ones(repo):
    library = "pub fn wrap() -> u8 {\n    1\n}\n"
    inline = (
        "#[cfg(test)]\nmod tests {\n    #[test]\n    fn one() {\n        super::wrap();\n    }\n}\n"
    )
    files = {"Cargo.toml": '[workspace]\nmembers = ["a", "b"]\n'}
    for crate in "ab":
        files |= {
            f"{crate}/Cargo.toml": f'[package]\nname = "{crate}"\n',
            f"{crate}/src/lib.rs": "mod text;\npub use text::wrap;\n",
            f"{crate}/src/text.rs": library + inline,
            f"{crate}/tests/suite/main.rs": "mod text;\n",
            f"{crate}/tests/suite/text.rs": f"#[test]\nfn wraps() {{\n    {crate}::wrap();\n}}\n",
        }
    repo.commit("Start", files)
    bury(repo)
    tests = after(repo, {"a/src/text.rs": library.replace("1", "2") + inline})
    cargo = "cargo test --manifest-path a/Cargo.toml"
    assert {path: test.command for path, test in tests.items()} == {
        "a/tests/suite/text.rs": f"{cargo} --test suite -- text::wraps",
        "a/src/text.rs": f"{cargo} --lib -- text::tests::one",
    }


def test_a_helper_that_is_named_like_a_test_is_not_run(repo):
    test = (
        "class TaxTest {\n    @Test\n    void low() {\n        testRate(1);\n    }\n\n"
        "    private void testRate(int rate) {\n        Tax.vat();\n    }\n}\n"
    )
    tax = "class Tax {\n    static void vat() {}\n}\n"
    repo.write(
        {"pom.xml": "<a/>", "src/main/java/Tax.java": tax, "src/test/java/TaxTest.java": test}
    )
    assert repo.memory.brief("Tax.vat").tests[0].command == "mvn test -Dtest=TaxTest"


def test_a_change_of_documents_needs_no_test(repo):
    for number in "12":
        repo.commit(
            "Go", {"CHANGELOG.md": f"# {number}\n", "tests/test_a.py": f"{PLAIN}# {number}"}
        )
    assert not after(repo, {"CHANGELOG.md": "# 3\n"})


def test_a_command_runs_the_guards_the_written_cases_and_the_callers_together(repo):
    cases = {"one": "pass", "two": "pass", "three": "vat(1)", "four": "pass", "five": "pass"}
    tests = "".join(f"def test_{name}():\n    {body}\n\n" for name, body in cases.items())
    tests = f"import pytest\nfrom tax import vat\n\n{tests}"
    repo.commit("Start", {"tax.py": "def vat(n):\n    return n\n", "license_test.py": tests})
    guards = [f"guarded_by:license_test.py::test_{name}" for name in ("one", "two")]
    repo.memory.stamp("Guarded", pins=["vat"], edges=guards)
    marked = tests.replace("def test_four", "@pytest.mark.slow\ndef test_four")
    repo.write({"tax.py": "def vat(n):\n    return n + 1\n", "license_test.py": marked})
    [test] = repo.memory.brief(diff=True).tests
    assert set(test.cases) == {"test_one", "test_two", "test_three", "test_four"}


def test_a_workflow_an_imported_fixture_and_another_languages_test_are_not_run(repo):
    repo.commit("Start", {"src/tax.ts": "export const rate = 2\n"})
    repo.commit(
        "Tests",
        {
            ".github/workflows/test.yml": "on: push\n",
            "src/test/people.ts": "import { rate } from '../tax'\nexport const ann = { rate }\n",
            "src/tax.test.ts": "import { ann } from './test/people'\nit('adds', () => ann)\n",
            "server/main_test.go": "package main\n\nfunc TestMain(t *testing.T) {\n}\n",
        },
    )
    assert list(after(repo, {"src/tax.ts": "export const rate = 3\n"})) == ["src/tax.test.ts"]
    repo.write({".github/workflows/test.yml": "on: pull_request\n"})
    assert ".github/workflows/test.yml" not in after(repo, {})


def test_a_test_in_another_language_needs_more_than_a_recent_commit(repo):
    repo.commit("Start", {"ui/tax.ts": "export const rate = 2\n"})
    repo.commit("Test", {"main_test.go": "package main\n\nfunc TestMain(t *testing.T) {\n}\n"})
    assert not after(repo, {"ui/tax.ts": "export const rate = 3\n"})
