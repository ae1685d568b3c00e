"""The training loop that every model shares, put together from lessons 8 and 10."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import count, islice
from numbers import Integral, Real
from typing import Any, Literal

import numpy as np

from reference_impl.arrays import Array
from reference_impl.optimization import (
    conjugate_direction,
    decayed_rate,
    from_vector,
    line_search,
    minibatches,
    momentum_step,
    to_vector,
)
from reference_impl.weight_decay import add_penalty, early_stopping

# (parameters, rows) -> the criterion summed over those examples, and its gradient per parameter
Objective = Callable[[list[Array], Array], tuple[float, list[Array]]]
# (theta, rows) -> the penalised criterion and its gradient per example, with theta a flat vector
_FlatObjective = Callable[[Array, Array], tuple[float, Array]]


class DivergenceError(ArithmeticError):
    """The criterion grew without bound."""


@dataclass(frozen=True)
class Training:
    """How to descend.

    Attributes:
        epochs: passes over the examples, or line searches for conjugate gradient.
        eta: the learning rate, applied to the gradient per example.
        batch_size: 1 is stochastic descent; None uses all the examples for each step.
        momentum: the share of each move that is kept for the next.
        eta_decay: the rate is eta / (1 + t * eta_decay).
        decay_per: what t counts.
        method: conjugate gradient always uses all the examples, and has no use for eta.
        weight_decay: beta. The criterion, summed over all examples, gains beta / 2 |theta|².
        decay_biases: whether that penalty covers the biases, meaning the 1-D parameters.
        patience: stop once this many epochs bring no better criterion on held-out examples,
            and return the best parameters. None holds nothing out.
        validation_share: the share of the examples to hold out for that, at random.
        adjust: maps each step's list of gradients per example to those to use, say by clipping.
    """

    epochs: int = 100
    eta: float = 0.1
    batch_size: int | None = 32
    momentum: float = 0.0
    eta_decay: float = 0.0
    decay_per: Literal["step", "epoch"] = "step"
    method: Literal["gradient_descent", "conjugate_gradient"] = "gradient_descent"
    weight_decay: float = 0.0
    decay_biases: bool = False
    patience: int | None = None
    validation_share: float = 0.2
    adjust: Callable[[list[Array]], list[Array]] | None = None

    def __post_init__(self) -> None:
        def need(name: str, kind: Any, wanted: str, holds: Callable[[Any], bool]) -> None:
            value = getattr(self, name)
            if not (isinstance(value, kind) and holds(value)):
                raise ValueError(f"{name} must be {wanted}, not {value!r}.")

        need("epochs", Integral, "a whole number, 0 or more", lambda v: v >= 0)
        need("eta", Real, "a positive number", lambda v: 0 < v < np.inf)
        need("momentum", Real, "at least 0 and below 1", lambda v: 0 <= v < 1)
        need("validation_share", Real, "between 0 and 1", lambda v: 0 < v < 1)
        need("decay_per", str, "'step' or 'epoch'", lambda v: v in ("step", "epoch"))
        methods = ("gradient_descent", "conjugate_gradient")
        need("method", str, " or ".join(map(repr, methods)), lambda v: v in methods)
        need("decay_biases", bool | np.bool_, "True or False", lambda v: True)
        need("adjust", object, "a function or None", lambda v: v is None or callable(v))
        for name in ("eta_decay", "weight_decay"):
            need(name, Real, "a number, 0 or more", lambda v: 0 <= v < np.inf)
        for name in ("batch_size", "patience"):
            if getattr(self, name) is not None:
                need(name, Integral, "a positive whole number or None", lambda v: v > 0)
        if self.method == "conjugate_gradient" and (self.momentum or self.eta_decay or self.adjust):
            raise ValueError("Conjugate gradient takes no momentum, eta_decay or adjust.")


def minimize(
    objective: Objective,
    parameters: list[Array],
    n_examples: int,
    training: Training,
    rng: np.random.Generator,
) -> tuple[list[Array], list[float]]:
    """The trained parameters, and the penalised criterion per example during each epoch."""
    like = [np.asarray(each) for each in parameters]
    rows, held = _hold_out(n_examples, training, rng)
    flat = _flat_objective(objective, like, len(rows), training)
    theta, history = to_vector(like).astype(float), []

    def path(start: Array) -> Iterator[Array]:
        if training.method == "conjugate_gradient":
            epochs = _conjugate_epochs(flat, start, rows)
        else:
            epochs = _descent_epochs(flat, start, rows, training, rng)
        for epoch, (point, cost) in enumerate(islice(epochs, training.epochs), 1):
            if not (cost < 1e100 and np.abs(point).max() < 1e100):  # true of NaN too
                raise DivergenceError(f"Training diverged in epoch {epoch}: try a smaller eta.")
            history.append(float(cost))
            yield point

    def held_out_cost(point: Array) -> float:
        return objective(from_vector(point, like), held)[0]

    with np.errstate(over="ignore", invalid="ignore"):
        if training.patience and training.epochs:
            theta, _ = early_stopping(path(theta), held_out_cost, training.patience)
        else:
            for point in path(theta):
                theta = point
    return from_vector(theta, like), history


def _hold_out(n: int, training: Training, rng: np.random.Generator) -> tuple[Array, Array]:
    """The rows to train on, and those that early stopping watches."""
    if training.patience is None:
        return np.arange(n), np.arange(0)
    size = max(1, round(training.validation_share * n))
    if size >= n:
        raise ValueError(f"Early stopping would hold out {size} of {n} examples, leaving none.")
    order = rng.permutation(n)
    return order[size:], order[:size]


def _flat_objective(
    objective: Objective, like: list[Array], n: int, training: Training
) -> _FlatObjective:
    decays = to_vector([np.full(p.shape, p.ndim > 1 or training.decay_biases) for p in like])
    beta = decays * training.weight_decay / n  # each of the n examples bears its share

    def flat(theta: Array, rows: Array) -> tuple[float, Array]:
        cost, gradients = objective(from_vector(theta, like), rows)
        cost, grad = cost / len(rows), to_vector(gradients) * (1 / len(rows))
        if training.weight_decay:
            cost, grad = add_penalty(cost, grad, theta, beta)
        if training.adjust:
            grad = to_vector(training.adjust(from_vector(grad, like)))
        return cost, grad

    return flat


def _descent_epochs(
    flat: _FlatObjective, theta: Array, rows: Array, training: Training, rng: np.random.Generator
) -> Iterator[tuple[Array, float]]:
    velocity, steps = np.zeros_like(theta), count()
    for epoch in count():
        total = 0.0
        for batch in minibatches(len(rows), training.batch_size or len(rows), rng):
            cost, grad = flat(theta, rows[batch])
            t = next(steps) if training.decay_per == "step" else epoch
            eta = decayed_rate(training.eta, training.eta_decay, t)
            theta, velocity = momentum_step(theta, velocity, grad, eta, training.momentum)
            total += cost * len(batch)
        yield theta, total / len(rows)


def _conjugate_epochs(
    flat: _FlatObjective, theta: Array, rows: Array
) -> Iterator[tuple[Array, float]]:
    cost, grad = flat(theta, rows)
    direction = -grad
    while True:
        theta = line_search(lambda point: flat(point, rows)[0], theta, grad, direction)
        old_grad, (cost, grad) = grad, flat(theta, rows)
        direction = conjugate_direction(grad, old_grad, direction)
        yield theta, cost
