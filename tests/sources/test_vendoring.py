"""A folder's name alone does not make the project's own package vendored."""

import pytest
from codemap import callers

# In each project, the last file lies in the doubtful folder, and the first calls its `restock`.
OWN = {
    "java": {
        "src/main/java/shop/Till.java": """
            package shop;
            import shop.vendor.Supplier;
            class Till { void close(Supplier s) { s.restock(); } }""",
        "src/main/java/shop/vendor/Supplier.java": """
            package shop.vendor;
            public class Supplier { public void restock() {} }""",
    },
    "python": {
        "shop/till.py": "from .third_party import supplier\nsupplier.restock()",
        "shop/third_party/supplier.py": "def restock(): ...",
    },
    "python at the top": {
        "till.py": "from dist.stock.supplier import restock\nrestock()",
        "dist/stock/supplier.py": "def restock(): ...",
    },
    "typescript": {
        "src/till.ts": 'import {\n  restock,\n} from "./vendor";\nrestock();',
        "src/vendor/index.ts": "export function restock() {}",
    },
    "typescript with a licence": {
        "src/ws/till.ts": 'import { restock } from "../vendor/stock";\nrestock();',
        "src/vendor/stock/LICENSE": "MIT",
        "src/vendor/stock/index.ts": "export function restock() {}",
    },
    "python with a licence": {
        "shop/till.py": "from .vendor.stock import restock\nrestock()",
        "shop/vendor/LICENSE": "MIT",
        "shop/vendor/stock.py": "def restock(): ...",
    },
    "python in brackets": {
        "shop/till.py": "from . import (  # (sorted)\n    cart,\n    vendor,\n)\nvendor.restock()",
        "shop/vendor/__init__.py": "def restock(): ...",
    },
    "python on a continued line": {
        "shop/till.py": "from . import cart, \\\n    vendor\nvendor.restock()",
        "shop/vendor/__init__.py": "def restock(): ...",
    },
    "python after another module": {
        "till.py": "import os, vendor.stock\nvendor.stock.restock()",
        "vendor/__init__.py": "",
        "vendor/stock.py": "def restock(): ...",
    },
    "a script with a suffix": {
        "till.cgi": "#!/usr/bin/env python\nfrom lib.vendor.stock import restock\nrestock()",
        "lib/vendor/stock.py": "def restock(): ...",
    },
    "javascript with the path on its own line": {
        "till.js": 'const { restock } = require(\n  "./vendor/stock"\n);\nrestock();',
        "vendor/stock.js": "exports.restock = function () {};",
    },
    "php in a group": {
        "Till.php": "<?php\nuse App\\{\n  Cart,\n  Vendor\\Supplier,\n};\nSupplier::restock();",
        "app/Vendor/Supplier.php": """
            <?php
            namespace
                App\\Vendor;
            class Supplier { static function restock() {} }""",
    },
    "go": {
        "main.go": 'package main\nimport (\n\t"a.io/shop/dist"\n)\nfunc main() { dist.Restock() }',
        "go.mod": "module a.io/shop",
        "dist/supplier.go": "package dist\nfunc Restock() {}",
    },
    "rust": {
        "src/lib.rs": "pub mod vendor;\nfn close() { vendor::restock(); }",
        "Cargo.toml": '[package]\nname = "shop"',
        "src/vendor/mod.rs": "pub fn restock() {}",
    },
    "c": {
        "till.c": '#include "vendor/supplier.h"\nvoid close(void) { restock(); }',
        "vendor/supplier.h": "static void restock(void) {}",
    },
    "csharp": {
        "Till.cs": "using Shop.Vendor;\nclass Till { void Close() { Supplier.Restock(); } }",
        "Vendor/Supplier.cs": "namespace Shop.Vendor;\nclass Supplier { static void Restock() {} }",
    },
    "php": {
        "app/Till.php": "<?php\n\\App\\Vendor\\Supplier::restock();",
        "app/Vendor/Supplier.php": """
            <?php
            namespace App\\Vendor;
            class Supplier { static function restock() {} }""",
    },
    "ruby": {
        "lib/till.rb": 'require_relative "vendor/supplier"\nSupplier.restock',
        "lib/vendor/supplier.rb": "class Supplier\n  def self.restock; end\nend",
    },
    "shell": {
        "till.sh": 'source "$(dirname "$0")/vendor/supplier.sh"\nrestock',
        "vendor/supplier.sh": "restock() { :; }",
    },
}
FOREIGN = {
    "go modules": {
        "main.go": 'package main\nimport "b.io/stock"',
        "vendor/b.io/stock/stock.go": "package stock",
    },
    "composer": {
        "index.php": "<?php\nrequire __DIR__ . '/vendor/autoload.php';",
        "vendor/autoload.php": "<?php\n",
    },
    "with a licence": {
        "till.py": "from third_party.stock import restock",
        "third_party/stock/LICENSE": "MIT",
        "third_party/stock/__init__.py": "def restock(): ...",
    },
    "with a licence by another name": {
        "till.c": '#include "vendor/stock/stock.h"',
        "vendor/stock/ICU-license.html": "Terms",
        "vendor/stock/stock.h": "int a;",
    },
    "beside an imported one": {
        "till.py": "from third_party.ours import restock",
        "third_party/ours/__init__.py": "def restock(): ...",
        "third_party/theirs/__init__.py": "def other(): ...",
    },
    "with a licence, beside one that is imported by a relative path": {
        "shop/till.py": "from .vendor.ours import restock",
        "shop/vendor/ours/__init__.py": "def restock(): ...",
        "shop/vendor/theirs/LICENSE": "MIT",
        "shop/vendor/theirs/__init__.py": "def other(): ...",
    },
    "with a licence, and moved into the project's package": {
        "shop/vendor/LICENSE": "MIT",
        "shop/vendor/Stock.java": "package shop.vendor;\nclass Stock {}",
    },
    "listed for a tool that copies it": {
        "shop/till.py": "from ._vendor.stock import restock",
        "shop/_vendor/vendor.txt": "stock==1.0",
        "shop/_vendor/stock/__init__.py": "def restock(): ...",
    },
    "built": {
        "test.js": 'require("./dist/index.js");',
        "package.json": "{}",
        "dist/index.js": "exports.a = 1;",
    },
    "a library's folder": {"till.js": 'import "stock/dist/index";', "dist/index.js": "let a;"},
    "in a comment": {"till.js": '// import "./vendor/a";', "vendor/a.js": "let a;"},
    "installed": {"till.js": 'import "./node_modules/a";', "node_modules/a/index.js": "let a;"},
}


def indexed(repo):
    return {file.path for file in repo.read(lambda reader: reader.index.files.all())}


@pytest.mark.parametrize("files", OWN.values(), ids=OWN)
def test_a_package_that_the_project_names_is_its_own(repo, files):
    repo.commit("Start", files)
    name = "Restock" if "Restock" in "".join(files.values()) else "restock"
    [caller] = callers(repo, name)
    assert caller.startswith(next(iter(files)))


@pytest.mark.parametrize("files", FOREIGN.values(), ids=FOREIGN)
def test_copied_and_built_code_stays_out(repo, files):
    repo.commit("Start", files)
    assert list(files)[-1] not in indexed(repo)


def test_a_folder_comes_and_goes_with_its_import_and_its_licence(repo):
    supplier, importing = "vendor/supplier.py", "import vendor.supplier\n"
    repo.commit("Start", {"till.py": "pass\n", supplier: "def restock(): ..."})
    for change, is_own in (
        ({}, False),
        ({"till.py": importing}, True),
        ({supplier: "def restock(): return 1"}, True),
        ({"vendor/COPYING": "GPL"}, False),
        ({"vendor/COPYING": None}, True),
        ({"till.py": "pass\n"}, False),
        ({"other.py": importing}, True),
        ({"other.py": None}, False),
    ):
        repo.write(change)
        assert (supplier in indexed(repo)) is is_own, change


def test_a_folder_comes_with_the_package_that_its_file_declares(repo):
    path = "shop/vendor/Supplier.java"
    repo.commit("Start", {path: "package com.other;\nclass Supplier {}"})
    assert path not in indexed(repo)
    repo.write({path: "package shop.vendor;\nclass Supplier {}"})
    assert path in indexed(repo)
