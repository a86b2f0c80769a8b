import pytest

from tests.annotation.systems.acts import make_gold
from tests.annotation.systems.stand_in import serving


@pytest.fixture
def decided(campaign, ann, bea):
    """Aboutir's five items have sense 1 as gold, and juger's have 1, 1, 2, 3 and 4."""
    make_gold(campaign, (ann, bea))
    return campaign


@pytest.fixture
def server(settings):
    """The site's one language model, `local`."""
    with serving() as server:
        settings.LANGUAGE_MODELS = server.offered()
        yield server
