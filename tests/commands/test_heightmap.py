import json
import os
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support import (ROOT, colors_of, load_json, noise, refusal, result_of, scanloom, solid, tree, validate, write,
                     write_image)


def crc_of(path):
    pixels = colors_of(path)
    return f"{zlib.crc32(struct.pack('<II', *pixels.shape[1::-1]) + pixels.tobytes()):08x}"


def twice_height(pixels):
    return pixels[..., :3].max(-1).astype(int) + pixels[..., :3].min(-1)


def samples(path):
    return np.array(Image.open(path))


def specified_cubes(crc, width, height, count):
    """The generator as docs/formats/heightmap.md gives it."""
    state, cells = crc, [[(width - 1) // 2, height - 1]]
    while len(cells) <= count:
        z = state = (state + 0x9E3779B97F4A7C15) % 2 ** 64
        z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 % 2 ** 64
        z = (z ^ z >> 27) * 0x94D049BB133111EB % 2 ** 64
        y, x = divmod((z ^ z >> 31) % (width * height), width)
        if [x, y] not in cells:
            cells.append([x, y])
    return cells[1:]


def write_colliding(first, second):
    """Two pictures with one CRC: they differ by the CRC's own polynomial."""
    pixels = solid(4, 4, (90, 90, 90, 255))
    write_image(first, pixels)
    pixels.reshape(-1)[20:25] ^= np.array([0x41, 0x06, 0x71, 0xDB, 0x01], np.uint8)
    write_image(second, pixels)
    assert crc_of(first) == crc_of(second)


def read_glb(path):
    """The positions and colours of the vertices."""
    data = Path(path).read_bytes()
    magic, version, length, text_length = struct.unpack_from("<4sIII", data)
    assert (magic, version, length, text_length % 4) == (b"glTF", 2, len(data), 0)
    position = json.loads(data[20:20 + text_length])["accessors"][0]
    layout = [("position", "<f4", 3), ("normal", "<f4", 3), ("color", "<u2", 4)]
    vertices = np.frombuffer(data, layout, position["count"], 28 + text_length)
    assert vertices["position"].min(0).tolist() == position["min"]
    assert vertices["position"].max(0).tolist() == position["max"]
    return vertices["position"], vertices["color"]


def test_heights_start_camera_and_preview():
    pixels = noise(150, 300, 4)
    pixels[::3, ::2, 3] = 0
    done = scanloom("heightmap", write_image("a.png", pixels), "-o", "out", "--export", "png16,R16", "--aspect", "16:9",
                    "--fov", 90, "--height-scale", 0.5)
    twice, data = twice_height(colors_of("a.png")), load_json("out/a.json")
    assert not done.stderr and not done.stdout
    assert np.array_equal(samples("out/a.height.png"), twice // 2)
    assert np.array_equal(samples("out/a.height16.png"), twice * 257 // 2)
    assert Path("out/a.r16").read_bytes() == (twice * 257 // 2).astype("<u2").tobytes()
    validate(data, "heightmap")
    assert (data["crc"], data["start"], len(data["cubes"])) == (crc_of("a.png"), [149, 149], 10)
    ys, xs = np.mgrid[:150, :300] + .5
    needed = np.maximum(abs(ys - 75) + .5, (abs(xs - 150) + .5) * 9 / 16) + twice // 2 * .5
    assert data["camera"]["at"] == pytest.approx([150, 75, needed.max()], abs=1e-4)
    assert data["preview"] == f"Previews/{data['crc']}.png" and Image.open("out/" + data["preview"]).size == (128, 64)
    validate(load_json(f"out/Previews/{data['crc']}.json"), "record")


@pytest.mark.parametrize("width, height, count", [(4, 3, 11), (1, 11, 3), (64, 48, 200)])
def test_cubes_follow_the_specification(width, height, count):
    scanloom("heightmap", write_image("a.png", noise(height, width, 3)), "-o", "out", "--cubes", count)
    assert load_json("out/a.json")["cubes"] == specified_cubes(int(crc_of("a.png"), 16), width, height, count)


def test_the_published_vector_gives_the_stored_map():
    scanloom("heightmap", write_image("a.png", np.arange(48).reshape(3, 4, 4)), "-o", "out")
    assert load_json("out/a.json") == load_json(ROOT / "tests/fixtures/heightmap_json/map.json")
    assert crc_of("a.png") == "e8617ce6"


def test_a_preview_averages_the_pixels():
    pixels = noise(384, 192, 3)
    scanloom("heightmap", write_image("a.png", pixels), "-o", "out")
    expected = (pixels.reshape(128, 3, 64, 3, 3).sum((1, 3)) + 4) // 9
    assert np.array_equal(samples(f"out/Previews/{crc_of('a.png')}.png"), expected)


def test_a_16_bit_source_keeps_its_precision():
    ramp = np.arange(30000, 30048, dtype=np.int32).reshape(6, 8)
    Image.fromarray(ramp).save("deep.png")
    scanloom("heightmap", "deep.png", "-o", "out", "--export", "png16", "--export", "image")
    assert np.array_equal(samples("out/deep.height16.png"), ramp) and np.array_equal(samples("out/deep.png"), ramp)
    assert load_json("out/deep.json")["crc"] == crc_of(write_image("high.png", ramp >> 8))


def test_one_picture_has_one_preview_that_is_made_once():
    for name in ("a.png", "b.bmp", "sub/c.tga", "d.dds"):
        write_image(f"in/{name}", noise(9, 7, 3))
    maps = result_of("heightmap", "in", "-o", "out")["maps"]
    assert [entry["name"] for entry in maps] == ["a", "b", "d", "sub/c"] and len(tree("out/Previews")) == 2
    assert load_json("out/sub/c.json") == {**load_json("out/a.json"), "preview": f"../Previews/{maps[0]['crc']}.png"}
    write(maps[0]["preview"], "drawn by the user")
    scanloom("heightmap", "in", "-o", "out")
    assert Path(maps[0]["preview"]).read_text() == "drawn by the user"


def test_pictures_with_one_crc_never_share_a_record():
    write_colliding("in/a.png", "in/b.png")
    crc = crc_of("in/a.png")
    for jobs in (1, 4):
        scanloom("heightmap", "in", "-o", f"out{jobs}", "-j", jobs)
    assert tree("out1") == tree("out4")
    assert sorted(tree("out1/Previews")) == [f"{crc}-2.json", f"{crc}-2.png", f"{crc}.json", f"{crc}.png"]
    scanloom("catalog", "out1", "--record", "b", "--seconds", 7)
    listed = result_of("catalog", "out1")
    assert [entry["record"] for entry in listed["maps"]] == [None, 7] and listed["duplicates"] == []
    scanloom("heightmap", "in/b.png", "-o", "alone", "--previews", "out1/Previews")
    assert load_json("alone/b.json")["preview"] == f"../out1/Previews/{crc}-2.png"


def test_painting_makes_a_new_map():
    pixels = noise(70, 6, 3)
    write_image("art/a.png", pixels)
    scanloom("heightmap", "art", "-o", "out", "--paint", "5,69,#ff0000", "--paint", "0,1,#10203000",
             "--export", "image")
    expected = colors_of("art/a.png")
    expected[69, 5], expected[1, 0] = (255, 0, 0, 255), 0
    assert np.array_equal(colors_of("out/a.png"), expected)
    assert np.array_equal(samples("out/a.height.png"), twice_height(expected) // 2)
    assert load_json("out/a.json")["crc"] == crc_of("out/a.png") != crc_of("art/a.png")
    before = tree("art")
    assert "a.png" in refusal("heightmap", "art", "-o", "art", "--paint", "0,0,#000000", "--export", "image")
    assert tree("art") == before


def test_resampling_and_row_order_touch_only_the_exports():
    write_image("a.png", np.arange(5)[:, None] * 40 + np.arange(3) * 8)
    scanloom("heightmap", "a.png", "-o", "out", "--export", "png16,r16", "--resample", 9, "--flip-rows")
    expected = ((np.arange(9)[:, None] * 20 + np.arange(9) * 2) * 257)[::-1]
    assert np.array_equal(samples("out/a.height16.png"), expected)
    assert Path("out/a.r16").read_bytes() == expected.astype("<u2").tobytes()
    assert np.array_equal(samples("out/a.height.png"), samples("a.png"))
    assert "--resample changes nothing" in scanloom("heightmap", "a.png", "-o", "out", "--resample", 9).stderr


def test_a_flat_map_is_one_box_in_linear_colour():
    scanloom("heightmap", write_image("a.png", solid(30, 20, (255, 128, 5))), "-o", "out", "--export", "glb")
    positions, colors = read_glb("out/a.glb")
    assert len(positions) == 5 * 4 and positions.max(0).tolist() == [30, 13, 20]
    linear = np.array([1, ((128 / 255 + .055) / 1.055) ** 2.4, 5 / 255 / 12.92, 1])
    assert (colors == np.rint(linear * 65535)).all()


def test_a_mesh_past_the_limit_is_refused():
    write_image("a.bmp", noise(2000, 2000))
    message = refusal("heightmap", "a.bmp", "-o", "out", "--export", "glb")
    assert "triangles; --resample " in message and not tree("out")
    scanloom("heightmap", "a.bmp", "-o", "out", "--export", "glb", "--resample", 16)
    positions, _ = read_glb("out/a.glb")
    assert np.unique(positions[:, 0]).tolist() == list(range(0, 2001, 125))


@pytest.mark.parametrize("width, height, flags, words", [
    (5, 2, [], "more than 10 pixels"),
    (3000, 1, [], "max-side to 3000"),
    (9, 21, ["--max-side", 20], "at most 20"),
    (4, 3, ["--cubes", 12], "11 cells besides the start"),
    (4, 3, ["--paint", "4,0,#000000"], "4,0 is outside the 4x3 map"),
])
def test_a_bad_map_leaves_the_others(width, height, flags, words):
    write_image("in/bad.png", solid(width, height, (9, 9, 9)))
    write_image("in/good.png", noise(6, 6, 3))
    message = refusal("heightmap", "in", "-o", "out", *flags)
    assert "bad.png" in message and words in message
    assert [name for name in tree("out") if "/" not in name] == ["good.height.png", "good.json"]


def test_a_truncated_picture_leaves_its_old_files():
    scanloom("heightmap", write_image("a.png", noise(200, 200, 3)), "-o", "out")
    before = tree("out", hidden=True)
    os.truncate("a.png", 90000)
    assert "a.png" in refusal("heightmap", "a.png", "-o", "out")
    assert tree("out", hidden=True) == before


@pytest.mark.parametrize("flags", ["--export obj", "--paint 1,#ff0000", "--paint 1,1,red", "--aspect 4/0"])
def test_wrong_values_are_usage_errors(flags):
    flag, value = flags.split()
    assert flag in refusal("heightmap", write_image("a.png", noise(4, 4)), "-o", "out", flag, value, status=2)


def test_builds_keep_records_and_remake_what_is_lost():
    write_colliding("art/a.png", "art/b.png")
    write_image("art/c.png", noise(5, 5, 3))
    step = {"tool": "heightmap", "inputs": ["art"], "output": "$out/maps", "export": "r16"}
    write("scanloom.json", {"steps": [step]})
    scanloom("build")
    clean = tree("build")
    for name in clean:
        if name.startswith(f"maps/Previews/{crc_of('art/c.png')}"):
            os.remove(f"build/{name}")
    scanloom("build")
    assert tree("build") == clean
    scanloom("catalog", "build/maps", "--record", "c", "--seconds", 9)
    os.rename("art/c.png", "c.png")
    scanloom("build")
    assert not Path("build/maps/c.json").exists()
    os.rename("c.png", "art/renamed.png")
    scanloom("build")
    assert [entry["record"] for entry in result_of("catalog", "build/maps")["maps"]] == [None, None, 9]


SURVEY = np.linspace(236, 1076, 33 * 33).reshape(33, 33).astype("<u2")


def test_a_survey_in_metres_is_a_warning_until_it_is_stretched():
    write("dem.r16", SURVEY.tobytes())
    assert "only 5 levels of 256; --normalize" in scanloom("heightmap", "dem.r16", "-o", "plain").stderr
    scanloom("heightmap", "dem.r16", "-o", "out", "--normalize", "--export", "r16", "--strict")
    assert np.abs(np.fromfile("out/dem.r16", "<u2") - (SURVEY.ravel() - 236) / 840 * 65535).max() <= 0.5
    scene = {"view": "blocks", "size": [40, 30], "heightmap": "dem.r16"}
    assert '"normalize": true' in scanloom("render", write("a.json", scene), "-o", "a.png").stderr
    validate({**scene, "normalize": True}, "scene")
    scanloom("render", write("a.json", {**scene, "normalize": True}), "-o", "a.png", "--strict")
    scanloom("render", write("b.json", {**scene, "heightmap": "out/dem.r16"}), "-o", "b.png")
    scanloom("diff", "a.png", "b.png")


def test_normalize_passes_over_transparent_pixels_and_level_ground():
    write_image("a.png", [[(10, 255), (20, 255), (15, 255), (200, 0)]] * 3)
    scanloom("heightmap", "a.png", "-o", "out", "--normalize")
    assert np.array(Image.open("out/a.height.png"))[0].tolist() == [0, 255, 128, 0]
    write_image("level.png", solid(4, 4, (7, 7, 7)))
    assert "nothing to normalize" in scanloom("heightmap", "level.png", "-o", "out", "--normalize").stderr


def test_raw_heights_in_a_folder_and_those_that_cannot_be_right():
    write("in/a.RAW", (SURVEY * 60).tobytes())
    write("in/b.r16", b"the export of b.png")
    write_image("in/b.png", noise(4, 4))
    assert [entry["name"] for entry in result_of("heightmap", "in", "-o", "out", "--strict")["maps"]] == ["a", "b"]
    assert "b.r16: skipped" in scanloom("heightmap", "in", "-o", "out").stdout
    assert "no square of 16-bit samples" in refusal("heightmap", "in/b.r16", "-o", "out")
    assert "big-endian" in scanloom("heightmap", write("mac.raw", SURVEY.astype(">u2").tobytes()), "-o", "out").stderr


def test_marks_for_missing_data_are_named_and_terraces_are_no_fault():
    holed = SURVEY.copy()
    holed[0, 0] = 65535
    assert "missing data" in scanloom("heightmap", write("a.r16", holed.tobytes()), "-o", "out", "--normalize").stderr
    scanloom("heightmap", write("b.r16", (SURVEY // 256 * 15000).astype("<u2").tobytes()), "-o", "out", "--strict")
