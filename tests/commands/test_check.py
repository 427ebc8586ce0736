"""`check`: building, comparing with the golden folder, and accepting."""
import os
from pathlib import Path
from xml.etree import ElementTree

import pytest

from support import ROOT, indices_of, refusal, result_of, scanloom, solid, tree, write, write_image

RED, BLUE = (200, 0, 0), (0, 0, 200)


def project(folder=".", **keys):
    """A scene with one sprite, accepted as it is."""
    write_image(f"{folder}/hero.png", solid(4, 4, RED))
    write(f"{folder}/scene.json", {"view": "flat", "size": [16, 8], "background": "#101010",
                                   "sprites": [{"image": "hero.png", "at": [2, 2]}]})
    step = {"tool": "render", "inputs": ["scene.json"], "output": "$out/shots/title.png", "golden": True, **keys}
    write(f"{folder}/scanloom.json", {"steps": [step]})
    scanloom("check", folder, "--update")


def verdicts(*arguments, status):
    return {each["name"]: each["status"] for each in result_of("check", *arguments, status=status)["results"]}


def test_a_change_fails_until_it_is_accepted():
    project()
    assert verdicts(status=0) == {"shots/title.png": "same"}
    write_image("hero.png", solid(4, 4, BLUE))
    golden = tree("golden")
    assert verdicts(status=1) == {"shots/title.png": "changed"}
    assert verdicts(status=1) == {"shots/title.png": "changed"}, "an up-to-date build is still compared"
    assert tree("golden") == golden
    scanloom("check", "--update")
    assert tree("golden") == tree("build")
    assert scanloom("check").stderr == ""


def test_a_failure_gives_the_source_then_what_is_drawn_there_then_how_to_accept_it():
    project()
    write_image("hero.png", solid(4, 4, BLUE))
    assert refusal("check", status=1).splitlines() == [
        "scanloom: error: build/shots/title.png: changed after edits to hero.png",
        "  16 pixels differ within 4x4 at (2,2), by up to 200 levels",
        "  drawn there now:",
        "    16 pixels of sprite 0, drawn with hero.png",
        "  to accept it: scanloom check --update --only shots/title.png"]


def test_it_names_the_cells_layer_and_file_of_a_map():
    write_image("art/sand.png", solid(8, 8, RED))
    write_image("art/grass.png", solid(8, 8, BLUE))
    tiles = [{"id": i, "image": f"art/{name}.png", "imagewidth": 8, "imageheight": 8}
             for i, name in enumerate(["sand", "grass"])]
    layers = [{"type": "tilelayer", "name": name, "width": 3, "height": 2, "data": data}
              for name, data in [("ground", [1] * 6), ("grass", [0, 0, 0, 0, 2, 2])]]
    write("map.tmj", {"type": "map", "orientation": "orthogonal", "width": 3, "height": 2, "tilewidth": 8,
                      "tileheight": 8, "layers": layers,
                      "tilesets": [{"firstgid": 1, "name": "t", "tilewidth": 8, "tileheight": 8, "tiles": tiles}]})
    write("scanloom.json", {"steps": [{"tool": "render", "inputs": "map.tmj", "output": "$out/m.png", "golden": True}]})
    scanloom("check", "--update")
    write_image("art/grass.png", solid(8, 8, (0, 99, 0)))
    assert "128 pixels of cells (1,1) to (2,1), layer grass, drawn with art/grass.png" in refusal("check", status=1)


def test_new_and_obsolete_goldens_fail_and_other_files_stay():
    project()
    os.rename("golden/shots/title.png", "golden/shots/old.png")
    write("golden/README.md", "mine")
    assert verdicts(status=1) == {"shots/old.png": "missing", "shots/title.png": "new"}
    scanloom("check", "--update")
    assert sorted(tree("golden")) == ["README.md", "shots/title.png"]


@pytest.mark.parametrize("keys, flags, status", [
    ({"tolerance": 2}, [], 0), ({"tolerance": 1}, [], 1), ({"tolerance": 1}, ["--tolerance", 2], 0),
    ({"max-pixels": 16}, [], 0), ({"max-pixels": 15}, [], 1), ({}, ["--max-pixels", 16], 0),
    ({"ignore": [2, 2, 4, 4]}, [], 0), ({"ignore": [[2, 2, 4, 2]]}, [], 1),
    ({"ignore": ["2,2,4,2"]}, ["--ignore", "2,4,4,2"], 0)])
def test_rules_by_step_and_by_flag(keys, flags, status):
    project(**keys)
    write_image("hero.png", solid(4, 4, (202, 0, 0)))
    scanloom("check", *flags, status=status)


def test_reports_are_relative_to_the_current_folder():
    project("my game")
    write_image("my game/hero.png", solid(4, 4, BLUE))
    scanloom("check", "my game", "--report", "r/r.html", "--junit", "r/r.xml", "--out", "elsewhere", status=1)
    assert "hero.png" in ElementTree.parse("r/r.xml").find(".//failure").text
    assert "hero.png" in Path("r/r.html").read_text()
    assert list(tree("elsewhere")) == ["shots/title.png"]


def test_a_failed_build_accepts_nothing():
    project()
    golden = tree("golden")
    write("hero.png", "damaged")
    assert "hero.png" in refusal("check", "--update")
    assert tree("golden") == golden


def test_sprites_and_palettes_are_goldens_too():
    write_image("a.pcx", [[0, 1], [2, 1]], [(0, 0, 0), RED, BLUE])
    write("scanloom.json", {"steps": [{"tool": "pcx2spr", "inputs": "a.pcx", "output": "$out/s", "golden": True}]})
    scanloom("check", "--update")
    write_image("a.pcx", [[0, 1], [2, 1]], [(0, 0, 0), BLUE, RED])
    assert verdicts(status=1) == {"s/a.pal": "changed", "s/a.spr": "same"}


def test_a_source_in_the_golden_folder_is_never_deleted():
    write_image("golden/source.png", solid(2, 2, RED))
    step = {"tool": "convert", "inputs": "golden/source.png", "output": "$out/a.png", "golden": True}
    write("scanloom.json", {"steps": [step]})
    scanloom("check", "--update")
    assert sorted(tree("golden")) == ["a.png", "source.png"]


@pytest.mark.parametrize("top, step, message", [
    ({}, {"golden": False}, "no step is golden"),
    ({"golden": "."}, {}, "a folder of their own"),
    ({"golden": "build"}, {}, "a folder of their own"),
    ({}, {"output": "golden/a.png"}, "has no place in the golden folder")])
def test_a_check_that_could_prove_nothing_is_refused(top, step, message):
    write_image("a.png", solid(2, 2, RED))
    write("scanloom.json", {**top, "steps": [
        {"tool": "convert", "inputs": "a.png", "output": "$out/a.png", "golden": True, **step}]})
    assert message in refusal("check", "--update")
    assert Path("a.png").exists()


def test_a_golden_step_has_to_make_a_file():
    write("scanloom.json", {"steps": [{"tool": "info", "inputs": write_image("a.png", [[RED]]), "golden": True}]})
    assert "makes no file" in refusal("check")


def test_a_stored_project_of_version_1_builds():
    write("scanloom.json", (ROOT / "tests/fixtures/project/scanloom.json").read_bytes())
    write_image("art/hero.pcx", [[1, 2, 3, 0], [2, 1, 0, 3]], [(0, 0, 0), RED, BLUE, (9, 9, 9)])
    scanloom("check", "--update")
    built = tree("assets")
    assert built["sprites/hero1.spr"] == bytes([2, 2, 1, 2, 2, 1])
    assert built["sprites/hero2.spr"] == bytes([2, 2, 3, 0, 0, 3])
    assert built["game.pal"][3:9] == bytes(RED + BLUE)
    assert indices_of("expected/hero.png").tolist() == [[1, 1], [1, 1], [2, 2], [2, 2]]
