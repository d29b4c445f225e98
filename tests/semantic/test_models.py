"""With the real models, which the first run downloads."""

import subprocess
import sys

import pytest

DOCUMENTS = {
    "pets/a.md": "# Care\n\nPuppies need vaccines and daily walks.\n",
    "money/b.md": "# Books\n\nInvoices are settled at the end of each quarter.\n",
    "net.py": "def back_off(attempt):\n    time.sleep(2 ** attempt)  # then retry the request\n",
}


def test_a_plain_read_imports_no_model_and_no_server(repo):
    repo.write(DOCUMENTS).memory.embed()
    reads = "m = whydb.open(); m.search('dog'); m.brief('net.py')"
    script = f"import sys, whydb; {reads}; print(*sys.modules)"
    loaded = subprocess.check_output(
        [sys.executable, "-c", script], cwd=repo.root, text=True
    ).split()
    assert {"numpy", "onnxruntime", "tokenizers", "whydb.semantic", "mcp", "pydantic"}.isdisjoint(
        loaded
    )


def test_meaning_finds_what_shares_no_word_within_the_filters(repo):
    memory = repo.write(DOCUMENTS).memory
    assert not memory.search("looking after a young dog").knowledge
    memory.embed()
    assert (
        memory.search("looking after a young dog", semantic=True).knowledge[0].path == "pets/a.md"
    )
    assert not memory.search("young dog", semantic=True, path="money").knowledge
    assert (
        memory.search("exponential delay between tries", semantic=True).code[0].symbol == "back_off"
    )
    repo.write({".git/whydb/config.toml": "[semantic]\nenabled = true\n"})
    assert repo.json("search", "young dog")["knowledge"]
    assert not repo.json("search", "young dog", "--no-semantic")["knowledge"]


def test_nonsense_is_near_to_nothing(repo):
    names = ["zx_wrap", "qwerty_layout", "xz_plug", "blur_flag", "snork_level", "fnv_word"]
    code = "".join(f"def {name}():\n    return 1\n" for name in names)
    memory = repo.write(DOCUMENTS | {"odd.py": code}).memory
    memory.embed()
    for nonsense in ("xqzzy blorp fnord", "zxqv wrtp", "kjhsdf lkjwer", "vlorp skrunk"):
        found = memory.search(nonsense, semantic=True)
        assert not found.code + found.knowledge, nonsense


def test_an_edit_embeds_one_chunk_and_a_rebuild_none(repo):
    body = "".join(f"        total += weigh(parcel_{n}, scale)\n" for n in range(80))
    code = f"class Post:\n    '''Sends all the parcels.'''\n    def send(self):\n{body}"
    memory = repo.write({"post.py": code}).memory
    assert memory.embed().chunks > 4
    repo.write({"post.py": code.replace("parcel_5,", "letter,")})
    assert memory.status().embedded == {"covered": 0, "files": 1}
    assert memory.embed().chunks == 1
    memory.refresh(force=True)
    assert memory.embed().chunks == 0


def test_a_model_that_cannot_be_loaded_leaves_a_lexical_answer(repo, tmp_path):
    repo.write(DOCUMENTS | {".git/whydb/config.toml": f"[semantic]\nmodel = '{tmp_path}'\n"})
    found = repo.memory.search("puppies", semantic=True)
    assert found.knowledge and "model.onnx" in found.warnings[0]
    repo.run("embed", status=3)


def test_a_missing_extra_is_exit_3_with_the_command(repo):
    script = "import sys; sys.modules['numpy'] = None; from whydb.cli import main; main()"
    done = subprocess.run(
        [sys.executable, "-c", script, "embed"], cwd=repo.root, capture_output=True, text=True
    )
    assert done.returncode == 3 and "whydb[semantic]" in done.stderr


def test_like_documents_change_places_when_a_context_changes(repo):
    pytest.importorskip("sentence_transformers", reason="The reranker needs the extra `rerank`.")
    memory = repo.write(dict.fromkeys(("a/x.md", "b/x.md"), "# Feeding\n\nTwice a day.\n")).memory
    memory.add_context("a", "Caring for cats and kittens.")
    for context, first in (("Servicing printer paper trays.", "a"), ("Caring for puppies.", "b")):
        memory.add_context("b", context)
        assert memory.refresh().updated == 0
        assert (
            memory.search("feeding a young dog", rerank=True).knowledge[0].path == f"{first}/x.md"
        )
