"""No colour or index changes in silence, and palettes that differ only in padding are one."""
import re
from pathlib import Path
from struct import pack

import numpy as np
import pytest

from support import colors_of, indices_of, load_json, noise, refusal, result_of, scanloom, solid, write, write_image

BLACK, RED, BLUE, KEY = (0, 0, 0), (200, 0, 0), (0, 0, 120), (255, 0, 255)


def act(colors, transparent):
    return write("p.act", bytes(np.ravel(colors).tolist()).ljust(768, b"\0") + pack(">HH", len(colors), transparent))


def test_entry_0_is_free_when_another_is_transparent():
    act([BLACK, RED, BLUE, KEY], 3)
    write_image("a.png", [[(*BLACK, 255), (*RED, 255), (9, 9, 9, 0)]])
    scanloom("convert", "a.png", "--palette", "p.act", "--exact", "--strict", "-o", "o.png")
    assert indices_of("o.png").tolist() == [[0, 1, 3]]
    assert result_of("palette", "a.png", "--base", "p.act", "-o", "grown.act")["entries"] == 4


@pytest.mark.parametrize("pixel", [BLACK, (12, 9, 12)])
@pytest.mark.parametrize("entry", [0, 2])
def test_a_pixel_that_loses_its_only_near_entry(entry, pixel):
    act(np.roll([BLACK, RED, (255, 255, 255)], entry, axis=0), entry)
    write_image("a.png", [[(190, 0, 0), pixel]])
    warning = scanloom("convert", "a.png", "--palette", "p.act", "-o", "o.png").stderr
    assert "pixel (1,0)" in warning and f"transparent entry {entry}" in warning and "#c80000" in warning


def test_exact_says_why_an_entry_cannot_be_used():
    act([BLACK, RED, BLUE], 0)
    for color, flags, words in (BLACK, [], "transparent entry 0"), (BLUE, ["--reserve", 2], "reserved entry 2"):
        write_image("a.png", [[color]])
        assert words in refusal("convert", "a.png", "--palette", "p.act", "--exact", *flags, "-o", "o.png")


@pytest.mark.parametrize("flags", [[], ["--save-palette", "game.pal"], ["--palette", "wall.png"]])
def test_opaque_art_that_keeps_index_0_in_an_spr(flags):
    for path in "wall.png", "wall.pcx":
        write_image(path, [[1, 0]], [BLUE, RED, KEY])
    assert "pixel (1,0) has index 0" in scanloom("pcx2spr", "wall.png", "-o", "o", *flags).stderr
    scanloom("pcx2spr", "wall.pcx", "-o", "o", "--strict", *flags)
    for index in [0] if "--palette" in flags else [0, 2]:
        scanloom("pcx2spr", "wall.png", "-o", "o", "--strict", "--transparent", index, *flags)


def test_entries_kept_apart_for_cycling():
    write_image("water.png", [[1, 2]], [RED, BLUE, BLUE, BLACK, BLACK])
    write_image("fire.png", [[KEY]])
    assert "water.png: its entries 1 and 2" in scanloom("palette", "water.png", "fire.png", "-o", "a.act").stderr
    assert "entries 1 and 2" in scanloom("convert", "water.png", "--palette", "a.act", "-o", "o.png").stderr
    scanloom("palette", "water.png", "fire.png", "--base", "water.png", "-o", "b.act", "--strict")
    scanloom("convert", "water.png", "--palette", "b.act", "-o", "o.png", "--strict")
    assert indices_of("o.png").tolist() == [[1, 2]]
    scanloom("palette", write("padded.pal", bytes([1, 2, 3]).ljust(768, b"\0")), "fire.png", "-o", "c.act", "--strict")


def test_a_key_that_two_entries_have():
    write_image("a.pcx", [[1, 0, 2, 3]], [RED, KEY, BLUE, KEY])
    key = ["--transparent", "#ff00ff"]
    for name in "o.png", "o.gif", "o.tga":
        scanloom("convert", "a.pcx", "-o", name, *key)
        assert result_of("info", name)["files"][0]["colors"] == 2
    for flags in [], ["--palette", "a.pcx"]:
        scanloom("pcx2spr", "a.pcx", "-o", "o.spr", *key, *flags)
        assert [index == 0 for index in Path("o.spr").read_bytes()[2:]] == [True, False, False, True]
    scanloom("convert", "a.pcx", "-o", "o.h", *key)
    assert re.search(r"o_transparent = 1 .*\{\s+1,\s+0,\s+2,\s+1,\s+\}", Path("o.h").read_text(), re.S)
    scanloom("atlas", "a.pcx", "-o", "sheet.png", "--trim", *key)
    assert load_json("sheet.json")["frames"]["a"]["frame"]["w"] == 2
    scanloom("template", "a.pcx", "-o", "template.png", *key)
    scanloom("tileset", "template.png", "-o", "set.json", "--frames", "tiles")
    assert colors_of("tiles/template1.png")[0, :, 3].tolist() == [0, 255, 255, 0]
    assert "only the first" in scanloom("palette", "a.pcx", "-o", "o.act", *key).stderr


def test_padding_is_no_difference():
    scanloom("palette", write("short.hex", "ff0000\n00ff00\n"), "-o", "long.pal")
    scanloom("diff", "short.hex", "long.pal")
    assert "was 3 and is 256" in refusal("diff", write("other.hex", "ff0000\n000000\n000000\n"),
                                         write("b.pal", bytes([63] * 768)), status=1)


@pytest.mark.parametrize("colors, options, words", [
    ([BLACK, RED, BLUE], {}, "no index is transparent in it, and index 2 in the other"),
    ([BLACK, KEY, BLUE], {"transparency": 2}, "entry 1 is #ff00ff, not #c80000"),
    ([BLACK, RED, BLUE, KEY], {"transparency": 2}, "it has 4 entries, not 3")])
def test_what_differs_between_palettes_is_said(colors, options, words):
    write_image("art/a.png", [[1, 2]], [BLACK, RED, BLUE], transparency=2)
    write_image("art/b.png", [[1, 1]], colors, **options)
    assert words in refusal("pcx2spr", "art", "-o", "o", "--save-palette", "o/game.pal")


def test_a_gpl_with_alpha_is_a_warning():
    assert "GIMP" in scanloom("palette", act([BLACK, KEY], 1), "-o", "a.gpl").stderr
    scanloom("palette", act([KEY, BLACK], 0), "-o", "a.gpl", "--strict")


@pytest.mark.parametrize("first", [b"\0\0", b"{a", b";a", b"\xff\xfe"])
@pytest.mark.parametrize("count", [16, 64])
def test_short_raw_palettes(count, first):
    content = first + (noise(3 * count - 2) | 64).tobytes()
    scanloom("palette", write("nes.pal", content), "-o", "o.hex")
    assert "".join(Path("o.hex").read_text().split()) == content.hex()


def test_text_is_no_short_raw_palette():
    assert "this is text" in refusal("palette", write("a.pal", "255 0 0\n0 0 255 0\n"), "-o", "o.hex")


@pytest.mark.parametrize("arguments, flag", [
    ("atlas a.png -o o.png", "--palette p.hex"), ("render a.png -o o.png", "--palette p.hex"),
    ("template a.png -o o.png", "--palette p.hex"), ("diff a.png a.png", "--palette p.hex"),
    ("convert a.png -o o.png", "--source-palette p.hex"), ("palette a.png -o o.gpl", "--source-palette p.hex"),
    ("palette a.png -o o.gpl", "--pal-bits 8"), ("convert a.png -o o.png", "--quality 50"),
    ("convert a.png -o o.bmp", "--compression small"), ("pcx2spr a.png -o o", "--transparent #ff00ff")])
def test_a_flag_that_applies_to_no_input_is_a_warning(arguments, flag):
    write_image("a.png", solid(4, 4, RED))
    write("p.hex", "000000\nc80000\n")
    scanloom(*arguments.split(), *flag.split(), "--strict", status=3)
    assert not list(Path().glob("o*"))
    assert f"{flag.split()[0]} changes nothing" in scanloom(*arguments.split(), *flag.split()).stderr


def test_a_flag_stays_in_use_while_its_input_is_up_to_date():
    write("art/b.spr", bytes([1, 1, 1]))
    step = {"tool": "convert", "inputs": ["art"], "output": "$out/png", "to": "png",
            "source-palette": write("p.hex", "000000\nc80000\n")}
    write("scanloom.json", {"steps": [step]})
    for color in RED, BLUE:
        write_image("art/a.png", solid(4, 4, color))
        assert scanloom("build").stderr == ""
    Path("art/b.spr").unlink()
    for _ in range(2):
        assert "steps[0]: --source-palette changes nothing" in scanloom("build").stderr
    assert "error: scanloom.json: steps[0]: --source-palette changes nothing" in refusal("build", "--strict")


def test_a_format_that_cannot_mark_the_transparent_entry():
    assert "entry 1 is transparent" in scanloom("palette", act([BLACK, KEY], 1), "-o", "a.hex").stderr
    scanloom("palette", act([KEY, BLACK], 0), "-o", "a.hex", "--strict")
