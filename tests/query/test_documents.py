import pytest

import whydb

TEXT = "# Title\n\nRotate the tokens.\n"
SOURCES = {
    ".opencode/skill/git/README.md": ("skill-readme", "skill:git", 0.8, "semantic"),
    ".claude/skills/pdf/refs/readme.TXT": ("skill-readme", "skill:pdf", 0.8, "semantic"),
    "lib/README.rst": ("project-readme", "project-readmes", 0.9, "semantic"),
    "specs/007-auth/README.md": ("project-readme", "project-readmes", 0.9, "semantic"),
    ".agents/skills/x/constitutional/a.md": ("constitutional", None, 2.0, "meta-cognitive"),
    ".specify/memory/constitution.md": ("constitutional", None, 2.0, "meta-cognitive"),
    "specs/007-auth/sub/memory/a.txt": ("memory", "007-auth/sub", 1.0, "episodic"),
    ".opencode/specs/008/memory/a.md": ("memory", "008", 1.0, "episodic"),
    "specs/007-auth/Spec.MD": ("spec", "007-auth", 1.4, "semantic"),
    "specs/007-auth-v2/plan.md": ("spec", "007-auth-v2", 1.3, "semantic"),
    ".kiro/specs/k/tasks.md": ("spec", "k", 1.1, "semantic"),
    "openspec/specs/o/notes.md": ("spec", "o", 1.0, "semantic"),
    "doc/adr/0001-a.md": ("decision", None, 1.4, "semantic"),
    "records/0001-a.md": ("decision", None, 1.4, "semantic"),
    "docs/a.txt": ("doc", None, 0.9, "semantic"),
    "guide.mdx": ("doc", None, 0.9, "semantic"),
}
TAGGED = """
    # Auth
    <!-- ANCHOR:summary -->
    Tokens rotate.
    <!-- ANCHOR:detail -->
    Hourly.
    <!-- /ANCHOR:detail -->
    <!-- /ANCHOR:summary -->

    ## Decisions
    Use JWT tokens.

    ## Other
    Noise.
"""


def knowledge(repo, query="tokens", **options):
    found = repo.memory.search(query, explain=True, limit=50, **options).knowledge
    return {hit.path: hit for hit in found}


def problems(repo):
    return [(problem.line, problem.message) for problem in repo.memory.status().problems]


def test_each_file_belongs_to_the_first_source_that_matches(repo):
    repo.write(dict.fromkeys(SOURCES, TEXT) | {".adr-dir": "records\n"})
    repo.write(dict.fromkeys([".opencode/skill/a/.old/README.md", "build/a.md", "a.txt"], TEXT))
    assert {
        path: (hit.source, hit.spec_folder, hit.explain["weight"], hit.memory_type)
        for path, hit in knowledge(repo).items()
    } == SOURCES


def test_specs_and_skills_are_indexed_even_where_git_ignores_them(repo):
    repo.write(dict.fromkeys(SOURCES, TEXT) | {".gitignore": "*\n"})
    kept = ("skill-readme", "constitutional", "memory", "spec")
    assert set(knowledge(repo)) == {path for path, row in SOURCES.items() if row[0] in kept}
    repo.write({"specs/009/memory/new.md": TEXT})
    assert "specs/009/memory/new.md" in knowledge(repo)


def test_equal_text_scores_by_source(repo):
    files = ["specs/1/memory/readme-a.md", "README.md", ".opencode/skill/a/README.md"]
    hits = knowledge(repo.write(dict.fromkeys(files, TEXT)))
    assert list(hits) == files
    assert [hit.score / hit.explain["base"] for hit in hits.values()] == pytest.approx(
        [1, 0.9, 0.8]
    )


def test_tiers_and_weights_from_frontmatter_and_settings(repo):
    for tier in ("critical", "important", "normal", "temporary", "deprecated", "constitutional"):
        repo.write({f"{tier}.md": f"---\nimportance_tier: {tier}\n---\n{TEXT}"})
    repo.write({"own.md": f"---\nimportance_weight: 0.1\n---\n{TEXT}", "ops/a.md": TEXT})
    config = """
        [index]
        exclude = ["skip/"]
        [sources.doc]
        importance_weight = 0.2
        [sources.runbook]
        masks = "ops/*.md"
        importance_weight = 1
        [weights]
        "old/**" = 0
    """
    repo.write({".whydb/config.toml": config, "skip/a.md": TEXT, "old/a.md": TEXT})
    assert {p: (h.explain["weight"], h.explain["tier"]) for p, h in knowledge(repo).items()} == {
        "critical.md": (0.7, 2),
        "important.md": (0.7, 1.5),
        "normal.md": (0.7, 1),
        "temporary.md": (0.7, 0.5),
        "constitutional.md": (2, 1),
        "own.md": (0.6, 1),
        "ops/a.md": (1.5, 1),
        "old/a.md": (0.5, 1),
    }
    assert list(knowledge(repo, tier="deprecated")) == ["deprecated.md"]
    assert list(knowledge(repo, source="runbook")) == ["ops/a.md"]


def test_rules_come_with_every_search_and_a_pinned_one_with_its_code(repo):
    rule = "---\nimportance_tier: constitutional\n{}---\n# Rule {}\n"
    repo.write({f"r{n}.md": rule.format("", n) for n in range(5)})
    repo.write({"pinned.md": rule.format("pins: a.py\n", "x"), "a.py": "def needle(): ...\n"})
    assert len(repo.memory.search("blorf", source="spec").rules) == 5
    assert len(repo.memory.search("needle").rules) == 6
    output = repo.run("search", "blorf").stdout
    assert "rules (3 of 5)" in output and output.count("Rule ") == 3


def test_switched_off_sources_stay_off_and_say_so(repo, monkeypatch):
    repo.commit("Add", {"README.md": TEXT, "specs/1/spec.md": TEXT, "specs/1/memory/a.md": TEXT})
    assert "--readmes" in repo.run("index", "--no-readmes", "--no-spec-docs").stderr
    assert list(knowledge(repo)) == ["specs/1/memory/a.md"]
    assert repo.git("status", "--porcelain") == ""
    assert repo.json("index", "--readmes", "--spec-docs")["added"] == 2
    monkeypatch.setenv("SPECKIT_INDEX_SPEC_DOCS", "false")
    assert sorted(knowledge(repo)) == ["README.md", "specs/1/memory/a.md"]


def test_a_spec_folder_takes_what_is_below_it_and_no_namesake(repo):
    repo.write(dict.fromkeys(SOURCES, TEXT))
    assert sorted(knowledge(repo, spec_folder="007-auth")) == [
        "specs/007-auth/Spec.MD",
        "specs/007-auth/sub/memory/a.txt",
    ]
    assert "Did you mean 007-auth" in repo.memory.search("x", spec_folder="07-auth").warnings[0]


def test_rescanning_one_folder_removes_nothing_else(repo):
    repo.write({f"specs/{n}/spec.md": TEXT for n in "12"} | {"README.md": TEXT}).run("index")
    repo.write({"specs/1/spec.md": "new", "specs/2/spec.md": None, "README.md": "new", "b.md": "b"})
    done = repo.json("index", "--spec-folder", "1")
    assert (done["added"], done["updated"], done["removed"]) == (0, 2, 0)
    done = repo.json("index")
    assert (done["added"], done["updated"], done["removed"]) == (1, 0, 1)


def test_type_and_level_survive_updates(repo):
    for text in ("<!-- SPECKIT_LEVEL: 2 -->\ntokens", "---\nspec_level: 2\n---\nmore tokens"):
        hit = knowledge(repo.write({"specs/1/plan.md": text}))["specs/1/plan.md"]
        assert (hit.document_type, hit.spec_level) == ("plan", 2)


@pytest.mark.parametrize(
    ("path", "folder"),
    [
        ("README.md", "project-readmes"),
        (".claude/skills/a/README.md", "skill:a"),
        ("specs/1/a.md", "1"),
    ],
)
def test_sections_come_alone_from_every_source(repo, path, folder):
    repo.write({path: TAGGED})
    wanted = ["detail", "Decisions"]
    expected = "Hourly.\n\n## Decisions\nUse JWT tokens."
    assert knowledge(repo, spec_folder=folder, sections=wanted)[path].content == expected
    assert repo.memory.get(path, sections=wanted).items[0].content == expected
    assert "Tokens rotate." in repo.memory.get(f"{path}#summary").items[0].content


def test_a_missing_section_is_reported_with_those_that_exist(repo):
    repo.write({"README.md": TAGGED})
    (warning,) = repo.memory.get("project-readmes", sections=["summary", "risks"]).warnings
    assert warning.endswith("It has: auth, summary, detail, decisions, other.")
    with pytest.raises(whydb.InputError, match="It has: auth, summary"):
        repo.memory.get("README.md#risks")


def test_markers_in_fences_are_text_and_broken_ones_are_problems(repo):
    text = """
        # Real
        ````md
        ```
        # setup
        <!-- ANCHOR:demo -->
        ```
        ````
        <!-- ANCHOR:twice -->
        <!-- /ANCHOR:twice -->
        <!-- ANCHOR:twice -->
        <!-- /ANCHOR:twice -->
        <!-- ANCHOR:open -->
        tokens
    """
    assert knowledge(repo.write({"a.md": text}))["a.md"].sections == ("real", "twice")
    assert [line for line, _ in problems(repo)] == [10, 12]


def test_restructured_text_has_sections(repo):
    repo.write({"a.rst": "=====\nGuide\n=====\n\nIntro.\n\nKeys\n----\n\ntokens\n\nEnd\n---\n"})
    hit = knowledge(repo)["a.rst"]
    assert (hit.ref, hit.title, hit.description, hit.line) == ("a.rst#keys", "Keys", "Intro.", 7)


CLEAN = (
    "---\ntitle: Café\nimportance_tier: critical\ntrigger_phrases: [pay day]\n---\n## A\ntokens\n"
)


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("importance_tier: critical", "Importance-Tier: CRITICAL").encode(),
        CLEAN.replace("trigger_phrases: [pay day]", "triggerPhrases: pay day").encode(),
    ],
)
def test_an_untidy_document_reads_as_a_clean_one(repo, data):
    def answers():
        return knowledge(repo)["a.md"], repo.memory.triggers("pay day").matches

    repo.write({"a.md": CLEAN})
    clean = answers()
    repo.write({"a.md": data})
    assert answers() == clean and clean[0] and clean[1][0].title == "Café"
    assert (repo.root / "a.md").read_bytes() == data


def test_yaml_scalars_stay_as_written(repo):
    repo.write(
        {"a.md": "---\ntitle: 2025-03-01\ntype:\ntrigger_phrases: [no, 010, 1.10]\n---\ntokens"}
    )
    (match,) = repo.memory.triggers("no 010 1.10").matches
    assert (match.title, sorted(match.phrases)) == ("2025-03-01", ["010", "1.10", "no"])


@pytest.mark.parametrize("line", ["title: Fix: login", 'title: "unclosed', "a: " + "[" * 500])
def test_bad_yaml_indexes_the_body_and_names_the_line(repo, line):
    repo.write({"a.md": f"---\n# comment\n{line}\n---\n{TEXT}"})
    assert knowledge(repo)["a.md"].title == "Title"
    ((number, message),) = problems(repo)
    assert number == 3 and "not valid YAML" in message


def test_triggers_match_whole_words_in_any_case(repo):
    repo.write({"a.md": "---\ntrigger_phrases: [Rate Limit, auth, 缓存]\n---\nText"})
    phrases = lambda prompt: [m.phrases for m in repo.memory.triggers(prompt).matches]  # noqa: E731
    assert phrases("Why the RATE  limit?") == [("Rate Limit",)]
    assert phrases("订单缓存使用") == [("缓存",)]
    assert phrases("the author set a rate, limiting us") == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("## Status\n\nSuperceded by [2. New](0002-new.md)\n", "## Status\n\nAccepted\n"),
        ("## Status\n\nAccepted\n", "## Status\n\nAccepted\n\nSupersedes [1. Old](0001-old.md)\n"),
        ("* Status: superseded by ADR-0002\n", "* Status: accepted\n"),
    ],
)
def test_a_superseded_record_gives_way_to_its_successor(repo, old, new):
    repo.write({"adr/0001-old.md": TEXT + old, "adr/0002-new.md": TEXT + new})
    assert {path: hit.status for path, hit in knowledge(repo).items()} == {
        "adr/0002-new.md": "accepted"
    }
    hit = repo.memory.get("adr/0001-old.md").items[0]
    assert (hit.status, hit.successor) == ("superseded", "adr/0002-new.md")


def test_only_unchecked_boxes_of_a_spec_are_tasks(repo):
    boxes = "- [x] T1 Mint tokens\n- [ ] T2 Rotate tokens\n```\n- [ ] T3 tokens\n```\n"
    repo.write({"specs/1/tasks.md": boxes, "notes.md": boxes})
    tasks = repo.memory.search("tokens").tasks
    assert [(hit.ref, hit.title) for hit in tasks] == [("specs/1/tasks.md:2", "T2 Rotate tokens")]


def test_a_search_for_a_section_leaves_out_documents_that_lack_it(repo):
    repo.write({f"{n}.md": "# Token\n\n## Usage\n\nToken token.\n" for n in range(9)})
    repo.write({"z.md": "# Z\n\n## Summary\n\nA token.\n"})
    found = repo.memory.search("token", sections=["summary"], limit=2)
    assert [hit.path for hit in found.knowledge] == ["z.md"]
    assert len(found.warnings) == 2
    assert "usage" in found.warnings[0]


def test_a_decision_record_is_described_by_its_decision(repo):
    record = "# 1. Tokens\n\n## Status\n\nAccepted\n\n## Decision\n\nWe use\nJWT.\n\nMore.\n"
    memory = repo.write({"adr/0001-tokens.md": record}).memory
    assert memory.get("adr/0001-tokens.md").items[0].description == "We use JWT."
