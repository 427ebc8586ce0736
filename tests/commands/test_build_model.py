"""After every move of a random history, a build does what a clean build of the same files does, and harms none.

The model is the user's own files and links. The clean build runs on a fresh copy of those alone.
SCANLOOM_MODEL_MOVES sets the number of moves in all, and SCANLOOM_MODEL_SEED the first seed.
"""
import functools
import io
import json
import os
import random
import shutil
import subprocess
import time
from pathlib import Path

import pytest
from PIL import Image

from support import BINARY, noise

MOVES_A_HISTORY = 100
MOVES = int(os.environ.get("SCANLOOM_MODEL_MOVES", 100 if os.environ.get("SCANLOOM_SANITIZE") else 300))
HISTORIES = MOVES // MOVES_A_HISTORY
FIRST_SEED = int(os.environ.get("SCANLOOM_MODEL_SEED", 0))
CHOICES = {"bits": [6, 8], "scale": [1, 2], "grid": [None, "4x4"],
           "sprites": ["$out/spr", "$out/spr/all", "$out/s [1]"],
           "png": ["$out/png", "../engine/gfx", "made"], "sheet": ["$out/sheet.png", "$out/sheets/all.png"]}
SLIPS = {
    "two steps write one file": {"tool": "convert", "inputs": "art/hero.pcx", "output": "$out/title.png"},
    "an output is a later source": {"tool": "convert", "inputs": "art/hero.pcx", "output": "logo.png"},
    "a side output is the project": {"tool": "atlas", "inputs": "art/hero.pcx", "output": "scanloom.png"},
    "an output is a golden": {"tool": "convert", "inputs": "art/hero.pcx", "output": "golden/logo.bmp"},
    "an input is absent": {"tool": "convert", "inputs": "none.png", "output": "$out/none.png"}}


class Link(str):
    """The target of a symbolic link, as the content of a file in the model."""


@functools.cache
def picture(kind, seed, palette=1):
    image = Image.fromarray(noise(8, 8, seed=seed) % 16)
    image.putpalette(noise(16, 3, seed=palette).tobytes())
    image.save(data := io.BytesIO(), kind)
    return data.getvalue()


def put(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.unlink(missing_ok=True)
    path.symlink_to(content) if isinstance(content, Link) else path.write_bytes(content)


def content_of(path):
    return Link(os.readlink(path)) if path.is_symlink() else path.read_bytes() if path.is_file() else None


def files_in(top):
    """Every file and link, but for the build's state. No link is followed."""
    paths = (Path(folder, name) for folder, folders, names in os.walk(top) for name in folders + names)
    found = {path.relative_to(top).as_posix(): content_of(path) for path in paths
             if not path.name.startswith((".scanloom-state", ".scanloom-lock"))}
    return {name: content for name, content in found.items() if content is not None}


class Game:
    """A tree that holds a project folder, and the things that people do to them."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.top, self.project = Path("game 0").absolute(), "assets"
        self.out = self.random.choice([None, None, "../out [x]"])
        self.files, self.tampered, self.originals, self.names = {}, {}, {}, 0
        self.flags = {flag: values[0] for flag, values in CHOICES.items()}
        self.absent, self.slip, self.swapped, self.adopted = set(), None, False, []
        self.own("art/hero.pcx", picture("pcx", 0))
        self.own("logo.png", picture("png", 99))
        for _ in range(4):
            self.add()
        self.save()

    def place(self, name):
        """A name in the project's folder, as a name in the tree once its folder's links are followed."""
        path = self.top / self.project / name
        return (path.parent.resolve() / path.name).relative_to(self.top).as_posix()

    def own(self, name, content):
        place = self.place(name)
        self.files[place] = content
        put(self.top / place, content)

    def disown(self, place):
        del self.files[place]
        (self.top / place).unlink()

    def steps(self):
        flags = self.flags
        steps = {
            "sprites": {"tool": "pcx2spr", "inputs": "art", "output": flags["sprites"], "save-palette": "$out/game.pal",
                        "pal-bits": flags["bits"], **({"grid": flags["grid"]} if flags["grid"] else {})},
            "png": {"tool": "convert", "inputs": "art", "output": flags["png"], "to": "png"},
            "title": {"tool": "render", "inputs": "scenes/title.json", "output": "$out/title.png",
                      "scale": flags["scale"], "golden": True},
            "sheet": {"tool": "atlas", "inputs": flags["png"] + "/**/*.png", "output": flags["sheet"], "golden": True},
            "colours": {"tool": "palette", "inputs": "**/*.pcx", "output": "$out/all.gpl"},
            "logo": {"tool": "convert", "inputs": "logo.png", "output": "$out/logo.bmp", "golden": True},
            "all": {"tool": "convert", "inputs": "**/*.bmp", "output": "$out/bmp", "to": "tga"}}
        listed = [step for name, step in steps.items() if name not in self.absent]
        if self.swapped:
            listed.reverse()
        listed += [{"tool": "convert", "inputs": name, "output": f"$out/kept/{number}.tga"}
                   for number, name in enumerate(self.adopted)]
        return [SLIPS[self.slip], *listed] if self.slip else listed

    def save(self):
        hero = f"{self.flags['sprites']}/hero{1 if self.flags['grid'] else ''}.spr"
        self.own("plain.bmp", picture("bmp", 98))
        sprites = [{"image": hero, "at": [1, 1]}, {"image": "../logo.png", "at": [5, 5]}]
        scene = {"view": "flat", "size": [9, 9], "palette": "$out/game.pal", "sprites": sprites}
        self.own("scenes/title.json", json.dumps(scene).encode())
        self.own("scanloom.json", json.dumps({"steps": self.steps()}).encode())

    def command(self, top, *words):
        out = ["--out", top / self.project / self.out] if self.out else []
        return [BINARY, words[0], top / self.project, *out, *words[1:], "-j", str(self.random.choice([1, 2, 5]))]

    def run(self, top, *words):
        return subprocess.run(self.command(top, *words), capture_output=True, text=True, timeout=300)

    def art(self):
        """The sources that the scene does not need."""
        folder = self.place("art/hero.pcx")[:-len("hero.pcx")]
        return sorted(name for name in self.files if name.startswith(folder) and not name.endswith("/hero.pcx"))

    def pick(self, names):
        return self.random.choice(sorted(names) or [None])

    def output(self):
        return self.pick(set(files_in(self.top)) - set(self.files))

    def name(self, extension="pcx"):
        return f"art/{self.random.choice(['', '', 'deep/', 'a [b]/'])}{self.random.choice('abcde')}.{extension}"

    def new_name(self, stem):
        self.names += 1
        return f"{stem} [{self.names}]"

    def add(self):
        self.own(self.name(), picture("pcx", self.random.randrange(40)))

    def edit_with_the_old_date(self):
        path = self.top / self.place("art/hero.pcx")
        old = path.stat()
        self.own("art/hero.pcx", picture("pcx", self.random.randrange(40)))
        os.utime(path, ns=(old.st_atime_ns, old.st_mtime_ns))

    def rename(self):
        if (place := self.pick(name for name in self.art() if name.endswith(".pcx"))):
            content = self.files[place]
            self.disown(place)
            self.own(self.name(), content)

    def delete(self):
        if place := self.pick(self.art()):
            self.disown(place)

    def break_a_source(self):
        self.own(*self.random.choice([(self.name(), b"not a picture"), (self.name(), picture("pcx", 1, palette=2)),
                                      ("art/hero.bmp", picture("bmp", 1)), (self.name(), Link("nowhere.pcx"))]))

    def slip_in_the_project(self):
        self.slip = self.pick(SLIPS)

    def link_an_output_to_a_source(self):
        if not self.out and not self.tampered:
            name = self.random.choice(["build/title.png", "build/game.pal"])
            folder = (self.top / self.place(name)).parent
            self.own(name, Link(os.path.relpath(self.top / self.place("logo.png"), folder)))

    def mend(self):
        self.slip, self.swapped, self.absent = None, False, self.absent - {"sprites", "png"}
        good = {picture("pcx", seed) for seed in range(40)}
        for place in self.art():
            if self.files[place] not in good and self.files[place] != "hero.pcx":
                self.disown(place)
        for place, content in list(self.files.items()):
            if isinstance(content, Link) and content.endswith("logo.png"):
                self.disown(place)

    def change_an_option(self):
        flag = self.pick(CHOICES)
        if flag != "png" or not self.adopted:
            self.flags[flag] = self.random.choice(CHOICES[flag])

    def remove_or_restore_a_step(self):
        self.absent ^= {self.random.choice(["sprites", "png", "title", "sheet", "colours", "all"])}

    def reverse_the_steps(self):
        self.swapped = not self.swapped

    def adopt_an_output(self):
        """Keeps a file that a step made as a source, and has that step write elsewhere."""
        path = self.top / self.project / "made/hero.png"
        if self.flags["png"] == "made" and "png" not in self.absent and path.exists() and not self.tampered:
            self.files[self.place("made/hero.png")] = path.read_bytes()
            self.flags["png"] = "$out/png"
            self.adopted.append("made/hero.png")

    def link_a_source(self):
        self.own(f"art/{self.random.choice('abcde')}.pcx", Link("hero.pcx"))

    def rename_in_the_model(self, old, new):
        for table in self.files, self.tampered:
            for name in [name for name in table if name.startswith(old + "/")]:
                table[new + name[len(old):]] = table.pop(name)

    def move_a_folder_behind_a_link(self):
        name = self.random.choice(["art", "golden"] + ([] if self.out else ["build"]))
        old, new = f"{self.project}/{name}", self.new_name(name)
        links = [content for content in self.files.values() if isinstance(content, Link) and "logo" in content]
        if (self.top / old).is_dir() and not (self.top / old).is_symlink() and not links:
            os.rename(self.top / old, self.top / new)
            self.rename_in_the_model(old, new)
            self.own(name, Link(f"../{new}"))

    def link_out_of_the_goldens(self):
        folder = (self.top / self.place("golden/art")).parent
        if folder.name != "golden":
            self.own("golden/art", Link(os.path.relpath((self.top / self.place("art/hero.pcx")).parent, folder)))

    def move_the_project(self):
        new = self.new_name("assets")
        os.rename(self.top / self.project, self.top / new)
        self.rename_in_the_model(self.project, new)
        for name, content in self.files.items():
            if isinstance(content, Link) and self.project in content:
                self.files[name] = Link(content.replace(self.project, new))
                put(self.top / name, self.files[name])
        self.project = new

    def move_the_tree(self):
        self.top = self.top.rename(self.top.with_name(self.new_name("game")))

    def copy_the_tree(self):
        for top in self.originals:
            shutil.rmtree(top)
        self.originals = {self.top: files_in(self.top)}
        self.top = Path(shutil.copytree(self.top, self.top.with_name(self.new_name("game")), symlinks=True))

    def lose_an_output(self):
        if name := self.output():
            (self.top / name).unlink()

    def tamper_with_an_output(self):
        if name := self.output():
            self.tampered[name] = picture("png", 97)
            (self.top / name).write_bytes(self.tampered[name])

    def kill(self, *words):
        """Edits a source, and stops the run at about the moment when it is writing."""
        self.edit_with_the_old_date()
        lock = self.top / self.project / (self.out or "build") / ".scanloom-lock"
        with subprocess.Popen(self.command(self.top, *words), stdout=subprocess.DEVNULL,
                              stderr=subprocess.DEVNULL) as run:
            while run.poll() is None and not (lock.exists() and lock.stat().st_size):
                pass
            time.sleep(self.random.random() * 0.004)
            run.kill()
        self.add()

    def kill_a_build(self):
        self.kill("build")

    def goldens(self, top):
        folder = self.place("golden/x")[:-1]
        return {name: content for name, content in files_in(top).items()
                if name.startswith(folder) and "/.scanloom-tmp" not in name}

    def take_goldens(self):
        folder = self.place("golden/x")[:-1]
        self.files = {name: content for name, content in self.files.items()
                      if not name.startswith(folder) or isinstance(content, Link)} | self.goldens(self.top)

    def kill_an_update(self):
        self.kill("check", "--update")
        self.take_goldens()

    def update_the_goldens(self):
        clean = self.clean_copy()
        status = self.run(clean, "check", "--update").returncode
        assert self.run(self.top, "check", "--update").returncode == status
        if status == 0:
            assert self.goldens(self.top) == self.goldens(clean)
            self.take_goldens()

    def clean_copy(self):
        clean = Path("clean").absolute()
        shutil.rmtree(clean, ignore_errors=True)
        for name, content in self.files.items():
            put(clean / name, content)
        return clean

    def check(self):
        """Returns the status."""
        clean = self.clean_copy()
        expected, done = self.run(clean, "build"), self.run(self.top, "build")
        assert done.returncode == expected.returncode and done.returncode in (0, 3), done.stderr + expected.stderr
        found = files_in(self.top)
        assert {name: found.get(name) for name in self.files} == self.files, "a source or a golden was harmed"
        assert all(files_in(top) == files for top, files in self.originals.items()), "the original was harmed"
        assert not [name for name in found if "/.scanloom-tmp" in name]
        if done.returncode == 0:
            wanted = files_in(clean)
            # A stale output that was edited, or that lies among the inputs, is left with a warning.
            for name in set(found) - set(wanted):
                assert found.pop(name) == self.tampered.get(name) or "among the inputs" in done.stderr, name
                assert Path(name).name in done.stderr or name in self.tampered, name
                (self.top / name).unlink()
            assert found == wanted
            self.tampered = {}
            # Outputs that were read as soon as written get no stamp until the next build.
            if self.random.random() < 0.5:
                assert self.run(self.top, "build").returncode == 0 and files_in(self.top) == wanted
        return done.returncode


WEIGHTS = {
    Game.add: 5, Game.edit_with_the_old_date: 3, Game.rename: 3, Game.delete: 3, Game.break_a_source: 2,
    Game.slip_in_the_project: 2, Game.link_an_output_to_a_source: 1, Game.mend: 12, Game.change_an_option: 6,
    Game.remove_or_restore_a_step: 3, Game.reverse_the_steps: 1, Game.adopt_an_output: 1, Game.link_a_source: 1,
    Game.move_a_folder_behind_a_link: 1, Game.link_out_of_the_goldens: 1, Game.move_the_project: 2,
    Game.move_the_tree: 1, Game.copy_the_tree: 2, Game.lose_an_output: 2, Game.tamper_with_an_output: 2,
    Game.kill_a_build: 3, Game.kill_an_update: 2, Game.update_the_goldens: 3}


@pytest.mark.parametrize("seed", range(FIRST_SEED, FIRST_SEED + HISTORIES))
def test_a_build_equals_a_clean_build(seed):
    game = Game(seed)
    statuses = {game.check()}
    for _ in range(MOVES_A_HISTORY):
        # Two changes at once find what a build between them would have mended.
        for change in game.random.choices(list(WEIGHTS), list(WEIGHTS.values()), k=game.random.choice([1, 1, 2])):
            print(change.__name__)
            change(game)
            game.save()
        statuses.add(game.check())
    assert statuses == {0, 3}
