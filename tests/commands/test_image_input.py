"""Reading images: the stored examples, what Pillow writes, variants built by hand, and what is refused."""
from pathlib import Path
from struct import pack

import numpy as np
import pytest
from PIL import Image, ImageOps

from image_files import bmp, dds, pcx, png, png_chunk, psd, raw, tga
from support import ROOT, colors_of, indices_of, noise, refusal, scanloom, write, write_image

# Each stored example shows this picture, in the way that its name starts with. The fuzzer's have no extension.
INDICES = np.array([[0, 1, 2, 3, 3], [1, 1, 1, 1, 2], [3, 2, 0, 0, 1]])
COLORS = np.array([[0, 0, 0, 255], [255, 0, 0, 255], [0, 255, 255, 255], [255, 255, 255, 255]])
PALETTES = {"indexed": COLORS, "color": COLORS, "cutout": np.array([[0, 0, 0, 0], *COLORS[1:]]),
            "grey": np.array([[level, level, level, 255] for level in (0, 85, 170, 255)])}
EXAMPLES = sorted(path for folder in ("png", "bitmaps", "gif", "jpeg", "dds", "aseprite")
                  for path in (ROOT / "tests/fixtures" / folder).iterdir() if path.suffix)
UNEXPLAINED_CHANNEL = ROOT / "tests/fixtures/bitmaps/cutout-runs.psd"


def decoded(path, *flags):
    scanloom("convert", path, "-o", "decoded.png", "--frame", 0, "--strict", *flags)
    return colors_of("decoded.png").astype(int)


@pytest.mark.parametrize("path", [path for path in EXAMPLES if path != UNEXPLAINED_CHANNEL], ids=lambda path: path.name)
def test_stored_examples(path):
    look = path.name.split("-")[0]
    flags = ["--source-palette", write("p.hex", "000000\nff0000\n00ffff\nffffff\n")] if path.suffix == ".spr" else []
    tolerance = 3 if path.suffix == ".jpg" else 1 if "bc7" in path.name else 0
    assert np.abs(decoded(path, *flags) - PALETTES[look][INDICES]).max() <= tolerance
    if look == "indexed":
        assert (indices_of("decoded.png") == INDICES).all()


@pytest.mark.parametrize("extension, modes", [
    ("png", "1 L LA P RGB RGBA"), ("pcx", "1 L P RGB"), ("bmp", "1 L P RGB"), ("tga", "L LA P RGB RGBA"),
    ("gif", "L P"), ("ppm", "1 L RGB"), ("dds", "RGB RGBA")])
def test_what_pillow_writes(extension, modes):
    for mode in modes.split():
        source = Image.fromarray(noise(131, 37, 4 if "A" in mode else 3))
        source.convert(mode).save(f"in.{extension}")
        assert (decoded(f"in.{extension}") == colors_of(f"in.{extension}")).all(), mode


@pytest.mark.parametrize("color_type, channels", [(0, 1), (4, 2), (2, 3), (6, 4)])
def test_every_png_filter_across_bands(color_type, channels):
    rows = noise(150, 1 + 23 * channels)
    rows[:, 0] %= 5
    write("in.png", png((23, 150), 8, color_type, raw(rows)))
    assert (decoded("in.png") == colors_of("in.png")).all()


@pytest.mark.parametrize("orientation", range(1, 9))
def test_jpeg_orientation(orientation):
    exif = Image.Exif()
    exif[0x112] = orientation
    write_image("in.jpg", noise(20, 33, 3), exif=exif.tobytes(), subsampling=0)
    upright = np.array(ImageOps.exif_transpose(Image.open("in.jpg")).convert("RGBA"))
    assert np.abs(decoded("in.jpg") - upright).max() <= 3


@pytest.mark.parametrize("encoding", [{"code": b"DXT1"}, {"code": b"DXT3"}, {"code": b"DXT5"}, {"code": b"ATI1"},
                                      {"code": b"ATI2"}, {"dxgi": 98}], ids=str)
def test_random_texture_blocks(encoding):
    blocks = noise(64 * 64, 16)
    if "dxgi" in encoding:
        # The lowest set bit is a BC7 block's mode.
        blocks[:, 0] = (blocks[:, 0] | 1) << np.arange(len(blocks)) % 8 & 255
    write("in.dds", dds((254, 255), raw(blocks), **encoding))
    assert (decoded("in.dds") == colors_of("in.dds")).all()


def test_signed_textures_are_centred_on_128():
    write("in.dds", dds((2, 1), pack("<2bH4x2b6x", 127, -127, 0o110, -1, -1), b"BC5S"))
    assert decoded("in.dds").tolist() == [[[255, 127, 128, 255], [1, 127, 128, 255]]]


PCX_PALETTE = bytes(range(1, 256, 2)) * 6
PCX_ROWS = raw([5, 5, 5, 9, 5, 5, 7, 9])


@pytest.mark.parametrize("body, options, warning", [
    (PCX_ROWS + b"\x0c" + PCX_PALETTE, {"info": 2}, ""),
    (raw([0xC0, 1, 0xC6, 5, 7, 0, 0x0C]) + PCX_PALETTE, {"encoding": 1}, ""),
    (PCX_ROWS + bytes(7) + b"\x0c" + PCX_PALETTE, {}, ""),
    (PCX_ROWS + b"\x0c" + PCX_PALETTE + b"\x1a" * 16, {}, ""),
    (PCX_ROWS + PCX_PALETTE, {}, "marker is missing")], ids=["grey flag", "runs", "gap", "tail", "no marker"])
def test_pcx_as_editors_write_it(body, options, warning):
    messages = scanloom("convert", write("in.pcx", pcx((3, 2), 8, 1, 4, body, **options)), "-o", "out.png").stderr
    assert warning in messages and bool(warning) == bool(messages)
    assert indices_of("out.png").tolist() == [[5, 5, 5], [5, 5, 7]]
    assert bytes(Image.open("out.png").getpalette()) == PCX_PALETTE


@pytest.mark.parametrize("share_of_runs", [0, 0.03, 0.5, 1])
def test_pcx_runs_of_any_length_at_any_place(share_of_runs):
    chance, body, pixels = np.random.default_rng(5), bytearray(), []
    while len(pixels) < 150 * 100:
        if chance.random() < share_of_runs:
            # A run's value may look like a count.
            length, value = chance.choice([0, 1, 1, 2, 31, 32, 33, 63]), chance.integers(128, 256)
            body += raw([0xC0 + length, value])
            pixels += [value] * length
        else:
            pixels.append(chance.integers(0xC0))
            body.append(pixels[-1])
    whole = pcx((150, 100), 8, 1, 150, bytes(body) + b"\x0c" + PCX_PALETTE, encoding=1)
    assert scanloom("convert", write("in.pcx", whole), "-o", "out.png").stderr == ""
    assert indices_of("out.png").ravel().tolist() == pixels[:150 * 100]
    assert "truncated" in refusal("convert", write("cut.pcx", whole[:127 + len(body)]), "-o", "out.png")


def test_a_2_bit_pcx_of_two_colours_is_not_cga():
    write("in.pcx", pcx((2, 1), 2, 1, 2, b"\x10\0", raw([255, 255, 255, 255, 0, 0])))
    assert decoded("in.pcx").tolist() == [[[255, 255, 255, 255], [255, 0, 0, 255]]]


@pytest.mark.parametrize("meaning, stored, alpha", [(None, 0, 255), (None, 9, 9), (0, 9, 9), (2, 9, 255), (3, 0, 0)])
def test_the_spare_byte_of_a_tga_pixel(meaning, stored, alpha):
    ending = b"" if meaning is None else pack("<494xB2I", meaning, 22, 0) + b"TRUEVISION-XFILE.\0"
    assert decoded(write("in.tga", tga((1, 1), 2, 32, raw([1, 2, 3, stored])) + ending))[0, 0, 3] == alpha


def test_the_content_decides_the_format():
    write_image("really-a-bmp.png", noise(4, 5, 3), format="bmp")
    assert (decoded("really-a-bmp.png")[..., :3] == noise(4, 5, 3)).all()


def jpeg_with(old, new):
    return (ROOT / "tests/fixtures/jpeg/color-baseline.jpg").read_bytes().replace(old, new, 1)


GREY_PNG = png((1, 1), 8, 0, b"\0\7")
REFUSED = {
    "BC6H": dds((4, 4), bytes(16), dxgi=95),
    "DXGI format 2 ": dds((4, 4), bytes(256), dxgi=2),
    "ETC1": dds((4, 4), bytes(8), b"ETC1"),
    "wraps a JPEG": bmp((1, 1), 0, bytes(9), compression=4),
    "64 bits a pixel": bmp((1, 1), 64, bytes(8)),
    "mask 0x505": bmp((1, 1), 16, bytes(4), pack("<3I", 0x505, 0xF0, 0xF000), 3),
    "pixel 1,0: index 2 is past the end": bmp((2, 1), 8, raw([0, 2, 0, 0]), bytes(8)),
    "CMYK": psd(np.zeros((4, 1, 1)), 4),
    "32 bits a channel": psd(np.zeros((3, 1, 4)), 3, depth=32),
    "arithmetic-coded": jpeg_with(b"\xff\xc0", b"\xff\xc9"),
    "12-bit JPEG": jpeg_with(b"\xff\xc0\0\x11\x08", b"\xff\xc0\0\x11\x0c"),
    "a marker is damaged": (ROOT / "tests/fixtures/jpeg/crash-table-behind-a-marker-of-0").read_bytes(),
    "interleaved": tga((1, 1), 3, 8, b"\0", flags=64),
    "2 planes of 8 bits": pcx((2, 1), 8, 2, 2, bytes(4)),
    "byte 66: 2 bytes per line": pcx((3, 1), 8, 1, 2, bytes(800)),
    "CRC is wrong": GREY_PNG[:43] + b"?" + GREY_PNG[44:],
    "copied or committed as text": GREY_PNG.replace(b"\r\n", b"\n"),
    "unknown filter 5": png((1, 1), 8, 0, b"\5\7"),
    "no palette": png((1, 1), 8, 3, b"\0\0"),
    "promises 16000x16000": png((16000, 16000), 8, 2, bytes(99)),
    "promises 9000x9000": tga((9000, 9000), 10, 24, bytes(99)),
    "over the limit": bmp((60000, 60000), 8, b"\0\1", bytes(4), 1),
    "number from 0 to 3": b"P2 1 1 3 4\n",
    "WebP": b"RIFF\0\0\0\0WEBPVP8 ",
    "git lfs pull": b"version https://git-lfs.github.com/spec/v1\n",
    "empty": b"",
}


@pytest.mark.parametrize("cause", REFUSED)
def test_what_cannot_be_read_is_named(cause):
    name = "bad.tga" if cause in ("interleaved", "promises 9000x9000") else "bad.png"
    message = refusal("convert", write(name, REFUSED[cause]), "-o", "out.png")
    assert f"{name}: " in message and cause in message


def test_every_example_cut_short_is_an_error():
    for path in EXAMPLES:
        content = path.read_bytes()
        # A TGA's footer is optional, and so are the end marks of a BMP's runs.
        write(f"cut/{path.name}", content[:-28 if content.endswith(b"XFILE.\0") else -7])
    messages = refusal("info", "cut").splitlines()
    assert sorted(line.split(": ")[2] for line in messages) == sorted(f"cut/{path.name}" for path in EXAMPLES)


@pytest.mark.parametrize("content, warning", [
    (png((1, 1), 8, 0, b"\0\7", png_chunk(b"acTL", pack(">2I", 2, 0))), "animated PNG"),
    (dds((4, 4), bytes(48), b"DXT1", caps=0xFE00), "first surface"),
    (pcx((4, 1), 2, 1, 2, b"\x1b\0", b"\x10\0\0\x40"), "CGA")], ids=["apng", "cube", "cga"])
def test_what_is_read_in_part_is_a_warning(content, warning):
    assert warning in scanloom("convert", write("in.png", content), "-o", "out.png").stderr


def test_gif_frames_keep_their_order_and_timing():
    frames = [Image.fromarray(noise(9, 7, seed=seed) % 16).convert("P") for seed in range(3)]
    frames[0].save("in.gif", save_all=True, append_images=frames[1:], duration=[50, 120, 30], optimize=False)
    scanloom("convert", "in.gif", "--to", "png", "-o", "out")
    scanloom("convert", "in.gif", "-o", "out.gif")
    again = Image.open("out.gif")
    for number, duration in enumerate([50, 120, 30]):
        again.seek(number)
        assert again.info["duration"] == duration
        assert (np.array(again.convert("L")) == np.array(frames[number])).all()
        assert (indices_of(f"out/in{number + 1}.png") == np.array(frames[number])).all()


def psd_resource(number, data):
    return pack(">4sH2xI", b"8BIM", number, len(data)) + data


@pytest.mark.parametrize("parts, alpha", [
    ({"layers": pack(">Ih", 2, -1)}, 0), ({"layers": bytes(8) + b"8BIMMtrn" + bytes(4)}, 0),
    ({"resources": psd_resource(1053, pack(">I", 0))}, 0), ({"layers": pack(">Ih", 2, 1)}, 255),
    ({"resources": psd_resource(1006, b"\x07Alpha 1")}, 255), ({"resources": psd_resource(1053, pack(">I", 3))}, 255)])
def test_the_fourth_channel_of_a_psd_is_transparency_only_when_it_says_so(parts, alpha):
    write("in.psd", psd([[[9, 255]], [[8, 255]], [[7, 255]], [[255, 0]]], 3, runs=True, **parts))
    assert decoded("in.psd")[0].tolist() == [[9, 8, 7, 255], [alpha] * 4]


def test_a_psd_channel_that_nothing_explains_is_left_out_with_a_warning():
    assert "saved selection" in scanloom("convert", UNEXPLAINED_CHANNEL, "-o", "out.png").stderr
    assert (colors_of("out.png") == COLORS[INDICES]).all()


@pytest.mark.parametrize("flags, masks", [(0x20040, (255, 0, 0, 0)), (0x20040, (255, 255, 255, 0)),
                                          (0x40, (255, 0, 0, 0)), (0x20000, (255, 0, 0, 0))])
def test_grey_dds_however_it_is_marked(flags, masks):
    write("in.dds", dds((1, 1), b"d", flags=flags, bits=8, masks=masks))
    assert decoded("in.dds").tolist() == [[[100, 100, 100, 255]]]


@pytest.mark.parametrize("encoding, channels", [
    ({"flags": 0x20000, "bits": 16, "masks": (0xFFFF, 0, 0, 0)}, 1), ({"dxgi": 56}, 1), ({"dxgi": 11}, 4),
    ({"flags": 0x40, "bits": 16, "masks": (0xFFFF, 0, 0, 0)}, 1), ({"code": pack("<I", 36)}, 4)], ids=str)
def test_a_dds_keeps_its_16_bits(encoding, channels):
    heights = np.arange(1000, 1016, dtype="<u2")
    write("in.dds", dds((4, 4), heights.repeat(channels).tobytes(), **encoding))
    scanloom("heightmap", "in.dds", "-o", "out", "--export", "r16")
    assert Path("out/in.r16").read_bytes() == heights.tobytes()


def gif_of(count=3, **options):
    frames = [Image.fromarray(noise(4, 4, seed=seed)) for seed in range(count)]
    frames[0].save("in.gif", save_all=True, append_images=frames[1:], duration=100, **options)
    return Path("in.gif").read_bytes()


@pytest.mark.parametrize("command", ["convert", "render"])
@pytest.mark.parametrize("loop", [{}, {"loop": 0}, {"loop": 1}, {"loop": 300}])
def test_a_gif_keeps_its_loop_count(command, loop):
    gif_of(**loop)
    scanloom(command, "in.gif", "-o", "out.gif")
    assert Image.open("out.gif").info.get("loop") == loop.get("loop")


def test_another_loop_count_is_a_difference():
    write("once.gif", gif_of())
    gif_of(loop=0)
    assert "it played 1 time and plays for ever" in refusal("diff", "once.gif", "in.gif", status=1)


def test_gifs_that_browsers_forgive():
    whole = gif_of()
    write("zeros.gif", whole[:-1].replace(b"\0\x21\xf9", b"\0\0\x21\xf9") + b"\0\0;")
    scanloom("diff", "in.gif", "zeros.gif", "--strict")
    assert "3 frames with no trailer" in scanloom("diff", "in.gif", write("open.gif", whole[:-1])).stderr
    assert "truncated" in refusal("info", write("cut.gif", whole[:whole.rindex(b"\x21\xf9") + 8]))


def test_one_frame_of_a_gif_that_is_too_long_as_a_whole():
    whole = gif_of(70)
    write("long.gif", whole[:6] + pack("<2H", 2000, 2000) + whole[10:])
    assert "limit" in refusal("convert", "long.gif", "--to", "png", "-o", "all")
    for command, frame in ("convert", 0), ("convert", 69), ("render", 1):
        scanloom(command, "long.gif", "--frame", frame, "-o", "one.png")
        assert (np.array(Image.open("one.png").crop((0, 0, 4, 4)).convert("L")) == noise(4, 4, seed=frame)).all()
