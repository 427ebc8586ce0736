"""Levels for games: objects with no art, scattering, goals by type, routes and generators."""
import itertools

import numpy as np
import pytest

from support import limits_memory, load_json, refusal, result_of, scanloom, solid, validate, write, write_image
from terrain_support import Map, make_terrain, properties_of
from tiled_maps import rendered

LEGEND = {"#": {"terrain": "water", "solid": True}, ".": "sand", "g": "grass", " ": None}


@pytest.fixture(autouse=True)
def terrain(scratch_folder):
    make_terrain(size=(8, 8))


def script(legend=None, **keys):
    level = {"terrain": "terrain/terrain.json", "legend": {**LEGEND, **(legend or {})}, **keys}
    return write("level.json", level)


def build(*flags, **keys):
    validate(load_json(script(**keys)), "level")
    return result_of("level", "level.json", "-o", "map.tmj", "--strict", *flags)["levels"][0]


def objects():
    return Map("map.tmj").layers["objects"]["objects"]


def cells_of(kind):
    return [(int(found["x"]) // 8, int(found["y"]) // 8) for found in objects() if found["type"] == kind]


def test_points_rectangles_and_lists():
    build(rows=["..e", ".  "], legend={"e": {"object": {"type": "bat", "properties": {"drops": ["key", 2]}}}},
          objects=[{"type": "zone", "cell": [0, 0], "size": [2, 2]}, {"name": "s", "cell": [0, 1], "stand": "bottom"}])
    zone, bat, spawn = objects()
    assert [(o["x"], o["y"], o["width"], o["height"], o.get("point")) for o in (zone, bat, spawn)] == [
        (0, 0, 16, 16, None), (20, 4, 0, 0, True), (4, 16, 0, 0, True)]
    assert properties_of(bat)["drops"] == [{"type": "string", "value": "key"}, {"type": "int", "value": 2}]
    assert Map("map.tmj").terrains() == [["sand", "sand", None], ["sand", None, None]]


def test_an_atlas_key_is_a_tile_and_art_stands_on_the_floor():
    for name, color in (("bat", (255, 0, 0)), ("coin", (255, 255, 0))):
        write_image(f"props/{name}.png", solid(2, 2, color))
    scanloom("atlas", "props", "-o", "sheet.png", "--anchor", "bottom")
    build(rows=["  "], objects=[{"tileset": "sheet.json", "tile": "coin", "cell": [0, 0], "stand": "bottom"},
                                {"tileset": "props/bat.png", "cell": [1, 0], "stand": "bottom"}])
    picture = rendered("map.tmj")
    assert np.argwhere(picture[..., 3]).tolist() == [[y, x] for y in (6, 7) for x in (3, 4, 11, 12)]
    assert picture[7, 3].tolist() == [255, 255, 0, 255]


def test_scatter_by_count_keeps_its_distances():
    build(rows=["." * 30] * 30, start=[0, 0], scatter=[{"type": "bat", "count": 20, "spacing": 5, "from-start": 12}])
    bats = cells_of("bat")
    assert len(bats) == 20 and min(np.hypot(*bat) for bat in bats) >= 12
    assert min(np.hypot(*np.subtract(*pair)) for pair in itertools.combinations(bats, 2)) >= 5


def test_scatter_on_floors_and_ceilings():
    build(rows=["###", "   ", "   ", "g#g"], scatter=[{"type": "a", "terrain": None, "above": "grass", "density": 1},
                                                      {"type": "b", "below": "water", "density": 1}])
    assert (cells_of("a"), cells_of("b")) == ([(0, 2), (2, 2)], [(0, 1), (1, 1), (2, 1)])


def test_scatter_only_where_a_path_leads():
    build(rows=["..#.."], start=[0, 0], scatter=[{"type": "a", "density": 1, "reachable": True}])
    assert cells_of("a") == [(1, 0)]


def test_a_grid_may_have_lost_the_spaces_of_its_empty_cells():
    write("grid.txt", " \r\n g\r\n\r\n...\r\n\r\n")
    build(grid="grid.txt")
    assert Map("map.tmj").terrains() == [[None] * 3, [None, "grass", None], [None] * 3, ["sand"] * 3]
    write("grid.txt", "\n\n...")
    assert "2 blank lines at the top" in scanloom("level", "level.json", "-o", "map.tmj").stderr


def test_goals_and_the_start_by_type():
    legend = {key: {"terrain": "sand", "object": {"type": kind, "solid": key == "C"}}
              for key, kind in (("@", "spawn"), ("c", "coin"), ("C", "chest"))}
    found = build(rows=["c@.cC"], legend=legend, start="spawn", goals=["coin", {"type": "chest"}])
    assert (found["start"], [(goal["type"], goal["cost"]) for goal in found["goals"]]) == (
        [1, 0], [("coin", 1), ("coin", 2), ("chest", 2)])
    script(rows=["c@#c"], legend=legend, start="spawn", goals=["coin"])
    assert "of 2 objects of type coin, 1 at [3, 0] is unreachable from the start 1,0: solid cells cut it off" in \
        refusal("level", "level.json", "-o", "map.tmj", status=1)


def test_a_routed_road_goes_round_and_as_straight_as_it_can():
    scanloom("transitions", "art/grass.png", "--layout", "road", "-o", "ways")

    def road(rows, *through):
        build(rows=rows, legend={"g": {"terrain": "grass", "cost": 9}},
              roads=[{"tileset": "ways/grass.json", "through": through, "route": True}])
        return ["".join(" ="[cell is not None] for cell in row) for row in Map("map.tmj").cells("roads")]
    assert road([".#.g.", ".#.g.", "....."], [-1, 0], [4, 0]) == ["=   =", "=   =", "====="]
    assert road(["....."] * 3, [0, 0], [4, 2]) == ["==   ", " === ", "   =="]


@pytest.mark.parametrize("keys, words", [
    ({"scatter": [{"type": "a", "count": 3}]}, "scatter[0]: only 2 of the 3 can be placed: 2 cells are free"),
    ({"scatter": [{"type": "a", "count": 2, "spacing": 3}]}, "too near"),
    ({"scatter": [{"type": "a", "count": 1, "size": [9, 9]}]}, "with room for the rectangle"),
    ({"scatter": [{"type": "a"}]}, 'one of "density" and "count"'),
    ({"objects": [{"cell": [0, 0]}]}, "nothing to be known by"),
    ({"objects": [{"type": "a", "cell": [1, 0], "size": [3, 1]}]}, "objects[0].size: row 0, column 3"),
    ({"objects": [{"tileset": "art/sand.png", "tile": "x", "cell": [0, 0]}]}, 'no tile named "x"'),
    ({"objects": [{"type": "coin", "cell": [0, 0]}], "start": [0, 0], "goals": ["coins"]}, 'did you mean "coin"'),
    ({"roads": [{"tileset": "ways/grass.json", "through": [[0, 0], [2, 0]], "route": True}]},
     "roads[0]: there is no route from [0, 0] to [2, 0]: solid cells cut it off"),
    ({"properties": {"a": [[None]]}}, "properties.a[0][0]")])
def test_refusals(keys, words):
    scanloom("transitions", "art/grass.png", "--layout", "road", "-o", "ways")
    assert words in refusal("level", script(rows=[".#."], **keys), "-o", "map.tmj")


def generated(method, size, seed, **keys):
    script(generate={"method": method, "size": size, "wall": "#", "floor": ".", "start": True, "goal": True, **keys})
    found = result_of("level", "level.json", "-o", "map.tmj", "--seed", seed)["levels"][0]
    return np.array(Map("map.tmj").terrains()) == "sand", found


@pytest.mark.parametrize("method", ["caves", "rooms"])
def test_floors_are_connected_walled_in_and_follow_the_seed(method):
    sizes = [(6, 6), (7, 30), (41, 9), (13, 12), (50, 37)]
    for seed, (size, scale) in enumerate(itertools.product(sizes, (8, 13, 40))):
        floor, found = generated(method, size, seed, scale=scale)
        assert floor.shape == size[::-1] and floor.sum() == floor[1:-1, 1:-1].sum() > 1
        reached = np.zeros_like(floor)
        reached[tuple(found["start"][::-1])] = True
        for _ in range(floor.sum()):
            reached = floor & (reached | sum(np.roll(reached, by, axis) for by in (1, -1) for axis in (0, 1)) > 0)
        assert (reached == floor).all() and found["goals"][0]["steps"] >= max(size) // 4, (size, scale)
    assert (generated(method, size, 1)[0] != generated(method, size, 2)[0]).any()


def test_noise_gives_each_band_its_share_and_an_island_its_sea():
    bands = [{"up-to": 127, "cell": "#"}, {"up-to": 191, "cell": "."}, {"cell": "g"}]
    build(generate={"method": "noise", "size": [60, 50], "bands": bands, "island": True, "start": "g"})
    cells = np.array(Map("map.tmj").terrains())
    assert [round((cells == name).mean(), 2) for name in ("water", "sand", "grass")] == [0.5, 0.25, 0.25]
    assert {*cells[[0, -1]].flat, *cells[:, [0, -1]].flat} == {"water"}
    assert (cells[:, 1:] == cells[:, :-1]).mean() > 0.85


@limits_memory
def test_objects_are_not_held_while_they_are_written():
    import resource
    script(generate={"method": "noise", "size": [500, 400], "bands": [{"cell": "."}]},
           scatter=[{"type": "blade", "density": 1, "properties": {"cut": False, "height": 3}}])
    limit = 100 << 20
    scanloom("level", "level.json", "-o", "map.tmx", "--jobs", 1,
             preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (limit, limit)))
    with open("map.tmx") as text:
        assert sum("<object " in line for line in text) == 200_000
