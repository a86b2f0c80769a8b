import pytest
from django.contrib.auth.models import User


@pytest.fixture
def root(db):
    """The site's administrator."""
    return User.objects.create_superuser("root", password="root's password")
