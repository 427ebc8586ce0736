"""`palette`: the nine formats, shared palettes and the quantiser."""
import re
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from support import (ROOT, colors_of, indices_of, load_json, noise, refusal, result_of, scanloom, validate, write,
                     write_image)

FIXTURES = ROOT / "tests/fixtures/palette"
OPAQUE = ["#ff00ff", "#000000", "#3061a2", "#ffffff", "#3061a2", "#e34545"]
WITH_ALPHA = ["#ff00ff00", *OPAQUE[1:5], "#e3454580"]
PADDING = ["#000000"] * 250
STORED = {
    "vga.pal": ("vga", OPAQUE + PADDING),
    "jasc.pal": ("jasc", OPAQUE),
    "riff.pal": ("riff", OPAQUE),
    "gimp.gpl": ("gpl", WITH_ALPHA),
    "photoshop.act": ("act", ["#ff00ff00", *OPAQUE[1:]]),
    "lines.hex": ("hex", OPAQUE),
    "paintnet.txt": ("paintnet", WITH_ALPHA),
    "swatch.png": ("png", WITH_ALPHA),
    "colors.json": ("json", WITH_ALPHA),
}


def entries(*arguments):
    scanloom("palette", *arguments, "-o", "entries.json")
    return load_json("entries.json")["colors"]


def names(colors):
    return ["#%02x%02x%02x" % tuple(color[:3]) for color in colors]


def strip(path, colors):
    """Two rows, so that it is art and no row of swatches."""
    return write_image(path, [colors, colors[::-1]])


def smooth(side, seed=1):
    coarse = Image.fromarray(noise(8, 8, 3, seed=seed))
    return np.array(coarse.resize((side, side), Image.BICUBIC))


@pytest.mark.parametrize("name", STORED)
def test_stored_files_are_read_by_their_content(name):
    assert entries(FIXTURES / name) == STORED[name][1]
    assert entries(write("misnamed.pal", (FIXTURES / name).read_bytes())) == STORED[name][1]


@pytest.mark.parametrize("name", STORED)
def test_each_format_is_written_as_it_was_stored(name):
    scanloom("palette", FIXTURES / "colors.json", "--format", STORED[name][0], "-o", name)
    if name == "swatch.png":
        assert np.array_equal(indices_of(name), indices_of(FIXTURES / name))
        assert entries(name) == WITH_ALPHA
    else:
        assert Path(name).read_bytes() == (FIXTURES / name).read_bytes()


def test_raw_palettes_have_six_bits_unless_a_value_or_the_flag_says_eight():
    assert (FIXTURES / "vga.pal").read_bytes()[:9] == bytes([63, 0, 63, 0, 0, 0, 12, 24, 40])
    assert entries(FIXTURES / "vga8.pal") == OPAQUE + PADDING
    assert entries(FIXTURES / "vga.pal", "--pal-bits", 8)[2] == "#0c1828"
    assert entries(write("dark.act", (FIXTURES / "vga.pal").read_bytes()))[2] == "#0c1828"


@pytest.mark.parametrize("name, content", {
    "bom.gpl": "\ufeffgimp palette\r\nName: Año\r\n\r\n# note\r\n1\t2\t3\r\n  254 0 16 Red 2\r\n",
    "alpha.pal": "JASC-PAL\n0100\n2\n1 2 3 255\n254 0 16 255\n\n\x1a",
    "mac.HEX": "#010203\rFE0010\r",
    "notes.txt": "; paint.net\nff010203 ; ink\nFFFE0010\n",
    "loose.json": '// ours\n{"$schema": "x", "colors": ["010203", "#FE0010"]}',
    "chunks.pal": b"RIFF\0\0\0\0PAL LIST\1\0\0\0x\0data\x0c\0\0\0\0\3\2\0\1\2\3\4\xfe\0\x10\4",
}.items())
def test_files_as_people_save_them(name, content):
    assert entries(write(name, content)) == ["#010203", "#fe0010"]


@pytest.mark.parametrize("name, content, words", [
    ("a.pal", bytes(700), "256 colours, and this file has 700"),
    ("a.pal", "JASC-PAL\n0100\n3\n1 2 3\n", "line 3: the count is 3"),
    ("a.pal", "JASC-PAL\n0100\n1\n1 2 3\n".encode("utf-16"), "UTF-16"),
    ("a.pal", b"RIFF\0\0\0\0PAL data\0\0\0\0\0\3\2\0\1\2\3\0", "byte"),
    ("a.gpl", "GIMP Palette\n1 2 256\n", "line 2: expected 3 numbers"),
    ("a.gpl", "GIMP Palette\n", "no colours"),
    ("a.hex", "010203\n" * 257, "line 257"),
    ("a.hex", "010203\n01020304\n", "line 2"),
    ("a.act", bytes(768) + struct.pack(">HH", 300, 0), "count is 300"),
    ("a.json", '{"colors": ["red"]}', "colors[0]"),
    ("a.json", '{"colours": ["#010203"]}', 'did you mean "colors"'),
    ("a.doc", "Dear reader", "no palette or image"),
], ids=lambda value: str(value)[:12])
def test_bad_files_are_named_with_the_cause(name, content, words):
    message = refusal("palette", write(name, content), "-o", "out.gpl")
    assert name in message and words in message
    assert not Path("out.gpl").exists()


def test_every_bad_input_is_reported_and_no_palette_is_made():
    write("art/a.png", "x"), write("art/c.gpl", "GIMP Palette\nx"), strip("art/b.png", noise(4, 3))
    message = refusal("palette", "art", "-o", "out.gpl")
    assert "art/a.png" in message and "art/c.gpl" in message and not Path("out.gpl").exists()


@pytest.mark.parametrize("flags", [
    ["-o", "folder"], ["-o", "a.xyz"], ["-o", "a.pal", "--reserve", "9-3"], ["-o", "a.pal", "--reserve", "256"],
    ["-o", "a.pal", "--colors", 0], ["-o", "a.pal", "--transparent", "pink"]])
def test_wrong_usage(flags):
    refusal("palette", FIXTURES / "gimp.gpl", *flags, status=2)


def test_json_palettes_match_the_schema():
    entries(write_image("a.png", noise(9, 9, 4)))
    validate(load_json("entries.json"), "palette")
    validate(load_json(FIXTURES / "colors.json"), "palette")


def test_the_swatch_shows_squares_in_rows_of_sixteen():
    palette = noise(32, 3)
    scanloom("palette", write("a.hex", "\n".join(names(palette))), "-o", "swatch.png")
    assert np.array_equal(colors_of("swatch.png")[..., :3], palette.reshape(2, 16, 3).repeat(16, 0).repeat(16, 1))


def test_one_indexed_image_or_strip_keeps_order_duplicates_and_unused_entries():
    palette = noise(256, 3)
    palette[200] = palette[7]
    write_image("a.pcx", [[1, 7]], palette)
    assert entries("a.pcx") == names(palette)
    assert entries("a.pcx", "--reserve", "0,240-255") == names(palette)
    assert entries("a.pcx", "--reserve", "0-1", "--colors", 4)[2:] in (names(palette[[1, 7]]), names(palette[[7, 1]]))
    assert entries(write_image("strip.png", palette[None, :5].repeat(8, 0).repeat(8, 1))) == names(palette[:5])


def test_a_shared_palette_is_exact_and_keeps_off_reserved_slots():
    colors = noise(12, 3)
    strip("art/a.png", colors[:8]), strip("art/b.bmp", colors[4:])
    assert sorted(entries("art")) == sorted(names(colors))
    made = entries("art", "--reserve", "0,3-4", "--colors", 15)
    assert [made[slot] for slot in (0, 3, 4)] == ["#000000"] * 3
    assert sorted(made[1:3] + made[5:]) == sorted(names(colors))
    assert result_of("palette", "art", "-o", "a.gpl", "--reserve", "0,3-4", "--colors", 14)["exact"] is False
    assert "every palette slot" in refusal("palette", "art", "-o", "a.gpl", "--reserve", "0-3", "--colors", 4)


def test_transparency_or_a_colour_key_frees_slot_zero():
    assert entries(strip("a.png", [(9, 9, 9, 0), (1, 2, 3, 255)])) == ["#00000000", "#010203"]
    assert entries(strip("b.png", [(255, 0, 255), (1, 2, 3)]), "--transparent", "#ff00ff") == ["#ff00ff00", "#010203"]


@pytest.mark.parametrize("base, reserve, expected", [
    ("ff0000 00ff00", "9", "ff0000 00ff00 0000ff"),
    ("ff0000 000000 000000 000000", "9", "ff0000 000000 0000ff 000000"),
    ("000000 ff0000 000000 000000", "9", "000000 ff0000 0000ff 000000"),
    ("000000 ff0000 000000 000000", "0", "000000 ff0000 000000 0000ff"),
    ("ff0000 000000 000000 ffffff", "3", "ff0000 000000 0000ff ffffff"),
    ("ff0000 000000 000000 ffffff", "9", "ff0000 000000 000000 ffffff 0000ff"),
])
def test_a_base_gains_colours_in_free_slots_only(base, reserve, expected):
    write("base.hex", base.replace(" ", "\n")), strip("new.png", [(255, 0, 0), (0, 0, 255)])
    made = entries("new.png", "--base", "base.hex", "--reserve", reserve, "--colors", 8)
    assert made == ["#" + color for color in expected.split()]


@pytest.mark.parametrize("kind", ["pal", "act", "gpl"])
def test_new_art_never_changes_an_old_sprite(kind):
    strip("art/old.png", np.vstack([noise(40, 3), [[0, 0, 0]]]))
    reserve = ["--reserve", "0,240-255"]
    scanloom("palette", "art", "-o", f"v1.{kind}", *reserve)
    scanloom("pcx2spr", "art/old.png", "-o", "v1.spr", "--palette", f"v1.{kind}", "--exact", *reserve)
    write_image("art/new.png", smooth(24))
    done = scanloom("palette", "art", "-o", f"v2.{kind}", "--base", f"v1.{kind}", *reserve)
    assert "only a near entry" in done.stderr
    scanloom("pcx2spr", "art/old.png", "-o", "v2.spr", "--palette", f"v2.{kind}", "--exact", *reserve)
    assert Path("v1.spr").read_bytes() == Path("v2.spr").read_bytes()


def test_colours_that_merge_at_six_bits_are_a_warning():
    strip("a.png", [(16, 16, 16), (17, 16, 16), (200, 0, 0)])
    assert re.search("#101010 and #111010 merge", scanloom("palette", "a.png", "-o", "a.pal").stderr)
    assert scanloom("palette", "a.png", "-o", "a.pal", "--pal-bits", 8).stderr == ""


def test_the_result_depends_on_neither_input_order_nor_threads():
    files = [write_image(f"{seed}.png", smooth(200, seed)) for seed in range(3)]
    assert entries(*files, "-j", 1) == entries(*files[::-1], "-j", 4)


@pytest.mark.parametrize("count", [16, 256])
def test_the_quantiser_has_less_error_than_median_cut(count):
    source = smooth(128)
    scanloom("palette", write_image("a.png", source), "--colors", count, "-o", "a.gpl")
    scanloom("convert", "a.png", "--palette", "a.gpl", "-o", "ours.png")
    theirs = np.array(Image.fromarray(source).quantize(count).convert("RGB"))
    assert len(np.unique(indices_of("ours.png"))) == count
    ours, theirs = (((pixels[..., :3].astype(int) - source) ** 2).mean() for pixels in (colors_of("ours.png"), theirs))
    assert ours < 0.85 * theirs


@pytest.mark.parametrize("shape, count, checksum", [
    ((300, 300, 3), 256, 365338809), ((30, 30, 3), 16, 3466766152), ((60, 60, 4), 64, 1168044489)])
def test_the_quantiser_chooses_as_release_1_0_did(shape, count, checksum):
    steps = np.arange(np.prod(shape), dtype=np.int64)
    write_image("in.png", ((steps * steps // 7 % 1021 + steps * 31) % 256).reshape(shape).astype(np.uint8))
    scanloom("palette", "in.png", "--colors", count, "-o", "out.json")
    assert zlib.crc32(" ".join(load_json("out.json")["colors"]).encode()) == checksum


def test_translucent_colours_are_kept_where_the_format_holds_them():
    strip("a.png", [(10, 20, 30, 200), (40, 50, 60, 255), (70, 80, 90, 20)])
    assert sorted(entries("a.png")) == ["#00000000", "#0a141ec8", "#28323c", "#46505a14"]
    scanloom("palette", "a.png", "-o", "a.hex")
    assert Path("a.hex").read_text().split() == ["000000", "0a141e", "28323c"]


def test_an_atlas_gives_the_colours_of_its_frames():
    colors = noise(6, 3)
    strip("art/a.png", colors[:3]), strip("art/b.png", colors[3:])
    scanloom("atlas", "art", "-o", "sheet.png", "--padding", 2)
    assert sorted(entries("sheet.json")) == sorted(names(colors))
