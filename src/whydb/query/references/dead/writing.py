"""Tell whether people went on writing a reference after the project lost what it named."""

from contextlib import suppress

from whydb.lineage.repository import Repository, UnreadableError
from whydb.query.references import texts
from whydb.query.references.passages import places
from whydb.query.shared.reader import Reader


def is_written_since(reader: Reader, repository: Repository, written: str, sha: str) -> bool:
    """Whether a current document that was there at this commit has gained the text since.

    Its authors then mean something else by it, such as a library's name.
    """
    for file_id in dict.fromkeys(each.file_id for each in places.holding(reader, [written])):
        document = reader.index.documents.get(file_id)
        if written in (reader.text(document.path) or "") and texts.of_document(reader, document):
            with suppress(UnreadableError):  # It had another path then, or none.
                if written not in repository.version_in(sha, document.path).text:
                    return True
    return False
