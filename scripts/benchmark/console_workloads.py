"""Art for consoles."""
from pathlib import Path

import numpy as np

from .art import Studio, load, save
from .contest import Command, Contest, require, scaled_side, scanloom
from .programs import RGBGFX


def tiles(scale: float) -> Contest:
    """Each of 200 tiles has three colours of one of 6 sub-palettes, which rgbgfx finds too."""
    cells, rng = scaled_side(512, scale), np.random.default_rng(1)
    colors = (rng.permutation(32 ** 3)[:24, None] >> [0, 5, 10] & 31) * 33 >> 2
    art = np.array([rng.choice(number % 6 * 4 + rng.permutation(4)[:3], (8, 8)) for number in range(200)])
    art = np.concatenate([art, art[:, ::-1], art[:, :, ::-1]])
    indices = art[rng.integers(len(art), size=(cells, cells))].swapaxes(1, 2).reshape(cells * 8, cells * 8)
    pixels = colors.astype(np.uint8)[indices]
    save("level.png", pixels)

    def verify() -> str:
        scanloom("render out/level.json -o drawn.png").run()
        require(np.array_equal(load("drawn.png", "RGB"), pixels), "the console would show another picture")
        counts = [path.stat().st_size // 16 for path in map(Path, ["out/level.tiles.bin", "theirs/t"]) if path.exists()]
        return " against ".join(map(str, counts)) + " tiles"

    theirs = "-m -N 256,256 -o theirs/t -t theirs/m -a theirs/a -p theirs/p level.png"
    return Contest(f"Game Boy Color tiles of {cells * 8} x {cells * 8}",
                   scanloom("tiles level.png --system gbc -o out"), [Command(RGBGFX, theirs.split())], verify)


def reduce(scale: float) -> Contest:
    width, height = scaled_side(32, scale) * 8, scaled_side(28, scale) * 8
    pixels = Studio().photo(width, height)
    save("photo.png", pixels)

    def verify() -> str:
        scanloom("render out/photo.json -o drawn.png").run()
        psnr = 10 * np.log10(255 ** 2 / np.mean((load("drawn.png", "RGB").astype(np.int32) - pixels) ** 2))
        require(psnr > 20, f"{psnr:.2f} dB is no likeness")
        return f"{psnr:.2f} dB"

    return Contest(f"Reduce a photo of {width} x {height} for the SNES",
                   scanloom("tiles photo.png --system snes --reduce -o out"), [], verify)
