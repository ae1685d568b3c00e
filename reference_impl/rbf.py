"""Lesson 11: units that respond near a centre, and k-means to place them."""

import numpy as np

from reference_impl.arrays import Array, Layer
from reference_impl.backprop import dense_backward, squared_error, squared_error_gradient
from reference_impl.mlp import dense_forward


def rbf_forward(X: Array, mu: Array, gamma: Array) -> Array:
    """The output of every radial basis unit on every example.

    Unit j gives example p the output exp(-1/2 sum_i gamma[j, i]^2 (X[p, i] - mu[j, i])^2).

    Args:
        X: inputs, (n, d).
        mu: centres, (units, d).
        gamma: inverse widths, (units, d). They may be negative or 0.

    Returns:
        The outputs, (n, units).
    """
    offsets = X[:, None, :] - mu  # (n, units, d)
    return np.exp(-0.5 * np.sum((gamma * offsets) ** 2, axis=2))


def rbf_features(X: Array, mu: Array, gamma: Array) -> Array:
    """rbf_forward, a few examples at a time, so that a large data set needs little memory."""
    return np.vstack([rbf_forward(X[p : p + 16], mu, gamma) for p in range(0, len(X), 16)])


def rbf_backward(X: Array, mu: Array, gamma: Array, grad_y: Array) -> tuple[Array, Array, Array]:
    """Pass the gradient back through y = rbf_forward(X, mu, gamma).

    Args:
        X: the layer's inputs, (n, d).
        mu: its centres, (units, d).
        gamma: its inverse widths, (units, d). They may be negative or 0.
        grad_y: dC/dy, (n, units).

    Returns:
        dC/dX, dC/dmu and dC/dgamma, shaped like X, mu and gamma.
    """
    offsets = X[:, None, :] - mu  # (n, units, d)
    grad_s = (grad_y * rbf_forward(X, mu, gamma))[:, :, None]
    grad_offsets = -grad_s * gamma**2 * offsets
    grad_gamma = -np.sum(grad_s * gamma * offsets**2, axis=0)
    return grad_offsets.sum(axis=1), -grad_offsets.sum(axis=0), grad_gamma


def solve_output_layer(H: Array, Y: Array, beta: float) -> Layer:
    """The linear layer that minimises 1/2 sum (H W + b - Y)^2 + beta/2 sum W^2.

    The biases are not penalised.

    Args:
        H: the hidden outputs, (n, units). There may be more units than examples.
        Y: targets, (n, outputs).
        beta: the weight decay, greater than 0.

    Returns:
        W, (units, outputs), and b, (outputs,).
    """
    centred = H - H.mean(axis=0)
    W = np.linalg.solve(centred.T @ centred + beta * np.eye(H.shape[1]), centred.T @ Y)
    return W, Y.mean(axis=0) - H.mean(axis=0) @ W


def random_centres(X: Array, k: int, rng: np.random.Generator) -> Array:
    """k rows of X, all different, drawn at random."""
    return rng.choice(np.unique(X, axis=0), k, replace=False)


def nearest_centre(X: Array, centres: Array) -> Array:
    """For each row of X, the index of the nearest row of `centres`, (n,). Ties go to the first."""
    # |x - c|^2 = |x|^2 - 2 x.c + |c|^2, and the first term is the same for every centre.
    X, centres = X - centres[0], centres - centres[0]  # near 0, the terms lose less to rounding
    return np.argmin(np.sum(centres**2, axis=1) - 2 * X @ centres.T, axis=1)


def move_centres(X: Array, clusters: Array, centres: Array) -> Array:
    """Move each centre to the mean of its examples. A centre that has none stays where it is.

    Args:
        X: examples, (n, d).
        clusters: for each example, the index of the centre that it belongs to, (n,).
        centres: where the centres are now, (k, d).

    Returns:
        The new centres, (k, d), in the same order.
    """
    moved = centres.astype(float)
    for j in np.unique(clusters):
        moved[j] = X[clusters == j].mean(axis=0)
    return moved


def k_means(X: Array, centres: Array, rounds: int) -> tuple[Array, Array]:
    """Improve the centres by rounds of: assign each example to its nearest centre, then move them.

    Ties go to the first centre, and a centre without examples stays where it is.
    You may stop as soon as a round changes nothing, since no later one would.

    Args:
        X: examples, (n, d).
        centres: where the centres start, (k, d).
        rounds: how many rounds to do, 0 or more.

    Returns:
        The final centres, (k, d), and for each example the index of the nearest of those, (n,).
    """
    for _ in range(rounds):
        moved = move_centres(X, nearest_centre(X, centres), centres)
        if np.array_equal(moved, centres):
            break
        centres = moved
    return centres, nearest_centre(X, centres)


def overlap_gamma(mu: Array, overlap: float) -> Array:
    """Inverse widths that make each unit's output equal `overlap` at the nearest other centre.

    Each unit is round: its d inverse widths are equal, and positive.

    Args:
        mu: centres, (units, d). There are at least two, and no two are the same.
        overlap: between 0 and 1, both excluded.

    Returns:
        gamma, (units, d).
    """
    distances = np.linalg.norm(mu[:, None, :] - mu, axis=2)
    nearest = np.sort(distances, axis=1)[:, [1]]  # column 0 is each centre's distance to itself
    return np.sqrt(-2 * np.log(overlap)) / nearest * np.ones(mu.shape)


def rbf_criterion(X: Array, Y: Array, parameters: list[Array]) -> tuple[float, list[Array]]:
    """The squared error of an RBF layer followed by a linear layer, and all its gradients.

    Args:
        X: inputs, (n, d).
        Y: targets, (n, outputs).
        parameters: [mu, gamma, W, b], of shapes (units, d), (units, d), (units, outputs)
            and (outputs,).

    Returns:
        C, half the sum of the squared errors, and the list [dC/dmu, dC/dgamma, dC/dW, dC/db].
    """
    mu, gamma, W, b = parameters
    H = rbf_forward(X, mu, gamma)
    Y_hat = dense_forward(H, W, b)
    grad_H, grad_W, grad_b = dense_backward(H, W, squared_error_gradient(Y_hat, Y))
    _, grad_mu, grad_gamma = rbf_backward(X, mu, gamma, grad_H)
    return squared_error(Y_hat, Y), [grad_mu, grad_gamma, grad_W, grad_b]
