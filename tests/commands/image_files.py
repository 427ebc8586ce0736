"""Builds image files byte by byte, from each format's layout, for the variants that Pillow does not write."""
import zlib
from struct import pack

import numpy as np


def raw(values):
    return np.array(values, dtype=np.uint8).tobytes()


def png_chunk(name, data=b""):
    return pack(">I", len(data)) + name + data + pack(">I", zlib.crc32(name + data))


def png(size, bits, color_type, rows, chunks=b"", interlace=0):
    """`rows` is the inflated stream, with each row's filter."""
    header = png_chunk(b"IHDR", pack(">2I5B", *size, bits, color_type, 0, 0, interlace))
    return b"\x89PNG\r\n\x1a\n" + header + chunks + png_chunk(b"IDAT", zlib.compress(rows)) + png_chunk(b"IEND")


def pcx(size, bits, planes, stride, body, palette=b"", encoding=0, origin=(0, 0), info=1):
    corner = (origin[0] + size[0] - 1, origin[1] + size[1] - 1)
    header = pack("<4B4H4x48sxBHH", 10, 5, encoding, bits, *origin, *corner, palette, planes, stride, info)
    return header.ljust(128, b"\0") + body


def bmp(size, bits, pixels, table=b"", compression=0, length=40):
    """`table` follows the first 40 bytes of the header: a palette, or masks."""
    fields = pack("<2i2HI20x", *size, 1, bits, compression) if length > 12 else pack("<4H", *size, 1, bits)
    header = pack("<I", length) + fields
    offset = 14 + len(header) + len(table)
    return b"BM" + pack("<I4xI", offset + len(pixels), offset) + header + table + pixels


def tga(size, image_type, bits, pixels, flags=32, color_map=b"", first=0):
    return pack("<3B2HB4x2H2B", 0, bool(color_map), image_type, first, len(color_map) // 3, 24 if color_map else 0,
                *size, bits, flags) + color_map + pixels


def dds(size, pixels, code=b"", flags=4, bits=0, masks=(0, 0, 0, 0), dxgi=None, caps=0):
    header = pack("<4s4I56x2I4s5I2I12x", b"DDS ", 124, 0x1007, size[1], size[0], 32, flags,
                  code if dxgi is None else b"DX10", bits, *masks, 0x1000, caps)
    return header + (b"" if dxgi is None else pack("<5I", dxgi, 3, 0, 1, 0)) + pixels


def psd(planes, mode, palette=b"", resources=b"", runs=False, depth=8, layers=b""):
    """`planes` is channels of rows of bytes."""
    channels, height, length = np.shape(planes)
    rows = [raw(row) for plane in planes for row in plane]
    packed = pack(">H", length + 1) * len(rows) + b"".join(raw([length - 1]) + row for row in rows)
    sections = b"".join(pack(">I", len(section)) + section for section in (palette, resources, layers))
    header = pack(">4sH6xH2I2H", b"8BPS", 1, channels, height, length * 8 // depth, depth, mode)
    return header + sections + pack(">H", runs) + (packed if runs else raw(planes))


def ase_chunk(kind, data):
    return pack("<IH", len(data) + 6, kind) + data


def ase_text(text):
    return pack("<H", len(text.encode())) + text.encode()


def ase_layer(name, flags=1, kind=0, level=0, blend=0, opacity=255):
    """Kind 1 is a group, and 2 a tilemap on tileset 0."""
    fields = pack("<3H4xHB3x", flags, kind, level, blend, opacity)
    return ase_chunk(0x2004, fields + ase_text(name) + bytes(4 if kind == 2 else 0))


def ase_cel(layer, pixels=None, at=(0, 0), opacity=255, z=0, link=None, cells=None, compressed=True):
    if link is not None:
        kind, content = 1, pack("<H", link)
    elif cells is not None:
        masks = pack("<3H4I10x", *np.shape(cells)[::-1], 32, 0x1FFFFFFF, 1 << 31, 1 << 30, 1 << 29)
        kind, content = 3, masks + zlib.compress(np.array(cells, dtype="<u4").tobytes())
    else:
        kind = 2 if compressed else 0
        content = pack("<2H", *np.shape(pixels)[1::-1]) + (zlib.compress(raw(pixels)) if compressed else raw(pixels))
    return ase_chunk(0x2005, pack("<H2hBHh5x", layer, *at, opacity, kind, z) + content)


def ase_palette(colors):
    entries = b"".join(pack("<2x4B", *color, 255) for color in colors)
    return ase_chunk(0x2019, pack("<3I8x", len(colors), 0, len(colors) - 1) + entries)


def ase_tileset(tiles):
    count, height, width = np.shape(tiles)[:3]
    data = zlib.compress(raw(tiles))
    return ase_chunk(0x2023, pack("<3I2H16x2xI", 0, 6, count, width, height, len(data)) + data)


def ase_tags(*tags):
    """Each is a name, the first and last frames, a direction, and perhaps a repeat count."""
    entries = b"".join(pack("<2HBH10x", *[*numbers, 0][:4]) + ase_text(name) for name, *numbers in tags)
    return ase_chunk(0x2018, pack("<H8x", len(tags)) + entries)


def ase_old_palette(colors):
    return ase_chunk(0x0004, pack("<H2B", 1, 0, len(colors)) + raw(colors))


def ase_slice(bounds, pivot=(), name="body", center=()):
    """`bounds` may be a dictionary of them by frame."""
    keys = bounds if isinstance(bounds, dict) else {0: bounds}
    entries = b"".join(np.array([frame, *rect, *center, *pivot], "<i4").tobytes() for frame, rect in keys.items())
    return ase_chunk(0x2022, pack("<2I4x", len(keys), bool(center) + 2 * bool(pivot)) + ase_text(name) + entries)


def aseprite(size, bits, *frames, transparent=0, duration=100, composed=True):
    """Each frame is a list of chunks, and lasts 10 ms longer than the one before."""
    body = b""
    for number, chunks in enumerate(frames):
        data = b"".join(chunks)
        lasts = duration + 10 * number
        body += pack("<I3H2xI", len(data) + 16, 0xF1FA, len(chunks), lasts, len(chunks)) + data
    header = pack("<I5HIH8xB", len(body) + 128, 0xA5E0, len(frames), *size, bits, 1 + 2 * composed, 100, transparent)
    return header.ljust(128, b"\0") + body
