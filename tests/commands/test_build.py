"""`build`: what is redone, what is removed, and what it says."""
import ctypes
import os
import re
import subprocess
import time
from pathlib import Path

import pytest

from support import (BINARY, ROOT, load_json, needs_posix, noise, refusal, result_of, scanloom, tree, validate, write,
                     write_image)

COLORS = noise(16, 3).tolist()
SPRITES = {"tool": "pcx2spr", "inputs": ["art/*.pcx"], "output": "$out/sprites", "save-palette": "$out/game.pal"}
TITLE = {"tool": "render", "inputs": ["title.json"], "output": "$out/title.png"}


def draw(number, seed):
    write_image(f"art/walk{number}.pcx", noise(6, 6, seed=seed) % 16, COLORS)


def steps(*each):
    write("scanloom.json", {"steps": list(each)})


@pytest.fixture
def game():
    for number in (1, 2, 3):
        draw(number, number)
    write("title.json", {"view": "flat", "size": [8, 8], "palette": "$out/game.pal",
                         "sprites": [{"image": "$out/sprites/walk1.spr", "at": [1, 1]}]})
    steps(SPRITES, TITLE)
    scanloom("build")


def rebuilt(*flags):
    return {each["output"]: each["reason"] for each in result_of("build", *flags)["rebuilt"]}


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_nothing_is_redone_for_a_new_time_alone(game):
    os.utime("art/walk2.pcx")
    assert scanloom("build").stdout == "up to date\n"


def test_only_the_changed_file_is_redone(game):
    draw(2, 9)
    assert rebuilt() == {"build/sprites/walk2.spr": "art/walk2.pcx changed"}


def test_an_older_dated_replacement_is_seen_by_later_steps(game):
    old = os.stat("art/walk1.pcx")
    draw(1, 9)
    os.utime("art/walk1.pcx", ns=(old.st_atime_ns, old.st_mtime_ns))
    assert list(rebuilt()) == ["build/sprites/walk1.spr", "build/title.png"]


@needs_posix
def test_an_unchanged_file_is_not_read_again(game):
    # A file that changed within the last tick of the clock is read once more, as its time proves nothing.
    time.sleep(0.05)
    scanloom("build")
    libc, in_open = ctypes.CDLL(None), 0x20
    with open(libc.inotify_init(), "rb", buffering=0) as events:
        libc.inotify_add_watch(events.fileno(), b"art", in_open)
        os.utime("art/walk2.pcx")
        scanloom("build")
        assert set(re.findall(rb"walk\d", events.read(1 << 16))) == {b"walk2"}


@pytest.mark.parametrize("harm", [os.remove, lambda path: write(path, "damaged")])
def test_a_harmed_output_is_made_again(game, harm):
    before = tree("build")
    harm("build/sprites/walk3.spr")
    assert "build/sprites/walk3.spr" in scanloom("build", "--explain").stdout
    assert tree("build") == before


def test_a_changed_option_redoes_its_step(game):
    steps(SPRITES, {**TITLE, "scale": 2})
    assert rebuilt() == {"build/title.png": "the step's options changed"}


def test_only_our_own_stale_outputs_are_removed(game):
    write("build/sprites/notes.txt", "mine")
    os.remove("art/walk3.pcx")
    assert result_of("build")["removed"] == ["build/sprites/walk3.spr"]
    write("build/title.png", "painted over by hand")
    steps()
    assert "build/title.png" in scanloom("build").stderr
    assert sorted(tree("build")) == ["sprites/notes.txt", "title.png"]


def test_records_outlive_their_step():
    write_image("hill.png", noise(12, 12, 3))
    steps({"tool": "heightmap", "inputs": "hill.png", "output": "$out/maps"})
    scanloom("build")
    scanloom("catalog", "build/maps", "--record", "hill", "--seconds", 12.5)
    records = {name: data for name, data in tree("build").items() if "Previews" in name and name.endswith(".json")}
    steps()
    scanloom("build")
    assert len(records) == 1 and tree("build") == records


def test_a_dry_run_writes_nothing(game):
    draw(1, 9)
    os.remove("art/walk3.pcx")
    before = tree(".", hidden=True)
    text = scanloom("build", "--dry-run").stdout
    assert "build/sprites/walk1.spr: would be rebuilt because art/walk1.pcx changed" in text
    assert "build/sprites/walk3.spr: would be removed" in text and "build/title.png: would be rebuilt" in text
    scanloom("build", "--dry-run", "--out", "fresh")
    assert tree(".", hidden=True) == before and not Path("fresh").exists()


def test_a_bad_input_keeps_its_old_output_and_fails_every_time(game):
    before = tree("build")
    write("art/walk2.pcx", "damaged")
    draw(3, 9)
    assert "art/walk2.pcx" in refusal("build")
    assert "art/walk2.pcx" in refusal("build")
    after = tree("build")
    assert [name for name in before if before[name] != after[name]] == ["sprites/walk3.spr"]


def test_a_warning_is_repeated_when_nothing_is_redone():
    write_image("a.png", [[(1, 2, 3, 100), (9, 9, 9, 255)]])
    steps({"tool": "pcx2spr", "inputs": "a.png", "output": "$out/s"})
    first = scanloom("build").stderr
    assert "warning:" in first and scanloom("build").stderr == first
    refusal("build", "--strict")


def test_a_step_cannot_read_what_a_later_one_makes(game):
    steps(TITLE, SPRITES)
    assert "build/game.pal" in refusal("build")


def test_two_steps_cannot_write_one_file(game):
    steps(SPRITES, TITLE, {**TITLE, "scale": 2})
    assert "build/title.png" in refusal("build")


@pytest.mark.parametrize("harm", [lambda data: data[:len(data) // 2], lambda data: data[::-1], lambda data: b""])
def test_a_damaged_state_costs_only_a_rebuild(game, harm):
    before = tree("build")
    for path in Path("build").glob(".*"):
        path.write_bytes(harm(path.read_bytes()))
    assert len(rebuilt()) == len(before)
    assert tree("build") == before and rebuilt() == {}


def stamp():
    """Builds until what the steps read is old enough to have a stamp."""
    def stamps():
        scanloom("build")
        return [path for path in Path("build").glob(".*.stamp") if path.stat().st_size]
    wait_until(stamps)
    return stamps()[0]


def replace_keeping_the_date():
    old = os.stat("art/walk3.pcx")
    draw(3, 9)
    os.utime("art/walk3.pcx", ns=(old.st_atime_ns, old.st_mtime_ns))


@pytest.mark.parametrize("change", [
    replace_keeping_the_date, lambda: draw(4, 4), lambda: os.remove("art/walk3.pcx"),
    lambda: os.remove("build/title.png"), lambda: write("build/sprites/walk2.spr", "painted over"),
    lambda: steps(SPRITES), lambda: steps(SPRITES, {**TITLE, "scale": 2}),
    lambda: steps({**SPRITES, "inputs": ["art/walk1.pcx"]}, TITLE)])
def test_no_change_hides_behind_the_stamp(game, change):
    stamp()
    change()
    assert scanloom("build").stdout != "up to date\n"
    scanloom("build", "--out", "clean")
    assert tree("build") == tree("clean")


def test_the_hidden_files_are_the_same_with_a_stamp_or_without(game):
    stamp()
    names = sorted(os.listdir("build"))
    write("art/walk2.pcx", "broken")
    refusal("build")
    assert sorted(os.listdir("build")) == names


def test_the_stamp_stands_only_beside_its_state(game):
    stamp().with_suffix("").unlink()
    assert "the step was not built before" in scanloom("build", "--explain").stdout


@pytest.mark.parametrize("harm", [lambda data: data[:-9], lambda data: data.replace(b"w", b"t"), lambda data: b""])
def test_a_damaged_stamp_is_replaced(game, harm):
    path = stamp()
    whole = path.read_bytes()
    path.write_bytes(harm(whole))
    assert scanloom("build").stdout == "up to date\n"
    assert path.read_bytes() == whole
    draw(2, 9)
    assert scanloom("build").stdout == "1 file built\n"


def test_a_stamp_keeps_warnings_and_takes_nothing_from_json_or_a_depfile():
    write_image("a.png", [[(1, 2, 3, 100), (9, 9, 9, 255)]])
    steps({"tool": "pcx2spr", "inputs": "a.png", "output": "$out/s"})
    first = scanloom("build").stderr
    stamp()
    assert "warning:" in first and scanloom("build").stderr == first
    assert "build/s/a.spr" in result_of("build", "--depfile", "a.d")["outputs"]
    scanloom("build", "--depfile", "b.d")
    assert "a.png" in Path("b.d").read_text()
    refusal("build", "--strict")


def test_builds_into_one_folder_take_turns(game):
    for number in range(4, 60):
        draw(number, number)
    builds = [subprocess.Popen([BINARY, "build"], stdout=subprocess.PIPE, text=True) for _ in range(3)]
    said = sorted(build.communicate()[0] for build in builds)
    assert [build.returncode for build in builds] == [0, 0, 0]
    assert said[1:] == ["up to date\n"] * 2


def test_watch_rebuilds_on_save_and_survives_a_bad_project(game):
    with open("log", "w") as log, subprocess.Popen([BINARY, "build", "--watch"], stdout=log, stderr=log) as watch:
        try:
            wait_until(lambda: "up to date" in Path("log").read_text())
            draw(4, 4)
            wait_until(Path("build/sprites/walk4.spr").exists)
            write("scanloom.json", "{")
            wait_until(lambda: "scanloom.json" in Path("log").read_text())
            steps(SPRITES)
            wait_until(lambda: not Path("build/title.png").exists())
        finally:
            watch.terminate()


def test_watch_sees_a_linked_folder_whose_target_comes_later(game):
    os.symlink("../later/art", "art/more")
    steps({"tool": "convert", "inputs": "art", "output": "$out/png", "to": "png"})
    with open("log", "w") as log, subprocess.Popen([BINARY, "build", "--watch"], stdout=log) as watch:
        try:
            wait_until(lambda: "built" in Path("log").read_text())
            # Past the build that a change just before the start may cause.
            time.sleep(0.5)
            write_image("later/art/new.pcx", [[0]], COLORS)
            wait_until(Path("build/png/more/new.png").exists)
        finally:
            watch.terminate()


def test_a_project_as_people_save_it(game):
    text = Path("scanloom.json").read_text().replace("art/", "art\\\\").replace("{", "{ // mine\r\n\r\n")
    write("mein Spiel é.json", "\ufeff" + text)
    scanloom("build", "mein Spiel é.json", "--out", "other")
    assert tree("other") == tree("build")


@pytest.mark.parametrize("step, message", [
    ({**SPRITES, "pal-bitz": 8}, 'did you mean "pal-bits"'),
    ({**SPRITES, "tool": "pcx2sp"}, 'did you mean "pcx2spr"'),
    ({**SPRITES, "pal-bits": 7}, "steps[0].pal-bits"),
    ({**SPRITES, "output": "$OUT/s"}, "unknown variable"),
    ({"tool": "render", "inputs": ["title.json"]}, 'render needs "output"'),
    ({**SPRITES, "inputs": ["none/*.pcx"]}, "none/*.pcx")])
def test_a_faulty_step_is_named(step, message):
    steps(step)
    assert message in refusal("build")


def test_the_stored_schema_is_what_the_options_declare(game):
    assert scanloom("schema").stdout == (ROOT / "schemas/project.schema.json").read_text(), \
        "run: scanloom schema > schemas/project.schema.json"
    validate(load_json("scanloom.json"), "project")
    validate(result_of("build"), "result")
