import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from annotation.models import Job
from corpora.models import Corpus
from corpora.pipelines import installed_pipelines
from tests.builders import client_for, command, run_jobs
from tests.corpora.samples import CONTRACTION, write, zipped
from tests.corpora.test_parsing import PIPELINE, needs_pipeline

GERMAN = "de_core_news_md"


@pytest.fixture
def manager(campaign, boss):
    return client_for(boss)


def upload(client, name, content, route="corpora-upload", *arguments):
    file = SimpleUploadedFile(name, content if isinstance(content, bytes) else content.encode())
    return client.post(reverse(route, args=arguments), {"files": [file]}).url


def shown(response):
    return [record.text for text in response.context["texts"] for record in text["paragraphs"]]


@needs_pipeline
@pytest.mark.parametrize(
    ("line_breaks", "text", "count"),
    [
        ("guess", "Le chat dort\r\nLe juge décide\r\nElle part", 3),
        ("end", "Il part\nà Lyon.", 2),
    ],
)
def test_the_import_cuts_lines_as_the_preview_showed_them(manager, line_breaks, text, count):
    url = upload(manager, "a.txt", text.encode("cp1252"))
    chosen = {"name": "raw", "pipeline": PIPELINE, "line_breaks": line_breaks}
    preview = shown(manager.post(url, {**chosen, "preview": ""}))
    assert (len(preview), Job.objects.filter(kind="parse_corpus").count()) == (count, 0)
    manager.post(url, chosen)
    run_jobs("parse_corpus")
    assert [s.text for s in Corpus.named("raw").sentences.order_by("position")] == preview


def test_a_zips_preview_tells_what_is_known_and_what_is_left_out(manager):
    files = {"a.txt": "<b>Oui.", "b.txt": "Non.", "c.pdf": "", "m.csv": "file,genre\na.txt,<i>\n"}
    response = manager.get(upload(manager, "t.zip", zipped(files)))
    for words in ("2 texts", "&lt;b&gt;Oui.", "&lt;i&gt;", "they are .pdf", "no row in the side"):
        assert words in response.text
    assert '<p class="serif">b</p>' in response.text
    assert 't.zip · <a href="..">Choose other files' in response.text


def test_only_the_administrator_downloads_and_a_failure_keeps_the_upload(manager, root, makers):
    chosen = {"name": "raw", "pipeline": GERMAN, "download": "on"}
    url = upload(manager, "a.txt", "Es regnet.")
    assert "Choose the language" in manager.post(url, {"name": "raw"}).text
    assert "administrator can get it" in manager.post(url, chosen).text
    assert makers.requests == []

    administrator = client_for(root)
    url = upload(administrator, "a.txt", "Es regnet.")
    job_url = administrator.post(url, chosen).url
    run_jobs("parse_corpus")
    failure = administrator.get(job_url).text
    assert "status 404 for compatibility.json" in failure
    assert url in failure


def test_a_pipeline_is_one_click_away_or_one_command(root, makers):
    administrator = client_for(root)
    makers.publish(GERMAN, {"config.cfg": ""})
    assert f'value="{GERMAN}">German' in administrator.get(reverse("languages")).text
    jobs = [administrator.post(reverse("languages-download"), {"pipeline": GERMAN}) for _ in "12"]
    run_jobs()
    assert all("is ready" in administrator.get(job.url).text for job in jobs)
    assert f"<li>German ({GERMAN})" in administrator.get(reverse("languages")).text

    makers.publish("it_core_news_md", {"config.cfg": ""})
    assert command("download_pipeline", "it") == {"pipeline": "it_core_news_md", "downloaded": True}
    assert {GERMAN, "it_core_news_md"} <= set(installed_pipelines())


def test_a_corpus_is_given_a_language_then_described_by_a_table(manager, tmp_path):
    url = upload(manager, "a.conllu", CONTRACTION)
    assert "not a language code" in manager.post(url, {"name": "t", "language": "12"}).text
    manager.post(url, {"name": "t", "language": "DE"})
    run_jobs("import_corpus")
    assert Corpus.named("t").language == "de"

    url = upload(manager, "m.csv", "document,genre\nautre,roman\n", "corpora-metadata", "t")
    assert "Its documents are: journal" in manager.post(url).text
    url = upload(manager, "m.csv", "document,genre\njournal,presse\n", "corpora-metadata", "t")
    assert "describes 1 document: genre" in manager.get(url).text
    job_url = manager.post(url).url
    run_jobs("import_metadata")
    assert "describes 1 document: genre" in manager.get(job_url).text
    assert "presse" in manager.get(reverse("corpora-detail", args=["t"])).text

    command("import_metadata", "t", write(tmp_path, "m.csv", "document,genre\njournal,lettre\n"))
    lemma = Corpus.named("t").occurrences.first().lemma
    assert "(journal, " in manager.get(reverse("corpora-detail", args=["t"]), {"q": lemma}).text
    assert Corpus.named("t").sentences.get().metadata == {"genre": "lettre"}
