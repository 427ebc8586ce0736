"""Every command meets every kind of file."""
import re
import subprocess

import pytest

from support import BINARY, noise, result_of, scanloom, tree, validate, write, write_image

KINDS = {"a.png": "an image", "a.hex": "a palette", "atlas.json": "an atlas", "set.json": "a tileset",
         "set.tsx": "a map's tileset", "map.tmx": "a map", "map.tmj": "a map", "scene.json": "a scene",
         "level.json": "a level", "t/terrain.json": "a terrain set", "h/a.json": "a heightmap's description",
         "project.json": "a project"}
PICTURES = ["a.png"]
FRAMES = [*PICTURES, "atlas.json", "set.json", "set.tsx"]
TAKES = {
    "convert FILE --to png -o o": FRAMES, "pcx2spr FILE -o o": FRAMES, "atlas FILE -o o/a.png": FRAMES,
    "template FILE -o o/a.png": FRAMES, "palette FILE -o o/a.act": [*FRAMES, "a.hex"],
    "convert a.png --palette FILE -o o/a.png": [*PICTURES, "a.hex"], "heightmap FILE -o o": PICTURES,
    "transitions FILE -o o": PICTURES, "tileset FILE -o o": PICTURES,
    "render FILE -o o": [*FRAMES, "map.tmx", "map.tmj", "scene.json"], "level FILE -o o": ["level.json"],
    "locate FILE --cell 0,0": ["map.tmx", "map.tmj"], "build FILE": ["project.json"], "info FILE": list(KINDS)}


@pytest.fixture
def kinds():
    write_image("a.png", noise(8, 8) % 4 + 1, noise(5, 3), transparency=0)
    write("a.hex", "000000\nffffff\n")
    write("lonely.spr", bytes([8, 8] + [1] * 64))
    write("scene.json", {"view": "flat", "size": [8, 8], "sprites": [{"image": "a.png", "at": [0, 0]}]})
    write("level.json", {"terrain": "t/terrain.json", "legend": {"é": "a"}, "rows": ["ééé", "ééé"]})
    write("project.json", {"steps": [{"tool": "info", "inputs": ["a.png"]}]})
    for line in ("atlas a.png -o atlas.png", "template a.png -o template.png", "tileset template.png -o set.json",
                 "tileset template.png -o set.tsx", "transitions a.png -o t", "level level.json -o map.tmx",
                 "level level.json -o map.tmj", "heightmap a.png -o h"):
        scanloom(*line.split())


@pytest.mark.parametrize("line", TAKES)
def test_a_file_is_taken_or_called_what_it_is_and_hints_name_only_the_commands_flags(kinds, line):
    own_flags = re.findall(r"--[a-z-]+", scanloom(line.split()[0], "--help").stdout)
    for path in [*KINDS, "lonely.spr"]:
        done = subprocess.run([BINARY, *line.replace("FILE", path).split()], capture_output=True, text=True)
        assert set(re.findall(r"--[a-z-]+", re.sub("`.*?`", "", done.stderr))) <= set(own_flags), done.stderr
        if path in TAKES[line]:
            assert done.returncode == 0 or line.startswith("tileset"), done.stderr
        elif path in KINDS:
            assert done.returncode == 3 and f"{path}: this is {KINDS[path]}, not " in done.stderr, done.stderr


def test_info_describes_our_own_documents(kinds):
    paths = ["scene.json", "level.json", "t/terrain.json", "project.json"]
    assert scanloom("info", *paths).stdout.splitlines() == [
        'scene.json: flat scene, 8x8, 1 sprite, reads "a.png"',
        'level.json: level, 3x2 cells, terrains "a", 0 placed objects, 0 goals, reads "t/terrain.json"',
        't/terrain.json: terrain set, precedence layout, 8x8 tiles, terrains "a", reads "terrain.base.png"',
        'project.json: project, 1 step, tools "info"']
    described = result_of("info", *KINDS, "h/Previews/*.json")
    validate(described, "info-result")
    assert [entry["type"] for entry in described["files"][-3:]] == ["heightmap", "project", "record"]


@pytest.mark.parametrize("name", ["t.tsx", "t.tsj"])
def test_a_tiled_tileset_gives_its_tiles_as_ours_does(name):
    for number in 1, 2:
        write_image(f"tiles/{number}.png", noise(4, 4, 3, seed=number))
    scanloom("template", "tiles", "-o", "template.png")
    for path in "t.json", name:
        scanloom("tileset", "template.png", "-o", path)
        scanloom("convert", path, "--to", "tga", "-o", f"from {path}/")
    assert tree(f"from {name}") == tree("from t.json") and len(tree("from t.json")) == 2
