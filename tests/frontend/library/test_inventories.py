import pytest

from annotation.models import Job
from senses.formats.records import EntryRecord, ExampleRecord, SenseRecord
from senses.importing import store_inventory
from senses.models import Inventory
from tests.builders import client_for, make_inventory, run_jobs
from tests.senses.local_wiki import local_wiki

FETCH = "/new-inventory/wiktionary/"
TYPED = {"lemmas": "geler", "pos": "VERB", "name": "typed", "contact": "lab@example.org"}


@pytest.fixture
def manager(campaign, boss):
    return client_for(boss)


@pytest.fixture
def inventory(db):
    def entry(lemma, *glosses, headword=""):
        example = ExampleRecord("<b>gras</b>", 3, 7, "<i>Moi</i>")
        senses = (SenseRecord(gloss, "1", gloss, examples=(example,)) for gloss in glosses)
        return EntryRecord(lemma, "VERB", tuple(senses), headword)

    entries = [
        entry("vider", "Ôter le contenu."),
        entry("éviter", "Fuir.", "Épargner à quelqu’un."),
        entry("léviter", "Flotter <script>."),
        entry("éviter", "Se fuir.", headword="s’éviter"),
    ]
    return store_inventory(Inventory(name="mots", url="javascript:alert(1)"), entries)


@pytest.fixture
def wiki(settings):
    with local_wiki() as server:
        settings.WIKTIONARY_API = server.api_url
        yield server


def hits(client, **query):
    found = client.get("/inventories/mots/", query).context["hits"]
    return [(hit.lemma, hit.sense_count, hit.sense.gloss) for hit in found]


def test_the_list_counts_lemmas_and_senses(manager, inventory):
    rows = manager.get("/inventories/").context["inventories"]
    assert [(row.name, row.lemma_count, row.sense_count) for row in rows] == [
        ("mots", 3, 5),
        ("verbs", 2, 7),
    ]


@pytest.mark.parametrize(
    ("query", "lemmas"),
    [
        ("", ["éviter", "léviter", "vider"]),
        ("EVIT", ["éviter", "léviter"]),
        ("vi", ["vider", "éviter", "léviter"]),
        ("s’éviter", ["éviter", "léviter"]),
        ("%", []),
        ("z\0", []),
    ],
)
def test_lemmas_are_found_whatever_the_case_and_accents(manager, inventory, query, lemmas):
    assert [hit[0] for hit in hits(manager, q=query)] == lemmas


def test_a_search_in_glosses_shows_the_sense_that_matches(manager, inventory):
    found = hits(manager, q="épargner à quelqu'un", **{"in": "glosses"})
    assert found == [("éviter", 3, "Épargner à quelqu’un.")]


def test_a_long_inventory_is_paged_with_few_queries(manager, django_assert_max_num_queries):
    make_inventory({f"mot{number:03}": 2 for number in range(120)}, "mots")
    with django_assert_max_num_queries(12):
        assert hits(manager, page=2)[0][0] == "mot050"


def test_a_lemma_shows_its_pronominal_entry(manager, inventory):
    entry = inventory.entries.get(headword="éviter")
    page = manager.get(f"/inventories/mots/entries/{entry.pk}/").text
    assert page.index("Épargner") < page.index("s’éviter") < page.index("Se fuir.")
    assert manager.get(f"/inventories/verbs/entries/{entry.pk}/").status_code == 404


def test_what_a_file_holds_stays_text(manager, inventory):
    entry = inventory.entries.get(lemma="léviter")
    page = manager.get(f"/inventories/mots/entries/{entry.pk}/").text
    assert "&lt;b&gt;<mark>gras</mark>" in page
    page += manager.get("/inventories/mots/").text
    assert not any(markup in page for markup in ("<script>", "<i>", 'href="javascript'))


@pytest.mark.parametrize("url", ["/inventories/", "/inventories/verbs/", FETCH])
def test_the_pages_are_for_managers(campaign, ann, url):
    assert client_for(ann).get(url).status_code == 403


def test_typed_verbs_become_an_inventory(manager, wiki):
    job_url = manager.post(FETCH, TYPED | {"lemmas": "employer se geler gelerr"}).url
    run_jobs("fetch_inventory")
    assert "No entry was found for: gelerr." in manager.get(job_url).text
    headwords = Inventory.named("typed").entries.values_list("headword", flat=True)
    assert sorted(headwords) == ["employer", "geler", "s’employer"]


def test_a_fetch_that_runs_twice_makes_one_inventory(manager, wiki):
    manager.post(FETCH, TYPED)
    run_jobs("fetch_inventory")
    jobs = Job.objects.filter(kind="fetch_inventory")
    jobs.update(status=Job.Status.QUEUED, attempts=1, available_at=jobs.get().created_at)
    run_jobs("fetch_inventory")
    assert (jobs.get().status, jobs.get().report["senses"], len(wiki.requests)) == ("done", 11, 1)


def test_a_refusal_by_the_wiki_is_shown_and_leaves_nothing(manager, wiki):
    wiki.mishaps = [(403, {}, b"")]
    job_url = manager.post(FETCH, TYPED).url
    run_jobs("fetch_inventory")
    assert "status 403" in manager.get(job_url).text
    assert not Inventory._base_manager.filter(name="typed").exists()


@pytest.mark.parametrize(
    ("field", "value"), [("lemmas", "a|b"), ("name", "verbs"), ("contact", "moi")]
)
def test_a_wrong_field_is_refused_before_any_job(manager, field, value):
    assert list(manager.post(FETCH, TYPED | {field: value}).context["form"].errors) == [field]
    assert not Job.objects.filter(kind="fetch_inventory").exists()
