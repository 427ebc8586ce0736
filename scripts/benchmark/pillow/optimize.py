"""Saves each picture of art/ again in theirs/, as small as Pillow makes it."""
import os

from PIL import Image

for name in os.listdir("art"):
    with Image.open(f"art/{name}") as picture:
        picture.save(f"theirs/{name}", optimize=True)
