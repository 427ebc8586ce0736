"""Levels on the artist's own tiles: Wang sets, drawn sheets, and LDtk's rules."""
import itertools
import shutil
from pathlib import Path

import numpy as np
import pytest

import ldtk_projects as ldtk
from support import ROOT, load_json, noise, refusal, scanloom, solid, validate, write, write_image
from terrain_support import Map, make_terrain, properties_of, terrain_numbers
from tiled_maps import FLIP_X, rasterized, rendered, write_tiles

# A tile of 3 x 3 pixels shows its Wang id: each side and corner in its colour.
PLACES = [(1, 0), (2, 0), (2, 1), (2, 2), (1, 2), (0, 2), (0, 1), (0, 0)]
USED = {"corner": range(1, 8, 2), "edge": range(0, 8, 2), "mixed": range(8)}


def write_wang_set(kind, ids, inner="", size=3):
    art = np.zeros((len(ids), size, size, 3), np.uint8)
    for tile, colors in zip(art, ids):
        for (x, y), color in zip(PLACES, colors):
            tile[y, x] = 60 * color
    write_image("wang.png", np.hstack(art))
    tiles = "".join(f'<wangtile tileid="{n}" wangid="{",".join(map(str, colors))}"/>' for n, colors in enumerate(ids))
    write("wang.tsx", f"""<tileset name="wang" tilewidth="{size}" tileheight="{size}">{inner}<image source="wang.png"/>
        <wangsets><wangset name="Land" type="{kind}"><wangcolor name="grass" color="#00ff00"/>
        <wangcolor name="Dirt" color="#804000"/>{tiles}</wangset></wangsets></tileset>""")


def every_id(kind, colors=(1, 2)):
    return [[dict(zip(USED[kind], choice)).get(place, 0) for place in range(8)]
            for choice in itertools.product(colors, repeat=len(USED[kind]))]


def script(rows, **keys):
    keys = {"terrain": "wang.tsx", "legend": {"0": None, "1": "grass", "2": "dirt"}, **keys}
    level = {"rows": ["".join(map(str, row)) for row in rows], **{k: v for k, v in keys.items() if v is not None}}
    validate(level, "level")
    return write("level.json", level)


def assert_follows(cells, kind, order=(1, 2)):
    picture = rendered("map.tmj")[..., 0] // 60
    for (y, x), own in np.ndenumerate(cells):
        for px, py in (PLACES[place] for place in USED[kind] if own):
            sharing = cells[max(y + min(py - 1, 0), 0):y + max(py, 1), max(x + min(px - 1, 0), 0):x + max(px, 1)]
            assert picture[3 * y + py, 3 * x + px] == max(sharing.flat, key=[*order, 0].index), (x, y)


@pytest.mark.parametrize("kind", USED)
def test_each_side_and_corner_takes_the_highest_cell(kind):
    write_wang_set(kind, every_id(kind, (1, 2) if kind == "mixed" else (0, 1, 2)))
    cells = noise(7, 9) % 2 + 1 if kind == "mixed" else noise(7, 9) % 3
    for order, precedence in (((1, 2), None), ((2, 1), ["dirt", "GRASS"])):
        scanloom("level", script(cells, precedence=precedence), "-o", "map.tmj")
        assert_follows(cells, kind, order)
    assert load_json("map.tmj")["tilesets"] == [{"firstgid": 1, "source": "wang.tsx"}]
    assert np.array_equal(rasterized("map.tmj"), rendered("map.tmj"))


@pytest.mark.parametrize("allowed, enough", [('rotate="1"', True), ('hflip="1" vflip="1"', False)])
def test_allowed_turns_fill_out_a_set(allowed, enough):
    corners = ["1111", "2111", "2211", "2121", "2221", "2222"]
    write_wang_set("corner", [[0 if n % 2 == 0 else int(word[n // 2]) for n in range(8)] for word in corners],
                   f"<transformations {allowed}/>")
    cells = 1 + (noise(9, 9) < 50)
    message = scanloom("level", script(cells), "-o", "map.tmj", status=0 if enough else 3).stderr
    if enough:
        assert_follows(cells, "corner")
    else:
        assert 'the Wang set "Land" has no tile with grass at ' in message and "row " in message


def test_probabilities_and_the_preference_for_tiles_as_drawn():
    write_wang_set("edge", [[1, 0] * 4] * 3, '<transformations hflip="1" preferuntransformed="1"/>'
                   '<tile id="1" probability="0.25"/><tile id="2" probability="0"/>')
    scanloom("level", script(np.ones((40, 40), int)), "-o", "map.tmj")
    counts = np.bincount(load_json("map.tmj")["layers"][0]["data"])
    assert len(counts) == 3 and 0.17 < counts[2] / 1600 < 0.23


def test_a_flipped_diamond_swaps_the_grounds_axes():
    write_wang_set("edge", [[1, 0] * 4, [2, 0] * 4, [2, 0, 1, 0, 1, 0, 1, 0]],
                   '<grid orientation="isometric" width="4" height="2"/><transformations hflip="1"/>', size=4)
    scanloom("level", script([[2, 1], [1, 1]]), "-o", "map.tmj")
    made = load_json("map.tmj")
    assert (made["orientation"], made["tileheight"]) == ("isometric", 2)
    assert made["layers"][0]["data"][1:3] == [3 | FLIP_X, 3]


def test_traits_of_cells_get_a_hidden_layer_and_unseen_cells_a_warning():
    write_wang_set("corner", every_id("corner"))
    legend = {"1": {"terrain": "grass", "properties": {"eats": ["a"]}}, "2": {"terrain": "dirt", "solid": True}}
    warnings = scanloom("level", script([[2, 1, 2]], legend=legend), "-o", "map.tmj", "--embed-tilesets").stderr
    assert "row 0, column 1 (from 0): this cell of grass does not show" in warnings
    made = Map("map.tmj")
    assert made.values("cells", "solid") == [[True, False, True]] and not made.layers["cells"]["visible"]
    assert made.json["tilesets"][0]["wangsets"][0]["name"] == "Land" and Path("map.tmj.cells.png").exists()


@pytest.mark.parametrize("keys, words", [
    ({"wangset": "Lnad"}, 'did you mean "Land"'), ({"legend": {"1": "gras"}}, 'did you mean "grass"'),
    ({"precedence": ["grass"]}, 'it lacks "dirt"'), ({"precedence": ["grass", "grass"]}, "listed twice"),
    ({"terrain": "terrain/terrain.json", "wangset": "a"}, "is no Tiled tileset")])
def test_faults_of_a_wang_set(keys, words):
    write_wang_set("corner", every_id("corner"))
    make_terrain()
    assert words in refusal("level", script([[1]], **keys), "-o", "map.tmj")


@pytest.mark.parametrize("layout", ["precedence", "blob", "dual"])
def test_each_layout_shows_every_cell_and_leaves_empty_ones_clear(layout):
    cells = np.array([[1, 1, 2, 0], [2, 1, 2, 0], [0, 2, 2, 2]])
    scanloom("level", script(cells, terrain=make_terrain("--layout", layout),
                             legend={"0": None, "1": "sand", "2": "grass"}), "-o", "map.tmx", "--strict")
    assert np.array_equal(rendered("map.tmx"), rasterized("map.tmx"))
    shown, shift = terrain_numbers("ours.png"), 8 if layout == "dual" else 0
    assert shown.shape == (48 + shift, 64 + shift)
    assert np.array_equal(shown[8 + shift::16, 8 + shift::16], np.where(cells, cells, -1))
    if layout == "blob":
        assert shown[8, 47] == -1


def test_an_autotile_is_expanded_by_quarters():
    quarters = noise(6, 4, 3)
    write_image("sky.png", solid(8, 8, (0, 0, 0))), write_image("dirt.png", quarters.repeat(4, 0).repeat(4, 1))
    scanloom("transitions", "sky.png", "dirt.png", "--from", "rpgmaker", "-o", "t", "--strict")
    cells = np.pad([[1, 1, 1], [1, 1, 1], [1, 1, 0]], 1)
    scanloom("level", script(cells, terrain="t/terrain.json", legend={"0": "sky", "1": "dirt"}), "-o", "map.tmj")
    shown = rendered("map.tmj")[8:32:4, 8:32:4, :3]
    assert np.array_equal(shown[:2, :2], quarters[[2, 3]][:, [0, 1]])
    assert np.array_equal(shown[2:4, 2:4], [[quarters[4, 2], quarters[4, 1]], [quarters[3, 2], quarters[1, 3]]])
    assert "8x8 is not 2 x 3 tiles" in refusal("transitions", "dirt.png", "sky.png", "--from", "rpgmaker", "-o", "t")


def test_a_drawn_blob_sheet_needs_no_base_strip():
    make_terrain("--layout", "blob", count=2)
    cells, legend = [[0, 1, 1], [1, 1, 1], [1, 1, 1]], {"0": "water", "1": "sand"}
    scanloom("level", script(cells, terrain="terrain/terrain.json", legend=legend), "-o", "map.tmj")
    expected = rendered("map.tmj")
    write("bare.json", {"layout": "blob", "tile": [16, 16], "terrains": [
        {"name": "water", "image": "art/water.png"}, {"name": "sand", "image": "terrain/sand.png"}]})
    validate(load_json("bare.json"), "terrain")
    scanloom("transitions", "art/water.png", "terrain/sand.png", "--from", "blob", "-o", "again")
    for terrain in ("bare.json", "again/terrain.json"):
        scanloom("level", script(cells, terrain=terrain, legend=legend), "-o", "map.tmj", "--strict")
        assert np.array_equal(rendered("map.tmj"), expected)


def test_the_samples_rules_dress_a_script_as_they_do_its_own_level():
    shutil.copytree(ROOT / "samples/art/cave", "cave")
    project = load_json("cave/mine.ldtk")
    _, decor, walls = project["levels"][0]["layerInstances"]
    decor["seed"] = walls["seed"]
    scanloom("map", write("cave/mine.ldtk", project), "--rules", "--level", "Entrance", "-o", "theirs.tmx")
    script(np.reshape(walls["intGridCsv"], (-1, walls["__cWid"])), terrain=None, seed=walls["seed"],
           ldtk={"project": "cave/mine.ldtk", "layer": "walls"}, legend={"0": None, "1": {"value": "rock"}})
    for output in ("a/b.tmx", "a/b.ldtk"):
        scanloom("level", "level.json", "-o", output, "--strict")
        assert np.array_equal(rendered(output), rendered("theirs.tmx"))


def test_an_ldtk_level_has_the_scripts_entities_fields_and_groups():
    tiles = write_tiles()
    groups = [ldtk.group([ldtk.rule(1, [[1]], [1])], 91, requiredBiomeValues=["Ice"]),
              ldtk.group([ldtk.rule(2, [[2]], [2])], 92, name="Pools", isOptional=True)]
    drops = {"identifier": "drops", "uid": 51, "__type": "Array<String>", "isArray": True}
    layers = [ldtk.layer_def("Things", "Entities", 12), ldtk.layer_def(autoRuleGroups=groups, biomeFieldUid=50)]
    ldtk.write_project(layers, [], entities=[ldtk.entity_def("Bat", 60, pivotX=0.5, pivotY=1, fieldDefs=[drops])])
    project = load_json("game.ldtk")
    project["defs"]["levelFields"] = [{"identifier": "Biome", "uid": 50, "__type": "LocalEnum.B"}]
    project["defs"]["enums"] = [{"identifier": "B", "values": [{"id": "Ice"}, {"id": "Sand"}]}]
    write("game.ldtk", project)
    script([[1, 2]], terrain=None, ldtk={"project": "game.ldtk", "layer": "Walls", "groups": ["pools"]},
           legend={"1": 1, "2": {"value": 2, "object": {"type": "bat", "properties": {"drops": ["a"], "hp": 1}}}},
           objects=[{"type": "ghost", "cell": [0, 0]}], properties={"biome": "ice"})
    warnings = scanloom("level", "level.json", "-o", "out/2 b.ldtk").stderr
    assert 'no entity "ghost"' in warnings and 'no field "hp" for the entity Bat' in warnings
    scanloom("map", "out/2 b.ldtk", "--rules", "-o", "out/again.ldtk")
    assert load_json("out/again.ldtk") == load_json("out/2 b.ldtk")
    assert np.array_equal(rendered("out/again.ldtk"), np.hstack(tiles[1:3]))
    bat, = load_json("out/again.ldtk")["levels"][0]["layerInstances"][0]["entityInstances"]
    assert (bat["px"], bat["__grid"], bat["fieldInstances"][0]["realEditorValues"]) == (
        [6, 4], [1, 0], [{"id": "V_String", "params": ["a"]}])
    for properties, status, words in (({"Biome": "Ise"}, 3, 'did you mean "Ice"'), ({}, 0, "no biome is given")):
        write("level.json", {**load_json("level.json"), "properties": properties})
        assert words in refusal("level", "level.json", "-o", "out/a.tmx", status=status)


def test_a_copied_road_tileset_keeps_its_shapes_and_rebases_its_files():
    write_image("ways/road.png", solid(256, 16, (9, 9, 9)))
    write("ways/road.tsx", """<tileset name="road" tilewidth="16" tileheight="16"><image source="road.png"/>
        <tile id="1" probability="2"><properties><property name="sound" type="file" value="step.wav"/></properties>
        <objectgroup><object id="1" width="3" height="3"><ellipse/></object></objectgroup></tile></tileset>""")
    script([[1, 1]], terrain=make_terrain(), legend={"1": {"terrain": "sand", "road": "ways/road.tsx"}})
    scanloom("level", "level.json", "-o", "out/map.tmj", "--strict")
    tile = load_json("out/map.tmj")["tilesets"][-1]["tiles"][1]
    assert properties_of(tile)["sound"] == "../ways/step.wav" and tile["objectgroup"]["objects"][0]["ellipse"]
    assert tile["probability"] == 2


def test_goals_with_no_walls_in_the_legend_are_a_warning():
    write_wang_set("corner", every_id("corner"))
    keys = {"start": [0, 0], "goals": [[2, 0]], "objects": [{"type": "crate", "cell": [3, 0], "solid": True}]}
    done = scanloom("level", script([[1, 2, 1, 1]], **keys), "-o", "map.tmj")
    assert "nothing in the legend is solid" in done.stderr
    legend = {"1": "grass", "2": {"terrain": "dirt", "solid": False}}
    assert "solid" not in scanloom("level", script([[1, 2, 1, 1]], legend=legend, **keys), "-o", "map.tmj").stderr
