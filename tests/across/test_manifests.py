"""The version that a repository asks for, in each way that its ecosystem can spell it."""

import pytest
from ecosystems import PAIRS

POM = """
    <project>
      <parent><artifactId>base</artifactId></parent>
      <artifactId>shop</artifactId>
      <properties><billing.version>1.2</billing.version></properties>
      <dependencies>
        <!-- <dependency><artifactId>billing</artifactId><version>0.9</version></dependency> -->
        <dependency>
          <artifactId>billing</artifactId>
          <version>${billing.version}</version>
        </dependency>
      </dependencies>
    </project>
    """
CATALOGUE = """
    [versions]
    money = "1.2"
    [libraries]
    money = { module = "com.acme:billing", version.ref = "money" }
    """
SPELLINGS = [
    (
        "python",
        "requirements.txt",
        "-r base.txt\nacme.billing[cards] ==1.2; os_name=='a'",
        "==1.2",
    ),
    ("python", "requirements/prod.txt", "acme-billing==1.2 \\\n  --hash=sha256:00\n", "==1.2"),
    ("python", "setup.py", 'setup(name="shop", install_requires=["acme-billing<2"])', "<2"),
    ("python", "setup.cfg", "[options]\ninstall_requires =\n  a\n  acme-billing~=1.2\n", "~=1.2"),
    ("python", "Pipfile", '[packages]\nacme-billing = {version = "==1.2"}\n', "==1.2"),
    ("python", "pyproject.toml", '[tool.poetry.dependencies]\nacme_billing = "^1.2"\n', "^1.2"),
    ("python", "pyproject.toml", '[dependency-groups]\ndev = ["acme-billing"]\n', ""),
    ("typescript", "web/package.json", '{"peerDependencies": {"@acme/billing": "^1"}}', "^1"),
    ("go-at-the-top", "go.mod", "require example.com/billing v1.2.0 // indirect\r\n", "v1.2.0"),
    ("rust", "Cargo.toml", '[dependencies]\nb = {package = "acme-billing", version = "1"}', "1"),
    ("rust", "Cargo.toml", '[workspace.dependencies]\nacme-billing = {tag = "v1"}', "v1"),
    ("java", "pom.xml", POM, "1.2"),
    ("java", "gradle/libs.versions.toml", CATALOGUE, "1.2"),
    (
        "csharp",
        "Directory.Packages.props",
        '<PackageVersion Version="1.2" Include="Acme.Billing" />',
        "1.2",
    ),
    ("ruby", "shop.gemspec", 's.add_dependency("billing", ">= 1", "< 2")', ">= 1, < 2"),
]


@pytest.mark.parametrize(("ecosystem", "path", "text", "version"), SPELLINGS)
def test_the_version_is_read_as_written(clone, ecosystem, path, text, version):
    pair = PAIRS[ecosystem]
    library = clone("billing", pair.library)
    library.memory.add_repository(clone("shop", {path: text}).root)
    found = library.memory.callers(pair.callee).dependents
    assert [(x.version, x.ref) for x in found] == [(version, f"whydb://shop/{path}")]


@pytest.mark.parametrize(
    "files",
    [
        {"package.json": '{"name": 1, "dependencies": ["billing"]}', "composer.json": "[]"},
        {"pyproject.toml": "project = 3\n[tool]\npoetry = []", "Cargo.toml": "target = 'x'"},
    ],
)
def test_a_manifest_of_another_shape_asks_for_nothing(clone, billing, files):
    billing.memory.add_repository(clone("shop", files).root)
    found = billing.memory.callers("charge")
    assert (found.dependents, found.warnings) == (None, ())
