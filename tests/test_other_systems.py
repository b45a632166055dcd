"""Faults of computers that these tests do not run on, each acted out as its source describes it."""

import ctypes
import runpy
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from assistant.cli import doctor
from assistant.messages import Problem
from assistant.models import embedded
from assistant.record import files
from assistant.settings import Settings
from assistant.voice import piper
from perception import camera

LAUNCH = runpy.run_path(str(Path(__file__).parents[1] / "scripts/launch.py"))
NO_DLL = "DLL load failed while importing _ext: The specified module could not be found."


def test_a_python_that_is_too_new_is_passed_over_and_its_environment_made_again(tmp_path, monkeypatch):
    (tmp_path / LAUNCH["BIN"]).mkdir()
    (tmp_path / LAUNCH["BIN"] / Path(sys.executable).with_stem("python").name).touch(0o755)
    for version, usable in ("3.12.1", True), ("3.15.0", False):
        (tmp_path / "pyvenv.cfg").write_text(f"home = /usr/bin\nversion_info = {version}\n")
        assert LAUNCH["is_usable"](tmp_path) == usable
    assert LAUNCH["python_to_use"]() == sys.executable
    with monkeypatch.context() as patch:
        patch.setattr(sys, "version_info", (3, 15, 0))
        assert LAUNCH["python_to_use"]() == "3.14"


def test_windows_waits_for_whoever_is_reading_a_file(monkeypatch):
    outcomes = [None, PermissionError(), PermissionError()]

    def replace(_):
        if error := outcomes.pop():
            raise error

    monkeypatch.setattr(files, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(files, "_BETWEEN_TRIES", 0)
    files.put_in_place(SimpleNamespace(replace=replace), Path("record"))
    assert outcomes == []


@pytest.mark.parametrize("short", ["C:/Users/JOS~1/data", "C:/Users/José/data"])
def test_windows_gives_the_voice_a_path_in_ascii_or_says_why_not(monkeypatch, short):
    kernel = SimpleNamespace(GetShortPathNameW=lambda _, buffer, __: setattr(buffer, "value", short))
    monkeypatch.setattr(ctypes, "windll", SimpleNamespace(kernel32=kernel), raising=False)
    monkeypatch.setattr(piper, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(piper, "ESPEAK_DATA_DIR", "C:/Users/José/data")
    if short.isascii():
        assert piper._phoneme_data() == Path(short)
    else:
        with pytest.raises(Problem, match="Move Pipeup"):
            piper._phoneme_data()


def test_doctor_names_the_missing_visual_cpp_runtime(capsys):
    def model():
        raise ImportError(NO_DLL)

    assert doctor.examine(Settings(text_only=True, port=0), SimpleNamespace(model=model)) == 1
    assert "Visual C++" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("said", "code", "cause"), [(f"ImportError: {NO_DLL}", 1, r"Visual C\+\+"), ("", -4, "AVX2")]
)
def test_a_runner_that_cannot_run_here_says_why(tmp_path, monkeypatch, said, code, cause):
    child = SimpleNamespace(stdin=sys.stdout, stdout=[said], returncode=code, kill=int, wait=int)
    monkeypatch.setattr(embedded, "_spawn", lambda: child)
    monkeypatch.setattr(embedded.Embedded, "_wait_for_exit", lambda _: None)
    (tmp_path / "any.gguf").touch()
    with pytest.raises(Problem, match=cause):
        embedded.Embedded(str(tmp_path / "any.gguf"), print, print)


def test_a_mac_is_told_that_the_first_refusal_of_its_camera_may_pass(monkeypatch):
    closed = SimpleNamespace(set=lambda *_: None, grab=bool, release=bool)
    monkeypatch.setattr(camera.cv2, "VideoCapture", lambda _: closed)
    monkeypatch.setattr(camera, "sys", SimpleNamespace(platform="darwin"))
    with pytest.raises(OSError, match="start Pipeup again"):
        camera.Camera("0", float, print, print).start()
