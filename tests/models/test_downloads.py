from functools import partial

import huggingface_hub
import pytest
from huggingface_hub import constants

from assistant.messages import Problem
from assistant.models.downloads import fetch, once

CONTENT = bytes(range(256)) * 16


def file(request):
    start = int(request.headers.get("Range", "bytes=0-").removeprefix("bytes=").rstrip("-"))
    request.send_response(206 if start else 200)
    request.send_header("X-Repo-Commit", "c" * 40)
    request.send_header("ETag", '"abc"')
    request.send_header("Content-Length", str(len(CONTENT) - start))
    if start:
        request.send_header("Content-Range", f"bytes {start}-{len(CONTENT) - 1}/{len(CONTENT)}")
    request.end_headers()
    if request.command == "GET":
        request.wfile.write(CONTENT[start:])


@pytest.fixture
def hub(serve, tmp_path, monkeypatch):
    server = serve({"/a/b/resolve/main/voices/x.bin": file})
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr(constants, "DOWNLOAD_CHUNK_SIZE", 1024)
    download = partial(huggingface_hub.hf_hub_download, endpoint=server.url, token=False)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)
    return server


def test_a_download_resumes_after_ctrl_c_and_then_needs_no_network(hub, capfd):
    def interrupt(what, done, total):
        if done > total / 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fetch("a/b", ["voices/x.bin"], interrupt)
    steps = []
    folder = fetch("a/b", ["voices/x.bin"], lambda *step: steps.append(step))
    assert (folder / "voices/x.bin").read_bytes() == CONTENT
    assert steps[0][1] > 0
    assert steps[-1] == ("b: x.bin", len(CONTENT), len(CONTENT))
    hub.seen.clear()
    assert fetch("a/b", ["voices/x.bin"], pytest.fail) == folder
    assert hub.seen == []
    assert capfd.readouterr().out == ""


def test_a_missing_file_is_explained(hub):
    with pytest.raises(Problem, match=r"a/b.*404"):
        fetch("a/b", ["absent.bin"], pytest.fail)


def test_a_half_built_folder_is_never_taken_for_a_whole_one(tmp_path, monkeypatch):
    monkeypatch.setenv("PIPEUP_CACHE", str(tmp_path))

    def run_out_of_space(path):
        path.mkdir()
        (path / "half").touch()
        raise OSError(28, "No space left on device")

    with pytest.raises(Problem, match="No space left"):
        once("model", run_out_of_space)
    assert list(once("model", lambda path: path.mkdir()).iterdir()) == []
    assert once("model", pytest.fail) == tmp_path / "model"
