"""diff: verdicts, tolerances, folders, --update, JUnit and the difference picture."""
import struct
import zlib
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from support import colors_of, needs_posix, noise, refusal, result_of, scanloom, solid, tree, write, write_image

GREY = solid(4, 3, (128, 128, 128, 255))
TWIN_ENTRIES = [(0, 0, 0), (9, 9, 9), (9, 9, 9)]


def compared(expected, actual, *flags, status=1):
    [result] = result_of("diff", expected, actual, *flags, status=status)["results"]
    return result


def statuses(*arguments, status=1):
    return {result["name"]: result["status"] for result in result_of("diff", *arguments, status=status)["results"]}


def with_pixel(pixels, x, y, color):
    changed = np.array(pixels)
    changed[y, x] = color
    return changed


def write_grey16(path, rows):
    Image.fromarray(np.array(rows, dtype=np.uint16)).save(path)
    return path


def write_animation(path, colors, duration=100):
    frames = [Image.fromarray(with_pixel(solid(4, 3, (0, 0, 9 * n)), 1, 2, color)) for n, color in enumerate(colors)]
    frames[0].save(path, save_all=True, append_images=frames[1:], duration=duration)
    return path


@pytest.mark.parametrize("before, after, pixels, box", [
    (GREY, with_pixel(GREY, 2, 1, (128, 129, 128, 255)), 1, [2, 1, 1, 1]),
    (GREY, with_pixel(GREY, 3, 2, (128, 128, 128, 254)), 1, [3, 2, 1, 1]),
    (solid(2, 2, (0, 0, 0, 255)), solid(2, 2, (0, 0, 0, 0)), 4, [0, 0, 2, 2]),
    (solid(2, 2, (1, 0, 0, 1)), solid(2, 2, (0, 0, 0, 1)), 4, [0, 0, 2, 2]),
    (GREY, solid(5, 3, (128, 128, 128, 255)), 3, [4, 0, 1, 3]),
    (solid(1, 130, (1, 2, 3)), solid(2, 1, (1, 2, 3)), 130, [0, 0, 2, 130]),
    (solid(2, 2, (9, 9, 9, 0)), solid(2, 2, (0, 0, 0, 0)), 0, [0, 0, 0, 0]),
    (GREY, GREY[..., :3], 0, [0, 0, 0, 0]),
    (GREY, GREY[..., 0], 0, [0, 0, 0, 0]),
])
def test_every_channel_counts_but_the_colour_under_alpha_0(before, after, pixels, box):
    result = compared(write_image("a.png", before), write_image("b.png", after), status=int(pixels > 0))
    assert (result["status"], result["pixels"], result["box"]) == ("changed" if pixels else "same", pixels, box)


@pytest.mark.parametrize("jobs", [1, 3])
@pytest.mark.parametrize("tolerance", [0, 100])
def test_counts_agree_with_numpy_across_bands(jobs, tolerance):
    before = noise(200, 77, 3)
    after = np.where(noise(200, 77, 1, seed=2) < 3, noise(200, 77, 3, seed=3), before)
    differs = (np.abs(before.astype(int) - after) > tolerance).any(-1)
    differs[60:140, :30] = differs[:2] = False
    ys, xs = np.nonzero(differs)
    result = compared(write_image("a.png", before), write_image("b.bmp", after), "--tolerance", tolerance, "-j", jobs,
                      "--ignore=-5,60,35,80", "--ignore", "0,0,999,2", "-o", "d.png")
    assert (result["pixels"], result["first"]) == (len(xs), [xs[0], ys[0]])
    assert result["box"] == [xs.min(), ys.min(), np.ptp(xs) + 1, np.ptp(ys) + 1]
    assert np.array_equal((colors_of("d.png") == (255, 0, 64, 255)).all(-1), differs)


def test_tolerances_forgive_pixels_and_never_a_size():
    write_image("a.png", GREY)
    write_image("b.png", with_pixel(with_pixel(GREY, 0, 0, (131, 128, 128, 255)), 1, 1, (128, 128, 126, 255)))
    assert compared("a.png", "b.png")["findings"] == ["2 pixels differ within 2x2 at (0,0), by up to 3 levels"]
    assert compared("a.png", "b.png", "--tolerance", 2)["pixels"] == 1
    assert compared("a.png", "b.png", "--tolerance", 3, status=0)["pixels"] == 0
    assert compared("a.png", "b.png", "--max-pixels", 1)["status"] == "changed"
    assert compared("a.png", "b.png", "--max-pixels", 2, status=0)["pixels"] == 2
    result = compared("a.png", write_image("c.png", GREY[:2]), "--max-pixels", 99, "--ignore", "0,0,9,9")
    assert result["findings"] == ["the size was 4x3 and is 4x2"]


def test_16_bit_samples_count_in_full():
    write_grey16("a.png", [[0x1212, 0x8080]])
    assert compared("a.png", write_grey16("b.png", [[0x1212, 0x8081]]))["box"] == [1, 0, 1, 1]
    compared("a.png", "b.png", "--tolerance", 1, status=0)
    compared("a.png", write_image("c.png", [[0x12, 0x80]]), status=0)
    compared("b.png", "c.png")


def test_indices_are_data():
    write_image("a.png", [[0, 1]], TWIN_ENTRIES)
    write_image("b.png", [[0, 2]], TWIN_ENTRIES)
    assert "only the index changed in 1 pixel" in compared("a.png", "b.png", "--tolerance", 255)["findings"][1]
    compared("a.png", "b.png", "--colors-only", status=0)
    compared("b.png", write_image("rgb.png", [[(0, 0, 0), (9, 9, 9)]]), status=0)
    recolored = write_image("c.png", [[0, 1]], [(0, 0, 0), (9, 9, 8)])
    assert compared("a.png", recolored)["findings"][1] == "the palette changed under 1 pixel"


def test_every_frame_of_an_animation_counts():
    red, green = (255, 0, 0), (0, 255, 0)
    write_animation("a.gif", [red] * 3)
    result = compared("a.gif", write_animation("b.gif", [red, red, green]), "--colors-only", "-o", "d.png")
    assert (result["pixels"], result["frames"]) == (1, [2])
    assert tuple(colors_of("d.png")[2, 1]) == (255, 0, 64, 255)
    assert compared("a.gif", write_animation("c.gif", [red] * 2))["findings"][0] == "it had 3 frames and has 2"
    slower = compared("a.gif", write_animation("e.gif", [red] * 3, [100, 250, 100]))
    assert slower["findings"] == ["the timing differs in frame 1: frame 1 lasted 100 ms and lasts 250 ms"]


def test_sprites_compare_by_index_and_need_no_palette():
    write("a.spr", bytes([2, 1, 0, 1])), write("b.spr", bytes([2, 1, 0, 2]))
    assert compared("a.spr", "b.spr", "-o", "d.png", "--report", "r.html")["findings"] == ["1 pixel differs at (1,0)"]
    assert "needs a palette" in refusal("diff", "a.spr", "b.spr", "--colors-only")
    write("game.pal", bytes(sum(TWIN_ENTRIES, ())).ljust(768, b"\0"))
    compared("a.spr", "b.spr", "--colors-only", "--palette", "game.pal", status=0)
    picture = write_image("a.png", [[(0, 0, 0, 0), (9, 9, 9, 255)]])
    compared("a.spr", picture, "--palette", "game.pal", "--pal-bits", 8, status=0)


def test_equal_sprites_differ_in_colour_when_their_palettes_do():
    for side, level in (("a", 1), ("b", 2)):
        write(f"{side}.spr", bytes([1, 1, 1])), write(f"{side}.pal", bytes([level] * 768))
    compared("a.spr", "b.spr", status=0)
    compared("a.spr", "b.spr", "--colors-only")


def test_palettes_compare_by_entry_in_any_format():
    write("a.hex", "000000\nff0000\n00ff00\n")
    compared("a.hex", write("a.gpl", "GIMP Palette\n0 0 0\n255 0 0\n0 255 0\n"), status=0)
    assert compared("a.hex", write("b.hex", "000000\nff0000\n00fe00\n"))["findings"] == \
        ["entry 2 was #00ff00 and is #00fe00"]
    assert compared("a.hex", write("c.hex", "000000\nff0000\n"))["findings"] == ["the number of entries was 3 and is 2"]
    assert compared("a.hex", write("d.hex", "ffffff\n000000\nff0000\n00ff00\n"))["findings"] == \
        ["the number of entries was 3 and is 4", "3 entries differ: entry 0 was #000000 and is #ffffff"]
    # The same bytes are 6-bit values in one format and 8-bit values in the other.
    assert compared(write("a.pal", bytes([63] * 768)), write("a.act", bytes([63] * 768)))["pixels"] == 256


def test_the_difference_picture_tells_the_kinds_of_change_apart():
    write_image("a.png", [[0, 1, 1], [0, 0, 0]], TWIN_ENTRIES)
    write_image("b.png", [[1, 2], [0, 0], [0, 0]], TWIN_ENTRIES)
    scanloom("diff", "a.png", "b.png", "-o", "d.png", status=1)
    picture = colors_of("d.png")[..., :3].tolist()
    assert picture[0] == [[255, 0, 64], [160, 32, 255], [255, 150, 0]]
    assert (picture[1][0], picture[2][0], picture[2][2]) == ([165] * 3, [0, 170, 70], [255] * 3)


@pytest.fixture
def folders():
    for name in ("same.png", "sub/changed.png", "old.png"):
        write_image(f"golden/{name}", GREY)
    write_image("actual/same.png", GREY, compress_level=0)
    write_image("actual/sub/changed.png", with_pixel(GREY, 1, 1, (0, 0, 0, 255)))
    write_image("actual/new.PCX", GREY[..., :3])
    write("golden/README.md", "mine"), write("golden/.hidden.png", "mine"), write("actual/notes.txt", "skipped")


def test_folders_pair_files_by_their_paths(folders):
    done = scanloom("diff", "golden", "actual", "-o", "out", status=1)
    assert done.stdout == "1 changed, 1 new, 1 missing, 1 same; --update accepts the differences\n"
    assert "actual/sub/changed.png: changed: 1 pixel differs at (1,1)" in done.stderr
    assert list(tree("out")) == ["sub/changed.png"]
    assert list(statuses("golden", "actual").items()) == [
        ("new.PCX", "new"), ("old.png", "missing"), ("same.png", "same"), ("sub/changed.png", "changed")]
    assert set(statuses("absent", "actual").values()) == {"new"}


def test_a_folder_inside_another_is_not_part_of_it():
    write_image("shots/a.png", GREY), write_image("shots/golden/a.png", GREY[:2])
    for _ in range(2):
        assert statuses("shots/golden", "shots", "-o", "shots/differences") == {"a.png": "changed"}


def test_update_accepts_and_leaves_other_files_alone(folders):
    before = tree("golden", hidden=True)
    assert scanloom("diff", "golden", "actual", "--update").stdout.splitlines() == [
        "added golden/new.PCX", "deleted golden/old.png", "updated golden/sub/changed.png",
        "1 changed, 1 new, 1 missing, 1 same; the goldens now match"]
    kept = {name: before[name] for name in ("README.md", ".hidden.png", "same.png")}
    accepted = {name: tree("actual")[name] for name in ("new.PCX", "sub/changed.png")}
    assert tree("golden", hidden=True) == {**kept, **accepted}
    assert scanloom("diff", "golden", "actual").stdout == "3 same\n"


def test_update_makes_a_first_golden_and_replaces_a_damaged_one():
    write_image("a.png", GREY)
    scanloom("diff", "golden/a.png", "a.png", "--update")
    write("golden/a.png", tree("golden")["a.png"][:40])
    assert "golden/a.png" in refusal("diff", "golden/a.png", "a.png")
    scanloom("diff", "golden/a.png", "a.png", "--update", "--report", "r.html", "-o", "d.png")
    assert tree("golden")["a.png"] == tree(".")["a.png"]


@pytest.mark.parametrize("name, content", [("notes.txt", "x"), ("game.hex", "000000\n"), ("cut.png", "\x89PNG")])
def test_a_run_that_made_no_picture_deletes_no_golden(folders, name, content):
    before = tree("golden")
    write(f"failed/{name}", content)
    assert "failed" in refusal("diff", "golden", "failed", "--update")
    assert tree("golden") == before


def test_damaged_pixels_never_become_a_golden():
    png = bytearray(open(write_image("a.png", noise(20, 20, 3)), "rb").read())
    png[-30] ^= 1
    png[-16:-12] = struct.pack(">I", zlib.crc32(png[png.index(b"IDAT"):-16]))
    write("b.png", bytes(png))
    assert "b.png: the compressed pixels are damaged" in refusal("diff", "new.png", "b.png", "--update")
    assert "new.png" not in tree(".")


def test_a_bad_file_is_reported_among_the_others(folders):
    for side in ("golden", "actual"):
        write(f"{side}/pointer.png", "two copies of a file that is no image")
    found = statuses("golden", "actual", "--junit", "r.xml", status=3)
    assert (found["pointer.png"], found["sub/changed.png"]) == ("error", "changed")
    suite = ElementTree.parse("r.xml").find("testsuite")
    assert [suite.get(key) for key in ("tests", "failures", "errors")] == ["5", "3", "1"]
    assert "pointer.png" in suite.find("testcase[@name='pointer.png']/error").text


@needs_posix
def test_junit_keeps_names_as_text_and_passes_after_update():
    write_image("actual/<a b='é'>&\"\x01\udcff.png", GREY)
    scanloom("diff", "golden", "actual", "--junit", "r.xml", status=1)
    case = ElementTree.parse("r.xml").find(".//testcase")
    assert (case.get("name"), case.find("failure").get("type")) == ("<a b='é'>&\"\ufffd\ufffd.png", "new")
    scanloom("diff", "golden", "actual", "--junit", "r.xml", "--update")
    assert ElementTree.parse("r.xml").getroot().get("failures") == "0"


def test_outputs_are_the_same_at_any_jobs(folders):
    write_image("golden/big.png", noise(300, 300, 3)), write_image("actual/big.png", noise(310, 290, 3, seed=2))
    for jobs in (1, 4):
        scanloom("diff", "golden", "actual", "-j", jobs, "-o", f"{jobs}/d", "--report", f"{jobs}/r.html",
                 "--junit", f"{jobs}/r.xml", status=1)
    assert tree("1") == tree("4") and len(tree("1")) == 4


@pytest.mark.parametrize("arguments, status, words", [
    ("golden nowhere", 3, "nowhere: there is no such file or folder"),
    ("golden actual/same.png", 2, "give two files or two folders"),
    ("golden actual -o d.png", 2, "give -o a folder"),
    ("golden/same.png actual/same.png -o d.bmp", 2, "end -o in .png"),
    ("golden/same.png actual/new.PCX --update", 2, "one extension"),
    ("golden/same.png actual/same.png -o actual/same.png", 3, "actual/same.png"),
    ("golden actual --tolerance 256", 2, "from 0 to 255"),
    ("absent text", 3, "no image or palette"),
])
def test_refusals(folders, arguments, status, words):
    write("text/a.txt", "x")
    before = tree(".")
    assert words in refusal("diff", *arguments.split(), status=status)
    assert tree(".") == before
