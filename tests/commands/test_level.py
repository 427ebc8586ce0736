"""The level command."""
import itertools
import shutil
from pathlib import Path

import numpy as np
import pytest

from support import (ROOT, colors_of, load_json, noise, refusal, result_of, scanloom, solid, tree, validate, write,
                     write_image)
from terrain_support import (COLORS, CORNERS, SIDES, Map, cell_pixel, make_terrain, properties_of, terrain_numbers)

PROJECTIONS = ["square", "diamond", "staggered", "slide"]
LEGEND = dict(zip("~.gR", COLORS))
PROP_COLORS = [(255, 0, 0), (0, 255, 255)]


def make_assets(projection="square", *flags, size=(16, 16)):
    """Four terrains, a road, and two props of 7 x 30 whose anchors differ."""
    iso = [] if projection == "square" else ["--iso"]
    make_terrain(*iso, *flags, count=4, size=size)
    scanloom("transitions", write_image("art/road.png", solid(*size, (150, 90, 40))), "-o", ".", "--layout", "road",
             *iso)
    write_image("props.png", np.hstack([solid(7, 30, color) for color in PROP_COLORS]))
    write("props.json", {"image": "props.png", "tiles": [{"x": 0, "y": 0, "w": 7, "h": 30, "anchor": [3, 28]},
                                                         {"x": 7, "y": 0, "w": 7, "h": 30, "anchor": [1, 20]}]})


def script(**keys):
    return write("level.json", {"terrain": "terrain/terrain.json", "legend": LEGEND, **keys})


def build(*flags, **keys):
    validate(load_json(script(**keys)), "level")
    scanloom("level", "level.json", "-o", "map.tmj", "--strict", *flags)
    return Map("map.tmj")


def rows_of(cells):
    return ["".join("~.gR"[cell] for cell in row) for row in cells]


def drawn(path="map.tmj"):
    scanloom("render", path, "-o", "map.png", "--strict")
    return "map.png"


def centres(projection, columns, rows):
    """Each cell's centre in the map's picture."""
    width = 16 if projection == "square" else 32
    boxes = {(x, y): cell_pixel(projection, x, y, width, 16) for y in range(rows) for x in range(columns)}
    left = min(x for x, _ in boxes.values())
    return {cell: (x - left + width // 2, y + 8) for cell, (x, y) in boxes.items()}


def neighbours(projection, columns, rows):
    """By cell: the cells across its west, north, east and south sides, going by where they are drawn."""
    places = centres(projection, columns, rows)
    cells = {place: cell for cell, place in places.items()}
    steps = [(16 * x, 16 * y) if projection == "square" else (16 * (x - y), 8 * (x + y)) for x, y in SIDES]
    return {cell: [cells.get((x + dx, y + dy)) for dx, dy in steps] for cell, (x, y) in places.items()}


def test_every_neighbourhood_gets_its_overlays():
    make_terrain(count=2)
    cells = np.zeros((3, 3 * 256), int)
    for mask, (bit, (x, y)) in itertools.product(range(256), enumerate(SIDES + CORNERS)):
        cells[1 + y, 3 * mask + 1 + x] = mask >> bit & 1
    made = build(rows=rows_of(cells), legend={"~": "water", ".": "sand"})
    edges, corners = (made.cells(f"sand {part}")[1][1::3] for part in ("edges", "corners"))
    for mask in range(256):
        free = sum(1 << n for n in range(4) if mask >> 4 + n & 1 and not mask >> n & 1 and not mask >> (n + 1) % 4 & 1)
        assert (edges[mask], corners[mask]) == (mask % 16 or None, 16 + free if free else None)


@pytest.mark.parametrize("layout", ["precedence", "blob"])
def test_a_square_map_has_no_seam(layout):
    make_assets("square", "--layout", layout, "--variants", 3)
    cells = noise(40, 40) % 4
    build(rows=rows_of(cells))
    found = terrain_numbers(drawn())
    assert (found[8::16, 8::16] == cells).all()
    assert (found[:, 15:-1:16] == found[:, 16::16]).all() and (found[15:-1:16] == found[16::16]).all()


@pytest.mark.parametrize("projection", PROJECTIONS[1:])
def test_an_isometric_map_is_the_same_ground_in_each_projection(projection):
    make_assets(projection)
    cells = noise(24, 12) % 4
    build(rows=rows_of(cells), projection=projection)
    found, places = terrain_numbers(drawn()), centres(projection, 12, 24)
    assert (found >= 0).sum() == cells.size * 256
    for cell, others in neighbours(projection, 12, 24).items():
        x, y = places[cell]
        assert found[y - 1, x] == cells[cell[::-1]]
        for other in filter(None, others):
            # Along a shared side the two cells differ only where a fringe crosses it at a slant.
            dx, dy = np.sign(np.subtract(places[other], (x, y)))
            xs = x - (dx < 0) + dx * np.arange(2, 14)
            ys = y - 1 + dy * (7 - np.arange(2, 14) // 2)
            assert found[ys, xs].min() >= max(cells[cell[::-1]], cells[other[::-1]])
            assert (found[ys, xs] != found[ys + dy, xs]).sum() <= 4


def test_variants_are_chosen_by_seed_and_cell():
    make_assets("square", "--variants", 4)
    shore = build(rows=["~" * 40, "." * 40]).cells("sand edges")[0]
    assert set(shore) == {8, 40, 72, 104}
    assert build(rows=["~" * 50, "." * 50]).cells("sand edges")[0][:40] == shore
    assert build(rows=["~" * 40, "." * 40], seed=1).cells("sand edges")[0] != shore


def test_the_four_sources_give_one_map():
    make_assets()
    expected = [["water", "sand"], ["grass", "rock"]]
    picture = write_image("a.png", [[(0, 0, 121), (0, 122, 0)], [(255, 0, 145), (129, 127, 129)]])
    bands = [{"up-to": 60, "cell": "~"}, {"up-to": 61, "cell": "."}, {"up-to": 127, "cell": "g"}, {"cell": "R"}]
    painted = dict(zip(["#000079", "#007A00", "#ff0091ff", "#817f81"], COLORS))
    for source in [{"rows": ["~.", "gR"]}, {"grid": write("a.txt", "~.\ngR")}, {"image": picture, "legend": painted},
                   {"heights": {"image": picture, "bands": bands}},
                   {"rows": ["≈ ", "é🌲"], "legend": dict(zip("≈ é🌲", ["Water", "SAND", "grass", "rock"]))}]:
        assert build(**source).terrains() == expected


@pytest.mark.parametrize("text", ["\ufeff~.\r\ngR\r\n", "\n\n~.\ngR\n\n \n", "~. \t\rgR  "])
def test_a_grid_as_people_save_it(text):
    make_terrain(count=4)
    assert build(grid=write("ma grille é.txt", text)).terrains() == [["water", "sand"], ["grass", "rock"]]


def test_properties_reach_the_map():
    make_assets()
    own = {"note": 'a <b> & "c"', "depth": 3, "drag": 0.5, "swim": True}
    made = build(rows=["~ab"], properties={"music": "surf"}, projection="square", legend={
        "~": {"terrain": "water", "solid": True, "properties": own}, "a": "sand",
        "b": {"terrain": "sand", "cost": 2.5}})
    assert made.cells("ground", properties_of) == [
        [{"solid": True, "cost": 1, **own}, {"solid": False, "cost": 1}, {"solid": False, "cost": 2.5}]]
    assert properties_of(made.json) == {"music": "surf"} and made.terrains() == [["water", "sand", "sand"]]


@pytest.mark.parametrize("projection", PROJECTIONS)
def test_marked_cells_connect_to_their_neighbours(projection):
    make_assets(projection)
    marked = noise(9, 8) % 2
    made = build(rows=rows_of(marked), projection=projection,
                 legend={"~": "grass", ".": {"terrain": "grass", "river": "road.json"}})
    flags = made.cells("rivers", properties_of)
    for (x, y), others in neighbours(projection, 8, 9).items():
        sides = [bool(other and marked[other[::-1]]) for other in others]
        expected = dict(zip(["west", "north", "east", "south"], sides), connections=np.dot(sides, [1, 2, 4, 8]))
        assert flags[y][x] == (expected if marked[y, x] else None)


@pytest.mark.parametrize("projection", PROJECTIONS)
def test_a_line_is_an_unbroken_bridge(projection):
    make_assets(projection)
    script(rows=["~" * 9] * 9, projection=projection, legend={"~": {"terrain": "water", "solid": True}},
           roads=[{"tileset": "road.json", "through": [[0, 0], [0, 8], [8, 3]]}], start=[0, 0], goals=[[8, 3]])
    scanloom("level", "level.json", "-o", "map.tmj")
    masks = Map("map.tmj").cells("roads")
    for (x, y), others in neighbours(projection, 9, 9).items():
        for side, other in enumerate(others):
            back = other is not None and (masks[other[1]][other[0]] or 0) >> (side + 2) % 4 & 1
            assert (masks[y][x] or 0) >> side & 1 == back


def test_lines_join_where_they_cross_and_may_leave_the_map():
    make_assets()
    lines = [[[-1, 0], [2, 0]], [[0, 1], [2, 1]], [[1, 1], [1, 3]]]
    made = build(rows=["ggg"] * 3, roads=[{"tileset": "road.json", "through": line} for line in lines])
    assert made.cells("roads") == [[5, 5, 1], [4, 13, 1], [None, 10, None]]


@pytest.mark.parametrize("projection", ["square", "diamond"])
def test_every_kind_of_way_tileset_covers_its_cells(projection):
    make_assets(projection)
    tiles = np.split(colors_of("road.png"), 16, axis=1)
    write_image("four.png", np.vstack([np.hstack(tiles[n:n + 4]) for n in range(0, 16, 4)]))
    for tileset in ("road.json", "road.tsx", "road.png", "four.png"):
        build(rows=["g"], roads=[{"tileset": tileset, "through": [[0, 0], [1, 0]]}])
        assert ((colors_of(drawn())[..., 0] == 150) == (tiles[4][..., 3] > 0)).all()


@pytest.mark.parametrize("projection", PROJECTIONS)
def test_objects_stand_on_their_anchors_from_back_to_front(projection):
    make_assets(projection)
    cells = [(x, y) for x in range(5, 1, -1) for y in range(7, 3, -1)]
    build(rows=["g" * 8] * 10, projection=projection,
          objects=[{"tileset": "props.json", "tile": (x + y // 2) % 2, "cell": [x, y]} for x, y in cells])
    scanloom("render", "map.tmj", "-o", "ground.png", "--hide-layer", "objects")
    expected, places = colors_of("ground.png"), centres(projection, 8, 10)
    for x, y in sorted(cells, key=lambda cell: places[cell][::-1]):
        tile = (x + y // 2) % 2
        left, top = np.subtract(places[x, y], [(3, 28), (1, 20)][tile])
        expected[top:top + 30, left:left + 7] = (*PROP_COLORS[tile], 255)
    assert (colors_of(drawn()) == expected).all()


def test_objects_need_no_tile_offset_and_their_tileset_leads_to_the_anchor():
    make_assets()
    made = build(rows=["gg"] * 3, objects=[{"tileset": "props.json", "tile": 1, "cell": [1, 2]}])
    tileset, prop = made.json["tilesets"][-1], made.layers["objects"]["objects"][0]
    way = properties_of(tileset)
    assert "tileoffset" not in tileset and (prop["x"] + way["anchor_dx"], prop["y"] + way["anchor_dy"]) == (24, 40)
    picture = colors_of(drawn())
    scanloom("level", "level.json", "-o", "map.tmj", "--object-position", "anchor")
    assert "tileoffset" in Map("map.tmj").json["tilesets"][-1] and (colors_of(drawn()) == picture).all()


def test_objects_from_a_tiled_tileset_and_from_an_image():
    make_assets()
    write("sets/a.tsx", '<tileset name="a" tilewidth="7" tileheight="30"><image source="../props.png"/></tileset>')
    write_image("post.png", solid(3, 5, (1, 1, 1)))
    build(rows=["gg"] * 3, objects=[{"tileset": "sets/a.tsx", "tile": 1, "cell": [0, 2]},
                                    {"tileset": "post.png", "cell": [1, 0]}])
    picture = colors_of(drawn())
    assert (picture[10:40, 8:15, :3] == PROP_COLORS[1]).all() and (picture[4:9, 23:26, :3] == 1).all()


def test_scatter_follows_terrain_density_and_seed():
    make_assets()

    def scattered(**keys):
        made = build("--object-position", "anchor", rows=["g" * 40 + "~" * 10] * 50,
                     roads=[{"tileset": "road.json", "through": [[0, 0], [9, 0]]}],
                     start=[0, 1], objects=[{"tileset": "props.json", "cell": [0, 2], "name": "placed"}],
                     scatter=[{"tileset": "props.json", "terrain": "grass", **keys}])
        return {(prop["x"] // 16, prop["y"] // 16): made.tile(prop["gid"])["id"]
                for prop in made.layers["objects"]["objects"] if not prop["name"]}
    full, some = scattered(density=1, tile=1), scattered(density=0.25)
    kept_clear = {(x, 0) for x in range(10)} | {(0, 1), (0, 2)}
    assert full == dict.fromkeys(set(itertools.product(range(40), range(50))) - kept_clear, 1)
    assert 440 < len(some) < 560 and set(some.values()) == {0, 1}
    assert some == scattered(density=0.25) != scattered(density=0.25, seed=1)
    assert scattered(density=0) == {}


@pytest.mark.parametrize("projection", ["square", "staggered"])
def test_jitter_spreads_props_over_their_cells(projection):
    make_assets(projection)

    def places(jitter):
        made = build(rows=["g" * 20] * 20, projection=projection,
                     scatter=[{"tileset": "props.json", "terrain": "grass", "density": 1, "jitter": jitter}])
        return np.array([(prop["x"], prop["y"]) for prop in made.layers["objects"]["objects"]])
    moved = places(0.75)
    offsets = abs(moved[:, None] - places(0)) / (16 if projection == "square" else (32, 16))
    distances = offsets.max(2) if projection == "square" else offsets.sum(2)
    assert 0.3 < distances.min(1).max() <= 0.375 and len(set(distances.argmin(1))) == 400
    assert (np.diff(moved[:, 1]) >= 0).all()


@pytest.mark.parametrize("projection", PROJECTIONS)
def test_costs_are_those_of_the_cheapest_paths(projection):
    make_assets(projection)
    cells, costs = noise(12, 12, seed=3) % 4, [np.inf, 0.5, 1, 7]
    cells[6, 6] = 1
    around = neighbours(projection, 12, 12)
    best = {cell: 0 if cell == (6, 6) else np.inf for cell in around}
    for _, (cell, others) in itertools.product(range(60), around.items()):
        best[cell] = min(best[cell], *(best.get(other, np.inf) + costs[cells[cell[::-1]]] for other in others))
    legend = {key: {"terrain": name, "solid": key == "~", "cost": min(cost, 9)}
              for (key, name), cost in zip(LEGEND.items(), costs)}
    script(rows=rows_of(cells), legend=legend, projection=projection, start=[6, 6], goals=list(around))
    goals = result_of("level", "level.json", "-o", "map.tmx", status=1)["levels"][0]["goals"]
    assert {tuple(goal["cell"]): goal["cost"] if goal["reachable"] else np.inf for goal in goals} == best


def test_an_unreachable_goal_is_named_and_the_map_is_written():
    make_assets()
    script(rows=["gggg"], objects=[{"tileset": "props.json", "cell": [2, 0], "solid": True}], start=[0, 0],
           goals=[[1, 0], [2, 0], [3, 0]])
    done = scanloom("level", "level.json", "-o", "map.tmj", status=1)
    assert done.stdout == "level.json: goal 1,0 costs 1 in 1 step\n"
    assert "goal 2,0 is unreachable from the start 0,0: the goal is solid" in done.stderr
    assert "goal 3,0 is unreachable" in done.stderr
    assert Map("map.tmj").values("ground", "solid") == [[False, False, True, False]]


def test_a_folder_of_levels_gives_maps_that_can_be_moved():
    make_assets()
    shutil.copytree("terrain", "game/terrain")
    for name in ("a", "deep/b"):
        write(f"levels/{name}.json", {"terrain": "$out/terrain/terrain.json", "legend": LEGEND, "rows": ["~g"] * 3,
                                      "objects": [{"tileset": str(Path("props.json").absolute()), "cell": [1, 2]}]})
    scanloom("level", "levels", "-o", "game/maps", "--out", "game")
    assert sorted(tree("game/maps")) == ["a.tmx", "a.tmx.props.png", "deep/b.tmx", "deep/b.tmx.props.png"]
    before = colors_of(drawn("game/maps/a.tmx"))
    Path("game").rename("shipped")
    assert (colors_of(drawn("shipped/maps/deep/b.tmx")) == before).all()


def test_stored_scripts_still_open():
    make_assets()
    make_terrain(folder=".", size=(8, 8)), make_terrain("--iso", folder="iso")
    for folder, flags in ((".", []), ("iso", ["--iso"])):
        scanloom("transitions", write_image("art/road.png", noise(*[16 if flags else 8] * 2, 3)), "-o", folder,
                 "--layout", "road", *flags)
    write_image("ramp.png", [[0, 80], [160, 255]])
    assert load_json("terrain.json") == load_json(ROOT / "tests/fixtures/level/terrain.json")
    shutil.copytree(ROOT / "tests/fixtures/level", ".", dirs_exist_ok=True)
    goals = {}
    for name in ("rows", "painted", "heights"):
        validate(load_json(f"{name}.json"), "level")
        goals[name] = result_of("level", f"{name}.json", "-o", f"{name}.tmj")["levels"][0]["goals"]
    assert goals["rows"] == [{"cell": [4, 0], "reachable": True, "cost": 3.5, "steps": 5}]
    rows = Map("rows.tmj")
    assert rows.cells("rivers") == [[None, None, 10, None, None], [None, None, 10, None, None], [4, 5, 3, None, None]]
    assert rows.cells("roads")[1] == [None, 4, 5, 5, 3]
    assert [prop["name"] for prop in rows.layers["objects"]["objects"]] == ["well", "", ""]
    assert [mark["type"] for mark in rows.layers["marks"]["objects"]] == ["start", "goal"]
    assert Map("painted.tmj").terrains() == [["water", "sand"], ["grass", "grass"]]
    assert Map("heights.tmj").terrains() == [["water", "water"], ["grass", "grass"]]
    assert properties_of(Map("heights.tmj").json) == {"scanloom.projection": "slide"}


REFUSALS = [
    ({"rows": ["ggg", "gg"]}, "level.json: row 1, column 2 (from 0): this row has 2 cells"),
    ({"rows": ["gg", "gX"]}, 'row 1, column 1 (from 0): the symbol "X" is not'),
    ({"rows": []}, "no cells"),
    ({"rows": None}, "give one of rows, grid"),
    ({"grid": "latin.txt"}, "come from rows and from grid"),
    ({"rows": None, "grid": "latin.txt"}, "latin.txt: row 0, column 1 (from 0): byte 0xe9 is not UTF-8"),
    ({"rows": None, "grid": "none.txt"}, "level.json: there is no file none.txt"),
    ({"rows": None, "image": "props.png", "legend": {"#ff0000": "sand"}},
     "props.png: row 0, column 7 (from 0): the colour #00ffff"),
    ({"rows": None, "heights": {"image": "props.png", "bands": [{"up-to": 9, "cell": "g"}]}}, "the height 127"),
    ({"rows": None, "heights": {"image": "props.png", "bands": [{"cell": "g"}] * 2}}, "from dark to bright"),
    ({"legend": {"g": "gras"}}, 'no terrain named "gras"; did you mean "grass"'),
    ({"legend": {"gg": "grass"}}, "a symbol is one character"),
    ({"legend": {"g": {"terrain": "grass", "swim": True}}}, "swim"),
    ({"legend": {"g": {"terrain": "grass", "cost": -1}}}, "cost"),
    ({"objects": [{"tileset": "props.json", "cell": [2, 0]}]}, "objects[0]: row 0, column 2 (from 0) is off the map"),
    ({"objects": [{"tileset": "props.json", "tile": 2, "cell": [0, 0]}]}, "props.json has no tile 2"),
    ({"roads": [{"tileset": "props.json", "through": [[0, 0]]}]}, "props.json: a road or river has 16 tiles"),
    ({"roads": [{"tileset": "road.json", "through": [[0, 0], [0, 5]]}]}, "roads[0].through[1]: row 5, column 0"),
    ({"start": [0, 0], "goals": [[0, -1]]}, "goals[0]: row -1, column 0"),
    ({"goals": [[0, 0]]}, 'add "start"'),
    ({"projection": "slide"}, "make them with `scanloom transitions --iso`"),
    ({"properties": {"scanloom.projection": "slide"}}, "reserved"),
    ({"terrain": "terrain/stale.json"}, "sand.png: it is 256x32, and terrain/stale.json needs 256x64")]


def test_refusals():
    make_assets()
    write("terrain/stale.json", {**load_json("terrain/terrain.json"), "variants": 2})
    write("latin.txt", b"g\xe9")
    for keys, words in REFUSALS:
        script(**{key: value for key, value in {"rows": ["gg"], **keys}.items() if value is not None})
        assert words in refusal("level", "level.json", "-o", "out/map.tmx")
        assert not Path("out").exists()
    assert ".tmx or .tmj" in refusal("level", script(rows=["g"]), "-o", "map.json", status=2)
