"""The door for agents' hooks. It advises, never blocks, and exits 0 whatever happens."""

import json
import os
import sys
from _thread import start_new_thread
from time import sleep
from typing import TYPE_CHECKING

from whydb.deferred import deferred
from whydb.hooks import events

if TYPE_CHECKING:
    from whydb.hooks import advising
else:
    advising = deferred("whydb.hooks.advising")

_SECONDS = 4
_INPUT_BYTES = 64 << 20


def run(client: str, folder: str = ".") -> None:
    try:
        start_new_thread(_give_up, ())
        event = events.read(client, sys.stdin.buffer.read(_INPUT_BYTES), folder)
        if event and (text := advising.advise(event)):
            output = {"hookEventName": event.name, "additionalContext": text}
            print(json.dumps({"hookSpecificOutput": output}), flush=True)
    except BaseException as error:  # noqa: BLE001 - a memory must never stop the agent.
        print(f"whydb: {error!a}", file=sys.stderr, flush=True)
    finally:
        os._exit(0)


def _give_up() -> None:
    """An update that is cut short is rolled back, and the next read makes it."""
    sleep(_SECONDS)
    os._exit(0)
