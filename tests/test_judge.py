import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from safetensors.numpy import save_file
from scenery import LANDSCAPE
from scipy.special import erf, softmax
from threadpoolctl import threadpool_limits

from panocrop import ModelError
from panocrop.training import dinov2
from panocrop.training.judge import BAD, Judge, error_map
from panocrop.training.resample import area, cubic, linear, resample

WIDTH, TOKEN = dinov2.WIDTH, dinov2.TOKEN
sides = st.integers(1, 12)


@pytest.fixture(autouse=True, scope="module")
def one_thread():
    with threadpool_limits(1):
        yield


@given(sides, sides, sides, sides)
def test_area_is_the_mean_of_what_a_sample_covers(height, width, rows, columns):
    values = np.random.default_rng(0).random((height, width))
    fine = values.repeat(rows, axis=0).repeat(columns, axis=1)
    expected = fine.reshape(rows, height, columns, width).mean(axis=(1, 3))
    np.testing.assert_allclose(resample(values, (rows, columns), area), expected, atol=1e-5)


@given(sides, sides)
def test_linear_interpolates_between_centres(old, new):
    values = np.random.default_rng(0).random(old)
    expected = np.interp((np.arange(new) + 0.5) / new, (np.arange(old) + 0.5) / old, values)
    np.testing.assert_allclose(resample(values[None], (1, new), linear)[0], expected, atol=1e-5)


def test_cubic_has_the_usual_weights():
    halved = resample(np.eye(8), (4, 8), cubic)
    np.testing.assert_allclose(halved[1, 1:5], np.array([-3, 19, 19, -3]) / 32)


def random_weights(random):
    shapes = {"embeddings.patch_embeddings.projection": (WIDTH, 3, TOKEN, TOKEN)}
    shapes["layernorm"] = (WIDTH,)
    weights = {
        "embeddings.cls_token": random.normal(size=(1, 1, WIDTH)),
        "embeddings.position_embeddings": random.normal(size=(1, 10, WIDTH)),
    }
    for layer in (f"encoder.layer.{n}" for n in range(dinov2.LAYERS)):
        for part in ("attention.query", "attention.key", "attention.value", "output.dense"):
            shapes[f"{layer}.attention.{part}"] = (WIDTH, WIDTH)
        shapes |= {f"{layer}.mlp.fc1": (32, WIDTH), f"{layer}.mlp.fc2": (WIDTH, 32)}
        for n in (1, 2):
            shapes[f"{layer}.norm{n}"] = (WIDTH,)
            weights[f"{layer}.layer_scale{n}.lambda1"] = random.uniform(0, 0.3, WIDTH)
    for name, shape in shapes.items():
        weights[f"{name}.weight"] = random.normal(size=shape) / np.prod(shape[1:]) ** 0.5
        weights[f"{name}.bias"] = random.normal(0, 0.3, shape[0])
    weights["encoder.layer.0.attention.attention.query.weight"] *= 60  # Scores that would overflow.
    return {name: values.astype(np.float32) for name, values in weights.items()}


def plain_tokens(weights, rgb):
    def dense(x, name):
        matrix = weights[f"{name}.weight"]
        return x @ matrix.reshape(len(matrix), -1).T + weights[f"{name}.bias"]

    def standard(x):
        return (x - x.mean(1, keepdims=True)) / np.sqrt(x.var(1, keepdims=True) + 1e-6)

    def norm(x, name):
        return standard(x) * weights[f"{name}.weight"] + weights[f"{name}.bias"]

    rgb = (rgb.astype(float) - dinov2.IMAGENET_MEAN) / dinov2.IMAGENET_STD
    patches = rgb.reshape(3, TOKEN, 3, TOKEN, 3).transpose(0, 2, 4, 1, 3).reshape(9, -1)
    x = dense(patches, "embeddings.patch_embeddings.projection")
    x = np.vstack([weights["embeddings.cls_token"][0], x])
    x += weights["embeddings.position_embeddings"][0]
    outputs = []
    for layer in (f"encoder.layer.{n}" for n in range(dinov2.LAYERS)):
        parts = (
            np.hsplit(dense(norm(x, f"{layer}.norm1"), f"{layer}.attention.attention.{part}"), 6)
            for part in ("query", "key", "value")
        )
        mixed = np.hstack(
            [softmax(q @ k.T / 8, axis=1) @ v for q, k, v in zip(*parts, strict=True)]
        )
        mixed = dense(mixed, f"{layer}.attention.output.dense")
        x = x + mixed * weights[f"{layer}.layer_scale1.lambda1"]
        hidden = dense(norm(x, f"{layer}.norm2"), f"{layer}.mlp.fc1")
        hidden *= (1 + erf(hidden / 2**0.5)) / 2
        x = x + dense(hidden, f"{layer}.mlp.fc2") * weights[f"{layer}.layer_scale2.lambda1"]
        outputs.append(x)
    return np.stack([standard(outputs[dinov2.MIDDLE_LAYER - 1]), norm(x, "layernorm")])[:, 1:]


def test_the_folded_network_equals_a_plain_one(monkeypatch):
    monkeypatch.setattr(dinov2, "BLOCK", 4)
    random = np.random.default_rng(0)
    weights, rgb = random_weights(random), random.random((3 * TOKEN, 3 * TOKEN, 3), np.float32)
    tokens = dinov2.Dinov2(weights).tokens(rgb)
    np.testing.assert_allclose(tokens, plain_tokens(weights, rgb), atol=3e-3)


@pytest.fixture(scope="module")
def judge():
    try:
        return Judge()
    except ModelError as error:
        pytest.skip(str(error))


def test_the_network_gives_the_reference_implementations_numbers(judge):
    """They are from `Dinov2Model` of transformers 5.17.0, on PyTorch 2.13.0."""
    middle = [[-0.967, -0.326, 2.09], [-0.217, -1.116, 1.661], [-0.662, -0.962, 0.612]]
    last = [[-0.632, 3.126, 2.608], [0.497, 1.932, 0.192], [-0.187, 3.406, 2.309]]
    y, x, channel = np.indices((4 * TOKEN, 6 * TOKEN, 3))
    rgb = np.float32(0.5 + 0.5 * np.sin(x * (channel + 1) / 9 + y * y / 200))
    tokens = judge._network.tokens(rgb)
    np.testing.assert_allclose(tokens[:, ::11, ::128], [middle, last], atol=0.02)


def test_other_weights_make_another_judge(tmp_path):
    def name(seed):
        save_file(random_weights(np.random.default_rng(seed)), tmp_path / "model.safetensors")
        return Judge(tmp_path).name

    assert name(0) == name(0) != name(1)


@pytest.mark.parametrize("content", [None, b"not weights"])
def test_absent_or_broken_weights_are_named(tmp_path, content):
    if content:
        (tmp_path / "model.safetensors").write_bytes(content)
    with pytest.raises(ModelError, match="give --judge a folder"):
        Judge(tmp_path)


def test_the_judge_minds_a_smear_but_not_a_plausible_fill(judge, monkeypatch):
    monkeypatch.setattr("panocrop.training.judge.WORKING_PIXELS", 40_000)
    tokens, band = judge.tokens(LANDSCAPE), len(LANDSCAPE) // 5
    shifted, smeared = LANDSCAPE.copy(), LANDSCAPE.copy()
    shifted[-band:] = np.roll(LANDSCAPE[-band:], 5, axis=1)
    smeared[-band:] = LANDSCAPE[-band]
    same, plausible, wrong = (
        error_map(judge.token_errors(filled, LANDSCAPE, tokens), LANDSCAPE.shape[:2])[-band:].mean()
        for filled in (LANDSCAPE, shifted, smeared)
    )
    assert same < 1e-4 < plausible < BAD < wrong
