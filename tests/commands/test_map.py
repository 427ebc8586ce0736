"""`map`: between Tiled's forms, from LDtk to Tiled, and to arrays."""
import base64
import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

import ldtk_projects as ldtk
from support import ROOT, load_json, refusal, scanloom, tree, write
from tiled_maps import FLIP_X, object_layer, rasterized, rendered, tile_layer, write_map, write_tiles

EVERYTHING = ROOT / "tests/fixtures/tiled/everything.tmx"


def as_tiled_sees(path):
    subprocess.run(["tiled", "--embed-tilesets", "--export-map", "json", path, "seen.json"], check=True,
                   capture_output=True, env={**os.environ, "QT_QPA_PLATFORM": "offscreen"})
    storage = ("compression", "encoding", "data")
    return json.loads(Path("seen.json").read_text(),
                      object_pairs_hook=lambda pairs: {key: value for key, value in pairs if key not in storage})


def write_everything():
    write_tiles()
    write("coin.tx", '<template><tileset firstgid="1" source="set.tsx"/><object name="coin" gid="2" width="4" '
          'height="4"><properties><property name="sound" type="file" value="coin.wav"/></properties></object>'
          '</template>')
    write("set.tsx", '<tileset name="set" tilewidth="4" tileheight="4" tilecount="4" columns="4">'
          '<image source="tiles.png" width="16" height="4"/><tile id="0" type="wall"/></tileset>')
    return write("m.tmx", EVERYTHING.read_bytes())


def test_tiled_sees_the_same_map_after_a_round_trip():
    scanloom("map", write_everything(), "-o", "a/m.tmj", "--strict")
    scanloom("map", "a/m.tmj", "-o", "b/c/m.tmx", "--strict")
    expected = as_tiled_sees("m.tmx")
    assert as_tiled_sees("b/c/m.tmx") == expected
    del expected["tilesets"][1]["tiles"][0]["objectgroup"]["id"]  # Tiled does not read this from JSON.
    assert as_tiled_sees("a/m.tmj") == expected
    scanloom("map", "b/c/m.tmx", "-o", "d/m.tmj")
    assert load_json("d/m.tmj") == load_json("a/m.tmj")


def test_what_is_newer_than_debians_tiled_survives_too():
    write("m.tmx", """<map orientation="orthogonal" width="1" height="1" tilewidth="4" tileheight="4"
      class="007" new="5">
      <properties><property name="l" type="list"><item type="file" value="a.png"/><item type="float" value="2"/>
      </property><property name="c" type="class" propertytype="Door">
      <properties><property name="f" type="file" value="b.png"/></properties>
      </property><property name="web" type="file" value="https://example.org/a"/></properties>
      <objectgroup name="o" mode="add"><object id="1" width="2" height="1" opacity="0.5"><capsule/></object>
      </objectgroup></map>""")
    scanloom("map", "m.tmx", "-o", "a/m.tmj"), scanloom("map", "a/m.tmj", "-o", "b/c/m.tmx")
    scanloom("map", "b/c/m.tmx", "-o", "d/m.tmj")
    again = load_json("d/m.tmj")
    listed, door, web = again["properties"]
    assert listed["value"] == [{"type": "file", "value": "../a.png"}, {"type": "float", "value": 2}]
    assert (door["propertytype"], door["value"], web["value"]) == ("Door", {"f": "../b.png"}, "https://example.org/a")
    assert (again["class"], again["new"], again["layers"][0]["mode"]) == ("007", 5, "add")
    assert again["layers"][0]["objects"][0].items() >= {"capsule": True, "opacity": 0.5}.items()


def test_old_terrains_become_the_wang_set_that_tiled_makes_of_them():
    write_tiles()
    write("m.tmx", """<map orientation="orthogonal" width="1" height="1" tilewidth="4" tileheight="4">
      <tileset firstgid="1" name="t" tilewidth="4" tileheight="4"><image source="tiles.png"/>
      <terraintypes><terrain name="a" tile="0"/><terrain name="b" tile="1"/></terraintypes>
      <tile id="2" terrain="0,,1,1"/></tileset></map>""")
    scanloom("map", "m.tmx", "-o", "m.tmj")
    assert as_tiled_sees("m.tmj")["tilesets"] == as_tiled_sees("m.tmx")["tilesets"]


def test_embedding_and_detaching_leave_a_map_that_stands_alone():
    scanloom("map", write_everything(), "-o", "a/m.json", "--embed-tilesets", "--detach-templates")
    expected = rendered("m.tmx")
    Path("set.tsx").unlink(), Path("coin.tx").unlink()
    assert np.array_equal(rendered("a/m.json"), expected) and len(load_json("a/m.json")["tilesets"]) == 2
    assert "../coin.wav" in Path("a/m.json").read_text()


def test_an_embedded_picture_is_saved_beside_the_map():
    tiles = write_tiles()
    write("m.tmx", f"""<map orientation="orthogonal" width="1" height="1" tilewidth="4" tileheight="4">
      <imagelayer name="a/b"><image format="png"><data encoding="base64">
      {base64.b64encode(Path("tiles.png").read_bytes()).decode()}</data></image></imagelayer></map>""")
    scanloom("map", "m.tmx", "--to", "tmj", "-o", "out")
    assert list(tree("out")) == ["m.a_b.png", "m.tmj"] and np.array_equal(rendered("out/m.tmj"), np.hstack(tiles))


def test_a_part_that_cannot_be_read_stops_a_copy_and_no_picture():
    write("m.tmx", Path(write_everything()).read_text().replace("0,0 4,1.5", "0,0 4"))
    rendered("m.tmx")
    assert 'layer "things", line' in refusal("map", "m.tmx", "-o", "m.tmj")


def write_level():
    write_tiles(alphas=(0, 255))
    things, walls = ldtk.layer_def("Things", "Entities", 12), ldtk.layer_def(parallaxFactorX=0.25)
    fine = ldtk.layer_def("Fine", uid=13, grid=2, tilesetDefUid=None)
    tiles = [ldtk.tile(*place) for place in ((0, 0, 0), (4, 0, 1, 1), (0, 0, 2), (1, 2, 3), (4, 4, 0), (0, 4, 1))]
    fields = [ldtk.field("to", "EntityRef", {"entityIid": "Key-0-0"}), ldtk.field("unset", "Int", None),
              ldtk.field("tint", "Color", "#FF8000"), ldtk.field("speeds", "Array<Float>", [1, 2.5])]
    entities = [ldtk.entity("Key", (0, 0)), ldtk.entity("Door", (6, 8), __pivot=[0.5, 1], fieldInstances=fields)]
    return ldtk.write_project([things, walls, fine], [ldtk.level([
        ldtk.layer(things, entityInstances=entities), ldtk.layer(walls, values=[[1, 0], [2, 1]], autoLayerTiles=tiles),
        ldtk.layer(fine, values=np.eye(4, dtype=int))])])


def test_a_level_becomes_a_map_that_tiled_draws_alike():
    scanloom("map", write_level(), "-o", "out/a.tmj", "--strict")
    assert np.array_equal(rasterized("out/a.tmj", "--hide-layer", "Things"),
                          rendered("game.ldtk", "--hide-layer", "background-color"))
    made = load_json("out/a.tmj")
    layers = {layer["name"]: layer for layer in made["layers"]}
    assert list(layers) == ["Fine_values", "Walls_values", "Walls", "Walls-2", "Walls-3", "Walls-4", "Things"]
    assert (made["tilewidth"], made["backgroundcolor"], layers["Walls"]["parallaxx"]) == (2, "#102030", 0.75)
    door = layers["Things"]["objects"][1]
    assert (door["type"], door["x"], door["y"]) == ("Door", 4, 4)
    assert [(p["type"], p["value"]) for p in door["properties"][:3]] == [
        ("object", 1), ("color", "#ffff8000"), ("list", [{"type": "float", "value": v} for v in (1, 2.5)])]


def test_several_levels_need_a_folder_and_become_a_world():
    write_tiles()
    paint = ldtk.layer_def("Paint", "Tiles", autoRuleGroups=[ldtk.group([])])
    ldtk.write_project([paint], [ldtk.level([ldtk.layer(paint, (1, 1), gridTiles=[ldtk.tile(0, 0, n)])], f"L{n}",
                                            (9 * n, -n)) for n in range(2)])
    assert "2 levels (L0, L1), and -o names one file" in refusal("map", "game.ldtk", "-o", "a.tmx")
    assert "cannot hold the auto-layer rules of Paint" in scanloom("map", "game.ldtk", "-o", "out").stderr
    assert list(tree("out")) == ["game.world", "game/L0.tmx", "game/L1.tmx"]
    assert np.array_equal(rasterized("out/game.world"), rendered("game.ldtk"))
    scanloom("map", "game.ldtk", "--rules", "-o", "ruled", "--strict")
    assert "--level changes nothing" in scanloom("map", "game.ldtk", "--level", "L0", "-o", "one.ldtk").stderr


def test_arrays_of_a_level():
    warnings = scanloom("map", write_level(), "--to", "csv", "-o", "out").stderr
    assert "no place for 1 tile off the grid" in warnings and 'leave out the objects of layer "Things"' in warnings
    assert {name: text.decode() for name, text in tree("out").items()} == {
        "game.Fine.csv": "1,0,0,0\n0,1,0,0\n0,0,1,0\n0,0,0,1\n", "game.Walls.csv": "1,0\n2,1\n",
        "game.Walls_tiles.csv": f"1,{2 | FLIP_X}\n2,1\n", "game.Walls_tiles-2.csv": "3,0\n0,0\n"}


def test_binary_cells_fit_or_are_refused():
    write_tiles()
    write_map([tile_layer([[1, 4]], "a:b"), tile_layer([[0, 2]], "A:B")])
    scanloom("map", "map.tmj", "--to", "bin", "--cell-bits", 16, "-o", "out", "--strict")
    assert tree("out") == {"map.A_B-2.bin": b"\0\0\2\0", "map.a_b.bin": b"\1\0\4\0"}
    write_map([tile_layer([[1, 2 | FLIP_X]])])
    assert 'layer "ground", cell (1,0): 2147483650, which is tile 2 flipped, does not fit in 8 bits' in refusal(
        "map", "map.tmj", "-o", "m.bin", "--cell-bits", 8)


@pytest.mark.parametrize("compiler", ["gcc -std=c89 -pedantic", "g++ -x c++"])
def test_c_compiles_and_holds_cells_objects_and_properties(compiler):
    write_tiles()
    words = 'é "*/ ??/ \\\n'
    door = {"name": words, "x": 1.5, "y": 2, "polygon": [{"x": 0, "y": 0}, {"x": 3, "y": 4}],
            "properties": [{"name": "keys", "type": "list", "value": [{"type": "int", "value": 7}]}]}
    write_map([tile_layer([[1, 4]], "tiles"), object_layer([door], "tiles", offsetx=10)], path="1 a.tmj",
              properties=[{"name": "dark", "type": "bool", "value": True}])
    scanloom("map", "1 a.tmj", "-o", "out/m.c", "--cell-bits", 8, "--strict")
    write("main.c", """#include <stdio.h>
#include "out/m.h"
int main(void) { const scanloom_object *o = &m_tiles_3[m_tiles_3_count - 1];
  printf("%d %d %d %g %g %d %s", m_tiles_2[1], m_tiles_2_columns, m_properties[0].kind == SCANLOOM_BOOL, o->x,
         o->points[3], (int)o->properties[0].members[0].integer, o->name); return 0; }
""")
    subprocess.run([*compiler.split(), "-Wall", "-Wextra", "-Werror", "main.c", *Path("out").glob("*.c")], check=True)
    assert subprocess.check_output(Path("a.out").absolute(), text=True) == "4 2 1 11.5 4 7 " + words


@pytest.mark.parametrize("flags, status, words", [
    ("-o a.png", 2, "cannot write .png"), ("-o a.tmx --to csv", 2, "disagrees"), ("-o a.ldtk", 3, "only an LDtk"),
    ("-o a.tmx --cell-bits 8", 2, "for csv, bin and c"), ("-o a.csv --embed-tilesets", 2, "for tmx and tmj"),
    ("-o a.tmx --level x", 3, "this is one map"), ("-o a.tmx --rules", 0, "no input is an LDtk project"),
    ("-o map.tmj", 3, "map.tmj")])
def test_slips(flags, status, words):
    write_tiles()
    before = Path(write_map([tile_layer([[1]])])).read_bytes()
    assert words in refusal("map", "map.tmj", *flags.split(), status=status)
    assert Path("map.tmj").read_bytes() == before
