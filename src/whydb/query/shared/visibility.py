"""Which documents are left out of an answer unless it asks for them."""

from whydb.query.shared.reader import Reader


def hidden_documents(reader: Reader, *, hides_retired: bool = True) -> set[int]:
    """Their file ids."""
    documents = reader.index.documents
    hidden = set(documents.retired_ids()) if hides_retired else set()
    if reader.checkout.environment.get("SPECKIT_INDEX_SPEC_DOCS", "").lower() in ("false", "0"):
        hidden.update(document.file_id for document in documents.of_source("spec"))
    return hidden
