"""The HTML report of diff and check, used in headless Chromium as a person would use it."""
import numpy as np
import pytest
from PIL import Image

from browser import CHROMIUM, Browser
from support import colors_of, noise, scanloom, solid, tree, write, write_image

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
    assert [url.rpartition("/")[2] for url in urls if not url.startswith("data:")] == ["report.html"]


def open_report(page, *flags, status=1):
    scanloom("diff", "golden", "actual", "--report", "report.html", *flags, status=status)
    page.open("report.html")


def probe(page, x, y, size, stage=".after .stage"):
    """What the page says with the pointer on a pixel of a picture of this size."""
    rect = page.rect(stage)
    page.point_at(rect["x"] + (x + .5) * rect["width"] / size[0], rect["y"] + (y + .5) * rect["height"] / size[1])
    page.wait_for("document.querySelector('#probe').textContent.startsWith('(')")
    return " ".join(page.value("document.querySelector('#probe').innerText").replace("#", " #").split())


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
    page.type("++")
    assert page.rect(".after img")["width"] == 20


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
    assert "Only 16384x3 at (23616,0) is shown" in page.value("document.querySelector('.note').textContent")
    page.type("++++")
    assert probe(page, 16374, 1, (16384, 3)) == "(39990,1) before #000000 after #4d4d4d"


def test_after_update_it_still_shows_the_old_goldens_and_names_stay_text(page):
    name = "<b id=\"mine\">'é'&amp;.png"
    write_image(f"golden/{name}", solid(4, 4, (1, 2, 3))), write_image(f"actual/{name}", solid(4, 4, (4, 5, 6)))
    write_image("golden/old.png", solid(4, 4, (7, 8, 9)))
    open_report(page, "--update", status=0)
    assert tree("golden") == tree("actual")
    assert page.value(SHOWN_NAMES) == [name, "old.png"] and page.value("document.querySelector('#mine')") is None
    assert "accepted" in page.value("document.querySelector('#updated').innerText")
    assert probe(page, 0, 0, (4, 4)) == "(0,0) before #010203 after #040506"
    assert on_screen(page, "[data-status=missing] img")[0, 0].tolist() == [7, 8, 9, 255]


def test_a_thousand_results_put_failures_first_and_can_be_searched(page):
    red, blue = (open(write_image("a.png", np.full((16, 16), index), PALETTE), "rb").read() for index in (1, 2))
    for number in range(1000):
        write(f"golden/shot{number}.png", red), write(f"actual/shot{number}.png", red if number < 100 else blue)
    open_report(page)
    assert page.value(SHOWN_NAMES) == [f"shot{number % 1000}.png" for number in range(100, 1100)]
    assert 0 < page.value("document.querySelectorAll('.box').length") < 20, "only those in sight are laid out"
    page.type("jjj")
    assert 0 < page.rect(".result:nth-of-type(4)")["top"] < 100
    page.click("[value=same]")
    assert len(page.value(SHOWN_NAMES)) == 900
    page.click("#filter")
    page.type("T987")
    assert page.value(SHOWN_NAMES) == ["shot987.png"]
    assert probe(page, 15, 15, (16, 16), ".result:not([hidden]) .after .stage").endswith("after #0000ff index 2")
