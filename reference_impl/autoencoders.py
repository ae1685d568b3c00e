"""Lesson 13: short codes for long examples, by eigenvectors and by gradient descent."""

import numpy as np

from reference_impl.arrays import Array, Layer, Transfer
from reference_impl.mlp import mlp_forward


def project_and_rebuild(X: Array, mean: Array, directions: Array) -> tuple[Array, Array]:
    """Describe each example by the nearest point of a flat: a line, a plane and so on.

    Args:
        X: examples, (n, d).
        mean: the point of the flat whose code is zero, (d,). It need not be the mean of X.
        directions: perpendicular unit columns that lie along the flat, (d, k).

    Returns:
        The codes, (n, k), and the examples as rebuilt from them, (n, d).
    """
    codes = (X - mean) @ directions
    return codes, mean + codes @ directions.T


def pca(X: Array, k: int) -> tuple[Array, Array]:
    """Principal component analysis: the k perpendicular directions of greatest variance.

    Args:
        X: examples, (n, d), not necessarily centred.
        k: how many components to keep, from 1 to d.

    Returns:
        The mean example, (d,), and the components, (d, k): unit columns in order of falling
        variance. Either sign of a column is right.
    """
    mean = X.mean(axis=0)
    centred = X - mean
    _, vectors = np.linalg.eigh(centred.T @ centred / len(X))  # by rising eigenvalue
    return mean, vectors[:, ::-1][:, :k]


def error_floors(variances: Array) -> Array:
    """The least squared error per example, C / n, that a flat of each dimension can reach.

    Args:
        variances: all d eigenvalues of the data's covariance matrix, in falling order, (d,).

    Returns:
        An array of shape (d + 1,). Entry k is for codes of k numbers, from k = 0 to k = d.
    """
    return np.array([0.5 * np.sum(variances[k:]) for k in range(len(variances) + 1)])


def linear_autoencoder_gradients(X: Array, W_enc: Array, W_dec: Array) -> tuple[Array, Array]:
    """The gradients of the squared error between X W_enc W_dec and X.

    Args:
        X: examples, (n, d). Use them as they are: any centring has been done.
        W_enc: the encoder's weights, (d, k).
        W_dec: the decoder's weights, (k, d).

    Returns:
        dC/dW_enc, (d, k), and dC/dW_dec, (k, d), where C is half the sum of the squares.
    """
    codes = X @ W_enc
    errors = codes @ W_dec - X
    return X.T @ (errors @ W_dec.T), codes.T @ errors


def principal_angles(A: Array, B: Array) -> Array:
    """The angles between the subspace spanned by the columns of A and that of B.

    Args:
        A: independent columns, (d, k), of any lengths and at any angles to each other.
        B: likewise, (d, k). The two subspaces may be the same.

    Returns:
        The k angles in degrees, each from 0 to 90, smallest first, (k,).
    """
    Q_A, _ = np.linalg.qr(A)
    Q_B, _ = np.linalg.qr(B)
    cosines = np.linalg.svd(Q_A.T @ Q_B, compute_uv=False)
    return np.degrees(np.arccos(np.minimum(cosines, 1)))  # rounding can take one past 1


def components_within(X: Array, basis: Array) -> Array:
    """The perpendicular directions of greatest variance among those of a given subspace.

    Args:
        X: examples, (n, d), not necessarily centred.
        basis: independent columns, (d, k), of any lengths and at any angles to each other.
            They may span any subspace, not only the principal one. k is at least 2.

    Returns:
        Perpendicular unit columns in that subspace, (d, k). Along the first, X varies as much
        as it can; along the second, as much as it then can; and so on. Either sign is right.
    """
    Q, _ = np.linalg.qr(basis)
    _, rotation = pca(X @ Q, Q.shape[1])
    return Q @ rotation


def code_walk(ends: Array, layers: list[Layer], transfers: list[Transfer], n_points: int) -> Array:
    """Decode evenly spaced points on the straight line from one example's code to another's.

    Args:
        ends: the first example and the last, (2, d).
        layers: an even number of (W, b) pairs. The first half encode, the second half decode.
        transfers: a transfer function for each layer.
        n_points: how many points to decode, the two ends included; at least 2.

    Returns:
        The decoder's output for each point, first to last, (n_points, d).
    """
    half = len(layers) // 2
    first, last = mlp_forward(ends, layers[:half], transfers[:half])[-1]
    codes = np.linspace(first, last, n_points)
    return mlp_forward(codes, layers[half:], transfers[half:])[-1]
