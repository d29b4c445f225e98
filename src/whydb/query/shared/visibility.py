"""Which documents are left out of an answer unless it asks for them."""

from whydb.query.shared.reader import Reader
from whydb.sources.git.command import entries_of

_PERSONAL_ENDINGS = (".local.md", ".override.md")


def hidden_documents(
    reader: Reader, *, hides_retired: bool = True, private: bool = True
) -> set[int]:
    """Their file ids."""
    documents = reader.index.documents
    hidden = set(documents.retired_ids()) if hides_retired else set()
    if reader.checkout.environment.get("SPECKIT_INDEX_SPEC_DOCS", "").lower() in ("false", "0"):
        hidden.update(document.file_id for document in documents.of_source("spec"))
    withheld = map(documents.at, withheld_paths(reader, private=private))
    return hidden | {document.file_id for document in withheld if document}


def withheld_paths(reader: Reader, *, private: bool) -> set[str]:
    """The instruction files that an answer omits where `private` is off: one person's own."""
    return set() if private else reader.once(_personal_instructions)


def _personal_instructions(reader: Reader) -> set[str]:
    files = reader.index.documents.instruction_files()
    paths = {file.path for file in files if file.path.endswith(_PERSONAL_ENDINGS)}
    if paths and reader.checkout.has_git:
        paths.difference_update(entries_of(reader.checkout.git.attempt("ls-files", "-z")))
    return paths
