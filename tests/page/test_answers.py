"""What the server works out for the page, without a browser."""

import pytest

from whydb.results.base import Record

CART = """
    class Cart:
        LIMIT = 3

        def __init__(self):
            self.count = 0

        @property
        def size(self):
            return self.count

        def save(self):
            pass


    class User:
        def save(self):
            pass
"""
SHOP = """
    import cart
    from cart import Cart as Basket, User

    def finish(other):
        basket = Basket()
        basket.save(); User().save()
        other.save()
        return len(basket.size, cart.Cart.LIMIT, basket.count)
"""


def meant(repo, path, line, name, nth=0):
    found = repo.ask("page_definitions", {}, path=path, line=line, name=name, nth=nth)
    return [hit.ref + ("" if found.is_certain else "?") for hit in found.definitions]


def test_a_name_means_what_the_evidence_says(repo):
    repo.write({"cart.py": CART, "shop.py": SHOP})
    for place, expected in {
        (1, "cart"): ["cart.py"],
        (2, "User"): ["cart.py::User"],
        (4, "finish"): ["shop.py::finish"],
        (5, "Basket"): ["cart.py::Cart"],
        (6, "basket"): ["shop.py:5"],
        (6, "save"): ["cart.py::Cart.save"],
        (6, "save", 1): ["cart.py::User.save"],
        (7, "other"): ["shop.py:4"],
        (7, "save"): ["cart.py::Cart.save?", "cart.py::User.save?"],
        (8, "len"): [],
        (8, "size"): ["cart.py::Cart.size"],
        (8, "cart"): ["cart.py"],
        (8, "LIMIT"): ["cart.py::Cart.LIMIT"],
        (8, "count"): ["cart.py::Cart.count"],
        (99, "absent"): [],
    }.items():
        assert meant(repo, "shop.py", *place) == expected, place


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (
            {"a.ts": "export function tax() {}", "b.ts": "import { tax } from './a'\ntax()"},
            "a.ts::tax",
        ),
        ({"a.go": "package p\nfunc tax() {}", "b.go": "package p\nvar x = tax"}, "a.go::tax"),
        ({"a.rs": "pub fn tax() {}", "lib.rs": "mod a;\nfn f() { vec![a::tax()]; }"}, "a.rs::tax"),
        (
            {
                "A.java": "class A { static int tax; }",
                "B.java": "class B {\nint f() { return A.tax; } }",
            },
            "A.java::A.tax",
        ),
        ({"a.rb": "class A\n def self.tax; end\nend", "b.rb": "# b\nA.tax"}, "a.rb::A.tax"),
        ({"a.c": "int tax(void) { return 1; }", "b.c": "// b\nint f(void) { tax(); }"}, "a.c::tax"),
    ],
)
def test_names_lead_to_their_definitions_in_other_languages(repo, files, expected):
    repo.write(files | {"namesake.py": "def tax():\n    pass\n"})
    assert meant(repo, list(files)[1], 2, "tax") == [expected]


def outline_of(contents):
    """Each element as `tag@line`, with its link, and each text."""
    for content in contents:
        if isinstance(content, Record):
            yield f"{content.tag}@{content.line or content.url or content.ref or ''}"
            yield from outline_of(content.children)
        else:
            yield content.strip()


def rendered(repo, path, text):
    repo.write({path: text})
    return list(outline_of(repo.ask("page_file", {}, ref=path).rendered))


def test_markdown_hides_nothing_and_links_only_to_the_web_and_the_project(repo):
    text = (
        "---\ntitle: T\n---\n<!-- said to agents -->\n\n"
        "- [x] [a](../src/a%20b.py#L3) [b](#top) [c](file:///etc) [d](//e.com) [e](../../../x)\n"
    )
    found = rendered(repo, "docs/a.md", text)
    assert found[:4] == ["source@1", "---\ntitle: T\n---", "source@4", "<!-- said to agents -->"]
    links = [each for each in found if each.startswith("a@")]
    assert links == ["a@src/a b.py#L3", "a@docs/a.md#top", "a@x"]


def test_restructured_text_has_true_lines_and_reads_no_other_file(repo):
    text = f"""
        Title
        =====

        .. py:data:: KEY

            See :class:`~app.Cart`, :doc:`other` and `the site`_.

        .. code-block:: text
            :caption: Shown

            run it

        .. include:: {repo.root / "secret.txt"}

        .. raw:: html

            <b>raw</b>

        .. _the site: https://example.com/
    """
    repo.write({"secret.txt": "Hidden words"})
    found = rendered(repo, "a.rst", text)
    assert found[:6] == ["h1@1", "Title", "box@4", "label@", "py:data KEY", "p@6"]
    for part in ("app.Cart", "a@other.rst", "a@https://example.com/", "pre@8", "run it"):
        assert part in found
    assert "Hidden words" not in " ".join(found)
    assert found[-4:-2] == ["source@15", ".. raw:: html\n\n    <b>raw</b>"]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.md", "".join("  " * depth + "- item\n" for depth in range(14)) + "\nsaid words\n"),
        ("a.md", "[//]: # (said words)\n"),
        ("a.rst", ".. _x: said words\n"),
        ("a.rst", ".. meta::\n   :description: said words\n"),
        ("a.rst", ".. title:: said words\n"),
        ("a.rst", ".. class:: said words(a)\n\n   Text.\n"),
    ],
)
def test_rendering_hides_no_words(repo, path, text):
    assert "said words" in " ".join(rendered(repo, path, text))


@pytest.mark.parametrize(("path", "text"), [("a.md", "> " * 200 + "a"), ("a.rst", "a " * 6000)])
def test_what_cannot_be_rendered_whole_is_shown_as_source(repo, path, text):
    repo.write({path: text})
    found = repo.ask("page_file", {}, ref=path)
    assert found.rendered is None
    assert found.warnings


def test_restructured_text_has_its_substitutions_links_and_numbers(repo):
    text = (
        "5. |a| `b`__ |c|\n\n.. |a| replace:: Meant\n.. |c| unicode:: 0xD800\n\n__ https://x.org\n"
    )
    assert {"Meant", "a@https://x.org", "?"} <= set(rendered(repo, "a.rst", text))
    assert repo.ask("page_file", {}, ref="a.rst").rendered[0].start == 5


def test_substitutions_do_not_multiply_without_end(repo):
    levels = "".join(f".. |s{n}| replace:: {f'|s{n + 1}| ' * 9}\n" for n in range(20))
    found = rendered(repo, "a.rst", f"|own| |s0|\n\n{levels}.. |own| replace:: |own|\n")
    assert len(found) < 100_000


def test_a_role_does_not_reach_a_later_document(repo):
    rendered(repo, "a.rst", ".. role:: loud(strong)\n")
    assert "strong@" not in rendered(repo, "b.rst", ":loud:`words`\n")


def test_a_title_with_a_short_underline_stands_once(repo):
    assert rendered(repo, "a.rst", "A long title\n=====\n") == ["h1@1", "A long title"]


def test_other_markups_get_their_headings_and_code(repo):
    found = rendered(repo, "a.adoc", "= Title\n\nOne\ntwo\n\n----\ncode\n----\n")
    assert found[:5] == ["h1@1", "Title", "lines@3", "One\ntwo", "pre@6"]


@pytest.mark.parametrize("text", ["", "\n\na\n", "a\r\n\r\nb", "\ufeffa\x0cb\u2028c\nd\n"])
def test_a_file_has_the_lines_that_the_index_counts(repo, text):
    repo.write({"a.py": text.encode()})
    assert len(repo.ask("page_file", {}, ref="a.py").lines) == len(text.encode().splitlines())


def test_the_stamp_changes_with_files_commits_and_notes(repo):
    repo.commit("Cart", {"cart.py": CART})
    stamps = [repo.ask("page_state", {}).stamp]
    for change in (
        lambda: repo.write({"shop.py": SHOP}),
        lambda: repo.commit("Shop"),
        lambda: repo.memory.stamp("Mine", private=True),
    ):
        change()
        stamps.append(repo.ask("page_state", {}).stamp)
    assert len(set(stamps)) == 4
