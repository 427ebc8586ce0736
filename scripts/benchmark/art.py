"""Seeded pictures that compress as game art and photographs do."""
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Pixels = NDArray[np.uint8]
SPRITE_SIDE = 64

Image.MAX_IMAGE_PIXELS = None


def save(path: str, pixels: Pixels, palette: Pixels | None = None) -> None:
    image = Image.fromarray(pixels)
    if palette is not None:
        image.putpalette(palette.tobytes())
    Path(path).parent.mkdir(exist_ok=True)
    image.save(path)


def load(path: str | Path, mode: str | None = None) -> Pixels:
    """The samples or indices as stored, or converted to a Pillow mode."""
    with Image.open(path) as image:
        return np.array(image.convert(mode) if mode else image)


class Studio:
    """Draws the same sequence of pictures each time."""

    def __init__(self) -> None:
        self.random = np.random.default_rng(1)

    def clouds(self, width: int, height: int, grain: int) -> NDArray[np.float32]:
        """Smooth noise from 0 up to 1, with features about `grain` pixels wide."""
        knots = self.random.random((height // grain + 2, width // grain + 2), np.float32)
        return np.clip(np.asarray(Image.fromarray(knots).resize((width, height), Image.Resampling.BICUBIC)), 0, 0.9999)

    def patches(self, width: int, height: int, grain: int, levels: int) -> Pixels:
        return (self.clouds(width, height, grain) * levels).astype(np.uint8)

    def photo(self, width: int, height: int) -> Pixels:
        """Broad fields of colour, with detail down to a few pixels."""
        octaves = [(max(width // 10, 1), 150), (40, 80), (5, 25)]
        channels = [np.sum([self.clouds(width, height, grain) * weight for grain, weight in octaves], 0) for _ in "rgb"]
        return np.dstack(channels).astype(np.uint8)

    def palette(self) -> Pixels:
        """Sixteen ramps of sixteen shades."""
        hues = self.random.integers(40, 256, (16, 1, 3))
        return np.array(hues * np.linspace(0.25, 1, 16)[:, None], np.uint8).reshape(256, 3)

    def sprite(self) -> Pixels:
        """Indices: a shaded blob on index 0."""
        squares = np.linspace(-1, 1, SPRITE_SIDE) ** 2
        body = squares + squares[:, None] < 0.6 + 0.35 * self.clouds(SPRITE_SIDE, SPRITE_SIDE, 24)
        shades = self.patches(SPRITE_SIDE, SPRITE_SIDE, 8, 24) + self.random.integers(1, 232)
        return np.array(shades * body, np.uint8)

    def rgba_sprite(self) -> Pixels:
        """A blob with colours of its own in nearly every pixel."""
        colors = np.dstack([self.patches(SPRITE_SIDE, SPRITE_SIDE, 20, 255) for _ in "rgb"])
        opaque = np.dstack([colors, np.full(colors.shape[:2], 255)])
        return np.array(opaque * (self.sprite() > 0)[..., None], np.uint8)

    def tile(self, width: int, height: int) -> Pixels:
        """Opaque RGBA pixel art: patches of a few shades, with specks."""
        ramp = self.random.integers(90, 256, 3) * np.linspace(0.5, 1, 6)[:, None]
        shades = self.patches(width, height, 6, 5) + (self.random.random((height, width)) < 0.1)
        return np.array(np.dstack([ramp[shades], np.full((height, width), 255)]), np.uint8)

    def tiled_picture(self, width: int, height: int) -> Pixels:
        """A screenshot of a game of 32-pixel tiles, in RGBA."""
        tiles = np.stack([self.tile(32, 32) for _ in range(48)])
        cells = self.patches(width // 32 + 1, height // 32 + 1, 6, len(tiles))
        return np.ascontiguousarray(np.vstack([np.hstack(tiles[row]) for row in cells])[:height, :width])
