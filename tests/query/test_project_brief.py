"""The brief of a project that has no notes."""

import os
from unittest import mock

import pytest

CODE = "def run():\n    return 1\n"


def commands(repo, files):
    repo.write(files)
    return [(each.reasons[0], each.command, each.ref) for each in repo.memory.brief().commands]


def parts(repo):
    return {part.ref: part.reasons[-1] for part in repo.memory.brief().parts}


@pytest.mark.parametrize(
    "files",
    [
        {"README.md": "# Shop\n\n[![CI](a)](b)\n\n> News!\n\nShop is a [till] for **cafes**.\n"},
        {"README.md": "<img src=a>\n\nSee us.\n\nMoney matters.\n\nShop is a till for cafes."},
        {"README.md": "Parts:\n* one\n\nShop is a _till_ for cafes. [![CI](a)](b)\n"},
        {"README.rst": "Shop\n====\n\n.. image:: a.svg\n\nShop is a `till`_ for cafes.\n"},
        {"README": b"Welcome to Shop!\r\n\r\nShop is a till\r\nfor cafes.\r\n"},
        {"README.md": "# Shop\n", "package.json": '{"description": "Shop is a till for cafes."}'},
    ],
)
def test_the_summary_says_what_it_is_past_badges_and_preambles(repo, files):
    assert repo.write(files).memory.brief().summary.endswith("  Shop is a till for cafes.")


def test_a_monorepos_parts_are_its_packages_in_their_own_words(repo):
    repo.write(
        {
            "packages/web/package.json": '{"description": "The shop front"}',
            "packages/web/src/app.js": "export const a = 1;\n" * 9,
            "crates/tax/Cargo.toml": "[package]\nname = 'tax'\n",
            "crates/tax/src/lib.rs": "//! Works out the tax. Exactly.\n\nfn f() {}\n",
            "api/go.mod": "module api\n",
            "api/doc.go": "// Package api serves orders.\npackage api\n",
            "examples/one/package.json": "{}",
            "examples/one/a.js": "export const a = 1;\n" * 99,
        }
    )
    assert list(parts(repo).items()) == [
        ("packages/web/", '"The shop front"'),
        ("crates/tax/", '"Works out the tax"'),
        ("api/", '"Package api serves orders"'),
        ("examples/", "2 files"),
    ]


def test_scripts_for_the_browser_come_after_the_package_that_ships_them(repo):
    repo.write({"shop/pay.py": CODE, "shop/static/chart.js": "var a = 1;\n" * 99})
    assert list(parts(repo)) == ["shop/", "shop/static/"]


def test_code_that_is_not_parsed_still_counts(repo):
    repo.write({"infra/main.tf": "module {}\n", "infra/vpc.tf": "vpc {}\n", "run.sh": "true\n"})
    assert "2 terraform files" in repo.memory.brief().summary
    assert parts(repo) == {"infra/": "main.tf, vpc.tf"}


def test_the_folder_with_most_of_the_code_is_opened(repo):
    repo.write(
        {
            "src/shop/pay/__init__.py": '"""Take money."""\n' + CODE,
            "src/shop/stock/shelves.py": CODE,
            "tests/test_pay.py": CODE,
        }
    )
    assert parts(repo) == {
        "src/shop/pay/": '"Take money"',
        "src/shop/stock/": "shelves.py",
        "tests/": "1 file",
    }


@pytest.mark.parametrize(
    ("files", "command", "source"),
    [
        ({"Makefile": "X := 1\ntest: all\n\t./t\n"}, "make test", "Makefile:2"),
        ({"justfile": "test *args:\n  ./t\n"}, "just test", "justfile:1"),
        ({"noxfile.py": "@nox.session\ndef tests(s): ...\n"}, "nox -s tests", "noxfile.py:2"),
        ({"tox.ini": "[tox]\nenvlist = py\n"}, "tox", "tox.ini:1"),
        ({"Cargo.toml": "[workspace]\n"}, "cargo test --workspace", "Cargo.toml:1"),
        ({"go.mod": "module a\n"}, "go test ./...", "go.mod:1"),
        ({"pom.xml": "<project/>", "mvnw": "#!/bin/sh\n"}, "./mvnw test", "pom.xml:1"),
        ({"build.gradle": "plugins {}"}, "gradle check", "build.gradle:1"),
        ({"CMakeLists.txt": "\n#\nenable_testing()"}, "ctest --test-dir build", "CMakeLists.txt:2"),
        (
            {"package.json": '{"scripts": {\n"test": "vitest"}}', "pnpm-lock.yaml": "a: 1\n"},
            "pnpm test",
            "package.json:2",
        ),
        ({"api/go.mod": "module a\n"}, "cd api && go test ./...", "api/go.mod:1"),
        (
            {"AGENTS.md": "Never run `npm test`. Run `make check`.\n", "Makefile": "test:\n"},
            "make check",
            "AGENTS.md:1",
        ),
        (
            {
                "CONTRIBUTING.md": "```\n$ cd shop\n$ cd api\n$ pytest \\\n  -q  # fast\n```",
                "api/a.py": CODE,
            },
            "cd api && pytest -q",
            "CONTRIBUTING.md:4",
        ),
        (
            {
                "api/a.py": CODE,
                ".github/workflows/ci.yml": """
                    jobs:
                      unit:
                        defaults: {run: {working-directory: api}}
                        steps:
                          - run: pytest ${{ matrix.flags }}
                          - run: pytest -x
                    """,
            },
            "cd api && pytest -x",
            ".github/workflows/ci.yml:6",
        ),
    ],
)
def test_the_way_to_test_comes_with_its_source(repo, files, command, source):
    tests = [each for each in commands(repo, files) if each[0] == "test"]
    assert tests == [("test", command, source)]


@pytest.mark.parametrize(
    ("guide", "expected"),
    [
        ("`just browsers-install-all`, `hatch run all`, `just package-check`", []),
        ("`make all`", [("build", "make all")]),
        ("`just format`, `uv run ruff format .`, `cargo fmt`", []),
        ("`npm run format:check`", [("lint", "npm run format:check")]),
        ("`cargo fmt --check`, `cargo clippy`", [("lint", "cargo clippy")]),
        ("`mypy src`, `ruff check .`", [("lint", "ruff check .")]),
        ("`npm run test-smoke`, `npm test`", [("test", "npm test")]),
        ("`cargo integration-test`, `cargo test`", [("test", "cargo test")]),
        ("`pytest tests/test_a.py`, `pytest -q`", [("test", "pytest -q")]),
        ("CI and `scripts/test` are slow.\n- All: `uv run pytest`", [("test", "uv run pytest")]),
        ("Run `scripts/install`.", [("set up", "scripts/install")]),
        ("Run `scripts/check`.", [("lint", "scripts/check")]),
        ("`git clone h:a/shop.git`\n```\ncd shop\npytest\n```", [("test", "pytest")]),
        ("```\ngit clone h:a/b\ncd b/shop\npytest\n```", [("test", "cd shop && pytest")]),
    ],
)
def test_a_command_does_all_of_what_it_is_listed_for(repo, guide, expected):
    files = {"CONTRIBUTING.md": guide, "shop/a.py": CODE, "scripts/check": "#!/bin/sh\nmypy tests"}
    assert [(purpose, command) for purpose, command, _ in commands(repo, files)] == expected


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"uv.lock": "version = 1\n"}, "uv run pytest"),
        ({"justfile": "test:\n  pytest\n"}, "just test"),
        ({"AGENTS.md": "Run `uv run --frozen pytest`."}, "uv run --frozen pytest"),
    ],
)
def test_the_usual_tool_is_run_in_the_projects_own_way(repo, files, expected):
    found = commands(repo, files | {"pyproject.toml": "[tool.pytest]\n"})
    assert [command for _, command, _ in found] == [expected]


def test_a_package_file_for_the_manual_does_not_set_up_the_project(repo):
    found = commands(repo, {"Gemfile": "gemspec\n", "package.json": '{"dependencies": {}}'})
    assert found == [("set up", "bundle install", "Gemfile:1")]


def test_a_command_does_not_enter_the_clone_itself(repo):
    readme = "# A\n## Building\n```\ncd shop && mkdir b && cd b\ncmake .. && make\n```\n"
    [(_, command, _)] = commands(repo, {"README.md": readme})
    assert command == "mkdir b && cd b && cmake .. && make"


def test_the_steps_of_a_build_stay_together(repo):
    readme = "# A\n## Building\n```sh\n./configure\nmake clean\nmake -j8\nsudo make install\n```\n"
    assert commands(repo, {"README.md": readme}) == [
        ("build", "./configure && make -j8", "README.md:4")
    ]


@pytest.mark.parametrize(
    "files",
    [
        {"a.py": CODE},
        {"README.md": "# A\n## Install\n```\nnpm install a\n```\n## Usage\n```\nnpm test\n```\n"},
        {"package.json": '{"scripts": {"test": "echo Error: no test specified"}}'},
        {"package.json": '{"scripts": [', "Cargo.toml": "= =", ".github/workflows/ci.yml": "a: [b"},
        {
            "package.json": '{"scripts": 3, "description": 4}',
            ".travis.yml": "script: [[1], {a: b}]",
        },
    ],
)
def test_no_command_is_made_up(repo, files):
    assert commands(repo, files) == []


def test_rules_and_guides_come_with_what_they_order(repo):
    repo.write(
        {
            "AGENTS.md": "# Agents\n\nThis file is for agents.\n\n- Never edit `gen/`\n",
            "CONTRIBUTING.md": "# Help\n\nMake sure these are free. A change must have a test.\n",
            "docs/architecture.md": "# Design\n## Layers\nIt must be so.\n## Storage\n",
        }
    )
    text = repo.run("brief").stdout
    for gist in ("Never edit gen/.", "A change must have a test.", "Layers, Storage"):
        assert f"| {gist}\n" in text


def test_work_is_where_people_changed_code_and_not_where_robots_did(repo):
    repo.commit("Start", {"pay/card.py": CODE, "mail/send.py": CODE, "pins/versions.py": CODE})
    for number in range(2):
        repo.commit(f"Take card {number}", {"pay/card.py": f"N = {number}\n"})
    for subject in ("chore(deps): update a", "Bump b from 1 to 2", "Release 1.2.0", "v1.2.1"):
        repo.commit(subject, {"pins/versions.py": f"# {subject}\n"})
    with mock.patch.dict(os.environ, {"GIT_AUTHOR_NAME": "helper[bot]"}):
        repo.commit("Tidy up", {"pins/versions.py": CODE})
    brief = repo.memory.brief()
    assert (brief.active[0].ref, brief.active[0].reasons[0]) == (
        "pay/card.py",
        "3 of 3 recent commits",
    )
    assert [hit.title for hit in brief.history] == ["Take card 1", "Take card 0", "Start"]


def test_a_large_project_keeps_to_the_budget_and_says_what_is_cut(repo):
    files = {"Makefile": "test:\n"}
    for number in range(40):
        files[f"packages/p{number}/package.json"] = f'{{"description": "{"Does much " * 30}"}}'
        files[f"packages/p{number}/main.js"] = "// TODO: more\n"
    text = repo.write(files).run("brief").stdout
    assert len(text) <= 3001 and "parts (10 of 40)" in text and "`make test`" in text
    assert "`make test`" in repo.run("brief", "--format", "md").stdout


def test_a_file_that_does_not_parse_is_named(repo):
    repo.write({"package.json": '{"scripts": [', ".github/workflows/ci.yml": "a: [b"})
    named = sorted(warning.split()[0] for warning in repo.memory.brief().warnings)
    assert named == [".github/workflows/ci.yml", "package.json"]
