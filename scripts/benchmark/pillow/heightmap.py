"""Writes the heights of photo.png, and a preview that is named by its CRC, into theirs/."""
import struct
import zlib

import numpy as np
from PIL import Image

photo = Image.open("photo.png")
red, green, blue = (np.asarray(channel) for channel in photo.split())
heights = np.maximum(red, np.maximum(green, blue)).astype(np.uint16)
heights += np.minimum(red, np.minimum(green, blue))
Image.fromarray((heights // 2).astype(np.uint8)).save("theirs/heights.png", compress_level=1)

crc = zlib.crc32(photo.convert("RGBA").tobytes(), zlib.crc32(struct.pack("<II", *photo.size)))
photo.thumbnail((128, 128))
photo.save(f"theirs/{crc:08x}.png")
