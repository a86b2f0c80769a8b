"""The directions along which vectors of one and the same sense differ (Shi, 2018)."""

import numpy as np
import scipy

from senses.wsd.targets import Vectors

_ROUNDS = 2
# A residual this many standard deviations out is taken for a true difference of meaning.
_OUTLIER = 2.5


def pca(differences: Vectors, rank: int) -> tuple[Vectors, Vectors]:
    """Return the leading directions, as columns, and the sum of squares along each."""
    rows, size = differences.shape
    if not differences.any():
        return np.zeros((size, 0), dtype=np.float32), np.zeros(0, dtype=np.float32)
    wide = rows < size
    products = differences @ differences.T if wide else differences.T @ differences
    leading = max(0, len(products) - rank), len(products) - 1
    squares, directions = scipy.linalg.eigh(products, subset_by_index=leading)
    real = squares > 1e-5 * squares[-1]
    squares, directions = squares[real], directions[:, real]
    if wide:
        directions = differences.T @ directions / np.sqrt(squares)
    return directions[:, ::-1].copy(), squares[::-1]


def robust_pca(differences: Vectors, rank: int) -> tuple[Vectors, Vectors]:
    """Fit the low-rank part, move the large residuals to a sparse part, and fit again."""
    directions, squares = pca(differences, rank)
    cleaned = differences
    for _ in range(_ROUNDS if len(squares) else 0):
        residuals = differences - cleaned @ directions @ directions.T
        sparse = np.abs(residuals) > _OUTLIER * np.sqrt(np.mean(residuals**2))
        cleaned = differences - residuals * sparse
        directions, squares = pca(cleaned, rank)
    return directions, squares
