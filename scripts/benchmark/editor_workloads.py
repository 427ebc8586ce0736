"""LDtk's rules, and worlds."""
import json
import re
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from .art import Studio, load
from .contest import Command, Contest, require, scaled_count, scaled_side, scanloom, size_remark, write_json
from .level_workloads import CAVE
from .programs import TMXRASTERIZER
from .render_workloads import draw_tiles, save_map, save_small_maps, scatter


def ldtk_rules(scale: float) -> Contest:
    """One large level on the sample's rules, with its tiles stored already, as an editor leaves them."""
    side = scaled_side(156, scale)
    project: dict[str, Any] = json.loads((CAVE / "mine.ldtk").read_text())
    project["defs"]["tilesets"][0]["relPath"] = str(CAVE / "cave.png")
    level = project["levels"][0]
    project["levels"] = [level]
    level.update(pxWid=16 * side, pxHei=16 * side)
    for layer in level["layerInstances"]:
        layer.update(__cWid=side, __cHei=side, autoLayerTiles=[])
    level["layerInstances"][-1]["intGridCsv"] = (Studio().clouds(side, side, 6) < 0.5).astype(int).ravel().tolist()
    write_json("bare.ldtk", project)
    scanloom("map bare.ldtk --rules -o game.ldtk").run()

    def tiles_of(path: str) -> list[Any]:
        return [layer["autoLayerTiles"] for layer in json.loads(Path(path).read_text())["levels"][0]["layerInstances"]]

    def verify() -> str:
        tiles = tiles_of("out/game.ldtk")
        require(tiles == tiles_of("game.ldtk"), "the rules gave other tiles the second time")
        require(len({tile["d"][1] for tile in tiles[-1]}) == side * side, "a cell has no tile")
        return ""

    count = sum(map(len, tiles_of("game.ldtk")))
    return Contest(f"LDtk's rules, for {count:,} tiles", scanloom("map game.ldtk --rules -o out/game.ldtk"), [], verify)


def world(scale: float) -> Contest:
    """Maps of 512 x 512 pixels on one tileset, which fill a quarter of their world."""
    studio = Studio()
    save_map("orthogonal", (16, 16), [scatter(studio, 32, draw_tiles(studio, np.full((16, 16), 255, np.uint8)))])
    count = scaled_count(64, scale)
    columns = round(count ** 0.5)
    places = [(1024 * (number % columns), 1024 * (number // columns)) for number in range(count)]
    for number in range(count):
        Path(f"map{number}.tmj").write_bytes(Path("map.tmj").read_bytes())
    write_json("all.world", {"type": "world", "maps": [{"fileName": f"map{number}.tmj", "x": x, "y": y}
                                                       for number, (x, y) in enumerate(places)]})
    scanloom("render map.tmj -o one.png").run()

    def verify() -> str:
        one = load("one.png", "RGBA")
        # At ten times the size the picture takes 2.7 GB, so only parts of it are copied.
        with Image.open("out/all.png") as picture:
            parts = (picture.crop((x, y, x + 512, y + 512)) for x, y in places)
            require(all(np.array_equal(np.asarray(part), one) for part in parts), "a map is drawn wrongly")
            drawn = sum(picture.getchannel("A").histogram()[1:])
        require(drawn == count * 512 * 512, "something lies between the maps")
        return size_remark("out/*.png", "theirs/*.png")

    return Contest(f"Render a world of {count} maps", scanloom("render all.world -o out/all.png"),
                   [Command(TMXRASTERIZER, ["--no-smoothing", "all.world", "theirs/all.png"])], verify)


def convert_maps(scale: float) -> Contest:
    names = save_small_maps(scaled_count(1000, scale))

    def verify() -> str:
        cells = re.findall(r'"csv">(.*?)<', Path(f"maps/{names[-1]}.tmx").read_text())
        layers = json.loads(Path(f"out/{names[-1]}.tmj").read_text())["layers"]
        require([",".join(map(str, layer["data"])) for layer in layers] == cells, "the cells differ")
        return ""

    return Contest(f"Convert {len(names):,} maps to TMJ", scanloom("map maps --to tmj -o out"), [], verify)
