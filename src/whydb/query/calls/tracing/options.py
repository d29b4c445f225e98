"""The fields of a Vue component: the keys of the object that its `data()` returns."""

from whydb.linking.units import Unit
from whydb.sources.code import facts as f
from whydb.sources.code.occurrences.records import Form, Occurrence


def options_of(unit: Unit) -> list[int]:
    """The scopes of the objects that have a `data()`. Such an object is `this` in its methods."""
    functions = (each for each in range(len(unit.scopes)) if _is_data_function(unit, each))
    return [unit.scopes[each].parent for each in functions]


def is_data_key(unit: Unit, occurrence: Occurrence) -> bool:
    if occurrence.form is not Form.KEY:
        return False
    literal = unit.scope_at(occurrence.start)
    function = next((x for x in unit.outward(literal) if unit.scopes[x].kind in f.FUNCTIONS), None)
    if function is None or not _is_data_function(unit, function):
        return False
    returned = {each.value for each in unit.bound(function, f.RETURNS)}
    return f"{f.LITERAL} <{unit.scopes[literal].start}>" in returned


def _is_data_function(unit: Unit, index: int) -> bool:
    scope = unit.scopes[index]
    is_named_so = unit.path.endswith(".vue") and scope.kind in f.FUNCTIONS and scope.name == "data"
    return is_named_so and unit.scopes[scope.parent].kind == f.OBJECT
