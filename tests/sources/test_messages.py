"""What is read from a commit's message."""

import time

import pytest

from whydb.sources.git.messages import (
    Revert,
    excerpt,
    picked_from,
    reverts,
    split_message,
    without_backport_marks,
)

REASON = "The bank rejects a third decimal."
SHA = "3f2a9c1d" * 5


@pytest.mark.parametrize(
    "noise",
    [
        "Signed-off-by: Ann Lee <ann@example.com>\nChange-Id: I0123abc",
        "git-svn-id: https://example.com/svn/trunk@42 cf84-439f",
        "PR-URL: https://example.com/a/b/pull/3\nReviewed-By: Ann Lee\n  and Bob Ray of the bank",
        "ok ann bob",
        "Reported by Ann B. Lee in GitHub issue 12.",
        "## What does this change do?",
        "- [x] I have added tests for it",
        "<!-- Say why you made\n\nthis change here. -->",
        "Closes #12",
        "Fixes: https://example.com/a/b/issues/12",
        "See also #12 and shop/pay#13.",
        f"This reverts commit {SHA}.",
        f"This reverts commit {SHA}, reversing\nchanges made to {SHA}.",
        f"(cherry picked from commit {SHA})",
        "Conflicts:\n\tdocs/how we round it.md\n\tpay.py",
        "https://example.com/rounding",
        "* Round the total down",
        'Traceback (most recent call last):\n  File "a.py", line 1, in f\nKeyError: no such key',
        "\tat shop.Pay.round(Pay.java:12)",
        "```\nthis is not a sentence of prose\n```",
        "    total = round(total, 2)",
        "* fix typo\n\n* address review comments",
    ],
)
def test_noise_is_never_a_part_of_an_excerpt(noise):
    subject = "Round the total down (#7)"
    assert excerpt(subject, noise) == ""
    assert excerpt(subject, f"{noise}\n\n{REASON}\n\n{noise}") == REASON


def test_a_reason_is_preferred_and_gaps_are_shown():
    body = (
        "* Move the helper to the top of the file, next to the other helpers.\n\n"
        "Totals are rounded, e.g. to cents, because the\nbank rejects a third decimal. "
        "The helper has a new name as well."
    )
    assert excerpt("Round", body, characters=90) == (
        "… Totals are rounded, e.g. to cents, because the bank rejects a third decimal. …"
    )


def test_the_item_about_the_asked_code_wins():
    steps = [f"* Avoid a crash in exporter {n} because it was slow" for n in range(20)]
    steps.insert(12, "* Raise MAX_RETRIES to five")
    found = excerpt("Release (#7)", "\n\n".join(steps), words=["MAX_RETRIES", "in"])
    assert found == "… Raise MAX_RETRIES to five …"


@pytest.mark.parametrize("characters", range(0, 80, 7))
def test_an_excerpt_keeps_to_its_length(characters):
    found = excerpt("Round", f"{REASON} So we round it before we send it.", characters=characters)
    assert len(found) <= characters
    assert characters in (0, 70, 77) or found.endswith("…")


def test_a_wrapped_subject_is_read_to_its_end():
    subject = "Round the total down before it is sent, rather than leaving that to the"
    body = f"gateway. {REASON}"
    assert split_message(subject, body) == (f"{subject} gateway.", REASON)
    assert excerpt(subject, body) == REASON
    assert split_message("Round down", "the bank wants it") == ("Round down", "the bank wants it")


@pytest.mark.parametrize(
    ("subject", "body", "expected"),
    [
        ('Revert "Cache it"', f"This reverts commit {SHA}.", Revert((SHA,), "Cache it", None)),
        ('Revert "Cache it (#3)" (#4)', "", Revert((), "Cache it (#3)", 3)),
        ('Revert "Cache it" (#4)', "Reverts shop/pay#12", Revert((), "Cache it", 12)),
        ('Revert "Revert "Cache it""', "", Revert((), 'Revert "Cache it"', None)),
        ('Reapply "Cache it"', "", Revert((), 'Revert "Cache it"', None)),
        ("revert: cache it (#4)", "", Revert((), "cache it", None)),
        ("Revert abc1234, it broke def5678", "", Revert(("abc1234",), "", None)),
        ("Revert 1234567, replaced by def5678", "", Revert(("1234567",), "", None)),
        ("pay: back out the cache", "", Revert((), "", None)),
        ("Roll back #12", "", Revert((), "", 12)),
        ("Partially revert abc1234 and 12ab34c", "", Revert(("abc1234", "12ab34c"), "", None)),
        ("Ask each time", "This is a partial revert of abc1234.", Revert(("abc1234",), "", None)),
        ("Add a revert button", "", None),
        ("Revert button is now blue", "", None),
        ("Roll back the transaction on error", "", None),
        ("Cache it", "If it fails we can revert abc1234.", None),
        ("Cache it (#4)", f'* Try\n\n* Revert "Try"\n\nThis reverts commit {SHA}.', None),
    ],
)
def test_reverts(subject, body, expected):
    assert reverts(subject, body) == expected


def test_copies_of_a_change_are_recognized():
    body = f"Backport of abc1234.\n\n(cherry picked from commit {SHA})\nAfter def5678."
    assert picked_from(body) == ["abc1234", SHA]
    copies = ["[3.11] Round (GH-12) (#13)", "Backport #12: Round", "Round (#12)", "[2.x] Round"]
    assert set(map(without_backport_marks, copies)) == {"Round"}
    assert without_backport_marks("[pay] Round (twice)") == "[pay] Round (twice)"


@pytest.mark.parametrize("unit", ["a", " ", "a. ", "x<!--", "[a](", "* a b c\n", "revert ", "(#1)"])
def test_a_hostile_message_is_read_quickly(unit):
    text, started = unit * (100_000 // len(unit)), time.process_time()
    excerpt(text, text, words=["a b"])
    reverts(text, text)
    picked_from(text)
    assert time.process_time() - started < 3
