"""After any run of edits and kills, a build equals a clean one."""
import os
import random
import shutil
import subprocess
import time
from pathlib import Path

import pytest

from support import BINARY, noise, scanloom, tree, write, write_image

COLORS = noise(16, 3).tolist()


class Game:
    """A project whose steps feed each other, and the things that people do to it."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.flags = {"bits": 6, "scale": 1, "grid": None, "trim": False, "folder": "sprites", "atlas": True}
        self.draw("art/hero.pcx")
        for _ in range(6):
            self.add()
        self.save()

    def draw(self, path):
        write_image(path, noise(8, 8, seed=self.random.randrange(99)) % 16, COLORS)

    def name(self):
        return f"art/{self.random.choice(['', 'deep/', 'a b/'])}{self.random.choice('abcdefgh')}.pcx"

    def source(self):
        """One that the scene does not need."""
        return self.random.choice(sorted(set(Path("art").rglob("*.pcx")) - {Path("art/hero.pcx")}) or [None])

    def output(self):
        return self.random.choice([f"build/{name}" for name in tree("build")] or [None])

    def save(self):
        flags = self.flags
        sprites = f"$out/{flags['folder']}"
        hero = f"{sprites}/hero{1 if flags['grid'] else ''}.spr"
        write("title.json", {"view": "flat", "size": [9, 9], "palette": "$out/game.pal",
                             "sprites": [{"image": hero, "at": [1, 1]}]})
        steps = [{"tool": "pcx2spr", "inputs": "art", "output": sprites, "save-palette": "$out/game.pal",
                  "pal-bits": flags["bits"], **({"grid": flags["grid"]} if flags["grid"] else {})},
                 {"tool": "convert", "inputs": sprites, "output": "$out/png", "to": "png", "palette": "$out/game.pal"},
                 {"tool": "render", "inputs": "title.json", "output": "$out/title.png", "scale": flags["scale"]},
                 {"tool": "palette", "inputs": "art/**/*.pcx", "output": "$out/all.gpl"}]
        if flags["atlas"]:
            steps.append({"tool": "atlas", "inputs": "$out/png", "output": "$out/sheet.png", "trim": flags["trim"]})
        write("scanloom.json", {"steps": steps})

    def add(self):
        self.draw(self.name())

    def edit(self):
        path = self.source() or "art/hero.pcx"
        old = os.stat(path)
        self.draw(path)
        os.utime(path, ns=(old.st_atime_ns, old.st_mtime_ns))

    def edit_hero(self):
        self.draw("art/hero.pcx")

    def rename(self):
        if path := self.source():
            os.renames(path, self.name())

    def delete(self):
        if path := self.source():
            os.remove(path)

    def change_flag(self):
        choices = {"bits": [6, 8], "scale": [1, 2], "grid": [None, "4x4", "8x4"], "trim": [False, True],
                   "folder": ["sprites", "spr/all"], "atlas": [False, True]}
        flag = self.random.choice(sorted(choices))
        self.flags[flag] = self.random.choice([value for value in choices[flag] if value != self.flags[flag]])
        self.save()

    def lose_output(self):
        if path := self.output():
            os.remove(path)

    def fail(self):
        write("art/broken.pcx", "not a picture")
        scanloom("build", status=3)
        os.remove("art/broken.pcx")

    def kill(self):
        """Stops a build at about the moment when it is writing."""
        with subprocess.Popen([BINARY, "build"], stdout=subprocess.DEVNULL) as build:
            while build.poll() is None and not any(Path("build").glob(".*journal*")):
                pass
            time.sleep(self.random.random() * 0.004)
            build.kill()


@pytest.mark.parametrize("seed", range(3))
def test_a_build_equals_a_clean_build(seed):
    game = Game(seed)
    actions = [game.add, game.edit, game.edit_hero, game.rename, game.delete, game.change_flag, game.change_flag,
               game.lose_output, game.fail, game.kill, game.kill]
    history = []
    for _ in range(15):
        for action in game.random.choices(actions, k=game.random.randint(1, 4)):
            history.append(action.__name__)
            action()
        scanloom("build", "-j", game.random.choice([1, 2, 5]))
        shutil.rmtree("clean", ignore_errors=True)
        scanloom("build", "--out", "clean", "-j", 1)
        assert tree("build") == tree("clean"), history
        ours, clean = ({path.relative_to(top) for path in Path(top).rglob("*")} for top in ("build", "clean"))
        assert ours == clean, history
    assert scanloom("build").stdout == "up to date\n"
