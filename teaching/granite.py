"""Granite in PyTorch, from the four-bit file that Pipeup runs, so that the adapter fits that."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import gguf
import torch
from torch import Tensor
from torch.nn import functional

from assistant.models.tuning import MARK

ADAPTED = ("attn_q", "attn_output", "ffn_down")
FIRST_ADAPTED, RANK, SCALE = 12, 8, 2.0  # leaving out the lowest layers keeps the file small
_HEADS_TO_A_KEY = 4
# The shorter numbers are the quicker with AVX-512, and six times as slow without it.
_FLOAT = torch.bfloat16 if torch.backends.cpu.get_cpu_capability() == "AVX512" else torch.float32

Memory = tuple[Tensor, Tensor]  # a layer's keys and values, each by head, token and feature


@dataclass(frozen=True)
class Rows:
    """Tokens of several texts, side by side."""

    positions: Tensor
    sees: Tensor  # for each row, which remembered tokens it attends to, and then which of these rows

    @cached_property
    def bias(self) -> Tensor:
        return self.sees.to(_FLOAT).log().repeat(_HEADS_TO_A_KEY, 1)


class Granite:
    def __init__(self, file: Path) -> None:
        reader = gguf.GGUFReader(file)
        self._facts = {name.removeprefix("granite."): each.contents() for name, each in reader.fields.items()}
        self._weights = {
            each.name.removesuffix(".weight"): torch.tensor(
                gguf.dequantize(each.data, each.tensor_type), dtype=_FLOAT
            )
            for each in reader.tensors
        }
        self.layers: int = self._facts["block_count"]
        self.adapter: dict[str, tuple[Tensor, Tensor]] = {}
        for name in (f"blk.{at}.{part}" for at in range(FIRST_ADAPTED, self.layers) for part in ADAPTED):
            outputs, inputs = self._weights[name].shape
            down, up = torch.randn(RANK, inputs) / inputs**0.5, torch.zeros(outputs, RANK)
            self.adapter[name] = down.requires_grad_(), up.requires_grad_()

    def embed(self, tokens: Tensor) -> Tensor:
        return self._weights["token_embd"][tokens].float() * self._facts["embedding_scale"]

    def layer(
        self, at: int, x: Tensor, rows: Rows, past: list[Memory], adapted: bool
    ) -> tuple[Tensor, Memory]:
        def project(part: str, given: Tensor) -> Tensor:
            result = functional.linear(given, self._weights[name := f"blk.{at}.{part}"])
            if adapted and name in self.adapter:
                down, up = self.adapter[name]
                return result + functional.linear(
                    functional.linear(given, down.to(_FLOAT)), (SCALE * up).to(_FLOAT)
                )
            return result

        normed = self._normed(x, f"blk.{at}.attn_norm")
        size, residual = self._facts["attention.key_length"], self._facts["residual_scale"]
        q, k, v = (project(f"attn_{e}", normed).unflatten(1, (-1, size)).transpose(0, 1) for e in "qkv")
        q, k = self._rotated(q, rows.positions), self._rotated(k, rows.positions)
        keys, values = (torch.cat(parts, 1) for parts in zip(*past, (k, v), strict=True))
        # Spelt out, since on a CPU PyTorch's own attention takes five times as long to go backwards.
        by_key = q.reshape(len(k), -1, size)
        scores = torch.baddbmm(rows.bias, by_key, keys.mT, alpha=self._facts["attention.scale"])
        attended = (scores.softmax(-1) @ values).view(q.shape)
        x = x + residual * project("attn_output", attended.transpose(0, 1).flatten(1))
        normed = self._normed(x, f"blk.{at}.ffn_norm")
        gated = functional.silu(project("ffn_gate", normed)) * project("ffn_up", normed)
        return x + residual * project("ffn_down", gated), (k, v)

    def logits(self, x: Tensor) -> Tensor:
        scores = functional.linear(self._normed(x, "output_norm"), self._weights["token_embd"])
        return scores.float() / self._facts["logit_scale"]

    def load_adapter(self, file: Path) -> None:
        saved = {each.name: torch.tensor(each.data).float() for each in gguf.GGUFReader(file).tensors}
        for name in self.adapter:
            down, up = (saved[f"{name}.weight.lora_{side}"].requires_grad_() for side in "ab")
            self.adapter[name] = down, up

    def save_adapter(self, file: Path) -> None:
        writer = gguf.GGUFWriter(file, "granite")
        writer.add_type(gguf.GGUFType.ADAPTER)
        writer.add_string(gguf.Keys.Adapter.TYPE, "lora")
        writer.add_float32(gguf.Keys.Adapter.LORA_ALPHA, SCALE * RANK)
        mark = [self._facts["tokenizer.ggml.tokens"].index(MARK)]
        kinds = gguf.GGUFValueType
        writer.add_key_value(gguf.Keys.Adapter.ALORA_INVOCATION_TOKENS, mark, kinds.ARRAY, kinds.UINT32)
        for name, pair in self.adapter.items():
            for side, matrix in zip("ab", pair, strict=True):
                writer.add_tensor(f"{name}.weight.lora_{side}", matrix.detach().half().numpy())
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_tensors_to_file()
        writer.close()

    def _normed(self, x: Tensor, name: str) -> Tensor:
        epsilon = self._facts["attention.layer_norm_rms_epsilon"]
        return functional.rms_norm(x, x.shape[-1:], self._weights[name].float(), epsilon).to(_FLOAT)

    def _rotated(self, x: Tensor, positions: Tensor) -> Tensor:
        """llama.cpp turns neighbouring pairs of features."""
        speeds = self._facts["rope.freq_base"] ** -(torch.arange(0, x.shape[-1], 2) / x.shape[-1])
        pairs = torch.view_as_complex(x.float().unflatten(-1, (-1, 2)))
        return torch.view_as_real(pairs * torch.exp(1j * positions[:, None] * speeds)).flatten(-2).to(_FLOAT)
