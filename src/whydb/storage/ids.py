"""How the id of a span, a passage or a full-text row is made. Nothing else knows this.

A span or a passage is a *part* of a file. Its id holds the file's id and its position in the file,
so a file's parts are one range of ids. A note shares the full-text tables of passages, under the
negative of its key.
"""

POSITION_BITS = 16
_LAST_POSITION = (1 << POSITION_BITS) - 1


def part_id(file_id: int, position: int) -> int:
    return file_id << POSITION_BITS | position


def file_of(part: int) -> int:
    return part >> POSITION_BITS


def position_of(part: int) -> int:
    return part & _LAST_POSITION


def bounds_of(file_id: int) -> dict[str, int]:
    """The first and last id that a part of the file can have, for `IN_FILE`."""
    return {"first": part_id(file_id, 0), "last": part_id(file_id, _LAST_POSITION)}


IN_FILE = "id BETWEEN :first AND :last"
FILE_OF_ROW = f"rowid >> {POSITION_BITS}"
ROW_IS_NOTE = "rowid < 0"


def row_of_note(key: int) -> int:
    return -key


def note_of_row(row: int) -> int:
    return -row


def is_note(row: int) -> bool:
    return row < 0
