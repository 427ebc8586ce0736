"""`pcx2spr`, and the sample C loader on what it writes."""
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from support import ROOT, colors_of, noise, refusal, result_of, scanloom, solid, tree, write, write_image

# No two entries merge at 6 bits, but two are the same.
PALETTE = np.array([(index % 16 * 17, index // 16 * 17, 99) for index in range(256)], np.uint8)
PALETTE[200] = PALETTE[10]
KEY = (255, 0, 255)


def sprite(path):
    data = Path(path).read_bytes()
    return np.frombuffer(data, np.uint8, offset=2).reshape(data[1], data[0])


def pal(path):
    return np.frombuffer(Path(path).read_bytes(), np.uint8).reshape(256, 3)


def test_indices_and_entries_survive_at_both_depths():
    indices = noise(3, 255)
    write_image("art/sub/a.pcx", indices, PALETTE), write("art/notes.txt", "x"), write("art/.a.pcx", "x")
    assert scanloom("pcx2spr", "art", "-o", "out").stderr == ""
    assert list(tree("out")) == ["sub/a.pal", "sub/a.spr"]
    assert np.array_equal(sprite("out/sub/a.spr"), indices)
    assert np.array_equal(pal("out/sub/a.pal"), PALETTE >> 2)
    scanloom("pcx2spr", "art/sub/a.pcx", "-o", "one/b.spr", "--pal-bits", 8)
    assert np.array_equal(pal("one/b.pal"), PALETTE) and np.array_equal(sprite("one/b.spr"), indices)


@pytest.mark.parametrize("stem, series", [("auto", "auto"), ("level01", "level01_")])
def test_a_grid_gives_a_series_by_rows(stem, series):
    sheet = noise(4, 600)
    assert "cut it with --grid" in refusal("pcx2spr", write_image(f"{stem}.pcx", sheet, PALETTE), "-o", "out")
    assert "left over" in refusal("pcx2spr", f"{stem}.pcx", "-o", "out", "--grid", "250x2")
    scanloom("pcx2spr", f"{stem}.pcx", "-o", "out", "--grid", "200x2")
    assert set(tree("out")) == {f"{stem}.pal", *(f"{series}{number}.spr" for number in range(1, 7))}
    assert np.array_equal(sprite(f"out/{series}4.spr"), sheet[2:, :200])
    scanloom("convert", f"out/{series}4.spr", "-o", "back.png")


def test_an_animation_gives_a_series_and_reports_its_timing():
    frames = [Image.fromarray(solid(3, 2, color)) for color in [(255, 0, 0), (0, 0, 255)]]
    frames[0].save("a.gif", save_all=True, append_images=frames[1:], duration=[50, 120])
    listed = result_of("pcx2spr", "a.gif", "-o", "out")["frames"]
    assert [(frame["output"], frame["duration"]) for frame in listed] == [("out/a1.spr", 50), ("out/a2.spr", 120)]
    assert pal("out/a.pal")[sprite("out/a2.spr")].tolist() == solid(3, 2, (0, 0, 63)).tolist()


@pytest.mark.parametrize("saved, flags", [
    ({"transparency": 5}, []), ({}, ["--transparent", 5]), ({}, ["--transparent", "#550063"]),
    ({"transparency": 7}, ["--transparent", 5])])
def test_the_transparent_index_swaps_with_zero(saved, flags):
    scanloom("pcx2spr", write_image("a.png", [[0, 5, 7]], PALETTE, **saved), "-o", "out", "--pal-bits", 8, *flags)
    assert sprite("out/a.spr").tolist() == [[5, 0, 7]]
    assert np.array_equal(pal("out/a.pal")[[0, 5, 7]], PALETTE[[5, 0, 7]])


def test_truecolour_is_exact_up_to_255_colours():
    colors = np.array([(index, 0, 7) for index in range(256)])
    colors[0] = KEY
    write_image("a.png", colors.reshape(16, 16, 3))
    message = refusal("pcx2spr", "a.png", "-o", "out", "--pal-bits", 8)
    assert "a.png" in message and "256 colours for 255" in message and "--palette" in message
    scanloom("pcx2spr", "a.png", "-o", "out", "--pal-bits", 8, "--transparent", "#ff00ff")
    assert sprite("out/a.spr")[0, 0] == 0
    assert np.array_equal(pal("out/a.pal")[sprite("out/a.spr")].reshape(-1, 3), colors)
    assert "merge" in scanloom("pcx2spr", "a.png", "-o", "out").stderr


def test_one_saved_palette_serves_indexed_and_truecolour_inputs():
    write_image("art/a.pcx", [[0, 2, 1]], [KEY, (10, 0, 0), (0, 0, 0)] + [(0, 0, 0)] * 253)
    write_image("art/b.png", [[(0, 99, 0, 255), (10, 0, 0, 255), (5, 5, 5, 0)]])
    scanloom("pcx2spr", "art", "-o", "out", "--save-palette", "game.pal", "--pal-bits", 8)
    assert tree("out") == {"a.spr": bytes([3, 1, 0, 2, 1]), "b.spr": bytes([3, 1, 3, 1, 0])}
    assert pal("game.pal")[:4].tolist() == [[*KEY], [10, 0, 0], [0, 0, 0], [0, 99, 0]]


def test_differing_palettes_cannot_be_saved_as_one():
    write_image("art/a.pcx", [[1]], PALETTE), write_image("art/b.pcx", [[1]], PALETTE[::-1])
    message = refusal("pcx2spr", "art", "-o", "out", "--save-palette", "out/game.pal")
    assert "art/b.pcx: its palette differs from that of art/a.pcx: entry 0" in message
    assert not tree("out")


@pytest.mark.parametrize("flags, palettes", [([], {"a.pal", "c.pal"}), (["--save-palette", "out/g.pal"], {"g.pal"})])
def test_one_bad_file_does_not_stop_the_batch(flags, palettes):
    for name in "abc":
        write_image(f"art/{name}.pcx", noise(30, 30), PALETTE)
    write("art/b.pcx", Path("art/b.pcx").read_bytes()[:500])
    assert "art/b.pcx" in refusal("pcx2spr", "art", "-o", "out", *flags)
    assert set(tree("out")) == {"a.spr", "c.spr", *palettes}


def test_mapping_keeps_opaque_pixels_off_index_zero_and_reserved_slots():
    write("p.hex", "000000\nff0000\nf00000\n040404\n")
    write_image("a.png", [[(0, 0, 0, 255), (255, 0, 0, 255), (255, 0, 0, 0)]])
    assert scanloom("pcx2spr", "a.png", "-o", "out", "--palette", "p.hex", "--reserve", 1).stderr == ""
    assert tree("out") == {"a.spr": bytes([3, 1, 3, 2, 0])}


@pytest.mark.parametrize("zero, other, warns", [(KEY, (250, 0, 0), True), ((0, 0, 0), (255, 0, 0), True),
                                                ((0, 0, 0), (250, 0, 0), False)])
def test_a_colour_that_only_entry_zero_has_is_a_warning(zero, other, warns):
    """In a picture that is inexact anyway, black may become a dark grey."""
    write("p.hex", "%02x%02x%02x\nff0000\n141414\n" % zero)
    done = scanloom("pcx2spr", write_image("a.png", [[other, zero]]), "-o", "out", "--palette", "p.hex")
    assert ("pixel (1,0)" in done.stderr and "--transparent" in done.stderr) == warns


def test_an_input_that_has_the_palette_keeps_its_indices():
    indices = [[0, 10, 200, 255]]
    scanloom("palette", write_image("a.pcx", indices, PALETTE), "-o", "game.pal")
    scanloom("pcx2spr", "a.pcx", "-o", "out", "--palette", "game.pal", "--reserve", "240-255")
    assert sprite("out/a.spr").tolist() == indices


def test_no_index_is_past_the_end_of_a_short_palette():
    write_image("a.pcx", [[1, 9]], [KEY, (255, 0, 0)] + [(0, 0, 0)] * 254)
    scanloom("pcx2spr", "a.pcx", "-o", "a.spr", "--palette", write("p.hex", "ff00ff\nff0000\n000000\n"))
    assert sprite("a.spr").tolist() == [[1, 2]]


def test_translucent_pixels_are_flattened_with_a_warning():
    done = scanloom("pcx2spr", write_image("a.png", [[(9, 9, 9, 255), (9, 9, 9, 127), (9, 9, 9, 128)]]), "-o", "out")
    assert "a.png: pixel (1,0) is #0909097f" in done.stderr
    assert sprite("out/a.spr").tolist() == [[1, 0, 1]]


def test_atlases_and_tilesets_are_cut_into_their_frames():
    frames = {"hero/walk1": np.pad(noise(3, 4) | 1, 2), "gem": noise(2, 2) | 1}
    for name, indices in frames.items():
        write_image(f"art/{name}.png", indices, PALETTE, transparency=0)
    scanloom("atlas", "art", "-o", "sheet.png", "--trim")
    scanloom("pcx2spr", "sheet.json", "-o", "out")
    assert set(tree("out")) == {"hero/walk1.spr", "gem.spr", "sheet.pal"}
    assert all(np.array_equal(sprite(f"out/{name}.spr"), indices) for name, indices in frames.items())
    write("tiles.json", {"image": "art/gem.png", "transparent": "#ff00ff",
                         "tiles": [{"x": x, "y": 0, "w": 1, "h": 2, "anchor": [0, x]} for x in (0, 1)]})
    assert [frame["anchor"] for frame in result_of("pcx2spr", "tiles.json", "-o", "cut")["frames"]] == [[0, 0], [0, 1]]
    assert np.array_equal(sprite("cut/tiles2.spr"), frames["gem"][:, 1:])


@pytest.mark.parametrize("flags", [
    ["-o", "a.png"], ["-o", "out", "--grid", "256x1"], ["-o", "out", "--grid", "0x1"],
    ["-o", "out", "--dither", "floyd"], ["-o", "out", "--pal-bits", 7],
    ["-o", "out", "--palette", "p.pal", "--save-palette", "q.pal"]])
def test_wrong_usage(flags):
    refusal("pcx2spr", write_image("a.pcx", [[1]], PALETTE), *flags, status=2)


def test_the_sample_loader_draws_real_output():
    subprocess.run(["cc", "-std=c89", "-Wall", "-Wextra", "-Werror", "-pedantic", ROOT / "samples/loader/spr.c",
                    "-o", "spr"], check=True)
    scanloom("pcx2spr", ROOT / "samples/art/hero", "-o", ".", "--save-palette", "game.pal")
    scanloom("convert", "walk2.spr", "--palette", "game.pal", "-o", "expected.png")
    write("drawn.ppm", subprocess.run(["./spr", "walk2.spr", "game.pal"], check=True, capture_output=True).stdout)
    drawn, expected = colors_of("drawn.ppm"), colors_of("expected.png")
    visible = expected[..., 3] > 0
    assert visible.any() and np.array_equal(drawn[visible], expected[visible])
    assert set(np.unique(drawn[~visible][:, :3])) == {96, 128}
    write("cut.spr", Path("walk2.spr").read_bytes()[:-1])
    assert subprocess.run(["./spr", "cut.spr", "game.pal"], capture_output=True).returncode == 1


def test_a_background_that_is_nearly_the_key_is_named():
    write_image("near.pcx", [[(255, 0, 255), (9, 9, 9), (255, 2, 255)]])
    warning = scanloom("pcx2spr", "near.pcx", "-o", "out", "--transparent", "#ff00ff").stderr
    assert "near.pcx: pixel (2,0) is #ff02ff, nearly" in warning
    assert [index > 0 for index in tree("out")["near.spr"][2:]] == [False, True, True]
