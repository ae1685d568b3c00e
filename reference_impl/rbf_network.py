"""An RBF network for your own arrays, put together from lesson 11."""

from dataclasses import dataclass
from numbers import Integral, Real

import numpy as np
from numpy.typing import ArrayLike

from reference_impl.arrays import Array
from reference_impl.mlp import dense_forward
from reference_impl.rbf import (
    k_means,
    overlap_gamma,
    random_centres,
    rbf_criterion,
    rbf_features,
    solve_output_layer,
)
from reference_impl.training import Training, minimize
from reference_impl.validation import as_examples, as_pairs

_K_MEANS_ROUNDS = 100
_ROWS_AT_ONCE = 64  # the gradients need arrays of rows × units × inputs


@dataclass(frozen=True, eq=False)
class RBFNetwork:
    """A layer of radial basis units and a linear layer.

    Attributes:
        mu: centres, (units, d).
        gamma: inverse widths, (units, d).
        W: output weights, (units, outputs).
        b: output biases, (outputs,).
        history: the criterion per example in each epoch of descent, if there was any.
    """

    mu: Array
    gamma: Array
    W: Array
    b: Array
    history: tuple[float, ...] = ()

    def hidden(self, X: ArrayLike) -> Array:
        """The units' outputs, (n, units). A row of small values marks an unfamiliar example."""
        return rbf_features(as_examples("X", X, self.mu.shape[1]), self.mu, self.gamma)

    def predict(self, X: ArrayLike) -> Array:
        """The network's outputs, (n, outputs)."""
        return dense_forward(self.hidden(X), self.W, self.b)


def train_rbf(
    X: ArrayLike,
    Y: ArrayLike,
    units: int,
    *,
    overlap: float = 0.7,
    beta: float = 1e-3,
    training: Training | None = None,
    rng: np.random.Generator | int | None = None,
) -> RBFNetwork:
    """Place units by k-means, solve for the output layer, and optionally tune it all by descent.

    Distances treat all columns of X alike, so standardise them if their scales differ.

    Args:
        X: inputs, (n, d).
        Y: targets, (n, outputs). To classify, pass one-hot rows and take the largest output.
        units: the number of centres, from 2 to the number of different rows of X.
        overlap: each unit's output at the nearest other centre, at the start.
        beta: the weight decay with which the output layer is solved.
        training: how to go on from there, or None to stop. A small beta allows large weights,
            which need a small eta; conjugate gradient finds its own step.
        rng: a generator or a seed.
    """
    X, Y = as_pairs(X, Y)
    _check_settings(len(np.unique(X, axis=0)), units, overlap, beta)
    rng = np.random.default_rng(rng)
    mu, _ = k_means(X, random_centres(X, units, rng), _K_MEANS_ROUNDS)
    mu = np.unique(mu, axis=0)  # a centre may land on one that was left without examples
    gamma = overlap_gamma(mu, overlap)
    W, b = solve_output_layer(rbf_features(X, mu, gamma), Y, beta)
    if training is None:
        return RBFNetwork(mu, gamma, W, b)
    return _tuned(RBFNetwork(mu, gamma, W, b), X, Y, training, rng)


def _tuned(
    start: RBFNetwork, X: Array, Y: Array, training: Training, rng: np.random.Generator
) -> RBFNetwork:
    # Descent learns each centre's shift, so that weight decay does not drag it to the origin.
    def objective(parameters: list[Array], rows: Array) -> tuple[float, list[Array]]:
        shift, *others = parameters
        parts = np.split(rows, range(_ROWS_AT_ONCE, len(rows), _ROWS_AT_ONCE))
        results = [rbf_criterion(X[part], Y[part], [start.mu + shift, *others]) for part in parts]
        costs, gradients = zip(*results, strict=True)
        return sum(costs), [np.sum(terms, axis=0) for terms in zip(*gradients, strict=True)]

    parameters = [np.zeros(start.mu.shape), start.gamma, start.W, start.b]
    (shift, gamma, W, b), history = minimize(objective, parameters, len(X), training, rng)
    return RBFNetwork(start.mu + shift, gamma, W, b, tuple(history))


def _check_settings(different_rows: int, units: object, overlap: object, beta: object) -> None:
    if different_rows < 2:
        raise ValueError("X must have at least two different rows.")
    if not (isinstance(units, Integral) and 2 <= int(units) <= different_rows):
        raise ValueError(
            f"units must be a whole number from 2 to {different_rows}, "
            f"the number of different rows of X, not {units!r}."
        )
    if not (isinstance(overlap, Real) and 0 < float(overlap) < 1):
        raise ValueError(f"overlap must be between 0 and 1, both excluded, not {overlap!r}.")
    if not (isinstance(beta, Real) and 0 < float(beta) < np.inf):
        raise ValueError(f"beta must be a positive number, not {beta!r}.")
