"""When the machine fails or the user gives up, the old outputs stay whole and no temporary file is left."""
import os
import resource
import signal
import subprocess
import tempfile
from pathlib import Path

import pytest

from support import BINARY, needs_no_emulator, needs_posix, noise, refusal, scanloom, tree, write, write_image

OLD = {"a.png": b"the old output"}


@pytest.fixture(autouse=True)
def old_output(scratch_folder):
    write("out/a.png", OLD["a.png"])
    write_image("a.bmp", noise(200, 200, 3))


def test_a_disk_with_no_room():
    message = refusal("convert", "a.bmp", "-o", "out/a.png", restore_signals=False,
                      preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)))
    assert "out/a.png" in message and tree("out", hidden=True) == OLD


@needs_no_emulator
def test_a_read_only_folder():
    # Permissions do not bind root, so the command runs as nobody, in a folder that nobody can reach.
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        for name, content in [("scanloom", BINARY), ("a.bmp", Path("a.bmp")), ("out/a.png", Path("out/a.png"))]:
            os.chmod(write(f"{folder}/{name}", content.read_bytes()), 0o755)
        os.chmod(f"{folder}/out", 0o555)
        done = subprocess.run(["./scanloom", "convert", "a.bmp", "-o", "out/a.png"], cwd=folder, text=True,
                              capture_output=True, user=65534 if os.geteuid() == 0 else None)
        assert done.returncode == 3 and "out/a.png" in done.stderr and "Permission denied" in done.stderr
        assert tree(f"{folder}/out", hidden=True) == OLD


@needs_posix
def test_more_new_files_than_may_be_open_get_the_usual_permissions():
    write_image("sheet.png", noise(50, 60, 3))

    def limit():
        resource.setrlimit(resource.RLIMIT_NOFILE, (256, min(1100, resource.getrlimit(resource.RLIMIT_NOFILE)[1])))
        os.umask(0o027)

    scanloom("convert", "sheet.png", "--grid", "1x2", "--to", "tga", "-o", "cells", preexec_fn=limit)
    assert [path.stat().st_mode & 0o777 for path in Path("cells").iterdir()] == [0o640] * 1500


def test_a_closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([BINARY, "info", "a.bmp"], stdout=writer, stderr=subprocess.PIPE, text=True)
    os.close(writer)
    assert done.returncode == 3 and "standard output" in done.stderr


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
@needs_posix
def test_an_interruption(ending):
    command = [BINARY, "render", "a.bmp", "--scale", "150", "-o", "out/a.png"]
    with subprocess.Popen(command, preexec_fn=lambda: signal.signal(ending, signal.SIG_DFL)) as process:
        while len(os.listdir("out")) == 1:
            assert process.poll() is None
        process.send_signal(ending)
    assert process.returncode == -ending and tree("out", hidden=True) == OLD


def test_an_output_that_is_a_folder():
    os.mkdir("out/b.png")
    assert "out/b.png" in refusal("convert", "a.bmp", "-o", "out/b.png")
    assert tree("out", hidden=True) == OLD


def test_folder_links_that_loop():
    write_image("art/deep/b.png", noise(2, 2, 3))
    os.symlink("..", "art/deep/up")
    os.symlink("self", "art/self")
    scanloom("convert", "art", "--to", "pcx", "-o", "made")
    assert list(tree("made")) == ["deep/b.pcx"]


def test_a_named_pipe_is_refused_and_not_waited_for():
    os.mkfifo("pipe.png")
    assert "pipe.png" in refusal("convert", "pipe.png", "-o", "out/a.png")


def test_a_file_past_the_size_limit():
    with open("vast.png", "wb") as file:
        file.truncate(1 << 40)
    assert "limit" in refusal("convert", "vast.png", "-o", "out/a.png")


def test_an_absent_input_gets_the_advice_that_its_name_calls_for():
    assert "my: there is no such file; put a name that has spaces in quotes" in \
        refusal("convert", "my", "art.png", "-o", "b.png")
    write("s.json", {"view": "flat", "size": [1, 1], "sprites": [{"image": "$out/a.png"}]})
    assert "run `scanloom build` first" in refusal("render", "s.json", "-o", "b.png")
    write("l.json", {"terrain": "$out/terrain.json", "legend": {"a": "a"}, "rows": ["a"]})
    assert "run `scanloom build` first" in refusal("level", "l.json", "-o", "b.tmx")
    write("s.json", {"view": "flat", "size": [1, 1], "sprites": [{"image": "art\relief.png"}]})
    message = refusal("render", "s.json", "-o", "b.png")
    assert r"art\x0delief.png" in message and "write /" in message
