"""What can go wrong between a model's folder and its device."""

import numpy as np
import pytest
import sentencepiece
import torch
import transformers

from senses.wsd import DEFAULT_READING, Target
from senses.wsd.encoder import Encoder, EncoderError
from tests.senses.wsd.tiny_models import save_tiny_model

NO_KERNEL = "CUDA error: no kernel image is available for execution on the device"
FAILURES = [
    (torch.OutOfMemoryError(), "too little free memory"),
    (torch.AcceleratorError(NO_KERNEL + "\nCompile with…"), rf"GPU failed \({NO_KERNEL}\); run"),
    (RuntimeError("CUDA error: CUBLAS_STATUS_ALLOC_FAILED"), "GPU failed .*CUBLAS"),
]


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return save_tiny_model("bert", tmp_path_factory.mktemp("bert"))


def raising(error):
    def fail(*arguments):
        raise error

    return fail


@pytest.mark.parametrize(("error", "cause"), FAILURES)
def test_a_gpu_that_cannot_take_the_model_is_named(model, monkeypatch, error, cause):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    moved = torch.nn.Module.to
    monkeypatch.setattr(
        torch.nn.Module,
        "to",
        lambda module, where: raising(error)() if where == "cuda" else moved(module, where),
    )
    with pytest.raises(EncoderError, match=cause):
        Encoder(model, DEFAULT_READING, "float32")


@pytest.mark.parametrize(("error", "cause"), FAILURES)
def test_a_gpu_that_fails_at_work_is_named(model, monkeypatch, error, cause):
    encoder = Encoder(model, DEFAULT_READING, "float32")
    encoder.device = "cuda"
    monkeypatch.setattr(encoder, "_forward", raising(error))
    with pytest.raises(EncoderError, match=cause):
        encoder.encode([Target("Il part.", 3, 7)])


def test_a_folder_with_only_a_sentencepiece_model_loads(tmp_path):
    save_tiny_model("camembert", tmp_path)
    for path in tmp_path.glob("tokenizer*"):
        path.unlink()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(["Il part vite.", "Elle reste ici."]),
        model_prefix=str(tmp_path / "sentencepiece.bpe"),
        vocab_size=18,
        minloglevel=2,
    )
    tokenizer = transformers.AutoTokenizer.from_pretrained(tmp_path)
    assert (
        tokenizer.decode(tokenizer("Il reste.").input_ids, skip_special_tokens=True) == "Il reste."
    )
    vectors = Encoder(str(tmp_path), DEFAULT_READING).encode([Target("Il part.", 3, 7)])
    assert np.isfinite(vectors).all()
