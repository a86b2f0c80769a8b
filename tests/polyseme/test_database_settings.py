import pytest
from django.core.exceptions import ImproperlyConfigured

from polyseme.database import database_settings


def test_a_database_of_another_kind_is_refused(tmp_path):
    with pytest.raises(ImproperlyConfigured, match="must begin with postgres://"):
        database_settings(tmp_path, "mysql://lab@localhost/lab")
