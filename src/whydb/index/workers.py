"""Read many files in worker processes.

Workers are plain subprocesses. `multiprocessing` would import the caller's main script again, which
breaks one that has no main guard, and it cannot say which file killed a worker.
"""

import gc
import os
import pickle
import signal
import subprocess
import sys
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from queue import Queue
from threading import Thread

from whydb.errors import UnavailableError
from whydb.index.files.reading import PARSER_DIED, read
from whydb.index.files.records import FileOutcome, Job

_WORTH_A_WORKER = 40
_MOST_WORKERS = 8
_BATCH = 16
_WAITING_BATCHES = 48
# -P keeps the current folder, which may be any clone, off the module path.
_START = (
    "import pickle, sys; sys.path[:] = pickle.load(sys.stdin.buffer); "
    "from whydb.index.workers import serve; serve()"
)

Done = list[tuple[Job, FileOutcome]]


@contextmanager
def reading(jobs: list[Job]) -> Iterator[Iterator[tuple[Job, FileOutcome]]]:
    """Work starts at once, and runs a bounded way ahead of whoever takes the outcomes."""
    if len(jobs) < _WORTH_A_WORKER or not sys.executable:
        yield ((job, read(job)) for job in jobs)
        return
    batches = [jobs[start : start + _BATCH] for start in range(0, len(jobs), _BATCH)]
    count = min(os.cpu_count() or 1, _MOST_WORKERS, len(jobs) // _WORTH_A_WORKER)
    workers = [_Worker(deque(batches[start::count])) for start in range(count)]
    try:
        # Taking batches in turn gives every build the same order, and so the same ids.
        yield (pair for turn in range(len(batches)) for pair in workers[turn % count].take())
    finally:
        for worker in workers:
            worker.stop()


class _Worker:
    """One process, and the thread that feeds it and starts another if it dies."""

    def __init__(self, batches: deque[list[Job]]) -> None:
        self._batches = batches
        self._done: Queue[Done | None] = Queue(_WAITING_BATCHES)
        self._process: subprocess.Popen[bytes] | None = None
        self._stopped = False
        self._thread = Thread(target=self._feed, daemon=True)
        self._thread.start()

    def take(self) -> Done:
        done = self._done.get()
        if done is None:
            raise UnavailableError(f"Cannot start a parser process with {sys.executable}.")
        return done

    def stop(self) -> None:
        self._stopped = True
        while self._thread.is_alive():
            if process := self._process:
                process.kill()
            while not self._done.empty():
                self._done.get()
            self._thread.join(0.01)

    def _feed(self) -> None:
        try:
            with suppress(OSError, EOFError):
                while self._batches and not self._stopped:
                    self._done.put(self._work(self._batches.popleft()))
        finally:
            self._end_process()
            self._done.put(None)

    def _work(self, batch: list[Job]) -> Done:
        """A batch that kills its worker is tried file by file, to blame only the culprit."""
        if not self._process:
            self._start_process()
        try:
            return list(zip(batch, self._ask(batch), strict=True))
        except (OSError, EOFError, pickle.UnpicklingError):
            self._end_process()
            if len(batch) > 1 and not self._stopped:
                return [pair for job in batch for pair in self._work([job])]
            return [(job, PARSER_DIED) for job in batch]

    def _start_process(self) -> None:
        command = [sys.executable, "-P", "-c", _START]
        self._process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
        self._ask([os.path.abspath(entry) for entry in sys.path])

    def _ask(self, question: list[Job] | list[str]) -> list[FileOutcome]:
        assert self._process and self._process.stdin and self._process.stdout
        pickle.dump(question, self._process.stdin)
        self._process.stdin.flush()
        answer: list[FileOutcome] = pickle.load(self._process.stdout)
        return answer

    def _end_process(self) -> None:
        if process := self._process:
            self._process = None
            with suppress(OSError), process:
                process.kill()


def serve() -> None:
    """The worker's side: answer batches until the parent closes the pipe or dies."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(100_000)
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    jobs: list[Job] = []
    with suppress(EOFError):
        while True:
            pickle.dump([read(job) for job in jobs], answers)
            answers.flush()
            jobs = pickle.load(sys.stdin.buffer)
