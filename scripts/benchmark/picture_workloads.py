"""Comparing and converting whole pictures."""
import json
import struct
import zlib
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image

from .art import Pixels, Studio, load, save
from .contest import (Command, Contest, require, scaled_count, scaled_side, scanloom, size_remark, two_at_a_time,
                      write_json)
from .programs import ODIFF, OPTIPNG, PILLOW, PILLOW_AND_NUMPY, PNGQUANT, pillow_script

BLEMISH_SIDE = 8
ODIFF_FOUND_A_DIFFERENCE = 22


def blemished(pixels: Pixels) -> Pixels:
    """With a square near the end changed, so that stopping at the first difference gains nothing."""
    changed = pixels.copy()
    changed[-2 * BLEMISH_SIDE:-BLEMISH_SIDE, :BLEMISH_SIDE, :3] ^= 0x80
    return changed


def require_blemishes(diff: Command, count: int) -> str:
    results = json.loads(replace(diff, arguments=[*diff.arguments, "--json"]).run())["results"]
    found = [result["pixels"] for result in results if result["status"] != "same"]
    require(found == [BLEMISH_SIDE ** 2] * count, f"the changed pixels were counted as {found[:5]}")
    return ""


def diff_4k(scale: float) -> Contest:
    width, height = scaled_side(3840, scale), scaled_side(2160, scale)
    pixels = Studio().tiled_picture(width, height)
    save("a.png", pixels)
    save("b.png", blemished(pixels))
    diff = scanloom("diff a.png b.png", status=1)
    return Contest(f"Diff two pictures of {width} x {height}", diff,
                   [Command(ODIFF, "a.png b.png --threshold 0".split(), ODIFF_FOUND_A_DIFFERENCE)],
                   lambda: require_blemishes(diff, 1))


def goldens_contest(scale: float, remark: str, actual_level: int) -> Contest:
    """odiff runs as a server, so that it too starts only once."""
    count, world = scaled_count(1000, scale), Studio().tiled_picture(2048, 2048)
    names = [f"shot{number}.png" for number in range(count)]
    Path("actual").mkdir()
    for number, name in enumerate(names):
        shot = world[number * 37 % 1800:, number * 101 % 1700:][:200, :320]
        save(f"golden/{name}", shot)
        actual = blemished(shot) if number in (0, count // 2, count - 1) else shot
        Image.fromarray(actual).save(f"actual/{name}", compress_level=actual_level)
    requests = "".join(json.dumps({"requestId": number, "base": f"golden/{name}",
                                   "compare": f"actual/{name}", "output": f"theirs/{name}",
                                   "options": {"threshold": 0}}) + "\n" for number, name in enumerate(names))
    diff, odiff = scanloom("diff golden actual", status=1), Command(ODIFF, ["--server"], stdin=requests.encode())

    def verify() -> str:
        require(not ODIFF.installed or odiff.run().count(b'"match":true') == count - 3, "odiff did not compare them")
        return require_blemishes(diff, 3)

    return Contest(f"{count:,} goldens of 320 x 200, 3 changed, {remark}", diff, [odiff], verify)


def goldens(scale: float) -> Contest:
    return goldens_contest(scale, "the rest the same bytes", actual_level=6)


def recoded_goldens(scale: float) -> Contest:
    return goldens_contest(scale, "all from another encoder", actual_level=1)


def heightmap(scale: float) -> Contest:
    side = scaled_side(2999, scale)
    pixels = Studio().photo(side, side)
    save("photo.png", pixels)

    def verify() -> str:
        heights = (pixels.max(-1).astype(np.uint16) + pixels.min(-1)) // 2
        require(np.array_equal(load("out/photo.height.png"), heights), "the heights differ")
        crc = zlib.crc32(struct.pack("<II", side, side) + load("photo.png", "RGBA").tobytes())
        require(Path(f"out/Previews/{crc:08x}.png").exists(), "the preview is not named by the CRC")
        return size_remark("out/photo.height.png", "theirs/heights.png")

    return Contest(f"Heightmap of {side} x {side}", scanloom(f"heightmap photo.png -o out --max-side {side}"),
                   [Command(PILLOW_AND_NUMPY, [pillow_script("heightmap")])], verify)


def quantise(scale: float) -> Contest:
    side = scaled_side(2000, scale)
    pixels = Studio().photo(side, side)
    save("photo.png", pixels)
    write_json("scanloom.json", {"out": "out", "steps": [
        {"tool": "palette", "inputs": ["photo.png"], "output": "$out/colors.gpl"},
        {"tool": "convert", "inputs": ["photo.png"], "output": "$out/photo.png", "palette": "$out/colors.gpl"}]})

    def psnr(path: str) -> float:
        return float(10 * np.log10(255 ** 2 / np.mean((load(path, "RGB").astype(np.int32) - pixels) ** 2)))

    def verify() -> str:
        require(load("out/photo.png").shape == (side, side), "the result is not indexed")
        ours = psnr("out/photo.png")
        if not Path("theirs/photo.png").exists():
            return f"{ours:.2f} dB"
        theirs = psnr("theirs/photo.png")
        require(ours > theirs - 0.05, f"{ours:.2f} dB is worse than the peer's {theirs:.2f}")
        return f"{ours:.2f} dB against {theirs:.2f}; {size_remark('out/photo.png', 'theirs/photo.png')}"

    return Contest(f"Quantise a photo of {side} x {side}", scanloom("build"),
                   [Command(PNGQUANT, "--nofs --output theirs/photo.png photo.png".split())], verify)


def small_png(scale: float) -> Contest:
    studio, side, count = Studio(), scaled_side(1024, scale), scaled_count(200, scale)
    save("art/photo.png", studio.photo(side, side))
    save("art/tiles.png", studio.tiled_picture(side, side))
    for number in range(count // 2):
        save(f"art/indexed{number}.png", studio.sprite(), studio.palette())
        save(f"art/rgba{number}.png", studio.rgba_sprite())

    def verify() -> str:
        for source in Path("art").iterdir():
            ours, theirs = Path("out", source.name), Path("theirs", source.name)
            require(np.array_equal(load(ours, "RGBA"), load(source, "RGBA")), f"{source.name} differs")
            require(not theirs.exists() or ours.stat().st_size <= theirs.stat().st_size, f"{source.name} is larger")
        return size_remark("out/*", "theirs/*")

    return Contest(f"`--compression small`: {count // 2 * 2} sprites and 2 pictures of {side} x {side}",
                   scanloom("convert art --to png -o out --compression small"),
                   [Command(PILLOW, [pillow_script("optimize")])], verify)


def smallest_png(scale: float) -> Contest:
    """RGBA screens, as a renderer gives them: tiles on 64 colours, and on half of them soft sprites too."""
    studio, names = Studio(), [f"shot{number}.png" for number in range(scaled_count(20, scale))]
    for number, name in enumerate(names):
        shot = Image.fromarray(studio.tiled_picture(640, 480)[..., :3]).quantize(64).convert("RGBA")
        for x, y in studio.random.integers(0, 400, (number % 2 * 12, 2)).tolist():
            shot.alpha_composite(Image.fromarray(studio.rgba_sprite()), (x, y))
        save(f"art/{name}", np.asarray(shot))

    def verify() -> str:
        for name in names:
            require(np.array_equal(load(f"out/{name}", "RGBA"), load(f"art/{name}", "RGBA")), f"{name} differs")
        return size_remark("out/*", "theirs/*")

    return Contest(f"`--compression smallest`: {len(names)} screens of 640 x 480",
                   scanloom("convert art --to png -o out --compression smallest"),
                   [two_at_a_time(OPTIPNG, "-quiet -o2 art/@ -out theirs/@", names)], verify)
