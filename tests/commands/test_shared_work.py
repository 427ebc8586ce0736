"""What is decoded once for many items, or never held whole, gives the same results as before."""
import shutil
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from support import (ROOT, colors_of, indices_of, load_json, noise, refusal, result_of, scanloom, solid, tree, write,
                     write_image)


def map_of(picture):
    return ('<map orientation="orthogonal" width="1" height="1" tilewidth="4" tileheight="4"><tileset firstgid="1" '
            f'name="s" tilewidth="4" tileheight="4">{picture}</tileset>'
            '<layer name="l" width="1" height="1"><data encoding="csv">1</data></layer></map>')


def test_each_map_records_a_shared_tileset_and_keeps_its_own_key():
    write_image("set.png", solid(4, 4, (1, 2, 3)))
    for name, key in ("a", ""), ("b", ' trans="010203"'), ("c", ""):
        write(f"maps/{name}.tmx", map_of(f'<image source="../set.png"{key}/>'))
    write("scanloom.json", {"steps": [{"tool": "render", "inputs": "maps", "output": "$out/shots"}]})
    scanloom("build")
    assert [colors_of(f"build/shots/{name}.png")[0, 0, 3] for name in "abc"] == [255, 0, 255]
    write_image("set.png", solid(4, 4, (4, 5, 6)))
    scanloom("build")
    assert {tuple(colors_of(f"build/shots/{name}.png")[0, 0]) for name in "abc"} == {(4, 5, 6, 255)}


def test_equal_pictures_each_warn_and_fail_under_their_own_names():
    frames = [Image.fromarray(solid(4, 4, (n, 0, 0))) for n in (1, 2)]
    for name in "ab":
        frames[0].save(f"{name}.png", save_all=True, append_images=frames[1:])
        write(f"{name}.tmx", map_of(f'<image source="{name}.png"/>'))
    messages = scanloom("render", "a.tmx", "b.tmx", "-o", "out").stderr
    assert "a.png: only the default image" in messages and "b.png: only the default image" in messages
    for name in "ab":
        write(f"{name}.png", Path(f"{name}.png").read_bytes()[:60])
    messages = refusal("render", "a.tmx", "b.tmx", "-o", "out")
    assert "a.png" in messages and "b.png" in messages


def test_a_large_picture_that_several_steps_read():
    write_image("art/photo.png", noise(700, 600, 3) // 64 * 64)
    write("scanloom.json", {"steps": [
        {"tool": "palette", "inputs": "art/photo.png", "output": "$out/p.gpl"},
        *({"tool": "convert", "inputs": "art", "to": "png", "output": f"$out/{n}", "palette": "$out/p.gpl"}
          for n in range(3))]})
    scanloom("build", "-j", 4)
    assert all((colors_of(f"build/{n}/photo.png") == colors_of("art/photo.png")).all() for n in range(3))


def png_of_rows(path, rows):
    """A grey PNG of rows that each start with their filter's number."""
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
    header = struct.pack(">2I5B", len(rows[0]) - 1, len(rows), 8, 0, 0, 0, 0)
    packed = zlib.compress(bytes(sum(rows, [])))
    return write(path, b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", packed) + chunk(b"IEND", b""))


@pytest.mark.parametrize("jobs", [1, 4])
def test_diff_follows_a_change_through_rows_that_are_stored_alike(jobs):
    rows = [[0, 5, 5]] * 70 + [[2, 0, 0]] * 200 + [[0, 7, 7]] * 100
    png_of_rows("a.png", rows)
    png_of_rows("b.png", rows[:69] + [[0, 5, 6]] + rows[70:-1] + [[0, 8, 7]])
    [result] = result_of("diff", "a.png", "b.png", "-j", jobs, status=1)["results"]
    assert result["pixels"] == (colors_of("a.png") != colors_of("b.png")).any(-1).sum() == 202
    assert "b.png" in refusal("diff", "a.png", png_of_rows("b.png", rows[:300] + [[9, 0, 0]] + rows[301:]))


def few_colors(channels, count):
    return noise(count, channels)[noise(60, 90) % count]


def keyed(pixels):
    return np.where(noise(*pixels.shape[:2], 1, seed=3) < 99, [9, 8, 7, 0], np.dstack([pixels, solid(90, 60, [255])]))


@pytest.mark.parametrize("pixels, mode", [
    (few_colors(3, 20), "P"), (few_colors(4, 200), "P"), (noise(60, 90, 4), "RGBA"), (keyed(noise(60, 90, 3)), "RGB"),
    (noise(60, 90, 4) | [0, 0, 0, 255], "RGB"), (noise(60, 90, 4) // [1, 1, 1, 128] * [1, 1, 1, 255], "RGBA"),
    (noise(60, 90, 1).repeat(3, -1), "L"), (noise(60, 90, 2)[..., [0, 0, 0, 1]], "LA"),
    (noise(60, 90) % 3, "L"), (solid(1, 1, (1, 2, 3)), "RGB")])
def test_smallest_keeps_every_byte_of_every_pixel(pixels, mode):
    write_image("in.png", pixels)
    for compression in "small", "smallest":
        scanloom("convert", "in.png", "-o", f"{compression}.png", "--compression", compression)
    assert Image.open("smallest.png").mode == mode
    assert Image.open("smallest.png").convert("RGBA").tobytes() == Image.open("in.png").convert("RGBA").tobytes()
    assert Path("smallest.png").stat().st_size <= Path("small.png").stat().st_size
    scanloom("diff", "in.png", "smallest.png")


def test_smallest_keeps_real_indices_and_diff_never_reports_its_own():
    write_image("indexed.png", noise(60, 90) % 20, noise(256, 3))
    scanloom("convert", "indexed.png", "-o", "kept.png", "--compression", "smallest")
    assert (indices_of("kept.png") == indices_of("indexed.png")).all()

    pixels = colors_of("indexed.png")
    write_image("art/a.png", pixels)
    pixels[3, 4] = 0, 0, 0, 255
    write_image("art/b.png", pixels)
    scanloom("convert", "art", "--to", "png", "-o", "out", "--compression", "smallest")
    assert (indices_of("out/a.png") != indices_of("out/b.png")).mean() > 0.9
    assert result_of("diff", "out/a.png", "out/b.png", status=1)["results"][0]["pixels"] == 1
    scanloom("diff", "indexed.png", "out/a.png")


def test_a_stored_smallest_png_reads_as_truecolour():
    shutil.copy(ROOT / "tests/fixtures/png/cutout-truecolor-indices.png", "a.png")
    scanloom("convert", "a.png", "-o", "b.png")
    assert (Image.open("a.png").mode, Image.open("b.png").mode) == ("P", "RGBA")
    assert (colors_of("a.png") == colors_of("b.png")).all()


def test_sheets_of_many_bands_give_their_frames_back():
    sizes = np.random.default_rng(1).integers(1, [90, 12], (600, 2))
    for number, (height, width) in enumerate(sizes, 1):
        write_image(f"art/t{number}.png", noise(height, width, 3, seed=number))
    scanloom("template", "art", "-o", "t.png", "--columns", 50, "--anchor", "3,70")
    scanloom("tileset", "t.png", "-o", "t.json", "--frames", "cut")
    scanloom("atlas", "art", "-o", "sheet.png", "--extrude", 2)
    scanloom("convert", "sheet.json", "--to", "png", "-o", "unpacked")
    assert len(load_json("t.json")["tiles"]) == len(tree("cut")) == 600
    scanloom("diff", "art", "cut")
    scanloom("diff", "art", "unpacked")
