import json

import pytest

import whydb

PATH = ".opencode/specs/004-kiln/memory/firing.md"
FIELDS = 'importance_tier: "critical"  # or normal\ntrigger_phrases:\n\n  - "glaze crawling"\n'


def triggered(repo, prompt="why is the glaze crawling"):
    return [hit.path for hit in repo.memory.triggers(prompt).matches]


@pytest.mark.parametrize(
    "text",
    [
        f"<!-- TEMPLATE: v2 -->\n<!-- Migrated\nby a script -->\n\n---\n{FIELDS}---\n# Firing\n",
        f"# Firing\n<!-- SPECKIT_LEVEL: 2 -->\n---\n{FIELDS}---\n",
        f"---\ntitle: Firing\n---\n## MEMORY METADATA\n\n```yaml\n{FIELDS}```\n\n*Generated*\n",
        f'# Firing\n\n```\nCut off\n\n## Memory metadata\n\n```yaml\nid: "a "b""\n{FIELDS}```\n',
        f"# Firing\n\n```yaml\n{FIELDS}```\n",
    ],
)
def test_a_memory_has_its_fields_wherever_it_keeps_them(repo, text):
    (hit,) = repo.write({PATH: text}).memory.triggers("glaze crawling").matches
    assert (hit.title, hit.tier) == ("Firing", "critical")


@pytest.mark.parametrize(
    "text",
    [
        "## Trigger Phrases\n\n- peak\n- `glaze crawling`\n",
        "> **Trigger Phrases**: peak, glaze crawling\n",
        "<!-- TRIGGER_PHRASES: peak, glaze crawling -->\n",
        'Text.\n\n<!-- MEMORY_METADATA\ntriggerPhrases: ["peak", "glaze crawling"]\n-->\n',
    ],
)
def test_a_memory_may_list_its_phrases_in_its_text(repo, text):
    assert triggered(repo.write({PATH: f"# Firing\n\n{text}"})) == [PATH]


def test_an_example_of_phrases_triggers_nothing(repo):
    example = f"# Format\n\n```yaml\n{FIELDS}```\n"
    assert triggered(repo.write({"docs/format.md": example, PATH: f"{example}\nMore.\n"})) == []


def test_text_between_two_rules_is_no_frontmatter(repo):
    repo.write({"a.md": "# Kiln\n\n---\nWarning: scorching\n\n---\n"})
    assert repo.memory.search("scorching").knowledge


def test_a_hook_passes_over_words_that_name_nothing(repo):
    listing = "---\ntrigger_phrases: [{}]\n---\n".format
    files = {f"{number}.md": listing("fix") for number in range(6)}
    repo.write(files | {"and.md": listing("and"), "kiln.md": listing("fix, kiln")})
    prompt = "fix the kiln and go"
    assert len(triggered(repo, prompt)) == 8
    event = {"cwd": str(repo.root), "hook_event_name": "UserPromptSubmit", "prompt": prompt}
    said = repo.run("hook", "claude", input=json.dumps(event)).stdout
    assert said.count(".md") == 1 and "kiln.md" in said


def tagged(name, text):
    return f"<!-- ANCHOR:{name} -->\n{text}\n<!-- /ANCHOR:{name} -->\n"


def test_a_section_is_found_without_its_suffix_or_its_number(repo):
    parts = [
        tagged("changes-session-1-a/b", "```js\ncut off"),
        tagged("decisions-firing", "Hold the peak."),
        tagged("decisions-session-1-a/b", "Cool slowly."),
        "## 5. Next steps\n\nGlaze.\n\n## Summary of costs\n",
    ]
    memory = repo.write({PATH: "".join(parts)}).memory
    both = "Hold the peak.\n\nCool slowly."
    assert memory.get(PATH, sections=["decisions"]).items[0].content == both
    assert memory.search("peak", sections=["decisions"]).knowledge[0].content == both
    assert "Glaze." in memory.get(f"{PATH}#next-steps").items[0].content
    assert "cut off" in memory.get(f"{PATH}#changes").items[0].content
    assert memory.status().problems == ()
    for name in ("decisions", "summary"):
        with pytest.raises(whydb.InputError, match="decisions-firing"):
            memory.get(f"{PATH}#{name}")


def test_an_archived_spec_has_no_open_work(repo):
    live = ["004-kiln", "005-archive", "archive-export"]
    archived = ["z_archive/001", "002/_Archived/a", "00-archive/b", "completed/c"]
    repo.write({f"specs/{folder}/tasks.md": f"- [ ] {folder}\n" for folder in live + archived})
    repo.write({"specs/006/tasks.md": "---\nstatus: Archived\n---\n- [ ] Old\n"})
    assert sorted(hit.title for hit in repo.memory.brief().tasks) == live
