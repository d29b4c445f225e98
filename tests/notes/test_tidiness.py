"""What keeps the notes tidy as they are written: anchors, neighbours, confirming several."""

import pytest

from whydb import InputError

PAY = """\
LIMIT = 3

class Cart:
    def save(self):
        return LIMIT

    def load(self):
        return 1

def charge(order):
    return order.total
"""


@pytest.fixture
def shop(repo):
    repo.commit("Start", {"pay.py": PAY})
    return repo


def contents(repo):
    return {file.name: file.read_bytes() for file in (repo.root / ".whydb/notes").iterdir()}


@pytest.mark.parametrize(
    "title",
    [
        "Lower the keep-alive only together with the reverse proxy",
        "NEVER use `--force`, `list()`, `read-only`, `the order` or `.env`",
        "On GitHub and macOS, UTF-8 is read in `setUp`",
        "Die Reihenfolge bleibt unverändert",
    ],
)
def test_ordinary_words_are_no_anchors_in_a_stamp_a_commit_or_a_file(shop, title):
    shop.memory.stamp(title)
    shop.commit(f"Change\n\nWhy: {title}", {".whydb/notes/mine.md": f"# {title}\n"})
    assert [note.anchors for note in shop.memory.notes().notes] == [(), (), ()]
    assert not shop.memory.triggers(title).matches


def test_names_from_code_are_anchors(shop):
    note = shop.memory.stamp(
        "Cap max_retries, per ADR-12", body="`os.fork` and `HTTPError`; `E501`"
    )
    assert note.anchors == ("max_retries", "ADR-12", "os.fork", "HTTPError", "E501")
    assert shop.memory.triggers("raise MAX_RETRIES").matches[0].id == note.id


def test_a_stamp_shows_the_notes_on_its_code_and_the_nearest_first(shop):
    stamp = shop.memory.stamp
    stamp("Whole file", pins=["pay.py"])
    stamp("Sibling", pins=["Cart.load"])
    stamp("Elsewhere", pins=["charge"])
    shop.memory.retire(stamp("Retired", pins=["Cart.save"]).id)
    replaced = stamp("Replaced", pins=["Cart.save"])
    stamp("Writes go straight to disk", pins=["Cart.save"])
    stamp("Class", pins=["Cart"])
    stamp("One line", pins=["pay.py:5"])
    note = stamp("Buffer everything", pins=["Cart.save"], edges=[f"supersedes:{replaced.id}"])
    first, *rest = (hit.title for hit in note.on_same_code)
    assert first == "Writes go straight to disk"
    assert sorted(rest) == ["Class", "One line", "Whole file"]
    text = shop.run("stamp", "Another", "--pin", "charge").stdout
    assert '"Elsewhere"' in text.partition("already on this code")[2]


def test_notes_in_commits_and_pinned_documents_are_shown_also_for_a_later_pin(shop):
    files = {
        "pay.py": PAY.replace("order.total", "order.gross"),
        "docs/tax.md": "---\npins: [pay.py::charge]\n---\n# Tax\n",
    }
    shop.commit("Gross\n\nWhy: Tax is included", files)
    note = shop.memory.stamp("Net amounts")
    assert not note.on_same_code
    edited = shop.memory.edit_note(note.id, pins=["charge"])
    assert [hit.title for hit in edited.on_same_code] == ["Tax is included", "Tax"]


def test_a_long_list_of_neighbours_says_that_it_is_cut(shop):
    for number in range(12):
        shop.memory.stamp(f"Reason{number}", pins=["charge"])
    assert "(10 of 12)" in shop.run("stamp", "Last", "--pin", "charge").stdout


@pytest.fixture
def stale(shop):
    ids = [shop.memory.stamp(title, pins=["charge"]).id for title in ("One", "Two", "Three")]
    shop.commit("Gross", {"pay.py": PAY.replace("order.total", "order.gross")})
    return ids


def test_several_notes_are_confirmed_at_once(shop, stale):
    one, two, three = stale
    result = shop.json("note", "confirm", one, two, one)
    assert (result["id"], [other["id"] for other in result["others"]]) == (one, [two])
    states = {note.title: note.state for note in shop.memory.notes().notes}
    assert states == {"One": "fresh", "Two": "fresh", "Three": "changed"}
    assert "others" not in shop.memory.confirm(ref=three).to_dict()
    assert shop.run("note", "confirm", *stale).stdout.count("fresh") == 3


def test_one_note_that_cannot_be_confirmed_keeps_all_as_they_are(shop, stale):
    unpinned = shop.memory.stamp("No pin").id
    before = contents(shop)
    for bad in ("0000000000", unpinned):
        assert bad in shop.run("note", "confirm", *stale, bad, status=2).stderr
    revisions = {note.id: note.revision for note in shop.memory.notes().notes}
    one, two, _ = stale
    for wrong in (revisions[one], f"{revisions[one]},old"):
        with pytest.raises(InputError, match="revision"):
            shop.memory.confirm([one, two], if_revision=wrong)
    assert contents(shop) == before
    assert shop.memory.confirm([one, two], if_revision=f"{revisions[one]},{revisions[two]}").others
