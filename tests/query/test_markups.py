import textwrap

import pytest

from whydb.sources.documents.outline import outline

ASCIIDOC = """
    = Lamp guide
    Ada Keeper <ada@example.com>
    :keywords: beacon

    image:badge.svg[]

    How to *tend* the https://example.com[lamp].

    [[swap]]
    == Swapping

    [source,sh]
    ----
    == CODE
    * [ ] CODE
    ----

    Older style
    ~~~~~~~~~~~

      CODE filament

    ** [ ] Order bulbs
"""
ORG = """
    #+TITLE: Lamp guide
    #+FILETAGS: :coast:

    How to *tend* the [[https://example.com][lamp]].

    * Swapping [1/2]    :beacon:
    :PROPERTIES:
    :ID: 1
    :END:
    #+BEGIN_SRC sh
    # CODE
    - [ ] CODE
    #+END_SRC
    ** Older style
    : CODE filament
    *** TODO [#A] Order bulbs
"""
QUARTO = """
    ---
    title: Lamp guide
    categories: [beacon]
    ---

    ::: {.callout-note}
    How to **tend** the [lamp](https://example.com).
    :::

    ## Swapping {#sec-swap .tabset}

    ```{r setup, include=FALSE}
    # CODE
    - [ ] CODE
    ```

    ### Older style

        CODE filament

    - [ ] Order bulbs
"""
RESTRUCTURED = """
    Title
    =====

    Run this::

        CODE

          CODE

    1. A step::

          CODE

       Still the step.

    .. note::

       Prose, with an example::

           CODE

       .. code-block:: python
          :caption: CODE

          CODE

       Prose again.

    .. function:: f(x)

       Prose.

    >>> CODE
    CODE

    Prose.
"""
SAMPLES = {"adoc": ASCIIDOC, "asciidoc": ASCIIDOC, "org": ORG, "qmd": QUARTO, "Rmd": QUARTO}


@pytest.mark.parametrize("suffix", SAMPLES)
def test_a_markup_has_sections_tags_and_boxes(repo, suffix):
    readme = f"README.{suffix}"
    memory = repo.write(dict.fromkeys([readme, f"specs/1/tasks.{suffix}"], SAMPLES[suffix])).memory
    hit = memory.get(readme).items[0]
    assert (hit.source, hit.title) == ("project-readme", "Lamp guide")
    assert hit.description == "How to tend the lamp."
    section = memory.get(f"{readme}#swapping").items[0].content
    assert "filament" in section and "tend" not in section
    assert f"{readme}#older-style" in [hit.ref for hit in memory.search("filament").knowledge]
    assert readme in [hit.path for hit in memory.search("beacon").knowledge]
    assert [task.title for task in memory.brief().tasks] == ["Order bulbs"]


@pytest.mark.parametrize(("suffix", "text"), [*SAMPLES.items(), ("rst", RESTRUCTURED)])
def test_code_lines_are_the_code_and_what_frames_it(suffix, text):
    lines = textwrap.dedent(text).split("\n")
    code = [lines[number - 1] for number in sorted(outline(f"a.{suffix}", lines).code_lines)]
    frames = ("----", "#+", "```", ".. code-block")
    inside = [line for line in code if line and not line.lstrip().startswith(frames)]
    assert inside == [line for line in lines if "CODE" in line]


@pytest.mark.parametrize(
    "header", ["tags: [hive, beekeeping]", "Tags: '#beekeeping'", "aliases:\n  - Beekeeping log"]
)
def test_tags_and_aliases_are_searchable(repo, header):
    repo.write({"a.md": f"---\n{header}\nkeywords: {{a: b}}\n---\n\n# Wednesday\n\nAll calm.\n"})
    assert [hit.path for hit in repo.memory.search("beekeeping").knowledge] == ["a.md"]
    assert repo.memory.status().problems == ()


@pytest.mark.parametrize(("path", "sign"), [("a.md", "##"), ("a.adoc", "=="), ("a.org", "*")])
def test_a_pasted_heading_has_the_name_that_one_types(repo, path, sign):
    repo.write({path: f"{sign}\u00a0Cafe\u0301\u00a0hours\n\nOpen at dawn.\n"})
    assert "Open at dawn." in repo.run("get", f"{path}#caf\u00e9-hours").stdout
