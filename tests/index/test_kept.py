"""What a process keeps in memory changes no answer."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import apsw
import pytest
from platforms import removes_open_files

from whydb import kept
from whydb.storage import connection, content, fts5, scoring

FILES = {
    "shop/cart.py": 'class Cart:\n    """Holds the items."""\n\n    def add_item(self): ...\n',
    "shop/pay.py": "from shop.cart import Cart\n\n\ndef charge_card():\n    Cart().add_item()\n",
    "tests/test_pay.py": "from shop.pay import charge_card\n\n\ndef test():\n    charge_card()\n",
    "README.md": "# Shop\n\nCall `charge_card()` to pay for the items in `shop/cart.py`.\n",
}
QUERIES = ("charge the card", "add_item", "items in the cart", '"the items" pay', "refund")


@pytest.fixture
def shop(repo, monkeypatch):
    monkeypatch.setattr(content, "_SETTLED_SECONDS", -1)  # Else no text is old enough to be kept.
    repo.commit("Charge the card for the items", FILES)
    repo.memory.status()
    return repo


def questions(memory):
    yield from (lambda query=query: memory.search(query, explain=True) for query in QUERIES)
    yield lambda: memory.search("cart items", path="shop", without=["card"])
    yield lambda: memory.brief(["shop/cart.py"])
    yield lambda: memory.callers("Cart.add_item")


def answers(repo):
    return [ask().to_dict() for ask in questions(repo.memory)]


def first_answers(repo):
    """As each would be, were it the only question of its process."""
    found = []
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(kept, "is_worth_filling", lambda: False)
        for ask in questions(repo.memory):
            kept.forget()
            found.append(ask().to_dict())
    return found


def index_of(repo):
    return next(repo.root.glob(".whydb/**/index.db"))


def copy(source, target):
    with (
        closing(apsw.Connection(str(source))) as original,
        closing(apsw.Connection(str(target))) as db,
        db.backup("main", original, "main") as backup,
    ):
        backup.step()


CHANGES = {
    "code": lambda repo: repo.write({"shop/pay.py": "def refund_card(): ...\n"}),
    "document": lambda repo: repo.write({"README.md": "# Refunds\n\nUse `Cart.add_item`.\n"}),
    "commit": lambda repo: repo.commit(
        "Refund the card", {"shop/cart.py": FILES["shop/cart.py"] + "#\n"}
    ),
    "amend": lambda repo: repo.git("commit", "--amend", "-m", "Refund all items"),
    "note": lambda repo: repo.run("stamp", "Never refund a card twice", "--pin", "shop/pay.py"),
}


@pytest.mark.parametrize("by_another_process", [False, True])
@pytest.mark.parametrize("change", CHANGES)
def test_an_answer_after_a_change_is_that_of_a_new_process(shop, change, by_another_process):
    before = answers(shop)
    CHANGES[change](shop)
    if by_another_process:
        shop.run("index")
    assert before != answers(shop) == first_answers(shop)


def test_common_terms_score_the_same_when_they_are_kept(shop, monkeypatch):
    monkeypatch.setattr(scoring, "_POSTINGS", 1)
    functions = (f"def card_{n}(): return {'items, ' * (n % 7)}cart\n" for n in range(300))
    shop.commit("Add more cards", {"shop/more.py": "".join(functions)})
    assert answers(shop) == answers(shop) == first_answers(shop)


def test_an_index_that_is_put_back_and_changed_again_is_not_taken_for_the_last(shop, tmp_path):
    copy(index_of(shop), tmp_path / "earlier.db")
    shop.write({"shop/pay.py": "def refund_card(): ...\n"})
    assert shop.memory.search("refund").code[0].symbol == "refund_card"
    copy(tmp_path / "earlier.db", index_of(shop))
    shop.write({"shop/pay.py": "def refund_cart(): ...\n"})
    assert shop.memory.search("refund").code[0].symbol == "refund_cart"


@removes_open_files
def test_an_index_that_is_deleted_and_built_again_is_not_taken_for_the_last(shop):
    answers(shop)
    shutil.rmtree(index_of(shop).parent)
    shop.write({"shop/pay.py": "def refund_card(): ...\n"})
    assert answers(shop) == first_answers(shop)


def test_a_file_that_is_written_twice_within_one_tick_is_read_again(repo, monkeypatch):
    file = repo.write({"a.py": "first = 1\n"}).root / "a.py"
    facts, lstat = os.lstat(file), os.lstat
    monkeypatch.setattr(
        os, "lstat", lambda path, **more: facts if path == str(file) else lstat(path, **more)
    )
    assert repo.read(lambda reader: reader.lines("a.py")) == ["first = 1"]
    file.write_text("other = 2\n")
    assert repo.read(lambda reader: reader.lines("a.py")) == ["other = 2"]


def test_an_edit_of_code_loses_nothing_of_history_or_documents(shop, monkeypatch):
    answers(shop)
    shop.write({"shop/pay.py": "def charge_card(): ...\n"})
    shop.memory.status()
    statements, rows = [], connection.Db.rows
    monkeypatch.setattr(
        connection.Db,
        "rows",
        lambda db, sql, *a, **k: statements.append(sql) or rows(db, sql, *a, **k),
    )
    assert shop.memory.search("charge the card", tracks=["code", "history", "knowledge"]).history
    scored = " ".join(sql for sql in statements if "bm25" in sql)
    assert "span_text" in scored
    assert "commit_text" not in scored
    assert "knowledge_text" not in scored


def test_facts_that_are_stored_after_a_question_lose_nothing(shop, monkeypatch):
    shop.memory.search("charge the card", tracks=["code"])
    shop.ask("index_more", {})
    with closing(apsw.Connection(str(index_of(shop)))) as db:
        assert not db.execute("SELECT 1 FROM facts WHERE source IS NOT NULL").fetchall()
    monkeypatch.setattr(fts5.Fts5, "_read_strengths", None)
    assert shop.memory.search("charge the card", tracks=["code"]).code


def test_threads_get_the_same_answers_while_a_small_bound_is_kept(shop, monkeypatch):
    expected = first_answers(shop)
    monkeypatch.setattr(kept, "MOST_BYTES", 30_000)
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(answers, [shop] * 4)) == [expected] * 4
    assert 0 < kept.used_bytes() <= 30_000


def test_many_edits_leave_few_segments_to_search(shop):
    for number in range(7):
        shop.write({"shop/pay.py": f"def charge_{number}(): ...\n"}).memory.status()
    with closing(apsw.Connection(str(index_of(shop)))) as db:
        assert db.execute("SELECT count(DISTINCT segid) FROM span_text_idx").get <= 3


def test_a_value_that_takes_the_place_of_another_is_not_counted_again():
    shelf = kept.shelf("counters")
    shelf.keep("asked", 1)
    used = kept.used_bytes()
    shelf.keep("asked", 2)
    assert (shelf["asked"], kept.used_bytes()) == (2, used)
