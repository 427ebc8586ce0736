"""Measures whole processes: wall time as a median of interleaved runs, and peak memory from GNU time."""
import shutil
import statistics
import time
from dataclasses import dataclass, field
from pathlib import Path

from .contest import Command

# A slow command is not run again once its timed runs have taken this long.
PATIENCE_SECONDS = 10


@dataclass
class Timing:
    command: Command
    peak_kib: int
    runs: list[float] = field(default_factory=list)

    @property
    def seconds(self) -> float:
        return statistics.median(self.runs)


def prepare(command: Command) -> None:
    shutil.rmtree(command.folder, ignore_errors=True)
    command.folder.mkdir()
    command.prepare()


def warm_up(command: Command) -> Timing:
    """The peak is taken by GNU time, as a child of this large process would inherit its peak."""
    prepare(command)
    command.run(["time", "--quiet", "--format=%M", "--output=peak"])
    return Timing(command, int(Path("peak").read_text()))


def race(commands: list[Command], runs: int) -> list[Timing]:
    timings = [warm_up(command) for command in commands]
    for _ in range(runs):
        for timing in timings:
            if sum(timing.runs) < PATIENCE_SECONDS:
                prepare(timing.command)
                start = time.perf_counter()
                timing.command.run()
                timing.runs.append(time.perf_counter() - start)
    return timings
