"""How SQL uses a name."""

from whydb.kinds import Access
from whydb.sources.code.chains import first_child
from whydb.sources.code.occurrences.places import Place, slots
from whydb.sources.code.occurrences.records import Form, Occurrence
from whydb.sources.code.occurrences.usage import (
    Usage,
    plain,
)

_CHANGING = slots("insert alter_table drop_table drop_view drop_function drop_index drop_type")
_DEFINING_PREFIX = "create_"


class SqlUsage(Usage):
    ignores_case = True
    runs_strings = True

    def special(self, name: Place) -> list[Occurrence] | None:
        reference = name.up
        if not name.is_in({"object_reference.name"}):  # A column, an alias or a schema.
            return [Occurrence(Form.DECLARATION)]
        statement = reference.up.node
        is_created = (
            statement.type.startswith(_DEFINING_PREFIX) and statement.type != "create_index"
        )
        if is_created and first_child(statement, "object_reference") == reference.node:
            return [Occurrence(Form.DECLARATION)]
        if statement.type == "invocation":
            return [plain(self.word(name), Access.CALL)]
        return [plain(self.word(name), Access.WRITE if _is_changed(reference) else Access.READ)]


def _is_changed(reference: Place) -> bool:
    if reference.is_in(_CHANGING) or reference.up.is_in({"update"}):
        return True
    before = (reference.up if reference.up.type == "from" else reference).node.prev_named_sibling
    return before is not None and before.type in ("delete", "keyword_truncate", "keyword_table")


USAGE = SqlUsage
