from types import SimpleNamespace

import pytest
import xllamacpp

from assistant.cli import doctor
from assistant.models.mock import Mock
from assistant.settings import Settings


@pytest.mark.parametrize(
    ("tool", "device", "runner", "advised"),
    [
        ("nvidia-smi", "CPU", "embedded", True),
        ("nvidia-smi", "GPU", "embedded", False),
        ("nvidia-smi", "CPU", "ollama", False),
        ("", "CPU", "embedded", False),
    ],
)
def test_it_says_when_a_graphics_card_is_going_unused(monkeypatch, capsys, tool, device, runner, advised):
    monkeypatch.setattr(doctor.shutil, "which", lambda name: name == tool)
    monkeypatch.setattr(xllamacpp, "get_device_info", lambda: [{"type": SimpleNamespace(name=device)}])
    parts = SimpleNamespace(model=lambda: (Mock(), None, {"name": "m", "runner": runner, "local": True}))
    assert doctor.examine(Settings(text_only=True, port=0), parts) == 0
    assert ("NVIDIA graphics card is going unused" in capsys.readouterr().out) == advised
