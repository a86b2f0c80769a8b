from annotation.labelling.exercises import must_train
from annotation.quality.exercises import set_checks
from tests.builders import label_all, member
from tests.tabs import Tab, browser_of

QUALITY = "/campaigns/verbs/quality/"
TRAIN, CHECK = "Set the training round", "Set the hidden checks"


def shown(page, *names):
    return [page.filled(TRAIN if "training" in name else CHECK)[1][name][0] for name in names]


def test_the_round_reopens_as_it_is_set_and_can_shrink(campaign, pilot, ann, boss):
    blank = Tab(browser_of(boss), QUALITY)
    page = blank.press(TRAIN, **{"training-source": pilot.pk, "training-size": 5})
    page = page.press(TRAIN, **{"training-pass_mark": 60})
    names = "training-source", "training-size", "training-pass_mark"
    assert shown(page, *names) == [str(pilot.pk), "5", "60"]
    assert "changed since you saw it" in blank.press(TRAIN, **{"training-source": pilot.pk}).text
    removed = page.values("//*[@name='training-remove']")[0]
    page = page.press(TRAIN, **{"training-remove": removed})
    assert shown(page, "training-size") == ["4"]
    assert removed not in page.values("//*[@name='training-remove']")
    assert must_train(member(campaign, ann))
    assert shown(page.press(TRAIN, **{"training-size": 0}), "training-size") == ["0"]
    assert not must_train(member(campaign, ann))


def test_checks_can_be_lowered_and_raised_again(campaign, pilot, ann, boss):
    manager = member(campaign, boss)
    assert [set_checks(manager, pilot, per_lemma=n) for n in (3, 0, 3, 1)] == [6, 0, 6, 2]
    page = Tab(browser_of(boss), QUALITY)
    assert shown(page, "checks-per_lemma") == ["1"]
    assert "Still to be handed out: 2." in page.text
    assert len(label_all(campaign, ann)) == 12


def test_the_page_says_when_nobody_can_receive_a_check(campaign, ann, bea, boss):
    for user in (ann, bea):
        label_all(campaign, user)
    assert "No annotator can receive one now" in Tab(browser_of(boss), QUALITY).press(CHECK).text
