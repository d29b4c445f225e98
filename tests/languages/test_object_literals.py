"""Methods of JavaScript's object literals, whatever is wrapped around them."""

import pytest
from codemap import check_calls, symbols


@pytest.mark.parametrize(
    "wrapped",
    [
        "Object.freeze(%s)",
        "Object.seal(Object.assign({}, defaults, %s))",
        "%s as const",
        "%s satisfies Api",
        "(%s as const) satisfies Api",
        "Object.freeze(%s as const)",
        "reactive(%s)",
        "defineComponent(%s)",
    ],
)
def test_a_wrapped_object_keeps_its_methods(repo, wrapped):
    literal = "{ load() {}, save: () => 1 }"
    check_calls(
        repo,
        {
            "api.ts": f"export const api = {wrapped % literal}\n",
            "use.ts": """
                import { api } from "./api"
                api.load() // -> api.load
                api.save() // -> api.save
                """,
        },
    )


def test_an_unknown_wrapper_may_keep_the_methods(repo):
    check_calls(
        repo,
        {
            "a.js": """
                import { wrap } from "library"
                const api = wrap({ load() {} })
                api.load() // -> ?api.load
                """
        },
    )


def test_this_in_a_component_has_the_methods_of_every_group(repo):
    check_calls(
        repo,
        {
            "cart.js": """
                export const Cart = defineComponent({
                  mounted() { this.load() }, // -> Cart.load
                  computed: { total() { return this.sum() } }, // -> Cart.sum
                  methods: { load() {}, sum() {} },
                })
                const useShop = defineStore("shop", { actions: { open() {} } })
                useShop().open() // -> useShop, useShop.open
                """
        },
    )


def test_an_object_for_a_prototype_adds_methods_to_its_class(repo):
    text = """
        function Cart() {}
        Cart.prototype = { add() {} }
        Object.assign(Cart.prototype, {
          save: function () { this.add() }, // -> Cart.add
        })
        new Cart().save() // -> Cart, Cart.save
        """
    assert symbols("a.js", text) == {
        "Cart": "function",
        "Cart.add": "method",
        "Cart.save": "method",
    }
    check_calls(repo, {"a.js": text})


def test_object_assign_adds_to_a_class_and_to_the_exports(repo):
    check_calls(
        repo,
        {
            "a.js": "Object.assign(module.exports, { load() {} })\n",
            "b.js": """
                class Cart {}
                Object.assign(Cart, { make() {} })
                Cart.make() // -> Cart.make
                require("./a").load() // -> load
                """,
        },
    )
