"""Pictures that are known to fit a console, made from sub-palettes that their tiles only partly show."""
from collections import namedtuple

import numpy as np

from support import write

System = namedtuple("System", "bpp palettes shares_0 flips bits sprite_palettes")
SYSTEMS = {"gb": System(2, 1, False, False, 2, 1), "gbc": System(2, 8, False, True, 5, 8),
           "nes": System(2, 4, True, False, 8, 4), "snes": System(4, 8, True, True, 5, 8),
           "gba": System(4, 16, True, True, 5, 16), "md": System(4, 4, True, True, 3, 4),
           "sms": System(4, 2, False, True, 2, 1), "gg": System(4, 2, False, True, 4, 1),
           "pce": System(4, 16, True, False, 3, 16)}
# Red tells a code's hue and green its level, as in the "raw" palette of emulators.
NES_TABLE = np.array([(code % 16 * 17, code // 16 * 85, 0) for code in range(64)], np.uint8)


def system_flags(system):
    return ["--system", system, *(["--master", write("nes.pal", NES_TABLE.tobytes())] if system == "nes" else [])]


def hardware_colors(system, count, rng):
    """Different colours that the system has exactly."""
    if system == "gb":
        return np.repeat(rng.permutation(4)[:, None] * 85, 3, 1)
    if system == "nes":
        return NES_TABLE[rng.permutation([code for code in range(64) if code % 16 < 13])[:count]]
    bits = SYSTEMS[system].bits
    levels = np.stack(np.unravel_index(rng.permutation(8 ** bits)[:count], [2 ** bits] * 3), -1)
    return sum(levels << 8 * 3 >> bits * repeat for repeat in range(1, 6)) >> 16


def fitting_art(system, size, blocks, block=None, bpp=None, palettes=None, sprites=False, seed=1):
    """RGBA rows of that many different blocks, each shown at least once, and flipped where the system can flip."""
    rng, rules = np.random.default_rng(seed), SYSTEMS[system]
    width, height = block or ((16, 16) if system == "nes" else (8, 8))
    shared = int(rules.shares_0 or sprites)
    own = 2 ** (bpp or rules.bpp) - shared
    palettes = palettes or (1 if bpp == 8 else rules.sprite_palettes if sprites else rules.palettes)
    colors = hardware_colors(system, 1 + max(own + 2, palettes * own * 2 // 3), rng)
    colors = np.concatenate([colors, np.full((len(colors), 1), 255)], 1)
    colors[0] *= not sprites
    sets = [rng.permutation(np.arange(shared, len(colors)))[:own] for _ in range(palettes)]
    art = np.array([rng.choice([*rng.permutation(sets[number % palettes])[:own // 2 + 1], *[0] * shared],
                               (height, width)) for number in range(blocks)])
    rows, columns = -(-size[1] // height), -(-size[0] // width)
    cells = art[rng.permutation(np.arange(rows * columns) % blocks)]
    if system not in ("sms", "gg") if sprites else rules.flips:
        cells = np.array([cell[::rng.choice([1, -1]), ::rng.choice([1, -1])] for cell in cells])
    picture = cells.reshape(rows, columns, height, width).swapaxes(1, 2).reshape(rows * height, columns * width)
    return colors[picture[:size[1], :size[0]]].astype(np.uint8)
