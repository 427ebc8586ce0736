"""Writes theirs/NAME.spr for each art/NAME.pcx."""
import os

from PIL import Image

for name in os.listdir("art"):
    with Image.open(f"art/{name}") as sprite, open(f"theirs/{name[:-4]}.spr", "wb") as file:
        file.write(bytes(sprite.size) + sprite.tobytes())
