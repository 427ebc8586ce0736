"""`diff` on files that are not pictures."""
import copy
import json
from pathlib import Path

import pytest

from support import ROOT, WINDOWS, refusal, result_of, scanloom, solid, tree, write, write_image
from tiled_maps import FLIP_X, object_layer, tile_layer, tileset, write_map


def findings(before, after, extension):
    return findings_of(write(f"a{extension}", before), write(f"b{extension}", after))


def findings_of(*paths):
    document = json.loads(scanloom("diff", *paths, "--json", status=None).stdout)
    found = document["results"][0].get("findings", [])
    assert document["status"] == bool(found)
    return found


@pytest.mark.parametrize("before, after, expected", [
    ('{"a": 1, "b": [2.0]}', '\ufeff{"b": [2],\r\n"a": 1.0} // the same', []),
    ({"frames": {"walk1": {"anchor": {"y": 1}}}}, {"frames": {"walk1": {"anchor": {"y": 0.5}}}},
     ["frames.walk1.anchor.y was 1 and is 0.5"]),
    ({"at": [1, 2], "old": 0}, {"at": [1, 3], "new": "x"},
     ["at was [1, 2] and is [1, 3]", 'new was added: "x"', "old was removed: 0"]),
    ({"l": [1, 2, 3, 4, 5]}, {"l": [1, 9, 2, 3, 4, 6]}, ["l[1] was added: 9", "l[5] was 5 and is 6"]),
    ({"n": 2 ** 60}, {"n": 2 ** 60 + 1}, [f"n was {2 ** 60} and is {2 ** 60 + 1}"]),
    ({"n": 1}, {"n": "1"}, ['n was 1 and is "1"'])])
def test_json_by_value(before, after, expected):
    assert findings(before, after, ".json") == expected


def test_a_flood_of_one_kind_hides_no_other():
    before = {"frames": [{"frame": {"x": n}, "anchor": {"x": 0}} for n in range(500)]}
    after = {"frames": [{"frame": {"x": n + 1}, "anchor": {"x": n // 499}} for n in range(500)]}
    assert findings(before, after, ".json")[-2:] == ["frames[499].anchor.x was 0 and is 1", "and 494 more differences"]


@pytest.mark.parametrize("after, expected", [
    ("one\r\ntwo\r\nthree", []), ("one\nTwo\nthree\n", ['line 2 was "two" and is "Two"']),
    ("one\nthree\n", ['line 2 was removed: "two"']), ("zero\none\ntwo\nthree\n", ['line 1 was added: "zero"'])])
def test_text_by_line(after, expected):
    assert findings("one\ntwo\nthree\n", after, ".h") == expected


def test_the_rest_by_byte_even_when_it_looks_like_text():
    assert findings(bytes(500), bytes(412) + b"\7" + bytes(88), ".glb") == [
        "byte 412 was 0x00 and is 0x07", "it had 500 bytes and has 501"]
    for extension in ".bin", ".rgb565", ".r16":
        assert findings(b"ab\ncd\nef", b"ab\rcd\nef", extension) == ["byte 2 was 0x0a and is 0x0d"]


def kind(number, name, solid):
    return {"id": number, "type": name, "properties": [{"name": "solid", "type": "bool", "value": solid}]}


THINGS = [{"name": "door", "x": 8, "y": 8}, {"type": "tree", "gid": 1, "x": 4, "y": 4},
          {"name": "pond", "polygon": [{"x": 0, "y": 0}, {"x": 5, "y": 1}]}]
KINDS = [kind(0, "sand", False), kind(1, "water", True), kind(2, "sand", True)]


def level(path, cells=(1, 2), things=THINGS, kinds=KINDS, first=1, **look):
    things = [{**thing, "gid": thing["gid"] + first - 1} if "gid" in thing else thing for thing in things]
    return write_map([tile_layer([[cell and cell + first - 1 for cell in cells]], **look), object_layer(things)],
                     path=path, tilesets=[tileset(tiles=kinds, firstgid=first)])


@pytest.mark.parametrize("change, expected", [
    ({"cells": (2, 0)}, ["cell (0,0) of layer ground was sand and is water",
                         "cell (1,0) of layer ground was water and is empty"]),
    ({"cells": (3, 2 | FLIP_X)}, ["cell (0,0) of layer ground, sand: solid was false and is true",
                                  "cell (1,0) of layer ground was water and is water flipped in x"]),
    ({"cells": (1, 1), "first": 9}, ["cell (1,0) of layer ground was water and is sand"]),
    ({"kinds": [kind(0, "sand", True), *KINDS[1:]]},
     ["tile 0 (sand) of tileset tiles: properties.solid was false and is true"]),
    ({"things": [{**THINGS[0], "x": 24}, *THINGS[1:]]}, ["object door moved by (16,0)"]),
    ({"things": [{"type": "rock", "x": 1}, *THINGS]}, ["object 1 (rock) at (1,0) was added to layer things"]),
    ({"things": THINGS[1:]}, ["object door at (8,8) was removed from layer things"]),
    ({"visible": False}, ["layer ground: visible was true and is false"]),
    ({"name": "floor"}, ["layer floor was added", "layer ground was removed"])])
def test_maps_by_cell_object_and_property(change, expected):
    assert findings_of(level("a.tmj"), level("b.tmj", **change)) == expected


def test_what_a_map_says_beyond_that_is_compared_too():
    things = copy.deepcopy(THINGS)
    things[2]["polygon"][1]["y"] = 2
    assert findings_of(level("a.tmj"), level("b.tmj", things=things)) == [
        "layers[1].objects[2].polygon[1].y was 1 and is 2"]
    text = (ROOT / "tests/fixtures/tiled/layers.tmx").read_text()
    assert findings(text, text.replace(">\n", ">\n  ").replace("\n", "\r\n"), ".tmx") == []
    assert findings(text, text.replace("<map ", '<map parallaxoriginx="3" '), ".tmx") == [
        "parallaxoriginx was added: 3"]


def test_a_damaged_document_is_an_error():
    for name, content in ("a.json", "{"), ("a.tmx", "<map"):
        assert name in refusal("diff", write(name, content), name)


def test_folders_with_all_files_and_only_some():
    for side, level_of_grey in ("golden", 1), ("actual", 2):
        write_image(f"{side}/shots/a.png", solid(2, 2, [level_of_grey] * 3))
        write(f"{side}/it's [new].json", {"a": level_of_grey})
    assert [each["name"] for each in result_of("diff", "golden", "actual", status=1)["results"]] == ["shots/a.png"]
    message = refusal("diff", "golden", "actual", "--all-files", "--report", "actual/r.html", status=1)
    quoted = '"it\'s [new].json"' if WINDOWS else "'it'\\''s [new].json'"
    assert f"scanloom diff golden actual --all-files --update --only {quoted}" in message
    Path("actual/r.html").unlink()
    scanloom("diff", "golden", "actual", "--all-files", "--update", "--only", "it's [new].json")
    assert [name for name, content in tree("golden").items() if content != tree("actual")[name]] == ["shots/a.png"]
    for glob in "shots", "SHOTS/*.png", "**/a.png", "actual/shots/a.png", "shots\\a.png":
        scanloom("diff", "golden", "actual", "--only", glob, status=1)
    assert '"shots/a.png"' in refusal("diff", "golden", "actual", "--only", "a.png")
