import shutil
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from support import (BINARY, ROOT, colors_of, load_json, refusal, result_of, scanloom, solid, tree, validate, write,
                     write_image)

COLORS = {"map10": (200, 0, 0), "map2": (0, 200, 0), "sub/copy": (0, 200, 0), "tiny": (0, 0, 200)}


@pytest.fixture(autouse=True)
def maps(scratch_folder):
    for name, color in COLORS.items():
        write_image(f"art/{name}.png", solid(4 if name == "tiny" else 8, 4, color))
    scanloom("heightmap", "art", "-o", "maps")


def listed(key, *flags, folder="maps", status=0):
    return [entry[key] for entry in result_of("catalog", folder, *flags, status=status)["maps"]]


def record_of(name):
    return "maps/" + load_json(f"maps/{name}.json")["preview"].replace(".png", ".json")


def test_lists_in_the_order_last_chosen():
    write("maps/other.json", "{ not a map")
    assert listed("name") == ["map2", "map10", "sub/copy", "tiny"]
    assert listed("name", "--sort", "size") == listed("name") == ["tiny", "map2", "map10", "sub/copy"]
    validate(load_json("maps/Previews/.catalog.json"), "catalog-settings")
    assert listed("name", "--sort", "name")[0] == listed("name")[0] == "map2"


def test_duplicates_share_the_best_time():
    for name, seconds in [("map2", 50), ("sub/copy", 41.5), ("map2", 60)]:
        assert listed("record", "--record", name, "--seconds", seconds)[0] <= seconds
    assert listed("record") == [41.5, None, 41.5, None]
    assert result_of("catalog", "maps")["duplicates"] == [["map2", "sub/copy"]]
    line = scanloom("catalog", "maps").stdout.splitlines()[3]
    assert line.split() == ["sub/copy", "8x4", listed("crc")[0], "41.5", "s", "duplicate", "of", "map2"]
    validate(load_json(record_of("map2")), "record")


def test_runs_at_once_lose_no_time():
    commands = [["catalog", "maps", "--record", name, "--seconds", str(seconds)]
                for seconds in (7, 3, 9, 5, 8, 4) for name in ("map2", "tiny")]
    commands[5:5] = [["heightmap", "art", "-o", "maps"]] * 2
    runs = [subprocess.Popen([BINARY, *command], stdout=subprocess.DEVNULL) for command in commands]
    assert [run.wait() for run in runs] == [0] * len(runs)
    assert listed("record") == [3, None, 3, 3]


def test_a_killed_run_leaves_the_old_time_or_the_new():
    best = 100
    scanloom("catalog", "maps", "--record", "tiny", "--seconds", best)
    for seconds in range(99, 69, -1):
        command = [BINARY, "catalog", "maps", "--record", "tiny", "--seconds", str(seconds)]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as run:
            time.sleep(seconds % 15 / 2000)
            run.kill()
        stored = load_json(record_of("tiny"))["seconds"]
        assert stored in (best, seconds)
        best = stored
    assert listed("record", "--record", "tiny", "--seconds", 1)[-1] == 1


def test_records_outlive_the_maps_folder():
    scanloom("heightmap", "art", "-o", "build", "--previews", "saves")
    scanloom("catalog", "build", "--record", "tiny", "--seconds", 12, "--sort", "size")
    shutil.rmtree("build")
    scanloom("heightmap", "art", "-o", "build", "--previews", "saves")
    assert listed("record", folder="build") == listed("record", "--previews", "saves") == [12, None, None, None]
    assert not Path("build/Previews").exists()


def test_damage_is_reported_and_left_alone():
    record = write(record_of("tiny"), '{"seconds": 4')
    write("maps/map10.json", "")
    message = refusal("catalog", "maps")
    assert record in message and "map10.json" in message
    assert listed("name", status=3) == ["map2", "sub/copy"]
    assert record in refusal("heightmap", "art", "-o", "maps")
    assert record in refusal("catalog", "maps", "--record", "tiny", "--seconds", 9)
    assert Path(record).read_text() == '{"seconds": 4'


def test_wrong_requests_change_nothing():
    before = tree("maps", hidden=True)
    assert "tiny" in refusal("catalog", "maps", "--record", "tinny", "--seconds", 1)
    assert "--seconds" in refusal("catalog", "maps", "--record", "tiny", status=2)
    assert "--seconds" in refusal("catalog", "maps", "--record", "tiny", "--seconds", 0, status=2)
    assert "nowhere" in refusal("catalog", "nowhere")
    assert tree("maps", hidden=True) == before


def test_the_sheet_shows_every_preview_above_its_name():
    scanloom("catalog", "maps", "--sheet", "sheet.png")
    sheet = colors_of("sheet.png")[..., :3]
    cards = [card for row in np.split(sheet, 2) for card in np.split(row, 3, axis=1)][:4]
    assert [tuple(card[76, 76]) for card in cards] == [COLORS[name] for name in listed("name")]
    names = [(card[140:] == 255).all(-1) for card in cards]
    assert all(name.any() for name in names) and len({name.tobytes() for name in names}) == 4


def test_stored_files_still_open():
    stored = ROOT / "tests/fixtures/heightmap_json"
    for source, target in [("map", "old"), ("record", "Previews/e8617ce6"), ("settings", "Previews/.catalog")]:
        write(f"stored/{target}.json", (stored / f"{source}.json").read_bytes())
    assert result_of("catalog", "stored")["maps"] == [
        {"name": "old", "crc": "e8617ce6", "width": 4, "height": 3, "record": 41.5}]
