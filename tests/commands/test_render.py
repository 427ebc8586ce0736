"""What `render` does with any view: framing, scaling, batches and animated output."""
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageSequence
from support import (colors_of, indices_of, noise, refusal, result_of, scanloom, solid, tree, validate, write,
                     write_image)

ART = noise(70, 9, 3)
WALK = "hero/walk*.png"


@pytest.fixture(autouse=True)
def art(scratch_folder):
    write_image("art.png", ART)
    for number in (1, 2, 10):
        write_image(f"hero/walk{number}.png", solid(2, 2, (number, 0, 0)))


def scene(*sprites, **keys):
    return write("scene.json", {"view": "flat", "size": [8, 2], "sprites": sprites, **keys})


def draw(*arguments):
    scanloom("render", *arguments, "-o", "out.png")
    return colors_of("out.png")


def gif_frames(path="out.gif"):
    frames = ImageSequence.Iterator(Image.open(path))
    return [(np.array(frame.convert("RGBA")), frame.info["duration"]) for frame in frames]


def timing(*arguments):
    """The red of each GIF frame's first pixel, and its duration."""
    scanloom("render", *arguments, "-o", "out.gif")
    return [(pixels[0, 0, 0], duration) for pixels, duration in gif_frames()]


@pytest.mark.parametrize("flags, expected", [
    ([], ART),
    (["--scale", 3], ART.repeat(3, 0).repeat(3, 1)),
    (["--scale", 0.5], ART[::2, :8:2]),
    (["--size", 35], ART[::2, :8:2]),
    (["--size", 500], ART),
    (["--region", "2,60,4,8", "--scale", 2], ART[60:68, 2:6].repeat(2, 0).repeat(2, 1)),
])
def test_scale_and_region(flags, expected):
    assert np.array_equal(draw("art.png", *flags)[..., :3], expected)


def test_a_region_past_the_edge_is_clear_or_takes_the_background():
    for subject in ("art.png", scene({"image": "art.png", "at": [0, 0]})):
        assert draw(subject, "--region=-1,0,2,1").tolist() == [[[0, 0, 0, 0], [*ART[0, 0], 255]]]
        assert draw(subject, "--region=-1,0,2,1", "--background", "#010203")[0, 0].tolist() == [1, 2, 3, 255]


def test_fit_holds_the_drawn_pixels_of_every_frame():
    path = scene({"image": "hero/walk1.png", "at": [1, 1], "velocity": [10, 0]})
    assert draw(path, "--fit").shape == (1, 2, 4)
    result = result_of("render", path, "-o", "out.gif", "--fit", "--duration", 400, "--fps", 10)
    assert result["renders"][0]["region"] == [1, 1, 5, 1]
    validate(result, "render-result")


def test_a_bare_sprite_keeps_its_indices():
    write("game.hex", "000000\nff0000\nff0000\n")
    write("bar.spr", bytes([3, 1, 0, 2, 1]))
    pixels = draw("bar.spr", "--palette", "game.hex", "--scale", 2, "--background", "#0000ff")
    assert indices_of("out.png").tolist() == [[0, 0, 2, 2, 1, 1]] * 2 and pixels[0, 0].tolist() == [0, 0, 255, 255]


def test_frames_of_a_tileset_line_up_by_their_anchors():
    write("tiles.json", {"image": "art.png", "tiles": [{"x": 0, "y": 0, "w": 1, "h": 1},
                                                       {"x": 3, "y": 0, "w": 2, "h": 1, "anchor": [1, 0]}]})
    assert np.array_equal(draw("tiles.json", "--filmstrip")[0, :, :3], [(0, 0, 0), ART[0, 0], ART[0, 3], ART[0, 4]])
    assert np.array_equal(draw("tiles.json", "--frame", 1)[..., :3], ART[:1, 3:5])


@pytest.mark.parametrize("durations, flags, expected", [
    ([80, 30, 250], [], [(1, 80), (2, 30), (10, 250)]),
    (33, [], [(1, 30), (2, 40), (10, 30)]),
    ([100, 5, 95], [], [(1, 100), (10, 100)]),
    (100, ["--duration", 450], [(1, 100), (2, 100), (10, 100), (1, 100), (2, 50)]),
    (100, ["--advance-animations", 160], [(2, 40), (10, 100), (1, 100), (2, 60)]),
    (100, ["--fps", 20], [(1, 50), (1, 50), (2, 50), (2, 50), (10, 50), (10, 50)]),
])
def test_gif_timing(durations, flags, expected):
    assert timing(scene({"frames": WALK, "duration": durations}), *flags) == expected
    assert Image.open("out.gif").info["loop"] == 0


def test_rounding_to_hundredths_never_adds_up():
    frames = timing(scene({"frames": WALK}), "--fps", 30, "--duration", 3000)
    starts = np.cumsum([0] + [duration for _, duration in frames])
    assert len(frames) == 90 and np.abs(starts - np.arange(91) * 1000 / 30).max() <= 5


def test_one_whole_loop_brings_every_part_back_to_its_start():
    path = scene({"frames": WALK, "duration": 100}, {"frames": "hero/walk?.png", "duration": 100, "at": [4, 0]})
    assert [duration for _, duration in timing(path)] == [100] * 6
    scrolling = timing(scene(texture={"image": "art.png", "velocity": [-25, 0]}))
    assert scrolling == [(red, 40) for red in ART[0, :, 0]]


@pytest.mark.parametrize("side, size", [(64, [8, 8]), (8, [320, 200])])
def test_a_loop_too_long_for_a_gif_shows_one_second_and_warns(side, size):
    write_image("sky.png", noise(side, side, 3))
    write("s.json", {"view": "flat", "size": size, "texture": {"image": "sky.png", "velocity": [0.37, 0.11]}})
    assert "so one second is shown" in scanloom("render", "s.json", "-o", "out.gif").stderr
    assert sum(duration for _, duration in gif_frames()) == 1000


def test_movement_with_no_loop_shows_one_second_and_warns():
    path = scene({"image": "art.png", "velocity": [5, 0]})
    assert "no loop" in scanloom("render", path, "-o", "out.gif").stderr
    assert sum(duration for _, duration in gif_frames()) == 1000
    assert scanloom("render", path, "-o", "out.gif", "--duration", 200).stderr == ""


def test_gif_series_and_filmstrip_show_the_same_instants():
    path = scene({"frames": WALK, "duration": 40, "velocity": [50, 0]})
    instants = [draw(path, "--advance-animations", time) for time in (0, 40, 80)]
    assert np.array_equal(draw(path, "--filmstrip"), np.hstack(instants))
    scanloom("render", path, "-o", "frames/take2.png", "--series")
    assert list(tree("frames")) == ["take2_1.png", "take2_2.png", "take2_3.png"]
    assert np.array_equal([colors_of(f"frames/{name}") for name in tree("frames")], instants)
    scanloom("render", path, "-o", "out.gif")
    assert np.array_equal([pixels * (pixels[..., 3:] > 0) for pixels, _ in gif_frames()], instants)


def test_a_gif_of_many_colours_is_quantised_alike_at_any_number_of_threads():
    path = scene(size=[30, 70], texture={"image": "art.png", "velocity": [75, 0]})
    for jobs in (1, 4):
        scanloom("render", path, "-o", f"gifs/{jobs}.gif", "-j", jobs)
    assert len(set(tree("gifs").values())) == 1
    assert np.abs(gif_frames("gifs/1.gif")[0][0][:, :9, :3] - ART.astype(int)).mean() < 12


def test_a_bare_series_animates_in_natural_order():
    assert timing(WALK, "--frame-duration", 70) == [(1, 70), (2, 70), (10, 70)]
    assert draw("out.gif", "--advance-animations", 140)[0, 0, 0] == 10


def test_a_folder_gives_one_animation_for_each_series_and_one_still_for_each_file():
    write_image("hero/idle.png", ART)
    scanloom("render", "hero", "-o", "gifs", "--to", "gif")
    assert list(tree("gifs")) == ["idle.gif", "walk.gif"] and len(gif_frames("gifs/walk.gif")) == 3
    scanloom("render", "hero", "-o", "stills")
    assert tree("stills").keys() == tree("hero").keys()


def test_one_bad_scene_does_not_stop_the_batch():
    assert "bad.json" in refusal("render", write("bad.json", "{"), scene(), "-o", "shots")
    assert list(tree("shots")) == ["scene.png"]


def test_json_of_another_kind_is_refused_with_what_to_do():
    assert "scanloom level" in refusal("render", write("level.json", {"legend": {}}), "-o", "out.png")
    assert 'needs a "view"' in refusal("render", write("scene.json", {"size": [1, 1]}), "-o", "out.png")


def test_a_scene_reads_the_output_folder_and_its_depfile_names_every_file():
    write("scenes/a.json", {"view": "flat", "size": [2, 2], "sprites": [{"frames": "$out/walk*.png"}]})
    assert draw("scenes/a.json", "--out", "hero", "--depfile", "out.d")[0, 0, 0] == 1
    assert all(name.encode() in tree(".")["out.d"] for name in ["scenes/a.json", *tree("hero")])


@pytest.mark.parametrize("flags, status, words", [
    (["-o", "out/a.bmp"], 2, "render writes .png and .gif"),
    (["-o", "out/a.png", "--to", "gif"], 2, "disagrees"),
    (["-o", "out/a.png", "--fps", 10], 2, "need an animated output"),
    (["-o", "out/a.gif", "--fps", 60], 2, "at most 50"),
    (["-o", "out/a.gif", "--series"], 2, "not GIF"),
    (["-o", "out/a.png", "--series", "--filmstrip"], 2, "do not go together"),
    (["-o", "out/a.png", "--region", "8,0,5,5"], 3, "outside the picture, which is 8x2"),
    (["-o", "out/a.png", "--fit"], 3, "nothing is drawn"),
    (["-o", "out/a.png", "--frame", 0], 3, "are for sprites"),
    (["-o", "out/a.png", "--hide-layer", "roofs"], 3, "are for maps"),
    (["-o", "out/a.png", "--tilesize", 8], 3, "needs a map"),
    (["-o", "out/a.gif", "--duration", 2000000000, "--fps", 50], 3, "65535 frames"),
    (["-o", "out/a.gif", "--scale", 4096, "--duration", 1000, "--fps", 50], 3, "over the limit"),
])
def test_refusals_leave_no_output(flags, status, words):
    assert words in refusal("render", scene(), *flags, status=status)
    assert tree("out") == {}


def test_an_opaque_gif_stores_only_what_changes():
    frames = [noise(60, 80) for _ in range(4)]
    frames[1][5, 70] ^= 1
    frames[3][50:, :3] = 7
    paths = [write_image(f"{n}.png", frame, noise(256, 3, seed=2)) for n, frame in enumerate(frames)]
    scanloom("render", *paths, "-o", "out.gif", "--fps", 10)
    assert all(np.array_equal(shown[0], colors_of(path)) for shown, path in zip(gif_frames(), paths, strict=True))
    assert Path("out.gif").stat().st_size < 2 * 60 * 80
    scanloom("convert", "out.gif", "-o", "back", "--to", "png")
    assert all(np.array_equal(indices_of(f"back/out{n}.png"), frame) for n, frame in enumerate(frames, 1))


def test_a_picture_too_large_to_hold_names_the_compression():
    write_image("a.png", solid(320, 200, (1, 2, 3, 255)))
    message = refusal("render", "a.png", "-o", "b.png", "--scale", 99, "--compression", "small")
    assert "use --compression fast" in message
