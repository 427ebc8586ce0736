"""`check` as a team uses it: every output watched, the edited source named, one change accepted at a time."""
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest

from support import ROOT, load_json, noise, refusal, result_of, scanloom, solid, tree, write, write_image

RECORD = Path("golden/.scanloom-sources")
LEVEL = {"terrain": "$out/t/terrain.json", "legend": {"~": "water", ".": "sand"}, "grid": "grid.txt"}
STEPS = [{"tool": "transitions", "inputs": ["art/water.png", "art/sand.png"], "output": "$out/t"},
         {"tool": "level", "inputs": ["level.json"], "output": "$out/level.tmx", "golden": True},
         {"tool": "render", "inputs": ["$out/level.tmx"], "output": "$out/level.png", "golden": True},
         {"tool": "atlas", "inputs": ["hero"], "output": "$out/sheet.png", "golden": True}]


def paint(path, red=0):
    return write_image(path, solid(8, 8, (red, len(path) * 8, 90)))


def project(*steps, **top):
    write("scanloom.json", {**top, "steps": steps})


@pytest.fixture
def game():
    for path in "art/water.png", "art/sand.png", "hero/a.png":
        paint(path)
    write("level.json", LEVEL), write("grid.txt", "~~~\n~.~\n")
    project(*STEPS)
    scanloom("check", "--update")


def sources(*flags, status=1):
    return {each["name"]: each.get("sources") for each in result_of("check", *flags, status=status)["results"]
            if each["status"] != "same"}


def test_the_edited_source_is_named_in_a_fresh_checkout_with_other_line_ends(game):
    shutil.rmtree("build")
    for path in Path("level.json"), RECORD, Path("golden/level.tmx"), Path("golden/sheet.json"):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    scanloom("check", "--strict", "--out", "elsewhere")
    write("grid.txt", "~~~\r\n~~~\r\n")
    assert sources() == {"level.png": ["grid.txt"], "level.tmx": ["grid.txt"]}
    assert "cell (1,1) of layer ground was sand and is water" in refusal("check", status=1)
    write("grid.txt", "~~~\r\n~.~\r\n"), paint("art/sand.png", 200)
    assert sources() == {"level.png": ["art/sand.png"]}


def test_an_option_of_any_step_on_the_way_is_the_project_file(game):
    project({**STEPS[0], "seed": 5}, *STEPS[1:])
    assert sources() == {"level.png": ["scanloom.json"]}
    paint("hero/a.png", 9)
    assert sources()["sheet.png"] == ["hero/a.png"]


def test_sources_that_come_and_go(game):
    paint("hero/b.png", 7)
    assert sources() == {"sheet.json": ["hero/b.png"], "sheet.png": ["hero/b.png"]}
    scanloom("check", "--update", "--only", "sheet.png")
    assert sources() == {"sheet.json": ["hero/b.png"]}
    scanloom("check", "--update")
    Path("hero/a.png").unlink()
    assert sources()["sheet.png"] == ["hero/a.png"]


def test_a_golden_that_was_edited_has_no_changed_source(game):
    paint("golden/sheet.png", 99)
    assert sources() == {"sheet.png": []} and "none of its sources" in refusal("check", status=1)


def test_the_command_that_the_terminal_gives_accepts_one_change(game):
    paint("hero/a.png", 9), paint("art/sand.png", 9)
    shutil.copytree(".", "my game", ignore=shutil.ignore_patterns("build"))
    command = refusal("check", "my game", "--out", "o u t", status=1).split("to accept it: scanloom ")[1].split("\n")[0]
    scanloom(*subprocess.check_output(["sh", "-c", f"printf '%s\\n' {command}"], text=True).splitlines())
    assert sources("my game") == {"sheet.png": ["hero/a.png"]}
    scanloom("check", "my game", "--only", "level.*")
    assert 'did you mean "sheet.png"' in refusal("check", "--only", "level.*", "--only", "shet.png")


def test_obsolete_data_is_missing_and_other_files_are_not(game):
    write("golden/notes.json", {})
    project(*STEPS[:3])
    assert sources() == {"sheet.json": ["scanloom.json"], "sheet.png": ["scanloom.json"]}
    scanloom("check", "--update")
    assert sorted(tree("golden")) == ["level.png", "level.tmx", "notes.json"] and "sheet" not in RECORD.read_text()


def test_a_golden_folder_of_the_first_release():
    shutil.copytree(ROOT / "tests/fixtures/stored_goldens", ".", dirs_exist_ok=True)
    document = result_of("check", "--strict")
    assert "maps/a.json, sheet.json" in document["notes"][0] and not document["warnings"]
    assert {each["status"] for each in document["results"]} == {"same"} and not RECORD.exists()
    scanloom("check", "--update", "--only", "sheet.*")
    assert "maps/a.json;" in scanloom("check", "--strict").stdout
    scanloom("check", "--update")
    assert "notes" not in result_of("check", "--strict") and {"sheet.json", "maps/a.json"} < set(tree("golden"))


def test_a_stored_record_is_read():
    shutil.copytree(ROOT / "tests/fixtures/stored_goldens", ".", dirs_exist_ok=True)
    shutil.copy(ROOT / "tests/fixtures/source_record/stored.txt", RECORD)
    write_image("art/b.png", noise(4, 4, 3))
    assert sources("--only", "sheet.png") == {"sheet.png": ["art/b.png"]}


@pytest.mark.parametrize("flags", [[], ["--update"]])
def test_a_broken_step_hides_no_other_result_and_no_golden_is_touched(game, flags):
    write("level.json", "{"), paint("hero/a.png", 9)
    before = tree("golden", hidden=True)
    document = result_of("check", "--report", "r.html", "--junit", "r.xml", *flags, status=3)
    assert {each["name"]: each["status"] for each in document["results"]} == {
        "sheet.json": "same", "sheet.png": "changed", "steps[1] (level)": "error", "steps[2] (render)": "error",
        "level.png": "error", "level.tmx": "error"}
    assert "not valid JSON" in ElementTree.parse("r.xml").find(".//error").text and not document["updated"]
    assert "hero/a.png" in ElementTree.parse("r.xml").find(".//failure").get("message")
    assert tree("golden", hidden=True) == before


def test_no_old_report_stands_for_a_failed_check_and_no_other_file_is_replaced(game):
    scanloom("check", "--junit", "r.xml")
    write("level.json", "{")
    assert "no report" in refusal("check", "--junit", "grid.txt") and Path("grid.txt").read_text() == "~~~\n~.~\n"
    write("scanloom.json", "{")
    scanloom("check", "--junit", "r.xml", "--report", "r.html", status=3)
    assert "scanloom.json" in ElementTree.parse("r.xml").find(".//error").text


def test_an_unreachable_goal_is_in_the_reports(game):
    write("level.json", {**LEVEL, "legend": {"~": {"terrain": "water", "solid": True}, ".": "sand"}, "start": [1, 1],
                         "goals": [[0, 0]]})
    scanloom("check", "--update", "--junit", "r.xml", status=1)
    assert "unreachable" in ElementTree.parse("r.xml").find(".//error").text


def test_each_heightmap_has_its_own_source():
    for name in "ab":
        write_image(f"art/{name}.png", noise(4, 4, seed=ord(name)))
    project({"tool": "heightmap", "inputs": ["art"], "output": "$out/m", "golden": True})
    scanloom("check", "--update")
    for name in "ab":
        write_image(f"art/{name}.png", noise(4, 4, 3, seed=ord(name)))
    assert sources()["m/a.json"] == ["art/a.png"]


SHARED = {"own step": [{"tool": "palette", "inputs": ["art"], "output": "$out/game.pal", "reserve": "0"},
                       {"tool": "pcx2spr", "inputs": ["art"], "output": "$out/s", "palette": "$out/game.pal",
                        "golden": True}],
          "saved": [{"tool": "pcx2spr", "inputs": ["art"], "output": "$out/s", "save-palette": "$out/game.pal",
                     "golden": True}]}


def sprites(steps, count=40):
    for number in range(count):
        write_image(f"art/{number:02}.png", solid(2, 2, [40 + 4 * number] * 3))
    project(*steps)
    scanloom("check", "--update")


@pytest.mark.parametrize("way", SHARED)
def test_a_reordered_palette_is_said_once(way):
    sprites(SHARED[way])
    write_image("art/00.png", [[(8, 8, 8), (40, 40, 40)]])
    message = refusal("check", "--report", "r.html", status=1)
    assert message.count("--base") == 1 == Path("r.html").read_text().count("--base")
    assert "39 results changed only because the shared palette build/game.pal was reordered after edits to art/00.png" \
        in message and "s/00.spr: changed after edits to art/00.png" in message and len(message.splitlines()) < 10


def test_colors_only_finds_the_shared_palette():
    sprites(SHARED["saved"], 3)
    write_image("art/00.png", [[(8, 8, 8), (40, 40, 40)]])
    assert sorted(sources("--colors-only")) == ["game.pal", "s/00.spr"]
    document = result_of("diff", "golden", "build", "--colors-only", status=1)
    assert [each["status"] for each in document["results"]] == ["changed", "changed", "same", "same"]


@pytest.mark.parametrize("accepted", [[[]], [["--only", "game.pal"], ["--only", "s/00.spr"]]], ids=["all", "each"])
def test_sprites_that_keep_their_colours_are_renumbered_with_their_palette(accepted):
    sprites(SHARED["saved"], 3)
    write_image("art/00.png", [[(8, 8, 8), (40, 40, 40)]])
    for flags in accepted:
        scanloom("check", "--colors-only", "--update", *flags)
    assert tree("golden") == tree("build")


def test_accepting_a_part_forgets_the_edit_for_goldens_that_it_left_the_same(game):
    paint("art/sand.png", 200)
    scanloom("check", "--update", "--only", "level.png")
    write("grid.txt", "~~~\n~~~\n")
    project(*STEPS[:2], {**STEPS[2], "tolerance": 1}, STEPS[3])
    assert sources() == {"level.png": ["grid.txt"], "level.tmx": ["grid.txt"]}


def test_a_lost_record_does_not_excuse_a_lost_golden(game):
    RECORD.unlink(), Path("golden/level.tmx").unlink()
    assert list(sources()) == ["level.tmx"]


def test_a_failed_build_offers_nothing_to_accept(game):
    write("grid.txt", "~~~\n~~~\n"), write("hero/a.png", "damaged")
    assert "to accept" not in refusal("check", "--report", "r.html")
    assert 'class="accept"' not in Path("r.html").read_text()


def test_the_record_of_a_shared_palette_stays_small_and_right_when_a_part_is_accepted():
    sprites(SHARED["own step"])
    assert len(RECORD.read_text().splitlines()) < 40 * 10
    for name in "07", "08":
        write_image(f"art/{name}.png", solid(3, 2, [40 + 4 * int(name)] * 3))
    scanloom("check", "--update", "--only", "s/07.spr")
    write_image("art/07.png", solid(4, 2, [68] * 3))
    assert sources() == {"s/07.spr": ["art/07.png"], "s/08.spr": ["art/07.png", "art/08.png"]}


def test_branches_that_accept_neighbouring_changes_merge():
    sprites(SHARED["own step"])
    shutil.copytree(".", "base")
    for branch, name in ("ours", "07"), ("theirs", "08"):
        shutil.copytree("base", branch)
        write_image(f"{branch}/art/{name}.png", solid(3, 2, [40 + 4 * int(name)] * 3))
        scanloom("check", branch, "--update")
        for path in f"art/{name}.png", f"golden/s/{name}.spr":
            shutil.copy(f"{branch}/{path}", path)
    records = [f"{side}/{RECORD}" for side in ("ours", "base", "theirs")]
    merged = subprocess.check_output(["git", "merge-file", "-p", *records])
    scanloom("check", "--update")
    assert RECORD.read_bytes() == merged


def test_a_record_with_conflict_markers_still_serves(game):
    ours = "source\tsheet.png\thero/a.png\t0123\n"
    RECORD.write_text(f"<<<<<<< ours\n{ours}=======\n{RECORD.read_text()}>>>>>>> theirs\n")
    assert "line 1 is left from a merge" in scanloom("check").stderr
    project(*STEPS[:3], {**STEPS[3], "extrude": 1})
    assert sources()["sheet.png"] == ["scanloom.json"]
    scanloom("check", "--update", "--strict")
    assert scanloom("check").stderr == "" and load_json("golden/sheet.json") == load_json("build/sheet.json")
