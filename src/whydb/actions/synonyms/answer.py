"""Resolve a guess, and learn its meaning."""

from typing import Annotated

from whydb.arguments import Help
from whydb.errors import InputError
from whydb.query.resolve import answer
from whydb.query.resolve.result import Resolved
from whydb.query.shared.locating import locate_code
from whydb.session.session import Session
from whydb.sources import synonyms
from whydb.sources.synonyms import Synonym


def resolve(
    session: Session,
    guess: Annotated[str, Help(free_text=True)],
    *,
    means: Annotated[str | None, Help("Teach that the guess means this symbol.", "REF")] = None,
    limit: int = 5,
) -> Resolved:
    """Find the real symbols behind a guessed, misspelt or outdated name."""
    if means is not None:
        learn(session, guess, means, taught=True)
    return session.read(lambda reader: answer.resolve(reader, guess, limit))


def learn(session: Session, guess: str, means: str, *, taught: bool) -> None:
    """Unless it is `taught`, someone merely opened that symbol after this guess."""
    meant = session.read(lambda reader: locate_code(reader, means))
    if meant.symbol is None:
        raise InputError(f"{meant.ref} is no symbol. Name one, as in path::Class.method.")
    synonyms.append(
        session.checkout.synonyms, Synonym(answer.check_guess(guess), meant.ref, taught)
    )
