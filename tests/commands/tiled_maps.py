"""Builds Tiled maps in JSON for the tests, and draws them with Scanloom and with Tiled."""
import os
import subprocess

import numpy as np

from support import colors_of, noise, scanloom, write, write_image

FLIP_X, FLIP_Y, TRANSPOSE, TURN_120 = (1 << bit for bit in (31, 30, 29, 28))


def tileset(image="tiles.png", tile=(4, 4), **fields):
    return {"firstgid": 1, "name": "tiles", "image": image, "tilewidth": tile[0], "tileheight": tile[1],
            "margin": 0, "spacing": 0, **fields}


def layer(kind, name, **fields):
    return {"type": kind, "name": name, "opacity": 1, "visible": True, "x": 0, "y": 0, **fields}


def tile_layer(gids, name="ground", **fields):
    gids = np.array(gids)
    return layer("tilelayer", name, **{"width": gids.shape[1], "height": gids.shape[0],
                                       "data": gids.ravel().tolist(), **fields})


def object_layer(objects, name="things", **fields):
    return layer("objectgroup", name, **fields,
                 objects=[{"id": number, "visible": True, **item} for number, item in enumerate(objects, 1)])


def write_map(layers, size=None, cell=(4, 4), path="map.tmj", **fields):
    """The size defaults to the first layer's."""
    width, height = size or (layers[0]["width"], layers[0]["height"])
    return write(path, {"type": "map", "orientation": "orthogonal", "width": width, "height": height,
                        "tilewidth": cell[0], "tileheight": cell[1], "tilesets": [tileset()], "layers": layers,
                        **fields})


def write_tiles(tile=(4, 4), count=4, alphas=(255,), path="tiles.png"):
    """Saves a row of tiles of noise, and returns each one's RGBA pixels."""
    pixels = noise(tile[1], tile[0] * count, 4)
    pixels[..., 3] = np.array(alphas)[pixels[..., 3] % len(alphas)]
    return np.hsplit(colors_of(write_image(path, pixels)), count)


def rendered(path="map.tmj", *options):
    """The RGBA pixels of a render that has nothing to report."""
    assert scanloom("render", path, "-o", "ours.png", *options).stderr == ""
    return colors_of("ours.png")


def rasterized(path, *options):
    """The RGBA pixels that tmxrasterizer draws when it does not blur."""
    subprocess.run(["tmxrasterizer", "--no-smoothing", *map(str, options), path, "theirs.png"], check=True,
                   capture_output=True, env={**os.environ, "QT_QPA_PLATFORM": "offscreen"})
    return colors_of("theirs.png")
