"""`tiles`: the bytes of each system, and how art is fitted to them."""
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from console_art import NES_TABLE, SYSTEMS, fitting_art, system_flags
from support import (ROOT, colors_of, indices_of, load_json, needs_posix, noise, refusal, result_of, scanloom, solid,
                     too_slow_sanitized, tree, validate, write, write_image)

RED, WHITE, BLACK, CLEAR = (255, 0, 0, 255), (255, 255, 255, 255), (0, 0, 0, 255), (0, 0, 0, 0)


def convert(system, *flags, inputs=("a.png",)):
    """Returns the result of the first input. There must be no warning."""
    return result_of("tiles", *inputs, *system_flags(system), *flags, "-o", "out", "--strict")["pictures"][0]


def fails(system, *flags, status=3):
    message = refusal("tiles", "a.png", *system_flags(system), *flags, "-o", "out", status=status)
    assert not Path("out").exists()
    return message


def shown(name="a"):
    validate(load_json(f"out/{name}.json"), "tiles")
    scanloom("render", f"out/{name}.json", "-o", "shown.png")
    return colors_of("shown.png")


def stored(kind, name="a"):
    return Path(f"out/{name}.{kind}.bin").read_bytes()


def ramp(count):
    return [(255, 255 - 8 * (index % 32), 255 - 32 * (index // 32)) for index in range(count)]


@pytest.mark.parametrize("system, bpp, places", [
    ("gbc", 2, {2: 0x80, 3: 0x40}), ("nes", 2, {1: 0x80, 9: 0x40}), ("snes", 2, {2: 0x80, 3: 0x40}),
    ("snes", 4, {2: 0x80, 19: 0x40}), ("snes", 8, {2: 0x80, 51: 0x40}), ("pce", 4, {2: 0x80, 19: 0x40}),
    ("sms", 4, {4: 0x80, 7: 0x40}), ("gg", 4, {4: 0x80, 7: 0x40}), ("gba", 4, {4: 0x81}), ("md", 4, {4: 0x18}),
    ("gba", 8, {8: 1, 9: 128})])
def test_where_a_tiles_bits_lie(system, bpp, places):
    """The second row starts with the lowest plane and the highest."""
    indices = np.zeros((8, 8))
    indices[1, :2] = 1, 1 << bpp - 1
    palette = NES_TABLE[:4] if system == "nes" else [(0, 0, 0), (255, 0, 0), *[(0, 255, 0)] * 254]
    write_image("a.png", indices, palette)
    assert convert(system, "--bpp", bpp)["kept_indices"]
    assert stored("tiles") == bytes(places.get(at, 0) for at in range(8 * bpp))


@pytest.mark.parametrize("system, color, entry, attributes", [
    ("gbc", "1f00", "05", "21"), ("snes", "1f00", "0544", ""), ("gba", "1f00", "0514", ""), ("md", "000e", "2805", ""),
    ("sms", "03", "050a", ""), ("gg", "0f00", "050a", ""), ("pce", "3800", "0610", "")])
def test_red_and_a_mirrored_tile_5_of_sub_palette_1(system, color, entry, attributes):
    tile = solid(8, 8, RED)
    tile[0, 0] = BLACK
    write_image("a.png", np.hstack([tile, tile[:, ::-1]]))
    convert(system, "--tile-base", 5, "--palette-base", 1, "--backdrop", "#ff0000")
    assert stored("pal").hex().startswith(color) and stored("map").hex().endswith(entry)
    assert not attributes or stored("attr").hex().endswith(attributes)


@pytest.mark.parametrize("system", SYSTEMS)
def test_art_that_fits_is_shown_exactly_with_each_tile_once(system):
    blocks = 50 if system == "nes" else 200
    write_image("a.png", pixels := fitting_art(system, (264, 232), blocks))
    result = convert(system)
    assert np.array_equal(shown(), pixels) and result["tiles"] <= 200
    first = tree("out")
    convert(system, "--reduce", "--jobs", 1)
    assert tree("out") == first


@too_slow_sanitized
def test_the_fewest_sub_palettes_are_found():
    write_image("a.png", fitting_art("snes", (256, 224), 300, palettes=5))
    assert convert("snes")["palettes"] == 5
    assert "needs 5 sub-palettes, and there is room for 4" in refusal(
        "tiles", "a.png", "--system", "snes", "--palettes", 4, "-o", "none")


def test_recolourings_of_a_tile_are_stored_once():
    shades = noise(8, 8) % 4
    write_image("a.png",
                np.hstack([np.eye(3, dtype=int)[channel] * (shades[..., None] * 64 + 32) for channel in range(3)]))
    assert convert("gbc") == {"input": "a.png", "tiles": 1, "palettes": 3, "kept_indices": False}


def test_flags_keep_flips_and_duplicates():
    tile = noise(8, 8) % 4 * 85
    write_image("a.png", np.hstack([tile, tile[::-1], tile]))
    assert [convert("gbc", *flags)["tiles"] for flags in ([], ["--no-flip"], ["--keep-duplicates"])] == [1, 2, 3]
    assert stored("map") == bytes([0, 1, 2]) and stored("attr") == bytes(3)


def test_the_game_boy_colors_second_bank():
    write_image("a.png", noise(8, 8 * 258) % 4 * 85)
    convert("gbc")
    assert stored("map")[255:] == bytes([255, 0, 1]) and stored("attr")[255:] == bytes([0, 8, 8])


def test_nes_attributes_and_name_tables():
    quarters = np.kron([[0, 1, 2], [2, 3, 0]], np.ones((16, 16), int))[:24, :40]
    write_image("a.png", quarters * 4 + 1, NES_TABLE[:16])
    convert("nes")
    assert stored("attr") == bytes([0b11100100, 0b10]) and stored("pal") == bytes(range(16))
    convert("nes", "--screenblocks")
    assert (len(stored("map")), len(stored("attr"))) == (960, 64)
    assert np.array_equal(shown(), colors_of("a.png"))


def test_screen_blocks_are_filled_out():
    write_image("a.png", pixels := fitting_art("gba", (8 * 33, 8 * 34), 40))
    convert("gba")
    rows = np.frombuffer(stored("map"), "<u2").reshape(34, 33)
    convert("gba", "--screenblocks")
    blocks = np.frombuffer(stored("map"), "<u2").reshape(2, 2, 32, 32).swapaxes(1, 2).reshape(64, 64)
    assert np.array_equal(blocks, np.pad(rows, [(0, 30), (0, 31)])) and np.array_equal(shown(), pixels)


@pytest.mark.parametrize("colors", [[255, 170, 85, 0], [255, 192, 128, 0],
                                    [(155, 188, 15), (139, 172, 15), (48, 98, 48), (15, 56, 15)]])
def test_game_boy_shades_go_by_brightness(colors):
    write_image("a.png", np.array(colors)[np.tile([0, 1, 2, 3], (8, 2))])
    convert("gb")
    assert stored("tiles") == bytes([0x55, 0x33] * 8) and stored("pal") == b"\xe4"


def test_a_game_boy_palette_sets_the_indices():
    write_image("a.png", solid(8, 8, (139, 172, 15)))
    convert("gb", "--palette", write("greens.hex", "0f380f\n306230\n8bac0f\n9bbc0f\n"))
    assert stored("tiles") == bytes([0, 255] * 8) and stored("pal") == b"\x1b"


def test_a_fifth_colour_is_too_many_for_the_game_boy():
    write_image("a.png", np.array(ramp(5))[np.tile([0, 1, 2, 3, 3, 3, 4, 4], (8, 1))])
    assert "pixel (6,0): #ffdfff is a fifth colour" in fails("gb")


def test_entry_0_is_the_colour_that_lets_it_fit():
    """White is the commonest, and only black is in both tiles of four colours."""
    colors = np.array([(0, 0, 0), *ramp(6)])
    write_image("a.png", colors[np.tile([0, 1, 2, 3, 1, 1, 1, 1, 0, 4, 5, 6, 4, 4, 4, 4, *[1] * 8], (8, 1))])
    convert("snes", "--bpp", 2)
    assert stored("pal")[:2] == stored("pal")[8:10] == bytes(2)
    assert "besides the backdrop, #ffffff" in refusal(
        "tiles", "a.png", "--system", "snes", "--bpp", 2, "--backdrop", "#ffffff", "-o", "none")


@pytest.mark.parametrize("system, under", [("gba", CLEAR), ("gbc", RED)])
def test_transparency_takes_index_0_and_leaves_black_alone(system, under):
    write_image("a.png", np.array([CLEAR, BLACK, WHITE])[indices := noise(8, 8) % 3])
    convert(system, "--backdrop", "#ff0000")
    assert np.array_equal(shown(), np.array([under, BLACK, WHITE])[indices]) and stored("pal")[:2] == b"\x1f\0"


def artists_layout():
    indices = noise(8, 8 * 24) % 15 + 1 + np.arange(8 * 24) // 8 % 3 * 16
    indices[0, ::8] = 0
    return indices


def test_an_artists_layout_is_kept_with_equal_entries_apart():
    write_image("a.png", indices := artists_layout(), [(8 * (index % 4), 0, 0) for index in range(48)])
    assert convert("snes")["kept_indices"]
    shown()
    assert np.array_equal(indices_of("shown.png"), indices)


def test_a_stray_index_is_a_warning_and_the_colours_stay_right():
    indices = artists_layout()
    indices[3, 21] = 5
    write_image("a.png", indices, [(8 * (index % 4), 0, 0) for index in range(48)])
    warning, = result_of("tiles", "a.png", "--system", "snes", "-o", "out")["warnings"]
    assert "pixel (21,3): index 5" in warning and np.array_equal(shown(), colors_of("a.png"))


def test_an_entry_0_that_the_console_would_not_show_is_moved():
    write_image("a.png", np.tile([0] * 8 + [16] * 8, (8, 1)), [*[(0, 0, 0)] * 16, (255, 0, 0)])
    assert not convert("snes")["kept_indices"] and np.array_equal(shown(), colors_of("a.png"))


@pytest.mark.parametrize("name", ["fixed.hex", "swatches.png", "earlier.pal.bin"])
def test_a_palette_fixes_the_sub_palettes(name):
    colors = np.array([(0, 0, 0), (255, 0, 0), (0, 0, 0), (0, 255, 0), (0, 0, 0), (0, 0, 255), (255, 0, 0),
                       (255, 255, 255)])
    native = bytes.fromhex("0000 1f00 0000 e003 0000 007c 1f00 ff7f")
    write("fixed.hex", "".join("{:02x}{:02x}{:02x}\n".format(*color) for color in colors))
    write_image("swatches.png", colors.reshape(2, 4, 3).repeat(5, 0).repeat(5, 1))
    write("earlier.pal.bin", native)
    write_image("a.png", colors[np.tile([5, 6], (8, 4))])
    convert("gbc", "--palette", name)
    assert (stored("pal"), stored("attr"), stored("tiles")) == (native, b"\1", bytes([0xAA, 0x55] * 8))
    write_image("a.png", colors[np.tile([3, 5, 6, 7], (8, 2))])
    assert "the nearest, number 1, lacks #00ff00" in refusal("tiles", "a.png", "--system", "gbc", "--palette", name,
                                                             "-o", "none")


@pytest.mark.parametrize("system, pixel, words", [
    ("gbc", (1, 2, 3, 255), "pixel (5,2): #010203 and #000000 are both #000000"),
    ("gbc", (255, 0, 0, 200), "pixel (5,2): #ff0000c8 is translucent"),
    ("nes", (250, 250, 250, 255),
     "pixel (5,2): #fafafa is not in the table of the NES's colours, and became the nearest, $30")])
def test_what_narrowing_loses_is_a_warning(system, pixel, words):
    pixels = solid(8, 8, BLACK)
    pixels[2, 5] = pixel
    warning, = result_of("tiles", write_image("a.png", pixels), "--system", system, "-o", "out")["warnings"]
    assert words in warning and (system != "nes" or set(stored("pal")) == {0x0F, 0x30})


def test_an_emulators_table_with_emphasis_is_read():
    write_image("a.png", solid(8, 8, NES_TABLE[0x16]))
    scanloom("tiles", "a.png", "--system", "nes", "--master", write("long.pal", NES_TABLE.tobytes() * 8), "-o", "out",
             "--strict")
    assert stored("pal")[0] == 0x16
    assert "has 16 entries" in refusal("tiles", "a.png", "--system", "nes", "--master", write("short.pal", bytes(48)),
                                       "-o", "out")


def test_a_tile_with_too_many_colours_is_named_and_marked():
    pixels = solid(32, 24, (0, 0, 0))
    pixels[17, 25:29, 0] = 40, 80, 120, 160
    write_image("a.png", pixels)
    message = fails("gbc", "--preview", "marked")
    assert "a.png: pixel (24,16): the tile here has 5 colours (#000000, #280000 only at (25,17)," in message
    rows, columns = np.nonzero((colors_of("marked/a.preview.png") == RED).all(-1))
    assert [(bound - 20) // 12 for bound in (columns.min(), columns.max(), rows.min(), rows.max())] == [24, 31, 16, 23]


def test_too_many_tiles_names_the_most_alike_and_reduce_merges_those():
    pixels = noise(8, 8 * 257) % 4 * 85
    pixels[:, 800:808] = pixels[:, 16:24]
    pixels[4, 803] ^= 255
    write_image("a.png", pixels)
    message = fails("gb")
    assert "needs 257 tiles, and there is room for 256" in message and "(800,0) is 1 pixel from (16,0)" in message
    result = convert("gb", "--reduce")
    assert (result["tiles"], result["changed"]) == (256, 1) and (shown()[..., 0] != pixels).sum() == 1


def photo():
    y, x = np.mgrid[:96, :96]
    return np.dstack([120 + 100 * np.sin(x / 15 + y / 40), 2 * y + 20, 2 * x + 20]).astype(int) + noise(96, 96, 3) // 16


@pytest.mark.parametrize("system, flags, least", [
    ("gb", [], 19), ("gbc", [], 25), ("gbc", ["--dither", "floyd"], 24), ("nes", [], 10), ("snes", [], 30),
    ("gba", ["--bpp", 8], 33),
    ("md", ["--dither", "ordered"], 22), ("sms", [], 19), ("gg", ["--max-tiles", 40], 24),
    ("pce", ["--palettes", 2], 24)])
@too_slow_sanitized
def test_anything_is_reduced_and_the_error_is_told(system, flags, least):
    write_image("a.png", pixels := photo()[..., [1, 1, 1]] if system == "gb" else photo())
    result = convert(system, "--reduce", *flags)
    psnr = 10 * np.log10(255 ** 2 / np.mean((shown()[..., :3].astype(int) - pixels) ** 2))
    assert psnr > least and abs(result["psnr"] - psnr) < 0.01
    first = tree("out")
    convert(system, "--reduce", *flags, "--jobs", 1)
    assert tree("out") == first


def test_art_that_nearly_fits_changes_little():
    pixels = fitting_art("gbc", (160, 144), 120)
    pixels[3, 3], pixels[3, 4] = (255, 0, 255, 255), (0, 255, 255, 255)
    write_image("a.png", pixels)
    assert 0 < convert("gbc", "--reduce")["changed"] < 10


def test_reducing_keeps_transparency():
    pixels = np.dstack([photo(), np.where(noise(96, 96) < 80, 0, 255)])
    write_image("a.png", pixels)
    convert("snes", "--reduce", "--dither", "floyd")
    assert np.array_equal(shown()[..., 3], pixels[..., 3])


def test_pictures_and_a_maps_layer_share_a_bank():
    pixels = fitting_art("md", (64, 128), 30)
    write_image("art/a.png", pixels[:64])
    scanloom("tiles", write_image("b.png", pixels[64:]), "--tile", "16x16", "-o", "maps")
    result = convert("md", "--shared", "town", "--show-layer", "tiles", inputs=["maps/b.tmx"])
    assert result["tiles"] <= convert("md", "--shared", "town", inputs=["art", "maps/b.tmx"])["tiles"] == 30
    assert list(tree("out")) == ["a.json", "a.map.bin", "b.json", "b.map.bin", "town.pal.bin", "town.tiles.bin"]
    assert np.array_equal(np.vstack([shown("a"), shown("b")]), pixels)
    shutil.copy("out/a.map.bin", "out/b.map.bin")
    assert np.array_equal(shown("b"), pixels[:64])


@pytest.mark.parametrize("kind, content, words", [
    ("map", b"\1\0", "a.map.bin: cell (0,0): tile 1 is not among the 1 tile from 0"),
    ("map", b"\0", "take 2 bytes of map"),
    ("tiles", bytes(31), "a.tiles.bin: a tile has 32 bytes"), ("pal", b"", "a.pal.bin: the file is empty")])
def test_damaged_files_are_not_drawn(kind, content, words):
    write_image("a.png", solid(8, 8, RED))
    convert("snes")
    write(f"out/a.{kind}.bin", content)
    assert words in refusal("render", "out/a.json", "-o", "shown.png")


@pytest.mark.parametrize("system", SYSTEMS)
def test_sprites_are_shown_exactly(system):
    size = {"snes": (16, 16), "gba": (32, 16), "md": (24, 16), "pce": (16, 32)}.get(system, (8, 16))
    write_image("a.png", pixels := fitting_art(system, (4 * size[0] - 3, 3 * size[1] - 1), 5, block=size, sprites=True))
    convert(system, "--sprites", "{}x{}".format(*size))
    assert np.array_equal(shown(), pixels)


def test_a_frames_pieces_are_listed_from_its_anchor():
    sheet = solid(32, 16, CLEAR)
    sheet[8, 0] = sheet[8, 31] = sheet[0, 16] = RED
    write_image("a.png", sheet)
    assert convert("nes", "--sprites", "8x8", "--grid", "16x16", "--anchor", "bottom", "--reduce")["tiles"] == 1
    assert np.frombuffer(stored("sprites"), "i1").tolist() == [1, -8, -8, 0, 0, 2, -8, -16, 0, 0, 0, -8, 0, 0x40]
    frame = load_json("out/a.json")["frames"][1]
    assert frame["offset"] == 5 and frame["pieces"][1] == dict(x=0, y=-8, tile=0, palette=0, flip_x=True, flip_y=False)


def test_a_large_snes_sprite_lies_in_a_sheet_of_16_columns():
    write_image("a.png", np.kron([[1, 2], [3, 4]], np.ones((8, 8))), ramp(5), transparency=0)
    convert("snes", "--sprites", "16x16")
    assert [number for number,
            tile in enumerate(np.frombuffer(stored("tiles"), "u1").reshape(-1, 32)) if tile.any()] == [0, 1, 16, 17]


def test_an_animation_keeps_its_timing():
    source = ROOT / "samples/art/rival/keeper.aseprite"
    scanloom("tiles", source, "--hide-layer", "glow", "--system", "gba", "--sprites", "8x8", "-o", "out")
    ours, theirs = result_of("info", "out/keeper.json", source)["files"]
    assert all(ours[key] == theirs[key] for key in ("size", "durations", "animations", "anchors"))


def test_a_frame_that_the_console_cannot_show():
    write_image("a.png", solid(72, 8, BLACK))
    assert "9 on one line" in scanloom("tiles", "a.png", "--system", "nes", "--sprites", "8x8", "-o", "warned").stderr
    write_image("a.png", solid(8, 160, BLACK))
    assert "offsets run from -128 to 127" in fails("gb", "--sprites", "8x8")


@pytest.mark.parametrize("to, source", [("c", "c"), ("asm", "s")])
@needs_posix
def test_source_code_holds_the_same_bytes(to, source):
    write_image("é *.png", fitting_art("gba", (32, 16), 5))
    convert("gba", "--to", to, "--shared", "bank", inputs=["é *.png"])
    write("main.cpp", '#include <cstdio>\n#include "out/bank.h"\n#include "out/é *.h"\n'
          "int main() { fwrite(bank_tiles, 32, bank_tile_count, stdout);"
          "fwrite(c3a9_map, 1, c3a9_map_length, stdout); }")
    for name in ("bank", "é *"):
        subprocess.run(["gcc", "-std=c89", "-Wall", "-Werror", "-c", f"out/{name}.{source}"], check=True)
    subprocess.run(["g++", "-Wall", "-Werror", "main.cpp", "bank.o", "é *.o", "-z", "noexecstack"], check=True)
    assert subprocess.check_output("./a.out") == stored("tiles", "bank") + stored("map", "é *")


@pytest.mark.parametrize("indexed", [False, True])
def test_a_mock_up_becomes_a_map_that_tiled_draws(indexed):
    tile, palette = noise(5, 6) % 7 + 1, np.array([(0, 0, 0), *ramp(7)])
    indices = np.block([[tile, tile[::-1], tile * 0], [tile[:, ::-1], tile // 2, tile]])
    if indexed:
        write_image("a.png", indices, palette, transparency=0)
    else:
        write_image("a.png", np.dstack([palette[indices], (indices > 0) * 255]))
    assert result_of("tiles", "a.png", "--tile", "6x5", "-o", "out")["pictures"][0]["tiles"] == 2
    subprocess.run(["tmxrasterizer", "-platform", "offscreen", "--no-smoothing", "out/a.tmx", "theirs.png"], check=True)
    assert np.array_equal(colors_of("theirs.png"), colors_of("a.png"))
    assert not indexed or np.array_equal(indices_of("out/a.tiles.png")[:, :6], tile)


def test_a_picture_is_whole_tiles_or_a_region():
    write_image("a.png", solid(20, 8, RED))
    assert "20x8 is not a whole number of 8x8 tiles; --region 0,0,24,8" in fails("gba")
    convert("gba", "--region", "0,0,24,8")
    assert np.array_equal(shown(), np.hstack([solid(20, 8, RED), solid(4, 8, CLEAR)]))


@pytest.mark.parametrize("system, flags, words", [
    ("gb", "--bpp 4", "have 2 bits a pixel"), ("snes", "--bpp 8 --sprites 8x8", "sprites have 4 bits"),
    ("gbc", "--palettes 8 --palette-base 1", "more than the 7"), ("gb", "--tile-base 256", "leaves no room"),
    ("gb", "--tile-base 0x", "a whole number"), ("gb", "--tile-base $-1", "a whole number"),
    ("nes", "--sprites 16x16", "8x8, 8x16"), ("gb", "--sprites 8x16 --tile-base 3", "a multiple of 2"),
    ("gba", "--tile 16x16", "are 8x8"), ("gba", "--dither floyd", "needs --reduce"),
    ("gba", "--grid 8x8", "need --sprites"),
    ("gba", "--master a.png", "needs --system nes"), ("gba", "--shared ../up", "a plain name")])
def test_wrong_usage(system, flags, words):
    write_image("a.png", solid(8, 8, RED))
    assert words in fails(system, *flags.split(), status=2)


@pytest.mark.parametrize("base", ["0x8a", "0X8A", "$8a"])
def test_a_base_may_be_hexadecimal(base):
    write_image("a.png", solid(8, 8, RED))
    convert("gbc", "--tile-base", base)
    assert stored("map") == b"\x8a"


def test_a_build_follows_the_palette():
    write_image("a.png", solid(8, 8, RED))
    write("scanloom.json",
          {"steps": [{"tool": "tiles", "inputs": ["a.png"], "output": "$out", "system": "gbc", "palette": "p.hex"}]})
    for text, first_row in [("ff0000\n000000\n", b"\0\0"), ("000000\nff0000\n", b"\xff\0")]:
        write("p.hex", text)
        scanloom("build")
        assert Path("build/a.tiles.bin").read_bytes()[:2] == first_row


@pytest.mark.parametrize("name", ["gbc", "sprite"])
def test_stored_files_of_version_1_are_drawn(name):
    scanloom("render", ROOT / f"tests/fixtures/tiles/{name}.json", "-o", "shown.png")
    assert np.array_equal(colors_of("shown.png"), colors_of(ROOT / f"tests/fixtures/tiles/{name}.png"))


def test_the_users_own_files_beside_the_art_are_kept():
    write_image("a.png", solid(8, 8, RED))
    for name, flags in (("a.c", ("--system", "gbc", "--to", "c")), ("a.json", ("--system", "gbc")),
                        ("a.tmx", ("--tile", "8x8"))):
        write(name, "mine")
        assert f"{name}: this file is not from an earlier run" in refusal("tiles", "a.png", *flags, "-o", ".")
        assert Path(name).read_text() == "mine"
        Path(name).unlink()
        for _ in range(2):
            scanloom("tiles", "a.png", *flags, "-o", ".")
    assert "takes a folder" in fails("gbc", "--preview", "b.png", status=2)


def test_slips_that_would_be_silent_are_warnings():
    def warnings(*words):
        return scanloom("tiles", *words, "--system", "gba", "-o", "out").stderr
    write_image("a-b.png", solid(8, 8, RED)), write_image("a_b.png", np.hstack([solid(8, 8, RED), solid(8, 8, WHITE)]))
    assert "start with a_b, as those of a-b.png do" in warnings("a-b.png", "a_b.png", "--to", "c")
    assert "--transparent '#ff0000'" in warnings("a-b.png", "--sprites", "8x8")
    warnings("a-b.png", "--shared", "bank"), warnings("a_b.png", "--shared", "bank")
    assert "made for another bank" in scanloom("render", "out/a-b.json", "-o", "x.png").stderr
    write_image("runs.png", np.array([[0, 1], [16, 17]], np.uint8).repeat(8, 0).repeat(4, 1), ramp(32))
    assert "entry 0 in place of the first of each 16" in warnings("runs.png")


def test_reducing_spreads_coloured_art_over_the_game_boys_shades():
    colors = [(30, 50, 60), (32, 50, 60), (120, 60, 140), (200, 120, 90), (255, 230, 120)]
    write_image("a.png", np.hstack([solid(8, 8, (*color, 255)) for color in colors]))
    convert("gb", "--reduce")
    assert shown()[0, ::8, 0].tolist() == [0, 0, 85, 170, 255]


def test_reducing_leaves_art_that_only_misses_the_nes_table():
    write_image("a.png", np.hstack([solid(16, 16, (200, 30, 30, 255)), solid(16, 16, (30, 30, 200, 255))]))
    done = scanloom("tiles", "a.png", "--system", "nes", "--reduce", "--dither", "floyd", "-o", "out")
    assert "--master" in done.stderr and done.stdout == ""
