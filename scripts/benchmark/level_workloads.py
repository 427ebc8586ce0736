"""Templates, terrain and levels. No peer does these jobs, so they show how time and memory grow."""
import json
from pathlib import Path
from xml.etree import ElementTree

import numpy as np

from .art import Studio, load, save
from .contest import Contest, require, scaled_count, scaled_side, scanloom, write_json
from .sprite_workloads import save_rgba_sprites

TERRAINS = "abcdefgh"
CAVE = Path(__file__).resolve().parents[2] / "samples/art/cave"


def save_textures(side: int) -> str:
    """Returns their names, lowest first."""
    studio = Studio()
    for name in TERRAINS:
        save(f"art/{name}.png", studio.tile(side, side))
    return " ".join(f"art/{name}.png" for name in TERRAINS)


def transitions(scale: float) -> Contest:
    side = scaled_side(64, scale)
    textures = save_textures(side)

    def verify() -> str:
        for name in TERRAINS[1:]:
            sheet, texture = load(f"out/{name}.png", "RGBA"), load(f"art/{name}.png", "RGBA")
            require(sheet.shape[:2] == (2 * side, 16 * side), f"{name}.png has the wrong size")
            covered = sheet[..., 3] > 0
            require(covered.any() and np.array_equal(sheet[covered], np.tile(texture, (2, 16, 1))[covered]),
                    f"{name}.png is not cut from its texture")
        return ""

    return Contest(f"Transitions of 8 textures of {side} x {side}", scanloom(f"transitions {textures} -o out"), [],
                   verify)


def level(scale: float) -> Contest:
    """Every cell costs 1, so the path between opposite corners has a known cost."""
    side = scaled_side(1024, scale)
    scanloom(f"transitions {save_textures(16)} -o terrain").run()
    symbols = Studio().patches(side, side, 12, len(TERRAINS)) + ord(TERRAINS[0])
    Path("grid.txt").write_bytes(b"\n".join(row.tobytes() for row in symbols))
    write_json("level.json", {"terrain": "terrain/terrain.json", "legend": {name: name for name in TERRAINS},
                              "grid": "grid.txt", "start": [0, 0], "goals": [[side - 1, side - 1]]})
    command = scanloom("level level.json -o out/level.tmx --json")

    def verify() -> str:
        cost = json.loads(command.run())["levels"][0]["goals"][0]["cost"]
        require(cost == 2 * (side - 1), f"the cheapest path costs {cost}")
        require(ElementTree.parse("out/level.tmx").getroot().get("width") == str(side), "the map has the wrong size")
        return ""

    return Contest(f"Level of {side} x {side} cells and 8 terrains", command, [], verify)


def cave(title: str, side: int, keys: dict[str, object], objects: int) -> Contest:
    """A generated cave on the sample's tiles, whose objects must all be there."""
    generate: object = {"method": "caves", "size": [side, side], "wall": "#", "floor": ".", "start": True,
                        "goal": True}
    write_json("level.json", {**keys, "generate": generate})

    def verify() -> str:
        with open("out/level.tmx") as text:
            found = sum('type="coin"' in line for line in text)
        require(found == objects, f"the map has {found} coins")
        return ""

    return Contest(title, scanloom("level level.json -o out/level.tmx"), [], verify)


def wang_level(scale: float) -> Contest:
    side, coins = scaled_side(1024, scale), scaled_count(5000, scale)
    return cave(f"Cave of {side} x {side} cells on a Wang set", side,
                {"terrain": str(CAVE / "cave.tsx"), "legend": {"#": "rock", ".": "air"}, "goals": ["coin"],
                 "scatter": [{"type": "coin", "count": coins, "spacing": 4}]}, coins)


def ldtk_level(scale: float) -> Contest:
    side = scaled_side(1024, scale)
    return cave(f"Cave of {side} x {side} cells by LDtk's rules", side,
                {"ldtk": {"project": str(CAVE / "mine.ldtk"), "layer": "Walls"}, "legend": {"#": 1, ".": 0}}, 0)


def level_objects(scale: float) -> Contest:
    side, coins = scaled_side(1450, scale), min(scaled_count(2_000_000, scale), 2 ** 21)
    return cave(f"Level with {coins:,} objects", side,
                {"terrain": str(CAVE / "cave.tsx"), "legend": {"#": "rock", ".": "air"},
                 "scatter": [{"tileset": str(CAVE / "props/coin.png"), "type": "coin", "terrain": ["rock", "air"],
                              "count": coins, "properties": {"worth": 1}}]}, coins)


def template(scale: float) -> Contest:
    count = len(save_rgba_sprites(scaled_count(1000, scale)))

    def verify() -> str:
        scanloom("tileset out/template.png -o back.json").run()
        require(len(json.loads(Path("back.json").read_text())["tiles"]) == count, "tiles are missing")
        return ""

    return Contest(f"Template of {count:,} tiles", scanloom("template art -o out/template.png"), [], verify)


def tileset(scale: float) -> Contest:
    sprites = save_rgba_sprites(scaled_count(1000, scale))
    scanloom("template art -o template.png").run()

    def verify() -> str:
        for number, pixels in enumerate(sprites, 1):
            frame = load(f"out/template{number}.png", "RGBA")
            require(np.array_equal(frame * (frame[..., 3:] > 0), pixels), f"tile {number} differs")
        return ""

    return Contest(f"Tileset and frames of {len(sprites):,} tiles",
                   scanloom("tileset template.png -o out/tiles.json --frames out"), [], verify)


def catalog(scale: float) -> Contest:
    count, studio = scaled_count(200, scale), Studio()
    for number in range(count):
        save(f"art/map{number}.png", studio.photo(64, 64))
    scanloom("heightmap art -o maps").run()
    command = scanloom("catalog maps --sheet out/sheet.png --json")

    def verify() -> str:
        names = [entry["name"] for entry in json.loads(command.run())["maps"]]
        require(names == [f"map{number}" for number in range(count)], "maps are missing or out of order")
        return ""

    return Contest(f"Catalog and sheet of {count:,} block maps", command, [], verify)
