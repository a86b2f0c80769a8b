"""Places on a map, by t-SNE (van der Maaten and Hinton, 2008). No answer has a say in them."""

import numpy as np
import scipy

from senses.wsd.targets import Vectors

_PERPLEXITY = 15
_STEPS = 150
# Keeps a tight group from shrinking to a dot, or drifting so far that it squeezes the rest.
_GRAVITY = 0.02


def layout(vectors: Vectors) -> Vectors:
    """Return two coordinates from 0 to 1 for each vector. The same vectors give the same map."""
    places: Vectors = np.zeros((len(vectors), 2))
    leading = _principal_places(vectors)
    places[:, : leading.shape[1]] = leading
    if len(vectors) > 3 and places.std() > 1e-9:
        start, options = (places / places.std()).ravel(), {"maxiter": _STEPS}
        found = scipy.optimize.minimize(
            _cost, start, (_affinities(vectors),), "L-BFGS-B", True, options=options
        )
        places = _principal_places(found.x.reshape(-1, 2))
    spans = np.ptp(places, axis=0)
    scaled: Vectors = (places - places.min(axis=0)) / np.maximum(spans, 1e-9)
    return np.where(spans > 1e-9, scaled, 0.5)


def _principal_places(vectors: Vectors) -> Vectors:
    basis, strengths, _rotation = np.linalg.svd(vectors - vectors.mean(axis=0), full_matrices=False)
    places: Vectors = basis[:, :2] * strengths[:2]
    return places


def _affinities(vectors: Vectors) -> Vectors:
    distances = scipy.spatial.distance.cdist(vectors, vectors, "sqeuclidean")
    np.fill_diagonal(distances, np.inf)
    wanted = np.log(min(_PERPLEXITY, (len(vectors) - 1) / 2))
    # Bisect on the logarithm of each point's sharpness.
    sharpness = np.zeros((len(vectors), 1))
    for step in 0.5 ** np.arange(-2, 10):
        shares = scipy.special.softmax(-distances * np.exp(sharpness), axis=1)
        sharpness += step * np.sign(scipy.special.entr(shares).sum(axis=1, keepdims=True) - wanted)
    affinities: Vectors = (shares + shares.T) / (2 * len(vectors))
    return affinities


def _cost(flat: Vectors, affinities: Vectors) -> tuple[float, Vectors]:
    places = flat.reshape(-1, 2)
    squareform = scipy.spatial.distance.squareform
    distances = scipy.spatial.distance.pdist(places, "sqeuclidean")
    kernel = squareform(1 / (1 + distances))
    divergence = 2 * squareform(affinities, checks=False) @ np.log1p(distances)
    pulls = (affinities - kernel / kernel.sum()) * kernel
    gravity = _GRAVITY / len(places) ** 1.5
    slope = 4 * (pulls.sum(axis=1, keepdims=True) * places - pulls @ places) + 2 * gravity * places
    return float(divergence + np.log(kernel.sum()) + gravity * flat @ flat), slope.ravel()
