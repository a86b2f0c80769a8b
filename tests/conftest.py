"""A fixed cast: ann and bea annotate, judge adjudicates, boss manages, and stranger has no role."""

import gc

import pytest
from django.contrib.auth.models import User
from django.utils import translation
from hypothesis import HealthCheck, settings

from annotation.campaigns.members import add_member
from annotation.models import Role
from tests.builders import make_campaign
from tests.sites import running_site

pytest_plugins = [
    "tests.browser.fixtures",
    "tests.annotation.suggestions.fakes",
    "tests.corpora.local_releases",
]

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=50,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.register_profile(
    "long", settings.get_profile("seeded"), derandomize=False, max_examples=1000, print_blob=True
)
settings.load_profile("seeded")
# With torch, spaCy and scipy loaded, the default spends an eighth of the time collecting garbage.
gc.set_threshold(20_000)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        uses_one = {"db", "transactional_db", "empty_site"} & set(item.fixturenames)
        once = "page_for" in item.fixturenames or item.get_closest_marker("one_database")
        if (uses_one or item.get_closest_marker("django_db")) and not once:
            item.add_marker("database")


def pytest_collection_finish():
    gc.freeze()


def pytest_runtest_setup():
    # A request in French leaves its language active in the thread.
    translation.deactivate()


def _person(name):
    @pytest.fixture(name=name)
    def person(db):
        return User.objects.create_user(name, password=f"{name}'s password")

    return person


ann, bea, judge, boss, stranger = map(_person, ("ann", "bea", "judge", "boss", "stranger"))


@pytest.fixture
def root(db):
    """The site's administrator."""
    return User.objects.create_superuser("root", password="root's password")


@pytest.fixture
def staffed(ann, bea, judge, boss):
    """Give the cast their roles in a campaign, and return it."""

    def staff(campaign):
        roles = Role.ANNOTATOR, Role.ANNOTATOR, Role.ADJUDICATOR, Role.MANAGER
        for user, role in zip((ann, bea, judge, boss), roles, strict=True):
            add_member(campaign, user, role, actor=None)
        return campaign

    return staff


@pytest.fixture
def campaign(staffed):
    """`verbs`: five items each of aboutir (3 senses) and juger (4), at overlap 2."""
    return staffed(make_campaign())


@pytest.fixture
def empty_site(tmp_path):
    with running_site(tmp_path / "home") as site:
        yield site


@pytest.fixture
def site(empty_site):
    empty_site.skip_migrating()
    return empty_site
