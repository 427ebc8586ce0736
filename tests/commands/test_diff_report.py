"""The HTML report of diff and check, used in headless Chromium as a person would use it."""
import shlex
import shutil

import numpy as np
import pytest
from PIL import Image

from browser import CHROMIUM, Browser
from support import WINDOWS, colors_of, needs_posix, noise, scanloom, solid, tree, write, write_image

PALETTE = [(16, 32, 48), (255, 0, 0), (0, 0, 255)]
SHOWN_NAMES = "[...document.querySelectorAll('.result:not([hidden]) .name')].map(name => name.textContent)"


@pytest.fixture(scope="module")
def chromium(tmp_path_factory):
    assert CHROMIUM, "chromium is not on PATH; `scripts/setup test` installs it"
    browser = Browser(tmp_path_factory.mktemp("profile"))
    yield browser
    browser.close()


@pytest.fixture
def page(chromium):
    """Fails a test whose page threw, logged a fault or asked for anything but itself."""
    yield chromium
    assert chromium.reported("Runtime.exceptionThrown", "Log.entryAdded") == []
    urls = [event["request"]["url"] for event in chromium.reported("Network.requestWillBeSent")]
    assert {url.rpartition("/")[2] for url in urls if not url.startswith("data:")} == {"report.html"}


def open_report(page, *flags, status=1):
    scanloom("diff", "golden", "actual", "--report", "report.html", *flags, status=status)
    page.open("report.html")


def probe(page, x, y, size, stage=".after .stage"):
    """What the page says with the pointer on a pixel of a picture of this size."""
    rect = page.rect(stage)
    page.point_at(rect["x"] + (x + .5) * rect["width"] / size[0], rect["y"] + (y + .5) * rect["height"] / size[1])
    page.wait_for("document.querySelector('#probe').textContent.startsWith('(')")
    return " ".join(page.value("document.querySelector('#probe').innerText").replace("#", " #").split())


def text_of(page, selector):
    return page.value(f"document.querySelector({selector!r}).textContent")


def on_screen(page, selector):
    rect = page.rect(selector)
    left, top = round(rect["left"]), round(rect["top"])
    return colors_of(page.screenshot("screen.png"))[top:top + round(rect["height"]), left:left + round(rect["width"])]


def test_pictures_are_enlarged_without_blur_and_the_pointer_reads_indices(page):
    indices = noise(8, 10) % 3
    indices[2, 3] = 1
    write_image("golden/a.png", indices, PALETTE)
    indices[2, 3] = 2
    write_image("actual/a.png", indices, PALETTE)
    open_report(page, "-o", "out")
    for side, path in (("before", "golden/a.png"), ("after", "actual/a.png")):
        shown = on_screen(page, f".{side} img")
        zoom = len(shown) // 8
        assert zoom >= 8 and np.array_equal(shown, colors_of(path).repeat(zoom, 0).repeat(zoom, 1))
    assert np.array_equal(on_screen(page, ".difference img")[zoom // 2::zoom, zoom // 2::zoom], colors_of("out/a.png"))
    assert probe(page, 3, 2, (10, 8)) == "(3,2) before #ff0000 index 1 after #0000ff index 2"
    page.type("+")
    assert page.rect(".after img")["width"] == 320 > 10 * zoom
    page.type("-----")
    assert page.rect(".after img")["width"] == 10


def test_the_pointer_reads_16_bit_and_translucent_pixels_exactly(page):
    ramp = np.add.outer(np.arange(40) * 300, np.arange(60) * 7).astype(np.uint16)
    write_image("actual/a.png", solid(50, 40, (200, 100, 7, 3)))
    Image.fromarray(ramp).save(write("golden/a.png", ""))
    open_report(page)
    assert probe(page, 9, 30, (60, 40)) == "(9,30) before #236723672367 after #c8640703"
    assert probe(page, 55, 0, (60, 40)) == "(55,0) before #018101810181 after none"


def test_swipe_and_blink_lay_after_over_before(page):
    write_image("golden/a.png", solid(10, 10, (255, 0, 0))), write_image("actual/a.png", solid(10, 10, (0, 0, 255)))
    open_report(page)
    page.click("[value=swipe]")
    assert page.rect(".before img") == page.rect(".after img")
    probe(page, 7, 0, (10, 10))
    row = on_screen(page, ".after img")[-1]
    assert [row[len(row) * share // 10].tolist() for share in (6, 9)] == [[255, 0, 0, 255], [0, 0, 255, 255]]
    page.type("v")
    for time, color in ((100, [0, 0, 255, 255]), (600, [255, 0, 0, 255])):
        page.value(f"document.getAnimations().forEach(blink => {{ blink.pause(); blink.currentTime = {time}; }})")
        assert on_screen(page, ".after img")[-1, 0].tolist() == color


def test_each_changed_frame_has_a_button(page):
    for side, levels in (("golden", (10, 20, 30)), ("actual", (11, 20, 33))):
        frames = [Image.new("RGB", (4, 4), (level, 0, 0)) for level in levels]
        frames[0].save(write(f"{side}/a.gif", ""), save_all=True, append_images=frames[1:], duration=100)
    open_report(page)
    assert page.value("[...document.querySelectorAll('nav button')].map(button => button.textContent)") == ["0", "2"]
    page.click("nav button:last-child")
    assert "after #210000" in probe(page, 1, 1, (4, 4), ".frame:not([hidden]) .after .stage")


def test_a_vast_picture_is_cut_to_the_part_that_changed(page):
    pixels = np.zeros((3, 40000), np.uint8)
    write_image("golden/a.png", pixels)
    pixels[1, 39990] = 77
    write_image("actual/a.png", pixels)
    open_report(page)
    assert "The part 266x3 at (39734,0)" in page.value("document.querySelector('.note').textContent")
    page.type("++++")
    assert probe(page, 256, 1, (266, 3)) == "(39990,1) before #000000 after #4d4d4d"


@needs_posix
def test_after_update_it_still_shows_the_old_goldens_and_names_stay_text(page):
    name = "<b id=\"mine\">'é'&amp;.png"
    write_image(f"golden/{name}", solid(4, 4, (1, 2, 3))), write_image(f"actual/{name}", solid(4, 4, (4, 5, 6)))
    write_image("golden/old.png", solid(4, 4, (7, 8, 9)))
    open_report(page, "--update", status=0)
    assert tree("golden") == tree("actual")
    assert page.value(SHOWN_NAMES) == [name, "old.png"] and page.value("document.querySelector('#mine')") is None
    assert "accepted 2 of 2 results." in text_of(page, "#updated")
    assert probe(page, 0, 0, (4, 4)) == "(0,0) before #010203 after #040506"
    assert on_screen(page, "[data-status=missing] img")[0, 0].tolist() == [7, 8, 9, 255]


def test_a_thousand_results_put_failures_first_and_can_be_searched(page):
    red, blue = (open(write_image("a.png", np.full((16, 16), index), PALETTE), "rb").read() for index in (1, 2))
    for number in range(1000):
        write(f"golden/shot{number}.png", red), write(f"actual/shot{number}.png", red if number < 100 else blue)
    open_report(page)
    assert page.value(SHOWN_NAMES) == [f"shot{number % 1000}.png" for number in range(100, 1100)]
    assert 0 < page.value("document.querySelectorAll('.box').length") < 20, "only those in sight are laid out"
    page.type("jjjj")
    assert 0 < page.rect(".result:nth-of-type(4)")["top"] < 100
    page.click("[value=same]")
    assert len(page.value(SHOWN_NAMES)) == 900
    page.click("#filter")
    page.type("T987")
    assert page.value(SHOWN_NAMES) == ["shot987.png"] and text_of(page, "#count") == "1 of 1000"
    assert probe(page, 15, 15, (16, 16), ".result:not([hidden]) .after .stage").endswith("after #0000ff index 2")


def write_pair(name, size, *changes):
    """Black pictures, of which the actual one has these white squares."""
    pixels = np.zeros(size[::-1], np.uint8)
    write_image(f"golden/{name}", pixels)
    for x, y, side in changes:
        pixels[y:y + side, x:x + side] = 255
    write_image(f"actual/{name}", pixels)


def marks_on_screen(page, selector):
    """The screen's pixels that show a changed colour, without their outlines and the legend, which may lie over it."""
    page.value("document.styleSheets[0].insertRule('.box, #legend { visibility: hidden }')")
    return (on_screen(page, selector) == (255, 0, 64, 255)).all(-1).sum()


def test_the_largest_change_is_shown_however_many_fail_and_what_is_not_is_said(page):
    write_pair("a.png", (1920, 1080), (5, 5, 4), (900, 300, 301))
    write_pair("b.png", (1920, 1080), (5, 5, 4), (900, 100, 900))
    write_pair("small.png", (2, 2), (0, 0, 1))
    for number in range(297):
        for side in "golden", "actual":
            shutil.copy(f"{side}/small.png", f"{side}/small{number}.png")
    open_report(page)
    first, second = page.value("""[...document.querySelectorAll('.result')].slice(0, 2).map(result => ({
        text: result.textContent, regions: [...result.querySelectorAll('.part')].flatMap(
            part => JSON.parse(part.dataset.regions).map(region => region.box.slice(2)))}))""")
    assert first["regions"] == [[301, 301], [4, 4]] and "not shown" not in first["text"]
    assert "of the 810016 changed pixels are not shown" in second["text"] and second["regions"][1] == [4, 4]
    assert text_of(page, ".changes span") == "Change 1 of 2: 301x301 at (900,300), 90601 pixels"
    page.type("n")
    assert text_of(page, ".changes span") == "Change 2 of 2: 4x4 at (5,5), 16 pixels"


def test_marks_survive_reduction_and_zoom_lands_on_them(page):
    write_pair("a.png", (3000, 2000), (100, 100, 1), (2900, 1900, 1))
    open_report(page)
    assert marks_on_screen(page, ".difference .pane") >= 2
    page.type("++++")
    for keys in "", "n", "v":
        page.type(keys)
        assert marks_on_screen(page, ".difference .pane") == 64
    page.value("document.querySelector('.difference .pane').scrollTo(8000, 8000)")
    page.settle()
    page.type("vv")
    assert abs(page.value("document.querySelector('.before .pane').scrollLeft") - 8000) < 200


def test_zoom_stays_on_a_change_in_a_later_part(page):
    write_pair("a.png", (6000, 3000), (5, 5, 9), (5900, 100, 5), (3000, 2900, 1))
    open_report(page)
    page.type("nn++++")
    assert page.value("document.querySelectorAll('.part').length") > 1
    box = page.value("changesOf(results[0])[2].part.querySelector('.box.current').getBoundingClientRect().toJSON()")
    assert 0 < box["top"] < 800


def test_each_frame_has_its_own_changes_and_duration(page):
    for side, durations in ("golden", [100, 100, 100]), ("actual", [100, 100, 150]):
        frames = [Image.new("RGB", (600, 600), (9 * number, 0, 0)) for number in range(3)]
        for frame, corner in zip(frames, (20, 570) if side == "actual" else ()):
            frame.putpixel((corner, corner), (0, 200, 0))
        frames[0].save(write(f"{side}/a.gif", ""), save_all=True, append_images=frames[1:], duration=durations,
                       optimize=False)
    open_report(page, "--colors-only")
    page.type("++++")
    for keys in "", "n":
        page.type(keys)
        assert marks_on_screen(page, ".frame:not([hidden]) .difference .pane") == 64
    page.click("nav button:last-child")
    assert text_of(page, ".frame:not([hidden]) .note") == "Frame 2: 100 ms before, 150 ms after."


def test_ticked_results_give_one_command_to_copy(page):
    for name in "a.png", "b c.png", "d.png":
        write_pair(name, (4, 4), (0, 0, 1))
    write("golden/e.json", {"a": 1}), write("actual/e.json", {"a": "<b>"})
    open_report(page, "--all-files")
    assert text_of(page, ".result:last-of-type .findings") == 'a was 1 and is "<b>"'
    assert text_of(page, ".result code") == "scanloom diff golden actual --all-files --update --only a.png"
    page.click(".tick")
    page.type("jjx")
    page.click("#ticked .copy")
    command = page.value("getSelection().toString()")
    quoted = '"b c.png"' if WINDOWS else "'b c.png'"
    assert command.endswith(f"--update --only a.png --only {quoted}") and text_of(page, "#ticked .copy") == "Copied"
    scanloom(*shlex.split(command)[1:])
    assert scanloom("diff", "golden", "actual", status=1).stdout.startswith("1 changed, 2 same")


def test_after_update_what_was_refused_is_marked(page):
    write_pair("a.png", (4, 4), (0, 0, 1))
    write("actual/damaged.png", "no picture"), write_image("golden/old.png", solid(4, 4, (7, 8, 9)))
    open_report(page, "--update", status=3)
    assert "accepted 1 of 3 results, and refused 2" in text_of(page, "#updated")
    assert "not accepted" in text_of(page, "[data-status=missing] h2")
    assert "not" not in text_of(page, "[data-status=changed] h2")


def test_on_a_phone(page):
    write_image("golden/a.png", solid(100, 100, (255, 0, 0))), write_image("actual/a.png", solid(100, 100, (0, 0, 255)))
    write_pair("b.png", (100, 100), (0, 0, 1))
    scanloom("diff", "golden", "actual", "--report", "report.html", status=1)
    page.open("report.html", 390, 844, phone=True)
    assert page.rect(".before .pane")["width"] > 340 and page.value("document.documentElement.scrollWidth") == 390
    stage = page.rect(".before .stage")
    page.touch((stage["x"] + 4, stage["y"] + 7))
    page.wait_for("document.querySelector('#probe').textContent.startsWith('(1,2) before#ff0000')")
    assert 760 < page.rect("#probe")["bottom"] <= 844
    page.click("[value=swipe]")
    page.touch(*((stage["x"] + x, stage["y"] + 50) for x in (150, 120, 90, 60)))
    assert on_screen(page, ".after img")[9, [55, 66], :3].tolist() == [[255, 0, 0], [0, 0, 255]]


def test_the_filter_and_the_readout_follow_the_keys(page):
    for number in range(30):
        write_pair(f"cafe\u0301{number}.png", (16, 16), (0, 0, 1 + number % 2))
    open_report(page)
    page.type("jj")
    assert probe(page, 1, 1, (16, 16), ".result.current .after .stage").endswith("after #ffffff")
    page.type("j")
    page.wait_for("document.querySelector('#probe').textContent.endsWith('after#000000')")
    page.type("jjjjjjjj/É2")
    assert page.value("scrollY") == 0 and text_of(page, "#count") == "11 of 30"
    page.type(["Enter", "j", "j"])
    assert page.value("document.querySelector('#filter').value") == "É2"
    assert "cafe\u030120" in text_of(page, ".result.current")
    page.type("/z")
    assert page.rect("#nothing")["height"] > 0


def test_controls_and_page_agree_after_back(page):
    write_pair("a.png", (4, 4), (0, 0, 1)), write_pair("b.png", (4, 4), (0, 0, 1))
    open_report(page)
    page.click("[value=swipe]")
    page.type("/b")
    # A page that listens for this is loaded afresh, and not kept whole.
    page.value("addEventListener('unload', () => {})")
    page.call("Page.navigate", url="about:blank")
    page.wait_for("location.href === 'about:blank'")
    page.call("Page.navigateToHistoryEntry", entryId=page.call("Page.getNavigationHistory")["entries"][-2]["id"])
    page.wait_for("document.querySelector('#filter')?.value === 'b' && document.body.dataset.view === 'swipe'")
    assert page.value(SHOWN_NAMES) == ["b.png"]
