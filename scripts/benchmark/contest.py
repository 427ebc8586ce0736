"""What a workload is. It makes its inputs in the current folder, at a scale, and returns a Contest."""
import json
import math
import subprocess
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from .programs import SCANLOOM, Program


class WrongResult(Exception):
    """A program failed, or what it wrote is not right, so its time means nothing."""


def require(condition: object, fault: str) -> None:
    if not condition:
        raise WrongResult(fault)


@dataclass
class Command:
    program: Program
    arguments: Sequence[str]
    status: int = 0
    stdin: bytes = b""
    # Comes before the program, as xargs does.
    launcher: Sequence[str] = ()
    # Called before each measured run.
    prepare: Callable[[], object] = lambda: None

    @property
    def folder(self) -> Path:
        """Where it may write. The folder is emptied before each timed run."""
        return Path("out" if self.program == SCANLOOM else "theirs")

    def run(self, wrapper: Sequence[str] = ()) -> bytes:
        done = subprocess.run([*wrapper, *self.launcher, self.program.executable, *self.arguments],
                              input=self.stdin, capture_output=True)
        message = done.stderr.decode(errors="replace").strip()[:300]
        require(done.returncode == self.status, f"{self.program.name} gave status {done.returncode}: {message}")
        return done.stdout


@dataclass
class Contest:
    title: str
    ours: Command
    peers: list[Command]
    # Called after the runs. It raises WrongResult, or returns a remark for the table.
    verify: Callable[[], str]
    has_size: bool = True


Workload = Callable[[float], Contest]


def scanloom(arguments: str, status: int = 0) -> Command:
    return Command(SCANLOOM, arguments.split(), status)


def two_at_a_time(program: Program, arguments: str, names: Sequence[str]) -> Command:
    """Runs a program once for each name, which takes the place of @."""
    return Command(program, arguments.split(), stdin="\n".join(names).encode(), launcher=["xargs", "-P2", "-I@"])


def scaled_count(count: int, scale: float) -> int:
    return max(4, round(count * scale))


def scaled_side(side: int, scale: float) -> int:
    """The side that scales an area."""
    return max(8, round(side * math.sqrt(scale)))


def write_json(path: str, value: object) -> None:
    Path(path).write_text(json.dumps(value))


def size_remark(ours: str, theirs: str) -> str:
    """Compares the bytes that two globs match. Empty when the peer did not run."""
    our_bytes, their_bytes = (sum(path.stat().st_size for path in Path().glob(glob)) for glob in (ours, theirs))
    return f"{our_bytes / their_bytes:.2f} of the peer's bytes" if their_bytes else ""
