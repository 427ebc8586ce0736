"""`check` names the parts of a scene that lie under changed pixels."""
import numpy as np
import pytest
from support import colors_of, result_of, scanloom, solid, write, write_image
from tiled_maps import object_layer, tileset, write_map

RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)
FLAT = {"view": "flat", "size": [12, 8], "background": "#000000"}
WALK = {**FLAT, "sprites": [{"frames": ["a.png", "b.png"], "velocity": [20, 0], "name": "hero"}]}
HERO = "pixels of sprite 0 (hero), drawn with b.png"
ROOM = {"view": "raycast", "size": [60, 40], "rows": ["#####", "#...B", "#####"],
        "walls": {"#": "#808080", "B": "b.png"}, "camera": {"at": [150, 150]}}


def why(scene, after=None, output="shot.png", **flags):
    """The causes for each golden, once the scene has become `after`, or else b.png has changed colour."""
    write_image("a.png", solid(4, 4, RED))
    write_image("b.png", solid(4, 4, GREEN))
    step = {"tool": "render", "inputs": [write("scene.json", scene)], "output": f"$out/{output}", "golden": True}
    write("scanloom.json", {"steps": [{**step, **flags}]})
    scanloom("check", "--update")
    if after:
        write("scene.json", after)
    else:
        write_image("b.png", solid(4, 4, BLUE))
    return {result["name"]: result["why"] for result in result_of("check", status=1)["results"] if "why" in result}


@pytest.mark.parametrize("flags, pixels", [({}, 12), ({"scale": 3}, 108), ({"region": [4, 2, 8, 1], "scale": 2}, 8)])
def test_only_what_shows_is_named_and_counted_in_the_output_s_pixels(flags, pixels):
    sprites = [{"image": "a.png", "at": [3, 1]}, {"image": "b.png", "at": [3, 1]}, {"image": "a.png", "at": [6, 1]}]
    causes = why({**FLAT, "sprites": sprites}, **flags)
    assert causes == {"shot.png": [f"{pixels} pixels of sprite 1, drawn with b.png"]}


def test_a_moved_sprite_shows_itself_and_what_it_uncovered():
    before, after = ({**FLAT, "texture": "a.png", "sprites": [{"image": "b.png", "at": [x, 0]}]} for x in (0, 1))
    assert why(before, after) == {
        "shot.png": ["4 pixels of sprite 0, drawn with b.png", "4 pixels of the texture, drawn with a.png"]}


def test_what_lies_under_a_translucent_sprite_is_named_too():
    sprites = [{"image": "b.png"}, {"image": "a.png", "at": [2, 0], "opacity": 0.5}]
    assert why({**FLAT, "sprites": sprites}) == {
        "shot.png": ["16 pixels of sprite 0, drawn with b.png", "8 pixels of sprite 1, drawn with a.png"]}


@pytest.mark.parametrize("output, flags, expected", [
    ("walk.gif", {}, {"walk.gif": [f"frame {n}: 16 {HERO}" for n in (2, 3)]}),
    ("walk.png", {"series": True}, {f"walk{n}.png": [f"16 {HERO}"] for n in (3, 4)}),
    ("walk.png", {"filmstrip": True}, {"walk.png": [f"32 {HERO}"]}),
])
def test_each_frame_of_an_animation_is_traced_at_its_own_instant(output, flags, expected):
    assert why(WALK, output=output, fps=20, **flags) == expected


def test_walls_and_billboards():
    causes = why({**ROOM, "sprites": [{"image": "b.png", "at": [300, 150], "size": 20, "name": "barrel"}]})
    changed = np.count_nonzero((colors_of("build/shot.png")[..., :3] == BLUE).all(-1))
    assert causes == {"shot.png": [f"{changed - 42} pixels of cell (4,1), wall B, drawn with b.png",
                                   "42 pixels of sprite 0 (barrel), drawn with b.png"]}


def test_floor_and_ceiling():
    causes = why(ROOM, {**ROOM, "floor": "#ffffff"})
    changed = np.count_nonzero((colors_of("build/shot.png") == 255).all(-1))
    assert causes == {"shot.png": [f"{changed} pixels of the floor"]}


def test_objects_by_name():
    things = [{"id": 1, "gid": 1, "name": "door", "y": 4}, {"id": 2, "gid": 1, "type": "tree", "x": 4, "y": 4}]
    write_map([object_layer(things)], (2, 1), tilesets=[tileset("b.png")])
    assert why({"view": "flat", "map": "map.tmj"}) == {"shot.png": [
        "16 pixels of object door, layer things, drawn with b.png",
        "16 pixels of objects of type tree, layer things, drawn with b.png"]}
