"""Maps and scenes."""
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from .art import Pixels, Studio, load, save
from .contest import (Command, Contest, require, scaled_count, scaled_side, scanloom, size_remark, two_at_a_time,
                      write_json)
from .programs import TMXRASTERIZER

TILES_A_LAYER = 48


@dataclass
class Layer:
    """A square of cells over a tileset of its own. Cell 0 is empty, and cell N shows tiles[N - 1]."""
    tiles: list[Pixels]
    cells: Pixels
    opacity: float = 1


def scatter(studio: Studio, side: int, tiles: list[Pixels], cover: float = 1, opacity: float = 1) -> Layer:
    cells = studio.patches(side, side, 6, len(tiles)) + 1
    return Layer(tiles, np.array(cells * (studio.clouds(side, side, 3) < cover), np.uint8), opacity)


def draw_tiles(studio: Studio, alpha: Pixels) -> list[Pixels]:
    height, width = alpha.shape
    return [np.dstack([studio.tile(width, height)[..., :3], alpha]) for _ in range(TILES_A_LAYER)]


def rounded_alpha(width: int, height: int, power: int, sharpness: float) -> Pixels:
    """A diamond for a power of 1 and an ellipse for 2, which fades out over 1 / sharpness of its radius."""
    y, x = (np.abs(np.arange(side) + 0.5 - side / 2) / (side / 2) for side in (height, width))
    return np.array(np.clip((1 - x ** power - y[:, None] ** power) * sharpness, 0, 1) * 255, np.uint8)


def save_map(orientation: str, cell: tuple[int, int], layers: list[Layer]) -> None:
    side = len(layers[0].cells)
    tilesets, tile_layers = [], []
    for number, layer in enumerate(layers):
        height, width = layer.tiles[0].shape[:2]
        before = number * TILES_A_LAYER
        save(f"tiles{number}.png", np.hstack(layer.tiles))
        tilesets.append({"firstgid": before + 1, "name": f"tiles{number}", "image": f"tiles{number}.png",
                         "imagewidth": width * TILES_A_LAYER, "imageheight": height, "tilewidth": width,
                         "tileheight": height, "columns": TILES_A_LAYER, "tilecount": TILES_A_LAYER})
        tile_layers.append({"type": "tilelayer", "id": number + 1, "name": f"layer{number}", "width": side,
                            "height": side, "opacity": layer.opacity, "visible": True,
                            "data": np.where(layer.cells > 0, layer.cells + before, 0).ravel().tolist()})
    write_json("map.tmj", {"type": "map", "orientation": orientation, "width": side, "height": side,
                           "tilewidth": cell[0], "tileheight": cell[1], "tilesets": tilesets, "layers": tile_layers})


def paint_map(orientation: str, cell: tuple[int, int], layers: list[Layer]) -> Image.Image:
    """What the map must look like, drawn tile by tile with Pillow."""
    side = len(layers[0].cells)
    canvas = Image.new("RGBA", (side * cell[0], side * cell[1]))
    for layer in layers:
        tiles = [Image.fromarray(np.rint(tile * [1, 1, 1, layer.opacity]).astype(np.uint8)) for tile in layer.tiles]
        for y, x in np.argwhere(layer.cells).tolist():
            tile = tiles[layer.cells[y, x] - 1]
            column, row = (x, y) if orientation == "orthogonal" else ((x - y + side - 1) / 2, (x + y) / 2)
            top = int((row + 1) * cell[1]) - tile.height
            canvas.alpha_composite(tile, (int(column * cell[0]), max(top, 0)), (0, max(-top, 0)))
    return canvas


def map_contest(kind: str, orientation: str, cell: tuple[int, int], layers: list[Layer]) -> Contest:
    save_map(orientation, cell, layers)
    width, height = (len(layers[0].cells) * side for side in cell)

    def verify() -> str:
        pictures = Image.open("out/map.png"), paint_map(orientation, cell, layers)
        require(pictures[0].size == (width, height), "the picture has the wrong size")
        # Each layer of blending may round another way.
        tolerance = len(layers) - 1
        for top in range(0, height, 256):
            strip = (0, top, width, min(top + 256, height))
            ours, expected = (np.asarray(picture.crop(strip).convert("RGBA").convert("RGBa"), np.int16)
                              for picture in pictures)
            require(np.abs(ours - expected).max() <= tolerance, f"the picture differs below row {top}")
        return size_remark("out/map.png", "theirs/map.png")

    return Contest(f"Render {kind}, {width} x {height}", scanloom("render map.tmj -o out/map.png"),
                   [Command(TMXRASTERIZER, "--no-smoothing map.tmj theirs/map.png".split())], verify)


def opaque_map(scale: float) -> Contest:
    studio = Studio()
    ground = scatter(studio, scaled_side(256, scale), draw_tiles(studio, np.full((32, 32), 255, np.uint8)))
    return map_contest("a map", "orthogonal", (32, 32), [ground])


def translucent_map(scale: float) -> Contest:
    studio, side, solid = Studio(), scaled_side(128, scale), np.full((32, 32), 255, np.uint8)
    layers = [scatter(studio, side, draw_tiles(studio, solid)),
              scatter(studio, side, draw_tiles(studio, rounded_alpha(32, 32, 2, 1.5)), cover=0.6),
              scatter(studio, side, draw_tiles(studio, solid), cover=0.4, opacity=0.6),
              scatter(studio, side, draw_tiles(studio, rounded_alpha(32, 32, 2, 1000)), cover=0.3)]
    return map_contest("a translucent map of 4 layers", "orthogonal", (32, 32), layers)


def isometric_map(scale: float) -> Contest:
    studio, side = Studio(), scaled_side(96, scale)
    layers = [scatter(studio, side, draw_tiles(studio, rounded_alpha(64, 32, 1, 1000))),
              scatter(studio, side, draw_tiles(studio, rounded_alpha(64, 32, 1, 2)), cover=0.5),
              scatter(studio, side, draw_tiles(studio, rounded_alpha(64, 80, 2, 1000)), cover=0.25)]
    return map_contest("an isometric map of 3 layers", "isometric", (64, 32), layers)


def save_small_maps(count: int) -> list[str]:
    """As a game has them: each uses a little of four large tilesets, which they all share."""
    studio, tiles = Studio(), 64 * 64
    tilesets = ""
    for number in range(4):
        save(f"set{number}.png", studio.tiled_picture(1024, 1024))
        tilesets += (f'<tileset firstgid="{1 + number * tiles}" name="set{number}" tilewidth="16" tileheight="16">'
                     f'<image source="../set{number}.png"/></tileset>')
    Path("maps").mkdir()
    for number in range(count):
        layers = ""
        for layer in range(4):
            cells = studio.patches(40, 30, 5, 12).astype(int) + 1 + layer * tiles + studio.random.integers(tiles - 12)
            cells *= studio.random.random(cells.shape) < (0.1 if layer else 1)
            layers += (f'<layer name="layer{layer}" width="40" height="30"><data encoding="csv">'
                       f'{",".join(map(str, cells.ravel()))}</data></layer>')
        Path(f"maps/m{number}.tmx").write_text('<map orientation="orthogonal" width="40" height="30" tilewidth="16" '
                                               f'tileheight="16">{tilesets}{layers}</map>')
    return [f"m{number}" for number in range(count)]


def small_maps(scale: float) -> Contest:
    names = save_small_maps(scaled_count(100, scale))

    def verify() -> str:
        for name in names:
            ours, theirs = load(f"out/{name}.png", "RGBA"), Path(f"theirs/{name}.png")
            require(ours.shape == (480, 640, 4), f"{name} has the wrong size")
            require(not theirs.exists() or np.array_equal(ours, load(theirs, "RGBA")), f"{name} differs")
        return size_remark("out/*", "theirs/*")

    return Contest(f"Render {len(names):,} maps of 640 x 480 that share tilesets", scanloom("render maps -o out"),
                   [two_at_a_time(TMXRASTERIZER, "--no-smoothing maps/@.tmx theirs/@.png", names)], verify)


def raycast(scale: float) -> Contest:
    """A turn on the spot among sprites. The first frame holds the worked example of docs/formats/scenes.md."""
    studio, frames, marker = Studio(), scaled_count(100, scale), (255, 0, 255)
    save("wall.png", studio.tile(64, 64))
    save("thing.png", studio.rgba_sprite())
    save("marker.png", np.full((8, 8, 3), marker, np.uint8))
    things = [{"image": "thing.png", "at": place} for place in studio.random.integers(700, 1500, (50, 2)).tolist()]
    write_json("scene.json", {
        "view": "raycast", "size": [1300, 900], "rows": ["#" * 16, *["#" + "." * 14 + "#"] * 14, "#" * 16],
        "walls": {"#": "wall.png"}, "floor": "#404040", "ceiling": "#202020",
        "camera": {"at": [250, 250], "angle": 0, "turn": 360 * 25 / frames},
        "sprites": [{"image": "marker.png", "at": [600, 320], "size": 100}, *things]})

    def verify() -> str:
        rows, columns = np.nonzero((load("out/frame1.png", "RGB") == marker).all(-1))
        require((columns.min(), columns.max(), rows.min(), rows.max()) == (734, 1054, 289, 610), "a sprite is astray")
        # The room looks the same after some quarter turns, so only neighbours must differ.
        files = [Path(f"out/frame{number + 1}.png").read_bytes() for number in range(frames)]
        require(all(first != second for first, second in zip(files, files[1:])), "the camera does not turn")
        return ""

    render = scanloom(f"render scene.json -o out/frame.png --series --fps 25 --duration {frames * 40}")
    return Contest(f"Raycast {frames} frames of 1300 x 900", render, [], verify)


def blocks(scale: float) -> Contest:
    """A flat red square lies in the middle of the map, so the middle of the view from above must be red."""
    side = scaled_side(2999, scale)
    pixels = Studio().photo(side, side)
    pixels[side * 2 // 5:side * 3 // 5, side * 2 // 5:side * 3 // 5] = 255, 0, 0
    save("photo.png", pixels)
    write_json("scene.json", {"view": "blocks", "size": [1280, 960], "heightmap": "photo.png", "camera": "intro",
                              "max-side": side})

    def verify() -> str:
        view = load("out/view.png", "RGBA")
        require((view[440:520, 600:680] == (255, 0, 0, 255)).all(), "the middle of the map is not in the middle")
        require(view[..., 3].mean() > 128 and not view[:, :150, 3].any(), "the map does not just fill the view")
        return ""

    return Contest(f"Blocks view of {side} x {side}, at 1280 x 960", scanloom("render scene.json -o out/view.png"), [],
                   verify)
