"""Maps of our own are drawn as Tiled's tmxrasterizer draws them."""
import shutil

import numpy as np
import pytest

from support import ROOT, load_json, noise, scanloom, write, write_image
from tiled_maps import (FLIP_X, FLIP_Y, TRANSPOSE, layer, object_layer, rasterized, rendered, tile_layer, tileset,
                        write_map, write_tiles)

CUT_OUT = (0, 255, 255)
SHAPES = {
    "orthogonal": {},
    "left-up": {"renderorder": "left-up"},
    "isometric": {"orientation": "isometric"},
    **{f"{kind}-{axis}-{index}": {"orientation": kind, "staggeraxis": axis, "staggerindex": index, "hexsidelength": 4}
       for kind in ("staggered", "hexagonal") for axis in "xy" for index in ("odd", "even")},
}
ALIGNMENTS = "unspecified topleft top topright left center right bottomleft bottom bottomright".split()


def cells(flags=0, seed=1):
    random = np.random.default_rng(seed)
    ids = random.integers(5, size=(5, 6))
    return ids | (random.integers(1 << 32, size=ids.shape) & flags) * (ids > 0)


def distance(*options, path="map.tmj"):
    """How far each pixel is from Tiled's, in levels of its colour times its alpha, and of its alpha."""
    def weighted(pixels):
        return np.dstack([pixels[..., :3] * (pixels[..., 3:] / 255), pixels[..., 3]])

    ours, theirs = rendered(path, *options), rasterized(path, *options)
    assert ours.shape == theirs.shape and theirs.any()
    return np.abs(weighted(ours) - weighted(theirs)).max(axis=2)


@pytest.mark.parametrize("shape", SHAPES)
def test_tall_flipped_tiles_in_every_shape_of_map(shape):
    write_tiles((12, 14), alphas=CUT_OUT)
    flags = FLIP_X | FLIP_Y | (0 if "hexagonal" in shape else TRANSPOSE)
    write_map([tile_layer(cells(flags)), tile_layer(cells(seed=2), "top", offsetx=-3, offsety=5)], cell=(12, 8),
              tilesets=[tileset(tile=(12, 14), tileoffset={"x": 1, "y": -2})], **SHAPES[shape])
    assert not distance().any()


@pytest.mark.parametrize("offset", [(0.5, 0.5), (-0.5, 1.25), (2.75, -3.5), (0.49, -0.51)])
@pytest.mark.parametrize("shape", ["orthogonal", "isometric"])
def test_fractional_offsets(shape, offset):
    write_tiles((8, 4), alphas=CUT_OUT)
    write_map([tile_layer(cells(FLIP_X | FLIP_Y), offsetx=offset[0], offsety=offset[1])], cell=(8, 4),
              tilesets=[tileset(tile=(8, 4))], **SHAPES[shape])
    assert not distance().any()


@pytest.mark.parametrize("alphas, tint, opacity", [
    (CUT_OUT, "#ff8040", 1), (CUT_OUT, "#80ff8040", 1), (CUT_OUT, "#40c0ff", 0.5), ((0, 60, 200, 255), "#ff8040", 1),
    ((0, 60, 200, 255), "#ffffff", 0.7),
])
def test_tint_and_opacity_differ_by_rounding_only(alphas, tint, opacity):
    write_tiles(alphas=alphas)
    top = tile_layer(cells(seed=2), "top", tintcolor=tint, opacity=opacity)
    write_map([tile_layer(cells()), layer("group", "all", layers=[top], tintcolor="#e0ffc0", offsetx=2)])
    assert distance().max() <= 3


@pytest.mark.parametrize("alignment", ALIGNMENTS)
@pytest.mark.parametrize("shape", ["orthogonal", "isometric"])
def test_tile_objects_by_their_alignment(shape, alignment):
    write_tiles((6, 10), alphas=CUT_OUT)
    objects = [{"gid": 1 + n % 4 | flip, "x": 7 + 5 * n, "y": 30 - 3 * n, "width": 6 * scale, "height": 10 * scale}
               for n, (flip, scale) in enumerate([(0, 1), (FLIP_X, 1), (0, 2), (FLIP_Y, 2), (0, 1)])]
    write_map([object_layer(objects)], (6, 5), (16, 8), tilesets=[tileset(tile=(6, 10), objectalignment=alignment)],
              **SHAPES[shape])
    assert not distance().any()


@pytest.mark.parametrize("degrees, share", [(90, 0), (180, 0), (-90, 0), (30, 0.01), (217.5, 0.01)])
def test_turned_objects(degrees, share):
    """At a slant, a few pixels lie too near a texel's edge for two rasterisers to agree."""
    write_tiles((16, 12))
    write_map([object_layer([{"gid": 2, "x": 24, "y": 24, "width": 16, "height": 12, "rotation": degrees}])], (12, 12),
              tilesets=[tileset(tile=(16, 12))])
    assert (distance() > 0).mean() <= share


@pytest.mark.parametrize("repeat", ["", 'repeatx="1"', 'repeatx="1" repeaty="1"'])
def test_image_layers_and_a_colour_key(repeat):
    sky = noise(5, 7, 3)
    sky[1:3] = (255, 0, 255)
    write_image("sky.png", sky)
    write("map.tmx", f"""<map orientation="orthogonal" width="6" height="5" tilewidth="4" tileheight="4">
        <imagelayer offsetx="3" offsety="2" {repeat}><image source="sky.png" trans="ff00ff"/></imagelayer></map>""")
    # Before Tiled 1.9, an image layer's offset added a margin.
    assert np.array_equal(rendered("map.tmx"), rasterized("map.tmx")[:20, :24])


@pytest.mark.parametrize("options", [
    ["--scale", 2], ["--scale", 3], ["--scale", 0.5], ["--scale", 0.25], ["--tilesize", 16], ["--size", 24],
    ["--hide-layer", "TOP"], ["--show-layer", "top"], ["--ignore-visibility"],
    *(["--advance-animations", time] for time in (1, 100, 101, 150, 151, 400)),
])
def test_its_flags_mean_the_same(options):
    write_tiles((8, 8), alphas=CUT_OUT)
    animated = {"id": 0, "animation": [{"tileid": 1, "duration": 100}, {"tileid": 2, "duration": 50}]}
    write_map([tile_layer(cells()), tile_layer(cells(seed=2), "top"), tile_layer(cells(seed=3), "off", visible=False)],
              cell=(8, 8), tilesets=[tileset(tile=(8, 8), tiles=[animated])])
    assert not distance(*options).any()


@pytest.mark.parametrize("extension", ["tmx", "tmj"])
@pytest.mark.parametrize("name, projection", [("island", "square"), ("island-iso", "diamond"),
                                              ("island-iso", "staggered")])
def test_tiled_draws_our_levels_as_we_do(name, projection, extension):
    shutil.copytree(ROOT / "samples", "game", ignore=shutil.ignore_patterns("build", "out", "golden"))
    project = load_json("game/scanloom.json")
    steps = [step for step in project["steps"] if step["tool"] in ("tileset", "transitions")]
    scanloom("build", write("game/scanloom.json", {"steps": steps}))
    level = {**load_json(f"game/levels/{name}.json"), "projection": projection, "goals": []}
    scanloom("level", write("game/levels/level.json", level), "--out", "game/build", "-o", f"map.{extension}")
    assert not distance(path=f"map.{extension}").any()
