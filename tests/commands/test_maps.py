"""Reading Tiled's files, the options that tmxrasterizer lacks, and bad maps."""
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from support import (BINARY, ROOT, indices_of, limits_memory, refusal, result_of, scanloom, solid, validate, write,
                     write_image)
from tiled_maps import layer, object_layer, rendered, tile_layer, tileset, write_map, write_tiles

FIXTURES = ROOT / "tests/fixtures/tiled"
STAGGERED = {"orientation": "staggered", "staggeraxis": "y", "staggerindex": "odd"}


@pytest.fixture
def tiles():
    shutil.copytree(FIXTURES, ".", dirs_exist_ok=True)
    return write_tiles()


def four_tiles(tiles):
    """What each layer of encodings.tmx shows."""
    return np.vstack([np.hstack(tiles[:2]), np.hstack([tiles[2], tiles[3][:, ::-1]])])


@pytest.mark.parametrize("name", ["xml", "csv", "base64", "zlib", "gzip", "zstd"])
def test_every_encoding(tiles, name):
    assert np.array_equal(rendered("encodings.tmx", "--show-layer", name), four_tiles(tiles))


@pytest.mark.parametrize("saved", [
    lambda text: text.replace("\n", "\r\n").encode(), lambda text: text.encode("utf-8-sig"),
    lambda text: text.replace("\n", "\n\n").encode(),
])
def test_a_map_as_editors_save_it(tiles, saved):
    path = write("carte d'été.TMX", saved(Path("encodings.tmx").read_text()))
    assert np.array_equal(rendered(path), four_tiles(tiles))


def test_utf16_is_named(tiles):
    write("wide.tmx", Path("encodings.tmx").read_text().encode("utf-16"))
    assert "UTF-16" in refusal("render", "wide.tmx", "-o", "out.png")


def test_paths_are_relative_to_their_file_with_either_separator():
    tiles = write_tiles(path="art/à b/tiles.bmp")
    write("sets/tiles.tsj", tileset("..\\art\\à b\\tiles.bmp"))
    write_map([tile_layer([[2]])], path="maps/map.tmj", tilesets=[{"firstgid": 1, "source": "..\\sets/tiles.tsj"}])
    assert np.array_equal(rendered("maps/map.tmj"), tiles[1])


def test_margin_and_spacing(tiles):
    write_map([tile_layer([[2]])], cell=(2, 2), tilesets=[tileset(tile=(2, 2), margin=1, spacing=3)])
    assert np.array_equal(rendered(), np.hstack(tiles)[1:3, 6:8])


def test_templates_bring_their_tiles_and_sub_rectangles(tiles):
    objects = [{"template": "wall.tx", "x": 0, "y": 4}, {"template": "water.tj", "x": 8, "y": 4}]
    write_map([object_layer(objects)], (3, 1))
    assert np.array_equal(rendered(), np.hstack([tiles[1], tiles[2], tiles[2][:, ::-1]]))


def test_an_infinite_isometric_map_is_whole(tiles):
    write_map([layer("tilelayer", "ground", chunks=[{"x": -16, "y": 15, "width": 1, "height": 1, "data": [3]},
                                                    {"x": 31, "y": -16, "width": 1, "height": 1, "data": [1]}])],
              (1, 1), orientation="isometric", infinite=True)
    assert rendered()[..., 3].sum() == 2 * 16 * 255


def test_a_slide_map(tiles):
    picture = rendered("slide.tmj")
    assert picture.shape == (3, 10, 4) and np.array_equal(picture[:, 6:], tiles[3][1:, ::-1])


def test_properties_are_reported(tiles):
    document = result_of("render", "layers.tmx", "-o", "out.png")
    validate(document, "render-result")
    assert document["renders"][0]["map"]["properties"] == {
        "lives": 3, "note": "two\nlines", "door": {"open": True}, "speeds": [1.5]}


def test_hiding_a_group_hides_its_layers(tiles):
    write_map([tile_layer([[1]]), layer("group", "Roofs", layers=[tile_layer([[2]], "roof")])])
    assert np.array_equal(rendered("map.tmj", "--hide-layer", "roofs"), tiles[0])
    assert "roof" in refusal("render", "map.tmj", "-o", "out.png", "--hide-layer", "rof", "--strict")


def test_a_blend_mode_is_named(tiles):
    write_map([tile_layer([[1]], mode="multiply")])
    assert 'warning: map.tmj: layer "ground": the blend mode "multiply"' in scanloom(
        "render", "map.tmj", "-o", "out.png").stderr


def test_fit_shows_tall_tiles_and_no_border():
    tall = write_tiles((4, 10))
    write_map([tile_layer([[0, 2, 0], [0, 0, 0]])], tilesets=[tileset(tile=(4, 10))])
    assert rendered().shape == (8, 12, 4)
    assert np.array_equal(rendered("map.tmj", "--fit"), tall[1])


@pytest.mark.parametrize("shape", [{}, {"orientation": "isometric"}, STAGGERED])
def test_a_region_is_that_part_of_the_whole_at_any_jobs(shape):
    write_tiles((8, 12), alphas=(0, 128, 255))
    write_map([tile_layer(np.random.default_rng(1).integers(5, size=(90, 30)))], cell=(8, 4),
              tilesets=[tileset(tile=(8, 12))], **shape)
    assert np.array_equal(rendered("map.tmj", "--region", "61,50,70,99", "-j", 3), rendered()[50:149, 61:131])


def test_crop_edges_and_wrap_leave_no_teeth():
    u, v = np.meshgrid((np.arange(8) + 0.5 - 4) / 8, (np.arange(4) + 1) / 4)
    diamond = solid(8, 4, (9, 9, 9, 255)) * ((np.floor(v + u) == 0) & (np.floor(v - u) == 0))[..., None]
    write_image("tiles.png", diamond)
    write_map([tile_layer(np.ones((6, 3), int))], cell=(8, 4), tilesets=[tileset(tile=(8, 4))], **STAGGERED)
    assert rendered().shape == (14, 28, 4) and not rendered()[2:-2, :, 3].all()
    for options, width in ((["--crop-edges"], 20), (["--crop-edges", "--wrap", "x"], 24)):
        picture = rendered("map.tmj", *options)
        assert picture.shape == (10, width, 4) and picture[..., 3].all()


def test_the_grid_outlines_each_cell():
    write_image("tiles.png", solid(48, 48, (0, 90, 0)))
    write_map([tile_layer([[1, 1]])], cell=(48, 48), tilesets=[tileset(tile=(48, 48))])
    marked = (rendered("map.tmj", "--show-grid") != rendered()).any(axis=2)
    assert marked[:, 48].all() and marked[0].all() and marked[1:-1, 1:47].any() and marked.mean() < 0.3


def test_tiles_on_one_palette_give_an_indexed_picture():
    write_image("tiles.png", [[3, 1], [2, 1]], [(0, 0, 0), (9, 9, 9), (9, 9, 9), (1, 2, 3)])
    write_map([tile_layer([[2, 1]])], cell=(1, 2), tilesets=[tileset(tile=(1, 2))])
    rendered()
    assert indices_of("ours.png").tolist() == [[1, 3], [1, 2]]


def test_a_picture_wider_than_32767_pixels(tiles):
    write_map([tile_layer([[1] * 8999 + [2]])])
    assert np.array_equal(rendered()[:, -8:], np.hstack(tiles[:2]))


def test_tile_ids_may_be_written_with_a_point(tiles):
    write_map([tile_layer([[1, 2]])], (2, 2))
    plain = rendered("map.tmj")
    write_map([tile_layer([[1, 2]], data=[1.0, 2.0])], (2, 2))
    assert np.array_equal(rendered("map.tmj"), plain)


@limits_memory
def test_memory_does_not_follow_the_area():
    write_image("tiles.png", solid(256, 256, (1, 2, 3)))
    write_map([tile_layer(np.ones((256, 4), int))], cell=(256, 256), tilesets=[tileset(tile=(256, 256))])
    subprocess.run(["prlimit", f"--data={96 << 20}", BINARY, "render", "map.tmj", "-o", "out.png", "-j2"], check=True)
    assert Image.open("out.png").size == (1024, 65536)


@pytest.mark.parametrize("fields, sets, words", [
    ({"data": [1, 1, 9, 1]}, tileset(), ['layer "ground", cell (0,1)', "the id 9", "4 tiles"]),
    ({"data": [1, 1, 1]}, tileset(), ['layer "ground"', "cell (1,1)", "3 tiles"]),
    ({"data": [1] * 5}, tileset(), ['layer "ground"', "cell (1,1)", "5 tiles"]),
    ({"data": [1, 1.5, 1, 1]}, tileset(), ['layer "ground"', "cell (1,0)", "1.5"]),
    ({"data": "AAAA", "encoding": "base64", "compression": "lzma"}, tileset(), ['layer "ground"', "lzma"]),
    ({"data": [0, 1, 1, 1]}, tileset("gone.png"), ['layer "ground", cell (1,0)', "gone.png"]),
    ({"data": [0, 0, 0, 1]}, {"firstgid": 1, "source": "gone.tsx"}, ['layer "ground", cell (1,1)', "gone.tsx"]),
    ({"width": 100000, "height": 100000}, tileset(), ['layer "ground"', "limit"]),
])
def test_a_bad_map_names_the_place_and_writes_nothing(tiles, fields, sets, words):
    write_map([tile_layer([[1, 1], [1, 1]], **fields)], (2, 2), tilesets=[sets])
    message = refusal("render", "map.tmj", "-o", "out.png")
    assert all(word in message for word in ["map.tmj", *words]), message
    assert not Path("out.png").exists()


def test_files_that_refer_to_themselves(tiles):
    write("loop.tj", {"type": "template", "object": {"template": "loop.tj"}})
    write_map([object_layer([{"template": "loop.tj"}])], (1, 1))
    assert "loop.tj" in refusal("render", "map.tmj", "-o", "out.png")
    write_map([tile_layer([[1]])], tilesets=[{"firstgid": 1, "source": "map.tmj"}])
    assert "tileset" in refusal("render", "map.tmj", "-o", "out.png")


def test_deep_groups_are_refused():
    write("map.tmx", '<map orientation="orthogonal" width="1" height="1" tilewidth="1" tileheight="1">'
          + "<group>" * 100000 + "</group>" * 100000 + "</map>")
    assert "128" in refusal("render", "map.tmx", "-o", "out.png")
