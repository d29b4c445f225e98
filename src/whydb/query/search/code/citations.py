"""Read the places that a query cites outright: stack frames, paths, messages and quotations."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from whydb import terms
from whydb.kinds import FileKind, Role, SymbolKind
from whydb.patterns import pattern
from whydb.query.shared.question import ParsedQuery
from whydb.query.shared.reader import Reader
from whydb.storage.fulltext import Corpus, phrase_of
from whydb.storage.symbols import Span

_FRAME = pattern(
    r"(?<![\w./\\-])([\w./\\@-]{1,300}\.[A-Za-z]\w{0,4})\b"
    r'(?:(?:", line |:line |#L|[:(])(\d{1,7})(?:, in (\w+))?)?'
)
_MESSAGE = pattern(r"(?i:error|exception|warning|panic\w*|fatal)\w{0,20}\]?: +(.{12,300})")
_LITERAL = pattern(r"""(["'`])((?:\\.|(?!\1)[^\\]){8,300})\1""")
_PLACEHOLDER = pattern(r"[$#]?\{[^{}]*\}|%(?:\(\w+\))?[-+#\d.]*[a-zA-Z]+|\\.|\$\w+")
_FRAMES_READ = 240
_MESSAGES_READ = 4
_LINES_READ = 400
_FEWEST_QUOTED_WORDS = 4
_MOST_QUOTED_WORDS = 64  # A longer text is judged by its start.
_QUOTED_LINES_READ = 80
_LONG_QUOTATION = 16  # Words.
_FEW = 3
_COMMON = 24  # Words that stand together in more spans point at none of them.


class Cited(NamedTuple):
    """Strengths from 0 to 1, by id."""

    spans: dict[int, float]  # Those that stack frames lie in; the innermost is the strongest.
    files: dict[int, float]


def cited_in(reader: Reader, text: str) -> Cited:
    frames = list(dict.fromkeys(_FRAME.findall(text))) if "." in text else []
    if "most recent call last" in text:
        frames.reverse()
    cited = Cited({}, {})
    spans_of = cache(reader.index.symbols.spans_of)  # A traceback names one file many times.
    for written, line, function in frames[:_FRAMES_READ]:
        file_ids = _files_at(reader, written.replace("\\", "/"))
        for file_id in file_ids:
            strength = max(0.8 ** len(cited.spans), 0.3) / len(file_ids)
            cited.files[file_id] = max(strength, cited.files.get(file_id, 0))
            if line and (span := _span_of_frame(spans_of(file_id), int(line), function)):
                cited.spans.setdefault(span.id, strength)
    return cited


def origins_of(reader: Reader, question: ParsedQuery) -> set[int]:
    """The spans that make a message in the query, or else those that hold all of it."""
    return _message_origins(reader, question) or _verbatim_in(reader, question)


def quoted_lines(reader: Reader, text: str) -> dict[int, float]:
    """The spans that hold lines of a text word for word. The more words, the stronger."""
    lines = [line for line in map(str.strip, text.split("\n")) if _may_be_quoted(line)]
    found: dict[int, float] = {}
    for line in list(dict.fromkeys(lines))[:_QUOTED_LINES_READ]:
        spans = reader.index.text.rows_with(Corpus.SPANS, [phrase_of(line)], _FEW + 1)
        for span in spans if len(spans) <= _FEW else ():
            share = len(terms.words(line)) / _LONG_QUOTATION / len(spans)
            found[span] = min(found.get(span, 0.0) + share, 1.0)
    return found


def _may_be_quoted(line: str) -> bool:
    return len(line) < 300 and len(terms.words(line)) >= _FEWEST_QUOTED_WORDS


def _message_origins(reader: Reader, question: ParsedQuery) -> set[int]:
    """The spans with a string literal that could have made a message in the query."""
    quoted = _MESSAGE.findall(question.text) if ": " in question.text else []
    messages = list(dict.fromkeys(quoted))[-_MESSAGES_READ:]
    if question.whole and len(question.words) > 1:
        messages.append(question.text)
    return {span for message in messages for span in _makers_of(reader, message)}


def _verbatim_in(reader: Reader, question: ParsedQuery) -> set[int]:
    """The spans that hold the whole query word for word. A few words may do so by chance."""
    words = terms.words(question.text)[:_MOST_QUOTED_WORDS]
    phrase = phrase_of(" ".join(words))
    if len(words) < _FEWEST_QUOTED_WORDS or not phrase.terms:
        return set()
    spans = reader.index.text.rows_with(Corpus.SPANS, [phrase], _COMMON + 1)
    return set(spans) if len(spans) <= _COMMON else set()


def _makers_of(reader: Reader, message: str) -> list[int]:
    """The longest match wins, and then the shortest span."""
    said = " ".join(message.split())
    merits: dict[int, int] = {}
    for span in reader.index.symbols.with_ids(_spans_holding(reader, message)):
        if span.role is not Role.SOURCE:
            continue
        lines = reader.lines(span.path, span.line, min(span.end_line, span.line + _LINES_READ))
        matched = max(_matched_lengths(lines, said), default=0)
        if matched >= max(12, 0.4 * min(len(said), 100)):
            length = min(span.end_line - span.line, 999)
            merits[span.id] = 1000 * matched - length + (1 if span.kind is SymbolKind.CHUNK else 0)
    return [span for span, merit in merits.items() if merit == max(merits.values())]


def _span_of_frame(spans: list[Span], line: int, function: str) -> Span | None:
    """The frame may be from another version, so its function's name counts before its line."""

    def is_named(span: Span) -> bool:
        return bool(function) and span.short.lower() == function.lower()

    def holds_line(span: Span) -> bool:
        return span.line <= line <= span.end_line

    return min(
        (span for span in spans if is_named(span) or holds_line(span)),
        key=lambda span: (not is_named(span), not holds_line(span), span.end_line - span.line),
        default=None,
    )


def _spans_holding(reader: Reader, message: str) -> list[int]:
    """Spans with some three words of a message in a row; a value may stand anywhere in it."""
    words = terms.words(message)
    last = max(len(words) - 3, 0)
    runs = dict.fromkeys(" ".join(words[n : n + 3]) for n in (0, last // 3, 2 * last // 3, last))
    phrases = (phrase for phrase in map(phrase_of, runs) if len(phrase.terms) > 1)
    holders = (reader.index.text.rows_with(Corpus.SPANS, [p], _COMMON + 1) for p in phrases)
    return [span for spans in holders if len(spans) <= _COMMON for span in spans]


def _matched_lengths(lines: list[str], said: str) -> Iterator[int]:
    for _, literal in _LITERAL.findall("\n".join(line for line in lines if len(line) < 400)):
        pieces = [" ".join(piece.split()) for piece in _PLACEHOLDER.split(literal)]
        if " " in literal and all(piece in said for piece in pieces):
            yield sum(map(len, pieces))
        elif len(said) > 15 and said in literal:
            yield len(said)


def _files_at(reader: Reader, written: str) -> list[int]:
    """The files whose paths share the longest ending with one from another machine."""
    parts = written.split("/")[::-1]
    shared_parts = {}
    for file in reader.index.files.named(parts[0]):
        pairs = list(zip(file.path.split("/")[::-1], parts, strict=False))
        shared = next((n for n, (own, cited) in enumerate(pairs) if own != cited), len(pairs))
        if file.kind is not FileKind.DOCUMENT and (shared == len(pairs) or shared > 1):
            shared_parts[file.id] = shared
    best = [file for file, shared in shared_parts.items() if shared == max(shared_parts.values())]
    return best if len(best) <= 3 else []
