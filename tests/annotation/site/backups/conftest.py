import pytest

from annotation.gold.releases import freeze
from annotation.systems.suggesting import Use, use_for_suggestions
from tests.annotation.systems.acts import predict
from tests.builders import command, label_all


@pytest.fixture(autouse=True)
def _own_files(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "files"


@pytest.fixture
def backup(transactional_db, campaign, ann, bea, tmp_path):
    """The backup of a campaign in which all is agreed and released."""
    label_all(campaign, ann)
    label_all(campaign, bea)
    predict(campaign, "modèle", [1, (2, 3), 9], confidence=0.5)
    use_for_suggestions(campaign.systems.get(), Use.CUE, actor=None)
    freeze(campaign, "v1", actor=None)
    command("backup", tmp_path / "backup.zip")
    return tmp_path / "backup.zip"
