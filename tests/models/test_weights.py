import json

import gguf
import numpy as np
import pytest
from safetensors.numpy import save_file

from assistant.messages import Problem
from assistant.models import weights
from assistant.models.weights import LARGE, SMALL, find_weights

WIDTH = 32
PARTS = ["self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj", "self_attn.o_proj"]
PARTS += ["mlp.gate_proj", "mlp.up_proj", "mlp.down_proj"]
NORMS = ["layers.0.input_layernorm", "layers.0.post_attention_layernorm", "norm"]


def ignore(*_):
    pass


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("PIPEUP_CACHE", str(tmp_path / "cache"))


@pytest.fixture
def folder(tmp_path):
    """A one-layer Llama in two shards, whose matrices hold their row numbers."""
    folder = tmp_path / "tiny"
    folder.mkdir()
    config = dict.fromkeys(
        ["hidden_size", "intermediate_size", "vocab_size", "max_position_embeddings"], WIDTH
    )
    config |= {"model_type": "llama", "num_hidden_layers": 1, "num_attention_heads": 8, "rms_norm_eps": 1e-5}
    vocabulary = {"vocab": {"a": 0, "b": 1, "ab": 2}, "merges": ["a b"]}
    tokenizer = {"pre_tokenizer": {"type": "ByteLevel"}, "model": vocabulary, "added_tokens": []}
    (folder / "config.json").write_text(json.dumps(config))
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    rows = np.arange(WIDTH, dtype=np.float16).repeat(WIDTH).reshape(WIDTH, WIDTH)
    matrices = ["embed_tokens", *(f"layers.0.{part}" for part in PARTS)]
    save_file({f"model.{name}.weight": rows for name in matrices}, folder / "model-1.safetensors")
    save_file({f"model.{name}.weight": rows[1] for name in NORMS}, folder / "model-2.safetensors")
    return folder


@pytest.fixture
def hub(monkeypatch, tmp_path):
    """Repositories by name, and the names that were looked up over the network."""
    repos, asked = {}, []

    def list_files(repo):
        asked.append(repo)
        if repo not in repos:
            raise Problem(f"Could not download {repo}.")
        return repos[repo]

    monkeypatch.setattr(weights, "list_files", list_files)
    monkeypatch.setattr(weights, "fetch", lambda *_: tmp_path)
    return repos, asked


def test_shards_are_imported_once_with_rotary_rows_paired(folder):
    steps = []
    path = find_weights(str(folder), lambda *step: steps.append(step), ignore).path
    tensors = {tensor.name: tensor for tensor in gguf.GGUFReader(path).tensors}
    query = tensors["blk.0.attn_q.weight"]
    assert len(tensors) == 11
    assert gguf.dequantize(query.data, query.tensor_type)[:8, 0].round().tolist() == [0, 2, 1, 3, 4, 6, 5, 7]
    assert steps[-1][1] == steps[-1][2]
    assert find_weights(str(folder), pytest.fail, ignore).path == path


def test_a_missing_shard_is_noticed(folder):
    (folder / "model-2.safetensors").unlink()
    with pytest.raises(Problem, match="incomplete"):
        find_weights(str(folder), ignore, ignore)


def test_another_architecture_is_pointed_to_gguf(folder):
    (folder / "config.json").write_text('{"model_type": "gemma3"}')
    with pytest.raises(Problem, match=r"gemma3.*GGUF"):
        find_weights(str(folder), ignore, ignore)


@pytest.mark.parametrize("model", ["missing.gguf", "llama3:8b"])
def test_a_model_that_is_nowhere_names_the_flag(model):
    with pytest.raises(Problem, match="--model"):
        find_weights(model, ignore, ignore)


def test_a_publishers_gguf_is_preferred_and_looked_up_once(hub):
    repos, asked = hub
    repos["a/b"] = ["model.safetensors", "mmproj-Q4_K_M.gguf", "b-F16.gguf", "b-Q4_K_M.gguf"]
    assert [find_weights("a/b", ignore, ignore).path.name for _ in range(2)] == ["b-Q4_K_M.gguf"] * 2
    assert asked == ["a/b"]


@pytest.mark.parametrize(("strong", "name"), [(True, "Qwen3-4B"), (False, "granite-3.3-2b-instruct")])
def test_the_default_suits_the_hardware(hub, monkeypatch, strong, name):
    monkeypatch.setattr(weights, "suits_large", lambda: strong)
    hub[0].update({LARGE: ["large.gguf"], SMALL: ["small.gguf"]})
    assert find_weights(None, ignore, pytest.fail).name == name


def test_the_small_model_stands_in_with_a_message_and_then_needs_no_network(hub, monkeypatch):
    monkeypatch.setattr(weights, "suits_large", lambda: True)
    (repos, asked), notices = hub, []
    repos[SMALL] = ["small.gguf"]
    assert [find_weights(None, ignore, notices.append).path.name for _ in range(2)] == ["small.gguf"] * 2
    assert asked == [LARGE, SMALL]
    assert "Could not download" in notices[0]
