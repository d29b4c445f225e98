"""Vue's blocks, directives and interpolations."""

import re
from functools import cached_property

from whydb.patterns import pattern
from whydb.sources.code.views.components.expressions import (
    is_path,
    pascal_case,
    without_last_comment,
)
from whydb.sources.code.views.components.markup import Markup, Value

_LOOP = pattern(r"(?P<names>.*?\S)\s+(?:in|of)\s(?P<items>.*)", re.DOTALL)
_LOOP_NAMES = pattern(r"(?P<item>[{\[].*[}\]]|[^,]*),?(?P<others>.*)", re.DOTALL)
_NO_STATEMENT = pattern(r"\s*(?:\{|(?:async\s+)?function\b)")
_FILTER = pattern(r"(?<!\|)(\|\s*[A-Za-z_$][\w$]*)(?=\s*(?:\Z|\|(?!\|)))")
_ENTITY = pattern(r"&(amp|lt|gt|quot|apos);")
_CHARACTER_OF = {"amp": "&", "lt": "<", "gt": ">", "quot": '"', "apos": "'"}
_IN_PUG = pattern(
    r"^[ \t]*(?P<tag>[A-Za-z][\w-]*)(?=[\s(.#]|$)|\{\{"
    r"""|(?<=[\s(,])(?P<name>(?:[:@]|v-)[\w:.-]+)=(?=["'])""",
    re.MULTILINE,
)
_IMPORTED_OR_DECLARED = pattern(r"(?:\b(?:import|const|as)\s|[{,])\s*([A-Za-z_]\w*)")
_BUILT_IN_DIRECTIVES = frozenset(
    "if else else-if show model html text once pre cloak memo bind".split()  # noqa: SIM905
)
# A component may have one of these names with a capital letter, and is then written so.
_ELEMENTS = frozenset(
    """a abbr address area article aside audio b base blockquote body br button canvas caption
    circle cite code col colgroup component data datalist dd defs del details dialog div dl dt
    ellipse em embed fieldset figcaption figure filter footer form g h1 h2 h3 h4 h5 h6 head header
    hr html i iframe image img input ins kbd label legend li line link main map mark marker mask
    menu meta meter nav object ol optgroup option output p path pattern picture polygon polyline pre
    progress q rect s script search section select slot small source span stop strong style sub
    summary sup svg switch symbol table tbody td template text textarea tfoot th thead time title tr
    track u ul use video view""".split()  # noqa: SIM905
)


class Vue(Markup):
    def _brace(self, at: int) -> int:
        if not (self._open and self.text.startswith("{{", at)):
            return at + 1
        end = self._find("}}", at)
        self._filtered(self.text[at + len("{{") : end], at)
        return end

    def _attribute(self, tag: str, name: str, at: int, value_at: int | None) -> Value:
        value = self._plain_value(at + len(name), value_at)
        code = _ENTITY.sub(lambda found: _CHARACTER_OF[found[1]], value.text)
        if name.startswith(("@", "v-on:")):
            self._handler(code, value.start)
        elif name.startswith(("#", "v-slot")) or name in ("slot-scope", "scope"):
            if name != "scope" or tag == "template":
                self._open_parameters(code, value.start)
        elif name == "v-for":
            self._loop(code, value.start)
        elif name in (":is", "v-bind:is") and code[:1].isupper():
            self._called(code, value.start)
        elif name.startswith("v-model") or name.endswith(".sync"):
            self._updated(code, value.start)
        elif name.startswith((":", ".", "v-")):
            self._directive(name, at)
            # `:title` alone is short for `:title="title"`.
            self._filtered(code or _camel_case(name.partition(":")[2]), value.start)
        elif name == "ref" and is_path(code):
            self._expression(code if code in self._names else "", value.start)
        return value

    def _content(self, tag: str, attributes: dict[str, str], at: int) -> int:
        is_block = len(self._open) == 1
        if is_block and tag == "template":
            self.template_start = self._out.size + len(";(")
            self._out.write(";(() => {")
            self._open[-1].closers.append("});")
            return self._pug(at) if attributes.get("lang") in ("pug", "jade") else at
        if (is_block and tag not in ("script", "style")) or "v-pre" in attributes:
            return self._find(f"</{tag}", at)
        return super()._content(tag, attributes, at)

    def _component_named(self, tag: str) -> str | None:
        """`<date-picker>` is `DatePicker`, or `datePicker` if the script has only that."""
        if tag in _ELEMENTS or len(self._open) == 1 or ":" in tag:
            return None
        if is_path(tag) and (tag[0].isupper() or "." in tag):
            return tag
        name, other = pascal_case(tag), _camel_case(tag)
        return other if other in self._names and name not in self._names else name

    def _handler(self, code: str, at: int) -> None:
        if is_path(code) or _NO_STATEMENT.match(code):
            self._called(code, at)
        else:
            self._out.write(f";{{{without_last_comment(code)}}}", at)

    def _loop(self, code: str, at: int) -> None:
        loop = _LOOP.match(code.strip())
        names = loop and _LOOP_NAMES.match(loop["names"].strip("() \n"))
        if loop and names:
            self._open_loop(names["item"], names["others"], loop["items"], at)

    def _directive(self, name: str, at: int) -> None:
        """`v-focus` runs the script's `vFocus`."""
        directive = name.partition(":")[0].partition(".")[0]
        if directive[2:] not in _BUILT_IN_DIRECTIVES and _camel_case(directive) in self._names:
            self._called(_camel_case(directive), at)

    def _filtered(self, code: str, at: int) -> None:
        """In Vue 2, `price | rounded` calls a filter. In TypeScript, it may be a type."""
        self._expression(code if " as " in code else _FILTER.sub(r"\1()", code), at)

    def _pug(self, start: int) -> int:
        """Pug's elements do not end in a tag, so a loop's variables last to the template's end."""
        end = self._find("</template", start)
        self._enter("pug")
        at = start
        while found := _IN_PUG.search(self.text, at, end):
            at = found.end()
            if found["name"]:
                at = self._attribute("", found["name"], found.start(), found.end()).end
            elif not found["tag"]:
                at = self._brace(found.start())
            elif component := self._component_named(found["tag"]):
                self.components.setdefault(component, at)
                self._called(component, at)
        return max(at, end)

    @cached_property
    def _names(self) -> set[str]:
        """What the scripts seem to import or declare. They may stand below the template."""
        return set(_IMPORTED_OR_DECLARED.findall(self.text, max(0, self.text.find("<script"))))


def _camel_case(name: str) -> str:
    joined = pascal_case(name)
    return joined[:1].lower() + joined[1:]
