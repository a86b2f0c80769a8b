import pytest
from django.db import OperationalError, connection

from tests.builders import client_for


def answer_when_queries_raise(error, user, path, **headers):
    def fail(*_):
        raise error

    client = client_for(user)
    client.raise_request_exception = False
    with connection.execute_wrapper(fail):
        return client.get(path, headers=headers)


def test_without_its_database_the_site_says_to_try_again(ann, caplog):
    outage = OperationalError("connection refused")
    page = answer_when_queries_raise(outage, ann, "/")
    api = answer_when_queries_raise(outage, ann, "/api/v1/campaigns/verbs/progress/")
    assert [(r.status_code, r["Retry-After"]) for r in (page, api)] == [(503, "5")] * 2
    assert api.json()["detail"].startswith("The database is not answering.")
    assert api.json()["detail"] in page.text
    assert "connection refused" not in page.text
    assert "Traceback" not in caplog.text


@pytest.mark.parametrize("path", ["/", "/api/v1/campaigns/verbs/progress/"])
def test_a_bug_is_a_500_that_tells_only_the_log(ann, caplog, path):
    response = answer_when_queries_raise(RuntimeError("a secret"), ann, path)
    assert response.status_code == 500
    assert "the server's log has the details" in response.text
    assert "a secret" not in response.text
    assert "Traceback" in caplog.text
