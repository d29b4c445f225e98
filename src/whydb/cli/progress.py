"""A progress bar on a terminal, for steps that are long enough to need one."""

from typing import TYPE_CHECKING

from whydb.deferred import deferred

if TYPE_CHECKING:
    from rich import console, progress
else:
    console = deferred("rich.console")
    progress = deferred("rich.progress")

_WORTH_SHOWING = 100


class Bar:
    def __init__(self) -> None:
        self._shown: progress.Progress | None = None

    def __call__(self, step: str, done: int, total: int) -> None:
        if done >= total:
            self.close()
        elif self._shown:
            self._shown.update(
                self._shown.task_ids[0], description=step, completed=done, total=total
            )
        elif total >= _WORTH_SHOWING:
            self._shown = progress.Progress(console=console.Console(stderr=True), transient=True)
            self._shown.add_task(step, completed=done, total=total)
            self._shown.start()

    def close(self) -> None:
        if self._shown:
            self._shown.stop()
            self._shown = None
