"""The compose file's services at work, then each of them killed while people label."""

import json
from collections import Counter, defaultdict
from contextlib import contextmanager

import pytest

from tests.docker.clients import Administrator, Annotator
from tests.docker.stack import running_stack
from tests.services import wait_for

pytestmark = pytest.mark.xdist_group("stack")

OVERLAP = 2
SENTENCES = 50
TABLE = "occurrence,lemma,pos,text,target\n" + "".join(
    f"{n},voir,VERB,Je vois {n} choses.,vois\n" for n in range(SENTENCES)
)
SET_UP = f"""
import json
from tests.builders import command, make_campaign
make_campaign(per_lemma=4000, overlap={OVERLAP}, suggestions="off")
names = [f"simulated-{{n}}" for n in range(8)]
tokens = {{n: command("add_member", "verbs", n, "--role=annotator")["token"] for n in names}}
print(json.dumps(tokens))
"""
LABELS = """
SELECT username, item.key, label.answer
FROM annotation_label label
JOIN auth_user ON auth_user.id = label.annotator_id
JOIN annotation_item item ON item.id = label.item_id
"""


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    with running_stack(tmp_path_factory.mktemp("stack")) as stack:
        yield stack


@pytest.fixture(scope="module")
def administrator(stack):
    return Administrator(stack)


@pytest.fixture
def annotators(stack):
    result = stack.web.execute("polyseme", "shell", "--no-imports", "--command", SET_UP)
    assert result.returncode == 0, result.stderr
    people = [Annotator(stack.url, "verbs", *pair) for pair in json.loads(result.stdout).items()]
    for person in people:
        person.start()
    yield people
    for person in people:
        person.stop()


def ended(stack, job):
    """Wait for the job's end, and return its status and error."""
    sql = "SELECT status, error FROM annotation_job WHERE id = %s AND finished_at IS NOT NULL"
    with stack.connect(autocommit=True) as connection:
        return wait_for(lambda: connection.execute(sql, [job]).fetchone(), 300)


def parse(administrator, name):
    return administrator.import_corpus(name, "raw.txt", "Il pleut.", pipeline="fr_core_news_sm")


def ran(container, job):
    records = [json.loads(line) for line in container.log.splitlines() if line.startswith("{")]
    return any(record.get("job") == job for record in records)


def everyone_labels(annotators):
    before = [len(person.acknowledged) for person in annotators]
    wait_for(
        lambda: all(len(p.acknowledged) > n + 2 for p, n in zip(annotators, before, strict=True))
    )


def everyone_meets(annotators, outcome):
    wait_for(lambda: all(person.outcomes[outcome] for person in annotators))


def outcomes(annotators):
    return {outcome for person in annotators for outcome in person.outcomes}


@contextmanager
def an_import_in_mid_job(stack, administrator, name):
    """Hold a worker inside its first batch of rows, by a lock that the labelling does not need."""
    waiting = (
        "SELECT 1 FROM pg_locks WHERE relation = 'corpora_occurrence'::regclass AND NOT granted"
    )
    connection = stack.connect()
    try:
        connection.execute("LOCK TABLE corpora_occurrence IN SHARE MODE")
        job = administrator.import_corpus(name, "table.csv", TABLE)
        wait_for(lambda: connection.execute(waiting).fetchone())
        yield job
    finally:
        connection.close()


def test_the_services_start_together_and_share_no_home(stack, administrator):
    assert stack.is_healthy("postgres")
    assert stack.is_healthy("redis")
    homes = {container.environment["POLYSEME_HOME"] for container in stack.containers.values()}
    assert len(homes) == len(stack.containers) == 4
    # The file goes from the web server to a worker through the storage.
    assert ended(stack, administrator.import_corpus("first", "table.csv", TABLE)) == ("done", "")


def test_a_host_does_not_make_up_a_secret_key_of_its_own(stack):
    result = stack.web.execute("env", "POLYSEME_SECRET_KEY=", "polyseme", "worker", "--check")
    assert (result.returncode, result.stderr[:23]) == (1, "Set POLYSEME_SECRET_KEY")


def test_there_is_only_one_first_administrator(stack, administrator):
    again = stack.web.execute("polyseme", "invite_administrator")
    assert (again.returncode, again.stdout) == (1, "")


def test_a_model_job_goes_to_the_gpu_worker(stack, administrator):
    job = parse(administrator, "raw")
    assert ended(stack, job) == ("done", "")
    wait_for(lambda: ran(stack.containers["gpu-worker"], job))
    assert not ran(stack.containers["cpu-worker"], job)


def test_each_service_may_be_killed_while_eight_people_label(stack, administrator, annotators):
    worker, jobs = stack.containers["worker"], {}
    everyone_labels(annotators)

    with an_import_in_mid_job(stack, administrator, "worker") as jobs["worker"]:
        worker.kill()
    worker.launch()
    everyone_labels(annotators)

    stack.redis.kill()
    jobs["redis"] = administrator.import_corpus("redis", "table.csv", TABLE)
    everyone_labels(annotators)
    assert not any(map(stack.is_healthy, ("redis", "cpu-worker")))
    stack.redis.start()
    assert outcomes(annotators) == {200}

    with an_import_in_mid_job(stack, administrator, "postgres") as jobs["postgres"]:
        stack.postgres.kill()
    everyone_meets(annotators, 503)
    for path in ("/", "/api/v1/campaigns/verbs/progress/"):
        refusal = administrator.get(path)
        assert (refusal.status_code, "database is not answering" in refusal.text) == (503, True)
    assert not any(map(stack.is_healthy, ("postgres", "web")))
    stack.postgres.start()
    everyone_labels(annotators)
    assert outcomes(annotators) == {200, 503}

    stack.web.kill()
    everyone_meets(annotators, "no answer")
    stack.web.start()
    everyone_labels(annotators)

    for person in annotators:
        person.stop()
    for person in annotators:
        person.join()
    assert outcomes(annotators) == {200, 503, "no answer"}
    check_labels(stack, [label for person in annotators for label in person.acknowledged])
    # The models' workers were never restarted: they have found both servers again by themselves.
    assert ended(stack, parse(administrator, "afterwards")) == ("done", "")
    check_imports(stack, jobs)
    for name, container in stack.containers.items():
        assert container.answers(), name
        assert "Traceback" not in container.log, container.log


def check_labels(stack, acknowledged):
    assert Counter(stack.query(LABELS)) == Counter(set(acknowledged)) == Counter(acknowledged)
    given = defaultdict(list)
    for person, item, answer in acknowledged:
        given[item].append((person, answer))
    assert max(map(len, given.values())) == OVERLAP
    assert all(len(dict(labels)) == len(labels) for labels in given.values())
    settled = {
        item: "decided" if len(set(dict(labels).values())) == 1 else "disputed"
        for item, labels in given.items()
        if len(labels) == OVERLAP
    }
    assert (
        dict(stack.query("SELECT key, status FROM annotation_item WHERE status <> 'open'"))
        == settled
    )


def check_imports(stack, jobs):
    sizes = """
        SELECT ready, (SELECT count(*) FROM corpora_sentence WHERE corpus_id = corpus.id)
        FROM corpora_corpus corpus WHERE name = %s
    """
    for name, job in jobs.items():
        assert ended(stack, job) == ("done", "")
        assert stack.query(sizes, name) == [(True, SENTENCES)]
    assert not stack.query("SELECT kind FROM annotation_job WHERE status <> 'done'")
