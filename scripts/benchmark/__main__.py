"""Times Scanloom beside its peers, verifies what it wrote, and prints a Markdown table."""
import argparse
import contextlib
import os
import shutil
import sys
import tempfile
from pathlib import Path

from . import (console_workloads, editor_workloads, level_workloads, picture_workloads, render_workloads, report,
               sprite_workloads)
from .contest import Workload, WrongResult
from .programs import Program
from .timing import race

WORKLOADS: dict[str, Workload] = {
    "pcx-to-spr": sprite_workloads.pcx_to_spr,
    "pcx-to-png": sprite_workloads.pcx_to_png,
    "map": render_workloads.opaque_map,
    "small-maps": render_workloads.small_maps,
    "smallest-png": picture_workloads.smallest_png,
    "diff": picture_workloads.diff_4k,
    "heightmap": picture_workloads.heightmap,
    "quantise": picture_workloads.quantise,
    "nothing-to-do": sprite_workloads.nothing_to_do,
    "one-change": sprite_workloads.one_change,
    "many-steps": sprite_workloads.many_steps,
    "tiles": console_workloads.tiles,
    "reduce": console_workloads.reduce,
    "translucent-map": render_workloads.translucent_map,
    "isometric-map": render_workloads.isometric_map,
    "world": editor_workloads.world,
    "rgba-to-spr": sprite_workloads.rgba_to_spr,
    "goldens": picture_workloads.goldens,
    "recoded-goldens": picture_workloads.recoded_goldens,
    "small-png": picture_workloads.small_png,
    "start-up": sprite_workloads.start_up,
    "atlas": sprite_workloads.atlas,
    "raycast": render_workloads.raycast,
    "blocks": render_workloads.blocks,
    "transitions": level_workloads.transitions,
    "level": level_workloads.level,
    "wang-level": level_workloads.wang_level,
    "ldtk-level": level_workloads.ldtk_level,
    "level-objects": level_workloads.level_objects,
    "ldtk-rules": editor_workloads.ldtk_rules,
    "template": level_workloads.template,
    "tileset": level_workloads.tileset,
    "catalog": level_workloads.catalog,
    "info": sprite_workloads.info,
    "init": sprite_workloads.init,
    "init-folders": sprite_workloads.init_folders,
    "map-convert": editor_workloads.convert_maps,
    "check": sprite_workloads.check,
}


def default_folder() -> Path:
    """Memory-backed storage when it has room, so that the disk's speed is not what is measured."""
    memory = Path("/dev/shm")
    return memory if memory.is_dir() and shutil.disk_usage(memory).free > 2 ** 30 else Path(tempfile.gettempdir())


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="WORKLOAD", help="default: all")
    parser.add_argument("--list", action="store_true", help="print the workloads' names")
    parser.add_argument("--runs", type=int, default=7, help="timed runs of each program (default 7)")
    parser.add_argument("--scale", type=float, default=1, help="multiplies each workload's files or pixels")
    parser.add_argument("--growth", action="store_true", help="time Scanloom alone, at the size and at ten times it")
    parser.add_argument("--folder", type=Path, default=default_folder(), help="where the files are made")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.names if name not in WORKLOADS]:
        parser.error(f"no workload is named {unknown[0]}; choose from {', '.join(WORKLOADS)}")
    if arguments.runs < 1 or arguments.scale <= 0:
        parser.error("--runs and --scale must be above 0")
    return arguments


def measure(workload: Workload, scale: float, arguments: argparse.Namespace, with_peers: bool) -> report.Result:
    with tempfile.TemporaryDirectory(prefix="scanloom-bench-", dir=arguments.folder) as folder:
        with contextlib.chdir(folder):
            contest = workload(scale)
            peers = [peer for peer in contest.peers if with_peers and peer.program.installed]
            ours, *theirs = race([contest.ours, *peers], arguments.runs)
            return report.Result(contest, ours, theirs, contest.verify())


def contest_line(workload: Workload, arguments: argparse.Namespace, peers: set[Program]) -> str:
    result = measure(workload, arguments.scale, arguments, with_peers=True)
    peers.update(peer.program for peer in result.contest.peers)
    tenth = measure(workload, arguments.scale / 10, arguments, with_peers=False) if result.contest.has_size else None
    return report.result_line(result, tenth.ours if tenth else None)


def growth_line(workload: Workload, arguments: argparse.Namespace) -> str:
    usual, tenfold = (measure(workload, arguments.scale * times, arguments, with_peers=False) for times in (1, 10))
    return report.growth_line(usual, tenfold)


def main() -> int:
    arguments = parse_arguments()
    if arguments.list:
        print("\n".join(WORKLOADS))
        return 0
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    load, status = os.getloadavg()[0], 0
    peers: set[Program] = set()
    print(report.GROWTH_HEAD if arguments.growth else report.CONTEST_HEAD)
    for name in arguments.names or WORKLOADS:
        try:
            workload = WORKLOADS[name]
            line = growth_line(workload, arguments) if arguments.growth else contest_line(workload, arguments, peers)
            print(line, flush=True)
        except (WrongResult, OSError) as fault:
            print(report.failure_line(name, str(fault)), flush=True)
            status = 1
    print("\n" + report.conditions(peers, arguments.runs, arguments.folder, load))
    return status


if __name__ == "__main__":
    sys.exit(main())
