"""The commands for tests in Python, Ruby and PHP."""

from whydb.patterns import pattern
from whydb.query.impact.runners.target import Target, command

_PYTHON_MANIFESTS = ("pytest.ini", "pyproject.toml", "setup.cfg", "tox.ini", "setup.py")
_REQUIREMENTS = ("requirements.txt", "requirements-dev.txt", "requirements-test.txt")
_IMPORTS_PYTEST = pattern(r"(?m)^(?:import|from) pytest\b")
_EXTENDS_UNITTEST = pattern(r"\(unittest\.\w*TestCase\)|from unittest import .*TestCase")
_NOT_A_WORD = pattern(r"\W")


def python(target: Target) -> str | None:
    manifests = list(target.manifests(*_PYTHON_MANIFESTS, *_REQUIREMENTS))
    says_pytest = any("pytest" in each.text or "pytest" in each.path for each in manifests)
    if says_pytest or target.nearest("conftest.py") or _IMPORTS_PYTEST.search(target.text):
        folder = next((m.folder for m in manifests if m.path.endswith(_PYTHON_MANIFESTS)), "")
        # A node id would miss a test that a class inherits.
        chosen = ["-k", " or ".join(target.names)] if target.names else []
        return command(["pytest", target.path_from(folder), *chosen], folder)
    chosen = [word for name in target.names for word in ("-k", name)]
    if django := target.nearest("manage.py"):
        module = target.path_from(django.folder).removesuffix(".py").replace("/", ".")
        return command(["python", "manage.py", "test", module, *chosen], django.folder)
    if _EXTENDS_UNITTEST.search(target.text) and not target.nearest("runtests.py"):
        folder = manifests[0].folder if manifests else ""
        return command(["python", "-m", "unittest", target.path_from(folder), *chosen], folder)
    return None


def ruby(target: Target) -> str | None:
    gemfile = target.nearest("Gemfile")
    folder, bundler = (gemfile.folder, ["bundle", "exec"]) if gemfile else ("", [])
    path = target.path_from(folder)
    says_rspec = "RSpec" in target.text or (gemfile and "rspec" in gemfile.text)
    if path.endswith("_spec.rb") and (says_rspec or target.nearest(".rspec")):
        lines = "".join(f":{function.line}" for function in target.functions)
        return command([*bundler, "rspec", path + lines], folder)
    if not path.startswith("test/"):
        return None
    # Rails makes a method's name of a description, with `_` for each space.
    either = "|".join(_NOT_A_WORD.sub(".", name) for name in target.names)
    chosen = ["-n", f"/{either}/"] if either else []
    return command([*bundler, "ruby", "-Ilib", "-Itest", path, *chosen], folder)


def php(target: Target) -> str | None:
    for composer in target.manifests("composer.json"):
        for package, program in (('"pestphp/pest"', "pest"), ('"phpunit/phpunit"', "phpunit")):
            if package in composer.text:
                path = target.path_from(composer.folder)
                words = [f"vendor/bin/{program}", *target.filter("--filter", "/{}/"), path]
                return command(words, composer.folder)
    return None
