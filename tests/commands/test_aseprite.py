"""Flattening Aseprite files, on pictures small enough to write out."""
import pytest

from image_files import ase_cel, ase_layer, ase_palette, ase_slice, ase_tags, ase_tileset, aseprite
from support import colors_of, indices_of, refusal, result_of, scanloom, write

RED, GREEN, BLUE, CLEAR = [255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [0, 0, 0, 0]
PALETTE = ase_palette([(9, 9, 9), RED[:3], GREEN[:3], BLUE[:3], RED[:3]])


def flattened(size, bits, chunks, **options):
    scanloom("convert", write("in.ase", aseprite(size, bits, chunks, **options)), "-o", "out.png", "--strict")
    return "out.png"


@pytest.mark.parametrize("layers, top, expected", [
    ([ase_layer("top")], {}, BLUE),
    ([ase_layer("top", flags=0, blend=1)], {}, RED),
    ([ase_layer("reference", flags=65)], {}, RED),
    ([ase_layer("top", opacity=51)], {}, [204, 0, 51, 255]),
    ([ase_layer("top", opacity=102)], {"opacity": 128}, [204, 0, 51, 255]),
    ([ase_layer("top")], {"z": -1}, RED),
    ([ase_layer("top")], {"at": (-1, 0)}, RED),
    ([ase_layer("group", kind=1, flags=0), ase_layer("top", level=1)], {}, RED),
    ([ase_layer("group", kind=1, opacity=51), ase_layer("top", level=1)], {}, [204, 0, 51, 255]),
], ids=["above", "hidden", "reference", "faded", "faded cel", "z-index", "outside", "hidden group", "faded group"])
def test_blue_over_red(layers, top, expected):
    for bits, red, blue in [(32, RED, BLUE), (8, 1, 3)]:
        chunks = [PALETTE, ase_layer("base"), *layers, ase_cel(0, [[red]]), ase_cel(len(layers), [[blue]], **top)]
        assert colors_of(flattened((1, 1), bits, chunks)).tolist() == [[expected]]


def test_indices_and_the_transparent_index_survive():
    chunks = [PALETTE, ase_layer("a"), ase_layer("b"), ase_cel(0, [[4, 1, 2]]), ase_cel(1, [[2, 0]])]
    assert indices_of(flattened((4, 1), 8, chunks, transparent=2)).tolist() == [[4, 0, 2, 2]]
    assert colors_of("out.png").tolist() == [[RED, [9, 9, 9, 255], CLEAR, CLEAR]]


def test_a_background_shows_the_transparent_index():
    chunks = [PALETTE, ase_layer("Background", flags=9), ase_cel(0, [[0, 1]])]
    assert colors_of(flattened((2, 1), 8, chunks)).tolist() == [[[9, 9, 9, 255], RED]]


def test_tiles_flip():
    cells = [[1, 1 | 1 << 31, 1 | 1 << 30, 1 | 1 << 29, 0]]
    chunks = [PALETTE, ase_tileset([[[0, 0], [0, 0]], [[1, 2], [3, 4]]]), ase_layer("map", kind=2),
              ase_cel(0, cells=cells)]
    assert indices_of(flattened((10, 2), 8, chunks)).tolist() == [[1, 2, 2, 1, 3, 4, 1, 3, 0, 0],
                                                                  [3, 4, 4, 3, 1, 2, 2, 4, 0, 0]]


def test_links_durations_tags_and_pivots():
    tags = ase_tags(("on", 0, 2, 0), ("back", 1, 2, 1), ("swing", 0, 2, 2))
    first = [PALETTE, ase_layer("art"), ase_cel(0, [[1]]), tags, ase_slice((1, 0, 1, 1), (-1, 1))]
    write("in.aseprite", aseprite((2, 1), 8, first, [ase_cel(0, [[2]])], [ase_cel(0, link=0, at=(1, 0))]))
    scanloom("convert", "in.aseprite", "--to", "png", "-o", "out")
    assert [indices_of(f"out/in{n}.png").tolist() for n in (1, 2, 3)] == [[[1, 0]], [[2, 0]], [[0, 1]]]
    facts = result_of("info", "in.aseprite")["files"][0]
    assert facts["durations"] == [100, 110, 120] and facts["anchors"] == [[0, 1]] * 3
    assert {tag["name"]: tag["frames"] for tag in facts["animations"]} == {
        "on": [0, 1, 2], "back": [2, 1], "swing": [0, 1, 2, 1]}


@pytest.mark.parametrize("chunks, cause", [
    ([ase_layer("shade", blend=1)], 'layer "shade": the blend mode Multiply is not supported'),
    ([ase_layer("art"), ase_cel(0, [[7]])], 'frame 0, layer "art", pixel 0,0: index 7'),
    ([ase_layer("art"), ase_cel(3, [[1]])], "layer 3, which does not exist"),
    ([ase_layer("art"), ase_cel(0, link=5)], "linked to frame 5"),
    ([ase_layer("map", kind=2), ase_cel(0, cells=[[1]])], "no tileset 0"),
    ([ase_tileset([[[0]]]), ase_layer("map", kind=2), ase_cel(0, cells=[[4]])], "tile 4 is past the end"),
], ids=["blend", "index", "layer", "link", "tileset", "tile"])
def test_refusals(chunks, cause):
    assert cause in refusal("convert", write("in.ase", aseprite((1, 1), 8, [PALETTE, *chunks])), "-o", "out.png")
