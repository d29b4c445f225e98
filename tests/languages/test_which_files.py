"""Which files are code: by their name, by how they open, or by a setting."""

import pytest
from codemap import callers

from whydb.config.shape import LANGUAGE_NAMES
from whydb.errors import InputError
from whydb.sources.code.languages import BY_NAME

PYTHON = "def tally():\n    return 1\n"
SHELL = "tally() {\n  echo 1\n}\n"
JAVASCRIPT = "function tally() {\n  return 1;\n}\n"
RUBY = "def tally\n  1\nend\n"
PHP = "<?php\nfunction tally() {\n  return 1;\n}\n"
SCRIPTS = {
    "#!/usr/bin/python3.12 -u\n" + PYTHON: "python",
    "#! /usr/bin/env python\n" + PYTHON: "python",
    "#!/usr/bin/env -S uv run --python 3.12 --script\n" + PYTHON: "python",
    "#!/usr/bin/env -S PYTHONPATH=lib poetry run python3\n" + PYTHON: "python",
    "#!/usr/bin/env nix-shell\n#! nix-shell -i python3 -p python3\n" + PYTHON: "python",
    "#!/bin/sh\n'''exec' /opt/bin/python3 \"$0\" \"$@\"\n' '''\n" + PYTHON: "python",
    "#!/usr/bin/env node\n" + JAVASCRIPT: "javascript",
    "#!/usr/bin/env -S deno run --allow-read\n" + JAVASCRIPT: "typescript",
    "#!/usr/bin/env -Snpx tsx@4\n" + JAVASCRIPT: "typescript",
    "#!/usr/bin/ruby2.7 -w\n" + RUBY: "ruby",
    "#!/usr/bin/env php8.2\n" + PHP: "php",
    "#!/usr/bin/java --source 21\nclass tally {}\n": "java",
    "#!/bin/sh -eu\n" + SHELL: "shell",
    '#!/bin/sh\nexec python3 "$0.py"\n' + SHELL: "shell",
    "#!/usr/bin/env zsh\r\n" + SHELL.replace("\n", "\r\n"): "shell",
    "#!/usr/bin/perl -w # not python\n" + SHELL: None,
    '#!/bin/sh\n# Restart \\\nexec tclsh "$0" "$@"\n' + SHELL: None,
    "#!\n" + SHELL: None,
}


def languages(repo):
    files = repo.read(lambda reader: reader.index.files.all())
    return {file.path: file.language for file in files}


def test_a_script_is_known_by_its_first_line(repo):
    repo.write({f"bin/run{n}": text.encode() for n, text in enumerate(SCRIPTS)})
    found = languages(repo)
    assert {text: found[f"bin/run{n}"] for n, text in enumerate(SCRIPTS)} == SCRIPTS
    for n, language in enumerate(SCRIPTS.values()):
        if language:
            assert "tally" in repo.memory.get(f"bin/run{n}::tally").items[0].content


def test_other_suffixes_and_names_are_code(repo):
    files = {"Rakefile": RUBY, "a.gemspec": RUBY, "kiosk.module": PHP, "app.wsgi": PYTHON}
    repo.write(files | {"table.inc": "1, 2,\n", "example.txt": PHP, "home/.zshrc": SHELL})
    repo.write({"Dockerfile.php8": "FROM php"})
    assert languages(repo) == {
        "Rakefile": "ruby",
        "a.gemspec": "ruby",
        "kiosk.module": "php",
        "app.wsgi": "python",
        "home/.zshrc": "shell",
        "Dockerfile.php8": None,
        "table.inc": None,
        "example.txt": None,
    }


def test_a_file_that_gains_or_loses_its_first_line_changes_language(repo):
    calling = "from ledger import tally\ndef main():\n    tally()\n"
    repo.write({"ledger.py": PYTHON, "run": calling})
    assert callers(repo, "tally") == set()
    repo.write({"run": "#!/usr/bin/env python\n" + calling})
    assert callers(repo, "tally") == {"run::main"}
    repo.write({"run": calling})
    assert callers(repo, "tally") == set()


def test_a_setting_gives_files_a_language_or_takes_it_away(repo):
    repo.commit("Count", {"a.rule": PYTHON, "b.py": PYTHON})
    assert languages(repo) == {"a.rule": None, "b.py": "python"}
    repo.write({".whydb/config.toml": '[languages]\n"*.rule" = "python"\n"b.py" = "text"\n'})
    assert languages(repo) == {"a.rule": "python", "b.py": None}
    repo.memory.stamp("One is enough", pins=["a.rule::tally"])
    repo.commit("Remark", {"a.rule": PYTHON.replace("1", "1  # One.")})
    assert repo.memory.drift().notes[0].state == "fresh"
    repo.commit("Count two", {"a.rule": PYTHON.replace("1", "2")})
    assert repo.memory.drift().notes[0].state == "changed"
    assert "Count two" in repo.run("why", "a.rule::tally").stdout


def test_an_unknown_language_is_refused(repo):
    repo.write({".whydb/config.toml": '[languages]\n"*.rule" = "pyton"\n'})
    with pytest.raises(InputError, match=r"pyton.*python"):
        repo.memory.search("anything")


def test_the_setting_can_name_every_language():
    assert set(BY_NAME) <= set(LANGUAGE_NAMES)
