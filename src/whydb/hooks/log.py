"""What one conversation has been told, in a file of the cache. Hooks may run side by side."""

import time
import zlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

_PREFIX = "conversation-"
_KEPT_SECONDS = 14 * 86400


class ConversationLog:
    """Each entry is a ref with the state that it was shown in, or something said only once."""

    def __init__(self, cache: Path, conversation: str) -> None:
        name = conversation.encode("utf-8", "replace")
        self._file = cache / f"{_PREFIX}{zlib.crc32(name):08x}{zlib.adler32(name):08x}"
        self.entries: dict[str, str] = {}
        if self._file.is_file():
            for line in self._file.read_text("utf-8", "replace").split("\n"):
                key, _, state = line.rpartition("\t")
                self.entries[key] = state

    def add(self, keys: Iterable[str]) -> None:
        self.add_states(dict.fromkeys((key for key in keys if key not in self.entries), ""))

    def add_states(self, states: Mapping[str, str]) -> None:
        if states:
            self.entries.update(states)
            with self._file.open("a", encoding="utf-8", errors="replace") as opened:
                opened.write("".join(f"{key}\t{state}\n" for key, state in states.items()))

    def forget(self, *, but: str) -> None:
        kept = [but] if but in self.entries else []
        self.entries = {}
        self._file.unlink(missing_ok=True)
        self.add(kept)

    def delete_old_logs(self) -> None:
        for file in self._file.parent.glob(f"{_PREFIX}*"):
            with suppress(OSError):
                if file.stat().st_mtime < time.time() - _KEPT_SECONDS:
                    file.unlink()
