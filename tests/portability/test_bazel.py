"""The sample's Bazel rules: a second checkout takes all from the cache, and an edit reruns what depends on it."""
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

SAMPLES = Path(__file__).resolve().parents[2] / "samples"
GOLDENS = {"golden-shots-title.png", "golden-atlas.png", "golden-atlas.json"}
ALL = {"palette", "spr", "title", "atlas"} | GOLDENS


def check_out(folder):
    shutil.copytree(SAMPLES, folder, ignore=shutil.ignore_patterns("build", "out", "tools", "bazel-*"))
    (folder / "tools").mkdir()
    shutil.copy(os.environ["SCANLOOM"], folder / "tools/scanloom")
    return folder


def build(folder, cache, passes=True):
    """The rules whose actions ran, those that came from the cache, and the messages."""
    log = cache.with_name("log.json")
    done = subprocess.run(["bazel", "--batch", f"--output_user_root={cache.with_name('bazel')}", "build", "//:all",
                           "--keep_going", f"--disk_cache={cache}", f"--execution_log_json_file={log}"],
                          cwd=folder, capture_output=True, text=True, timeout=300)
    assert (done.returncode == 0) == passes, done.stderr
    ran, cached = set(), set()
    for action in json.loads("[" + re.sub(r"(?m)^}\s*{", "},{", log.read_text()) + "]"):
        (cached if "cache hit" in action["runner"] else ran).add(action["progressMessage"].split("//:")[1])
    return ran, cached, done.stderr


def test_the_cache_serves_another_checkout_and_an_edit_reruns_little(tmp_path):
    cache = tmp_path / "cache"
    assert build(check_out(tmp_path / "first"), cache)[:2] == (ALL, set())
    second = check_out(tmp_path / "elsewhere/second")
    assert build(second, cache)[:2] == (set(), ALL)

    shutil.copy(second / "art/title/logo-narrow.png", second / "art/title/logo.png")
    ran, _, messages = build(second, cache, passes=False)
    assert ran == {"title", "golden-shots-title.png"} and "pixels differ" in messages
