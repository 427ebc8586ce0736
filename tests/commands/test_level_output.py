"""What `level` writes for engines: how cells are stored, and tiles that are see-through or animated."""
import xml.etree.ElementTree as ET
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from support import colors_of, load_json, noise, scanloom, solid, validate, write, write_image
from terrain_support import COLORS, Map, make_terrain, terrain_numbers


def build(rows, count=2):
    legend = dict(zip("~.g"[:count], COLORS))
    write("level.json", {"terrain": "terrain/terrain.json", "legend": legend, "rows": rows})
    scanloom("level", "level.json", "-o", "map.tmj", "--strict")
    return Map("map.tmj")


def drawn(path="map.tmj"):
    scanloom("render", path, "-o", "map.png", "--strict")
    return "map.png"


@pytest.mark.parametrize("name, flags, stored", [
    ("a.tmj", [], '"data": [\n        1,2,\n        1,1]'),
    ("a.tmj", ["--layer-data", "zlib"], '"compression": "zlib"'),
    ("a.tmx", [], 'compression="zlib"'), ("a.tmx", ["--layer-data", "array"], 'encoding="csv">\n1,2,\n1,1\n<')])
def test_how_the_cells_are_stored(name, flags, stored):
    make_terrain(count=4)
    build(rows=["~.", "~~"])
    scanloom("level", "level.json", "-o", name, *flags)
    assert stored in Path(name).read_text()
    assert np.array_equal(colors_of(drawn()), colors_of(drawn(name)))


@pytest.mark.parametrize("flags", [[], ["--iso"]])
def test_a_blob_over_a_clear_terrain_keeps_its_outline(flags):
    def platform(sky_alpha):
        write_image("art/water.png", solid(16, 16, (*COLORS["water"], sky_alpha)))
        write_image("art/sand.png", solid(16, 16, COLORS["sand"]))
        scanloom("transitions", "art/water.png", "art/sand.png", "-o", "terrain", "--layout", "blob", *flags)
        made = build(rows=["~~~~~", "~...~", "~...~", "~...~", "~~~~~"])
        assert made.terrains()[1][1] == "sand" and made.layers["ground"]["visible"] == (sky_alpha == 255)
        assert made.layers["ground"]["opacity"] == sky_alpha / 255
        return terrain_numbers(drawn()) == 1, terrain_numbers(drawn("terrain/terrain.preview.tmx")) == 1

    for over_clear, over_opaque in zip(platform(0), platform(255)):
        assert np.array_equal(over_clear, over_opaque)


@pytest.mark.parametrize("layout", ["precedence", "blob"])
def test_animated_textures_give_animated_tiles(layout):
    counts = {"water": 2, "sand": 1, "grass": 3}
    frames = {name: [noise(8, 8, 3, seed=10 * count + n) // 128 * 255 for n in range(count)]
              for name, count in counts.items()}

    def shots(textures, *times):
        scanloom("transitions", *textures, "-o", "terrain", "--layout", layout, "--variants", 2, "--strict")
        validate(load_json("terrain/terrain.json"), "terrain")
        build(count=3, rows=["~~.g", "~.gg", "g~.g"])
        for time in times:
            scanloom("render", "map.tmj", "-o", "map.png", "--advance-animations", time)
            yield colors_of("map.png")

    for name, pictures in frames.items():
        write_image(f"{name}.gif", pictures[0], save_all=True, duration=100,
                    append_images=[Image.fromarray(picture) for picture in pictures[1:]])
    moving = list(shots([f"{name}.gif" for name in frames], 50, 150, 250))
    editor = ET.parse("terrain/terrain.tsx")
    assert [frame.get("tileid") for frame in editor.find("tile[@id='2']").iter("frame")] == \
        [str(2 + n * int(editor.getroot().get("columns"))) for n in range(3)]
    for step, picture in enumerate(moving):
        stills = [write_image(f"{name}.png", pictures[step % len(pictures)]) for name, pictures in frames.items()]
        assert np.array_equal(picture, next(shots(stills, 0)))
    assert "first of its 2 frames" in scanloom("transitions", "water.gif", "-o", "ways", "--layout", "river").stderr


def test_no_two_tilesets_have_one_name():
    make_terrain(count=2)
    write("level.json", {"terrain": "terrain/terrain.json", "legend": {"~": "water", ".": "sand"}, "rows": ["~."],
                         "objects": [{"tileset": "art/sand.png", "cell": [0, 0]}]})
    scanloom("level", "level.json", "-o", "map.tmj")
    assert [tileset["name"] for tileset in load_json("map.tmj")["tilesets"]] == ["ground", "sand", "sand 2"]
