import shutil

import numpy as np
import pytest
from PIL import Image
from support import (ROOT, colors_of, indices_of, load_json, noise, refusal, result_of, scanloom, solid, tree, validate,
                     write, write_image)

PALETTE = noise(16, 3)
RED = (255, 0, 0)


def packed(entry, sheet):
    box = entry["frame"]
    return sheet[box["y"]:box["y"] + box["h"], box["x"]:box["x"] + box["w"]]


def write_walk(count, clear=5):
    """Indexed frames of many sizes inside a transparent margin, by key."""
    sizes = np.random.default_rng(count).integers(8, 49, (count, 2))
    frames = {f"walk{n}": np.pad(noise(*size, seed=n) % 5, [(3, 1), (2, 4)], constant_values=clear)
              for n, size in enumerate(sizes, 1)}
    for key, indices in frames.items():
        write_image(f"art/{key}.png", indices, PALETTE, transparency=clear)
    return frames


def test_packs_tightly_and_stays_indexed():
    frames = write_walk(150)
    shutil.copy("art/walk1.png", "art/again.png")
    done = scanloom("atlas", "art", "-o", "out/sheet.png", "--trim", "--padding", 0)
    data, sheet = load_json("out/sheet.json"), indices_of("out/sheet.png")
    validate(data, "atlas")
    assert not done.stderr and data["meta"]["image"] == "sheet.png"
    assert data["animations"] == {"walk": list(frames)}
    assert data["frames"]["again"]["frame"] == data["frames"]["walk1"]["frame"]
    for key, indices in frames.items():
        assert np.array_equal(packed(data["frames"][key], sheet), indices[3:-1, 2:-4])
    assert (sheet != 5).sum() == sum((indices != 5).sum() for indices in frames.values())
    assert (sheet != 5).mean() > 0.92
    assert np.array_equal(colors_of("out/sheet.png")[..., 3] == 0, sheet == 5)


def test_padding_extrusion_and_powers_of_two():
    art = {name: noise(5, 5, 3, seed=ord(name)) for name in "abc"}
    for name, pixels in art.items():
        write_image(f"art/{name}.png", pixels)
    scanloom("atlas", "art", "-o", "sheet.png", "--padding", 2, "--extrude", 1, "--power-of-two")
    sheet = colors_of("sheet.png")
    assert sheet.shape[:2] == (16, 16) and (sheet[..., 3] > 0).sum() == 3 * 7 * 7
    assert not sheet[7:9].any() and not sheet[:, 7:9].any()
    for name, entry in load_json("sheet.json")["frames"].items():
        x, y = entry["frame"]["x"], entry["frame"]["y"]
        assert np.array_equal(sheet[y - 1:y + 6, x - 1:x + 6, :3], np.pad(art[name], [(1, 1), (1, 1), (0, 0)], "edge"))


def test_pages_are_cut_back_into_the_same_frames():
    frames = write_walk(30)
    pages = result_of("atlas", "art", "-o", "sheet.png", "--trim", "--extrude", 1, "--max-size", 100)["pages"]
    assert len(pages) > 2 and all(max(Image.open(page["image"]).size) <= 100 for page in pages)
    others = load_json("sheet.json")["meta"]["related_multi_packs"]
    assert others == [f"sheet-{n + 1}.json" for n in range(1, len(pages))]
    scanloom("convert", "sheet.json", "--to", "png", "-o", "back")
    back = {name.rpartition("/")[2]: name for name in tree("back")}
    assert len(back) == len(frames)
    for key, indices in frames.items():
        assert np.array_equal(indices_of("back/" + back[f"{key}.png"]), indices)


def test_pcx2spr_cuts_a_sheet_back():
    frames = write_walk(3, clear=0)
    scanloom("atlas", "art", "-o", "sheet.png", "--trim")
    scanloom("pcx2spr", "sheet.json", "-o", "back")
    sprites = [content for name, content in tree("back").items() if name.endswith(".spr")]
    assert sprites == [bytes(indices.shape[::-1]) + indices.tobytes() for indices in frames.values()]


def test_a_page_breaks_between_animations():
    for seed, key in enumerate(["a1", "a2", "a3", "b1", "b2", "b3"]):
        write_image(f"art/{key}.png", noise(8, 8, 3, seed=seed))
    scanloom("atlas", "art", "-o", "sheet.png", "--max-size", 17)
    for path, name in [("sheet.json", "a"), ("sheet-2.json", "b")]:
        page = load_json(path)
        assert page["animations"] == {name: list(page["frames"])}
    assert "--numeric-keys" in refusal("atlas", "art", "-o", "other.png", "--max-size", 17, "--numeric-keys")


@pytest.mark.parametrize("anchor, fractions", [("center", [.5, .5]), ("bottom", [.5, 1]), ("2,-1", [.25, -.2])])
def test_anchors_are_fractions_of_the_untrimmed_frame(anchor, fractions):
    write_image("a.png", np.pad(solid(2, 1, RED + (255,)), [(1, 3), (5, 1), (0, 0)]))
    scanloom("atlas", "a.png", "-o", "sheet.png", "--trim", "--anchor", anchor, "--duration", 70)
    assert load_json("sheet.json")["frames"] == {"a": {
        "frame": {"x": 0, "y": 0, "w": 2, "h": 1}, "rotated": False, "trimmed": True,
        "spriteSourceSize": {"x": 5, "y": 1, "w": 2, "h": 1}, "sourceSize": {"w": 8, "h": 5},
        "duration": 70, "anchor": dict(zip("xy", fractions))}}


def test_sources_keep_their_timing_and_anchors():
    write_image("art/tiles.png", noise(4, 8, 3))
    tiles = [{"x": x, "y": 0, "w": 4, "h": 4, "anchor": [1, 3]} for x in (0, 4)]
    write("art/props.json", {"image": "tiles.png", "tiles": tiles})
    first, second = (Image.fromarray(solid(3, 3, color)) for color in (RED, (0, 0, 255)))
    first.save("art/fire.gif", save_all=True, append_images=[second], duration=[40, 250])
    scanloom("atlas", "art", "art/props.json", "-o", "sheet.png")
    data = load_json("sheet.json")
    assert list(data["frames"]) == ["fire1", "fire2", "tiles", "props1", "props2"]
    assert [data["frames"][key]["duration"] for key in data["animations"]["fire"]] == [40, 250]
    assert data["frames"]["props2"]["anchor"] == {"x": .25, "y": .75}


def test_an_atlas_of_an_atlas_is_the_same():
    write_walk(12)
    scanloom("atlas", "art", "-o", "one/sheet.png", "--trim", "--anchor", "3,7", "-j", 1)
    scanloom("atlas", "one/sheet.json", "-o", "two/sheet.png", "--trim", "-j", 4)
    assert tree("one") == tree("two")


def test_numeric_keys_come_with_frame_tags():
    write_walk(3)
    write_image("art/idle.png", [[1]], PALETTE)
    scanloom("atlas", "art", "-o", "sheet.png", "--numeric-keys")
    data = load_json("sheet.json")
    assert list(data["frames"]) == ["0", "1", "2", "3"]
    assert data["meta"]["frameTags"] == [{"name": "walk", "from": 1, "to": 3, "direction": "forward"}]


def test_palettes_that_disagree_give_rgba():
    write_image("a.png", [[0, 1]], PALETTE, transparency=0)
    write_image("b.pcx", [[0, 2]], np.pad(PALETTE, [(0, 240), (0, 0)]))
    write_image("c.png", [[0, 1]], PALETTE[::-1])
    assert not scanloom("atlas", "a.png", "c.png", "-o", "mixed.png").stderr
    assert np.array_equal(packed(load_json("mixed.json")["frames"]["c"], colors_of("mixed.png")), colors_of("c.png"))
    assert "--transparent 0" in scanloom("atlas", "a.png", "b.pcx", "-o", "sheet.png").stderr
    assert Image.open("sheet.png").mode == "RGBA"
    scanloom("atlas", "a.png", "b.pcx", "-o", "sheet.png", "--transparent", 0, "--trim", "--padding", 0)
    assert sorted(indices_of("sheet.png").flat) == [1, 2]


def test_trimming_needs_a_transparent_index():
    write_image("a.pcx", [[0, 2, 0]], PALETTE)
    assert "--transparent" in scanloom("atlas", "a.pcx", "-o", "sheet.png", "--trim").stderr
    assert not scanloom("atlas", "a.pcx", "-o", "sheet.png", "--trim", "--transparent", 0).stderr
    assert indices_of("sheet.png").tolist() == [[2]]
    assert "b.png" in refusal("atlas", write_image("b.png", noise(2, 2, 3)), "-o", "sheet.png", "--transparent", 0)


def test_reads_the_array_form_with_rotation_and_tags():
    data = load_json(ROOT / "tests/fixtures/atlas_json/array.json")
    validate(data, "atlas")
    write("theirs.json", data)
    write_image("sheet.png", [[4, 1, 7], [5, 2, 8], [6, 3, 9]], PALETTE, transparency=0)
    scanloom("atlas", "theirs.json", "-o", "ours.png")
    ours = load_json("ours.json")
    assert packed(ours["frames"]["a"], indices_of("ours.png")).tolist() == [[0, 1, 2, 3], [0, 4, 5, 6]]
    assert ours["frames"]["a"]["anchor"] == {"x": .5, "y": 1} and ours["frames"]["b"]["duration"] == 40
    assert ours["animations"] == {"sway": ["a", "b", "c", "b"]}


@pytest.mark.parametrize("key, entry, meta, words", [
    ("a", {"frame": {"x": 3, "y": 0, "w": 2, "h": 2}}, {}, "outside the 4x4 sheet"),
    ("a", {"sourceSize": {"w": 1, "h": 9}}, {}, "do not fit a sourceSize"),
    ("a", {"sourceSize": {"w": 99999, "h": 99999}}, {}, "over the limit"),
    ("a", {}, {"size": {"w": 8, "h": 8}}, "packed for 8x8"),
    ("../a", {}, {}, "cannot name a file"),
])
def test_a_wrong_sheet_is_refused(key, entry, meta, words):
    write_image("sheet.png", noise(4, 4, 3))
    write("bad.json", {"frames": {key: {"frame": {"x": 0, "y": 0, "w": 2, "h": 2}, **entry}},
                       "meta": {"image": "sheet.png", **meta}})
    message = refusal("atlas", "bad.json", "-o", "out/a.png")
    assert "bad.json" in message and words in message


def test_bad_input_writes_nothing():
    write_image("art/a.png", noise(9, 9, 3))
    assert "--max-size" in refusal("atlas", "art", "-o", "out/sheet.png", "--max-size", 10, "--extrude", 1)
    assert "must end in .png" in refusal("atlas", "art", "-o", "out/sheet.json", status=2)
    write_image("art/a.bmp", noise(9, 9, 3))
    message = refusal("atlas", "art", "-o", "out/sheet.png")
    assert "a.png" in message and "a.bmp" in message
    message = refusal("atlas", "art/a.png", write("b.png", "?"), write("c.gif", "?"), "-o", "out/sheet.png")
    assert "b.png" in message and "c.gif" in message
    assert not tree("out")


def test_a_stored_sheet_still_opens():
    stored = load_json(ROOT / "tests/fixtures/atlas_json/hash.json")
    write_image("sheet.png", noise(31, 44, 3))
    scanloom("atlas", write("sheet.json", stored), "-o", "again/sheet.png", "--trim")
    assert load_json("again/sheet.json") == stored
