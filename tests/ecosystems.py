"""For each ecosystem, a library with the function `charge`, and an application that calls it."""

from typing import NamedTuple


class Pair(NamedTuple):
    library: dict
    application: dict
    callee: str
    caller: str  # The file in the application.
    version: str | None = "1.2.0"  # That it asks for.


PAIRS = {
    "python": Pair(
        library={
            "pyproject.toml": '[project]\nname = "Acme_Billing"\n',
            "src/billing/__init__.py": "from billing.cards import charge\n",
            "src/billing/cards.py": "def charge(amount):\n    return amount\n",
        },
        application={
            "pyproject.toml": '[project]\nname = "shop"\ndependencies = ["acme-billing>=1.2"]\n',
            "shop/checkout.py": "from billing import charge\n\ndef pay():\n    return charge(5)\n",
        },
        callee="src/billing/cards.py::charge",
        caller="shop/checkout.py",
        version=">=1.2",
    ),
    "typescript": Pair(
        library={
            "package.json": '{"name": "@acme/billing", "main": "dist/index.js"}',
            "src/index.ts": "export { charge } from './cards';\n",
            "src/cards.ts": "export function charge(amount: number) {\n  return amount;\n}\n",
        },
        application={
            "package.json": '{"name": "shop", "dependencies": {"@acme/billing": "1.2.0"}}',
            "src/checkout.ts": """
                import { charge } from '@acme/billing';
                export function pay() {
                  return charge(5);
                }
                """,
        },
        callee="src/cards.ts::charge",
        caller="src/checkout.ts",
    ),
    "commonjs": Pair(
        library={
            "package.json": '{"name": "billing"}',
            "index.js": "function charge(a) {\n  return a;\n}\nmodule.exports = { charge };\n",
        },
        application={
            "package.json": '{"name": "shop", "dependencies": {"billing": "1.2.0"}}',
            "checkout.js": """
                const billing = require('billing');
                function pay() {
                  return billing.charge(5);
                }
                """,
        },
        callee="index.js::charge",
        caller="checkout.js",
    ),
    "go": Pair(
        library={
            "go.mod": "module example.com/acme/billing/v2\n",
            "cards/cards.go": "package cards\n\nfunc Charge(amount int) int { return amount }\n",
        },
        application={
            "go.mod": "module example.com/shop\n\nrequire example.com/acme/billing/v2 v2.1.0\n",
            "checkout.go": """
                package main

                import "example.com/acme/billing/v2/cards"

                func pay() int { return cards.Charge(5) }
                """,
        },
        callee="cards/cards.go::Charge",
        caller="checkout.go",
        version="v2.1.0",
    ),
    "go-at-the-top": Pair(
        library={
            "go.mod": "module example.com/billing\n",
            "cards.go": "package billing\n\nfunc Charge(amount int) int { return amount }\n",
        },
        application={
            "go.mod": "module example.com/shop\n\nrequire (\n\texample.com/billing v1.2.0\n)\n",
            "checkout.go": """
                package main

                import "example.com/billing"

                func pay() int { return billing.Charge(5) }
                """,
        },
        callee="cards.go::Charge",
        caller="checkout.go",
        version="v1.2.0",
    ),
    "rust": Pair(
        library={
            "Cargo.toml": '[package]\nname = "acme-billing"\n',
            "src/lib.rs": "pub mod cards;\n",
            "src/cards.rs": "pub fn charge(amount: u32) -> u32 {\n    amount\n}\n",
        },
        application={
            "Cargo.toml": '[package]\nname = "shop"\n[dependencies]\nacme-billing = "1.2.0"\n',
            "src/main.rs": "use acme_billing::cards::charge;\nfn pay() {\n    charge(5);\n}\n",
        },
        callee="src/cards.rs::charge",
        caller="src/main.rs",
    ),
    "java": Pair(
        library={
            "pom.xml": "<project><artifactId>billing</artifactId></project>",
            "src/main/java/com/acme/billing/Cards.java": """
                package com.acme.billing;
                public class Cards {
                    public static int charge(int amount) { return amount; }
                }
                """,
        },
        application={
            "build.gradle": "dependencies {\n  implementation 'com.acme:billing:1.2.0'\n}\n",
            "src/main/java/com/acme/shop/Checkout.java": """
                package com.acme.shop;
                import com.acme.billing.Cards;
                class Checkout {
                    int pay() { return Cards.charge(5); }
                }
                """,
        },
        callee="src/main/java/com/acme/billing/Cards.java::Cards.charge",
        caller="src/main/java/com/acme/shop/Checkout.java",
    ),
    "kotlin": Pair(
        library={
            "settings.gradle.kts": 'rootProject.name = "billing"\n',
            "src/Cards.kt": "package com.acme.billing\n\nfun charge(amount: Int) = amount\n",
        },
        application={
            "build.gradle.kts": 'dependencies {\n  api("com.acme:billing:1.2.0")\n}\n',
            "src/Checkout.kt": """
                package com.acme.shop
                import com.acme.billing.charge
                fun pay() = charge(5)
                """,
        },
        callee="src/Cards.kt::charge",
        caller="src/Checkout.kt",
    ),
    "csharp": Pair(
        library={
            "Acme.Billing.csproj": "<Project></Project>",
            "Cards.cs": """
                namespace Acme.Billing;
                public class Cards {
                    public static int Charge(int amount) { return amount; }
                }
                """,
        },
        application={
            "Shop.csproj": '<PackageReference Include="Acme.Billing" Version="1.2.0" />',
            "Checkout.cs": """
                using Acme.Billing;
                namespace Shop;
                class Checkout {
                    int Pay() { return Cards.Charge(5); }
                }
                """,
        },
        callee="Cards.cs::Cards.Charge",
        caller="Checkout.cs",
    ),
    "php": Pair(
        library={
            "composer.json": '{"name": "acme/billing"}',
            "src/Cards.php": r"""
                <?php
                namespace Acme\Billing;
                class Cards {
                    public static function charge($amount) { return $amount; }
                }
                """,
        },
        application={
            "composer.json": '{"require": {"acme/billing": "1.2.0"}}',
            "src/checkout.php": r"""
                <?php
                namespace Shop;
                use Acme\Billing\Cards;
                function pay() { return Cards::charge(5); }
                """,
        },
        callee="src/Cards.php::Cards.charge",
        caller="src/checkout.php",
    ),
    "ruby": Pair(
        library={
            "billing.gemspec": 'Gem::Specification.new do |s|\n  s.name = "billing"\nend\n',
            "lib/billing.rb": "module Billing\n  def self.charge(amount)\n    amount\n  end\nend\n",
        },
        application={
            "Gemfile": 'gem "billing", "1.2.0"\n',
            "app/checkout.rb": 'require "billing"\ndef pay\n  Billing.charge(5)\nend\n',
        },
        callee="lib/billing.rb::Billing.charge",
        caller="app/checkout.rb",
    ),
    "c": Pair(
        library={
            "include/billing/cards.h": "int charge(int amount);\n",
            "src/cards.c": '#include "billing/cards.h"\nint charge(int a) { return a; }\n',
        },
        application={
            "checkout.c": "#include <billing/cards.h>\nint pay(void) { return charge(5); }\n",
        },
        callee="src/cards.c::charge",
        caller="checkout.c",
        version=None,
    ),
}
