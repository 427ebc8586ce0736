"""`convert`: naming outputs, frames, and mapping onto a palette."""
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from support import colors_of, indices_of, noise, refusal, scanloom, solid, tree, write, write_image

BLACK_AND_WHITE = "000000\nffffff\n"


def hex_file(path, colors):
    return write(path, "".join("%02x%02x%02x\n" % tuple(color) for color in colors))


def animation(path):
    frames = [Image.fromarray(solid(3, 2, (level, 0, 0))) for level in (10, 120, 250)]
    frames[0].save(path, save_all=True, append_images=frames[1:], duration=[50, 120, 70])
    return path


def test_folders_are_mirrored_and_the_kind_of_pixels_is_kept():
    write_image("art/a.pcx", noise(4, 4), noise(256, 3)), write_image("art/deep/b.BMP", noise(4, 4, 3))
    scanloom("convert", "art", "--to", "png", "-o", "out")
    assert {name: Image.open(f"out/{name}").mode for name in tree("out")} == {"a.png": "P", "deep/b.png": "RGB"}
    assert "art/a.pcx" in refusal("convert", "art", "-o", "one.png")


@pytest.mark.parametrize("flags, words", [
    (["-o", "out"], "--to"), (["-o", "a.bin"], "--to"), (["-o", "b.png", "--to", "pcx"], "does not match"),
    (["-o", "b.png", "--exact"], "--palette"), (["-o", "b.png", "--dither", "floyd"], "--palette"),
    (["-o", "b.png", "--reserve", "0"], "--palette")])
def test_wrong_usage(flags, words):
    assert words in refusal("convert", write_image("a.png", noise(2, 2, 3)), *flags, status=2)


def test_an_animation_becomes_a_series_one_frame_or_an_animation():
    scanloom("convert", animation("a.gif"), "-o", "out/b.png")
    assert [colors_of(f"out/{name}")[0, 0, 0] for name in ("b1.png", "b2.png", "b3.png")] == [10, 120, 250]
    scanloom("convert", "a.gif", "-o", "one.png", "--frame", 2)
    assert colors_of("one.png")[0, 0, 0] == 250
    assert "count from 0" in refusal("convert", "a.gif", "-o", "one.png", "--frame", 3)
    scanloom("convert", "a.gif", "-o", "b.gif", "--palette", write("p.hex", "000000\n800000\nff0000\n"))
    copy = Image.open("b.gif")
    for number, (level, duration) in enumerate([(0, 50), (128, 120), (255, 70)]):
        copy.seek(number)
        assert (copy.convert("RGB").getpixel((0, 0))[0], copy.info["duration"]) == (level, duration)


def test_gif_is_exact_when_the_colours_fit_and_warns_when_they_do_not():
    assert scanloom("convert", write_image("a.png", noise(16, 16, 3)), "-o", "a.gif").stderr == ""
    assert np.array_equal(colors_of("a.gif"), colors_of("a.png"))
    assert "quantised" in scanloom("convert", write_image("b.png", noise(17, 16, 3)), "-o", "b.gif").stderr


def test_an_spr_takes_the_first_palette_that_is_given():
    write("run2.spr", bytes([2, 1, 0, 1]))
    assert "run2.spr" in refusal("convert", "run2.spr", "-o", "a.png")

    def color(*flags):
        scanloom("convert", "run2.spr", "-o", "a.png", *flags)
        assert colors_of("a.png")[0, 0, 3] == 0
        return indices_of("a.png")[0, 1], tuple(colors_of("a.png")[0, 1, :3])
    write("run.pal", bytes([0, 0, 0, 63, 0, 0]).ljust(768, b"\0"))
    assert color() == (1, (255, 0, 0))
    write("run2.pal", bytes([0, 0, 0, 0, 63, 0]).ljust(768, b"\0"))
    assert color() == (1, (0, 255, 0))
    write("p.hex", "000000\n0000ff\nf00000\n")
    assert color("--palette", "p.hex") == (1, (0, 0, 255))
    assert color("--palette", "p.hex", "--source-palette", "run.pal") == (2, (240, 0, 0))


@pytest.mark.parametrize("source", ["a.png", "a.bmp"])
def test_each_pixel_gets_the_first_of_the_nearest_entries(source):
    pixels, palette = noise(130, 50, 3), noise(200, 3, seed=2)
    palette[150:] = palette[:50]
    scanloom("convert", write_image(source, pixels), "--palette", hex_file("p.hex", palette), "-o", "b.png")
    distances = ((pixels[:, :, None].astype(int) - palette) ** 2).sum(-1)
    assert np.array_equal(indices_of("b.png"), distances.argmin(-1))
    assert Image.open("b.png").getpalette() == palette.flatten().tolist()


def test_index_zero_is_for_opaque_pixels_only_while_nothing_is_transparent():
    write("p.hex", "000000\n020202\n")
    scanloom("convert", write_image("a.png", [[(0, 0, 0, 255)] * 2]), "--palette", "p.hex", "-o", "b.png")
    assert indices_of("b.png").tolist() == [[0, 0]]
    scanloom("convert", write_image("a.png", [[(0, 0, 0, 255), (9, 9, 9, 0)]]), "--palette", "p.hex", "-o", "b.png")
    assert indices_of("b.png").tolist() == [[1, 0]] and colors_of("b.png")[0, :, 3].tolist() == [255, 0]


def test_a_six_bit_palette_is_matched_at_six_bits():
    write("p.pal", bytes([9, 9, 9, 4, 4, 4, 5, 5, 5]).ljust(768, b"\x3f"))
    write_image("a.png", [[(19, 19, 19), (16, 16, 16)]])
    assert "#131313 and #101010 merge" in scanloom("convert", "a.png", "--palette", "p.pal", "--exact",
                                                   "-o", "b.png").stderr
    assert indices_of("b.png").tolist() == [[1, 1]]


@pytest.mark.parametrize("kind", ["RGB", "RGBA", "P"])
def test_exact_names_the_first_pixel_that_is_off_the_palette(kind):
    pixels = solid(5, 200, (255, 255, 255))
    pixels[[70, 190], 3] = 250, 251, 252
    Image.fromarray(pixels).convert(kind, palette=Image.ADAPTIVE).save("a.png")
    message = refusal("convert", "a.png", "--palette", write("p.hex", BLACK_AND_WHITE), "--exact", "-o", "b.png")
    assert "a.png: pixel (3,70): #fafbfc is not on the palette; the nearest entry is 1, #ffffff" in message
    assert not Path("b.png").exists()


@pytest.mark.parametrize("dither", ["ordered", "floyd"])
def test_dithering_keeps_the_mean_and_leaves_exact_and_clear_pixels_alone(dither):
    pixels = solid(64, 140, (64, 64, 64, 255))
    pixels[:4], pixels[4:8] = (255, 255, 255, 255), 0
    write_image("a.png", pixels), write("p.hex", "ff00ff\n" + BLACK_AND_WHITE)
    for jobs in (1, 3):
        scanloom("convert", "a.png", "--palette", "p.hex", "--dither", dither, "-o", f"{jobs}.png", "-j", jobs)
    assert Path("1.png").read_bytes() == Path("3.png").read_bytes()
    assert np.array_equal(colors_of("1.png")[:8], pixels[:8])
    assert abs(colors_of("1.png")[8:, :, 0].mean() - 64) < 1.5


def test_the_ordered_pattern_is_a_bayer_matrix():
    write_image("a.png", solid(8, 132, (64, 64, 64)))
    scanloom("convert", "a.png", "--palette", write("p.hex", BLACK_AND_WHITE), "--dither", "ordered", "-o", "b.png")
    assert np.array_equal(indices_of("b.png"), np.tile([[0, 0], [1, 0]], (66, 4)))


def test_a_colour_key_becomes_transparency_and_a_mask():
    write_image("a.bmp", [[(255, 0, 255), (1, 2, 3)]])
    scanloom("convert", "a.bmp", "--transparent", "#ff00ff", "-o", "a.png")
    assert colors_of("a.png").tolist() == [[[0, 0, 0, 0], [1, 2, 3, 255]]]
    scanloom("convert", "a.bmp", "--transparent", "#ff00ff", "--to", "mask", "-o", "out")
    assert colors_of("out/a.mask.png")[0, :, 0].tolist() == [255, 0]
    assert "truecolour" in refusal("convert", "a.bmp", "--transparent", 0, "-o", "a.png")


def test_an_atlas_is_cut_back_into_its_frames():
    frames = {"a/idle": np.pad(noise(3, 4, 4) | 1, [(1, 2), (3, 0), (0, 0)]), "gem.v2": noise(2, 2, 4) | 1}
    for name, pixels in frames.items():
        write_image(f"art/{name}.png", pixels)
    scanloom("atlas", "art", "-o", "sheet.png", "--trim")
    scanloom("convert", "sheet.json", "--to", "png", "-o", "out")
    assert all(np.array_equal(colors_of(f"out/{name}.png"), pixels) for name, pixels in frames.items())
    write("sheet.json", Path("sheet.json").read_text().replace("gem.v2", "../gem"))
    assert "../gem" in refusal("convert", "sheet.json", "--to", "png", "-o", "out")


def test_a_batch_maps_each_file_as_if_it_were_alone():
    write("game.hex", "".join(f"{red:02x}{green:02x}{blue:02x}\n" for red, green, blue in noise(64, 3)))
    for seed in range(6):
        write_image(f"art/{seed}.png", noise(16, 16, 3 + seed % 2, seed=seed))
        scanloom("convert", f"art/{seed}.png", "--palette", "game.hex", "-o", f"alone/{seed}.png")
    scanloom("convert", "art", "--palette", "game.hex", "--to", "png", "-o", "batch", "-j", 4)
    assert tree("batch") == tree("alone")
