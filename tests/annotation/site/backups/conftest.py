import pytest

from annotation.gold.releases import freeze
from tests.builders import command, label_all


@pytest.fixture(autouse=True)
def _own_files(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "files"


@pytest.fixture
def backup(transactional_db, campaign, ann, bea, tmp_path):
    """The backup of a campaign in which all is agreed and released."""
    label_all(campaign, ann)
    label_all(campaign, bea)
    freeze(campaign, "v1", actor=None)
    command("backup", tmp_path / "backup.zip")
    return tmp_path / "backup.zip"
