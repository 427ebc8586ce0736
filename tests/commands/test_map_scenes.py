"""Flat scenes on Tiled maps, and the stored scenes of every view."""
import shutil

import jsonschema
import numpy as np
import pytest
from PIL import Image
from support import (ROOT, colors_of, indices_of, load_json, noise, refusal, result_of, scanloom, solid, validate,
                     write, write_image)

RED, GREEN, BLUE, GREY = (255, 0, 0), (0, 255, 0), (0, 0, 255), (90, 90, 90)
PALETTE = [(0, 0, 0), RED, GREEN, BLUE, GREY, RED]
FIXTURES = ROOT / "tests/fixtures/scene"


@pytest.fixture(autouse=True)
def art(scratch_folder):
    write_image("ground.png", np.full((4, 8), 4), PALETTE)
    write_image("water.png", np.full((4, 8), 3), PALETTE)
    write_image("tree.png", np.full((12, 8), 5), PALETTE)
    write_image("red.png", np.full((2, 2), 1), PALETTE)
    write_image("green.png", np.full((2, 2), 2), PALETTE)


def tiles(gid, **keys):
    return {"type": "tilelayer", "name": "tiles", "width": 4, "height": 4, "data": [gid] * 16, **keys}


def tiled_map(*layers, orientation="orthogonal", **keys):
    """4 x 4 cells of 8 x 4. Tile 1 is ground, 2 a tree, and 3 turns from water to ground."""
    art = [{"id": i, "image": f"{name}.png", "imagewidth": 8, "imageheight": 12 if name == "tree" else 4}
           for i, name in enumerate(["ground", "tree", "water"])]
    art[2]["animation"] = [{"tileid": 2, "duration": 100}, {"tileid": 0, "duration": 200}]
    write("tiles.tsj", {"type": "tileset", "name": "t", "tilewidth": 8, "tileheight": 12, "tiles": art})
    return write("map.tmj", {"type": "map", "orientation": orientation, "width": 4, "height": 4, "tilewidth": 8,
                             "tileheight": 4, "layers": layers, **keys,
                             "tilesets": [{"firstgid": 1, "source": "tiles.tsj"}]})


def scene(*sprites, **keys):
    return write("scene.json", {"view": "flat", "map": "map.tmj", "sprites": sprites, **keys})


def draw(path, time=0):
    scanloom("render", path, "-o", "out.png", "--advance-animations", time)
    return colors_of("out.png")


PROJECTIONS = [{}, {"orientation": "isometric"},
               {"orientation": "staggered", "staggeraxis": "y", "staggerindex": "odd"}]


@pytest.mark.parametrize("projection", PROJECTIONS)
def test_the_world_is_the_map_s_own_picture(projection):
    write_image("ground.png", noise(4, 8, 4))
    whole = draw(tiled_map(tiles(1), **projection))
    assert np.array_equal(draw(scene()), whole)
    assert np.array_equal(draw(scene(size=[9, 5], camera=[7, 3])), whole[3:8, 7:16])
    framed = draw(scene(size=[12, 9], camera={"at": [7, 3], "viewport": [2, 1, 9, 5]}))
    assert np.array_equal(framed, np.pad(whole[3:8, 7:16], [(1, 3), (2, 1), (0, 0)]))


@pytest.mark.parametrize("projection", PROJECTIONS)
def test_a_sprite_stands_in_the_middle_of_the_cell_that_locate_gives(projection):
    x, y = result_of("locate", tiled_map(tiles(1), **projection), "--cell", "2,1")["pixel"]
    pixels = draw(scene({"image": "red.png", "cell": [2, 1], "at": [1, 0], "anchor": "bottom"}))
    drawn = np.argwhere((pixels[..., :3] == RED).all(-1))
    assert drawn.tolist() == [[y + j, x + 4 + i] for j in (0, 1) for i in (0, 1)]


@pytest.mark.parametrize("keys, flags, words", [
    ({"sprites": [{"image": "red.png", "cell": [4, 0]}]}, [], "sprites[0].cell: (4,0) is outside the map"),
    ({"sprites": [{"image": "tiles.tsj", "tile": 3}]}, [], "tiles.tsj: there is no tile 3"),
    ({"sprites": [{"image": "tiles.tsj", "animation": "flow"}]}, [], "give a tile's id"),
    ({"map": "gone.tmx"}, [], "scene.json: map: there is no file gone.tmx"),
    ({}, ["--show-grid"], "are for maps"),
])
def test_a_wrong_scene_is_refused(keys, flags, words):
    tiled_map(tiles(1))
    assert words in refusal("render", scene(**keys), "-o", "out.png", *flags)


def test_the_layers_of_a_scene_s_map_can_be_hidden():
    tiled_map(tiles(1), tiles(2, name="trees"))
    scanloom("render", scene({"image": "green.png"}), "-o", "out.png", "--hide-layer", "trees")
    assert np.unique(indices_of("out.png")).tolist() == [2, 4]


def test_a_tiled_tileset_gives_sprites_by_id_and_plays_an_animated_tile():
    tiled_map(tiles(1))
    path = scene({"image": "tiles.tsj", "tile": 1}, {"image": "tiles.tsj", "tile": 2, "at": [8, 0]})
    assert [tuple(color) for color in draw(path, 99)[0, 7:9, :3]] == [RED, BLUE]
    assert [tuple(color) for color in draw(path, 100)[0, 7:9, :3]] == [RED, GREY]
    assert result_of("render", "tiles.tsj", "-o", "all.png", "--filmstrip")["renders"][0]["durations"] == [100] * 3


def test_a_template_s_anchors_are_the_same_through_either_kind_of_tileset():
    pictures = []
    for name in ("props.json", "props.tsx"):
        scanloom("tileset", ROOT / "samples/art/props-template.png", "-o", name)
        sprites = [{"image": name, "tile": tile, "at": [40 + 30 * tile, 90]} for tile in range(4)]
        pictures.append(draw(write("scene.json", {"view": "flat", "size": [200, 120], "sprites": sprites})))
    assert pictures[0].any() and np.array_equal(*pictures)


@pytest.mark.parametrize("at, size, camera", [([16, 8], [8, 4], [12, 6]), ([1, 15], [8, 4], [0, 12]),
                                              ([99, -9], [40, 4], [-4, 0])])
def test_a_clamped_camera_stays_on_the_map(at, size, camera):
    tiled_map(tiles(1))
    path = scene({"image": "red.png", "at": at}, size=size, camera={"follow": 0, "clamp": True})
    assert result_of("render", path, "-o", "out.png")["renders"][0]["camera"]["at"] == camera


@pytest.mark.parametrize("cell, offset, in_front", [([1, 1], 0, False), ([2, 2], -3, False), ([2, 2], -1, True),
                                                    ([2, 2], 0, True)])
def test_sprites_sort_with_an_isometric_map_s_objects_by_their_feet(cell, offset, in_front):
    """The tree's foot is at (16, 8), the corner between cells (1,1) and (2,2)."""
    tree = {"id": 1, "gid": 2, "x": 8, "y": 8, "width": 8, "height": 12}
    tiled_map(tiles(1), {"type": "objectgroup", "name": "props", "objects": [tree]}, orientation="isometric")
    write_image("tall.png", np.full((9, 2), 2), PALETTE)
    draw(scene({"image": "tall.png", "cell": cell, "at": [0, offset], "anchor": "bottom"}))
    assert indices_of("out.png")[4, 16] == (2 if in_front else 5)


@pytest.mark.parametrize("projection, top", [({}, GREEN), ({"orientation": "isometric"}, RED)])
def test_sprites_sort_by_their_feet_unless_the_map_is_square(projection, top):
    tiled_map(tiles(1), **projection)
    assert tuple(draw(scene({"image": "red.png", "at": [9, 9]}, {"image": "green.png", "at": [9, 8]}))[9, 9, :3]) == top


def test_a_map_on_the_sprites_palette_keeps_its_indices_and_cycles():
    tiled_map(tiles(1))
    pixels = draw(scene({"image": "red.png"}, cycles=[{"range": [3, 4]}]), 100)
    assert indices_of("out.png")[0, :3].tolist() == [1, 1, 4] and tuple(pixels[0, 2, :3]) == BLUE
    tiled_map(tiles(1), tiles(1, opacity=0.5))
    assert "the map has a tint or an opacity" in refusal("render", "scene.json", "-o", "out.png")


@pytest.mark.parametrize("subject", ["map.tmj", "scene.json"])
def test_a_gif_holds_one_loop_of_the_animated_tiles(subject):
    tiled_map(tiles(3)), scene()
    assert result_of("render", subject, "-o", "out.gif")["renders"][0]["durations"] == [100, 200]
    movie = Image.open("out.gif")
    assert movie.convert("RGB").getpixel((0, 0)) == BLUE
    movie.seek(1)
    assert movie.convert("RGB").getpixel((0, 0)) == GREY


def test_tiles_and_sprites_turn_at_the_same_instant():
    tiled_map(tiles(3))
    path = scene({"frames": ["red.png", "green.png"], "duration": [100, 200]})
    shown = [[tuple(color) for color in draw(path, time)[0, 1:3, :3]] for time in (99, 100, 299, 300)]
    assert shown == [[RED, BLUE], [GREEN, GREY], [GREEN, GREY], [RED, BLUE]]


@pytest.mark.parametrize("name, rects, color", [
    ("flat.json", [[6, 4, 2, 2], [2, 3, 2, 2], [0, 0, 2, 2]], (16, 32, 48)),
    ("flat-cycles.json", [[2, 3, 2, 2]], BLUE),
    ("flat-map.json", [[11, 4, 2, 2]], GREY),
    ("raycast.json", [[13, 10, 5, 7], [19, 3, 13, 14]], (87, 87, 130)),
])
def test_stored_scenes_still_open(name, rects, color):
    tiled_map(tiles(1))
    write("game.hex", "".join("%02x%02x%02x\n" % color for color in PALETTE))
    report = result_of("render", shutil.copy(FIXTURES / name, "."), "-o", "out.png")["renders"][0]
    assert [sprite["rect"] for sprite in report["sprites"]] == rects
    assert tuple(colors_of("out.png")[-1, 0, :3]) == color


def test_the_schema_takes_the_stored_scenes_and_the_samples():
    for path in [*FIXTURES.iterdir(), *(ROOT / "samples/scenes").iterdir()]:
        validate(load_json(path), "scene")


@pytest.mark.parametrize("name, keys", [
    ("flat.json", {"fov": 60}), ("flat.json", {"sprites": [{"at": [0, 0]}]}),
    ("flat.json", {"sprites": [{"image": "red.png", "facing": 0}]}), ("flat.json", {"camera": {"angle": 0}}),
    ("raycast.json", {"cycles": []}), ("raycast.json", {"walls": {"##": "red.png"}}),
    ("blocks-iso.json", {"camera": "top"}), ("blocks-iso.json", {"sprites": []}),
])
def test_the_schema_refuses_what_render_refuses(name, keys):
    document = {**load_json(FIXTURES / name), **keys}
    write_image("map.png", solid(4, 4, GREY))
    assert name in refusal("render", write(name, document), "-o", "out.png")
    with pytest.raises(jsonschema.ValidationError):
        validate(document, "scene")
