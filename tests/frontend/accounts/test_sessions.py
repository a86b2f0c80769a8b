import pytest
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.utils import timezone

from tests.builders import client_for


@pytest.mark.parametrize(
    "end",
    [
        lambda: Session.objects.update(expire_date=timezone.now()),
        lambda: Session.objects.update(session_data="altered"),
        lambda: User.objects.update(is_active=False),
    ],
    ids=["expired", "altered", "switched off"],
)
def test_a_login_ends_at_the_next_request(campaign, ann, end):
    client = client_for(ann)
    assert client.send("GET", "campaigns/verbs/progress/").status_code == 200
    end()
    assert client.send("GET", "campaigns/verbs/progress/").status_code == 401
