"""A linear SVM over tf-idf of hashed features. It makes more of few examples than logistic loss."""

import numpy as np
from numpy.typing import NDArray


def fit_margin(
    features: NDArray[np.int32],
    starts: NDArray[np.int32],
    labels: list[int],
    shares: list[float],
    n_rows: int,
) -> NDArray[np.float64]:
    """Weights for plain counts, (n_rows, n_labels). Each of two or more labels must occur."""
    from scipy.sparse import csr_matrix
    from sklearn.svm import LinearSVC

    used, columns = np.unique(features.ravel(), return_inverse=True)
    counts = csr_matrix((np.ones(features.size), columns, starts * features.shape[1]))
    counts.sum_duplicates()
    rarity = 1 + np.log((1 + len(labels)) / (1 + np.bincount(counts.indices)))
    counts.data *= rarity[counts.indices]
    lengths = np.sqrt(np.add.reduceat(counts.data**2, counts.indptr[:-1]))
    counts.data /= np.repeat(lengths, np.diff(counts.indptr))
    svm = LinearSVC(fit_intercept=False, dual=True, tol=0.05, random_state=0)
    planes = svm.fit(counts, labels, np.divide(shares, np.mean(shares))).coef_
    if len(planes) == 1:  # Two labels share one plane.
        planes = np.vstack((-planes, planes))
    weights = np.zeros((n_rows, len(planes)))
    # A sentence's own length would not change which label wins, so the mean stands for it.
    weights[used] = (planes * rarity).T / lengths.mean()
    return weights
