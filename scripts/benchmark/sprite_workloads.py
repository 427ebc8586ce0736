"""Many small files."""
import itertools
import json
from pathlib import Path

import numpy as np

from .art import SPRITE_SIDE, Pixels, Studio, load, save
from .contest import Command, Contest, require, scaled_count, scanloom, write_json
from .programs import FFMPEG, GRAPHICSMAGICK, NINJA, PILLOW, pillow_script


def save_pcx_sprites(count: int) -> list[Pixels]:
    studio = Studio()
    palette, sprites = studio.palette(), [studio.sprite() for _ in range(count)]
    for number, indices in enumerate(sprites):
        save(f"art/s{number}.pcx", indices, palette)
    return sprites


def save_rgba_sprites(count: int) -> list[Pixels]:
    studio = Studio()
    sprites = [studio.rgba_sprite() for _ in range(count)]
    for number, pixels in enumerate(sprites):
        save(f"art/s{number}.png", pixels)
    return sprites


def load_spr(path: str) -> Pixels:
    data = Path(path).read_bytes()
    require(data[:2] == bytes([SPRITE_SIDE] * 2) and len(data) == 2 + SPRITE_SIDE ** 2, f"{path} has the wrong size")
    return np.frombuffer(data, np.uint8, offset=2).reshape(SPRITE_SIDE, SPRITE_SIDE)


def require_png_of_pcx(name: str) -> None:
    for mode in (None, "RGB"):
        require(np.array_equal(load(f"out/{name}.png", mode), load(f"art/{name}.pcx", mode)), f"{name}.png differs")


def pcx_to_spr(scale: float) -> Contest:
    sprites = save_pcx_sprites(scaled_count(2000, scale))

    def verify() -> str:
        for number, indices in enumerate(sprites):
            require(np.array_equal(load_spr(f"out/s{number}.spr"), indices), f"s{number}.spr differs")
        return ""

    return Contest(f"{len(sprites):,} PCX to SPR", scanloom("pcx2spr art -o out --save-palette out/game.pal"),
                   [Command(PILLOW, [pillow_script("pcx_to_spr")])], verify)


def pcx_to_png(scale: float) -> Contest:
    names = [f"s{number}" for number in range(len(save_pcx_sprites(scaled_count(2000, scale))))]

    def verify() -> str:
        for name in names:
            require_png_of_pcx(name)
        return ""

    mogrify = "mogrify -output-directory theirs -create-directories -format png".split()
    peers = [Command(FFMPEG, "-v error -i art/s%d.pcx theirs/s%d.png".split()),
             Command(GRAPHICSMAGICK, mogrify + [f"art/{name}.pcx" for name in names])]
    return Contest(f"{len(names):,} PCX to PNG", scanloom("convert art --to png -o out"), peers, verify)


def rgba_to_spr(scale: float) -> Contest:
    sprites, palette = save_rgba_sprites(scaled_count(2000, scale)), Studio().palette()
    Path("game.pal").write_bytes(palette.tobytes())

    def verify() -> str:
        for number, pixels in enumerate(sprites):
            indices, opaque = load_spr(f"out/s{number}.spr"), pixels[..., 3] > 0
            require(np.array_equal(indices > 0, opaque), f"s{number}.spr has the wrong outline")
            distances = ((pixels[opaque][::97, None, :3].astype(int) - palette) ** 2).sum(-1)
            chosen = np.take_along_axis(distances, indices[opaque][::97, None], 1)[:, 0]
            require(np.array_equal(chosen, distances[:, 1:].min(1)), f"s{number}.spr misses a nearest entry")
        return ""

    return Contest(f"{len(sprites):,} RGBA PNG to SPR on a palette",
                   scanloom("pcx2spr art -o out --palette game.pal --pal-bits 8"),
                   [Command(PILLOW, [pillow_script("rgba_to_spr")])], verify)


def atlas(scale: float) -> Contest:
    sprites = save_rgba_sprites(scaled_count(2000, scale))

    def verify() -> str:
        sheet, frames = load("out/sheet.png", "RGBA"), json.loads(Path("out/sheet.json").read_text())["frames"]
        for number, pixels in enumerate(sprites):
            box, kept = frames[f"s{number}"]["frame"], frames[f"s{number}"]["spriteSourceSize"]
            rebuilt = np.zeros_like(pixels)
            rebuilt[kept["y"]:, kept["x"]:][:box["h"], :box["w"]] = sheet[box["y"]:, box["x"]:][:box["h"], :box["w"]]
            require(np.array_equal(rebuilt, pixels), f"frame s{number} differs")
        return ""

    command = scanloom("atlas art -o out/sheet.png --trim --max-size 16384")
    return Contest(f"Atlas of {len(sprites):,} RGBA PNG", command, [], verify)


def start_up(scale: float) -> Contest:
    save("art/tiny.pcx", Studio().patches(8, 8, 2, 16), Studio().palette())

    def verify() -> str:
        require_png_of_pcx("tiny")
        return ""

    return Contest("Start up: one 8 x 8 PCX to PNG", scanloom("convert art/tiny.pcx -o out/tiny.png"),
                   [Command(GRAPHICSMAGICK, "convert art/tiny.pcx theirs/tiny.png".split())], verify, has_size=False)


def nothing_to_do(scale: float) -> Contest:
    """Both tools build once beforehand, into folders that are not emptied."""
    count = len(save_pcx_sprites(scaled_count(10_000, scale)))
    write_json("scanloom.json", {"steps": [{"tool": "convert", "inputs": ["art"], "output": "$out", "to": "png"}]})
    edges = "".join(f"build stamps/s{number}: stamp art/s{number}.pcx\n" for number in range(count))
    Path("build.ninja").write_text("rule stamp\n  command = : > $out\n" + edges)
    build, ninja = scanloom("build"), Command(NINJA, [])
    for command in (build, ninja):
        if command.program.installed:
            command.run()

    def write_times() -> dict[str, int]:
        return {path.name: path.stat().st_mtime_ns for path in Path("build").glob("*.png")}

    built = write_times()

    def verify() -> str:
        Path("art/s1.pcx").write_bytes(Path("art/s0.pcx").read_bytes())
        build.run()
        rewritten = [name for name, time in write_times().items() if time != built.get(name)]
        require(len(built) == count and rewritten == ["s1.png"], f"changing s1.pcx rewrote {rewritten[:5]}")
        return ""

    return Contest(f"Nothing to do in {count:,} files", build, [ninja], verify)


def one_change(scale: float) -> Contest:
    """Before each run a sprite in the middle is saved with other pixels."""
    count = len(save_pcx_sprites(scaled_count(10_000, scale)))
    write_json("scanloom.json", {"steps": [{"tool": "convert", "inputs": ["art"], "output": "$out", "to": "png"}]})
    versions = itertools.cycle([Path(f"art/s{number}.pcx").read_bytes() for number in (0, 1)])
    build = scanloom("build")
    build.run()
    build.prepare = lambda: Path(f"art/s{count // 2}.pcx").write_bytes(next(versions))

    def verify() -> str:
        build.prepare()
        require(build.run() == b"1 file built\n", "it did not build one file")
        return ""

    return Contest(f"One of {count:,} files changed", build, [], verify)


def info(scale: float) -> Contest:
    sprites, command = save_pcx_sprites(scaled_count(2000, scale)), scanloom("info art --json")

    def verify() -> str:
        used = [entry["indices"] for entry in json.loads(command.run())["files"]]
        require(used == [np.unique(indices).tolist() for indices in sprites], "the indices in use differ")
        return ""

    return Contest(f"Info on {len(sprites):,} PCX", command, [], verify)


def init(scale: float) -> Contest:
    count = len(save_pcx_sprites(scaled_count(2000, scale)))

    def verify() -> str:
        scanloom("build out/scanloom.json --out built").run()
        require(len(list(Path("built").rglob("*.spr"))) == count, "the project leaves sprites out")
        return ""

    return Contest(f"Init on {count:,} PCX", scanloom("init art -o out/scanloom.json"), [], verify)


def save_sprite_folders(count: int) -> int:
    save_pcx_sprites(count)
    for path in list(Path("art").iterdir()):
        Path("art", path.stem).mkdir()
        path.rename(Path("art", path.stem, "a.pcx"))
    return count


def init_folders(scale: float) -> Contest:
    count = save_sprite_folders(scaled_count(5000, scale))

    def verify() -> str:
        require(len(json.loads(Path("out/scanloom.json").read_text())["steps"]) == count, "folders are left out")
        return ""

    return Contest(f"Init on {count:,} folders", scanloom("init art -o out/scanloom.json"), [], verify)


def many_steps(scale: float) -> Contest:
    count = save_sprite_folders(scaled_count(5000, scale))
    scanloom("init art").run()
    build = scanloom("build")
    build.run()

    def verify() -> str:
        require(build.run() == b"up to date\n" and len(list(Path("build").rglob("*.spr"))) == count, "it is not built")
        return ""

    return Contest(f"Nothing to do in {count:,} steps", build, [], verify)


def check(scale: float) -> Contest:
    """The output folder is emptied before each run, so everything is built and then compared."""
    count = len(save_pcx_sprites(scaled_count(2000, scale)))
    step = {"tool": "convert", "inputs": ["art"], "output": "$out", "to": "png", "golden": True}
    write_json("scanloom.json", {"out": "out", "steps": [step]})
    scanloom("check --update").run()

    def verify() -> str:
        require(len(list(Path("golden").glob("*.png"))) == count, "goldens are missing")
        require_png_of_pcx(f"s{count - 1}")
        return ""

    return Contest(f"Build and check {count:,} goldens from clean", scanloom("check"), [], verify)
