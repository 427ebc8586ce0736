"""Runs a ROM with no display, and gives its last frame as RGB rows."""
import ctypes
import io
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
from PIL import Image

SET_PIXEL_FORMAT, GET_VARIABLE, GET_SYSTEM_DIRECTORY, GET_SAVE_DIRECTORY = 10, 15, 9, 31
SETTINGS = {b"nestopia_palette": b"raw", b"nestopia_overscan_v": b"disabled", b"nestopia_overscan_h": b"disabled",
            b"mgba_sgb_borders": b"OFF", b"mgba_color_correction": b"OFF", b"bsnes_gamma_ramp": b"disabled",
            b"pce_initial_scanline": b"0", b"pce_last_scanline": b"242"}


class Game(ctypes.Structure):
    _fields_ = [("path", ctypes.c_char_p), ("data", ctypes.c_char_p), ("size", ctypes.c_size_t),
                ("meta", ctypes.c_char_p)]


def run_core(name, rom, output):
    core = ctypes.CDLL(str(next(Path("/usr/lib").glob(f"*/libretro/{name}_libretro.so"))))
    state, here = {"format": 0}, b"."

    def environment(command, data):
        texts = ctypes.cast(data, ctypes.POINTER(ctypes.c_char_p))
        if command == SET_PIXEL_FORMAT:
            state["format"] = ctypes.cast(data, ctypes.POINTER(ctypes.c_int))[0]
        elif command in (GET_SYSTEM_DIRECTORY, GET_SAVE_DIRECTORY):
            texts[0] = here
        elif command == GET_VARIABLE and texts[0] in SETTINGS:
            texts[1] = SETTINGS[texts[0]]
        else:
            return False
        return True

    def video(data, width, height, pitch):
        if data:
            rows = np.frombuffer(ctypes.string_at(data, pitch * height), "<u4" if state["format"] == 1 else "<u2")
            state["frame"] = rows.reshape(height, -1)[:, :width]

    number, size, pointer, kind = ctypes.c_uint, ctypes.c_size_t, ctypes.c_void_p, ctypes.CFUNCTYPE
    callbacks = {"environment": kind(ctypes.c_bool, number, pointer)(environment),
                 "video_refresh": kind(None, pointer, number, number, size)(video),
                 "audio_sample": kind(None)(lambda: None),
                 "audio_sample_batch": kind(size, pointer, size)(lambda data, count: count),
                 "input_poll": kind(None)(lambda: None), "input_state": kind(ctypes.c_int16)(lambda: 0)}
    for what, callback in callbacks.items():
        getattr(core, f"retro_set_{what}")(callback)
    core.retro_init()
    content = Path(rom).read_bytes()
    assert core.retro_load_game(ctypes.byref(Game(os.fsencode(rom), content, len(content), None))) & 1
    # Some cores name their pixel format only when asked for this.
    core.retro_get_system_av_info(ctypes.create_string_buffer(64))
    for _ in range(90):
        core.retro_run()
    words = state["frame"]
    channels = ([words >> 16, words >> 8, words] if state["format"] == 1 else
                [words >> 11 << 3, words >> 5 << 2, words << 3])
    Image.fromarray(np.stack(channels, -1).astype(np.uint8)).save(output)


def libretro_frame(core, rom):
    """A core keeps its state in globals, so each run has a process of its own."""
    subprocess.run([sys.executable, __file__, core, rom, "frame.png"], check=True, timeout=60)
    return np.array(Image.open("frame.png"))


def mednafen_frame(rom):
    """Mednafen records a film of PNG frames."""
    signature, film = b"\x89PNG\r\n", Path("film.mov")
    settings = {"sound": 0, "video.driver": "softfb", "qtrecord": film, "qtrecord.vcodec": "png",
                "qtrecord.w_double_threshold": 0, "qtrecord.h_double_threshold": 0}
    command = ["/usr/games/mednafen", *(word for key, value in settings.items() for word in (f"-{key}", str(value)))]
    environment = {**os.environ, "SDL_VIDEODRIVER": "dummy", "MEDNAFEN_HOME": str(Path("mednafen").absolute())}
    with subprocess.Popen([*command, rom], env=environment, stdout=subprocess.DEVNULL) as emulator:
        deadline = time.monotonic() + 60
        while emulator.poll() is None and time.monotonic() < deadline:
            if film.exists() and film.read_bytes().count(signature) > 60:
                break
            time.sleep(0.1)
        emulator.send_signal(signal.SIGTERM)
    return np.array(Image.open(io.BytesIO(signature + film.read_bytes().split(signature)[-2])).convert("RGB"))


if __name__ == "__main__":
    run_core(*sys.argv[1:])
