import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.systems.prompts import QUESTION, Entry, chosen_sense, question
from senses.formats.records import SenseRecord

SENSES = [
    SenseRecord("river", "1a", "The side of a river."),
    SenseRecord("money", "1b", "A firm that keeps money, 24 hours a day.", ("finance",)),
]


@pytest.mark.parametrize(
    "reply",
    [
        *("2", " 2.\n", "**2**", "Sense 2", "The answer is: 2.", '{"sense": 2}', "[2]"),
        *("2. A firm that keeps money, 24 hours", "2) (finance) a firm", "<think>1?</think>\n2"),
    ],
)
def test_one_number_names_a_sense(reply):
    assert chosen_sense(reply, SENSES) == "money"


@pytest.mark.parametrize(
    "reply",
    [
        *("", "0", "3", "-1", "1.5", "1 or 2", "1, 2", "1\n2", "money", "OTHER_POS", "9" * 5000),
        *("<think>It may be 1", "1. A firm that keeps", "1. The side of a river.\n2. A firm"),
        *("1a", "He had 2 accounts there.", "２", "It is not 1."),
    ],
)
def test_anything_else_is_unreadable(reply):
    assert chosen_sense(reply, SENSES) is None


@given(st.text() | st.text("012 .-\n<>/think"))
def test_nothing_but_a_sense_is_taken_from_a_reply(reply):
    assert chosen_sense(reply, SENSES) in ("river", "money", None)


@given(st.text() | st.text('"\n{}⟦⟧\\ Sentence:'))
def test_no_sentence_leaves_its_line_or_marks_another_word(rest):
    asked = question(QUESTION, Entry("bank", "NOUN", SENSES), f"bank{rest}", ((0, 4),))
    [line] = [line for line in asked.split("\n") if line.startswith("Sentence: ")]
    sentence = json.loads(line.removeprefix("Sentence: "))
    assert sentence == "⟦bank⟧" + rest.replace("⟦", "[").replace("⟧", "]")
