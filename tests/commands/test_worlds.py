"""Tiled's worlds, a map as a tileset's picture, and shapes."""
import numpy as np
import pytest

from support import load_json, refusal, result_of, scanloom, tree, validate, write
from tiled_maps import object_layer, rasterized, rendered, tile_layer, tileset, write_map, write_tiles

WHITE = (255, 255, 255, 255)


def write_world():
    write_tiles(alphas=(0, 255))
    write_map([tile_layer([[1, 2]], offsetx=3)], path="first.tmj")
    write_map([tile_layer([[3, 4], [1, 2]])], path="rooms/iso.tmj", orientation="isometric",
              tilesets=[tileset("../tiles.png")])
    for x, y in ((1, 0), (-1, 2)):
        write_map([tile_layer([[2 + x]])], path=f"m_{x}_{y}.tmj")
    return write("all.world", {
        "type": "world", "onlyShowAdjacentMaps": True,
        "maps": [{"fileName": "first.tmj", "x": -7, "y": 1}, {"fileName": "rooms/iso.tmj", "x": 0, "y": 3}],
        "patterns": [{"regexp": r"m_(-?\d+)_(\d+)\.tmj", "multiplierX": 10, "multiplierY": 40, "offsetX": 1}]})


def test_a_world_is_what_tmxrasterizer_draws_also_once_converted():
    expected = rasterized(write_world())
    assert np.array_equal(rendered("all.world"), expected)
    scanloom("map", "all.world", "-o", "out/", "--strict")
    assert np.array_equal(rasterized("out/all.world"), expected)
    assert load_json("out/all.world")["onlyShowAdjacentMaps"]
    assert np.array_equal(rendered("all.world", "--level", "iso"), rendered("rooms/iso.tmj"))
    validate(result_of("info", "all.world"), "info-result")


def test_a_world_refers_to_the_maps_that_are_converted_with_it():
    expected = rendered(write_world())
    scanloom("map", "all.world", "*.tmj", "rooms/iso.tmj", "--to", "tmj", "-o", "once")
    scanloom("map", "once", "-o", "twice")
    assert list(tree("twice")) == ["all.world", "first.tmx", "iso.tmx", "m_-1_2.tmx", "m_1_0.tmx"]
    assert np.array_equal(rendered("twice/all.world"), expected)


def test_a_build_sees_a_map_that_a_pattern_newly_matches():
    write("scanloom.json", {"steps": [{"tool": "render", "inputs": [write_world()], "output": "$out/w.png"}]})
    scanloom("build")
    write_map([tile_layer([[1]])], path="m_9_0.tmj")
    scanloom("build")
    assert np.array_equal(rendered("build/w.png"), rendered("all.world"))


@pytest.mark.parametrize("world, words", [
    ({"maps": []}, "has no maps"), ({"maps": [{"fileName": "lost.tmx"}]}, "the map lost.tmx does not exist"),
    ({"maps": [{"fileName": "a.world"}]}, "this holds several maps"),
    ({"patterns": [{"regexp": r"(\d+)"}]}, "two groups"), ({"patterns": [{"regexp": "(("}]}, "regular expression"),
    ({"patterns": [{"regexp": r"(\d)(\d){18446744073709551617}"}]}, "too large"),
    ({"patterns": [{"regexp": r"(\d)(\d)"}]}, "no map beside the world matches")])
def test_faults_of_a_world(world, words):
    assert words in refusal("render", write("a.world", world), "-o", "a.png")


def test_a_pattern_that_would_backtrack_for_ever():
    write("a long name for a map.tmx", "")
    message = refusal("render", write("a.world", {"patterns": [{"regexp": ".*" * 120 + r"(\d)(\d)"}]}), "-o", "a.png")
    assert "a.world: a pattern takes too long" in message


def test_a_map_is_a_tilesets_picture_on_its_background():
    write_tiles(alphas=(0, 255))
    write_map([tile_layer([[1, 2], [3, 0]])], path="blocks.tmj", backgroundcolor="#204060")
    write_map([tile_layer([[1, 1]])], cell=(8, 8), tilesets=[tileset("blocks.tmj", (8, 8))])
    assert np.array_equal(rendered(), np.tile(rendered("blocks.tmj", "--background", "#204060"), (1, 2, 1)))
    write_map([tile_layer([[1]])], path="blocks.tmj", tilesets=[tileset("map.tmj")])
    assert "in a loop" in refusal("render", "map.tmj", "-o", "a.png")


def outline_of(shape, **fields):
    write_map([object_layer([shape])], size=(6, 6), tilesets=[], **fields)
    assert not rendered().any()
    picture = rendered("map.tmj", "--show-shapes")
    return (picture == WHITE).all(-1), picture[..., 3] > 0


@pytest.mark.parametrize("shape, box, area", [
    ({"width": 10, "height": 6}, (4, 13, 8, 13), 60), ({"point": True}, (0, 7, 4, 11), 40),
    ({"width": 4, "height": 3, "rotation": 90}, (1, 3, 8, 11), 12),
    ({"width": 12, "height": 12, "ellipse": True}, (4, 15, 8, 19), 132),
    ({"polygon": [{"x": 0, "y": 0}, {"x": 8, "y": 0}, {"x": 0, "y": 8}]}, (4, 11, 8, 15), 43),
    ({"polyline": [{"x": 0, "y": 0}, {"x": 8, "y": 0}, {"x": 8, "y": 8}]}, (4, 11, 8, 15), 15)])
def test_shapes_are_outlined_and_tinted(shape, box, area):
    line, covered = outline_of({"x": 4, "y": 8, **shape})
    rows, columns = np.nonzero(line)
    assert (columns.min(), columns.max(), rows.min(), rows.max()) == box
    assert abs(covered.sum() - area) <= area // 5


def test_a_box_on_a_diamond_map_is_a_diamond():
    line, _ = outline_of({"x": 0, "y": 0, "width": 24, "height": 24}, cell=(8, 4), orientation="isometric")
    assert line[0, 24] and line[12, 0] and line[12, 47] and not line[0, :16].any()
