import csv
from xml.etree import ElementTree

import pytest
from django.core.management import CommandError

from annotation.campaigns.members import add_member
from annotation.models import Decision, Job, Label, Role
from tests.builders import client_for, command, key, label_all, make_campaign, make_corpus, run_jobs
from tests.data import public_data

pytestmark = pytest.mark.usefixtures("db", "fake_encoder")

CONTEXTS = {1: "chemin de terre village", 2: "longues négociations accord"}


def dataset(folder, name, senses, more_keys=""):
    """One instance of `aboutir` for each sense's number, among words that give it away."""
    sentences = "".join(
        f'<sentence id="s{n}"><wf>{name}{n} {CONTEXTS[sense]}</wf>'
        f'<instance id="t{n}" lemma="aboutir" pos="V">aboutit</instance></sentence>'
        for n, sense in enumerate(senses)
    )
    keys = "".join(f"t{n} {key('aboutir', sense)}\n" for n, sense in enumerate(senses))
    (folder / f"{name}.gold.key.txt").write_text(keys + more_keys)
    path = folder / f"{name}.data.xml"
    path.write_text(f'<corpus lang="fr"><text id="d">{sentences}</text></corpus>', "utf-8")
    return path


@pytest.fixture
def data(tmp_path):
    return dataset(tmp_path, "test", [1, 2] * 5)


def test_the_most_frequent_sense_scores_as_published_on_frenchsemeval(fake_encoder):
    path = public_data("fse/fse-44.data.xml")
    online = command("evaluate", path, "--recipe", "mfs")
    assert online["instances"] == 2118
    assert online["accuracy"] == pytest.approx(0.604, abs=0.015)
    one_each = command("evaluate", path, "--recipe", "mfs", "--protocol", "nmax", "--nmax", 1)
    # With one label a sense, it can only guess.
    assert one_each["accuracy"] < 0.35
    assert not fake_encoder


@pytest.mark.parametrize("recipe", ["default", "thesis"])
def test_online_misses_the_first_item_of_each_sense(data, recipe):
    report = command("evaluate", data, "--recipe", recipe)
    assert (report["accuracy"], report["answered"], report["instances"]) == (0.8, 0.9, 10)
    assert (report["calibration_error"] is None) == (recipe == "thesis")


def test_more_seeds_do_not_narrow_the_interval(data):
    few, many = (command("evaluate", data, "--recipe", "thesis", "--seeds", n) for n in (1, 9))
    assert few["low"] == pytest.approx(many["low"])


def test_a_training_file_gives_a_key_file_of_predictions(data, tmp_path):
    training, out = dataset(tmp_path, "train", [1, 2]), tmp_path / "out.key"
    options = "--protocol", "inventory", "--train", training, "--predictions", out
    assert command("evaluate", data, *options)["accuracy"] == 1
    assert out.read_text() == (tmp_path / "test.gold.key.txt").read_text()


def test_either_sense_of_a_key_line_is_right(data, tmp_path):
    both = f"{key('aboutir', 3)} {key('aboutir', 1)}"
    (tmp_path / "test.gold.key.txt").write_text(f"t0 {both}\nt1 OTHER_POS\n")
    training = dataset(tmp_path, "train", [1, 2])
    report = command("evaluate", data, "--protocol", "inventory", "--train", training)
    assert (report["accuracy"], report["instances"], report["left_out"]) == (1, 1, 9)


def test_an_inventory_answers_from_the_first_item(data):
    make_campaign()
    assert command("evaluate", data, "--inventory", "verbs")["answered"] == 1


def test_with_a_dictionary_the_curve_starts_from_no_label(data, tmp_path):
    senses = tmp_path / "senses.csv"
    rows = [f"{key('aboutir', n)},aboutir,VERB,{CONTEXTS[n]}\n" for n in (1, 2)]
    senses.write_text("sense,lemma,pos,gloss\n" + "".join(rows), "utf-8")
    command("import_inventory", senses, "--name", "glosses", "--ordered-by", "frequency")
    options = "--inventory", "glosses", "--plot", tmp_path / "curve.svg"
    report = command("evaluate", data, "--protocol", "inventory", *options)
    assert (report["first_sense"], report["accuracy"]) == (0.5, 1)
    assert (report["marked"], report["marked_accuracy"]) == (1, 1)
    assert [name for name, _point in report["curve"]] == ["0", "1", "2–3", "4–7", "8–15"]
    assert report["curve"][0][1]["value"] == report["accuracy"]


def test_the_learning_curve_is_drawn(data, tmp_path):
    plot = tmp_path / "curve.svg"
    report = command("evaluate", data, "--protocol", "nmax", "--nmax", 2, "--plot", plot)
    assert report["instances"] == 6
    assert [point["value"] for _size, point in report["curve"]] == [1, 1, 1, None, None]
    assert len(ElementTree.parse(plot).findall(".//{*}circle")) == 3


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--protocol", "inventory"], "nothing to learn from"),
        (["--protocol", "nmax", "--nmax", 5], "none is left to test"),
        (["--protocol", "nmax", "--nmax", 0], "1 or more"),
        (["--plot", "curve.png"], "ends in .svg"),
        (["--train", "absent.data.xml"], "absent.data.xml"),
        (["--seeds", 0], "from 1 to"),
        (["--predictions", "no/such/folder/out.key"], "could not be written"),
    ],
)
def test_a_request_that_makes_no_sense_is_refused(data, options, message):
    with pytest.raises(CommandError, match=message):
        command("evaluate", data, *options)


def test_a_key_without_an_instance_is_refused_with_its_line(tmp_path):
    with pytest.raises(CommandError, match="line 3: “t9” is not an instance"):
        command("evaluate", dataset(tmp_path, "test", [1, 2], "t9 sense\n"))


@pytest.fixture
def decided(staffed, ann, bea):
    texts = [("aboutir", f"Cas {n + 10} {CONTEXTS[n % 2 + 1]} [aboutit].") for n in range(8)]
    campaign = staffed(make_campaign(sentences=texts))
    for user in (ann, bea):
        label_all(campaign, user, lambda item: 2 - ("chemin" in item.occurrence.sentence.text))
    return campaign


def run_test(user, recipe="default"):
    body = {"trial-encoder": "other/model", "trial-recipe": recipe}
    return client_for(user).post("/campaigns/verbs/suggestions/tests/", body)


def test_a_manager_tests_an_encoder_on_the_campaigns_gold(decided, boss, judge):
    page = run_test(boss).url
    run_jobs("evaluate")
    job = Job.objects.get(kind="evaluate")
    assert (job.report["encoder"], job.report["instances"]) == ("other/model", 8)
    assert "<svg" in client_for(boss).get(page).text
    assert page in client_for(boss).get("/campaigns/verbs/suggestions/").text
    chart = f"/campaigns/verbs/suggestions/tests/{job.pk}.svg"
    assert client_for(boss).get(chart).status_code == 200
    add_member(decided, judge, Role.MANAGER, actor=None)
    assert client_for(judge).get(chart).status_code == 404


def test_a_manager_who_may_still_label_cannot_test_on_the_gold(decided, ann):
    add_member(decided, ann, Role.MANAGER, actor=None)
    assert run_test(ann).status_code == 409


def test_disambiguate_tags_another_corpus_and_leaves_the_gold_alone(decided, tmp_path):
    texts = [("aboutir", f"={CONTEXTS[n]} [aboutira]") for n in (2, 1)] + [("voir", "Il [voit].")]
    make_corpus(texts, "rest")
    out, stored = tmp_path / "tags.csv", (Label.objects.count(), Decision.objects.count())
    assert command("disambiguate", "verbs", "--corpus", "rest", "--out", out)["tagged"] == 2
    rows = list(csv.DictReader(out.read_text("utf-8").splitlines()))
    assert [row["predicted_sense"] for row in rows] == [key("aboutir", 2), key("aboutir", 1)]
    assert all(0.5 < float(row["confidence"]) <= 1 for row in rows)
    assert all(row["origin"].startswith("model-labelled") for row in rows)
    assert not any(row["text"].startswith("=") for row in rows)
    assert stored == (Label.objects.count(), Decision.objects.count())
    with pytest.raises(CommandError, match="label"):
        command("import_labels", "verbs", out)
    strict = command(
        "disambiguate", "verbs", "--corpus", "rest", "--out", out, "--min-confidence=1"
    )
    assert (strict["tagged"], strict["left_out"]) == (0, 2)


def test_disambiguate_says_when_nothing_is_left(decided, tmp_path):
    with pytest.raises(CommandError, match="already one of its items"):
        command("disambiguate", "verbs", "--out", tmp_path / "tags.csv")
