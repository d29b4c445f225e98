"""JavaScript and TypeScript."""

import pytest
from codemap import callers, check_calls, imports, symbols


def test_symbols():
    text = """
        export const add = (a: number) => a;
        export default class Cart { size = 0; save() {} }
        interface Priced { price(): number }
        enum Kind { A }
        """
    assert symbols("a.ts", text) == {
        "add": "function",
        "Cart": "class",
        "Cart.size": "field",
        "Cart.save": "method",
        "Priced": "interface",
        "Priced.price": "method",
        "Kind": "enum",
        "Kind.A": "constant",
    }


@pytest.mark.parametrize("config", ["tsconfig.json", "jsconfig.json"])
def test_aliases_follow_extends_and_allow_comments(repo, config):
    repo.write(
        {
            "tsconfig.base.json": '/* a */{"compilerOptions": {"paths": {"@lib/*": ["lib/*"],}}}',
            f"app/{config}": '{"extends": "../tsconfig.base.json"}',
            "app/pay.ts": 'import { vat } from "@lib/tax";\nvat();\n',
            "lib/tax.ts": "export function vat() {}\n",
        }
    )
    assert callers(repo, "vat") == {"app/pay.ts:2"}
    repo.write({"tsconfig.base.json": "{}"})
    assert not imports(repo, "app/pay.ts")
    assert repo.memory.callers("vat").unresolved == 1


def test_workspace_packages_index_files_and_built_names(repo):
    repo.write(
        {
            "tax/package.json": '{"name": "@shop/tax", "exports": {".": "./dist/index.js"}}',
            "tax/src/index.ts": 'export * from "./vat.js";\n',
            "tax/src/vat.ts": "export function vat() {}\n",
            "app/ui/index.tsx": "export const Row = () => <p />;\n",
            "app/pay.tsx": """
                import { vat } from "@shop/tax";
                import { Row } from "./ui";
                import React from "react";
                export const pay = () => <Row a={vat()} />;
                """,
        }
    )
    assert imports(repo, "app/pay.tsx") == {"tax/src/index.ts", "app/ui/index.tsx"}
    assert callers(repo, "vat") == callers(repo, "Row") == {"app/pay.tsx::pay"}


def test_calls(repo):
    check_calls(
        repo,
        {
            "cart.ts": """
                export class Base { check() {} }
                export default class Cart extends Base {
                  constructor(private next: Base) { super(); }
                  save() {
                    this.check(); // -> Base.check
                    this.next.check(); // -> Base.check
                  }
                }
                """,
            "old.cjs": "exports.load = function () {};\n",
            "app.ts": """
                import Basket from "./cart";
                import axios from "axios";
                const old = require("./old.cjs");
                function run(all: Basket[], thing) {
                  new Basket(thing).save(); // -> Cart, Cart.constructor, Cart.save
                  all[0].save(); // -> Cart.save
                  old.load(); // -> load
                  axios.create().save(); // -> nothing
                  thing.save(); // -> ?Cart.save
                }
                """,
        },
    )
