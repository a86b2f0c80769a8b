import pytest
from django.core.management import CommandError

from annotation.campaigns.lifecycle import create_campaign, set_status
from annotation.campaigns.sampling import PRESETS, Sampling, draw_sample
from annotation.models import Assignment, Campaign, Item
from tests.builders import command, label_all, make_corpus, make_inventory


def sentences(lemma, count, mark=""):
    return [(lemma, f"Phrase {mark}{n} : [{lemma}].") for n in range(count)]


def drawn(draw):
    return {lemma.lemma: len(lemma.picks) for lemma in draw.lemmas}


@pytest.fixture
def inventory(db):
    return make_inventory({"juger": 4, "voir": 12, "tuer": 1, "éviter": 2, "dater": 3})


@pytest.fixture
def corpus(db):
    counts = {"juger": 60, "voir": 55, "tuer": 3, "éviter": 4, "aller": 9}
    return make_corpus([s for lemma, count in counts.items() for s in sentences(lemma, count)])


def test_by_default_every_occurrence_of_a_polysemous_lemma_is_taken(inventory, corpus):
    draw = draw_sample(inventory, [corpus], Sampling())
    assert drawn(draw) == {"éviter": 4, "juger": 60, "voir": 55}
    assert (draw.not_in_inventory, draw.outside_sense_band) == (["aller"], ["tuer"])


def test_frenchsemevals_settings(inventory, corpus):
    draw = draw_sample(inventory, [corpus], PRESETS["frenchsemeval"])
    assert drawn(draw) == {"juger": 50}
    assert (draw.outside_sense_band, draw.outside_frequency_band) == (["voir", "tuer"], ["éviter"])


def test_a_typed_list_tolerates_case_and_decomposed_accents_and_reports_the_rest(inventory, corpus):
    sampling = Sampling(lemmas=["E\u0301viter", "dater", "aller"], per_lemma=10)
    draw = draw_sample(inventory, [corpus], sampling)
    assert [(lemma.lemma, lemma.shortfall) for lemma in draw.lemmas] == [("éviter", 6)]
    assert (draw.not_in_corpora, draw.not_in_inventory) == (["dater"], ["aller"])


def test_the_preferred_corpus_is_used_up_first(inventory, corpus):
    treebank = make_corpus(sentences("juger", 7, "T"), "treebank")
    [juger] = draw_sample(inventory, [treebank, corpus], Sampling(["juger"], per_lemma=10)).lemmas
    assert [pick.corpus_id for pick in juger.picks].count(treebank.pk) == 7
    assert len(juger.picks) == 10


def test_repeated_sentences_are_kept_unless_dropped(inventory):
    corpus = make_corpus([*sentences("juger", 3), *sentences("juger", 4)])
    assert draw_sample(inventory, [corpus], Sampling()).items == 7
    assert draw_sample(inventory, [corpus], Sampling(drop_repeats=True)).items == 4


def test_a_seed_fixes_a_lemmas_sample_whatever_else_is_drawn(inventory, corpus):
    def picks(**options):
        draw = draw_sample(inventory, [corpus], Sampling(per_lemma=5, **options))
        return next(lemma.picks for lemma in draw.lemmas if lemma.lemma == "juger")

    assert picks(seed=1) == picks(seed=1, lemmas=["juger"]) != picks(seed=2)


def test_other_parts_of_speech_need_no_flag_and_auxiliaries_do(db, tmp_path):
    (tmp_path / "senses.csv").write_text(
        "sense,lemma,pos,gloss\nv1,être,VERB,a\nv2,être,VERB,b\nn1,être,NOUN,c\nn2,être,NOUN,d\n"
    )
    words = [("L'", "le", "DET"), ("être", "être", "NOUN"), ("est", "être", "AUX")]
    rows = [f"{n}\t" + "\t".join(word) + "\t_" * 6 for n, word in enumerate(words, 1)]
    (tmp_path / "text.conllu").write_text("\n".join(rows) + "\n\n")
    command("import_inventory", tmp_path / "senses.csv", "--name", "i")
    command("import_corpus", tmp_path / "text.conllu", "--name", "c")
    source = ["--inventory", "i", "--corpus", "c"]
    assert command("create_campaign", "nouns", *source)["items"] == 1
    assert command("create_campaign", "both", *source, "--auxiliaries")["items"] == 2
    assert [lemma.name for lemma in Campaign.named("both").lemmas.all()] == ["être", "être (VERB)"]


def test_a_running_campaign_is_topped_up_without_repeats(inventory, corpus, staffed, ann):
    flags = ["--corpus", "texts", "--lemmas", "juger"]
    command("create_campaign", "c", "--inventory", "dictionary", *flags, "--per-lemma", 5)
    campaign = staffed(Campaign.named("c"))
    label_all(campaign, ann)
    assert command("top_up", "c", *flags, "--per-lemma", 12, "--seed", 3)["items"] == 7
    assert len(label_all(campaign, ann)) == 7
    assert campaign.items.values("occurrence").distinct().count() == 12
    set_status(campaign, Campaign.Status.CLOSED, actor=None)
    with pytest.raises(CommandError, match="closed"):
        command("top_up", "c", *flags)


def test_two_corpora_may_use_the_same_ids(inventory, corpus):
    campaign = Campaign(name="c", inventory=inventory)
    other = make_corpus(sentences("juger", 5, "B"), "other")
    create_campaign(campaign, [corpus, other], Sampling(["juger"]), manager=None)
    assert campaign.items.values("key").distinct().count() == 65


def test_a_fifth_of_each_lemma_is_the_control_group(inventory, corpus):
    command("create_campaign", "c", "--inventory", "dictionary", "--corpus", "texts")
    assert Item.objects.filter(lemma__name="juger", control=True).count() == 12


@pytest.mark.parametrize(
    ("name", "flags", "cause"),
    [
        ("c", ["--lemmas", "tuer"], "too few or too many senses: tuer"),
        ("c", ["--overlap", "0"], "overlap"),
        ("c", ["--per-lemma", "-1"], "1 or more"),
        ("c", ["--corpus", "absent"], "Known names: texts"),
        ("a/b", [], "no slash"),
    ],
)
def test_a_refused_campaign_leaves_nothing(inventory, corpus, name, flags, cause):
    with pytest.raises(CommandError, match=cause):
        command("create_campaign", name, "--inventory", "dictionary", "--corpus", "texts", *flags)
    assert not Campaign._base_manager.exists()


def test_an_interrupted_campaign_leaves_nothing(inventory, corpus):
    def interrupt(done, total):
        assert Assignment.objects.exists()
        assert not Campaign.objects.exists()
        raise KeyboardInterrupt

    campaign = Campaign(name="c", inventory=inventory)
    with pytest.raises(KeyboardInterrupt):
        create_campaign(campaign, [corpus], Sampling(), manager=None, progress=interrupt)
    assert not Campaign._base_manager.exists()
    assert not Assignment.objects.exists()
