import io
import json
from types import SimpleNamespace

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from annotation.models import Campaign, Worker
from annotation.site.operation import host, model_checks, site_checks
from annotation.site.operation.host import Torch, worker_facts
from tests.annotation.site.backups.acts import sqlite_site
from tests.builders import command
from tests.services import free_port


@pytest.fixture
def quick_torch(monkeypatch):
    monkeypatch.setattr(model_checks, "ask_torch", lambda: Torch("2.6", "12.4", "Simulated GPU"))


def statuses(report):
    return {name: check["status"] for name, check in report["checks"].items()}


def test_it_runs_with_nothing_answering_and_says_what_to_start(tmp_path):
    site = sqlite_site(tmp_path / "home")
    (tmp_path / "broken").mkdir()
    (tmp_path / "broken" / "torch.py").write_text("raise OSError('libtorch.so is missing')")
    site.environment |= {
        "DATABASE_URL": f"postgres://lab:hunter2@127.0.0.1:{free_port()}/lab",
        "CELERY_BROKER_URL": f"redis://:hunter2@127.0.0.1:{free_port()}/0",
        "POLYSEME_STORAGE": "absent.Storage",
        "POLYSEME_ENCODER": str(tmp_path / "no model"),
        "PYTHONPATH": str(tmp_path / "broken"),
    }
    result = site.run("doctor", "--json")
    report = json.loads(result.stdout)
    assert (result.returncode, report["ok"]) == (1, False)
    assert result.stderr.endswith("Missing: database, broker, storage, torch, encoder.\n")
    assert {statuses(report)[name] for name in ("migrations", "releases", "workers")} == {"skipped"}
    assert "Start PostgreSQL" in report["checks"]["database"]["remedy"]
    assert "libtorch.so is missing" in report["checks"]["torch"]["found"]
    assert "hunter2" not in result.stdout


def test_it_creates_no_database(db, quick_torch, monkeypatch, tmp_path, settings):
    if connection.vendor != "sqlite":
        pytest.skip("only SQLite makes a database by connecting")
    settings.MEDIA_ROOT = tmp_path / "files"
    monkeypatch.setitem(connection.settings_dict, "NAME", str(tmp_path / "new.sqlite3"))
    report = command("doctor")
    assert (statuses(report)["migrations"], list(tmp_path.iterdir())) == ("skipped", [])


def test_a_site_in_order_and_then_what_goes_wrong_with_it(campaign, quick_torch, settings):
    output = io.StringIO()
    call_command("doctor", stdout=output)
    assert "warning  workers     none for “default”" in output.getvalue()
    assert "Run `polyseme serve` or `polyseme worker`." in output.getvalue()
    for queue in ("default", "models"):
        Worker.objects.create(name="1@far", queue=queue, seen_at=timezone.now(), **worker_facts([]))
    found = statuses(command("doctor"))
    assert {found[name] for name in ("database", "migrations", "workers", "torch")} == {"ok"}

    settings.SECRET_KEY = "another"
    Campaign.objects.update(encoder="/no/such/folder")
    with pytest.raises(CommandError, match="Missing: workers, encoder"):
        command("doctor")
    MigrationRecorder(connection).record_unapplied("sessions", "0001_initial")
    assert site_checks.check_migrations().found == "1 still to apply"
    MigrationRecorder(connection).record_applied("annotation", "9999_later")
    with pytest.raises(CommandError, match="Missing: migrations"):
        command("doctor")


def test_an_encoder_is_looked_for_and_never_fetched(settings, tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    settings.DEFAULT_ENCODER = "lab/model"
    assert model_checks.check_encoders([]).found == "lab/model is not downloaded yet"
    assert not list(tmp_path.iterdir())
    cached = tmp_path / "models--lab--model"
    for path in ("refs/main", "snapshots/abc/model.safetensors", "config.json"):
        (cached / path).parent.mkdir(parents=True, exist_ok=True)
        (cached / path).write_text("abc")
    assert model_checks.check_encoders([str(cached)]).status == "ok"


@pytest.mark.parametrize(
    ("cuda", "driver", "status", "advice"),
    [("", False, "ok", ""), ("", True, "warning", "CUDA build"), ("12.4", True, "warning", "smi")],
)
def test_a_gpu_that_torch_cannot_use(monkeypatch, tmp_path, cuda, driver, status, advice):
    (tmp_path / "torch.py").write_text(
        f"__version__ = '2.6'\nclass version: cuda = {cuda or None!r}\n"
        "class cuda: is_available = lambda: False"
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setattr(model_checks, "has_gpu_driver", lambda: driver)
    assert host.ask_torch() == ("2.6", cuda, "", "")
    finding = model_checks.check_torch()
    assert (finding.status, advice in finding.remedy) == (status, True)


def test_a_gpu_is_fine_only_once_it_has_computed(monkeypatch, tmp_path):
    (tmp_path / "torch.py").write_text(
        "__version__, float16 = '2.13', None\nclass version: cuda = '13.0'\n"
        "class cuda: is_available, get_device_name = lambda: True, lambda: 'Simulated V100'\n"
        "def ones(*size, **where): raise RuntimeError('no kernel image is available\\nAdvice')"
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    finding = model_checks.check_torch()
    assert (finding.status, "CUDA 12.6" in finding.remedy) == ("missing", True)
    assert finding.found.endswith("compute on Simulated V100: no kernel image is available")


def test_an_open_home_a_full_disk_no_pipeline_and_no_tls(settings, tmp_path, monkeypatch):
    settings.HOME, settings.SITE_URL = tmp_path, "http://lab.example"
    tmp_path.chmod(0o755)
    monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=10**6))
    monkeypatch.setattr(model_checks, "installed_pipelines", list)
    assert "chmod" in site_checks.check_home().remedy
    assert site_checks.check_disk().status == "missing"
    assert "download_pipeline fr" in model_checks.check_spacy().remedy
    assert "unencrypted" in site_checks.check_tls().found
    settings.SITE_URL = "https://lab.example"
    assert "SESSION_COOKIE_SECURE" in site_checks.check_tls().found
