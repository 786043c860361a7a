"""Turn OpenAI's published weights into a CTranslate2 model, without PyTorch."""

import json
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec
from safetensors.numpy import load_file
from tokenizers import Tokenizer

PUBLISHED = ("config.json", "generation_config.json", "tokenizer.json", "model.safetensors")


def convert(source: Path, target: Path) -> None:
    """`source` holds the PUBLISHED files. The weights are stored as 8-bit integers."""
    config, generation = (json.loads((source / name).read_bytes()) for name in PUBLISHED[:2])
    weights = _Weights(load_file(source / "model.safetensors"))
    sizes = (
        f"{side}_{n}" for side in ("encoder", "decoder") for n in ("layers", "attention_heads")
    )
    spec = WhisperSpec(*(config[size] for size in sizes))
    for name in ("conv1", "conv2"):
        weights.linear(getattr(spec.encoder, name), f"encoder.{name}")
    spec.decoder.embeddings.weight = weights["decoder.embed_tokens.weight"]
    spec.decoder.projection.weight = spec.decoder.embeddings.weight
    for side in ("encoder", "decoder"):
        stack = getattr(spec, side)
        stack.position_encodings.encodings = weights[f"{side}.embed_positions.weight"]
        weights.norm(stack.layer_norm, f"{side}.layer_norm")
        for number, layer in enumerate(stack.layer):
            weights.layer(layer, f"{side}.layers.{number}")
    tokenizer = Tokenizer.from_file(str(source / "tokenizer.json"))
    tokens = enumerate(map(tokenizer.id_to_token, range(config["vocab_size"])))
    # Some tokenizers leave out the timestamps. The token "" is what marks a multilingual model.
    spec.register_vocabulary([f"<|time {n}|>" if token is None else token for n, token in tokens])
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.alignment_heads = generation.get("alignment_heads", [[0, 0]])
    spec.config.lang_ids = sorted(generation.get("lang_to_id", {}).values())
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(target))
    shutil.copyfile(source / "tokenizer.json", target / "tokenizer.json")


class _Weights:
    def __init__(self, arrays: Mapping[str, Any]) -> None:
        self._arrays = arrays

    def __getitem__(self, name: str) -> Any:
        return self._arrays[f"model.{name}"].astype(np.float32, copy=False)

    def norm(self, spec: Any, name: str) -> None:
        spec.gamma, spec.beta = self[f"{name}.weight"], self[f"{name}.bias"]

    def linear(self, spec: Any, *names: str) -> None:
        """Several are fused into one. Keys have no bias."""
        spec.weight = np.concatenate([self[f"{name}.weight"] for name in names])
        none = np.zeros(len(spec.weight) // len(names), np.float32)
        biases = [none if name.endswith("k_proj") else self[f"{name}.bias"] for name in names]
        spec.bias = np.concatenate(biases)

    def layer(self, spec: Any, name: str) -> None:
        self._attention(spec.self_attention, f"{name}.self_attn", ("qkv", "o"))
        if hasattr(spec, "attention"):
            self._attention(spec.attention, f"{name}.encoder_attn", ("q", "kv", "o"))
        self.linear(spec.ffn.linear_0, f"{name}.fc1")
        self.linear(spec.ffn.linear_1, f"{name}.fc2")
        self.norm(spec.ffn.layer_norm, f"{name}.final_layer_norm")

    def _attention(self, spec: Any, name: str, fused: tuple[str, ...]) -> None:
        for linear, parts in zip(spec.linear, fused, strict=True):
            self.linear(linear, *(f"{name}.{'out' if p == 'o' else p}_proj" for p in parts))
        self.norm(spec.layer_norm, f"{name}_layer_norm")
