"""Raw indices, lookup tables and palette headers."""
import subprocess
from pathlib import Path

import numpy as np
import pytest

from support import noise, refusal, scanloom, write, write_image

PALETTE = noise(256, 3)


def written(*arguments):
    scanloom(*arguments, "-o", "out.bin", "--strict")
    return np.fromfile("out.bin", np.uint8)


def test_raw_layouts():
    write_image("a.png", indices := noise(3, 12), PALETTE)
    assert written("convert", "a.png", "--to", "index8").tobytes() == indices.tobytes()
    assert written("convert", "a.png", "--to",
                   "modex").tobytes() == b"".join(indices[:, x::4].tobytes() for x in range(4))
    assert written("convert", "a.png", "--to", "planar").tobytes() == b"".join(
        np.packbits(indices >> plane & 1, axis=1).tobytes() for plane in range(8))
    write_image("b.png", [[(255, 0, 0), (0, 8, 255)]])
    assert written("convert", "b.png", "--to", "bgr555").tobytes().hex() == "1f00207c"


def test_a_font_bank_is_one_file_with_the_planes_that_its_palette_needs():
    write_image("font.pcx", bits := noise(8, 24) % 2, [(0, 0, 0), (255, 255, 255)])
    glyphs = np.packbits(bits, axis=1).T
    assert written("convert", "font.pcx", "--grid", "8x8", "--to", "planar").tobytes() == glyphs.tobytes()
    assert len(written("convert", "font.pcx", "--to", "planar", "--planes", 4)) == 4 * 24


@pytest.mark.parametrize("palette, flags, words", [
    (None, "index8", "give --palette"), (PALETTE, "modex", "a multiple of 4"),
    (PALETTE, "planar --planes 2", "pixel (1,0): index 4 does not fit in 2 planes")])
def test_what_a_raw_format_cannot_hold(palette, flags, words):
    write_image("a.png", [[0, 4]], palette)
    assert words in refusal("convert", "a.png", "-o", "out.bin", "--to", *flags.split())


def assert_nearest(indices, colors, usable=slice(None)):
    distances = np.linalg.norm(colors[:, None] - PALETTE[None].astype(float), axis=-1)
    assert (distances[range(len(colors)), indices] <= distances[:, usable].min(1) + 1.8).all()


def test_a_shade_table_runs_from_dark_to_the_palette_and_spares_reserved_entries():
    write_image("a.png", [[0]], PALETTE, transparency=0)
    table = written("palette", "a.png", "--table", "shade", "--levels", 5, "--reserve", "240-255").reshape(5, 256)
    assert (table[4] == range(256)).all() and (table[:, 240:] == range(240, 256)).all() and not table[:, 0].any()
    assert 0 < table[:, 1:240].min() and table[:, 1:240].max() < 240
    for level in range(4):
        assert_nearest(table[level, 1:240], PALETTE[1:240] * (level / 4), slice(1, 240))


def test_a_blend_table():
    table = written("palette", write_image("a.png", [[0]], PALETTE, transparency=0), "--table",
                    "blend").reshape(256, 256)
    assert (table == table.T).all() and (table[0] == range(256)).all() and (table.diagonal() == range(256)).all()
    assert_nearest(table[77, 1:], PALETTE[1:] / 2 + PALETTE[77] / 2, slice(1, None))


def test_a_table_needs_a_palette_as_it_is():
    assert "one palette file" in refusal("palette", write_image("a.png", noise(9, 9, 3)), "--table", "blend", "-o",
                                         "t.bin")
    assert "name a .bin or a .h" in refusal("palette", "a.png", "--table", "blend", "-o", "t.gpl", status=2)


def test_headers_compile_and_hold_the_values():
    write("game.hex", "000000\nff8000\n")
    scanloom("palette", "game.hex", "-o", "game.h")
    scanloom("palette", "game.hex", "--table", "shade", "--levels", 2, "-o", "light.h")
    write(
        "main.c", '#include <stdio.h>\n#include "game.h"\n#include "light.h"\nint main(void) {\n'
        'printf("%d %d %d %d %d", game_colors, game_palette[1][1], game_vga[4], light_rows, light_table[257]);'
        'return 0; }\n'
    )
    subprocess.run(["gcc", "-std=c89", "-pedantic", "-Wall", "-Werror", "main.c"], check=True)
    assert subprocess.check_output(Path("a.out").absolute()) == b"2 128 32 2 1"
