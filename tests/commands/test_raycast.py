"""The raycast view, held to the formulas and the worked example of docs/formats/scenes.md."""
import math

import numpy as np
import pytest
from pytest import approx
from support import colors_of, noise, refusal, result_of, solid, validate, write, write_image

RED, GREEN, BLUE, WALL = (255, 0, 0), (0, 255, 0), (0, 0, 255), (128, 128, 192)
ARENA = ["#" * 20] + ["#" + "." * 18 + "#"] * 18 + ["#" * 20]
MIDDLE = [1000, 1000]


@pytest.fixture(autouse=True)
def art(scratch_folder):
    for name, color in {"red": RED, "green": GREEN}.items():
        write_image(f"{name}.png", solid(4, 4, color))


def scene(*sprites, at=MIDDLE, angle=0, **keys):
    return write("scene.json", {"view": "raycast", "size": [260, 180], "rows": ARENA, "walls": {"#": "#8080c0"},
                                "camera": {"at": at, "angle": angle}, "sprites": sprites, **keys})


def look(path, *flags):
    """The RGB pixels and the report."""
    report = result_of("render", path, "-o", "out.png", *flags)["renders"][0]
    return colors_of("out.png")[..., :3], report


def toward(degrees, distance=350, image="red.png", **keys):
    turn = math.radians(degrees)
    return {"image": image, "at": [1000 + distance * math.cos(turn), 1000 + distance * math.sin(turn)], **keys}


def edges(pixels, color):
    """Left, right, top and bottom, with right and bottom outside; None when the colour is absent."""
    ys, xs = np.nonzero((pixels == color).all(-1))
    return [xs.min(), xs.max() + 1, ys.min(), ys.max() + 1] if len(xs) else None


def test_every_number_of_the_worked_example():
    pixels, report = look(scene({"image": "red.png", "at": [600, 320], "size": 100}, at=[250, 250], size=[1300, 900]))
    camera, sprite = report["camera"], report["sprites"][0]
    assert camera["step"] == 0.046189 and round(camera["plane"], 2) == 1125.83
    assert round(sprite["distance"], 2) == 356.93 and round(sprite["angle"], 4) == 11.3099
    assert sprite["depth"] == 350 and round(sprite["column"], 1) == 894.4
    assert [round(side, 2) for side in sprite["size"]] == [321.67, 321.67]
    assert round(sprite["size"][0] / 2 * camera["step"], 2) == 7.43
    assert sprite["rect"] == [734, 289, 1055 - 734, 611 - 289] and sprite["visible"] == [[734, 1054]]
    assert edges(pixels, RED) == [734, 1055, 289, 611]
    validate({"renders": [report]}, "render-result")


@pytest.mark.parametrize("camera, sprite, expected", [(350, 10, 20), (10, 350, -20), (170, -170, 20), (-730, 10, 20)])
def test_mistake_no_normalisation(camera, sprite, expected):
    pixels, report = look(scene(toward(sprite), angle=camera))
    assert report["sprites"][0]["angle"] == approx(expected)
    assert sum(edges(pixels, RED)[:2]) / 2 == approx((expected + 30) / 60 * 259, abs=0.5)


@pytest.mark.parametrize("angle", [0, 90, 135, 180, 225, 270])
def test_mistake_one_argument_arctangent(angle):
    """atan(dy / dx) cannot tell a sprite ahead from the one opposite."""
    pixels, report = look(scene(toward(angle + 5), toward(angle + 185, 200, "green.png"), angle=angle))
    assert [sprite["angle"] for sprite in report["sprites"]] == approx([5, -175])
    assert edges(pixels, RED) and not edges(pixels, GREEN)


def test_mistake_sprites_before_walls():
    """The far wall must not paint over a sprite, and a pillar before it must hide only its own columns."""
    rows = [*ARENA[:9], "#" + "." * 11 + "#" + "." * 6 + "#", *ARENA[10:]]
    pixels, report = look(scene(toward(0, 500), rows=rows))
    left, _, width, _ = report["sprites"][0]["rect"]
    assert left < 130 and report["sprites"][0]["visible"] == [[130, left + width - 1]]
    assert edges(pixels, RED)[:2] == [130, left + width] and tuple(pixels[90, 129]) == WALL


def test_mistake_raw_distance_against_corrected():
    """Off to the side, a sprite just before a wall is further away than that wall is deep."""
    pixels, report = look(scene({"image": "red.png", "at": [1880, 1170]}, {"image": "green.png", "at": [1920, 830]},
                                at=[1500, 1000]))
    before, beyond = report["sprites"]
    column = round(before["column"])
    assert before["depth"] < report["depths"][column] < before["distance"]
    assert tuple(pixels[90, column]) == RED
    assert beyond["visible"] == [] and not edges(pixels, GREEN)


def test_mistake_no_sorting():
    near, far = toward(0, 300), toward(8, 500, "green.png")
    pixels, report = look(scene(near, far))
    assert np.array_equal(pixels, look(scene(far, near))[0])
    assert report["sprites"][1]["rect"][0] < edges(pixels, RED)[1] == edges(pixels, GREEN)[0]


@pytest.mark.parametrize("degrees, distance", [(0, 50), (-28, 90), (31, 120)])
def test_mistake_clipping_before_sampling(degrees, distance):
    texture = noise(11, 13, 3)
    pixels, report = look(scene(toward(degrees, distance, write_image("noise.png", texture))))
    x, y, w, h = report["sprites"][0]["rect"]
    assert y < 0 and (x < 0 or x + w > 260)
    rows, columns = np.arange(180), np.arange(max(x, 0), min(x + w, 260))
    expected = texture[(2 * (rows - y) + 1) * 11 // (2 * h)][:, (2 * (columns - x) + 1) * 13 // (2 * w)]
    assert np.array_equal(pixels[:, columns], expected)


def test_the_filter_says_why_a_sprite_is_dropped():
    cases = [(toward(0, 1), "too-near"), (toward(0, 1.1, size=0.1), None), (toward(91), "behind"),
             (toward(0, 800, size=3), "too-small"), (toward(0, 800, size=4), None),
             (toward(38), None), (toward(39), "out-of-view"), (toward(-85), "out-of-view")]
    pixels, report = look(scene(*[sprite for sprite, _ in cases]))
    assert [sprite["dropped"] for sprite in report["sprites"]] == [reason for _, reason in cases]
    assert tuple(pixels[90, 259]) == RED and tuple(pixels[90, 0]) == WALL
    validate({"renders": [report]}, "render-result")


def test_of_two_sprites_at_one_depth_the_later_is_in_front():
    pixels, _ = look(scene({"image": "red.png", "at": [1300, 1000]}, {"image": "green.png", "at": [1300, 1020]}))
    assert tuple(pixels[90, 140]) == GREEN


@pytest.mark.parametrize("facing, view", [(180, 3), (0, 7), (90, 5), (270, 1), (157.6, 3), (157.5, 4), (-157.4, 2)])
def test_eight_views(facing, view):
    views = [write_image(f"v{n}.png", solid(1, 1, (n, 0, 0))) for n in range(8)]
    pixels, report = look(scene({"views": views, "facing": facing, "at": [1300, 1000]}))
    assert report["sprites"][0]["view"] == view == pixels[90, 130, 0]


def test_colour_key_and_alpha():
    write_image("keyed.png", [[(255, 0, 255, 255), (*GREEN, 0), (*RED, 128), (*BLUE, 255)]])
    pixels, report = look(scene(toward(0, 200, "keyed.png", transparent="#ff00ff")))
    x, _, w, _ = report["sprites"][0]["rect"]
    assert [tuple(pixels[90, x + w * n // 8]) for n in (1, 3, 5, 7)] == [WALL, WALL, (192, 64, 96), BLUE]


def test_elevation_stands_a_sprite_where_the_wall_meets_the_floor():
    sprite = {"image": "red.png", "at": [1899.9, 1000], "size": [80, 40], "elevation": -30}
    pixels, _ = look(scene(sprite, at=[1600, 1000]))
    left, right, top, bottom = edges(pixels, RED)
    assert bottom == edges(pixels, WALL)[3] and right - left == approx(2 * (bottom - top), abs=2)


def test_a_flat_wall_has_no_fisheye_and_lies_between_ceiling_and_floor():
    pixels, report = look(scene(at=[1500, 1000], floor="#00ff00", ceiling="#0000ff"))
    assert report["depths"] == [400] * 260
    assert np.array_equal(pixels, np.array([[BLUE] * 260] * 62 + [[WALL] * 260] * 56 + [[GREEN] * 260] * 62))


@pytest.mark.parametrize("angle", [17, 100, 215, 300])
def test_depths_are_those_of_the_room_s_four_planes(angle):
    deviation = np.radians(np.linspace(-45, 45, 260))
    dx, dy = np.cos(deviation + math.radians(angle)), np.sin(deviation + math.radians(angle))
    length = np.minimum(np.where(dx > 0, 1900 - 730, 100 - 730) / dx, np.where(dy > 0, 1900 - 415, 100 - 415) / dy)
    assert look(scene(at=[730, 415], angle=angle, fov=90))[1]["depths"] == approx(length * np.cos(deviation), abs=1e-5)


@pytest.mark.parametrize("angle", [0, 90, 180, 270])
def test_no_face_of_a_wall_is_mirrored(angle):
    walls = {"#": write_image("wall.png", [[RED, GREEN], [BLUE, WALL]])}
    pixels, _ = look(scene(at=[150, 150], angle=angle, rows=["###", "#.#", "###"], walls=walls))
    assert [tuple(pixels[y, x]) for y in (89, 90) for x in (129, 130)] == [RED, GREEN, BLUE, WALL]


def test_a_ray_that_leaves_an_open_map_hides_nothing():
    pixels, report = look(scene({"image": "red.png", "at": [900, 50]}, at=[50, 50], rows=["..."], background="#0000ff"))
    assert report["depths"] == [None] * 260 and edges(pixels, RED) and tuple(pixels[90, 0]) == BLUE


def test_shading_darkens_sides_and_distance():
    assert tuple(look(scene(angle=90, shading={"sides": 0.5}))[0][90, 130]) == (64, 64, 96)
    assert tuple(look(scene(angle=0, shading={"sides": 0.5, "distance": 1200}))[0][90, 130]) == (32, 32, 48)


def test_frames_walls_and_poses_follow_one_clock():
    frames = {"frames": ["red.png", "green.png"], "duration": 500}
    moving = scene({**frames, "at": [1000, 1400], "velocity": [40, 0]}, walls={"#": {**frames, "duration": 200}},
                   camera={"at": MIDDLE, "velocity": [0, 200], "turn": 180})
    pixels, report = look(moving, "--advance-animations", 500)
    assert report["camera"]["at"] == [1000, 1100] and report["sprites"][0]["frame"] == 1
    still = scene({"image": "green.png", "at": [1020, 1400]}, walls={"#": "red.png"}, at=[1000, 1100], angle=90)
    assert np.array_equal(pixels, look(still)[0])


def test_regions_and_threads_change_no_pixel():
    path = scene(toward(5, 150, write_image("soft.png", noise(9, 9, 4))), angle=3,
                 walls={"#": write_image("wall.png", noise(8, 8, 3))})
    assert np.array_equal(look(path, "--region", "30,20,100,150", "-j", 1)[0], look(path, "-j", 4)[0][20:170, 30:130])


@pytest.mark.parametrize("keys, words", [
    ({"at": [50, 150]}, "scene.json: camera: (50, 150) is inside the wall at cell (0,1)"),
    ({"at": [-1, 150]}, "outside the grid of 20x20 cells"),
    ({"at": [2000, 150]}, "outside the grid"),
    ({"rows": ["###", "#."]}, "rows[1]: this row has 2 cells, and the first has 3"),
    ({"rows": ["#é."]}, '"é" at cell (1,0) is not in "walls"'),
    ({"walls": {"#": "brick.png"}}, "brick.png"),
    ({"walls": {"##": "#ffffff"}}, "one character"),
    ({"fov": 180}, "fov"),
    ({"size": [1, 9]}, "at least 2"),
    ({"sprites": [{"views": ["red.png"] * 7, "at": MIDDLE}]}, "sprites[0].views"),
    ({"sprites": [{"image": "red.png"}]}, '"at"'),
])
def test_a_wrong_scene_is_refused(keys, words):
    assert words in refusal("render", scene(**keys), "-o", "out.png")


def test_a_camera_that_walks_into_a_wall_is_refused_with_the_time():
    walking = scene(camera={"at": MIDDLE, "velocity": [1000, 0]})
    assert "reached at 900 ms" in refusal("render", walking, "-o", "out.gif", "--duration", 1000, "--fps", 10)
