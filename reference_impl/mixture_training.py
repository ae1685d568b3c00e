"""Mixtures of experts for your own arrays, flat or hierarchical, by EM or by gradient."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from reference_impl.arrays import Array
from reference_impl.backprop import squared_error, squared_error_gradient
from reference_impl.mixture_parts import (
    Differentiable,
    Leaves,
    Mixture,
    leaves_of,
    parameters_of,
    run_mlp,
    with_parameters,
)
from reference_impl.mixtures import (
    ExpertTree,
    gaussian_log_density,
    is_mixture,
    mixture_backward,
    mixture_forward,
    mixture_log_density,
    model_log_density,
    random_tree,
    responsibilities,
    tree_em_step,
)
from reference_impl.training import Objective, Training, minimize
from reference_impl.validation import as_examples, as_pairs


@dataclass(frozen=True)
class TrainedMixture:
    """A trained tree. Its N experts are those at the ends of the branches, from first to last.

    Attributes:
        mixture: the gaters and experts, with their trained parameters.
        variances: each expert's, (N,). None after training on the squared error.
        history: the criterion per example at each epoch or iteration: the squared error, or minus
            the log-likelihood.
        n_inputs: the number of columns of X.
    """

    mixture: Mixture
    variances: Array | None
    history: list[float]
    n_inputs: int

    def predict(self, X: ArrayLike) -> Array:
        """The blend of the experts' outputs, which is the mean of y given x, (n, d)."""
        leaves = self._leaves(X)
        return mixture_forward(np.exp(leaves.log_gates), leaves.outputs)

    def gates(self, X: ArrayLike) -> Array:
        """The soft partition: each expert's share of each example, (n, N)."""
        return np.exp(self._leaves(X).log_gates)

    def expert_outputs(self, X: ArrayLike) -> Array:
        """What each expert says about each example, (n, N, d)."""
        return self._leaves(X).outputs

    def log_density(self, X: ArrayLike, Y: ArrayLike) -> Array:
        """log p(y | x) for each example, (n,)."""
        return mixture_log_density(*self._logs(X, Y))

    def responsibilities(self, X: ArrayLike, Y: ArrayLike) -> Array:
        """The probability that each expert produced each target, (n, N)."""
        return responsibilities(*self._logs(X, Y))

    def _leaves(self, X: ArrayLike) -> Leaves:
        return leaves_of(self.mixture, as_examples("X", X, self.n_inputs))

    def _logs(self, X: ArrayLike, Y: ArrayLike) -> tuple[Array, Array]:
        if self.variances is None:
            raise ValueError("A mixture trained on the squared error has no density.")
        X, Y = as_pairs(X, Y)
        leaves = self._leaves(X)
        Y = as_examples("Y", Y, leaves.outputs.shape[2])
        return leaves.log_gates, _log_densities(Y, leaves.outputs, self.variances)


def train_mixture_em(
    X: ArrayLike,
    Y: ArrayLike,
    branching: int | Sequence[int],
    *,
    iterations: int = 100,
    starts: int = 5,
    floor: float | None = None,
    rng: np.random.Generator | int | None = None,
) -> TrainedMixture:
    """Fit linear experts with Gaussian noise, under linear gaters, by EM.

    Args:
        X: inputs, (n, fan_in), in any units.
        Y: targets, (n, d). An expert has one variance for all d, so give them similar scales.
        branching: 3 is a mixture of 3 experts; [2, 3] is a mixture of 2 such mixtures.
        iterations: the most to run from each start. A run ends sooner if it stops improving.
        starts: how many random starts to try. The one that ends most likely is kept.
        floor: the smallest variance allowed; by default a millionth of the targets'.
            For targets rounded to steps of q, use at least q² / 12.
        rng: a generator or a seed.

    Returns:
        A model each of whose gaters and experts has the parameters [W, b], in the units of X.
    """
    X, Y = as_pairs(X, Y)
    sizes = np.atleast_1d(branching).tolist()
    if not sizes or not all(_is_count(size) for size in sizes):
        raise ValueError(f"branching must be one or more counts of experts, not {branching!r}.")
    for name, value in [("iterations", iterations), ("starts", starts)]:
        if not _is_count(value):
            raise ValueError(f"{name} must be a positive whole number, not {value!r}.")
    floor, rng = _variance_floor(floor, Y), np.random.default_rng(rng)
    centre, scale = X.mean(axis=0), np.where(np.ptp(X, axis=0) > 0, X.std(axis=0), 1)
    Z = (X - centre) / scale
    runs = [_run_em(random_tree(Z, Y, sizes, rng), Z, Y, iterations, floor) for _ in range(starts)]
    tree, history = min(runs, key=lambda run: run[1][-1])
    variances = []

    def linear(W: Array, b: Array) -> Differentiable:
        return Differentiable([W / scale[:, None], b - (centre / scale) @ W], run_mlp)

    def expert(W: Array, b: Array, variance: float) -> Differentiable:
        variances.append(variance)
        return linear(W, b)

    def mixture(gater: tuple[Array, Array], experts: list[ExpertTree]) -> Mixture:
        return Mixture(
            linear(*gater), [mixture(*e) if is_mixture(e) else expert(*e) for e in experts]
        )

    return TrainedMixture(mixture(*tree), np.array(variances), history, X.shape[1])


def train_mixture(
    X: ArrayLike,
    Y: ArrayLike,
    mixture: Mixture,
    *,
    criterion: Literal["likelihood", "squared_error"] = "likelihood",
    training: Training | None = None,
    floor: float | None = None,
    rng: np.random.Generator | int | None = None,
) -> TrainedMixture:
    """Fit any differentiable experts and gaters by gradient.

    The likelihood is slow to climb this way, and a start may stall: compare the `history` of
    several. For linear experts, `train_mixture_em` gets further in far fewer iterations.

    Args:
        X: inputs, (n, fan_in). They are used as they are, so standardise them first.
        Y: targets, (n, d), of order 1.
        mixture: the start, such as `Mixture(mlp_part([fan_in, 2], rng), [expert, other])`.
        criterion: the likelihood, with a learnt variance for each expert, makes the experts
            compete for the examples. The squared error of the blend lets them cooperate.
        training: how to descend; by default 300 steps of conjugate gradient, since no one
            learning rate suits an expert both before and after its variance shrinks.
        floor: the smallest variance allowed; by default a millionth of the targets'.
        rng: a generator or a seed.
    """
    X, Y = as_pairs(X, Y)
    if criterion not in ("likelihood", "squared_error"):
        raise ValueError(f"criterion must be 'likelihood' or 'squared_error', not {criterion!r}.")
    if not isinstance(mixture, Mixture):
        raise ValueError(f"mixture must be a Mixture(gater, experts), not {mixture!r}.")
    _check_tree("mixture", mixture, X[:2], Y.shape[1])
    floor, start = _variance_floor(floor, Y), parameters_of(mixture)
    if criterion == "likelihood":
        objective = likelihood_objective(mixture, X, Y, floor)
        n_experts = leaves_of(mixture, X[:2]).log_gates.shape[1]
        start.append(np.full(n_experts, np.log(Y.var(axis=0).mean() + floor)))
    else:
        objective = blend_objective(mixture, X, Y)
    training = training or Training(epochs=300, method="conjugate_gradient")
    trained, history = minimize(objective, start, len(X), training, np.random.default_rng(rng))
    variances = floor + np.exp(trained[-1]) if criterion == "likelihood" else None
    return TrainedMixture(with_parameters(mixture, iter(trained)), variances, history, X.shape[1])


def blend_objective(mixture: Mixture, X: Array, Y: Array) -> Objective:
    """The squared error of the blend, as a function of `parameters_of(mixture)`."""

    def objective(parameters: list[Array], rows: Array) -> tuple[float, list[Array]]:
        leaves = leaves_of(with_parameters(mixture, iter(parameters)), X[rows])
        gates = np.exp(leaves.log_gates)
        h = mixture_forward(gates, leaves.outputs)
        grad_h = squared_error_gradient(h, Y[rows])
        grad_gates, grad_outputs = mixture_backward(gates, leaves.outputs, grad_h)
        return squared_error(h, Y[rows]), leaves.backward(grad_gates * gates, grad_outputs)

    return objective


def likelihood_objective(mixture: Mixture, X: Array, Y: Array, floor: float) -> Objective:
    """Minus the log-likelihood, as a function of `parameters_of(mixture)` and one array more.

    That array, a, sets the variances to floor + exp(a), so no step can take them below the floor.
    """

    def objective(parameters: list[Array], rows: Array) -> tuple[float, list[Array]]:
        leaves = leaves_of(with_parameters(mixture, iter(parameters)), X[rows])
        excess = np.exp(parameters[-1])
        variances = floor + excess
        logs = leaves.log_gates, _log_densities(Y[rows], leaves.outputs, variances)
        R = responsibilities(*logs)  # -dC/dlog_gates, and -dC/dlog_densities too
        errors, pull = leaves.outputs - Y[rows, None], (R / variances)[:, :, None]
        grad_variances = 0.5 * np.sum(pull * (1 - errors**2 / variances[:, None]), axis=(0, 2))
        gradients = [*leaves.backward(-R, pull * errors), grad_variances * excess]
        return -float(mixture_log_density(*logs).sum()), gradients

    return objective


def _run_em(
    tree: ExpertTree, X: Array, Y: Array, iterations: int, floor: float
) -> tuple[ExpertTree, list[float]]:
    history: list[float] = []
    for _ in range(iterations):
        tree = tree_em_step(tree, X, Y, np.ones(len(X)), floor)
        history.append(-float(model_log_density(tree, X, Y).mean()))
        if len(history) > 1 and history[-2] - history[-1] < 1e-9:
            break
    return tree, history


def _log_densities(Y: Array, outputs: Array, variances: Array) -> Array:
    return np.column_stack(
        [gaussian_log_density(Y, outputs[:, i], v) for i, v in enumerate(variances)]
    )


def _is_count(value: object) -> bool:
    return isinstance(value, Integral) and int(value) > 0


def _variance_floor(floor: object, Y: Array) -> float:
    if floor is None:
        return 1e-6 * (float(Y.var(axis=0).mean()) if np.ptp(Y, axis=0).any() else 1.0)
    if not (isinstance(floor, Real) and 0 < float(floor) < np.inf):
        raise ValueError(f"floor must be a positive number, not {floor!r}.")
    return float(floor)


def _check_tree(name: str, mixture: Mixture, X: Array, n_outputs: int) -> None:
    if not mixture.experts:
        raise ValueError(f"{name} has no experts.")
    _check_part(f"{name}.gater", mixture.gater, X, len(mixture.experts), "expert")
    for i, expert in enumerate(mixture.experts):
        if isinstance(expert, Mixture):
            _check_tree(f"{name}.experts[{i}]", expert, X, n_outputs)
        else:
            _check_part(f"{name}.experts[{i}]", expert, X, n_outputs, "column of Y")


def _check_part(name: str, part: object, X: Array, columns: int, per: str) -> None:
    if not isinstance(part, Differentiable):
        raise ValueError(f"{name} must be a Differentiable, not a {type(part).__name__}.")
    try:
        output, backward = part.run(part.parameters, X)
    except ValueError as error:
        raise ValueError(f"{name} fails on X, which has {X.shape[1]} columns: {error}") from error
    if np.shape(output) != (len(X), columns):
        raise ValueError(
            f"{name} must give one output for each {per}: {columns} in all. "
            f"For {len(X)} examples it returns the shape {np.shape(output)}."
        )
    if [np.shape(g) for g in backward(output)] != [np.shape(p) for p in part.parameters]:
        raise ValueError(f"{name} must pass back one gradient for each parameter, shaped like it.")
