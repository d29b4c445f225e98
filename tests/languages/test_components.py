"""Vue, Svelte and Astro files: their scripts, and the calls in their templates."""

import pytest
from codemap import callers, check_calls, imports

TIDES = """
    export function nextTide(port) { return port; }
    export function rounded(value) { return value; }
    export class Buoy { ring() {} }
"""
HARBOUR = """
    <template>
      <button class="wide" @click="refresh">Refresh</button>
    </template>
    <script setup lang="ts">
    import { nextTide } from "./tides";
    function refresh(): number {
      return nextTide("north");
    }
    </script>
    <style>
    .wide { width: 10em }
    </style>
"""


def calls(repo, path):
    """`{line: names}` of the calls that are resolved."""
    found = {}
    for site in repo.memory.callees(path, limit=100).callees:
        if site.confidence == "resolved":
            found.setdefault(site.line, set()).add(site.symbol)
    assert not repo.memory.status().problems
    return found


def test_a_vue_template_calls_what_its_scripts_have(repo):
    page = """
        <template>
          <tide-table v-for="(buoy, n) in buoys" :key="n" @ring="buoy.ring()" />
          <TideTable #row="{ nextTide }">{{ nextTide() }}</TideTable>
          <p :title="n > 1 &amp;&amp; nextTide('<b>')"
             @click="save">{{ n | rounded }}</p>
          <!-- <TideTable /> {{ save() }} -->
          <template v-if="shared()"><button v-focus>save()</button></template>
          <code v-pre>{{ save() }}</code>
        </template>
        <script lang="ts">
        export function shared(): boolean { return true }
        </script>
        <script setup lang="ts" generic="T extends Array<string>">
        import { Buoy, nextTide, rounded } from "./tides";
        import TideTable from "./table/index.vue";
        import Button from "./Button.vue";
        const buoys: Buoy[] = [];
        const vFocus = () => {};
        function save() {}
        </script>
        <i18n>{{ save() }}</i18n>
    """
    others = dict.fromkeys(["table/index.vue", "Button.vue"], "<template><p/></template>")
    repo.write({"tides.js": TIDES, "Page.vue": page, **others})
    assert calls(repo, "Page.vue") == {
        2: {"Table", "Buoy.ring"},
        3: {"Table"},
        4: {"nextTide"},
        5: {"save", "rounded"},
        7: {"shared", "vFocus"},
    }
    assert callers(repo, "table/index.vue::Table") == {"Page.vue::Page"}


def test_vue_options_are_seen_by_the_template_and_through_this(repo):
    page = """
        <template lang="pug">
        div
          pagination(@turn="nextTide" :size="open()")
        </template>
        <script>
        import Pagination from "@/parts/Pagination";
        import { nextTide } from "@/tides";
        export default {
          components: { Pagination },
          setup() { function open() {} return { open } },
          mounted() { this.nextTide() },
          methods: {
            nextTide() { return nextTide() },
          },
        };
        </script>
    """
    files = {"src/tides.js": TIDES, "src/Page.vue": page, "src/parts/Pagination.vue": ""}
    repo.write(files | {"package.json": "{}"})
    assert imports(repo, "src/Page.vue") == {"src/tides.js", "src/parts/Pagination.vue"}
    sites = repo.memory.callees("src/Page.vue").callees
    assert {
        (s.line, s.ref.partition("::")[0], s.symbol.rpartition(".")[2], s.confidence) for s in sites
    } == {
        (3, "src/parts/Pagination.vue", "Pagination", "resolved"),
        (3, "src/Page.vue", "nextTide", "resolved"),
        (3, "src/Page.vue", "open", "resolved"),
        (11, "src/Page.vue", "nextTide", "resolved"),
        (13, "src/tides.js", "nextTide", "resolved"),
    }


def test_a_vue_component_without_an_import_is_found_as_nuxt_finds_it(repo):
    page = "<template>\n<BaseButton/>\n<lazy-tide-chart/>\n<Card/><ElInput/>\n</template>"
    repo.write({"pages/a.vue": page, "components/base/Button.vue": ""})
    repo.write(dict.fromkeys(["components/a/Card.vue", "components/b/Card.vue"], ""))
    assert calls(repo, "pages/a.vue") == {2: {"Button"}}
    repo.write({"components/tide/TideChart.vue": ""})
    assert "components/tide/TideChart.vue" in imports(repo, "pages/a.vue")
    assert callers(repo, "TideChart") == {"pages/a.vue::A"}


def test_a_svelte_template_calls_what_its_scripts_have(repo):
    page = """
        <script context="module" lang="ts">export function shared(): void {}</script>
        <script lang="ts">
          import { Buoy, nextTide, rounded } from "$lib/tides";
          import Row from "./Row.svelte";
          let buoys: Buoy[] = $state([]);
          function save() {}
        </script>
        {#each buoys as buoy, n (rounded(n))}
          <Row on:ring={() => buoy.ring()} class="a {nextTide("}")}" {...shared()} />
        {/each}
        {#await nextTide() then save}{save()}{/await}
        <p onclick={save} use:shared>Don't save() {`${/}/.test(rounded(1))}`}</p>
        {#snippet cell(nextTide)}{@const a = rounded(2)}{nextTide()}{/snippet}
        <style>p { color: rounded(1) }</style>
    """
    repo.write({"src/lib/tides.js": TIDES, "src/+page.svelte": page, "src/Row.svelte": "<p/>"})
    assert calls(repo, "src/+page.svelte") == {
        8: {"rounded"},
        9: {"Row", "Buoy.ring", "nextTide", "shared"},
        11: {"nextTide"},
        12: {"save", "shared", "rounded"},
        13: {"rounded"},
    }


def test_an_astro_page_has_markup_in_its_expressions_and_scripts_in_its_markup(repo):
    page = """
        ---
        import Card from "./Card.astro";
        import { nextTide, rounded } from "./tides";
        const ports: string[] = [nextTide()];  // -> nextTide
        ---
        <ul>{ports.map((port) => (
          <li>It's <br><Card title=`${nextTide(port)}` />{/* // -> Card, nextTide
          */}</li><hr>
        ))}</ul>
        <script type="application/json">{"a": "rounded()"}</script>
        <div><script>
          import { Buoy } from "./tides";
          new Buoy();  // -> Buoy
        </script></div>
    """
    check_calls(repo, {"tides.js": TIDES, "Card.astro": "<p/>", "a.astro": page})
    assert not repo.memory.status().problems


def test_pins_in_a_component_see_its_markup_but_not_its_layout(repo):
    repo.commit("Start", {"tides.js": TIDES, "Harbour.vue": HARBOUR})
    refs = {"script": "::refresh", "markup": ":2", "style": ":11", "file": "", "all": "::Harbour"}
    for title, ref in refs.items():
        repo.memory.stamp(title, pins=[f"Harbour.vue{ref}"])

    def stale_after(old, new):
        repo.commit(f"Write {new}", {"Harbour.vue": HARBOUR.replace(old, new)})
        return {note.title for note in repo.memory.drift().notes if note.state != "fresh"}

    assert stale_after(' @click="refresh"', "\n        @click='refresh'") == set()
    assert stale_after(">Refresh", ">Reload") == {"markup", "file", "all"}
    assert stale_after("north", "south") == {"script", "file", "all"}
    assert stale_after("10em", "12em") == {"style", "file", "all"}
    assert "Write 12em" in repo.run("why", "Harbour.vue:11").stdout
    story = repo.run("why", "Harbour.vue::refresh").stdout
    assert "Write south" in story
    assert "Reload" not in story


def test_a_change_in_a_script_or_a_template_is_briefed(repo):
    repo.commit("Start", {"tides.js": TIDES, "Harbour.vue": HARBOUR})
    for old, new, symbol in (("north", "south", "refresh"), (">Refresh", ">Reload", "Harbour")):
        repo.write({"Harbour.vue": HARBOUR.replace(old, new)})
        assert f"Harbour.vue::{symbol}" in repo.run("brief", "--diff", "--json").stdout
    assert repo.memory.search("Reload").code[0].snippet.endswith(">Reload</button>")


@pytest.mark.parametrize("suffix", ["vue", "svelte", "astro"])
def test_markup_that_never_ends_leaves_the_script_mapped(repo, suffix):
    endings = ['<p a="', "{{ f(", "<!--", "<p {", "{a.map(b => <p>\n" * 500, "</p>" * 9, "{`${"]
    script = "<script>\nfunction kept() {}\n</script>\n<template>"
    repo.write({f"a{n}.{suffix}": script + ending for n, ending in enumerate(endings)})
    for n in range(len(endings)):
        assert repo.memory.get(f"a{n}.{suffix}::kept").items[0].line == 2


def test_a_template_sees_the_methods_of_a_class_component(repo):
    page = """
        <template><p @click="save" /></template>
        <script lang="ts">
        @Component
        export default class Editor extends Vue { save() {} }
        </script>
    """
    repo.write({"Form.vue": page})
    assert calls(repo, "Form.vue") == {1: {"Editor.save"}}


def test_nuxt_imports_its_composables_into_every_file(repo):
    page = """
        <script setup>
        import { Chart } from "#components";
        const level = nextTide();
        </script>
        <template>{{ rounded(level) }}<Chart/></template>
    """
    repo.write({"app/composables/tides.js": TIDES, "app/pages/a.vue": page})
    repo.write({"app/components/Chart.vue": "", "server/api/a.js": "nextTide()"})
    assert calls(repo, "app/pages/a.vue") == {5: {"Chart"}}
    repo.write({"nuxt.config.ts": "export default {}"})
    assert calls(repo, "app/pages/a.vue") == {3: {"nextTide"}, 5: {"rounded", "Chart"}}
    assert callers(repo, "nextTide") == {"app/pages/a.vue::level"}
    assert "app/composables/tides.js" in imports(repo, "app/pages/a.vue")
    repo.write({"app/composables/tides.js": ""})
    assert imports(repo, "app/pages/a.vue") == {"app/components/Chart.vue"}


def test_a_page_or_an_imported_component_is_not_reported_unused(repo):
    repo.write({"pages/tide_times.vue": "<template><shop-card/></template>"})
    repo.write(dict.fromkeys(["components/shop/Card.vue", "components/Spare.vue"], "<style/>"))
    assert repo.run("report", "unused").stdout.count("::") == 1
    assert "Spare.vue::Spare" in repo.run("report", "unused").stdout


def test_a_pin_follows_a_function_out_of_its_component(repo):
    repo.commit("Start", {"tides.js": TIDES, "Harbour.vue": HARBOUR})
    repo.memory.stamp("Always north", pins=["Harbour.vue::refresh"])
    function = HARBOUR[HARBOUR.index("    function") : HARBOUR.index("    </script>")]
    repo.commit("Share it", {"Harbour.vue": HARBOUR.replace(function, ""), "port.ts": function})
    [pin] = repo.memory.drift().notes[0].pins
    assert (pin.state, pin.now) == ("fresh", "port.ts::refresh")
