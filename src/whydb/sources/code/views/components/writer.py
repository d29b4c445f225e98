"""Write new text so that each piece lands on the line of what it stands for."""


class LineWriter:
    """Pieces are given in the order of the original."""

    def __init__(self, original: str) -> None:
        self.size = 0  # In bytes.
        self._original = original
        self._pieces: list[str] = []
        self._offset = 0
        self._breaks_due = 0  # Those of the original up to `_offset`, less those written.

    def write(self, text: str, at: int | None = None) -> None:
        """`at` is an offset in the original. Without it, the text follows the last piece."""
        if at is not None and at > self._offset:
            self._breaks_due += self._original.count("\n", self._offset, at)
            self._offset = at
        text = "\n" * self._breaks_due + text
        self._breaks_due -= text.count("\n")
        self._pieces.append(text)
        self.size += len(text.encode(errors="replace"))

    def finish(self) -> str:
        self.write("", at=len(self._original))
        return "".join(self._pieces)


def as_comment(text: str) -> str:
    return f"/*{text.replace('*/', '* /')} */"
