"""Maps each art/NAME.png onto entries 1 to 255 of game.pal, as theirs/NAME.spr."""
import os

from PIL import Image

palette = Image.new("P", (1, 1))
with open("game.pal", "rb") as entries:
    palette.putpalette(entries.read()[3:])
one_up = bytes(range(1, 256)) + b"\xff"

for name in os.listdir("art"):
    with Image.open(f"art/{name}") as sprite, open(f"theirs/{name[:-4]}.spr", "wb") as file:
        mapped = sprite.convert("RGB").quantize(palette=palette, dither=Image.Dither.NONE)
        indices = Image.new("L", sprite.size)
        indices.paste(Image.frombytes("L", sprite.size, mapped.tobytes().translate(one_up)), mask=sprite)
        file.write(bytes(sprite.size) + indices.tobytes())
