"""Turns a Llama or Granite model from safetensors into one GGUF file, without PyTorch."""

import json
import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes  # noqa: F401  (teaches NumPy bfloat16)
import numpy as np
from gguf import GGMLQuantizationType as Kind
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open

from assistant.messages import Problem

SMALL_PARAMETERS = 1e9  # below this, four bits cost too much sense and eight are fast enough
ROWS_AT_ONCE = 2048  # bounds the float32 copy of a tensor
PRE_TOKENIZERS = {("Digits", "ByteLevel"): "smollm", ("ByteLevel",): "gpt-2"}  # llama.cpp's names
ARCHITECTURES = {"llama": gguf.MODEL_ARCH.LLAMA, "granite": gguf.MODEL_ARCH.GRANITE}
_MEND = "Give --model a GGUF file or repository instead."


@dataclass(frozen=True)
class _Tensor:
    file: Path
    source: str
    name: str
    shape: tuple[int, ...]


def check(config_file: Path) -> dict[str, Any]:
    """The model's configuration, if it is one that can be imported."""
    try:
        config = dict(json.loads(config_file.read_bytes()))
    except (OSError, ValueError, TypeError) as error:
        raise Problem(f"{config_file} is missing or is not a model's configuration. {_MEND}") from error
    if config.get("model_type") not in ARCHITECTURES:
        raise Problem(f"Only Llama and Granite models are imported, not {config.get('model_type')}. {_MEND}")
    if config.get("rope_scaling") or config.get("quantization_config"):
        raise Problem(f"Models with scaled positions or quantised weights are not imported. {_MEND}")
    return config


def convert(folder: Path, target: Path, progress: Callable[[int, int], None]) -> None:
    """Writes `target` one tensor at a time, reporting bytes done and bytes in all."""
    config = check(folder / "config.json")
    writer = gguf.GGUFWriter(target, config["model_type"])
    try:
        tensors = _tensors(folder, config)
        small = sum(math.prod(tensor.shape) for tensor in tensors) < SMALL_PARAMETERS
        writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0 if small else gguf.LlamaFileType.MOSTLY_Q4_0)
        _add_shape(writer, config)
        _add_vocabulary(writer, folder, config)
        kinds = [_kind(tensor, small) for tensor in tensors]
        total, done = 0, 0
        for tensor, kind in zip(tensors, kinds, strict=True):
            size = math.prod(gguf.quant_shape_to_byte_shape(tensor.shape, kind))
            writer.add_tensor_info(tensor.name, tensor.shape, np.dtype(np.float32), size, kind)
            total += size
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_ti_data_to_file()
        for tensor, kind in zip(tensors, kinds, strict=True):
            data = _quantised(_read(tensor, config), kind)
            writer.write_tensor_data(data)
            done += data.nbytes
            progress(done, total)
    except (KeyError, ValueError, TypeError, FileNotFoundError, SafetensorError) as error:
        raise Problem(f"The model in {folder} is incomplete or damaged ({error}). Fetch it again.") from error
    finally:
        writer.close()


def _tensors(folder: Path, config: dict[str, Any]) -> list[_Tensor]:
    layers = config["num_hidden_layers"]
    names = gguf.get_tensor_name_map(ARCHITECTURES[config["model_type"]], layers)
    tensors = []
    for file in sorted(folder.glob("model*.safetensors")):
        with safe_open(file, "numpy") as shard:
            for source in shard.keys():  # noqa: SIM118  (not a dict)
                name = names.get_name(source, try_suffixes=(".weight", ".bias"))
                if name:  # older checkpoints also store rotary tables, which llama.cpp computes
                    tensors.append(_Tensor(file, source, name, tuple(shard.get_slice(source).get_shape())))
    if len(tensors) < 9 * layers + 2:  # nine in each layer, the embedding and the last norm
        raise ValueError("weights are missing")
    return tensors


def _kind(tensor: _Tensor, small: bool) -> Kind:
    if len(tensor.shape) == 1 or tensor.shape[-1] % gguf.GGML_QUANT_SIZES[Kind.Q8_0][0]:
        return Kind.F32
    # The vocabulary's matrix picks every word, so it keeps eight bits.
    return Kind.Q8_0 if small or not tensor.name.startswith("blk.") else Kind.Q4_0


def _read(tensor: _Tensor, config: dict[str, Any]) -> NDArray[Any]:
    with safe_open(tensor.file, "numpy") as shard:  # opened each time, so that mapped pages are let go
        data: NDArray[Any] = shard.get_tensor(tensor.source)
    if ".attn_q." in tensor.name or ".attn_k." in tensor.name:
        # Transformers rotates the two halves of a head; llama.cpp rotates neighbouring pairs.
        halves = data.reshape(-1, 2, _head_size(config) // 2, *data.shape[1:])
        return halves.swapaxes(1, 2).reshape(data.shape)
    return data


def _quantised(data: NDArray[Any], kind: Kind) -> NDArray[Any]:
    parts = (data[row : row + ROWS_AT_ONCE] for row in range(0, len(data), ROWS_AT_ONCE))
    return np.concatenate([gguf.quantize(part.astype(np.float32), kind) for part in parts])


def _head_size(config: dict[str, Any]) -> int:
    return int(config.get("head_dim") or config["hidden_size"] // config["num_attention_heads"])


def _add_shape(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
    writer.add_vocab_size(config["vocab_size"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config.get("num_key_value_heads", config["num_attention_heads"]))
    writer.add_key_length(_head_size(config))
    writer.add_value_length(_head_size(config))
    writer.add_rope_dimension_count(_head_size(config))
    writer.add_rope_freq_base(float((config.get("rope_parameters") or config).get("rope_theta", 10000)))
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    if config["model_type"] == "granite":
        writer.add_attention_scale(config["attention_multiplier"])
        writer.add_embedding_scale(config["embedding_multiplier"])
        writer.add_residual_scale(config["residual_multiplier"])
        writer.add_logit_scale(config["logits_scaling"])


def _add_vocabulary(writer: gguf.GGUFWriter, folder: Path, config: dict[str, Any]) -> None:
    tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
    split = tokenizer.get("pre_tokenizer") or {}
    steps = tuple(step.get("type") for step in split.get("pretokenizers", [split]))
    if steps not in PRE_TOKENIZERS:
        raise Problem(f"The tokenizer in {folder} is of a kind that is not imported. {_MEND}")
    tokens = {index: (text, gguf.TokenType.NORMAL) for text, index in tokenizer["model"]["vocab"].items()}
    for added in tokenizer["added_tokens"]:
        kind = gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED
        tokens[added["id"]] = (added["content"], kind)
    size, granite = config["vocab_size"], config["model_type"] == "granite"
    rows = [tokens.get(index, (f"[PAD{index}]", gguf.TokenType.UNUSED)) for index in range(size)]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("refact" if granite else PRE_TOKENIZERS[steps])
    writer.add_token_list([text for text, _ in rows])
    writer.add_token_types([kind for _, kind in rows])
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer, quiet=True)
