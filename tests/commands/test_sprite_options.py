"""Layers, slices and team colours, in `convert`, `pcx2spr` and `atlas`."""
import pytest
from PIL import Image

from image_files import ase_cel, ase_layer, ase_palette, ase_slice, ase_tags, aseprite
from support import colors_of, indices_of, load_json, refusal, result_of, scanloom, tree, validate, write, write_image

COLORS = [(9, 9, 9), (255, 0, 0), (0, 255, 0), (0, 0, 255), (9, 99, 9), (99, 9, 9)]
PALETTE = ase_palette(COLORS)


def write_hero():
    """Each layer paints one pixel of a row with its own index."""
    layers = [ase_layer("body"), ase_layer("gear", kind=1), ase_layer("hat", level=1),
              ase_layer("spare", flags=0, level=1), ase_layer("debug", kind=1, flags=0), ase_layer("hat", level=1),
              ase_layer("sketch", flags=65)]
    cels = [ase_cel(layer, [[x + 1]], at=(x, 0)) for x, layer in enumerate([0, 2, 3, 5, 6])]
    first = [PALETTE, *layers, *cels, ase_tags(("walk", 0, 1, 0))]
    return write("hero.aseprite", aseprite((5, 1), 8, first, [ase_cel(0, [[5]])]))


def write_ui(name="ui.aseprite"):
    slices = [ase_slice((1, 0, 2, 1), (1, 1), "button", center=(1, 0, 1, 1)),
              ase_slice({1: (3, 0, 2, 1), 2: (0, 0, 0, 0)}, name="spark")]
    cel = ase_cel(0, [[1, 2, 3, 4]])
    return write(name, aseprite((4, 1), 8, [PALETTE, ase_layer("art"), cel, *slices], [cel], [cel]))


@pytest.mark.parametrize("flags, expected", [
    ("", [1, 2, 0, 0, 0]), ("--hide-layer gear", [1, 0, 0, 0, 0]), ("--layer gear", [0, 2, 0, 0, 0]),
    ("--layer spare --layer body", [1, 0, 3, 0, 0]), ("--layer hat", [0, 2, 0, 4, 0]),
    ("--hide-layer ge* --hide-layer hitbox*", [1, 0, 0, 0, 0]),
    ("--layer debug/hat", [0, 0, 0, 4, 0]), ("--layer hat --hide-layer debug", [0, 2, 0, 0, 0])])
def test_layers_are_chosen(flags, expected):
    scanloom("convert", write_hero(), *flags.split(), "--frame", 0, "-o", "out.png", "--strict")
    assert indices_of("out.png").tolist() == [expected]


@pytest.mark.parametrize("flags, cause", [
    ("--layer bdy", 'no layer named "bdy"; did you mean "body"?'), ("--hide-layer gear/hta", '"gear/hat"'),
    ("--layer sketch", "reference layer"), ("--slices", "it has no slices"),
    ("--layer gear/hat --hide-layer gear", "no layer is visible")])
def test_what_a_file_lacks_is_refused(flags, cause):
    for command, output in ("pcx2spr", "out"), ("atlas", "out/sheet.png"):
        assert cause in refusal(command, write_hero(), *flags.split(), "-o", output)
    assert tree("out") == {}


def test_a_flat_picture_is_taken_whole_unless_a_part_is_named():
    write_image("a.png", [[1]], COLORS)
    assert "only Aseprite" in refusal("convert", "a.png", "--layer", "body", "--palette", "a.png", "-o", "b.png")
    assert "no input is an Aseprite file" in scanloom("convert", "a.png", "--hide-layer", "x", "-o", "b.png").stderr
    scanloom("atlas", "a.png", write_ui(), "--slices", "--strict", "-o", "sheet.png")
    assert "a" in load_json("sheet.json")["frames"]


def test_split_layers_keep_frames_tags_and_one_palette():
    scanloom("atlas", write_hero(), "--split-layers", "-o", "sheet.png", "--strict")
    assert load_json("sheet.json")["animations"]["hero/body/walk"] == ["hero/body1", "hero/body2"]
    frames = result_of("pcx2spr", "hero.aseprite", "--split-layers", "-o", "out")["frames"]
    assert [frame["duration"] for frame in frames] == [100, 110] * 2
    files = tree("out")
    assert files["hero/gear/hat1.spr"] == bytes([5, 1, 0, 2, 0, 0, 0])
    assert files["hero/body.pal"] == files["hero/gear/hat.pal"]
    scanloom("pcx2spr", "hero.aseprite", "--split-layers", "-o", "shared", "--save-palette", "game.pal")
    assert tree("shared") == {name: data for name, data in files.items() if name.endswith(".spr")}
    scanloom("convert", "hero.aseprite", "--split-layers", "--to", "gif", "-o", "gifs")
    assert Image.open("gifs/hero/body.gif").n_frames == 2
    assert "give a folder" in refusal("convert", "hero.aseprite", "--split-layers", "-o", "a.png", status=2)


def test_any_name_stays_inside_the_output_folder():
    names = ["../../up", "/root", "a:b?", "", "v1.2", "Twin", "twin"]
    write("a.ase", aseprite((1, 1), 8, [PALETTE, *map(ase_layer, names)]))
    assert '"twin-2"' in scanloom("convert", "a.ase", "--split-layers", "--to", "png", "-o", "out").stderr
    assert set(tree("out")) == {f"a/{name}.png" for name in ["_/_/up", "_/root", "a_b_", "_", "v1.2", "Twin", "twin-2"]}


def test_slices_are_cut_where_they_lie_on_each_frame():
    frames = result_of("convert", write_ui(), "--slices", "--to", "png", "-o", "out")["frames"]
    assert [(indices_of(frame["output"]).tolist(), frame["anchor"]) for frame in frames] == [
        *[([[2, 3]], [1, 1])] * 3, ([[0, 0]], None), ([[4, 0]], None), ([[0, 0]], None)]
    scanloom("convert", "ui.aseprite", "--slice", "spark", "--frame", 1, "-o", "one.png")
    assert indices_of("one.png").tolist() == [[4, 0]]
    assert '"button"' in refusal("convert", "ui.aseprite", "--slice", "buton", "--to", "png", "-o", "out")


def slices_of(path):
    sheet = load_json(path)
    validate(sheet, "atlas")
    return {each["name"]: [(key["frame"], *key["bounds"].values()) for key in each["keys"]]
            for each in sheet["meta"].get("slices", [])}


def test_slices_count_the_frames_of_their_page():
    write_image("a.png", [[1, 1, 1, 5]], COLORS), write_image("z.png", [[2, 2, 2, 5]], COLORS)
    scanloom("atlas", "a.png", write_ui(), "z.png", "-o", "sheet.png")
    expected = {"button": [(1, 1, 0, 2, 1), (4, 0, 0, 0, 0)],
                "spark": [(2, 3, 0, 2, 1), (3, 0, 0, 0, 0), (4, 0, 0, 0, 0)]}
    assert slices_of("sheet.json") == expected
    scanloom("atlas", "a.png", "ui.aseprite", "z.png", "-o", "paged.png", "--max-size", 4, "--padding", 4)
    assert slices_of("paged.json") == {} and slices_of("paged-2.json")["button"] == [(0, 1, 0, 2, 1)]
    scanloom("atlas", "paged.json", "-o", "again.png")
    assert slices_of("again.json") == expected
    scanloom("atlas", "ui.aseprite", "--slice", "button", "-o", "button.png")
    assert load_json("button.json")["meta"]["slices"][0]["keys"] == [
        {"frame": 0, "bounds": dict(x=0, y=0, w=2, h=1), "center": dict(x=1, y=0, w=1, h=1), "pivot": dict(x=1, y=1)}]


def test_info_lists_layers_and_slices():
    result = result_of("info", write_hero(), write_ui())
    validate(result, "info-result")
    hero, ui = result["files"]
    assert [(layer["path"], layer["kind"]) for layer in hero["layers"] if not layer["visible"]] == [
        ("gear/spare", "pixels"), ("debug", "group"), ("debug/hat", "pixels")]
    assert [each["name"] for each in ui["slices"]] == ["button", "spark"]
    assert 'slices "button" "spark", layers "art"' in scanloom("info", "ui.aseprite").stdout


def test_a_table_swaps_colours_and_keeps_indices_and_alpha():
    red, green, blue = COLORS[1:4]
    write_image("team.png", [[red, green], [green, red]])
    scanloom("convert", write_ui(), "--frame", 0, "--recolor", "team.png", "-o", "out.png")
    assert indices_of("out.png").tolist() == [[1, 2, 3, 4]]
    assert colors_of("out.png")[0, :3, :3].tolist() == [list(green), list(red), list(blue)]
    write_image("soft.png", [[(*red, 255), (*red, 77), (*blue, 255)]])
    scanloom("convert", "soft.png", "--recolor", "team.png", "-o", "out.png")
    assert colors_of("out.png").tolist() == [[[*green, 255], [*green, 77], [*blue, 255]]]
    write_image("other.png", [[blue]])
    assert "no input has a colour" in scanloom("convert", "other.png", "--recolor", "team.png", "-o", "out.png").stderr


def test_a_palette_is_taken_by_index_and_watched_by_a_build():
    write("scanloom.json", {"steps": [
        {"tool": "convert", "inputs": [write_hero()], "output": "$out/a.png", "frame": 0, "recolor": "team.hex"}]})
    for second in "010203", "040506":
        write("team.hex", f"ffffff\n{second}\n0a0b0c\n")
        scanloom("build")
        assert colors_of("build/a.png")[0, :3].tolist() == [
            [*bytes.fromhex(second), 255], [10, 11, 12, 255], [0, 0, 0, 0]]
    assert "it uses index 5" in refusal("atlas", "hero.aseprite", "--recolor", "team.hex", "-o", "sheet.png")
    write_image("true.png", [[COLORS[1]]])
    assert "true.png: it is not indexed" in refusal("atlas", "true.png", "--recolor", "team.hex", "-o", "sheet.png")


@pytest.mark.parametrize("table, cause", [
    ([[COLORS[1], COLORS[2], COLORS[1]], COLORS[3:]], "#ff0000 is in the top row twice, in columns 0 and 2"),
    ([COLORS[:2], COLORS[2:4], COLORS[4:]], "2 pixels high, and this is 2x3")], ids=["twice", "three rows"])
def test_a_bad_table_is_refused(table, cause):
    write_image("team.png", table)
    assert cause in refusal("convert", write_ui(), "--recolor", "team.png", "--to", "png", "-o", "out")


def gif_durations(durations):
    frames = [Image.new("RGB", (1, 1), (4 * number, 0, 0)) for number in range(len(durations))]
    for number, frame in enumerate(frames):
        frame.save(f"{number}.png")
    write("a.json", {"textures": [
        {"image": f"{n}.png", "frames": [{"filename": f"f{n}", "frame": dict(x=0, y=0, w=1, h=1), "duration": ms}]}
        for n, ms in enumerate(durations)]})
    warnings = result_of("convert", "a.json", "-o", "a.gif")["warnings"]
    return result_of("info", "a.gif")["files"][0]["durations"], warnings


def test_quick_frames_keep_their_pace_in_a_gif():
    durations, warnings = gif_durations([16] * 60)
    assert min(durations) == 20 and sum(durations) == 960 and not warnings
    assert gif_durations([500, 10, 500, 10]) == ([490, 20, 490, 20], [])
    assert "too quick" in gif_durations([10, 10])[1][0]
