"""Where current Tiled differs from the 1.8 that Debian has. The sizes are those that its tmxrasterizer gives."""
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from support import colors_of, noise, refusal, result_of, scanloom, solid, write, write_image
from tiled_maps import layer, object_layer, rendered, tile_layer, tileset, write_map, write_tiles


def backdrop(**fields):
    return layer("imagelayer", "sky", image="sky.png", **fields)


@pytest.mark.parametrize("layers, size, origin", [
    ([backdrop()], [30, 20], [0, 0]),
    ([backdrop(offsetx=-4.5, offsety=3, visible=False)], [31, 23], [5, 0]),
    ([backdrop(repeatx=True, offsetx=50)], [8, 20], [0, 0]),
    ([layer("group", "all", offsety=-30, layers=[backdrop()])], [30, 38], [0, 30]),
    ([backdrop(), tile_layer([[1, 1], [1, 1]], offsetx=2, offsety=-3)], [32, 23], [0, 3]),
    ([object_layer([], offsetx=10, offsety=-6)], [8, 8], [0, 0])])
def test_the_canvas_holds_image_layers_and_has_margins_for_tile_layers(layers, size, origin):
    write_tiles()
    write_image("sky.png", noise(20, 30, 3))
    shot = result_of("render", write_map(layers, (2, 2)), "-o", "out.png")["renders"][0]
    assert (shot["size"], shot["map"]["origin"]) == (size, origin)
    assert result_of("locate", "map.tmj", "--cell", "0,0")["pixel"] == origin


@pytest.mark.parametrize("axis, cell, side, size, last", [
    ("y", (15, 15), 7, (91, 70), [77, 55]), ("x", (15, 15), 7, (70, 91), [55, 77]),
    ("y", (16, 16), 7, (104, 70), [88, 55]), ("x", (15, 14), 6, (64, 91), [50, 77])])
def test_hexagons_of_odd_sizes(axis, cell, side, size, last):
    write_tiles(cell)
    write_map([tile_layer(np.ones((6, 6), int))], cell=cell, tilesets=[tileset(tile=cell)], orientation="hexagonal",
              staggeraxis=axis, staggerindex="odd", hexsidelength=side)
    assert rendered().shape[1::-1] == size
    assert result_of("locate", "map.tmj", "--cell", "5,5")["pixel"] == last


FAULTS = {
    "its animation shows tile 7": {"id": 1, "image": "tiles.png", "animation": [{"tileid": 7, "duration": 9}]},
    "gone.png does not exist": {"id": 1, "image": "gone.png"},
    "not an image": {"id": 1, "image": "damaged.png"},
    "is outside its image": {"id": 1, "image": "tiles.png", "x": 3, "y": 0, "width": 4, "height": 4},
    "duration": {"id": 1, "image": "tiles.png", "animation": [{"tileid": 0, "duration": -1}]}}


@pytest.mark.parametrize("cause", FAULTS)
def test_a_faulty_tile_stops_only_a_map_that_uses_it(cause):
    tile = write_tiles(count=1)[0]
    write("damaged.png", "no picture")
    shows_it = {"id": 2, "image": "tiles.png", "animation": [{"tileid": 1, "duration": 9}]}
    write("t.tsj", tileset("", tiles=[{"id": 0, "image": "tiles.png"}, FAULTS[cause], shows_it]))
    external = [{"firstgid": 1, "source": "t.tsj"}]
    warning = scanloom("render", write_map([tile_layer([[1]])], tilesets=external), "-o", "out.png").stderr
    assert cause in warning and "tile 1 is not in use" in warning and np.array_equal(colors_of("out.png"), tile)
    for gid in [2] if "animation" in cause else [2, 3]:
        message = refusal("render", write_map([tile_layer([[1, gid]])], tilesets=external), "-o", "bad.png")
        assert cause in message and "cell (1,0)" in message and "warning" not in message
    write_map([object_layer([{"gid": 2}])], (1, 1), tilesets=external)
    assert cause in refusal("render", "map.tmj", "-o", "bad.png") and not Path("bad.png").exists()


@pytest.mark.parametrize("lost", [{"firstgid": 9, "source": "gone.tsx"}, tileset("gone.png", firstgid=9)])
def test_a_lost_tileset_that_no_cell_uses_is_a_warning(lost):
    write_tiles()
    write_map([tile_layer([[1]])], tilesets=[tileset(), lost])
    assert "gone." in scanloom("render", "map.tmj", "-o", "out.png").stderr
    scanloom("render", "map.tmj", "-o", "out.png", "--strict", status=3)


def test_a_jpeg_is_not_turned():
    exif = Image.Exif()
    exif[0x112] = 6
    write_image("sky.jpg", solid(30, 20, (90, 90, 90)), exif=exif.tobytes())
    write_map([layer("imagelayer", "sky", image="sky.jpg")], (1, 1), tilesets=[])
    assert rendered().shape == (20, 30, 4)


def test_lists_are_the_same_from_xml_and_json():
    write("map.tmx", """<map orientation="orthogonal" width="1" height="1" tilewidth="4" tileheight="4"><properties>
        <property name="loot" type="list"><item type="int" value="3"/><item type="list"><item value="a"/></item>
          <item type="class" propertytype="Chest"><properties>
            <property name="keys" type="list"><item type="bool" value="true"/></property></properties></item>
        </property></properties></map>""")
    chest = {"type": "class", "propertytype": "Chest", "value": {"keys": [{"type": "bool", "value": True}]}}
    items = [{"type": "int", "value": 3}, {"type": "list", "value": [{"type": "string", "value": "a"}]}, chest]
    write_map([], (1, 1), tilesets=[], properties=[{"name": "loot", "type": "list", "value": items}])
    for path in "map.tmx", "map.tmj":
        shown = result_of("render", path, "-o", "out.png")["renders"][0]["map"]["properties"]
        assert shown == {"loot": [3, ["a"], {"keys": [True]}]}


@pytest.mark.parametrize("flags, columns", [
    ("-a", "tabs"), ("--hide-tile-layers", "abs"), ("--hide-object-layers", "ts"), ("--hide-image-layers", "tab"),
    ("--hide-object ANT", "tbs"), ("--show-object ant", "tas"), ("--hide-object ant --hide-object bee", "ts")])
def test_kinds_of_layer_and_named_objects_can_be_hidden(flags, columns):
    write_tiles()
    write_image("sky.png", noise(4, 4, 3))
    things = [{"gid": 1, "name": name, "x": x, "y": 4} for name, x in (("ant", 4), ("bee", 8))]
    write_map([tile_layer([[1, 0, 0, 0]]), object_layer(things), backdrop(offsetx=12)])
    alphas = rendered("map.tmj", *flags.split())[0, ::4, 3]
    assert "".join(name for name, alpha in zip("tabs", alphas) if alpha) == columns
    assert 'did you mean "ant"' in scanloom("render", "map.tmj", "-o", "o.png", "--show-object", "aunt").stderr


def test_short_flags_and_numbered_frames():
    tiles = write_tiles()
    animated = {"id": 0, "animation": [{"tileid": 1, "duration": 100}, {"tileid": 2, "duration": 100}]}
    write_map([tile_layer([[1]])], tilesets=[tileset(tiles=[animated])])
    assert rendered("map.tmj", "-s", 3).shape == (12, 12, 4) and rendered("map.tmj", "-t", 8).shape == (8, 8, 4)
    made = result_of("render", "map.tmj", "-o", "f1.png", "--frames", 4, "--frame-duration", 60,
                     "--advance-animations", 40)["outputs"]
    assert sorted(made) == ["f10.png", "f11.png", "f12.png", "f13.png"]
    for path, tile in zip(sorted(made), (1, 1, 2, 1)):
        assert np.array_equal(colors_of(path), tiles[tile])
    assert "--frames" in refusal("render", "map.tmj", "-o", "f.gif", "--frames", 2, status=2)
