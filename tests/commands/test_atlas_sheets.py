"""`atlas` on sheets that exist already, and the names, repeats and anchors that engines get."""
import struct

import numpy as np
import pytest
from PIL import PngImagePlugin

from image_files import ase_cel, ase_layer, ase_tags, aseprite
from support import colors_of, load_json, noise, refusal, result_of, scanloom, validate, write, write_image


def packed(*arguments):
    scanloom("atlas", *arguments, "-o", "out/sheet.png", "--strict")
    sheet = load_json("out/sheet.json")
    validate(sheet, "atlas")
    return sheet


def write_tagged(name, *tags):
    frames = [[ase_cel(0, [[(number, 0, 0, 255)]])] for number in range(3)]
    return write(name, aseprite((1, 1), 32, [ase_layer("art"), ase_tags(*tags), *frames[0]], *frames[1:]))


def entry(x, size=(1, 1), art=None, at=(0, 0), source=None):
    return {"frame": dict(zip("xywh", (x, 0, *size))), "spriteSourceSize": dict(zip("xywh", (*at, *(art or size)))),
            "sourceSize": dict(zip("wh", source or art or size))}


def write_export(frames, version="1.3.15", **meta):
    return write("export.json", {"frames": frames, "meta": {
        "app": "https://www.aseprite.org/", "version": version, "image": "export.png", **meta}})


def test_a_grid_is_cut_and_its_runs_are_named():
    pixels = noise(4, 6, 3)
    write_image("hero.png", pixels)
    sheet = packed("hero.png", "--grid", "2x2", "--animation", "walk=3-5", "--animation", "back=1-0", "--animation",
                   "stand=2", "--anchor", "none")
    assert {name: sheet["animations"][name] for name in ("walk", "back", "stand")} == {
        "walk": ["hero4", "hero5", "hero6"], "back": ["hero2", "hero1"], "stand": ["hero3"]}
    assert not any("anchor" in frame for frame in sheet["frames"].values())
    scanloom("convert", "out/sheet.json", "--to", "png", "-o", "cells")
    assert np.array_equal(colors_of("cells/hero5.png")[..., :3], pixels[2:, 2:4])


@pytest.mark.parametrize("runs, status, cause", [
    (["walk=3-6"], 3, "names frame 6, and there are 6 frames"), (["walk"], 2, "walk=4-7"), (["=1-2"], 2, "walk=4-7"),
    (["walk=-1"], 2, "walk=4-7"), (["a=0-1,b=2-3"], 2, "walk=4-7"), (["a=0-1", "a=2-3"], 2, "given twice")])
def test_a_bad_run_is_refused(runs, status, cause):
    write_image("hero.png", noise(4, 6, 3))
    flags = [f"--animation={run}" for run in runs]
    assert cause in refusal("atlas", "hero.png", "--grid", "2x2", *flags, "-o", "sheet.png", status=status)


@pytest.mark.parametrize("direction, repeat, order", [
    (0, 3, "123"), (2, 0, "1232"), (2, 1, "123"), (2, 2, "12321"), (3, 3, "3212321"), (2, 999, "1232")])
def test_repeats_reach_the_json_and_come_back(direction, repeat, order):
    tag = {"name": "hit", "from": 0, "to": 2, "direction": ["forward", "", "pingpong", "pingpong_reverse"][direction],
           **({"repeat": str(repeat)} if repeat else {})}
    first = packed(write_tagged("a.ase", ("hit", 0, 2, direction, repeat)))
    scanloom("atlas", "out/sheet.json", "-o", "again.png")
    for sheet in first, load_json("again.json"):
        assert sheet["animations"]["hit"] == [f"a{number}" for number in order] and tag in sheet["meta"]["frameTags"]


def test_a_second_character_renames_no_animation_in_silence():
    player, enemy = (write_tagged(f"{name}.ase", ("idle", 0, 1, 0)) for name in ("player", "enemy"))
    assert "idle" in packed(player)["animations"]
    warning = scanloom("atlas", player, enemy, "-o", "both.png").stderr
    assert "player/idle" in warning and "--full-names" in warning
    for inputs in [player], [player, enemy]:
        assert packed(*inputs, "--full-names")["animations"]["player/idle"] == ["player1", "player2"]


def test_only_an_animation_that_spans_pages_is_a_warning():
    for number in range(1, 4):
        write_image(f"art/boom{number}.png", noise(8, 8, 3, seed=number))
        write_image(f"art/fizz{number}.png", noise(8, 8, 3, seed=number + 5))
    packed("art", "--max-size", 17)
    assert "on several: boom, fizz;" in scanloom("atlas", "art", "--max-size", 16, "-o", "sheet.png").stderr


def test_inner_padding_is_left_out():
    art = noise(3, 4, 4)
    write_image("export.png", np.pad(art, ((2, 2), (2, 2), (0, 0))))
    write_export({"whole": entry(0, (8, 7), (4, 3)), "trimmed": entry(0, (8, 7), (4, 3), (6, 7), (10, 10))})
    scanloom("convert", "export.json", "--to", "png", "-o", "out")
    assert np.array_equal(colors_of("out/whole.png"), art) and np.array_equal(colors_of("out/trimmed.png")[7:, 6:], art)


@pytest.mark.parametrize("key, version, last, expected", [
    ("hero {}.aseprite", "1.3.15", 4, [[0], [1, 2]]), ("{}", "1.3.15", 4, [[0], [1, 2]]),
    ("hero {}.aseprite", "1.2.30", 2, [[0, 1], [2]])], ids=["default", "numbers", "tags renumbered"])
def test_tags_count_the_frames_that_ignore_empty_left_out(key, version, last, expected):
    write_image("export.png", noise(1, 3, 3))
    write_export({key.format(number): entry(x) for x, number in enumerate([0, 2, 3])}, version,
                 frameTags=[{"name": "a", "from": 0, "to": 1}, {"name": "b", "from": 2, "to": last}])
    result = result_of("info", "export.json")
    assert [tag["frames"] for tag in result["files"][0]["animations"]] == expected
    assert len(result["warnings"]) == (2 if last == 4 else 0)


@pytest.mark.parametrize("keys, first, last, expected, warning", [
    ("1 2 3", 0, 1, [0, 1], None), ("1 2 3", 1, 2, [1, 2], "count from 1"), ("1 2 3", 2, 3, [1, 2], "count from 0"),
    ("idle_0 hit_2 hit_3", 2, 3, [1, 2], None)])
def test_keys_that_may_count_from_0_or_1_are_a_warning(keys, first, last, expected, warning):
    write_image("export.png", noise(1, 3, 3))
    write_export({key: entry(x) for x, key in enumerate(keys.split())},
                 frameTags=[{"name": "a", "from": first, "to": last}])
    result = result_of("info", "export.json")
    assert result["files"][0]["animations"][0]["frames"] == expected
    assert warning in result["warnings"][0] if warning else result["warnings"] == []


def test_each_layer_of_a_split_export_has_the_tags():
    write_image("export.png", noise(1, 4, 3))
    keys = [f"hero ({layer}) {number}.aseprite" for layer in ("body", "hat") for number in (0, 1)]
    write_export({key: entry(x) for x, key in enumerate(keys)}, frameTags=[{"name": "nod", "from": 0, "to": 1}])
    assert {tag["name"]: tag["frames"] for tag in result_of("info", "export.json")["files"][0]["animations"]} == {
        "nod": [0, 1], "body/nod": [0, 1], "hat/nod": [2, 3]}


@pytest.mark.parametrize("given", ["scale9Borders", "borders"])
def test_a_nine_patch_reaches_both_engines(given):
    both = {"scale9Borders": dict(x=1, y=2, w=3, h=1), "borders": dict(left=1, top=2, right=4, bottom=1)}
    write_image("export.png", noise(4, 8, 3))
    write_export({"panel": {**entry(0, (8, 4)), given: both[given]}, "flat": entry(0, (8, 4))})
    frames = packed("export.json")["frames"]
    assert both.items() <= frames["panel"].items() and "borders" not in frames["flat"]


def test_a_slice_pivot_and_the_scale_survive_repacking():
    write_image("export.png", noise(4, 4, 3))
    keys = [{"frame": 0, "bounds": dict(x=1, y=1, w=2, h=2), "pivot": dict(x=1, y=2)}]
    sheet = packed(write_export({"a": entry(0, (4, 4))}, scale="0.5", slices=[{"name": "feet", "keys": keys}]))
    assert sheet["frames"]["a"]["anchor"] == {"x": .5, "y": .75} and sheet["meta"]["scale"] == "0.5"
    assert "meta.scale of 0.5" in scanloom("atlas", "export.json", "export.png", "-o", "mixed.png").stderr


def test_phasers_textures_form_has_all_its_pages():
    pages = [noise(1, 1, 3, seed=seed) for seed in (1, 2)]
    for number, pixels in enumerate(pages):
        write_image(f"page{number}.png", pixels)
    write("multi.json", {"meta": {}, "textures": [
        {"image": f"page{n}.png", "scale": 1, "frames": [{"filename": f"f{n}.png", **entry(0)}]} for n in (0, 1)]})
    scanloom("convert", "multi.json", "--to", "png", "-o", "out")
    assert all(np.array_equal(colors_of(f"out/f{n}.png")[..., :3], pages[n]) for n in (0, 1))


def test_a_grab_chunk_is_an_anchor():
    chunks = PngImagePlugin.PngInfo()
    chunks.add(b"grAb", struct.pack(">2i", -2, 6))
    write_image("imp.png", noise(8, 4, 3), pnginfo=chunks)
    assert packed("imp.png")["frames"]["imp"]["anchor"] == {"x": -.5, "y": .75}
