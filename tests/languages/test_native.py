"""Go, Rust, C and C++."""

import pytest
from codemap import callers, check_calls, imports, symbols


def test_go(repo):
    check_calls(
        repo,
        {
            "go.mod": "module example.com/shop/v2\n",
            "store/base.go": "package store\n\ntype Base struct{}\n\nfunc (b *Base) Check() {}\n",
            "store/cart.go": """
                package store

                type Cart struct {
                    *Base
                    Items []Item
                }
                type Item struct{}
                type Saver interface{ Flush() error }

                func Open() (*Cart, error) { return nil, nil }
                func (i Item) Price() int  { return 1 }
                func (c *Cart) Close() {
                    c.Check() // -> Base.Check
                }
                """,
            "main.go": """
                package main

                import (
                    "os"
                    db "example.com/shop/v2/store"
                )

                func run(s db.Saver, thing any) {
                    cart, _ := db.Open() // -> Open
                    cart.Close() // -> Cart.Close
                    for _, item := range cart.Items {
                        item.Price() // -> Item.Price
                    }
                    s.Flush() // -> Saver.Flush
                    (&db.Cart{}).Close() // -> Cart.Close
                    file, _ := os.Open("a") // -> nothing
                    file.Close() // -> nothing
                }
                """,
        },
    )
    assert imports(repo, "main.go") == {"store/cart.go"}
    assert imports(repo, "store/cart.go") == {"store/base.go"}


def test_rust(repo):
    check_calls(
        repo,
        {
            "core/Cargo.toml": '[package]\nname = "shop-core"\n',
            "core/src/lib.rs": "pub mod store;\npub use store::cart::Cart;\npub fn version() {}\n",
            "core/src/store/mod.rs": """
                with_feature! {
                    pub mod cart;
                }
                pub trait Check {
                    fn check(&self) {}
                }
                """,
            "core/src/store/cart.rs": """
                use super::Check;
                pub struct Cart { next: Option<Box<Cart>> }
                impl Check for Cart {}
                impl Cart {
                    pub fn new() -> Self { todo!() }
                    pub fn take(&self) {
                        self.check(); // -> Check.check
                        self.next.take(); // -> nothing
                        if let Some(next) = &self.next {
                            next.take(); // -> Cart.take
                        }
                        crate::version(); // -> version
                    }
                }
                mod tests {
                    use super::*;
                    fn works() {
                        assert!(Cart::new()); // -> Cart.new
                    }
                }
                """,
            "app/Cargo.toml": '[package]\nname = "app"\n',
            "app/src/main.rs": """
                use shop_core::{store::Check, Cart as Basket};
                fn run<T: Check>(checked: T, file: std::fs::File) {
                    Basket::new().take(); // -> Cart.new, Cart.take
                    checked.check(); // -> Check.check
                    file.take(1); // -> nothing
                }
                """,
        },
    )
    assert imports(repo, "app/src/main.rs") == {"core/src/lib.rs", "core/src/store/mod.rs"}
    assert imports(repo, "core/src/store/mod.rs") == {"core/src/store/cart.rs"}


def test_c(repo):
    check_calls(
        repo,
        {
            "include/shop.h": "#define TWICE(x) (2 * (x))\nSHOP_EXTERN int vat(int amount);\n",
            "src/tax.c": """
                #include "shop.h"
                static int rate(void) { return 2; }
                int vat(int amount) {
                  return TWICE(rate()); // -> TWICE, src/tax.c::rate
                }
                """,
            "src/pay.c": """
                #include <stdio.h>
                #include <shop.h>
                static int rate(void) { return 3; }
                int pay(void) {
                  rate(); // -> src/pay.c::rate
                  printf("a"); // -> nothing
                  return vat(1); // -> src/tax.c::vat, include/shop.h::vat
                }
                """,
        },
    )
    assert imports(repo, "src/pay.c") == {"include/shop.h", "src/tax.c"}
    assert repo.memory.get("vat").items[0].path == "src/tax.c"


def test_c_types():
    text = (
        "typedef struct { int size; } cart_t;\ntypedef struct node_s { int (*visit)(int); } node_t;"
    )
    assert symbols("a.c", text) == {
        "cart_t": "struct",
        "cart_t.size": "field",
        "node_s": "struct",
        "node_s.visit": "field",
        "node_t": "type",
    }


def test_cpp(repo):
    check_calls(
        repo,
        {
            "cart.h": """
                namespace shop {
                class Base { public: void check() {} };
                class SHOP_EXPORT Cart : public Base {
                 public:
                  void save();
                  void clear() {}
                  std::unique_ptr<Base> next_ GUARDED_BY(lock_);
                };
                }
                """,
            "cart.cc": """
                #include "cart.h"
                namespace shop {
                void Cart::save() {
                  check(); // -> Base.check
                  next_->check(); // -> Base.check
                }
                }
                """,
            "main.cc": """
                #include "cart.h"
                using namespace shop;
                void run(std::vector<shop::Cart> all, std::string name) {
                  auto* cart = new Cart(); // -> Cart
                  cart->clear(); // -> Cart.clear
                  for (auto& each : all) {
                    each.clear(); // -> Cart.clear
                  }
                  all.clear(); // -> nothing
                  name.clear(); // -> nothing
                  cart->save();
                }
                """,
        },
    )
    assert callers(repo, "Cart::save") == {"main.cc::run"}


@pytest.mark.parametrize("path", ["make.c", "make.cc"])
@pytest.mark.parametrize(
    "head",
    [
        "static char * __attribute__((cold)) make(void)",
        "char *const __attribute__((cold)) __attribute__((format(printf, 1, 2)))\nmake(char *a)",
        'struct job * __attribute__((section(".init"))) * make(job_t)',
    ],
)
def test_an_attribute_after_a_star_is_not_the_function(path, head):
    assert symbols(path, head + " { return 0; }") == {"make": "function"}
