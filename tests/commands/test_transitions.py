"""The transitions command."""
import itertools
import xml.etree.ElementTree as ET
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from support import (colors_of, indices_of, load_json, needs_posix, noise, refusal, scanloom, solid, tree, validate,
                     write, write_image)
from terrain_support import (COLORS, CORNERS, SIDES, Map, make_terrain, terrain_numbers, textures, tiles_of,
                             wang_sets)

BLOB = [16, 20, 84, 80, 213, 92, 116, 87, 28, 125, 124, 112, 17, 21, 85, 81, 29, 127, 253, 113, 31, 119, None, 245,
        1, 5, 69, 65, 23, 223, 247, 209, 95, 255, 221, 241, 0, 4, 68, 64, 117, 71, 197, 93, 7, 199, 215, 193]
DUAL = [4, 10, 13, 12, 9, 14, 15, 7, 2, 3, 11, 5, 0, 8, 6, 1]
CLOCKWISE = [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)]
STYLES = [((32, 32), []), ((8, 8), ["--roughness", 1]), ((9, 13), ["--depth", 0.4, "--roughness", 1]),
          ((48, 24), ["--depth", 0.1, "--seed", 5]), ((16, 16), ["--roughness", 0]),
          ((32, 32), ["--edge", "soft", "--seed", 9]), ((8, 8), ["--edge", "soft", "--depth", 0.4])]


def opacities(*flags, size=(32, 32), variants=1):
    """The alpha of sand's tiles, by variant and slot."""
    make_terrain(*flags, "--variants", variants, count=2, size=size)
    return tiles_of("terrain/sand.png", *size)[..., 3].reshape(variants, -1, size[1], size[0]).astype(int)


def bits(offsets, sand):
    return sum((offset in sand) << bit for bit, offset in enumerate(offsets))


def overlay_of(tiles, sand):
    """Each variant of the sand on a cell, given the offsets at which sand lies."""
    if (0, 0) in sand:
        return np.full_like(tiles[:, 0], 255)
    corners = {(x, y) for x, y in CORNERS if not {(x, 0), (0, y)} & sand} & sand
    edge, corner = tiles[:, bits(SIDES, sand)], tiles[:, 16 + bits(CORNERS, corners)]
    assert not (edge * corner).any(), "fringes overlap"
    return edge + corner


def blob_of(tiles, sand):
    counted = {(x, y) for x, y in sand if x * y == 0 or {(x, 0), (0, y)} <= sand}
    return tiles[:, BLOB.index(bits(CLOCKWISE, counted))] * ((0, 0) in sand)


def dual_of(tiles, sand):
    return tiles[:, DUAL.index(bits([(0, 0), (1, 0), (0, 1), (1, 1)], sand))]


def assert_no_seam(tiles, tile_of):
    """The pixels on both sides of a border are equal, for every variant and every way to fill the twelve cells
    around it: so for each of a cell's 256 neighbourhoods, beside each that can adjoin it."""
    around = [(0, 0), *CLOCKWISE]
    for dx, dy, near, far in [(1, 0, np.s_[:, :, -1], np.s_[:, :, 0]), (0, 1, np.s_[:, -1], np.s_[:, 0])]:
        borders = {}
        for choice in itertools.product((0, 1), repeat=9):
            sand = set(itertools.compress(around, choice))
            tile = tile_of(tiles, sand)
            # The six cells that both neighbourhoods share are all that a border may depend on.
            first = frozenset((x, y) for x, y in sand if x * dx + y * dy >= 0)
            second = frozenset((x + dx, y + dy) for x, y in sand if x * dx + y * dy <= 0)
            for shared, border in ((first, tile[near]), (second, tile[far])):
                assert (border == borders.setdefault(shared, border[0])).all(), sorted(sand)
        assert len(borders) == 64


@pytest.mark.parametrize("size, flags", STYLES)
@pytest.mark.parametrize("layout, tile_of", [("precedence", overlay_of), ("blob", blob_of)])
def test_no_seam_in_any_neighbourhood(layout, tile_of, size, flags):
    assert_no_seam(opacities("--layout", layout, *flags, size=size, variants=4), tile_of)


@pytest.mark.parametrize("size, flags", [style for style in STYLES if "--depth" not in style[1]])
def test_no_seam_between_dual_tiles(size, flags):
    assert_no_seam(opacities("--layout", "dual", *flags, size=size, variants=4), dual_of)


def test_the_proof_finds_one_wrong_pixel():
    tiles = opacities()
    tiles[0, 2, 14, 0] = 255
    with pytest.raises(AssertionError):
        assert_no_seam(tiles, overlay_of)


@pytest.mark.parametrize("size, flags", STYLES)
def test_a_fringe_covers_its_side_and_stays_under_half_a_tile(size, flags):
    tiles = opacities(*flags, size=size, variants=4)
    assert not tiles[:, [0, 16]].any()
    assert (tiles[:, 2, 0] == 255).all() and not tiles[:, 2, size[1] // 2:].any()
    assert (tiles[:, 1, :, 0] == 255).all() and not tiles[:, 1, :, size[0] // 2:].any()
    assert not tiles[:, :, size[1] // 2, size[0] // 2].any()


def test_depth_roughness_seed_and_variants_shape_the_fringe():
    def depths(*flags, **options):
        return (opacities(*flags, **options)[:, 2] > 0).sum(1)
    assert (depths("--roughness", 0) == 8).all()
    assert 2 <= np.ptp(depths()) < np.ptp(depths("--roughness", 1))
    assert depths("--depth", 0.1).mean() < 4 < depths().mean() < 10 < depths("--depth", 0.4).mean()
    assert (depths("--seed", 1) != depths()).any()
    varied = depths(variants=4)
    assert len(np.unique(varied, axis=0)) == 4 and (varied[0] == depths()[0]).all()


def test_edges_are_hard_dithered_or_soft():
    hard, dither, soft = (opacities("--edge", edge)[0, 2] for edge in ("hard", "dither", "soft"))
    assert set(hard.flat) == set(dither.flat) == {0, 255} and len(set(soft.flat)) > 10
    assert (np.diff(hard, axis=0) <= 0).all() and (np.diff(dither, axis=0) > 0).any()


def test_eight_terrains_take_224_tiles():
    names = [write_image(f"t{n}.png", noise(8, 8, 3, seed=n)) for n in range(8)]
    assert scanloom("transitions", *names, "-o", "out").stderr == ""
    assert sorted(tree("out")) == [f"t{n}.png" for n in range(1, 8)] + [
        f"terrain.{part}" for part in ("base.png", "json", "preview.tmx", "tiles.png", "tsx")]
    sheets = [tiles_of(f"out/{name}", 8, 8) for name in names[1:]]
    assert sum(map(len, sheets)) == 224
    assert (tiles_of("out/terrain.base.png", 8, 8) == [colors_of(name) for name in names]).all()
    assert (tiles_of("out/terrain.tiles.png", 8, 8)[16:] == np.concatenate(sheets)).all()
    assert (sheets[0] == colors_of(names[1]) * (sheets[0][..., 3:] > 0)).all()
    validate(load_json("out/terrain.json"), "terrain")


def test_a_terrain_keeps_its_tiles_among_others_and_at_any_jobs():
    make_terrain("-j", 1, folder="a", count=4), make_terrain("-j", 4, folder="b", count=4)
    assert tree("a") == tree("b")
    scanloom("transitions", "art/sand.png", "art/rock.png", "-o", "c")
    assert tree("c")["rock.png"] == tree("a")["rock.png"]


@pytest.mark.parametrize("side", [8, 10, 32])
def test_a_diamond_shows_each_texel_once(side):
    texture = write_image("a.png", [[(x, y, 1) for x in range(side)] for y in range(side)])
    scanloom("transitions", texture, "-o", "out", "--iso")
    diamond = colors_of("out/terrain.base.png")
    shown = diamond[..., 3] > 0
    assert shown.shape == (side, 2 * side)
    assert shown.sum(1).tolist() == [4 * min(y, side - y) for y in range(1, side + 1)]
    assert len(np.unique(diamond[shown], axis=0)) == side * side


def test_outline_and_shadow_go_to_the_named_terrain():
    make_terrain("--roughness", 0, "--outline", "#ff0000", "--outline", "Grass=#00000000",
                 "--shadow", "grass=#00000080")
    sand, grass = (tiles_of(f"terrain/{name}.png", 16, 16) for name in ("sand", "grass"))
    assert (sand[2, :5].swapaxes(0, 1) == [(*COLORS["sand"], 255)] * 3 + [(255, 0, 0, 255), (0, 0, 0, 0)]).all()
    assert (grass[2, 3:6].swapaxes(0, 1) == [(*COLORS["grass"], 255), (0, 0, 0, 128), (0, 0, 0, 0)]).all()
    assert set(grass[8, ..., 3].flat) == {0, 255}


def indexed_textures(least, most):
    palette = [(n, 255 - n, n // 2) for n in range(256)]
    indices = np.arange(256).reshape(16, 16).clip(least, most)
    return write_image("a.png", indices, palette), write_image("b.png", indices.T, palette)


@pytest.mark.parametrize("least, most, clear", [(1, 255, 0), (0, 199, 200)])
def test_indexed_textures_keep_their_palette_and_indices(least, most, clear):
    scanloom("transitions", *indexed_textures(least, most), "-o", "out", "--edge", "dither", "--strict")
    sheet = Image.open("out/b.png")
    assert sheet.getpalette() == Image.open("b.png").getpalette()
    shown = colors_of("out/b.png")[..., 3] > 0
    assert shown.any() and (np.array(sheet) == np.where(shown, np.tile(indices_of("b.png"), (2, 16)), clear)).all()
    assert (indices_of("out/terrain.base.png")[:, :16] == indices_of("a.png")).all()


def test_an_indexed_outline_takes_the_nearest_entry():
    scanloom("transitions", *indexed_textures(1, 255), "-o", "out", "--outline", "#649b33", "--roughness", 0)
    assert (indices_of("out/b.png")[3, 32:48] == 100).all()


@pytest.mark.parametrize("least, flags, cause", [(0, [], "all 256"), (1, ["--edge", "soft"], "soft edges")])
def test_losing_the_indices_is_a_warning(least, flags, cause):
    assert cause in scanloom("transitions", *indexed_textures(least, 255), "-o", "out", *flags).stderr
    assert Image.open("out/b.png").mode == "RGBA"


def test_masks_replace_the_fringes():
    mask = noise(64, 256)
    write_image("masks/Sand.png", mask)
    make_terrain("--mask", "masks/Sand.png", folder="hard")
    assert load_json("hard/terrain.json")["variants"] == 2
    assert ((colors_of("hard/grass.png")[..., 3] > 0) == (mask >= 128)).all()
    make_terrain("--mask", "masks", "--edge", "soft", folder="soft")
    make_terrain("--variants", 2, "--edge", "soft", folder="plain")
    assert (colors_of("soft/sand.png")[..., 3] == mask).all()
    assert tree("soft")["grass.png"] == tree("plain")["grass.png"]


def test_a_square_mask_is_projected_onto_diamonds():
    mask = np.zeros((32, 256))
    mask[:16, 16:24] = 255
    make_terrain("--iso", "--mask", write_image("mask.png", mask))
    west = tiles_of("terrain/sand.png", 32, 16)[1, ..., 3] > 0
    assert west.sum() == 128 and west[4, 8] and not west[11, 23]


@pytest.mark.parametrize("layout, kind, masks", [("blob", "mixed", BLOB), ("dual", "corner", DUAL)])
def test_wang_sets_say_what_the_tiles_show(layout, kind, masks):
    make_terrain("--layout", layout, "--variants", 2)
    tiles, sets = tiles_of("terrain/terrain.tiles.png", 16, 16), wang_sets("terrain/terrain.tsx")
    stated = {int(tile.get("id")): int(entry.get("value"))
              for tile in ET.parse("terrain/terrain.tsx").iter("tile") for entry in tile.iter("property")}
    assert list(sets) == ["sand", "grass"]
    for name, (found_kind, ids) in sets.items():
        assert found_kind == kind and [stated[n] for n in ids] == [mask for mask in masks if mask is not None] * 2
        for number, colors in ids.items():
            shown = [int((tiles[number, (y + 1) * 15 // 2, (x + 1) * 15 // 2] == (*COLORS[name], 255)).all())
                     for x, y in CLOCKWISE]
            assert colors[1::2] == shown[1::2] and colors[::2] == (shown[::2] if layout == "blob" else [0] * 4)


@pytest.mark.parametrize("layout", ["road", "river"])
@pytest.mark.parametrize("size", [(8, 8), (32, 32)])
def test_ways_meet_on_their_connected_sides_only(layout, size):
    scanloom("transitions", *textures(2, size), "-o", "out", "--layout", layout, "--variants", 3, "--roughness", 1)
    assert sorted(tree("out")) == [f"{name}.{end}" for name in ("sand", "water") for end in ("json", "png", "tsx")]
    validate(load_json("out/sand.json"), "tileset")
    tiles = tiles_of("out/sand.png", *size)[..., 3]
    kind, ids = wang_sets("out/sand.tsx")["sand"]
    crossing = [tiles[15, :, 0], tiles[15, 0]] * 2
    assert kind == "edge" and len(tiles) == 48 and all(side.any() and not side.all() for side in crossing)
    for number, tile in enumerate(tiles):
        for side, border in enumerate([tile[:, 0], tile[0], tile[:, -1], tile[-1]]):
            assert (border == crossing[side] * (number >> side & 1)).all()
            assert ids[number][CLOCKWISE.index(SIDES[side])] == number >> side & 1


def test_width_sets_a_road():
    scanloom("transitions", *textures(1, (40, 40)), "-o", "out", "--layout", "road", "--width", 0.3, "--roughness", 0)
    assert ((tiles_of("out/water.png", 40, 40)[5, ..., 3] > 0).sum(0) == 12).all()


@pytest.mark.parametrize("flags", [[], ["--layout", "blob"], ["--layout", "dual"], ["--iso"]])
def test_the_preview_shows_every_pair(flags):
    make_terrain(*flags, count=4)
    scanloom("render", "terrain/terrain.preview.tmx", "-o", "preview.png", "--strict")
    found = terrain_numbers("preview.png")
    assert set(itertools.combinations(range(4), 2)) <= set(zip(found[:, :-1].flat, found[:, 1:].flat))


@needs_posix
def test_names_stay_text():
    names = [write_image(name, solid(8, 8, (1, 2, 3))) for name in ("a.png", "l'été <&> b.png")]
    scanloom("transitions", *names, "-o", "out", "--layout", "blob")
    assert list(wang_sets("out/terrain.tsx")) == ["l'été <&> b"]
    level = write("a.json", {"terrain": "out/terrain.json", "legend": {"x": "l'été <&> b"}, "rows": ["x"]})
    scanloom("level", level, "-o", "a.tmj")
    assert Map("a.tmj").terrains() == [["l'été <&> b"]]


@pytest.mark.parametrize("arguments, status, words", [
    (["wide.png"], 3, "wide.png: it is 24x16, and art/water.png is 16x16"),
    (["tiny.png"], 3, "tiny.png: 7x7 leaves no room"),
    (["wide.png", "--iso"], 3, "wide.png: --iso takes a square texture"),
    (["Sand.png"], 3, 'Sand.png: art/sand.png already names a terrain "sand"'),
    (["--mask", "wide.png"], 3, "wide.png: a mask sheet of 16 x 2 tiles of 16x16 is 256x32"),
    (["--mask", "tall.png"], 3, "tall.png: 17 variants"),
    (["--mask", "masks"], 3, "snad.png: no terrain has this mask's name; did you mean"),
    (["--outline", "water=#ffffff"], 2, 'no terrain with fringes is named "water"'),
    (["--width", 0.5], 2, "--width goes with"),
    (["--layout", "dual", "--depth", 0.2], 2, "--depth goes with")])
def test_refusals(arguments, status, words):
    sizes = {"wide": (24, 16), "tiny": (7, 7), "Sand": (16, 16), "masks/snad": (256, 32), "tall": (256, 32 * 17)}
    for name, size in sizes.items():
        write_image(f"{name}.png", solid(*size, (1, 2, 3)))
    assert words in refusal("transitions", *textures(), *arguments, "-o", "out", status=status)
    assert not Path("out").exists()


def test_a_sheet_never_replaces_its_texture():
    names = textures()
    before = tree("art")
    assert "sand.png" in refusal("transitions", *names, "-o", "art")
    assert tree("art") == before
