"""The programs that are timed: where each one is, and its version."""
import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import PIL

ROOT = Path(__file__).resolve().parents[2]


@dataclass(frozen=True)
class Program:
    name: str
    executable: str
    version_arguments: tuple[str, ...] = ("--version",)
    known_version: str = ""

    @property
    def installed(self) -> bool:
        return shutil.which(self.executable) is not None

    def version(self) -> str:
        if not self.installed:
            return "missing"
        if self.known_version:
            return self.known_version
        done = subprocess.run([self.executable, *self.version_arguments], capture_output=True, text=True)
        number = re.search(r"\d+(\.\d+)+", done.stdout + done.stderr)
        return number[0] if number else "unknown"


def native_odiff() -> str:
    """The binary itself, since the command that npm installs would add Node's start-up."""
    return str(next(ROOT.glob("build/peers/node_modules/@odiff/*/odiff"), "odiff"))


def pillow_script(name: str) -> str:
    return str(Path(__file__).parent / "pillow" / f"{name}.py")


SCANLOOM = Program("Scanloom", str(Path(os.environ.get("SCANLOOM", ROOT / "build/bin/scanloom")).absolute()))
FFMPEG = Program("ffmpeg", "ffmpeg", ("-version",))
GRAPHICSMAGICK = Program("GraphicsMagick", "gm", ("version",))
NINJA = Program("Ninja", "ninja")
ODIFF = Program("odiff", native_odiff())
OPTIPNG = Program("optipng", "optipng")
PILLOW = Program("Pillow", sys.executable, known_version=PIL.__version__)
PILLOW_AND_NUMPY = Program("Pillow and numpy", sys.executable, known_version=f"{PIL.__version__} and {np.__version__}")
PNGQUANT = Program("pngquant", "pngquant")
RGBGFX = Program("rgbgfx", "rgbgfx")
TMXRASTERIZER = Program("tmxrasterizer", "tmxrasterizer")
