"""`doctor`'s checks of what suggestions and parsing need. None downloads anything."""

import shlex
import sys
from collections.abc import Iterable
from pathlib import Path

from django.conf import settings
from huggingface_hub import try_to_load_from_cache
from huggingface_hub.errors import HFValidationError

from annotation.models import Campaign
from annotation.site.operation.findings import Finding, Level
from annotation.site.operation.host import ask_torch, has_gpu_driver
from annotation.suggestions import encoder_of
from core.errors import PolysemeError
from corpora.pipelines import installed_pipelines

_PYTHON = shlex.quote(sys.executable)
_WEIGHTS = ("model.safetensors", "pytorch_model.bin")


def check_torch() -> Finding:
    reinstall = f"{_PYTHON} -m pip install --force-reinstall torch"
    try:
        version, cuda, gpu, fault = ask_torch()
    except PolysemeError as error:
        return Finding(Level.MISSING, f"it cannot be loaded: {error}", f"Run: {reinstall}")
    if fault:
        found = f"{version}, with CUDA {cuda}, cannot compute on {gpu or 'the GPU'}: {fault}"
        remedy = (
            "If its memory is not just full, install a build of torch made for this card: "
            "CUDA 12.6's for one older than Turing (with Docker, set GPU_TORCH_INDEX). "
            "To use the CPU, set CUDA_VISIBLE_DEVICES to nothing."
        )
        return Finding(Level.MISSING, found, remedy)
    if gpu:
        return Finding(Level.OK, f"{version}, with CUDA {cuda} on {gpu}")
    if not has_gpu_driver():
        return Finding(Level.OK, f"{version}, on the CPU; this machine has no NVIDIA driver")
    if not cuda:
        found = f"{version} is built without CUDA, on a machine with an NVIDIA driver"
        return Finding(Level.WARNING, found, f"To use the GPU, install a CUDA build: {reinstall}")
    remedy = f"Check that `nvidia-smi` shows a GPU and CUDA {cuda}, and CUDA_VISIBLE_DEVICES."
    return Finding(Level.WARNING, f"{version} finds no GPU that it can use", remedy)


def encoders_in_use() -> set[str]:
    campaigns = Campaign.objects.exclude(status=Campaign.Status.CLOSED)
    return set(map(encoder_of, campaigns.exclude(suggestions=Campaign.Suggestions.OFF)))


def check_encoders(in_use: Iterable[str]) -> Finding:
    """The worst that there is to say of the default encoder and of these."""
    findings = [_check_encoder(name) for name in sorted({settings.DEFAULT_ENCODER, *in_use})]
    worst = max((each.status for each in findings), key=list(Level).index)
    shown = [each for each in findings if each.status == worst]
    return Finding(worst, "; ".join(each.found for each in shown), shown[0].remedy)


def _check_encoder(name: str) -> Finding:
    if Path(name, "config.json").expanduser().is_file():
        return Finding(Level.OK, f"{name} is a model's folder")
    try:
        cached = any(isinstance(try_to_load_from_cache(name, file), str) for file in _WEIGHTS)
    except HFValidationError:
        remedy = "Correct POLYSEME_ENCODER, or the model on the campaign's Suggestions page."
        return Finding(Level.MISSING, f"{name} is neither a model's folder nor its name", remedy)
    if cached:
        return Finding(Level.OK, f"{name} is downloaded")
    remedy = (
        "A worker fetches it from huggingface.co when it is first needed. With no way there, "
        "copy the model's folder here and give its path in POLYSEME_ENCODER."
    )
    return Finding(Level.WARNING, f"{name} is not downloaded yet", remedy)


def check_spacy() -> Finding:
    if pipelines := installed_pipelines():
        return Finding(Level.OK, ", ".join(pipelines))
    remedy = "Get one under Corpora → Languages or, for French, run: polyseme download_pipeline fr"
    return Finding(Level.WARNING, "no pipeline, so raw text cannot be imported", remedy)
