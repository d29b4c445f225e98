"""Parse a file, and say what each occurrence of some words is. Knows no language."""

from collections.abc import Collection, Iterator

from whydb.kinds import Access
from whydb.patterns import pattern
from whydb.sources.code import syntax
from whydb.sources.code.languages import Language
from whydb.sources.code.occurrences.places import Place, place_at, slots
from whydb.sources.code.occurrences.records import Form, Occurrence
from whydb.sources.code.occurrences.usage import Usage, usage_of
from whydb.sources.code.occurrences.words import Word, find_words

_DECLARING = slots(".name .alias .label .declarator")
_TYPE = slots(".type")
_STRING = pattern(r"string|heredoc|nowdoc|symbol|regex|text|literal|word|content")
_COMMENT = pattern(r"comment|marginalia|shebang|hash_bang")
_WORD_BEFORE = pattern(rb"[\w,.:;] $")
_WORD_AFTER = pattern(rb"[,.:;]? \w")
_CODE_BEFORE = pattern(rb"(?:[.:>$@{#=]|\{\{ )$")
_CODE_AFTER = pattern(rb"\(|\.\w|::| ?=")


def occurrences(
    language: Language, text: str, words: Collection[str], *, ignore_case: bool = False
) -> list[Occurrence]:
    """At least one for each place at which the text has one of the words.

    Raises `syntax.TooSlowError`.
    """
    source = text.encode(errors="replace")
    usage = usage_of(language)(language, source)
    matches = list(find_words(source, words, ignore_case=ignore_case or usage.ignores_case))
    if not matches:
        return []
    if not usage.dialect.needs_grammar:
        return [
            usage.without_grammar(match.text, match.start)._replace(
                word=match.text, line=match.line, start=match.start, end=match.start
            )
            for match in matches
        ]
    prepared = usage.dialect.prepare(source)
    root = syntax.parse(language, prepared).root_node
    found = []
    for match in matches:
        if prepared[match.start : match.end].isspace():
            found.append(Occurrence(Form.MACRO, word=match.text, line=match.line))
            continue
        place = place_at(root, match.start)
        is_garbled = any(each.node.is_error for each in place.outward())
        elsewhere = usage.looked_up_at(place)
        for each in _read(usage, place, match):
            start, end = (each.start, each.end) if each.end else (match.start, match.start)
            if elsewhere is not None:
                start = end = elsewhere
            found.append(
                each._replace(
                    word=match.text,
                    line=match.line,
                    start=start,
                    end=end,
                    is_garbled=is_garbled,
                    stands_for=usage.stands_for(place, each) if each.chains else (),
                )
            )
    return found


def _read(usage: Usage, place: Place, match: Word) -> Iterator[Occurrence]:
    if any(_COMMENT.search(each.type) for each in place.outward()):
        yield Occurrence(Form.COMMENT)
    elif place.within(usage.macro_bodies):
        yield Occurrence(Form.MACRO)
    elif not (place.type.endswith("identifier") or place.type in usage.names):
        yield _no_name(usage, place, match)
    elif (special := usage.special(place)) is not None:
        yield from special
    elif statement := place.within(usage.imports):
        yield Occurrence(
            Form.IMPORT,
            start=statement.node.start_byte,
            end=statement.node.end_byte,
            access=Access.IMPORT,
            chains=((usage.word(place),),),
        )
    else:
        yield _named(usage, place)


def _no_name(usage: Usage, place: Place, match: Word) -> Occurrence:
    if meant := usage.quoted(place, match.text, match.start):
        return meant
    is_text = place.node.is_named and _STRING.search(place.type)
    if not is_text or place.within(usage.imports):
        return Occurrence(Form.DECLARATION)
    before = usage.source[max(match.start - 3, 0) : match.start]
    after = usage.source[match.end : match.end + 3]
    is_in_sentence = _WORD_BEFORE.search(before) or _WORD_AFTER.match(after)
    is_like_code = _CODE_BEFORE.search(before) or _CODE_AFTER.match(after)
    is_prose = is_in_sentence and not is_like_code and not usage.runs_strings
    return Occurrence(Form.PROSE if is_prose else Form.STRING)


def _named(usage: Usage, name: Place) -> Occurrence:
    """What the tables say of a name."""
    expression, is_field = name, usage.bare_names_are_variables
    while not expression.is_in(usage.member_calls):
        if _is_member(usage, expression):
            is_field = expression.up.type in usage.fields
        elif not expression.is_in(usage.wrappers):
            break
        expression = expression.up
    is_called = expression.is_in(usage.calls)
    if expression.is_in(usage.member_calls):
        expression, is_called = expression.up, True
    target = expression.beyond(usage.groups)
    is_qualifier = expression.up.type in usage.members and not _is_member(usage, expression)

    if target.is_in(usage.writes):
        access = Access.WRITE
    elif is_called:
        access = Access.CALL
    elif expression.is_in(usage.types) or expression.is_in(_TYPE):
        access = Access.TYPE
    elif not is_qualifier and _declares(usage, target):
        return Occurrence(Form.DECLARATION)
    elif name.type == "type_identifier" or name.within(usage.annotations):
        access = Access.TYPE
    else:
        access = Access.READ
    # `(self.run)()` calls what a field holds.
    is_method = access is Access.CALL and expression.type != "parenthesized_expression"
    return Occurrence(
        Form.FIELD if is_field and not is_method and access is not Access.TYPE else Form.NAME,
        # What is written is the variable that holds once the assignment is done.
        start=name.node.start_byte,
        end=target.up.node.end_byte if access is Access.WRITE else name.node.start_byte,
        access=access,
        chains=tuple(usage.chains(expression, name)),
        is_qualifier=is_qualifier,
        is_update=access is Access.WRITE and not _is_followed_by_equals(target),
        sets_an_item=expression.is_in(usage.containers) and _is_item_written(usage, expression),
    )


def _is_followed_by_equals(target: Place) -> bool:
    after = target.node.next_sibling
    return after is not None and after.type == "="


def _is_item_written(usage: Usage, container: Place) -> bool:
    return container.beyond(usage.containers).beyond(usage.groups).is_in(usage.writes)


def _is_member(usage: Usage, place: Place) -> bool:
    return place.up.type in usage.members and place.node.start_byte > place.up.node.start_byte


def _declares(usage: Usage, place: Place) -> bool:
    is_declared = place.is_in(usage.declarations) or place.is_in(_DECLARING)
    return is_declared and not place.is_in(usage.reads)
