"""LDtk projects: how they are drawn, what their rules give, and what is refused."""
import shutil
from pathlib import Path

import numpy as np
import pytest

from ldtk_projects import (ANY, auto_tiles, entity, field, group, layer, layer_def, level, rule, tile, tileset,
                           write_project)
from support import (ROOT, colors_of, load_json, noise, refusal, result_of, scanloom, solid, validate, write,
                     write_image)
from tiled_maps import rendered, write_tiles

WALLS, PAINT, THINGS = layer_def(), layer_def("Paint", "Tiles", 11), layer_def("Things", "Entities", 12)
BACK = (16, 32, 48, 255)


def one_tile_level(number, name="Cave", at=(0, 0), **fields):
    return level([layer(PAINT, (1, 1), gridTiles=[tile(0, 0, number)])], name, at, **fields)


def test_tiles_are_stacked_flipped_faded_and_clipped():
    tiles = write_tiles()
    lower = [tile(0, 0, 0), tile(0, 0, 1, flips=1), tile(6, 1, 2, flips=2)]
    write_project([WALLS, PAINT], [level([
        layer(WALLS, autoLayerTiles=[tile(0, 3, 3, alpha=0.5)], __opacity=0.5, __pxTotalOffsetY=1),
        layer(PAINT, gridTiles=lower), layer(PAINT, gridTiles=[tile(4, 4, 0)], visible=False)])])
    expected = solid(8, 8, BACK).astype(float)
    expected[:4, :4], expected[1:5, 6:] = tiles[1][:, ::-1], tiles[2][::-1, :2]
    expected[4:, :4] = 0.75 * expected[4:, :4] + 0.25 * tiles[3]
    assert abs(rendered("game.ldtk") - expected).max() <= 2
    assert (rendered("game.ldtk", "--region", "6,1,4,1", "--hide-layer", "background-color")[0, 2:] == 0).all()


@pytest.mark.parametrize("layout, size, corners", [
    ("Free", (14, 304), [(0, 300), (10, 0)]), ("GridVania", (14, 304), [(0, 300), (10, 0)]),
    ("LinearHorizontal", (56, 4), [(0, 0), (52, 0)]), ("LinearVertical", (4, 56), [(0, 0), (0, 52)])])
def test_world_layouts(layout, size, corners):
    tiles = write_tiles()
    write_project([PAINT], [one_tile_level(0, "A", (-10, 300)), one_tile_level(1, "B")], worldLayout=layout)
    expected = solid(*size, (0, 0, 0, 0))
    for (x, y), art in zip(corners, tiles):
        expected[y:y + 4, x:x + 4] = art
    assert (rendered("game.ldtk") == expected).all()
    levels = result_of("render", "game.ldtk", "-o", "a.png")["renders"][0]["world"]["levels"]
    assert [tuple(entry["region"][:2]) for entry in levels] == corners


def test_depth_worlds_separate_files_and_choosing_a_level():
    tiles = write_tiles()
    write("game/É.ldtkl", one_tile_level(2, "A"))
    stub = one_tile_level(0, "A", layerInstances=None, externalRelPath="game/É.ldtkl")
    write_project([PAINT], [], worlds=[
        {"identifier": "Up", "worldLayout": "Free", "levels": [one_tile_level(1, "A", worldDepth=1),
                                                               one_tile_level(0, "B")]},
        {"identifier": "Down", "worldLayout": "Free", "levels": [stub]}])
    whole = rendered("game.ldtk")
    assert (whole[:4] == tiles[1]).all() and (whole[52:] == tiles[2]).all()
    for name, number in (("b", 0), ("Up/A", 1), ("up", 1), ("Down", 2)):
        assert (rendered("game.ldtk", "--level", name) == tiles[number]).all()
    assert '"A" may be Up/A or Down/A' in refusal("render", "game.ldtk", "--level", "A", "-o", "a.png")
    assert "Down/A" in refusal("render", "game.ldtk", "--level", "Dwn/A", "-o", "a.png")
    assert "give the .ldtk file" in refusal("render", "game/É.ldtkl", "-o", "a.png")
    write("scene.json", {"view": "flat", "map": "game.ldtk", "level": "Down"})
    assert (rendered("scene.json") == tiles[2]).all()
    Path("game/É.ldtkl").unlink()
    assert 'level "Down/A": the level\'s file game/É.ldtkl does not' in refusal("render", "game.ldtk", "-o", "a.png")


def test_backgrounds_are_cut_stretched_and_repeated():
    sky = colors_of(write_image("sky.png", noise(3, 3, 3)))
    fit = {"topLeftPx": [2, 0], "scale": [2, 4], "cropRect": [1, 0, 2, 2]}
    write_project([PAINT], [level([layer(PAINT)], "Fit", bgRelPath="sky.png", __bgPos=fit),
                            level([layer(PAINT)], "Again", bgRelPath="sky.png", bgPos="Repeat", bgPivotX=1,
                                  bgPivotY=0)])
    expected = solid(8, 8, BACK)
    expected[:, 2:6] = sky[:2, 1:].repeat(4, 0).repeat(2, 1)
    assert (rendered("game.ldtk", "--level", "Fit") == expected).all()
    assert (rendered("game.ldtk", "--level", "Again") == np.tile(sky, (3, 3, 1))[:8, 1:]).all()
    scanloom("map", "game.ldtk", "--level", "Fit", "-o", "fit.tmx")
    assert (rendered("fit.tmx", "--background", "#102030") == expected).all()


def test_an_aseprite_tileset_with_padding_and_a_part_of_a_column():
    shutil.copy(ROOT / "samples/art/rival/keeper.aseprite", "art.aseprite")
    scanloom("convert", "art.aseprite", "--frame", 0, "-o", "art.png")
    art = colors_of("art.png")
    placed = [{**tile(0, 0, 0), "src": [1, 8]}, {**tile(6, 0, 0), "src": [8, 15]}]
    paint = layer_def("Paint", "Tiles", grid=6)
    write_project([paint], [level([layer(paint, (2, 1), gridTiles=placed)])],
                  [tileset("art.aseprite", art.shape[1::-1], 6, padding=1, spacing=1)])
    expected = np.hstack([art[8:14, 1:7], art[15:21, 8:14]])
    assert expected.any() and (rendered("game.ldtk", "--hide-layer", "background-color") == expected).all()
    scanloom("map", "game.ldtk", "-o", "a.tmx")
    assert (rendered("a.tmx") == expected).all() and Path("a.Tiles.png").exists()


def test_shapes_show_entities_and_bare_cells():
    tiles = write_tiles()
    icon = {"tilesetUid": 1, "x": 8, "y": 0, "w": 4, "h": 4}
    things = [entity("Door", (8, 12), __pivot=[1, 1]), entity("Key", (8, 0), __tile=icon)]
    write_project([THINGS, WALLS], [level([layer(THINGS, (3, 3), entityInstances=things), layer(
        WALLS, values=[[1, 2, 0], [0] * 3, [0] * 3], autoLayerTiles=[tile(0, 0, 0)])])])
    assert (rendered("game.ldtk")[:, 4:] == BACK).all()
    shown = rendered("game.ldtk", "--show-shapes")
    assert (shown[:4, :4] == tiles[0]).all() and (shown[:4, 4:8] == (0, 0, 255, 255)).all()
    assert (shown[1:3, 9:11] == tiles[2][1:3, 1:3]).all()
    assert (shown[8:, 4:8] == (0, 255, 0, 255)).all(-1).sum() == 12


def test_a_golden_names_the_level_the_layer_and_the_cell():
    write_tiles()
    write_project([PAINT], [one_tile_level(0, "A"), one_tile_level(1, "B", (8, 0))])
    scanloom("init")
    scanloom("check", "--update")
    write_project([PAINT], [one_tile_level(0, "A"), one_tile_level(2, "B", (8, 0))])
    assert "cell (0,0), layer Paint of level B, drawn with tiles.png" in refusal("check", status=1)


def test_info_locate_and_tiles():
    write_image("tiles.png", solid(16, 8, (255, 255, 255)))
    walls = layer_def(grid=8)
    rooms = [level([layer(walls, values=[[0, 2]], autoLayerTiles=[tile(8, 0, 1, 1, grid=8)])], name, (x, 0))
             for name, x in (("A", 0), ("B", 32))]
    write_project([walls], rooms, [tileset(size=(16, 8), grid=8)])
    validate(document := result_of("info", "."), "info-result")
    assert document["files"][0]["levels"][1] == {"name": "B", "at": [32, 0], "size": [16, 8]}
    validate(found := result_of("locate", "game.ldtk", "--pixel", "41,3"), "locate-result")
    assert (found["level"], found["level_cell"], found["tiles"][0]["flags"], found["values"]) == (
        "B", [1, 0], ["horizontal"], [{"layer": "Walls", "value": 2, "name": "water"}])
    assert not result_of("locate", "game.ldtk", "--cell", "2,0")["inside"]
    assert result_of("tiles", "game.ldtk", "--level", "B", "--system", "gbc", "-o", "o")["pictures"][0]["tiles"] == 2
    scanloom("tiles", "game.ldtk", "--level", "A", "--system", "gbc", "-o", "o")
    assert sorted(path.name for path in Path("o").glob("*.json")) == ["game-A.json", "game-B.json"]


def run_rules(values, *groups, definition=None, instance=None, others=(), **of_level):
    """Returns each tile as (x, y, id, flips), in cells."""
    write_tiles(alphas=(0, 255))
    walls = layer_def(autoRuleGroups=[g if isinstance(g, dict) else group(g) for g in groups], **definition or {})
    write_project([walls, PAINT], [level([layer(walls, values=values, **instance or {}), *others], **of_level)])
    scanloom("map", "game.ldtk", "--rules", "-o", "done.ldtk", "--strict")
    return [(t["px"][0] / 4, t["px"][1] / 4, t["t"], t["f"]) for t in auto_tiles("done.ldtk")]


def test_patterns_flips_and_locks():
    left_edge = rule(1, [[0, 0, 0], [-1, 1, 0], [0, 0, 0]], [1], flipX=True)
    wet = rule(2, [[2]], [2], breakOnMatch=False)
    assert run_rules([[1, 1, 0, 1, 2]], [left_edge, wet, rule(3, [[ANY]], [3]), rule(4, [[-ANY]], [0], active=False)]) \
        == [(0, 0, 3, 0), (4, 0, 3, 0), (4, 0, 2, 0), (1, 0, 1, 1), (3, 0, 1, 0)]
    assert run_rules([[1]], [{**left_edge, "outOfBoundsValue": 0, "breakOnMatch": False}]) == [
        (0, 0, 1, 0), (0, 0, 1, 1)]


def test_a_value_off_the_grid_counts_only_near_one_on_it():
    beside_rock = rule(1, [[0, 0, 0], [1, 0, 0], [0, 0, 0]], [1], outOfBoundsValue=1)
    values = np.zeros((25, 2), int)
    values[0, 1] = 1
    assert [y for _, y, *_ in run_rules(values, [beside_rock])] == list(range(11))


def test_groups_of_values_and_of_rules():
    kinds = [{"value": value, "color": "#000000", "groupUid": uid} for value, uid in ((1, 0), (2, 3), (3, 3))]
    assert [x for x, *_ in run_rules([[1, 2, 3, 0]], [rule(1, [[4000]], [1])], definition={"intGridValues": kinds})] \
        == [1, 2]
    groups = [group([rule(n, [[1]], [n % 4], breakOnMatch=False, alpha=0.5)], 100 + n, **fields)
              for n, fields in enumerate([
                  {"isOptional": True}, {"isOptional": True}, {"active": False},
                  {"requiredBiomeValues": ["Ice", "Sand"]},
                  {"requiredBiomeValues": ["Ice", "Sand"], "biomeRequirementMode": 1}])]
    run_rules([[1]], *groups, definition={"biomeFieldUid": 50}, instance={"optionalRules": [101]},
              fieldInstances=[field("Biome", "Array<LocalEnum.B>", ["Ice"])])
    assert [(t["d"][0], t["a"]) for t in auto_tiles("done.ldtk")] == [(3, 0.5), (1, 0.5)]


def test_modulo_checkers_stamps_and_painted_cells():
    def cells(*arguments, **fields):
        return [found[:2] for found in run_rules(np.ones((2, 4), int), [rule(1, [[1]], [1], **fields)], *arguments)]
    assert cells(xModulo=3, xOffset=1, yModulo=2) == [(1, 0)]
    assert cells(xModulo=2, checker="Horizontal") == [(0, 0), (2, 0), (1, 1), (3, 1)]
    stamp = rule(1, [[1]], [[1, 3]], tileMode="Stamp", pivotX=0.5, tileYOffset=2)
    assert run_rules([[1]], [stamp]) == [(-1, 0.5, 1, 0), (1, 0.5, 3, 0)]
    assert run_rules([[1, 1]], [rule(1, [[1]], [1])], definition={"autoTilesKilledByOtherLayerUid": 11},
                     others=[layer(PAINT, (2, 1), gridTiles=[tile(0, 0, 0)])]) == [(1, 0, 1, 0)]


def editors_random(seed, x, y, count):
    def int32(value):
        return (int(value) + 2 ** 31) % 2 ** 32 - 2 ** 31
    mixed = int32(seed + 374761393 * x + 668265263 * y)
    mixed = int32(float(mixed ^ mixed >> 13) * 1274126177.0)
    return (mixed ^ mixed >> 16) % count


def test_chance_choices_and_jitter_follow_the_editors_arithmetic():
    chancy = rule(5, [[1]], [0, 1, 2], chance=0.4, tileRandomXMin=-1, tileRandomXMax=2, tileRandomYMax=3)
    assert run_rules(np.ones((9, 9), int), [chancy]) == [
        (x + (editors_random(12, x, y, 4) - 1) / 4, y + editors_random(13, x, y, 4) / 4, editors_random(12, x, y, 3), 0)
        for y in range(9) for x in range(9) if editors_random(12, x, y, 100) < 40]


def test_noise_makes_patches():
    mask = np.zeros((40, 40), bool)
    for x, y, *_ in run_rules(np.ones((40, 40), int), [rule(1, [[1]], [1], perlinActive=True, perlinScale=0.11)]):
        mask[int(y), int(x)] = True
    assert 0.3 < mask.mean() < 0.7 and (mask[:, 1:] == mask[:, :-1]).mean() > 0.8


def test_an_opaque_tile_locks_its_cell_by_the_cache_or_the_picture():
    write_image("tiles.png", np.hstack([solid(4, 4, (9, 9, 9, alpha)) for alpha in (255, 0, 255, 255)]))
    walls = layer_def(autoRuleGroups=[group([rule(n, [[1]], [n], breakOnMatch=False) for n in (1, 2, 3)])])
    for cache, ids in ((None, [2, 1]), ({"opaqueTiles": "0100"}, [1])):
        write_project([walls], [level([layer(walls, values=[[1]])])], [tileset(cachedPixelData=cache)])
        scanloom("map", "game.ldtk", "--rules", "-o", "done.ldtk")
        assert [found["t"] for found in auto_tiles("done.ldtk")] == ids


def test_a_copy_changes_only_tiles_and_paths():
    write_tiles()
    note = {**field("Note", "FilePath", "notes/a.txt"), "realEditorValues": [{"id": "V_String", "params": ["a.txt"]}]}
    write("game/A.ldtkl", one_tile_level(1, fieldInstances=[note], unheard_of={"é": 1.5}))
    write_project([PAINT], [one_tile_level(0, layerInstances=None, externalRelPath="game/A.ldtkl")])
    scanloom("map", "game.ldtk", "--rules", "-o", "far/away/b.ldtk")
    project, own = load_json("game.ldtk"), load_json("game/A.ldtkl")
    project["defs"]["tilesets"][0]["relPath"], project["levels"][0]["externalRelPath"] = "../../tiles.png", "b/A.ldtkl"
    own["fieldInstances"][0]["__value"] = "../../notes/a.txt"
    own["fieldInstances"][0]["realEditorValues"][0]["params"] = ["../../a.txt"]
    assert (load_json("far/away/b.ldtk"), load_json("far/away/b/A.ldtkl")) == (project, own)


@pytest.mark.parametrize("instance, definition, sheet, words", [
    ({"intGridCsv": [1, 1, 1]}, {}, {}, "intGridCsv has 3 values, and 2x2 cells need 4"),
    ({"intGridCsv": [1, 1, "1", 1]}, {}, {}, "cell (0,1)"),
    ({}, {}, {"path": "lost.png"}, "the tileset lost.png does not exist"),
    ({}, {}, {"path": "C:/art/tiles.png"}, "absolute Windows path; keep the file near this one, and make its path rel"),
    ({}, {"autoRuleGroups": [group([rule(8, [[2]], [4])])]}, {}, 'rule 8 names tile 4, and the tileset "Tiles" has 4'),
    ({"gridTiles": [tile(0, 0, 9)]}, {}, {}, "is taken from (36,0), where tiles.png of 16x4 has none"),
    ({"gridTiles": [{"px": [0]}]}, {}, {}, "gridTiles[0]")])
def test_faults_name_the_level_and_the_layer(instance, definition, sheet, words):
    write_tiles()
    walls = layer_def(**{"autoRuleGroups": [group([rule(1, [[1]], [1])])], **definition})
    write_project([walls], [level([layer(walls, values=[[1, 1], [1, 1]], **instance)])], [tileset(**sheet)])
    message = refusal("map", "game.ldtk", "--rules", "-o", "done.ldtk")
    assert 'game.ldtk: level "Cave", layer "Walls"' in message and words in message
    assert not Path("done.ldtk").exists()


def test_a_newer_version_and_an_undefined_value_are_warnings():
    write_tiles()
    write_project([WALLS], [level([layer(WALLS, values=[[1, 7]])])], jsonVersion="1.10.0")
    warnings = scanloom("map", "game.ldtk", "--rules", "-o", "done.ldtk").stderr
    assert "jsonVersion 1.10.0 is newer" in warnings and "cell (1,0): the layer defines no value 7" in warnings


def test_the_levels_size_decides_every_layers_cells():
    write_tiles()
    shade = layer_def("Shade", "AutoLayer", 13, autoSourceLayerDefUid=10, autoRuleGroups=[group([rule(1, [[1]], [1])])])
    write_project([shade, WALLS], [level([layer(shade), layer(WALLS, intGridCsv=[1, 0, 1])], size=(12, 4))])
    scanloom("map", "game.ldtk", "--rules", "-o", "done.ldtk")
    done = load_json("done.ldtk")["levels"][0]["layerInstances"][0]
    assert (done["__cWid"], done["__cHei"], [found["px"] for found in done["autoLayerTiles"]]) == (
        3, 1, [[0, 0], [8, 0]])


def test_init_beside_a_scene_writes_a_project_that_builds():
    write_tiles()
    write_project([PAINT], [one_tile_level(0)])
    write("scene.json", {"view": "flat", "map": "game.ldtk"})
    scanloom("init"), scanloom("build")
    assert np.array_equal(colors_of("build/shots/scene.png"), colors_of("build/shots/game.png"))
