"""locate: cells to pixels and back, walks, and the tiles of a cell."""
import json

import numpy as np
import pytest

from support import refusal, result_of, scanloom, validate
from tiled_maps import FLIP_X, rendered, tile_layer, tileset, write_map, write_tiles


def locate(*arguments):
    return json.loads(scanloom("locate", *arguments).stdout)


@pytest.mark.parametrize("projection, pixel, walked", [
    ("square", [192, -32], [4, -3]), ("slide", [160, -16], [5, -4]),
    ("staggered", [224, -16], [4, -4]), ("diamond", [128, 32], [2, -3]),
])
def test_without_a_map(projection, pixel, walked):
    shape = ["--projection", projection, "--tile", "64x32"]
    assert locate(*shape, "--cell", "3,-1") == {"cell": [3, -1], "pixel": pixel}
    assert locate(*shape, "--pixel", f"{pixel[0] + 32},{pixel[1] + 16}")["cell"] == [3, -1]
    assert locate(*shape, "--cell", "3,-1", "--walk", "N, ne")["cell"] == walked


@pytest.mark.parametrize("orientation", ["orthogonal", "isometric", "staggered", "hexagonal"])
def test_pixels_are_those_of_the_rendered_map(orientation):
    tiles = write_tiles((8, 4))
    write_map([tile_layer([[0, 0, 0], [0, 0, 2]]), tile_layer([[0] * 3] * 2, "moved", offsetx=-5, offsety=-3)],
              cell=(8, 4), tilesets=[tileset(tile=(8, 4))], orientation=orientation, hexsidelength=2)
    x, y = locate("map.tmj", "--cell", "2,1")["pixel"]
    assert np.array_equal(rendered()[y:y + 4, x:x + 8], tiles[1])
    assert locate("map.tmj", "--pixel", f"{x + 4},{y + 2}")["cell"] == [2, 1]


def test_the_tiles_of_a_cell_and_a_wrapped_walk():
    write_tiles()
    wall = {"id": 2, "type": "wall", "properties": [{"name": "solid", "type": "bool", "value": True}]}
    write_map([tile_layer([[3 | FLIP_X, 1]]), tile_layer([[0, 2]], "top")], tilesets=[tileset(tiles=[wall])])
    assert locate("map.tmj", "--cell", "1,0", "--walk", "E") == {
        "cell": [2, 0], "pixel": [8, 0], "inside": False, "tiles": []}
    document = result_of("locate", "map.tmj", "--cell", "1,0", "--walk", "E", "--wrap", "x")
    validate(document, "locate-result")
    assert document["tiles"] == [{"layer": "ground", "tileset": "tiles", "tile": 2, "gid": 3, "flags": ["horizontal"],
                                  "type": "wall", "properties": {"solid": True}}]


@pytest.mark.parametrize("arguments, words", [
    ("--cell 1,1", "give a map"), ("--projection square --tile 4x4", "one of --cell and --pixel"),
    ("--projection square --tile 4x4 --cell 1,1 --walk N,UP", '"UP"'),
    ("--projection diamond --tile 1x1 --cell 1,1", "1x1"), ("map.tmj --tile 4x4 --cell 1,1", "its own projection"),
])
def test_wrong_usage(arguments, words):
    assert words in refusal("locate", *arguments.split(), status=2)
