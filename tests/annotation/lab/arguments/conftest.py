import pytest

from annotation.lab.arguments import jobs
from tests.annotation.lab.arguments.fakes import parse_flat


@pytest.fixture
def fake_pipeline(monkeypatch):
    """Stand in for any pipeline. Returns the texts parsed so far."""
    log = []

    def run(texts, pipeline):
        log.extend(texts)
        return map(parse_flat, texts)

    monkeypatch.setattr("corpora.pipelines.import_string", lambda name: run)
    monkeypatch.setattr("corpora.pipelines.installed_pipelines", lambda: ["xx_flat", "xx_other"])
    monkeypatch.setattr(jobs, "SENTENCES_A_STEP", 4)
    return log
