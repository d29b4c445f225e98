import pytest

BODY = "\n\n## Decision\n\nWe chill the gooseberries.\n"
NEW = "[2. New, partly](0002-new.md)"


def listed(repo):
    return {hit.path: hit.status for hit in repo.memory.brief(limit=100).notes}


def statuses(repo, records):
    """The status of each record, by its text."""
    paths = {text: f"adr/{number:04}-a.md" for number, text in enumerate(records, 101)}
    repo.write({path: text + BODY for text, path in paths.items()})
    return {text: repo.memory.get(path).items[0].status for text, path in paths.items()}


def test_a_status_section_is_read_as_a_person_would(repo):
    wanted = {
        "Pending": "pending",
        "✅ **Accepted** *2023-06-09*": "accepted",
        "2021-03-04 On hold": "on hold",
        "Not accepted": "not accepted",
        "This decision was accepted by the team.": "accepted",
        "Proposed on 2020-01-02\nAccepted on 3 May 2020": "accepted",
        "Proposed → Approved": "approved",
        "~~Accepted~~ Deprecated": "deprecated",
        "- [x] Accepted\n- [ ] Superseded": "accepted",
        "<!-- proposed, deprecated or superseded by ADR-2 -->\nAccepted": "accepted",
        "Reverted by [a vote](https://example.com/1).": "reverted",
        f"Accepted\n\nAmended by {NEW}": "accepted",
        f"Accepted\n\nSuperseded by\n{NEW}": "superseded",
        "Accepted (superseded on 2021-03-04 by ADR-2)": "superseded",
        "Replaced by ADR 2": "superseded",
        "Partially superseded": "partly superseded",
        f"Superseded in part by {NEW}": "partly superseded",
        f"Accepted, partly superseded by {NEW}": "partly superseded",
        "Accepted. It will be superseded by ADR-2.": "accepted",
        "Accepted; not superseded by ADR-2": "accepted",
        "Accepted\n\nDeprecated flags stay for a year.": "accepted",
        "Accepted. What we did before this is\nsuperseded by it.": "accepted",
        "Accepted\n\nSuperseded by: N/A": "accepted",
        "Accepted. Supersedes ADR-1 (deprecated)": "accepted",
        f"Accepted\n\nAmends {NEW}, superseded by ADR-3": "accepted",
        "Supersedes ADR-1. Superseded by ADR-3.": "superseded",
        "Superseded by ADR-2. See section 3 there.": "superseded",
        "Deprecated, and kept for reference only": "deprecated",
        "Accepted\n\nDeprecated: no": "accepted",
        "Proposed | Accepted | Superseded": None,
    }
    records = {f"# Title\n\n## Status\n\n{text}": status for text, status in wanted.items()}
    assert statuses(repo, records) == records


def test_a_status_is_found_where_records_put_it_and_not_in_their_examples(repo):
    records = {
        "---\nstatus: on hold\n---\n# A": "on hold",
        "---\ntitle: ADR: A\nstatus: accepted\nsuperseded_by: null\n---\n": "accepted",
        "---\nstatus: accepted\nsuperseded-by: [ADR-2]\n---\n# A": "superseded",
        "# A\n\n**Date:** 2020-01-01 | **Status:** Rejected": "rejected",
        "# A\n\n| | |\n|-|-|\n| Status | Draft |\n| Superseded by: | N/A |": "draft",
        "# A\n\n| Date | Status | Author |\n|-|-|-|\n| 2020 | Approved | Al |": "approved",
        "# A\n\n## Status: Proposed": "proposed",
        "# A\n\n## 1. Metadata\n\n- Status: accepted": "accepted",
        f"# A\n\n> **Superseded by {NEW}**\n\n## Status\n\nAccepted": "superseded",
        "# A\n\nIt builds on the first plan, which was\nsuperseded by ADR-2.": None,
        "# A\n\n```yaml\nstatus: deprecated\n```": None,
        "# A\n\n## Context\n\nNone.\n\n## Options\n\n### One\n\nStatus: deprecated": None,
        "# A\n\n## Options\n\n### One\n\n#### Status\n\nDeprecated": None,
        "# A\n\n## Links\n\n* [RFC 2616](https://example.com), superseded by 7230": None,
    }
    assert statuses(repo, records) == records


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Accepted", "Accepted\n\nPartly supersedes ADR-1"),
        ("Accepted", "Accepted\n\nSupersedes section 2 of ADR-1"),
        ("Accepted", "Accepted\n\nSupersedes the 1 GB limit"),
        ("Accepted", "Accepted\n\nReplaces 1 cron job"),
        ("Accepted", "Pending\n\nSupersedes ADR-1"),
        ("Partly superseded", "Accepted\n\nSupersedes ADR-1"),
    ],
)
def test_a_loose_claim_hides_no_record(repo, old, new):
    repo.write({"adr/0001-old.md": f"## Status\n\n{old}", "adr/0002-new.md": f"## Status\n\n{new}"})
    assert listed(repo)["adr/0001-old.md"] == old.lower()


def test_one_record_may_supersede_several(repo):
    repo.write({"adr/0001-a.md": "# A", "adr/0002-b/README.md": "# B\n\nStatus: accepted"})
    repo.write({"adr/0003-c.md": "# C\n\n* Status: approved\n* Supersedes: ADR-1 and ADR-0002"})
    assert listed(repo) == {"adr/0003-c.md": "approved"}


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        ("adoc", "= Old\n\n== Status\n\nSuperseded by link:0002-new.adoc[New]\n"),
        ("adoc", "= Old\n:status: superseded by xref:0002-new.adoc[]\n"),
        ("org", "#+TITLE: Old\n* Status\nSuperseded by [[file:0002-new.org][New]]\n"),
        ("rst", "Old\n===\n\nStatus\n------\n\n**Superseded** by :doc:`0002-new`\n"),
        ("rst", "Old\n===\n\n:Status: Superseded by `New <0002-new.rst>`_\n"),
        ("qmd", "# Old\n\n## Status {.unnumbered}\n\nSuperseded by [2-new](0002-new.qmd)\n"),
    ],
)
def test_records_in_other_markups_have_a_status_and_a_successor(repo, suffix, text):
    repo.write({f"adr/0001-old.{suffix}": text, f"adr/0002-new.{suffix}": "New\n"})
    hit = repo.memory.get(f"adr/0001-old.{suffix}").items[0]
    assert (hit.status, hit.successor) == ("superseded", f"adr/0002-new.{suffix}")


def test_only_records_are_listed_as_decisions(repo):
    accepted = "# Keep it cold\n\n## Status\n\nAccepted\n"
    records = {
        "adr/0000-use-markdown-records.md": "# Use Markdown\n",
        "adr/0007-use-a-template.md": accepted,
        "adr/0008-index.md": accepted,
        "adr/use-postgres.md": "# Use Postgres\n\nIt is there.\n",
        "docs/architecture/adr-012-queues.md": accepted,
    }
    others = {
        "adr/README.md": accepted,
        "adr/index.md": "# Decisions\n",
        "adr/adr-template-bare.md": accepted,
        "adr/0000-template.md": accepted,
        "adr/templates/0001-a.md": accepted,
        "adr/starter.md": "# {short title}\n\nStatus: proposed\n",
        "adr/all.md": "# All\n\n" + "- [A](0007-use-a-template.md)\n" * 3,
        "adr/how-to-write-an-adr.md": "# Writing\n",
    }
    assert set(listed(repo.write(records | others))) == set(records)
    assert repo.memory.get("adr/index.md").items[0].source == "doc"
