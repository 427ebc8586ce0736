"""Puts what `tiles` writes into a ROM, byte for byte, and holds the emulator's frame to the art and to `render`."""
import shutil
import struct
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pytest

from console_art import fitting_art, system_flags
from emulators import libretro_frame, mednafen_frame
from processors import M68000, Z80, Arm, Mos6502
from support import ROOT, colors_of, load_json, scanloom, write, write_image

SCREENS = {"gb": (160, 144), "gbc": (160, 144), "nes": (256, 240), "snes": (256, 224), "gba": (240, 160),
           "md": (320, 224), "sms": (256, 192), "gg": (256, 192), "pce": (256, 224)}
SPRITES_AT = (64, 40)


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@dataclass
class Art:
    """The files of one conversion. Of sprites, `pieces` has the first frame's x, y, tile and attributes."""
    system: str
    bpp: int
    tile_base: int
    palette_base: int
    sprite: tuple
    pieces: list = field(default_factory=list)

    def __getitem__(self, kind):
        return f"art_{kind}", Path(f"art.{kind}.bin").stat().st_size

    @staticmethod
    def read():
        document = load_json("art.json")
        art = Art(*(document[key] for key in ("system", "bpp", "tile_base", "palette_base")),
                  tuple(document.get("sprite", ())))
        if art.sprite:
            order, letter = {"md": ">h", "gba": "<h", "pce": "<h"}.get(art.system, "<b")
            data, size = Path("art.sprites.bin").read_bytes(), struct.calcsize(letter)
            records = data[size:][:4 * size * struct.unpack_from(order + letter.upper(), data)[0]]
            art.pieces = [(x + SPRITES_AT[0], y + SPRITES_AT[1], tile, attributes) for x, y, tile, attributes
                          in struct.iter_unpack(order + 2 * letter + 2 * letter.upper(), records)]
        return art


def game_boy(art):
    program, color = Z80(game_boy=True), art.system == "gbc"
    program.add("wait: ld a,(0xFF44); cp #144; jr nz,wait")
    program.poke(0xFF40, 0)
    name, length = art["tiles"]
    first_bank = min(length, 4096 - 16 * art.tile_base)
    program.copy((name, first_bank), 0x8000 + 16 * art.tile_base)
    if art.sprite:
        records = [value for x, y, tile, attributes in art.pieces for value in (y + 16, x + 8, tile, attributes)]
        program.copy(program.blob(records + [0] * (160 - len(records))), 0xFE00)
    else:
        program.copy(art["map"], 0x9800)
    if color:
        program.poke(0xFF4F, 1)
        if length > first_bank:
            program.copy((f"{name}+{first_bank}", length - first_bank), 0x8000)
        if not art.sprite:
            program.copy(art["attr"], 0x9800)
        program.poke(0xFF6A if art.sprite else 0xFF68, 0x80 + 8 * art.palette_base)
        program.send(art["pal"], 0xFF6B if art.sprite else 0xFF69)
    else:
        program.copy(art["pal"], 0xFF48 if art.sprite else 0xFF47)
    program.poke(0xFF40, {(): 0x91, (8, 8): 0x83, (8, 16): 0x87}[art.sprite])
    return libretro_frame("mgba", write(f"rom.{art.system}", program.link("-Z", *["-yC"] * color)))


def nes(art):
    program = Mos6502()
    for _ in range(3):
        program.add(":; bit $2002; bpl :-")
    program.poke(0x2006, *divmod(16 * art.tile_base, 256))
    program.send(art["tiles"], 0x2007)
    program.poke(0x2006, 0x3F, 16 * bool(art.sprite) + 4 * art.palette_base)
    program.send(art["pal"], 0x2007)
    if art.sprite:
        records = [value for x, y, tile, attributes in art.pieces for value in (y - 1, tile, attributes, x)]
        program.poke(0x2003, 0)
        program.send(program.blob(records + [255] * (256 - len(records))), 0x2004)
    else:
        program.poke(0x2006, 0x20, 0)
        program.send(art["map"], 0x2007)
        program.send(art["attr"], 0x2007)
    program.poke(0x2000, 0x20 * (art.sprite == (8, 16)))
    program.poke(0x2005, 0, 0)
    program.poke(0x2001, 0x14 if art.sprite else 0x0A)
    return libretro_frame("nestopia", write("rom.nes", b"NES\x1a\2".ljust(16, b"\0") + program.link()))


def snes(art):
    program = Mos6502()

    def to_video_memory(source, word):
        program.poke(0x2116, word)
        program.poke(0x2117, word >> 8)
        program.send(source, 0x2118, 0x2119)

    program.poke(0x2100, 0x80)
    for register in [*range(0x2105, 0x2115), *range(0x2123, 0x2134)]:
        program.poke(register, 0, 0)
    program.poke(0x2115, 0x80)
    to_video_memory(art["tiles"], 4 * art.bpp * art.tile_base)
    program.poke(0x2121, 0)
    program.send((art["pal"][0], 2), 0x2122)
    program.poke(0x2121, 128 * bool(art.sprite) + (art.palette_base << art.bpp))
    program.send(art["pal"], 0x2122)
    if art.sprite:
        records = [value for piece in art.pieces for value in piece]
        # Pieces are the larger of two sizes, unless they are 8x8. Spare records are small, and below the screen.
        large = sum(2 << 2 * number for number in range(len(art.pieces))) * (art.sprite != (8, 8))
        program.poke(0x2101, {8: 0, 16: 0, 32: 0x20, 64: 0x40}[art.sprite[0]])
        program.poke(0x2102, 0)
        program.poke(0x2103, 0)
        spare = [0, 230, 0, 0] * (128 - len(art.pieces))
        program.send(program.blob([*records, *spare, *large.to_bytes(32, "little")]), 0x2104)
    else:
        to_video_memory(art["map"], 0x7C00)
    for register, *values in [(0x2105, {2: 0, 4: 1, 8: 3}[art.bpp]), (0x2107, 0x7C), (0x210E, 0xFF, 3),
                              (0x212C, 0x10 if art.sprite else 1), (0x2100, 15)]:
        program.poke(register, *values)
    rom = program.link()
    rom[0x7FC0:0x7FE0] = b"TILES".ljust(21) + bytes([0x20, 0, 5, 0, 1, 0, 0, 255, 255, 0, 0])
    return libretro_frame("bsnes_mercury_balanced", write("rom.sfc", bytes(rom)))


def gba(art, scroll=(0, 0)):
    program, deep = Arm(), art.bpp == 8
    program.poke(0x4000000, 0x80)
    program.copy(art["tiles"], 0x6000000 + 0x10000 * bool(art.sprite) + 8 * art.bpp * art.tile_base)
    program.copy((art["pal"][0], 2), 0x5000000)
    program.copy(art["pal"], 0x5000000 + 0x200 * bool(art.sprite) + 32 * art.palette_base)
    if art.sprite:
        shapes = [[(8, 8), (16, 16), (32, 32), (64, 64)], [(16, 8), (32, 8), (32, 16), (64, 32)],
                  [(8, 16), (8, 32), (16, 32), (32, 64)]]
        shape, size = next((number, row.index(art.sprite)) for number, row in enumerate(shapes) if art.sprite in row)
        records = b"".join(struct.pack("<4H", y | shape << 14 | deep << 13, x | attributes | size << 14, tile, 0)
                           for x, y, tile, attributes in art.pieces)
        program.copy(program.blob(records + struct.pack("<4H", 0x200, 0, 0, 0) * (128 - len(art.pieces))), 0x7000000)
    else:
        program.copy(art["map"], 0x600E000)
        for register, value in enumerate(scroll):
            program.poke(0x4000010 + 2 * register, value)
        program.poke(0x4000008, (0xC000 if any(scroll) else 0) | 28 << 8 | deep << 7)
    program.poke(0x4000000, 0x1040 if art.sprite else 0x100)
    rom = program.link()
    rom[0xB2] = 0x96
    return libretro_frame("mgba", write("rom.gba", bytes(rom)))


def mega_drive(art):
    program, data, control = M68000(), 0xC00000, 0xC00004

    def to_video_memory(source, address):
        program.poke(control, 0x4000 | address & 0x3FFF, address >> 14)
        program.send(source, data)

    # Both planes show one map of 64x32 at $C000, so that neither shows anything else.
    registers = {0: 4, 1: 4, 2: 0x30, 4: 6, 5: 0x78, 7: 0, 11: 0, 12: 0x81, 13: 0x3F, 15: 2, 16: 1, 17: 0, 18: 0}
    program.poke(control, *(0x8000 | number << 8 | value for number, value in registers.items()))
    to_video_memory(art["tiles"], 32 * art.tile_base)
    for source, entry in [((art["pal"][0], 2), 0), (art["pal"], 16 * art.palette_base)]:
        program.poke(control, 0xC000 + 2 * entry, 0)
        program.send(source, data)
    if art.sprite:
        size = (art.sprite[0] // 8 - 1) << 2 | art.sprite[1] // 8 - 1
        to_video_memory(program.blob(b"".join(
            struct.pack(">H2B2H", y + 128, size, (number + 1) % len(art.pieces), tile, x + 128)
            for number, (x, y, tile, _) in enumerate(art.pieces))), 0xF000)
    else:
        to_video_memory(art["map"], 0xC000)
    program.poke(control, 0x8144)
    # The film has room for interlaced and narrow modes.
    return mednafen_frame(write("rom.md", bytes(program.link())))[::2, ::4]


def master_system(art):
    program, data, control = Z80(game_boy=False), 0xBE, 0xBF

    def to_video_memory(source, address):
        program.poke(control, address, 0x40 | address >> 8)
        program.send(source, data)

    for number, value in enumerate([4, 0x80, 0xFF, 0xFF, 0xFF, 0xFF, 0xFB, 0, 0, 0, 0xFF]):
        program.poke(control, value, 0x80 | number)
    to_video_memory(art["tiles"], 32 * art.tile_base)
    program.poke(control, (1 if art.sprite else art.palette_base) * (32 if art.system == "gg" else 16), 0xC0)
    program.send(art["pal"], data)
    to_video_memory(program.blob([*(y - 1 for _, y, _, _ in art.pieces), 0xD0]), 0x3F00)
    if art.sprite:
        to_video_memory(program.blob([value for x, _, tile, _ in art.pieces for value in (x, tile)]), 0x3F80)
    else:
        to_video_memory(art["map"], 0x3800)
    program.poke(control, 0xC2 if art.sprite == (8, 16) else 0xC0, 0x81)
    border = 24 if art.system == "sms" else 0
    return mednafen_frame(write(f"rom.{art.system}", program.link()))[border:]


def pc_engine(art):
    program = Mos6502()

    def set_register(number, value):
        for port, byte in [(0, number), (2, value), (3, value >> 8)]:
            program.poke(port, byte)

    def to_video_memory(source, word):
        set_register(0, word)
        program.poke(0, 2)
        program.send(source, 2, 3)

    program.add("csh; lda #$FF; tam #1; lda #$F8; tam #2")
    for bank in range(1, 6):
        program.add(f"lda #{bank}; tam #{2 << bank}")
    for number, value in {5: 0, 7: 0, 8: 0, 9: 0, 10: 0x202, 11: 0x31F, 12: 0xC02, 13: 0xEF, 14: 4, 15: 0x10}.items():
        set_register(number, value)
    to_video_memory(art["tiles"], art.tile_base * (64 if art.sprite else 16))
    program.poke(0x400, 0)
    for source, entry in [((art["pal"][0], 2), 0), (art["pal"], 256 * bool(art.sprite) + 16 * art.palette_base)]:
        program.poke(0x402, entry)
        program.poke(0x403, entry >> 8)
        program.send(source, 0x404, 0x405)
    if art.sprite:
        size = (art.sprite[0] // 16 - 1) << 8 | (art.sprite[1] // 16 - 1) << 12
        to_video_memory(program.blob(b"".join(struct.pack("<4H", y + 64, x + 32, tile, attributes | size)
                                              for x, y, tile, attributes in art.pieces)), 0x7F00)
    else:
        to_video_memory(art["map"], 0)
    set_register(19, 0x7F00)
    set_register(5, 0x40 if art.sprite else 0x80)
    rom = program.link("huc6280", data_bytes=7 * 8192)
    return libretro_frame("mednafen_pce_fast", write("rom.pce", bytes(rom)))


MACHINES = {"gb": game_boy, "gbc": game_boy, "nes": nes, "snes": snes, "gba": gba, "md": mega_drive,
            "sms": master_system, "gg": master_system, "pce": pc_engine}


def convert(system, *flags):
    """Returns what `render` draws."""
    scanloom("tiles", "art.png", *system_flags(system), *flags, "--to", "asm", "-o", ".")
    scanloom("render", "art.json", "-o", "drawn.png")
    return colors_of("drawn.png")


def assert_shows(frame, pixels):
    """Emulators widen a channel in their own ways. So each level of ours must be one level there, in the same order."""
    for channel in range(3):
        pairs = np.unique(np.stack([pixels[..., channel].ravel(), frame[..., channel].ravel()], -1), axis=0)
        assert (np.diff(pairs.astype(int), axis=0) > 0).all(), f"channel {channel} has the pairs {pairs[:12].tolist()}"


def on_screen(system, pixels):
    """The Game Gear shows the middle of a Master System's screen."""
    width, height = SCREENS[system]
    return pixels[24:168, 48:208] if system == "gg" else pixels[:height, :width]


@pytest.mark.parametrize("system, blocks, options, flags", [("gb", 250, {}, "--screenblocks"),
                                                            ("gb", 100, {}, "--screenblocks --tile-base 128"),
                                                            ("gbc", 350, {}, "--screenblocks"),
                                                            ("gbc", 200, {
                                                                "palettes": 5
                                                            }, "--screenblocks --tile-base 200 --palette-base 3"),
                                                            ("nes", 60, {}, ""),
                                                            ("nes", 30, {}, "--screenblocks --tile-base 100"),
                                                            ("snes", 700, {}, ""), ("snes", 300, {
                                                                "bpp": 2
                                                            }, "--bpp 2"), ("snes", 300, {
                                                                "bpp": 8
                                                            }, "--bpp 8"),
                                                            ("snes", 200, {
                                                                "palettes": 5
                                                            }, "--tile-base 700 --palette-base 3"),
                                                            ("gba", 600, {}, "--screenblocks"),
                                                            ("gba", 600, {
                                                                "bpp": 8
                                                            }, "--screenblocks --bpp 8"),
                                                            ("gba", 300, {
                                                                "palettes": 6
                                                            }, "--screenblocks --tile-base 700 --palette-base 10"),
                                                            ("md", 1200, {}, ""),
                                                            ("md", 300, {
                                                                "palettes": 2
                                                            }, "--tile-base 1100 --palette-base 2"),
                                                            ("sms", 440, {}, ""), ("gg", 440, {}, ""),
                                                            ("gg", 100, {
                                                                "palettes": 1
                                                            }, "--tile-base 300 --palette-base 1"),
                                                            ("pce", 800, {}, "--tile-base 64"),
                                                            ("pce", 300, {
                                                                "palettes": 6
                                                            }, "--tile-base 1500 --palette-base 10")])
def test_background(system, blocks, options, flags):
    pixels = fitting_art(system, (512, 256) if system == "md" else SCREENS[system], blocks, **options)
    write_image("art.png", pixels)
    assert np.array_equal(convert(system, *flags.split()), pixels)
    pixels = on_screen(system, pixels)
    assert_shows(MACHINES[system](Art.read())[:len(pixels), :pixels.shape[1]], pixels)


def test_screen_blocks_join_up():
    pixels = fitting_art("gba", (512, 512), 500)
    write_image("art.png", pixels)
    convert("gba", "--screenblocks")
    assert_shows(gba(Art.read(), scroll=(150, 170)), pixels[170:330, 150:390])


@pytest.mark.parametrize("system, size, bpp, base", [
    ("gb", (8, 8), 2, 0), ("gb", (8, 16), 2, 2), ("gbc", (8, 8), 2, 0), ("gbc", (8, 16), 2, 250),
    ("nes", (8, 8), 2, 0), ("nes", (8, 16), 2, 100), ("snes", (8, 8), 4, 0), ("snes", (16, 16), 4, 256),
    ("snes", (32, 32), 4, 0), ("gba", (8, 8), 4, 0), ("gba", (32, 16), 4, 600), ("gba", (16, 32), 8, 300),
    ("md", (8, 8), 4, 1), ("md", (24, 32), 4, 1100), ("sms", (8, 8), 4, 2), ("sms", (8, 16), 4, 2),
    ("gg", (8, 16), 4, 2), ("pce", (16, 16), 4, 0), ("pce", (16, 32), 4, 4), ("pce", (32, 32), 4, 256)])
def test_sprites(system, size, bpp, base):
    pixels = fitting_art(system, (4 * size[0], 3 * size[1]), 6, block=size, bpp=bpp, sprites=True)
    pixels[:size[1], :size[0]] = 0
    write_image("art.png", pixels)
    assert np.array_equal(convert(system, "--sprites", "{}x{}".format(*size), "--bpp", bpp, "--tile-base", base),
                          pixels)
    screen = np.zeros((256, 320, 4), np.uint8)
    screen[SPRITES_AT[1]:, SPRITES_AT[0]:][:len(pixels), :pixels.shape[1]] = pixels
    screen = on_screen(system, screen)
    frame, opaque = MACHINES[system](Art.read())[:len(screen), :screen.shape[1]], screen[..., 3] > 0
    assert_shows(frame[opaque], screen[opaque])
    assert len(np.unique(frame[~opaque], axis=0)) == 1, "something shows where the art is transparent"


@pytest.mark.parametrize("system, flags", [("gbc", ["--reduce", "--screenblocks"]), ("snes", [])])
def test_the_samples_title(system, flags):
    shutil.copytree(ROOT / "samples", "game", ignore=shutil.ignore_patterns("build"))
    scanloom("build", cwd="game")
    scanloom("render", f"scenes/title-{system}.json", "-o", "../art.png", cwd="game")
    convert(system, *flags)
    assert_shows(MACHINES[system](Art.read()), colors_of(f"game/golden/consoles/title-{system}.png")[::2, ::2])


@pytest.mark.parametrize("system, compiler", [("nes", "cl65 -t nes -W error -c"), ("gbc", "sdcc -msm83 --Werror -c"),
                                              ("sms", "sdcc -mz80 --Werror -c"),
                                              ("gba", "arm-none-eabi-gcc -ffreestanding -Wall -Werror -c")])
def test_c_compiles_with_the_consoles_compiler(system, compiler):
    write_image("art.png", fitting_art(system, (16, 16), 4, block=(8, 8), sprites=True))
    scanloom("tiles", "art.png", *system_flags(system), "--sprites", "8x8", "--to", "c", "-o", ".")
    write("main.c", '#include "art.h"\n#include "art.c"\n'
          "int first(void) { return art_tiles[art_tiles_length - 1] + art_sprites[art_frame_offsets[0]]; }\n")
    subprocess.run([*compiler.split(), "main.c"], check=True)
