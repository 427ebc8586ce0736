"""The recipes' own lines, run in Phaser and PixiJS, draw what `scanloom render` draws. `scripts/engines` runs this."""
import functools
import http.server
import re
import shutil
import threading

import numpy as np
import pytest

from browser import Browser
from support import ROOT, colors_of, load_json, scanloom, write

ENGINES = ROOT / "build/engines/node_modules"
PHASER, PIXI = re.findall(r"```js\n(.*?)```", (ROOT / "docs/recipes.md").read_text(), re.DOTALL)
SKY = "#203040"
HERO = {"image": "build/atlas.json", "animation": "hero/walk", "at": [336, 275]}
HIDE_MAP = "scene.children.list.filter(child => child !== hero).forEach(child => child.setVisible(false))"


@pytest.fixture
def game(tmp_path, monkeypatch):
    """Builds the sample, and gives a function that runs a page from its build folder and returns the browser."""
    shutil.copytree(ROOT / "samples", tmp_path / "game", ignore=shutil.ignore_patterns("build", "out"))
    monkeypatch.chdir(tmp_path / "game")
    scanloom("build")
    shutil.copytree("art/cave", "build/art/cave")
    shutil.copy(ENGINES / "phaser/dist/phaser.js", "build")
    shutil.copy(ENGINES / "pixi.js/dist/pixi.js", "build")
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory="build")
    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    # With no display, WebGL is drawn in software.
    browser = Browser(tmp_path / "profile", "--use-angle=swiftshader", "--enable-unsafe-swiftshader")

    def run(engine, script, size):
        write("build/index.html", f'<!DOCTYPE html><body style="margin: 0"><script src="{engine}.js"></script>'
                                  f"<script>const [width, height] = {list(size)};{script}</script>")
        browser.call("Emulation.setDeviceMetricsOverride", width=size[0], height=size[1], deviceScaleFactor=1,
                     mobile=False)
        browser.call("Emulation.setScrollbarsHidden", hidden=True)
        browser.call("Page.navigate", url=f"http://127.0.0.1:{server.server_port}/index.html")
        browser.wait_for("window.ready")
        return browser

    yield run
    thrown = browser.reported("Runtime.exceptionThrown")
    browser.close()
    server.shutdown()
    assert thrown == []


def phaser(game, size, then="", renderer="WEBGL"):
    return game("phaser", PHASER + f"""
        new Phaser.Game({{ type: Phaser.{renderer}, width, height, pixelArt: true, backgroundColor: "{SKY}",
          scene: {{ preload, create() {{
            create.call(this);
            [window.scene, window.hero] = [this, this.children.last.stop()];
            {then};
            window.ready = true;
          }} }} }});""", size)


def pixi(game, size, then=""):
    return game("pixi", PIXI + f"""
        (async () => {{
          const app = new PIXI.Application();
          await app.init({{ width, height, background: "{SKY}", preference: "webgl" }});
          document.body.append(app.canvas);
          await addHero(app.stage);
          window.hero = app.stage.children[0];
          hero.gotoAndStop(0);
          {then};
          window.ready = true;
        }})();""", size)


def rendered(size, *flags, **scene):
    write("scene.json", {"view": "flat", "size": list(size), "background": SKY, **scene})
    scanloom("render", "scene.json", "-o", "ours.png", *flags)
    return colors_of("ours.png")


def differing(browser, expected):
    browser.settle()
    return np.argwhere((colors_of(browser.screenshot("engine.png")) != expected).any(-1))[:5].tolist()


def island(level="island"):
    scanloom("level", f"levels/{level}.json", "-o", "build/maps/island.tmj")
    return load_json("build/maps/island.tmj")


@pytest.mark.parametrize("renderer", ["WEBGL", "CANVAS"])
@pytest.mark.parametrize("level", ["island", "island-iso"])
def test_phaser_draws_the_island_with_its_props(game, level, renderer):
    tiled = island(level)
    scanloom("render", "build/maps/island.tmj", "-o", "map.png")
    size = colors_of("map.png").shape[1::-1]
    # Phaser puts a diamond map's first cell at the origin, and not its left corner.
    left = (tiled["height"] - 1) * tiled["tilewidth"] // 2 if tiled["orientation"] == "isometric" else 0
    # When it rounds, Phaser's canvas renderer draws each sprite half a pixel larger.
    camera = f"scene.cameras.main.setScroll({-left}, 0).setRoundPixels(false)"
    browser = phaser(game, size, "hero.destroy();" + camera, renderer)
    assert differing(browser, rendered(size, map="build/maps/island.tmj")) == []


@pytest.mark.parametrize("command", ["level levels/cave.json --embed-tilesets", "map art/cave/mine.ldtk --level Shaft"])
def test_phaser_draws_the_artists_own_tiles(game, command):
    scanloom(*command.split(), "-o", "build/maps/island.tmj")
    scanloom("render", "build/maps/island.tmj", "-o", "map.png")
    size = colors_of("map.png").shape[1::-1]
    browser = phaser(game, size, "hero.destroy()")
    assert differing(browser, rendered(size, map="build/maps/island.tmj")) == []


@pytest.mark.parametrize("engine", ["phaser", "pixi"])
def test_the_hero_walks_on_his_anchor_at_his_pace(game, engine):
    island()
    size = (400, 300)
    if engine == "phaser":
        browser = phaser(game, size, HIDE_MAP)
        show = "void hero.anims.setCurrentFrame(hero.anims.currentAnim.frames[{}])"
        durations = "hero.anims.currentAnim.frames.map(frame => frame.duration)"
    else:
        browser, show, durations = pixi(game, size), "hero.gotoAndStop({})", "hero._durations"
    assert browser.value(durations) == [160] * 4
    for frame in range(4):
        browser.value(show.format(frame))
        assert differing(browser, rendered(size, "--advance-animations", 160 * frame, sprites=[HERO])) == []


def test_with_no_anchor_a_hero_flips_where_he_stands(game):
    island()
    scanloom("atlas", "art/*/*.pcx", "-o", "build/atlas.png", "--transparent", 0, "--trim", "--anchor", "none")
    size = (672, 300)
    browser = phaser(game, size, HIDE_MAP + "; hero.setOrigin(0.5, 1).setFlipX(true)")
    assert differing(browser, rendered(size, sprites=[{**HERO, "anchor": "bottom"}])[:, ::-1]) == []
