"""Textures to make terrain of, and a reader of the maps that come out."""
import xml.etree.ElementTree as ET

import numpy as np

from support import colors_of, load_json, scanloom, solid, write_image

COLORS = {"water": (20, 60, 200), "sand": (220, 200, 120), "grass": (40, 160, 60), "rock": (90, 90, 90)}
# West, north, east and south, and then the corners from the north-west.
SIDES = [(-1, 0), (0, -1), (1, 0), (0, 1)]
CORNERS = [(-1, -1), (1, -1), (1, 1), (-1, 1)]


def textures(count=3, size=(16, 16)):
    return [write_image(f"art/{name}.png", solid(*size, color)) for name, color in list(COLORS.items())[:count]]


def make_terrain(*flags, folder="terrain", count=3, size=(16, 16)):
    scanloom("transitions", *textures(count, size), "-o", folder, *flags)
    return f"{folder}/terrain.json"


def tiles_of(path, width, height):
    """A sheet's RGBA tiles, by rows."""
    sheet = colors_of(path)
    return sheet.reshape(-1, height, sheet.shape[1] // width, width, 4).swapaxes(1, 2).reshape(-1, height, width, 4)


def terrain_numbers(path):
    """Each pixel's position in COLORS, or -1 where it is clear. No other colour may appear."""
    pixels = colors_of(path)
    found = np.where(pixels[..., 3] == 0, -1, -2)
    for number, color in enumerate(COLORS.values()):
        found[(pixels == (*color, 255)).all(-1)] = number
    assert found.min() > -2
    return found


def cell_pixel(projection, x, y, width, height):
    """The top-left of a cell's box, with that of cell (0, 0) at (0, 0)."""
    return {"square": (x * width, y * height),
            "diamond": ((x - y) * width // 2, (x + y) * height // 2),
            "staggered": (x * width + y % 2 * width // 2, y * height // 2),
            "slide": (x * width + y * width // 2, y * height // 2)}[projection]


def wang_sets(path):
    """By name: a tileset's kind of Wang set, and each tile's eight colours."""
    return {wang.get("name"): (wang.get("type"), {int(tile.get("tileid")): list(map(int, tile.get("wangid").split(",")))
                                                  for tile in wang.iter("wangtile")})
            for wang in ET.parse(path).iter("wangset")}


def properties_of(holder):
    return {entry["name"]: entry["value"] for entry in holder.get("properties", [])}


class Map:
    """A .tmj file."""

    def __init__(self, path):
        self.json = load_json(path)
        self.layers = {layer["name"]: layer for layer in self.json["layers"]}

    def tile(self, gid):
        """The tile's entry in its tileset."""
        tileset = [tileset for tileset in self.json["tilesets"] if tileset["firstgid"] <= gid][-1]
        number = gid - tileset["firstgid"]
        return next((tile for tile in tileset.get("tiles", []) if tile["id"] == number), {"id": number})

    def cells(self, layer, value=lambda tile: tile["id"]):
        """Rows of `value` for each tile of the layer, and None for an empty cell."""
        gids = np.array(self.layers[layer]["data"])
        return [[value(self.tile(gid)) if gid else None for gid in row]
                for row in gids.reshape(-1, self.json["width"]).tolist()]

    def terrains(self):
        return self.cells("ground", lambda tile: tile["type"])

    def values(self, layer, name):
        return self.cells(layer, lambda tile: properties_of(tile).get(name))
