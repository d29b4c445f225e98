from codemap import callers, check_calls, imports, symbols


def test_symbols():
    text = """
        LIMIT = 3
        class Cart:
            size: int
            @property
            def total(self): ...
            async def save(self):
                def inner(): ...
        """
    assert symbols("a.py", text) == {
        "LIMIT": "constant",
        "Cart": "class",
        "Cart.size": "variable",
        "Cart.total": "property",
        "Cart.save": "method",
        "Cart.save.inner": "function",
    }


def test_imports_follow_layouts_relative_names_and_namespace_packages(repo):
    repo.write(
        {
            "src/shop/__init__.py": "from .tax import vat as levy\n",
            "src/shop/tax.py": "def vat(): ...\n",
            "src/shop/pay/card.py": "from .. import tax\nimport json\n",
            "src/plugins/extra.py": "",
            "tests/json.py": "",
            "tests/test_a.py": "import shop\nfrom plugins import extra\nshop.levy()\n",
        }
    )
    assert imports(repo, "src/shop/pay/card.py") == {"src/shop/tax.py"}
    assert imports(repo, "tests/test_a.py") == {"src/shop/__init__.py", "src/plugins/extra.py"}
    assert callers(repo, "vat") == {"tests/test_a.py:3"}


def test_a_call_is_resolved_only_on_evidence(repo):
    check_calls(
        repo,
        {
            "vendor.min.js": "function save(){}",
            "other.js": "class Thing { save() {} }",
            "models.py": """
                class Base:
                    def check(self): ...
                class Cart(Base):
                    def save(self):
                        self.check()  # -> Base.check
                    def check_more(self):
                        super().check()  # -> Base.check
                class User:
                    cart: "Cart | None"
                    def save(self): ...
                    def get(self): ...
                def current() -> User: ...
                """,
            "app.py": """
                import os, requests
                from models import Cart as Basket, User, current
                def run(users: list[User], thing):
                    basket = Basket()  # -> Cart
                    basket.save()  # -> Cart.save
                    for user in users:
                        user.cart.save()  # -> Cart.save
                    current().save()  # -> current, User.save
                    os.environ.get("A")  # -> nothing
                    requests.Session().save()  # -> nothing
                    thing.save()  # -> ?Cart.save, ?User.save
                """,
        },
    )


def test_no_callers_comes_with_what_could_not_be_traced(repo):
    repo.write({"tax.py": "def vat(): ...\n", "pay.py": "from generated import vat\nvat()\n"})
    assert "0 calls of tax.py::vat; 1 call by that name" in repo.run("callers", "vat").stdout


def test_depth_follows_callers_of_callers(repo):
    repo.write({"a.py": "def low(): ...\ndef mid(): low()\ndef top(): mid()\n"})
    found = repo.json("callers", "low", "--depth", "2")["callers"]
    assert [(c["symbol"], c["line"], c["depth"]) for c in found] == [("mid", 2, 1), ("top", 3, 2)]
    found = repo.json("callees", "top", "--depth", "2")["callees"]
    assert [(c["symbol"], c["depth"]) for c in found] == [("mid", 1), ("low", 2)]


def test_constants_that_are_assigned_together_keep_their_types(repo):
    code = """
        class Cart:
            def save(self): ...
        class Box:
            def save(self): ...
        def pair() -> tuple[Cart, Box]: ...
        CART, BOX = pair()
        def run():
            CART.save()  # -> Cart.save
    """
    check_calls(repo, {"a.py": code})
