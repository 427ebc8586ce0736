"""Flat scenes: where sprites land, how they blend, and when the picture keeps its indices."""
import numpy as np
import pytest
from PIL import Image
from support import colors_of, indices_of, noise, refusal, result_of, scanloom, solid, validate, write, write_image

RED, GREEN, BLUE = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255)
PALETTE = [(0, 0, 0), (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 0, 0)]
ART = np.dstack([noise(4, 6, 3), np.full((4, 6), 255, np.uint8)])


@pytest.fixture(autouse=True)
def art(scratch_folder):
    write_image("art.png", ART)


def scene(*sprites, **keys):
    return write("scene.json", {"view": "flat", "size": [20, 16], "sprites": sprites, **keys})


def draw(path, time=0):
    scanloom("render", path, "-o", "out.png", "--advance-animations", time)
    return colors_of("out.png")


def screen(*placed):
    """A clear screen with each (pixels, x, y) laid on it, clipped."""
    picture = Image.new("RGBA", (20, 16))
    for pixels, x, y in placed:
        picture.paste(Image.fromarray(np.ascontiguousarray(pixels)), (x, y))
    return np.array(picture)


@pytest.mark.parametrize("sprite, camera, corner", [
    ({}, [0, 0], (0, 0)),
    ({"at": [-2, -1]}, [0, 0], (-2, -1)),
    ({"at": [17, 14]}, [0, 0], (17, 14)),
    ({"at": [-0.5, 3.9]}, [0, 0], (-1, 3)),
    ({"at": [108, 57], "anchor": [1, 2]}, [100, 50], (7, 5)),
    ({"at": [8, 8], "anchor": "center"}, [0, 0], (5, 6)),
    ({"at": [8, 8], "anchor": "bottom"}, [0, 0], (5, 4)),
    ({"at": [500, 300]}, {"follow": 0}, (10, 8)),
    ({"at": [500, 300], "name": "hero"}, {"follow": "hero", "at": [3, 0]}, (7, 8)),
    ({"at": [1, 2], "space": "view"}, {"at": [90, 90], "viewport": [4, 3, 12, 10]}, (5, 5)),
    ({"at": [1, 2], "space": "screen"}, {"at": [90, 90], "viewport": [4, 3, 12, 10]}, (1, 2)),
    ({"at": [91, 92]}, {"at": [90, 90], "viewport": [4, 3, 12, 10]}, (5, 5)),
])
def test_world_view_and_screen_space(sprite, camera, corner):
    result = result_of("render", scene({"image": "art.png", **sprite}, camera=camera), "-o", "out.png")
    assert result["renders"][0]["sprites"][0]["rect"] == [*corner, 6, 4]
    assert np.array_equal(colors_of("out.png"), screen((ART, *corner)))
    validate(result, "render-result")


@pytest.mark.parametrize("keys", [{}, {"space": "view"}, {"flip": "h"}, {"blend": "copy"}])
def test_the_viewport_clips(keys):
    pixels = draw(scene({"image": "art.png", "at": [-1, -1], **keys}, camera={"viewport": [5, 6, 3, 2]}))
    assert np.array_equal(pixels, screen(((ART[:, ::-1] if "flip" in keys else ART)[1:3, 1:4], 5, 6)))


@pytest.mark.parametrize("flip, axes", [("h", 1), ("v", 0), ("hv", (0, 1))])
def test_flips(flip, axes):
    pixels = draw(scene({"image": "art.png", "at": [-2, 13], "flip": flip}))
    assert np.array_equal(pixels, screen((np.flip(ART, axes), -2, 13)))


def test_a_texture_repeats_scrolls_and_stays_in_the_viewport():
    texture = {"image": "art.png", "at": [1, 0], "velocity": [0, 10], "parallax": 0.5}
    pixels = draw(scene(texture=texture, camera={"at": [8, 0], "viewport": [2, 1, 15, 12]}), 100)
    assert np.array_equal(pixels, screen((np.tile(ART, (5, 5, 1))[3:15, 3:18], 2, 1)))


def test_velocities_and_frames_follow_one_clock():
    frames = ["art.png", write_image("red.png", solid(2, 2, RED))]
    path = scene({"frames": frames, "duration": [300, 100], "velocity": [20, 0]}, camera={"velocity": [0, -10]})
    assert np.array_equal(draw(path, 299), screen((ART, 5, 3)))
    assert np.array_equal(draw(path, 300), screen((solid(2, 2, RED), 6, 3)))
    assert np.array_equal(draw(path, 400), screen((ART, 8, 4)))


@pytest.mark.parametrize("blend, operation", [
    ("copy", lambda over, under: over), ("and", np.bitwise_and), ("or", np.bitwise_or), ("xor", np.bitwise_xor)])
def test_raster_operations(blend, operation):
    back = noise(4, 6, 3, seed=2)
    pixels = draw(scene({"image": write_image("back.png", back)}, {"image": "art.png", "blend": blend}, size=[6, 4]))
    assert np.array_equal(pixels[..., :3], operation(ART[..., :3], back))


@pytest.mark.parametrize("opacity", [1, 0.5, 0])
def test_alpha_and_opacity(opacity):
    soft = noise(16, 20, 4)
    pixels = draw(scene({"image": write_image("soft.png", soft), "opacity": opacity}, background="#4080c0"))
    alpha = np.round(soft[..., 3:] / 255 * int(opacity * 255)) / 255
    assert np.array_equal(pixels[..., :3], np.round(soft[..., :3] * alpha + np.array([64, 128, 192]) * (1 - alpha)))


def test_mask_and_then_sprite_xor_equals_the_colour_keyed_blit():
    clear = noise(9, 11, 1, seed=3) < 100
    write_image("keyed.png", np.where(clear, (255, 0, 255), noise(9, 11, 3)))
    write_image("on-black.png", np.where(clear, 0, noise(9, 11, 3)))
    scanloom("convert", "keyed.png", "--transparent", "#ff00ff", "--to", "mask", "-o", "mask.png")
    back, at = {"image": write_image("back.png", noise(16, 20, 3, seed=4))}, {"at": [12, -2]}
    keyed = draw(scene(back, {"image": "keyed.png", "transparent": "#ff00ff", **at}))
    assert not np.array_equal(keyed, draw(scene(back)))
    mask, sprite = {"image": "mask.png", "blend": "and", **at}, {"image": "on-black.png", "blend": "xor", **at}
    assert np.array_equal(draw(scene(back, mask, sprite)), keyed)


def test_a_tileset_s_anchor_is_the_default_and_flips_with_the_art():
    write("tiles.json", {"image": "art.png", "tiles": [{"x": 0, "y": 0, "w": 2, "h": 2},
                                                       {"x": 2, "y": 1, "w": 4, "h": 3, "anchor": [1, 2]}]})
    pixels = draw(scene({"image": "tiles.json"}, {"image": "tiles.json", "tile": 1, "at": [5, 5]},
                        {"image": "tiles.json", "tile": 1, "at": [5, 10], "flip": "h"}))
    assert np.array_equal(pixels, screen((ART[:2, :2], 0, 0), (ART[1:, 2:], 4, 3), (ART[1:, :1:-1], 3, 8)))


def test_a_trimmed_atlas_draws_as_the_files_it_was_made_from():
    for n in (1, 2):
        write_image(f"hero/walk{n}.png", screen((ART, 3 * n, n)))
    scanloom("atlas", "hero", "-o", "sheet.png", "--trim", "--anchor", "bottom")
    for flip in ("none", "hv"):
        place = {"at": [9, 14], "flip": flip, "anchor": "bottom"}
        loose = draw(scene({"frames": "hero/*.png", **place}), 100)
        assert np.array_equal(draw(scene({"image": "sheet.json", "animation": "walk", **place}), 100), loose)
        assert np.array_equal(draw(scene({"image": "sheet.json", "frame": "walk2", **place})), loose)
    assert "walk2" in refusal("render", scene({"image": "sheet.json", "frame": "walk22"}), "-o", "out.png")


def spr_scene(*more, **keys):
    write("game.hex", "".join("%02x%02x%02x\n" % color for color in PALETTE))
    write("bar.spr", bytes([5, 1, 0, 1, 2, 3, 4]))
    return scene({"image": "bar.spr"}, *more, size=[6, 1], palette="game.hex", **keys)


@pytest.mark.parametrize("background, index, color", [
    (2, 2, GREEN), ("#0000ff", 3, BLUE), ("#102030", 0, (16, 32, 48, 255)), ("#00000000", 0, (0, 0, 0, 0))])
def test_parts_on_one_palette_keep_their_indices(background, index, color):
    pixels = draw(spr_scene(background=background))
    assert indices_of("out.png").tolist() == [[index, 1, 2, 3, 4, index]]
    assert np.array_equal(pixels[0], [color, RED, GREEN, BLUE, RED, color])


@pytest.mark.parametrize("part, words", [
    ({"image": "art.png"}, "art.png is not indexed"),
    ({"image": "other.png"}, "have different palettes"),
    ({"image": "bar.spr", "opacity": 0.5}, "sprite 1 mixes colours"),
    ({"image": "bar.spr", "blend": "xor"}, "sprite 1 mixes colours"),
])
def test_any_other_part_makes_it_truecolour_and_rules_out_cycles(part, words):
    write_image("other.png", [[1]], PALETTE[::-1])
    draw(spr_scene(part))
    assert Image.open("out.png").mode in ("RGB", "RGBA")
    assert words in refusal("render", spr_scene(part, cycles=[{"range": [1, 3]}]), "-o", "out.png")


@pytest.mark.parametrize("reverse, time, colors", [(False, 49, [RED, GREEN, BLUE]), (False, 50, [BLUE, RED, GREEN]),
                                                   (True, 50, [GREEN, BLUE, RED]), (False, 150, [RED, GREEN, BLUE])])
def test_cycles_move_colours_and_leave_indices(reverse, time, colors):
    pixels = draw(spr_scene(cycles=[{"range": [1, 3], "duration": 50, "reverse": reverse}]), time)
    assert np.array_equal(pixels[0, 1:5], [*colors, RED]) and indices_of("out.png").tolist() == [[0, 1, 2, 3, 4, 0]]


@pytest.mark.parametrize("sprite, keys, words", [
    ({"ancor": [0, 0]}, {}, 'did you mean "anchor"'),
    ({"image": "gone.png"}, {}, "scene.json: sprites[0]: gone.png"),
    ({"image": "lone.spr"}, {}, "palette"),
    ({"frame": 1}, {}, "there is no frame 1 among 1 frame"),
    ({"frame": 0, "tile": 0}, {}, "chosen twice"),
    ({"duration": [10, 20]}, {}, "2 durations for 1 frame"),
    ({"transparent": 3}, {}, "no palette"),
    ({"blend": "xor", "opacity": 0.5}, {}, "no opacity"),
    ({"cell": [0, 0]}, {}, 'needs a "map"'),
    ({"name": "hero"}, {"camera": {"follow": "hera"}}, 'did you mean "hero"'),
    ({}, {"camera": {"viewport": [10, 0, 11, 5]}}, "camera.viewport"),
    ({}, {"background": 3}, "an index needs"),
    ({}, {"cycles": [{"range": [1, 4]}, {"range": [4, 6]}]}, "overlaps"),
    ({}, {"size": [1 << 20, 1 << 20]}, "size"),
    ({}, {"view": "flatt"}, "flat"),
])
def test_a_wrong_scene_is_refused(sprite, keys, words):
    write("lone.spr", bytes([1, 1, 1]))
    assert words in refusal("render", scene({"image": "art.png", **sprite}, **keys), "-o", "out.png")
