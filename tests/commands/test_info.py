"""The info command."""
import numpy as np
import pytest

from image_files import png, raw
from support import ROOT, noise, result_of, scanloom, validate, write, write_image

FIXTURES = ROOT / "tests/fixtures"


def facts_of(path):
    document = result_of("info", path)
    validate(document, "info-result")
    return document["files"][0]


def test_an_indexed_image():
    write_image("a.png", [[0, 3, 3], [1, 2, 3]], [[level] * 3 for level in (0, 7, 1, 7, 9)], transparency=2)
    assert facts_of("a.png") == {
        "path": "a.png", "type": "image", "format": "png", "size": [3, 2], "kind": "indexed", "depth": 8, "colors": 3,
        "entries": 5, "indices": [0, 1, 2, 3], "transparent": 2, "alpha": "binary", "frames": 1}
    assert scanloom("info", "a.png").stdout == (
        "a.png: png, 3x2, indexed, 3 colours used, 5 entries, transparent index 2, 1 frame\n")


def test_an_spr_needs_no_palette():
    assert scanloom("info", write("a.spr", raw([3, 1, 0, 200, 9]))).stdout == (
        "a.spr: spr, 3x1, indexed, 2 colours used, transparent index 0, 1 frame\n")


@pytest.mark.parametrize("channels, kind, alpha", [(3, "rgb", "none"), (4, "rgba", "partial")])
def test_colors_are_counted_exactly(channels, kind, alpha):
    pixels = np.tile(noise(300, 200, channels) & 0xF3, (2, 1, 1))
    visible = pixels[pixels[..., -1] > 0] if channels == 4 else pixels.reshape(-1, 3)
    facts = facts_of(write_image("a.tga", pixels))
    assert (facts["kind"], facts["alpha"], facts["colors"]) == (kind, alpha, len(set(map(bytes, visible))))


def test_16_bit_levels_are_told_apart():
    facts = facts_of(write("a.png", png((3, 1), 16, 0, raw([0, 5, 1, 5, 2, 5, 1]))))
    assert (facts["kind"], facts["depth"], facts["colors"]) == ("grey", 16, 2)


def test_animations():
    assert facts_of(FIXTURES / "gif/cutout-animated.gif")["durations"] == [50, 120, 30]
    path = FIXTURES / "aseprite/cutout-animated.aseprite"
    assert facts_of(path)["frames"] == 3
    assert scanloom("info", path).stdout.endswith('330 ms, animations "walk", slices "body", layers "art"\n')


def test_palettes():
    assert facts_of(write("a.pal", raw([63] * 3 + [0] * 765))) == {
        "path": "a.pal", "type": "palette", "format": "vga", "entries": 256, "colors": 2, "depth": 6,
        "transparent": None}
    assert scanloom("info", write("b.pal", "GIMP Palette\n1 2 3\n")).stdout == (
        "b.pal: gpl palette, 1 entry, 1 distinct colour, 8-bit, no transparent index\n")


def test_an_atlas():
    write_image("art/walk1.png", noise(4, 9, 3))
    write_image("art/walk2.png", noise(6, 2, 3))
    scanloom("atlas", "art", "-o", "sheet.png")
    facts = facts_of("sheet.json")
    assert (facts["format"], facts["size"], facts["frames"]) == ("atlas", [9, 6], 2)


def test_a_map():
    write("a.tmx", '''<map orientation="isometric" width="2" height="1" tilewidth="32" tileheight="16">
      <tileset firstgid="1" source="ground.tsx"/>
      <group name="all">
        <layer name="sea" width="2" height="1" visible="0"><data encoding="csv">1,0</data></layer>
      </group>
    </map>''')
    assert facts_of("a.tmx")["layers"][1] == {"name": "sea", "kind": "tiles", "visible": False}
    assert scanloom("info", "a.tmx").stdout == (
        'a.tmx: tmx map, diamond, 2x1 cells, 32x16 tiles, 1 tileset, layers "all" "sea"\n')


def test_a_folder_with_one_bad_file():
    for name in ("a10.png", "a2.png"):
        write_image(f"art/{name}", [[1]])
    write("art/a3.png", "not a picture")
    write("art/notes.txt", "skipped")
    done = scanloom("info", "art", status=3)
    assert [line.split(":")[0] for line in done.stdout.splitlines()] == ["art/a2.png", "art/a10.png"]
    assert "art/a3.png" in done.stderr and "notes" not in done.stderr
