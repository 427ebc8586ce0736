"""The results as Markdown."""
import os
import platform
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from .contest import Contest
from .programs import SCANLOOM, Program
from .timing import PATIENCE_SECONDS, Timing

CONTEST_HEAD = """\
| Job | Scanloom | Fastest peer | Peer's time | Ratio | Peak memory | Peer's memory | At a tenth of the size | Output |
|---|--:|---|--:|--:|--:|--:|--:|---|"""
GROWTH_HEAD = """\
| Job, at ten times its size | Time | Times the usual | Peak memory | Times the usual |
|---|--:|--:|--:|--:|"""


@dataclass
class Result:
    contest: Contest
    ours: Timing
    peers: list[Timing]
    remark: str


def table_line(cells: Iterable[str]) -> str:
    return "| " + " | ".join(cells) + " |"


def time_text(timing: Timing | None) -> str:
    if timing is None:
        return ""
    milliseconds = timing.seconds * 1000
    return f"{milliseconds:.1f} ms" if milliseconds < 100 else f"{milliseconds:,.0f} ms"


def memory_text(timing: Timing | None) -> str:
    return f"{timing.peak_kib / 1024:.0f} MiB" if timing else ""


def result_line(result: Result, tenth: Timing | None) -> str:
    peer = min(result.peers, key=lambda timing: timing.seconds, default=None)
    names = [peer.command.program.name] if peer else []
    names += [f"{other.program.name} is missing" for other in result.contest.peers if not other.program.installed]
    ratio = f"{peer.seconds / result.ours.seconds:.1f}x" if peer else ""
    return table_line([result.contest.title, time_text(result.ours), "; ".join(names) or "none", time_text(peer), ratio,
                       memory_text(result.ours), memory_text(peer), time_text(tenth), result.remark])


def growth_line(usual: Result, tenfold: Result) -> str:
    small, large = usual.ours, tenfold.ours
    return table_line([tenfold.contest.title, time_text(large), f"{large.seconds / small.seconds:.1f}",
                       memory_text(large), f"{large.peak_kib / small.peak_kib:.1f}"])


def failure_line(name: str, fault: str) -> str:
    return table_line([name, "**failed**: " + " ".join(fault.replace("|", "/").split())])


def hardware() -> str:
    model = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2 ** 30
    return (f"{len(os.sched_getaffinity(0))} cores of {model[1] if model else 'an unnamed processor'}, "
            f"{memory:.0f} GiB, {platform.system()} on {platform.machine()}")


def conditions(peers: set[Program], runs: int, folder: Path, load: float) -> str:
    programs = [SCANLOOM, *sorted(peers, key=lambda program: program.name.lower())]
    return (f"- Programs: {'; '.join(f'{program.name} {program.version()}' for program in programs)}.\n"
            f"- Hardware: {hardware()}. Files were under `{folder}`, and the load at the start was {load:.1f}.\n"
            f"- Times are whole-process wall times: the median of {runs} interleaved runs after a warm-up, or of "
            f"fewer once a program has taken {PATIENCE_SECONDS} s.")
