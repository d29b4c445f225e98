"""The ways to spell a module inside a module."""

from codemap import check_calls, imports, symbols


def test_ruby_qualifiers_need_no_definition(repo):
    text = "module Shop::Billing::Tax\n  def self.rate; end\nend\nShop::Billing::LIMIT = 3\n"
    assert symbols("a.rb", text) == {
        "Shop.Billing.Tax": "module",
        "Shop.Billing.Tax.rate": "method",
        "Shop.Billing.LIMIT": "constant",
    }
    check_calls(
        repo,
        {
            "tax.rb": text,
            "cart.rb": "class Store::Cart\n  def add; end\nend\n",
            "more.rb": """
                module Store
                  class Cart
                    def fill
                      add # -> Store.Cart.add
                    end
                  end
                end
                """,
            "use.rb": """
                Shop::Billing::Tax.rate # -> Shop.Billing.Tax.rate
                cart = ::Store::Cart.new
                cart.add # -> Store.Cart.add
                cart.fill # -> Store.Cart.fill
                """,
        },
    )
    assert "tax.rb" in imports(repo, "use.rb")


def test_typescript_namespaces_are_dotted_merged_and_global(repo):
    check_calls(
        repo,
        {
            "shop.ts": """
                export namespace Shop.Billing { export function rate() {} }
                export namespace Shop {
                  export function open() { Billing.rate() } // -> Shop.Billing.rate
                }
                """,
            "index.ts": 'export * from "./shop"\n',
            "use.ts": """
                import { Shop } from "./index"
                import Billing = Shop.Billing
                Shop.Billing.rate() // -> Shop.Billing.rate
                Shop.open() // -> Shop.open
                Billing.rate() // -> Shop.Billing.rate
                """,
            "first.ts": "namespace App.Models { export function load() {} }\n",
            "second.ts": """
                namespace App.Models {
                  load() // -> App.Models.load
                }
                App.Models.load() // -> App.Models.load
                Shop.open() // -> nothing
                """,
        },
    )


def test_cpp_namespaces_are_nested_inline_and_aliased(repo):
    check_calls(
        repo,
        {
            "shop.h": """
                namespace shop::billing { inline int rate() { return 1; } int total(); }
                namespace shop { inline namespace v1 { inline void open() {} } }
                namespace shop::inline v2 { inline void close() {} }
                """,
            "shop.cpp": """
                #include "shop.h"
                int shop::billing::total() {
                    open(); // -> open
                    return rate(); // -> rate
                }
                """,
            "use.cpp": """
                #include "shop.h"
                namespace money = shop::billing;
                void use() {
                    money::rate(); // -> rate
                    shop::open(); // -> open
                    shop::v1::open(); // -> open
                    shop::close(); // -> close
                    shop::billing::total(); // -> total, billing.total
                }
                """,
        },
    )


def test_csharp_and_php_namespaces_without_braces(repo):
    check_calls(
        repo,
        {
            "Tax.cs": "namespace Shop.Billing;\nclass Tax { public static void Rate() {} }\n",
            "Use.cs": """
                namespace Shop { namespace Desk {
                class Use {
                    void All() {
                        Billing.Tax.Rate(); // -> Tax.Rate
                        global::Shop.Billing.Tax.Rate(); // -> Tax.Rate
                    }
                }
                } }
                """,
            "both.php": """
                <?php
                namespace Shop\\Billing;
                function rate() {}
                namespace\\rate(); // -> rate
                namespace Desk;
                function ring() {}
                rate(); // -> nothing
                """,
            "use.php": """
                <?php
                \\Shop\\Billing\\rate(); // -> rate
                \\Desk\\ring(); // -> ring
                """,
        },
    )


def test_rust_modules_lie_where_their_attributes_say(repo):
    check_calls(
        repo,
        {
            "Cargo.toml": '[package]\nname = "shop"\n',
            "src/lib.rs": """
                #[path = "other/money.rs"]
                /// Documented.
                mod billing;
                #[cfg_attr(unix, path = "unix.rs")]
                mod system;
                #[path = "parts"]
                mod desk { pub mod bell; }
                mod r#type;
                fn all() {
                    billing::tax::rate(); // -> rate
                    crate::system::start(); // -> start
                    desk::bell::ring(); // -> ring
                    r#type::name(); // -> name
                }
                """,
            "src/other/money.rs": "pub mod tax;\n",
            "src/other/tax.rs": "pub fn rate() {}\n",
            "src/unix.rs": "pub fn start() {}\n",
            "src/parts/bell.rs": "pub fn ring() {}\n",
            "src/type.rs": "pub fn name() {}\n",
        },
    )
