"""The cheapest arithmetic that each machine runs faster than float32."""

import ctypes
import mmap
import os
from typing import Any, Literal

import torch

Precision = Literal["float32", "float16", "bfloat16", "int8"]

# Without VNNI, x86 adds pairs of products in 16 bits; 7-bit weights keep that from overflowing.
_WEIGHT_STEPS = 63
_INPUT_STEPS = 127
_INPUT_ZERO = 128
# Rows of a vocabulary's table that are copied at a time. A smaller table is left as it is.
_TABLE_ROWS = 16_384

# oneDNN keeps a kernel for each shape that it meets, 1,024 by default, and each pins a megabyte or
# two of the heap. Without padding, nearly every product has a new shape.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "16")


def best_precision(device: str) -> Precision:
    if device == "cuda":
        return "float16"
    if not torch.backends.mkldnn.is_available():
        return "float32"
    if torch.backends.cpu.get_cpu_capability().startswith("AVX"):
        return "int8"
    # Emulated bfloat16 is several times slower than float32.
    return "bfloat16" if torch.ops.mkldnn._is_mkldnn_bf16_supported() else "float32"


def convert(model: Any, precision: Precision) -> None:
    """Change a float32 model in place."""
    for parent in list(model.modules()) if precision in ("int8", "bfloat16") else ():
        for name, child in parent.named_children():
            if type(child) is torch.nn.Embedding and len(child.weight) > _TABLE_ROWS:
                setattr(parent, name, _Int8Table(child))
            elif type(child) is torch.nn.Linear and precision == "int8":
                setattr(parent, name, _Int8Linear(child))
    if precision != "int8":
        model.to(getattr(torch, precision))
        return
    for weights in model.parameters():
        # The model's file stays mapped in memory for as long as one tensor points into it.
        weights.data = weights.data.clone()


class _Int8Table(torch.nn.Module):  # type: ignore[misc]
    """A vocabulary's vectors in 8 bits. In a multilingual model they are most of its weight."""

    def __init__(self, table: Any) -> None:
        super().__init__()
        weight = table.weight.detach()
        self.register_buffer("steps", torch.empty(weight.shape, dtype=torch.int8))
        self.register_buffer("scales", torch.empty(len(weight), 1))
        parts = (whole.split(_TABLE_ROWS) for whole in (weight, self.steps, self.scales))
        for rows, steps, scales in zip(*parts, strict=True):
            scales.copy_(rows.abs().amax(dim=1, keepdim=True).clamp_min(1e-12) / _INPUT_STEPS)
            steps.copy_((rows / scales).round_())
            _discard(rows)

    def forward(self, ids: Any) -> Any:
        return self.steps[ids] * self.scales[ids]


def _discard(tensor: Any) -> None:
    """Give back the whole pages of a tensor that will never be read again."""
    first = -(-tensor.data_ptr() // mmap.PAGESIZE) * mmap.PAGESIZE
    size = (tensor.data_ptr() + tensor.nbytes - first) // mmap.PAGESIZE * mmap.PAGESIZE
    if size > 0 and tensor.is_contiguous() and hasattr(mmap, "MADV_DONTNEED"):
        ctypes.CDLL(None).madvise(ctypes.c_void_p(first), ctypes.c_size_t(size), mmap.MADV_DONTNEED)


class _Int8Linear(torch.nn.Module):  # type: ignore[misc]
    """A linear layer in 8 bits, with one scale for each word piece.

    torch's dynamic quantisation has one scale for the whole batch: a few huge activations then
    cost every piece its precision, and a vector depends on the other sentences of its batch.
    """

    def __init__(self, layer: Any) -> None:
        super().__init__()
        weight = layer.weight.detach()
        self._scales = weight.abs().amax(dim=1).clamp_min(1e-12) / _WEIGHT_STEPS
        self._zeros = torch.zeros(len(weight), dtype=torch.long)
        steps = (weight / self._scales[:, None]).round().to(torch.int8)
        self._packed = torch.ops.onednn.qlinear_prepack(steps, None)
        self._bias = torch.zeros(len(weight)) if layer.bias is None else layer.bias.detach().clone()

    def forward(self, inputs: Any) -> Any:
        rows = inputs.reshape(-1, inputs.shape[-1])
        # Two passes that only read are faster than `abs`, which writes a copy.
        largest = torch.maximum(rows.amax(dim=1, keepdim=True), -rows.amin(dim=1, keepdim=True))
        scales = largest.clamp_min_(1e-12).div_(_INPUT_STEPS)
        # The cast to signed bytes is five times faster; flipping their top bit adds the zero.
        signed = (rows * scales.reciprocal()).round_().to(torch.int8)
        steps = signed.view(torch.uint8).bitwise_xor_(_INPUT_ZERO)
        products = torch.ops.onednn.qlinear_pointwise(
            steps, 1.0, _INPUT_ZERO, self._packed, self._scales, self._zeros,
            None, 1.0, 0, torch.float32, "none", [], "",
        )  # fmt: skip
        torch.addcmul(self._bias, products, scales, out=products)
        return products.view(*inputs.shape[:-1], -1)
