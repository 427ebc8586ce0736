"""Writing images: each format is read back by Pillow or a C compiler, and by our own reader."""
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from image_files import png, raw
from support import colors_of, indices_of, needs_posix, noise, refusal, scanloom, solid, write, write_image

PALETTE = noise(256, 3, seed=2) & 0xC0


def slope(width, height, channels):
    """Smooth with a little grain, like a photo."""
    ys, xs = np.mgrid[:height, :width]
    waves = [120 + 100 * np.sin(xs / (17 + 5 * c)) * np.cos(ys / 23) for c in range(channels)]
    return (np.dstack(waves) + noise(height, width, channels) % 3).astype(np.uint8).squeeze()


@pytest.mark.parametrize("extension", ["png", "pcx", "bmp", "tga", "gif"])
def test_indices_and_duplicate_entries_survive(extension):
    indices = np.repeat(noise(13, 3), [1, 70, 2], axis=1)
    scanloom("convert", write_image("in.png", indices, PALETTE), "-o", f"out.{extension}", "--strict")
    scanloom("convert", f"out.{extension}", "-o", "back.png", "--strict")
    for path in (f"out.{extension}", "back.png"):
        assert (indices_of(path) == indices).all()
        assert bytes(Image.open(path).getpalette()) == raw(PALETTE)


@pytest.mark.parametrize("extension, channels", [
    ("png", [1, 2, 3, 4]), ("bmp", [1, 2, 3, 4]), ("tga", [1, 2, 3, 4]), ("pcx", [1, 3])])
def test_truecolor_survives(extension, channels):
    for count in channels:
        write_image("in.png", noise(9, 7, count).squeeze())
        scanloom("convert", "in.png", "-o", f"out.{extension}", "--strict")
        scanloom("convert", f"out.{extension}", "-o", "back.png", "--strict")
        assert (colors_of(f"out.{extension}") == colors_of("in.png")).all()
        assert (colors_of("back.png") == colors_of("in.png")).all()


@pytest.mark.parametrize("extension", ["png", "tga", "gif"])
def test_the_transparent_index_survives(extension):
    scanloom("convert", write_image("in.png", [[3, 5, 0]], PALETTE, transparency=5), "-o", f"out.{extension}")
    scanloom("convert", f"out.{extension}", "-o", "back.png")
    assert indices_of("back.png").tolist() == [[3, 5, 0]]
    assert colors_of("back.png")[0, :, 3].tolist() == [255, 0, 255]


def test_jpeg_is_close():
    scanloom("convert", write_image("in.png", slope(50, 41, 3)), "-o", "out.jpg")
    assert np.abs(colors_of("out.jpg").astype(int) - colors_of("in.png")).mean() < 3


@pytest.mark.parametrize("name, expected", [
    ("rgb555", "ca08 e07f"), ("argb1555", "ca88 e07f"), ("rgb565", "aa11 e0ff"), ("rgb888", "123456 ffff00"),
    ("xrgb8888", "56341200 00ffff00"), ("argb8888", "563412ff 00ffff00")])
def test_raw_layouts(name, expected):
    write_image("in.png", [[[0x12, 0x34, 0x56, 255], [255, 255, 0, 0]]])
    scanloom("convert", "in.png", "--to", name, "-o", "out.bin")
    assert Path("out.bin").read_bytes() == bytes.fromhex(expected)


def test_mask_is_white_where_transparent():
    write_image("in.png", [[[9, 9, 9, alpha] for alpha in (0, 127, 128, 255)]])
    assert "partial transparency" in scanloom("convert", "in.png", "--to", "mask", "-o", "out").stderr
    assert np.array(Image.open("out/in.mask.png").convert("L")).tolist() == [[255, 255, 0, 0]]


def test_losses_and_sizes_are_told():
    assert "holds no transparency" in scanloom("convert", write_image("a.png", noise(2, 2, 4)), "-o", "a.pcx").stderr
    assert "no 16-bit samples" in scanloom("convert", write("b.png", png((1, 1), 16, 0, b"\0ab")), "-o", "b.tga").stderr
    assert "70000x1 is larger than a TGA" in refusal("convert", write_image("c.png", noise(1, 70000)), "-o", "c.tga")


@pytest.mark.parametrize("compiler", [["cc", "-std=c89"], ["c++", "-xc++"]], ids=["c89", "c++"])
@needs_posix
def test_c_headers_compile_whatever_their_names(compiler):
    names = {"hero": "hero", "9 lives": "image_9_lives", "class": "class", "__a--b__": "a_b", "é": "c3a9",
             "x*y": "x_y", "+": "image"}
    for name in names:
        write_image(f"art/{name}.png", [[0, 2, 1]], [(1, 2, 3), (4, 5, 6), (7, 8, 9)], transparency=1)
    write_image("art/true.png", [[[10, 20, 30]]])
    scanloom("convert", "art", "--to", "c", "-o", "out")
    source = "#include <stdio.h>\n" + "".join(f'#include "out/{name}.h"\n' for name in [*names, "hero", "true"])
    source += "int main(void) {\n"
    for word in names.values():
        source += f'printf("%d %d %d ", {word}_width, {word}_transparent, {word}_palette[{word}_pixels[1]][2]);\n'
    source += 'printf("%d %d", true_channels, true_pixels[2]);\nreturn 0;\n}\n'
    subprocess.run([*compiler, "-pedantic-errors", "-Wall", "-Wextra", "-Werror", write("main.c", source)], check=True)
    assert subprocess.check_output("./a.out", text=True) == "3 1 9 " * len(names) + "4 30"


def test_two_c_headers_of_one_name_cannot_hide_each_other():
    write_image("art/hero/idle.png", [[1]]), write_image("art/enemy/idle.png", [[2]])
    write("main.c", '#include "o/hero/idle.h"\n#include "o/enemy/idle.h"\n'
                    "int main(void) { return enemy_idle_pixels[0] - hero_idle_pixels[0] - 1; }\n")
    assert "art/enemy/idle.png" in scanloom("convert", "art", "--to", "c", "-o", "o").stderr
    assert "another picture is named idle" in subprocess.run(["cc", "main.c"], capture_output=True, text=True).stderr
    scanloom("convert", "art", "--to", "c", "-o", "o", "--full-names", "--strict")
    subprocess.run("cc main.c && ./a.out", shell=True, check=True)


@pytest.mark.parametrize("compression", ["fast", "small"])
def test_16_bit_png_survives(compression):
    heights = noise(70, 9, 2)
    write("in.png", png((9, 70), 16, 0, b"".join(b"\0" + raw(row) for row in heights)))
    scanloom("convert", "in.png", "-o", "out.png", "--compression", compression)
    assert (np.array(Image.open("out.png")) == heights.view(">u2")[..., 0]).all()


@pytest.mark.parametrize("pixels", [slope(500, 333, 3), noise(200, 400, 4), np.tile(noise(16, 16, 3), (20, 30, 1))],
                         ids=["photo", "noise", "tiles"])
def test_png_in_bands_is_the_same_at_any_jobs(pixels):
    write_image("in.png", pixels, compress_level=1)
    for jobs in (1, 5):
        scanloom("convert", "in.png", "-o", f"{jobs}.png", "-j", jobs)
    assert Path("1.png").read_bytes() == Path("5.png").read_bytes()
    assert (np.array(Image.open("1.png")) == pixels).all()


SMALL_CASES = {
    "dot": (solid(1, 1, (1, 2, 3)), None),
    "flat": (solid(400, 300, (1, 2, 3, 4)), None),
    "blank": (np.zeros((600, 900)), None),
    "noise": (noise(64, 64, 3), None),
    "photo": (slope(160, 120, 3), None),
    "grey": (slope(160, 120, 1), None),
    "tiles": (np.tile(noise(16, 16, 4), (9, 9, 1)), None),
    "sprite": (np.repeat(noise(32, 8) % 20, 4, axis=1), PALETTE),
    "four colours": (noise(40, 41) % 4, PALETTE[:4]),
    "mask": (noise(30, 30) // 128 * 255, None),
}


@pytest.mark.parametrize("name", SMALL_CASES)
def test_small_png_is_no_larger_than_pillows_best(name):
    write_image("in.png", *SMALL_CASES[name], optimize=True)
    scanloom("convert", "in.png", "-o", "out.png", "--compression", "small")
    assert (colors_of("out.png") == colors_of("in.png")).all()
    assert Path("out.png").stat().st_size <= Path("in.png").stat().st_size
