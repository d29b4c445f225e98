"""Find a document's sections by what a person calls them."""

from collections.abc import Sequence

from whydb.patterns import pattern
from whydb.storage.documents import Section

_HEADING_NUMBER = pattern(r"^\d[\d.]*[.)]? +")


def sections_called(written: str, sections: Sequence[Section]) -> list[Section]:
    """The one with that name or title. Failing that, all that have it but for what a tool added.

    `decisions` then finds the tag `decisions-session-17-auth`, or the heading "4. Decisions".
    """
    wanted = written.strip().lower()
    exact = [each for each in sections if each.name == wanted]
    exact += [each for each in sections if each.title.lower() == wanted]
    if exact:
        return [exact[0]]
    tagged = [each for each in sections if each.title == each.name]
    if suffixed := [each for each in tagged if each.name.startswith(f"{wanted}-")]:
        return suffixed
    titles = (wanted, wanted.replace("-", " "))
    return [each for each in sections if _HEADING_NUMBER.sub("", each.title).lower() in titles]
