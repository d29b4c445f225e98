"""Read what a commit's message says. Every function is pure, and takes linear time."""

from whydb.sources.git.messages.backports import picked_from, without_backport_marks
from whydb.sources.git.messages.excerpts import excerpt
from whydb.sources.git.messages.prose import sentences_of
from whydb.sources.git.messages.reverting import Revert, reverts
from whydb.sources.git.messages.titles import split_message

__all__ = [
    "Revert",
    "excerpt",
    "picked_from",
    "reverts",
    "sentences_of",
    "split_message",
    "without_backport_marks",
]
