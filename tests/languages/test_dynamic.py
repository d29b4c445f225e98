"""Ruby, PHP, shell and SQL."""

from codemap import check_calls, imports, symbols


def test_ruby(repo):
    check_calls(
        repo,
        {
            "lib/shop/audit.rb": "module Shop\n  module Audit\n    def check; end\n  end\nend\n",
            "lib/shop/cart.rb": """
                require_relative "audit"
                module Shop
                  class Cart
                    include Audit
                    def initialize; end
                    def save(check_first)
                      check # -> Shop.Audit.check
                      check_first # -> nothing
                    end
                  end
                end
                """,
            "app.rb": """
                require "shop/cart"
                require "json"
                class Shop::Till
                  def ring(thing)
                    @cart = Shop::Cart.new # -> Shop.Cart, Shop.Cart.initialize
                    @cart.save(true) # -> Shop.Cart.save
                    File.new("a").save # -> nothing
                    thing.save # -> ?Shop.Cart.save
                  end
                end
                """,
        },
    )
    assert "lib/shop/cart.rb" in imports(repo, "app.rb")
    assert "lib/shop/audit.rb" in imports(repo, "lib/shop/cart.rb")


def test_php(repo):
    check_calls(
        repo,
        {
            "helpers.php": "<?php\nfunction rate() {}\n",
            "src/Audit.php": "<?php\nnamespace Shop\\Store;\ntrait Audit { function check(){} }",
            "src/Store/Cart.php": """
                <?php
                namespace Shop\\Store;
                class Cart {
                  use Audit;
                  static function open(): static {}
                  function save() {
                    $this->check(); // -> Audit.check
                    rate(); // -> rate
                  }
                }
                """,
            "src/Till.php": """
                <?php
                namespace Shop;
                use Shop\\Store\\{Cart as Basket};
                require_once __DIR__ . '/../helpers.php';
                class Till {
                  function __construct(private Basket $basket) {}
                  function ring(\\PDO $db, $thing) {
                    $this->basket->save(); // -> Cart.save
                    Store\\Cart::open()->save(); // -> Cart.open, Cart.save
                    $db->save(); // -> nothing
                    $thing->save(); // -> ?Cart.save
                  }
                }
                """,
        },
    )
    assert imports(repo, "src/Till.php") == {"src/Store/Cart.php", "helpers.php"}


def test_shell(repo):
    check_calls(
        repo,
        {
            "bin/lib/log.sh": "say() { echo a; }\n",
            "bin/other.sh": "deploy() { :; }\n",
            "bin/run.sh": """
                source "$(dirname "$0")/lib/log.sh"
                main() {
                  say hello # -> say
                  deploy # -> nothing
                }
                """,
        },
    )
    assert imports(repo, "bin/run.sh") == {"bin/lib/log.sh"}


def test_sql_objects_are_symbols(repo):
    schema = """
        CREATE TABLE IF NOT EXISTS shop.orders (id int);
        CREATE UNIQUE INDEX orders_by_id ON orders (id);
        CREATE FUNCTION vat(a int) RETURNS int AS $$ SELECT 1 $$ LANGUAGE sql;
        """
    assert symbols("a.sql", schema) == {
        "orders": "table",
        "orders_by_id": "index",
        "vat": "function",
    }
    view = "CREATE VIEW totals AS SELECT vat(id) FROM orders; -- -> vat\n"
    check_calls(repo, {"1.sql": schema, "2.sql": view})
    assert imports(repo, "2.sql") == {"1.sql"}


def test_a_chained_assignment_defines_each_name_beside_the_others():
    assert set(symbols("a.rb", "module M\n  A = B = C = 1\nend")) == {"M", "M.A", "M.B", "M.C"}
    assert set(symbols("a.py", "class K:\n    a = b = 1")) == {"K", "K.a", "K.b"}
    assert set(symbols("a.js", "var a = exports.b = function () {}")) == {"a", "b"}
