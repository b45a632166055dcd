"""Fetches OpenAI's Whisper weights and converts them, once, to the int8 form that CTranslate2 runs."""

import json
import shutil
from pathlib import Path
from typing import Any

from assistant.messages import Problem
from assistant.models.downloads import Progress, fetch, once

_FILES = ["config.json", "generation_config.json", "tokenizer.json", "model.safetensors"]


def whisper_model(name: str, progress: Progress) -> Path:
    """`name` is a size such as "base", or a folder holding a model already converted."""
    if Path(name, "model.bin").is_file():
        return Path(name)
    if Path(name).name != name:
        raise Problem(f"--whisper {name} is neither a size (tiny, base, small) nor a folder with model.bin.")
    return once(
        f"whisper-{name}-int8", lambda out: _convert(fetch(f"openai/whisper-{name}", _FILES, progress), out)
    )


def _convert(source: Path, out: Path) -> None:
    import numpy as np
    from ctranslate2.specs import WhisperSpec
    from safetensors.numpy import load_file
    from tokenizers import Tokenizer

    config = json.loads((source / "config.json").read_bytes())
    decoding = json.loads((source / "generation_config.json").read_bytes())
    stored = load_file(source / "model.safetensors")
    weights = {name.removeprefix("model."): value.astype(np.float32) for name, value in stored.items()}

    def linear(spec: Any, *names: str) -> None:
        # CTranslate2 fuses the query, key and value projections. Whisper's keys have no bias.
        parts = [weights[f"{name}.weight"] for name in names]
        biases = [weights.get(f"{name}.bias", np.zeros(len(parts[0]), np.float32)) for name in names]
        spec.weight, spec.bias = np.concatenate(parts), np.concatenate(biases)

    def norm(spec: Any, name: str) -> None:
        spec.gamma, spec.beta = weights[f"{name}.weight"], weights[f"{name}.bias"]

    spec = WhisperSpec(
        config["encoder_layers"],
        config["encoder_attention_heads"],
        config["decoder_layers"],
        config["decoder_attention_heads"],
    )
    for side, stack in ("encoder", spec.encoder), ("decoder", spec.decoder):
        stack.position_encodings.encodings = weights[f"{side}.embed_positions.weight"]
        norm(stack.layer_norm, f"{side}.layer_norm")
        for index, layer in enumerate(stack.layer):
            at = f"{side}.layers.{index}"
            linear(layer.self_attention.linear[0], *(f"{at}.self_attn.{part}_proj" for part in "qkv"))
            linear(layer.self_attention.linear[1], f"{at}.self_attn.out_proj")
            norm(layer.self_attention.layer_norm, f"{at}.self_attn_layer_norm")
            linear(layer.ffn.linear_0, f"{at}.fc1")
            linear(layer.ffn.linear_1, f"{at}.fc2")
            norm(layer.ffn.layer_norm, f"{at}.final_layer_norm")
            if side == "decoder":
                linear(layer.attention.linear[0], f"{at}.encoder_attn.q_proj")
                linear(layer.attention.linear[1], f"{at}.encoder_attn.k_proj", f"{at}.encoder_attn.v_proj")
                linear(layer.attention.linear[2], f"{at}.encoder_attn.out_proj")
                norm(layer.attention.layer_norm, f"{at}.encoder_attn_layer_norm")
    linear(spec.encoder.conv1, "encoder.conv1")
    linear(spec.encoder.conv2, "encoder.conv2")
    spec.decoder.embeddings.weight = spec.decoder.projection.weight = weights["decoder.embed_tokens.weight"]

    tokenizer = Tokenizer.from_file(str(source / "tokenizer.json"))
    spec.register_vocabulary([tokenizer.id_to_token(token) for token in range(config["vocab_size"])])
    spec.config.suppress_ids = decoding["suppress_tokens"]
    spec.config.suppress_ids_begin = decoding["begin_suppress_tokens"]
    spec.config.lang_ids = sorted(decoding.get("lang_to_id", {}).values())
    spec.config.alignment_heads = decoding["alignment_heads"]
    spec.validate()
    spec.optimize(quantization="int8")
    out.mkdir(exist_ok=True)
    spec.save(str(out))
    shutil.copyfile(source / "tokenizer.json", out / "tokenizer.json")
