"""Flattening Aseprite files, on pictures small enough to write out."""
import numpy as np
import pytest

from image_files import ase_cel, ase_layer, ase_old_palette, ase_palette, ase_slice, ase_tags, ase_tileset, aseprite
from support import colors_of, indices_of, noise, refusal, result_of, scanloom, write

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
    ([ase_layer("shade", blend=19), ase_cel(0, [[1]])], 'layer "shade": blend mode 19 is not supported'),
    ([ase_layer("art"), ase_cel(3, [[1]])], "layer 3, which does not exist"),
    ([ase_layer("art"), ase_cel(0, link=5)], "linked to frame 5"),
    ([ase_layer("map", kind=2), ase_cel(0, cells=[[1]])], "no tileset 0"),
], ids=["blend", "layer", "link", "tileset"])
def test_refusals(chunks, cause):
    assert cause in refusal("convert", write("in.ase", aseprite((1, 1), 8, [PALETTE, *chunks])), "-o", "out.png")


@pytest.mark.parametrize("chunks, warning", [
    ([ase_layer("art"), ase_cel(1, [[7, 3]])], 'frame 0, layer "art": index 7 is past the end of a palette of 5'),
    ([ase_tileset([[[0]], [[3]]]), ase_layer("map", kind=2), ase_cel(1, cells=[[4, 1]])], "tile 4 is past the end"),
], ids=["index", "tile"])
def test_what_is_lost_draws_nothing(chunks, warning):
    write("in.ase", aseprite((2, 1), 8, [PALETTE, ase_layer("base"), ase_cel(0, [[1, 1]]), *chunks]))
    assert warning in scanloom("convert", "in.ase", "-o", "out.png").stderr
    assert indices_of("out.png").tolist() == [[1, 3]]


def with_luminosity(color, wanted):
    color = color + (wanted - luminosity(color))
    least, most = color.min(-1, keepdims=True), color.max(-1, keepdims=True)
    color = np.where(least < 0, wanted + (color - wanted) * wanted / (wanted - least), color)
    return np.where(most > 1, wanted + (color - wanted) * (1 - wanted) / (most - wanted), color)


def with_saturation(color, of):
    spread = np.ptp(color, axis=-1, keepdims=True)
    return np.nan_to_num((color - color.min(-1, keepdims=True)) * np.ptp(of, axis=-1, keepdims=True) / spread)


def luminosity(color):
    return color @ [[.3], [.59], [.11]]


def hard_light(b, s):
    return np.where(s <= .5, 2 * b * s, 1 - 2 * (1 - b) * (1 - s))


# The formulas of W3C Compositing and Blending and the last three's usual ones, in the order of the file's numbers.
FORMULAS = [
    lambda b, s: s, np.multiply, lambda b, s: b + s - b * s, lambda b, s: hard_light(s, b), np.minimum, np.maximum,
    lambda b, s: np.nan_to_num(b / (1 - s)), lambda b, s: 1 - np.nan_to_num((1 - b) / s), hard_light,
    lambda b, s: b + (2 * s - 1) * np.where(s <= .5, b - b * b,
                                            np.where(b <= .25, ((16 * b - 12) * b + 4) * b, b ** .5) - b),
    lambda b, s: abs(b - s), lambda b, s: b + s - 2 * b * s,
    lambda b, s: with_luminosity(with_saturation(s, b), luminosity(b)),
    lambda b, s: with_luminosity(with_saturation(b, s), luminosity(b)),
    lambda b, s: with_luminosity(s, luminosity(b)), lambda b, s: with_luminosity(b, luminosity(s)),
    np.add, np.subtract, lambda b, s: np.nan_to_num(b / s)]


def blended(mode, below, above, bits=32, palettes=(PALETTE,), group=False):
    top = [ase_layer("top", kind=group, blend=mode)] + [ase_layer("inner", level=1)] * group
    chunks = [*palettes, ase_layer("base"), *top, ase_cel(0, below), ase_cel(len(top), above)]
    return colors_of(flattened(np.shape(below)[1::-1], bits, chunks)).astype(int)


@pytest.mark.parametrize("mode", range(19))
def test_blend_modes_follow_their_formulas_on_layers_groups_and_greys(mode):
    below, above = (np.dstack([noise(16, 16, 3, seed=seed), np.full((16, 16), 255)]) for seed in (1, 2))
    in_grey = {12: 0, 13: 0, 14: 0, 15: 0, 16: 11}.get(mode, mode)
    with np.errstate(all="ignore"):
        colors = np.clip(FORMULAS[mode](below[..., :3] / 255, above[..., :3] / 255), 0, 1) * 255
        greys = np.clip(FORMULAS[in_grey](below[..., 2] / 255, above[..., 2] / 255), 0, 1) * 255
    assert abs(blended(mode, below, above)[..., :3] - colors).max() <= 1.01
    assert np.array_equal(blended(mode, below, above, group=True), blended(mode, below, above))
    assert abs(blended(mode, below[..., 2:], above[..., 2:], bits=16)[..., 0] - greys).max() <= 1.01


def test_a_blend_counts_as_far_as_there_is_something_below():
    below = [[[200, 100, 0, 255], [200, 100, 0, 128], CLEAR]]
    # In the middle, 128 goes half way to 100, 50 or 0, and then half way again.
    assert blended(1, below, [[[128, 128, 128, 255]] * 3]).tolist() == [
        [[100, 50, 0, 255], [107, 69, 32, 255], [128, 128, 128, 255]]]


def test_saturation_is_that_of_the_aseprite_which_saved_the_file():
    below, above, old_palette = [[[100, 100, 200, 255]]], [[RED]], ase_old_palette([RED[:3]])
    assert blended(13, below, above, palettes=[old_palette]).tolist() == [[[93, 93, 255, 255]]]
    assert blended(13, below, above, palettes=[PALETTE, old_palette]).tolist() == [[[141, 68, 255, 255]]]


@pytest.mark.parametrize("composed, expected", [(True, GREEN), (False, RED)])
def test_a_z_index_leaves_only_a_group_that_is_not_composed(composed, expected):
    chunks = [ase_layer("group", kind=1), ase_layer("in", level=1), ase_layer("top"), ase_cel(1, [[RED]], z=5),
              ase_cel(2, [[GREEN]])]
    assert colors_of(flattened((1, 1), 32, chunks, composed=composed)).tolist() == [[expected]]


def test_nothing_goes_under_the_background():
    chunks = [ase_layer("Background", flags=9), ase_layer("arm"), ase_cel(0, [[BLUE]]), ase_cel(1, [[RED]], z=-5)]
    assert colors_of(flattened((1, 1), 32, chunks)).tolist() == [[RED]]


def test_a_composed_group_keeps_its_blends_to_itself():
    chunks = [ase_layer("base"), ase_layer("group", kind=1), ase_layer("shade", level=1, blend=1),
              ase_cel(0, [[RED]]), ase_cel(2, [[BLUE]])]
    assert colors_of(flattened((1, 1), 32, chunks)).tolist() == [[BLUE]]
    assert colors_of(flattened((1, 1), 32, chunks, composed=False)).tolist() == [[[0, 0, 0, 255]]]
