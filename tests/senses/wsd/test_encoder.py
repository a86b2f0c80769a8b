from dataclasses import replace

import numpy as np
import pytest
import torch
import transformers
from hypothesis import given
from hypothesis import strategies as st

from senses.wsd import DEFAULT_READING, Reading, Target
from senses.wsd.batches import make_batch
from senses.wsd.encoder import Encoder, EncoderError
from senses.wsd.precision import best_precision, convert
from senses.wsd.targets import meaning_part, word_part
from senses.wsd.whole_pass import mended
from senses.wsd.windows import WindowCutter
from tests.senses.wsd.tiny_models import ARCHITECTURES, save_tiny_model

WHOLE = Reading(depth=2 / 3, layer_count=2, reach=256, context_depth=1 / 3)
NARROW = replace(WHOLE, narrowing=(9, 5))
SENTENCE = "Il s'arrête, puis part."
STOPS, LEAVES = Target(SENTENCE, 5, 11), Target(SENTENCE, 18, 22)


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    return {name: save_tiny_model(name, tmp_path_factory.mktemp(name)) for name in ARCHITECTURES}


@pytest.fixture
def encoder(models):
    return Encoder(models["bert"], WHOLE, "float32")


def sentences(count):
    return [Target(f"Il part {'a' * (n + 1)}.", 3, 7) for n in range(count)]


def letters(tokenizer, ids):
    pieces = "".join(tokenizer.convert_ids_to_tokens(ids))
    return pieces.replace("##", "").replace("</w>", "").replace("▁", "")


@pytest.mark.parametrize("name", ARCHITECTURES)
def test_a_vector_is_the_target_and_what_it_attends_to_in_the_uncut_model(models, name):
    tokenizer = transformers.AutoTokenizer.from_pretrained(models[name])
    assert tokenizer.is_fast != name.startswith("flaubert")
    ids = tokenizer(SENTENCE)["input_ids"]
    model = transformers.AutoModel.from_pretrained(models[name], attn_implementation="eager")
    asked = {"output_hidden_states": True, "output_attentions": True}
    with torch.inference_mode():
        output = mended(model).eval()(torch.tensor([ids]), **asked)
    start = next(n for n in range(len(ids)) if letters(tokenizer, ids[n : n + 6]) == "arrête")
    own, states = slice(start, start + 6), torch.cat(output.hidden_states)
    word = (states[3] + states[4])[own].mean(dim=0) / 2
    looks = torch.cat(output.attentions[:4]).amax(dim=1)[:, own].sum(dim=(0, 1))
    looks[own] = looks[0] = looks[-1] = 0
    context = looks @ (states[2] + states[3]) / 2 / looks.sum()

    # With a longer sentence, so that this one is padded.
    vectors = Encoder(models[name], WHOLE, "float32").encode([LEAVES, STOPS, *sentences(30)])
    np.testing.assert_allclose(vectors[1], [*word, *context[:16] + context[16:]], atol=1e-5)
    bare = Encoder(models[name], replace(WHOLE, context_depth=None), "float32").encode([STOPS])
    np.testing.assert_allclose(bare[0], word_part(vectors[1]), atol=1e-5)


@pytest.mark.parametrize("name", ["xlm-roberta", "flaubert"])
def test_a_meaning_is_the_target_in_the_last_layer(models, name):
    [last] = Encoder(models[name], Reading(1, 1, 256), "float32").encode([STOPS])
    [whole] = Encoder(models[name], replace(WHOLE, meaning=True), "float32").encode([STOPS])
    assert np.corrcoef(meaning_part(whole), last[:16] + last[16:])[0, 1] == pytest.approx(1)


def test_a_large_vocabulary_in_eight_bits_keeps_its_vectors():
    model = torch.nn.Sequential(torch.nn.Embedding(20_000, 16))
    ids = torch.tensor([0, 9_000, 19_999])
    before = model(ids).detach()
    convert(model, "int8")
    assert not list(model.parameters())
    np.testing.assert_allclose(model(ids), before, atol=0.02)


def test_each_layer_hands_on_the_pieces_that_the_target_looked_at_most(models):
    ids = transformers.AutoTokenizer.from_pretrained(models["bert"])(SENTENCE)["input_ids"]
    model = transformers.AutoModel.from_pretrained(models["bert"], attn_implementation="eager")
    own, places, looks, words = [*range(5, 11)], [*range(len(ids))], torch.zeros(len(ids)), []
    with torch.inference_mode():
        states = model.eval().embeddings(torch.tensor([ids]))
        for layer, kept in zip(model.encoder.layer, (9, 7, 5, 0), strict=False):
            rows = [places.index(place) for place in own]
            looks[places] += layer.attention.self(states)[1][0].amax(dim=0)[rows].mean(dim=0)
            states = layer(states)
            words.append(states[0, rows].mean(dim=0))
            others = sorted(set(places) - set(own), key=lambda place: -looks[place])
            survivors = own + others[:kept]
            states, places = states[:, [places.index(place) for place in survivors]], survivors

    vectors = Encoder(models["bert"], NARROW, "float32").encode([STOPS, *sentences(30)])
    np.testing.assert_allclose(word_part(vectors[0]), (words[2] + words[3]) / 2, atol=1e-5)


def test_targets_that_share_a_window_each_keep_their_pieces(models):
    encoder = Encoder(models["bert"], replace(WHOLE, narrowing=(0, 0)), "float32")
    other = Target(SENTENCE, 13, 17)
    together = word_part(encoder.encode([STOPS, LEAVES, other]))
    apart = word_part(np.vstack([encoder.encode([one]) for one in (STOPS, LEAVES, other)]))
    distances = np.linalg.norm(together[:, None] - apart, axis=2)
    assert (np.diag(distances) < distances.max() / 5).all()


@pytest.mark.parametrize("name", ["bert", "camembert"])
def test_a_pass_makes_its_tensors_on_the_device_of_its_batch(models, name):
    encoder = Encoder(models[name], NARROW, "float16")
    batch = make_batch(list(encoder._cutter.cut([STOPS, LEAVES])), encoder._tokenizer, "cpu")
    # As on a GPU, the default device is not the model's.
    with torch.inference_mode(), torch.device("meta"):
        found = encoder._pass(batch)
    assert all(part.isfinite().all() for part in found)


@pytest.mark.parametrize("name", ["bert", "camembert", "flaubert"])
def test_every_target_is_whole_in_a_window_that_fits(models, name):
    tokenizer = transformers.AutoTokenizer.from_pretrained(models[name])
    cutter = WindowCutter(tokenizer, reach=7, longest=30)

    @given(st.lists(st.tuples(st.text("abcé", min_size=1, max_size=9), st.booleans()), max_size=30))
    def check(words):
        text, targets = " ".join(word for word, _ in words), []
        for index, (word, chosen) in enumerate(words):
            start = sum(len(earlier) + 1 for earlier, _ in words[:index])
            targets += [Target(text, start, start + len(word))] * chosen
        windows = list(cutter.cut(targets))
        assert all(len(window.ids) <= 30 for window in windows)
        found = {
            index: letters(tokenizer, window.ids[start:end])
            for window in windows
            for index, (start, end) in window.spans.items()
        }
        assert found == {index: target.form for index, target in enumerate(targets)}

    check()


def test_the_targets_of_a_sentence_share_one_pass(models):
    tokenizer = transformers.AutoTokenizer.from_pretrained(models["bert"])
    windows = WindowCutter(tokenizer, reach=20, longest=64).cut([STOPS, LEAVES])
    assert [set(window.spans) for window in windows] == [{0, 1}]


@pytest.mark.parametrize("name", ["bert", "camembert", "flaubert"])
def test_a_target_far_into_a_long_sentence_is_read_in_its_own_context(models, name):
    def late(before):
        text = "mot " * 225 + f"{before} part " + "mot " * 33
        return Target(text, text.index("part"), text.index("part") + 4)

    vectors = Encoder(models[name], WHOLE).encode([late("il"), late("on")])
    assert np.isfinite(vectors).all()
    assert not np.allclose(*vectors)


@pytest.mark.parametrize("name", ["bert", "flaubert"])
@pytest.mark.parametrize(
    "target",
    [
        Target("a \u200b b", 2, 3),
        Target("\u200b", 0, 1),
        Target("mot", 0, 3),
        Target("😀 [SEP] <pad> 😀", 14, 15),
        Target("mot " * 200, 0, 799),
    ],
)
def test_odd_targets_get_finite_vectors(models, name, target):
    assert np.isfinite(Encoder(models[name], DEFAULT_READING).encode([target])).all()


@pytest.mark.parametrize("precision", sorted({best_precision("cpu"), "bfloat16", "float16"}))
def test_cheaper_arithmetic_gives_nearly_the_same_vectors(models, encoder, precision):
    exact = encoder.encode(sentences(8))
    cheap = Encoder(models["bert"], WHOLE, precision).encode(sentences(8))
    assert np.linalg.norm(cheap - exact) < 0.03 * np.linalg.norm(exact)


def test_a_vector_does_not_depend_on_its_batch(models):
    encoder = Encoder(models["bert"], NARROW)
    together = encoder.encode([STOPS, *sentences(20)])
    np.testing.assert_allclose(encoder.encode([STOPS])[0], together[0], atol=1e-3)


def limit_memory(encoder, monkeypatch, most):
    forward, sizes = encoder._forward, []

    def short_of_memory(batch):
        sizes.append(len(batch))
        if len(batch) > most:
            raise torch.OutOfMemoryError
        return forward(batch)

    monkeypatch.setattr(encoder, "_forward", short_of_memory)
    return sizes


def test_a_batch_is_halved_until_it_fits_in_memory(encoder, monkeypatch):
    targets = [Target(f"Il part {letter}.", 3, 7) for letter in "abcdefghijklmnop"]
    expected = encoder.encode(targets)
    sizes = limit_memory(encoder, monkeypatch, most=5)
    np.testing.assert_allclose(encoder.encode(targets), expected, atol=1e-5)
    assert sizes == [16, 8, 4, 4, 4, 4]


def test_no_memory_for_one_sentence_is_an_error(encoder, monkeypatch):
    limit_memory(encoder, monkeypatch, most=0)
    with pytest.raises(EncoderError, match="too little free memory"):
        encoder.encode(sentences(4))


def saved_with_scaled_weights(models, folder, factor):
    model = transformers.AutoModel.from_pretrained(models["bert"])
    model.encoder.layer[0].intermediate.dense.weight.data *= factor
    save_tiny_model("bert", folder)
    model.save_pretrained(folder)
    return str(folder)


def test_an_overflow_in_half_precision_falls_back_to_single(models, tmp_path):
    encoder = Encoder(saved_with_scaled_weights(models, tmp_path, 5e5), WHOLE, "float16")
    assert np.isfinite(encoder.encode([STOPS])).all()
    assert encoder.precision == "float32"


def test_a_broken_model_gives_an_error_and_never_a_nan(models, tmp_path):
    encoder = Encoder(saved_with_scaled_weights(models, tmp_path, float("nan")), WHOLE)
    with pytest.raises(EncoderError, match="not a number"):
        encoder.encode([STOPS])


def test_the_fingerprint_follows_weights_and_reading_but_not_the_name(encoder, tmp_path):
    def fingerprint(seed, reading):
        return Encoder(save_tiny_model("bert", tmp_path, seed), reading).fingerprint

    assert fingerprint(0, WHOLE) == encoder.fingerprint
    assert fingerprint(1, WHOLE) != encoder.fingerprint
    assert fingerprint(0, DEFAULT_READING) != encoder.fingerprint


@pytest.mark.parametrize("lost", ["config.json", "model.safetensors", "tokenizer.json"])
def test_an_incomplete_folder_is_refused_by_name(tmp_path, lost):
    folder = save_tiny_model("bert", tmp_path)
    (tmp_path / lost).unlink()
    with pytest.raises(EncoderError, match=f"“{folder}” cannot be loaded"):
        Encoder(folder, WHOLE)
