"""Text that has no grammar, in the first scheme."""

from whydb.sources.code.tokens import plain
from whydb.sources.code.tokens.records import Token, Tokens
from whydb.sources.code.tokens.spellings import lexemes
from whydb.sources.code.tokens.text_reader import TextReader

_DOCUMENTS = (".md", ".mdx", ".markdown", ".rst", ".txt")
_DATA_NAMED_LIKE_DOCUMENTS = ("requirements", "cmakelists")
_HASH_COMMENTS = (".yml", ".yaml", ".toml", ".ini", ".cfg", ".properties", ".tf")


class FirstTextReader(TextReader):
    def edition(self) -> str:
        return "text"

    def parses(self, line: int, end_line: int) -> bool:
        return True

    def by_line(self) -> Tokens:
        name = self._name
        if name.endswith(_DOCUMENTS) and not name.startswith(_DATA_NAMED_LIKE_DOCUMENTS):
            return Tokens(code=_of_document(self._text), prose=[])
        if name.endswith((".json", ".jsonc")):
            return Tokens([Token(each.text, each.row + 1) for each in lexemes(self._text)], [])
        return _of_lines(self._text, has_comments=name.endswith(_HASH_COMMENTS))


def _of_lines(text: str, has_comments: bool) -> Tokens:
    tokens = Tokens(code=[], prose=[])
    for number, line in enumerate(text.split("\n"), 1):
        if has_comments and line.lstrip().startswith("#"):
            tokens.prose.append(Token(line.rstrip(), number))
        elif line.strip():
            tokens.code.append(Token(line.rstrip(), number))
    return tokens


def _of_document(text: str) -> list[Token]:
    tokens = []
    for number, (line, is_fenced) in enumerate(plain.fenced_lines(text), 1):
        if is_fenced and line.strip():
            tokens.append(Token(line.rstrip(), number))
        else:
            tokens += (Token(word, number) for word in line.split())
    return tokens
