import pytest

from tests.annotation.lab.campaigns import labelled_campaign


@pytest.fixture
def campaign(staffed, ann, bea, fake_encoder):
    return labelled_campaign(staffed, ann, bea)
