import numpy as np
import pytest
from support import ROOT, colors_of, load_json, noise, refusal, scanloom, solid, tree, validate, write, write_image

RED, BLUE, GOLD, MARK_RED = (200, 0, 0), (0, 0, 200), (255, 214, 40), (255, 48, 64)


@pytest.fixture(autouse=True)
def map_picture(scratch_folder):
    pixels = solid(32, 32, RED)
    pixels[:16, 16:] = BLUE
    write_image("map.png", pixels)


def view(*flags, **keys):
    scene = {"view": "blocks", "size": [160, 120], "heightmap": "map.png", "antialias": False,
             **{key.replace("_", "-"): value for key, value in keys.items()}}
    validate(scene, "scene")
    scanloom("render", write("scene.json", scene), "-o", "out.png", *flags)
    return colors_of("out.png")


def where(picture, color):
    return (picture == (*color, 255)).all(-1)


def box_of(mask):
    ys, xs = np.nonzero(mask)
    return xs.min(), ys.min(), xs.max() + 1, ys.max() + 1


def test_the_intro_camera_just_holds_the_map():
    picture = view(background="#00ff00")
    assert box_of(~where(picture, (0, 255, 0))) == (20, 0, 140, 120)
    assert box_of(where(picture, BLUE)) == (80, 0, 140, 60)
    assert np.array_equal(view(background="#00ff00", antialias=True, fov=30), picture)


def test_the_camera_in_a_maps_json_is_the_intro_camera():
    write_image("map.png", noise(9, 14, 3))
    scanloom("heightmap", "map.png", "-o", "maps")
    placed = view(camera={"at": load_json("maps/map.json")["camera"]["at"]})
    assert (placed != view()).any(-1).mean() < 0.001


def test_the_isometric_view_fits_and_shades_the_sides():
    picture = view(camera="iso")
    left, top, right, bottom = box_of(picture[..., 3] > 0)
    assert left > 0 and top > 0 and right < 160 and bottom < 120 and right - left > 140
    assert box_of(where(picture, BLUE))[0] >= 80
    top_face, left_face, right_face = picture[[40, 85, 85], [60, 60, 100], 0]
    assert top_face == 200 > left_face > right_face > 0


def test_the_player_looks_up_the_map():
    picture = view(camera="player", background="#80c0ff")
    assert where(picture, (128, 192, 255))[:40].all() and where(picture, RED)[-20:].all()
    assert box_of(where(picture, BLUE))[0] >= 80


def test_a_heading_and_a_target_agree():
    by_heading = view(camera={"at": [-4, 16, 30], "angle": 0, "pitch": -45})
    assert (by_heading != view(camera={"at": [-4, 16, 30], "look-at": [16, 16, 10]})).any(-1).mean() < 0.002
    assert box_of(where(by_heading, BLUE))[2] <= 80


def test_marks_show_on_request_where_heightmap_puts_them():
    assert not where(view(), GOLD).any()
    scanloom("heightmap", "map.png", "-o", "maps")
    picture, data = view(marks=True, size=[320, 320], fov=1), load_json("maps/map.json")
    for color, cells in [(GOLD, data["cubes"]), (MARK_RED, [data["start"]])]:
        assert {(x // 10, y // 10) for y, x in np.argwhere(where(picture, color))} == set(map(tuple, cells))


def test_shadows_only_darken():
    write_image("map.png", np.pad(np.full((2, 2), 90), 5, constant_values=40))
    plain, shaded = view(camera="iso"), view(camera="iso", shadows=True)
    assert (shaded <= plain).all() and (shaded < plain).any()


def test_regions_and_threads_change_no_pixel():
    write_image("map.png", noise(20, 20, 3))
    keys = {"camera": "iso", "antialias": True, "shadows": True, "marks": True}
    assert np.array_equal(view("--region", "30,20,100,90", "-j", 1, **keys), view("-j", 4, **keys)[20:110, 30:130])


def test_stored_scenes_still_open():
    scenes = {name: text for name, text in tree(ROOT / "tests/fixtures/scene").items() if name.startswith("blocks")}
    assert len(scenes) == 3
    for name, content in scenes.items():
        scanloom("render", write(name, content), "-o", "out.png")
        assert (colors_of("out.png")[..., 0] > 100).any()


@pytest.mark.parametrize("keys, words", [
    ({"camera": "top"}, "intro"),
    ({"camera": {"at": [1, 1, 1], "look-at": [1, 1, 1]}}, "camera.look-at"),
    ({"camera": {"at": [1, 1, 1], "look-at": [2, 2, 2], "pitch": 3}}, "camera.look-at"),
    ({"heightscale": 1}, "height-scale"),
    ({"max-side": 31}, "map.png: 32x32 is too large"),
])
def test_a_wrong_scene_is_refused(keys, words):
    write("scene.json", {"view": "blocks", "heightmap": "map.png", **keys})
    assert words in refusal("render", "scene.json", "-o", "a.png")
