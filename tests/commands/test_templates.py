"""tileset reads a template's tiles and anchors, and template writes them."""
import resource
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from support import (ROOT, colors_of, indices_of, limits_memory, load_json, noise, refusal, result_of, scanloom, solid,
                     tree, validate, write, write_image)

# The five keys, then near-black art and a colour that is no key.
COLORS = {".": (0, 0, 0), "-": (255, 255, 255), "a": (0, 0, 255), "=": (0, 255, 0), "A": (0, 255, 255),
          "#": (0, 0, 1), "x": (200, 10, 10)}
FOUR_TILES = (ROOT / "tests/fixtures/template_pixels/four_tiles.txt").read_text()
TILES = [[3, 2, 2, 2, [-2, 1]], [6, 2, 3, 2, [1, 2]], [1, 6, 4, 2, [1, 0]], [9, 7, 1, 1, [-2, -1]]]


def draw(path, text=FOUR_TILES, indexed=False, edits=(), **options):
    rows = [list(line) for line in text.split()]
    for x, y, symbol in edits:
        rows[y][x] = symbol
    indices = np.array([[list(COLORS).index(symbol) for symbol in row] for row in rows])
    palette = np.array(list(COLORS.values()))
    return write_image(path, indices, palette) if indexed else write_image(path, palette[indices], **options)


def tiles_in(path):
    return [[tile[key] for key in ("x", "y", "w", "h", "anchor")] for tile in load_json(path)["tiles"]]


def read_back(template):
    """Each tile's pixels and anchor."""
    scanloom("tileset", template, "-o", "back.json", "--frames", "back", "--strict")
    return [(colors_of(f"back/{template[:-4]}{number}.png").tolist(), tile[4])
            for number, tile in enumerate(tiles_in("back.json"), 1)]


@pytest.mark.parametrize("extension", ["png", "bmp", "pcx", "tga", "gif"])
@pytest.mark.parametrize("indexed", [False, True])
def test_any_lossless_format_gives_the_same_tiles(extension, indexed):
    template = draw(f"mí art/t.{extension}", indexed=indexed)
    scanloom("tileset", template, "-o", "out/t.json", "--frames", "cut", "--strict")
    document = load_json("out/t.json")
    validate(document, "tileset")
    assert (document["image"], document["transparent"]) == (f"../mí art/t.{extension}", "#000000")
    assert tiles_in("out/t.json") == TILES
    assert colors_of("cut/t1.png").tolist() == [[[0, 0, 1, 255]] * 2, [[0, 0, 1, 255], [0, 0, 0, 0]]]
    assert len(tree("cut")) == 4


def test_pixels_under_alpha_0_are_one_key_colour():
    pixels = colors_of(draw("t.png"))
    clear = (pixels[..., :3] == 0).all(-1)
    pixels[clear] = np.c_[noise(clear.sum(), 3), np.zeros(clear.sum())]
    scanloom("tileset", write_image("t.png", pixels), "-o", "t.json", "--strict")
    assert tiles_in("t.json") == TILES


def test_slips_are_warnings_with_their_tile_and_pixel():
    slips = (ROOT / "tests/fixtures/template_pixels/slips.txt").read_text()
    warnings = result_of("tileset", draw("t.png", slips), "-o", "t.json")["warnings"]
    assert [warning.partition(";")[0] for warning in warnings] == [
        "t.png: tile 0, pixel (2,0): stray colour #c80a0a on the top wall",
        "t.png: tile 0, pixel (3,0): no anchor on the top wall, so the anchor's x is 0",
        "t.png: tile 0, pixel (0,3): no anchor on the left wall, so the anchor's y is 0",
        "t.png: tile 1, pixel (6,0): a second anchor on the top wall",
        "t.png: pixel (0,5): no wall closes the rows below 4, so they are not read"]
    assert tiles_in("t.json") == [[3, 3, 1, 1, [0, 0]], [5, 1, 2, 3, [0, 1]]]


@pytest.mark.parametrize("edits, pixel, words", [
    ([(10, 3, "a")], (10, 3), "the outside anchor and extent keys are both #0000ff"),
    ([(0, 0, "-")], (0, 0), "this corner is #ffffff"),
    ([(6, 0, ".")], (6, 0), "tile 1, pixel (6,0): two corners touch"),
    ([(0, 6, ".")], (0, 6), "tile 2, pixel (0,6): two corners touch"),
    ([(0, 5, "-"), (0, 8, "-")], (0, 8), "no wall closes the first row"),
])
def test_a_broken_template_is_refused_and_the_preview_marks_the_pixel(edits, pixel, words):
    draw("t.png", edits=edits)
    message = refusal("tileset", "t.png", "-o", "out/t.json", "--frames", "out", "--preview", "out/p.png")
    assert words in message and "pixel (%d,%d)" % pixel in message and message.count("error:") == 1
    assert list(tree("out")) == ["p.png"]
    x, y = (20 + 12 * value + 6 for value in pixel)
    preview = colors_of("out/p.png")
    for dx, dy in ((-10, 0), (9, 0), (0, -10), (0, 9)):
        assert preview[y + dy, x + dx].tolist() == [255, 0, 0, 255]


def test_the_preview_shows_extents_and_anchors():
    scanloom("tileset", draw("t.png"), "-o", "t.json", "--preview", "p.png")
    preview = colors_of("p.png")[20:-20, 20:-20, :3]
    assert preview.shape[:2] == (9 * 12, 11 * 12)
    for x, y, w, h, (ax, ay) in TILES:
        assert preview[12 * (y + h) - 1, 12 * (x + w) - 1].tolist() == [90, 255, 120]
        assert preview[12 * (y + ay) + 6, 12 * (x + ax) - 1].tolist() == [255, 240, 0]


def test_what_is_no_template_is_said_to_be_none():
    draw("in/good.png"), draw("in/lossy.png", format="JPEG")
    write_image("in/photo.png", noise(40, 40, 3)), write_image("in/plain.png", solid(40, 40, (9, 9, 9)))
    write_image("in/tiny.png", noise(4, 40, 3))
    errors = result_of("tileset", "in", "-o", "out", status=3)["errors"]
    assert "lossy.png: this was saved as JPEG" in errors[0]
    assert [error.split(": ")[2] for error in errors[1:]] == ["not a template"] * 3
    assert list(tree("out")) == ["good.json"]


@pytest.mark.parametrize("extension", ["tsx", "tsj"])
def test_tiles_stand_on_their_anchors_in_a_tiled_map(extension):
    source = colors_of(draw("t.png"))
    scanloom("tileset", "t.png", "-o", f"set/t.{extension}")
    expected = np.zeros((20, 40, 4), np.uint8)
    for cell, (x, y, w, h, (ax, ay)) in enumerate(TILES):
        art = source[y:y + h, x:x + w]
        expected[10 - ay:, 10 * cell - ax:][:h, :w] = art * art[..., 2:3]
    layer = {"type": "tilelayer", "name": "props", "width": 4, "height": 2, "visible": True, "opacity": 1,
             "data": [1, 2, 3, 4, 0, 0, 0, 0]}
    write("map.tmj", {"type": "map", "orientation": "orthogonal", "width": 4, "height": 2, "tilewidth": 10,
                      "tileheight": 10, "layers": [layer],
                      "tilesets": [{"firstgid": 1, "source": f"set/t.{extension}"}]})
    scanloom("render", "map.tmj", "-o", "map.png")
    assert np.array_equal(colors_of("map.png"), expected)
    if extension == "tsx":
        assert ElementTree.parse("set/t.tsx").find("image").get("source") == "t.tiles.png"


def test_other_commands_take_a_tileset_with_its_anchors():
    scanloom("tileset", draw("t.png", indexed=True), "-o", "t.json")
    scanloom("pcx2spr", "t.json", "-o", "spr")
    assert tree("spr")["t1.spr"] == bytes([2, 2, 5, 5, 5, 0])
    scanloom("atlas", "t.json", "-o", "sheet.png")
    assert load_json("sheet.json")["frames"]["t1"]["anchor"] == {"x": -1, "y": 0.5}
    write("scene.json", {"view": "flat", "size": [9, 9], "sprites": [{"image": "t.json", "at": [4, 4]}]})
    scanloom("render", "scene.json", "-o", "scene.png")
    assert np.argwhere(colors_of("scene.png")[..., 2]).tolist() == [[3, 6], [3, 7], [4, 6]]


@pytest.mark.parametrize("count", [1, 7, 12, 13])
def test_writing_then_reading_gives_back_every_tile_and_anchor(count):
    rng = np.random.default_rng(count)
    sheet = noise(30, 30, 4, seed=count)
    sheet[..., 3] = rng.choice([0, 128, 255], (30, 30))
    sheet[0, :5] = [(*color, 255) for color in ((255, 0, 255), *(COLORS[key] for key in "-a=A"))]
    art = colors_of(write_image("sheet.png", sheet))
    tiles = [{"x": 0, "y": n, "w": int(rng.integers(1 if n else 5, 12)), "h": int(rng.integers(1, 12)),
              "anchor": rng.integers(-6, 18, 2).tolist()} for n in range(count)]
    scanloom("template", write("in.json", {"image": "sheet.png", "tiles": tiles}), "-o", "t.png", "--strict")
    assert read_back("t.png") == [(art[t["y"]:, :t["w"]][:t["h"]].tolist(), t["anchor"]) for t in tiles]
    assert not any((art[:tiles[0]["h"], :5] == key).all(-1).any() for key in colors_of("t.png")[:5, -1])


@pytest.mark.parametrize("entries, used, stays_indexed", [(16, 16, True), (256, 251, True), (256, 256, False)])
def test_indices_survive_while_the_palette_has_room_for_the_keys(entries, used, stays_indexed):
    indices = (np.arange(256) % used).reshape(16, 16)
    write_image("a.png", indices, noise(entries, 3), transparency=3)
    scanloom("template", "a.png", "-o", "t.png", "--anchor", "center")
    assert read_back("t.png") == [(colors_of("a.png").tolist(), [8, 8])]
    assert (Image.open("t.png").mode == "P") == stays_indexed
    if stays_indexed:
        assert np.array_equal(indices_of("back/t1.png"), indices)


def test_images_become_tiles_in_natural_order():
    for number in (10, 2, 1):
        write_image(f"art/p{number}.pcx", [[(number, 0, 0), (255, 0, 255)]] * number)
    result = result_of("template", "art", "-o", "t.png", "--anchor", "bottom", "--transparent", "#ff00ff",
                       "--columns", 2)
    assert (result["tiles"], result["columns"]) == (3, 2) and "1 spare cell" in result["warnings"][0]
    assert read_back("t.png")[:3] == [([[[n, 0, 0, 255], [0] * 4]] * n, [1, n]) for n in (1, 2, 10)]


@limits_memory
def test_a_template_over_the_limit_is_refused_before_its_memory_is_taken():
    assert "over the limit" in refusal("template", "--blank", 65535, "--tile", "64x64", "-o", "t.png", "-j", 1,
                                       preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (64 << 20,) * 2))


@limits_memory
def test_a_large_template_is_cut_without_being_held():
    scanloom("template", "--blank", 2560, "--tile", "100x100", "--columns", 32, "-o", "t.png")
    assert np.prod(Image.open("t.png").size) * 4 > 96 << 20
    scanloom("tileset", "t.png", "-o", "t.json", "--frames", "cut", "-j", 1,
             preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (80 << 20,) * 2))
    assert len(tree("cut")) == 2560 and colors_of("cut/t2560.png").shape == (100, 100, 4)


def test_a_blank_template_reads_as_empty_tiles():
    scanloom("template", "--blank", 6, "--tile", "5x4", "--anchor", "2,3", "--columns", 3, "-o", "t.png")
    assert colors_of("t.png").shape[:2] == (11, 19)
    assert read_back("t.png") == [([[[0] * 4] * 5] * 4, [2, 3])] * 6


def test_16_bit_art_is_narrowed_with_a_warning():
    Image.fromarray(np.full((2, 2), 0x1234, np.uint16)).save("deep.png")
    assert "deep.png: its 16-bit samples" in scanloom("template", "deep.png", "-o", "t.png").stderr


def test_the_stored_tileset_example_still_opens():
    stored = (ROOT / "tests/fixtures/tile_sheet_json/props.json").read_bytes()
    validate(load_json(write("props.json", stored)), "tileset")
    write("saved.json", b"\xef\xbb\xbf// props\r\n" + stored.replace(b"\n", b"\r\n"))
    write_image("props.png", solid(16, 16, (255, 0, 255)))
    for name in ("props.json", "saved.json"):
        scanloom("template", name, "-o", "t.png")
        assert [(np.shape(pixels)[:2], np.any(pixels), anchor) for pixels, anchor in read_back("t.png")] == [
            ((8, 6), False, [3, 7]), ((4, 4), False, [-2, 9]), ((1, 16), False, [0, 0])]


@pytest.mark.parametrize("change, words", [
    ({"image": "gone.png"}, "image: there is no file gone.png"),
    ({"tiles": []}, "at least one tile"),
    ({"tiles": [{"x": 9, "y": 0, "w": 3, "h": 1}]}, "tiles[0]: 3x1 at (9,0) does not lie within a.png"),
    ({"tiles": [{"x": 0, "y": 0, "w": 1, "h": 1, "ancor": [0, 0]}]}, "anchor"),
    ({"tiles": [{"x": 0, "y": 0, "w": 1, "h": 1, "anchor": [60000, 60000]}]}, "limit"),
])
def test_a_bad_tileset_is_refused(change, words):
    write("in.json", {"image": draw("a.png"), "tiles": [{"x": 0, "y": 0, "w": 1, "h": 1}], **change})
    assert words in refusal("template", "in.json", "-o", "out/t.png")
    assert not tree("out")


@pytest.mark.parametrize("arguments, status, words", [
    ("template -o t.png", 2, "either tile images, or --blank"),
    ("template a.png --blank 2 --tile 4x4 -o t.png", 2, "either tile images, or --blank"),
    ("template --blank 2 -o t.png", 2, "go together"),
    ("template --blank 65535 --tile 9000x9000 -o t.png", 3, "over the limit"),
    ("template a.png -o t.jpg", 2, "must end in .png"),
    ("template bad1.png a.png bad2.png -o t.png", 3, "bad2.png"),
    ("template a.png -o a.png", 3, "a.png"),
    ("tileset a.png -o t.xml", 2, ".json, .tsx or .tsj"),
    ("tileset a.png -o t.json --preview p.bmp", 2, "must end in .png"),
])
def test_refusals(arguments, status, words):
    draw("a.png"), write("bad1.png", "x"), write("bad2.png", "x")
    before = tree(".")
    assert words in refusal(*arguments.split(), status=status)
    assert tree(".") == before
