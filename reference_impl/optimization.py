"""Lesson 8: ways to go downhill. They see a model only as one flat vector of parameters, theta."""

from collections.abc import Callable

import numpy as np

from reference_impl.arrays import Array


def to_vector(arrays: list[Array]) -> Array:
    """All the entries of these arrays, end to end."""
    return np.concatenate(arrays, axis=None)


def from_vector(theta: Array, like: list[Array]) -> list[Array]:
    """Undo to_vector: cut theta into arrays with the shapes of those in `like`."""
    arrays, start = [], 0
    for array in like:
        arrays.append(theta[start : start + array.size].reshape(array.shape))
        start += array.size
    return arrays


def minibatches(n: int, batch_size: int, rng: np.random.Generator) -> list[Array]:
    """Shuffle the row numbers 0 to n - 1 and deal them into batches, each row exactly once.

    Args:
        n: the number of examples, at least 1.
        batch_size: the length of every batch but the last, which holds whatever is left
            and is never empty. It may exceed n.
        rng: the source of the shuffle. Every order is equally likely.

    Returns:
        A list of 1-D integer arrays.
    """
    order = rng.permutation(n)
    return [order[start : start + batch_size] for start in range(0, n, batch_size)]


def sgd_epoch(
    gradient: Callable[[Array, Array, Array], Array],
    theta: Array,
    X: Array,
    Y: Array,
    batch_size: int,
    eta: float,
    rng: np.random.Generator,
) -> Array:
    """One shuffled pass over the examples, with one step of descent for each minibatch.

    A step is -eta times the batch's gradient, divided by the number of examples in that batch.

    Args:
        gradient: gradient(theta, X_batch, Y_batch) is dC/dtheta, summed over the batch.
            Call it once for each batch.
        theta: the parameters, (k,).
        X: inputs, (n, d).
        Y: targets, (n, outputs).
        batch_size: as for minibatches.
        eta: the learning rate.
        rng: the source of the shuffle.

    Returns:
        The parameters after the last step, (k,).
    """
    for rows in minibatches(len(X), batch_size, rng):
        theta = theta - eta / len(rows) * gradient(theta, X[rows], Y[rows])
    return theta


def decayed_rate(eta0: float, eta_d: float, step: int) -> float:
    """The learning rate of a schedule in which 1 / rate grows by the same amount at each step.

    Args:
        eta0: the rate at step 0, positive.
        eta_d: the decay, 0 or more. The rate has halved by step 1 / eta_d; 0 keeps it constant.
        step: the number of steps already taken, counted from 0.

    Returns:
        The rate, a single number.
    """
    return eta0 / (1 + step * eta_d)


def momentum_step(
    theta: Array, velocity: Array, grad: Array, eta: float, momentum: float
) -> tuple[Array, Array]:
    """Keep a share of the previous move, add a plain descent step to it, and make that move.

    Args:
        theta: the parameters, of any shape.
        velocity: the previous move, shaped like theta.
        grad: dC/dtheta, shaped like theta.
        eta: the learning rate.
        momentum: the share that is kept, from 0 (plain descent) to just under 1.

    Returns:
        The new theta and the new velocity, which is the move just made.
    """
    velocity = momentum * velocity - eta * grad
    return theta + velocity, velocity


def parabola_minimum(cost: float, slope: float, trial: float, trial_cost: float) -> float:
    """Where a parabola c(t) is lowest, given c(0), c'(0) and one other point.

    Args:
        cost: c(0).
        slope: c'(0), negative.
        trial: a positive value of t.
        trial_cost: c(trial).

    Returns:
        The t of the minimum, or `trial` if there is none because c is straight or bends down.
    """
    bend = trial_cost - cost - slope * trial
    return -slope * trial**2 / (2 * bend) if bend > 0 else trial


def line_search(
    criterion: Callable[[Array], float], theta: Array, grad: Array, direction: Array
) -> Array:
    """A point near the lowest on the line from theta along direction; theta if none is lower."""
    length = np.linalg.norm(direction)
    if length == 0:
        return theta
    u, trial = direction / length, 0.3  # a modest distance for weights
    cost, slope = criterion(theta), float(grad @ u)
    t = parabola_minimum(cost, slope, trial, criterion(theta + trial * u)) if slope < 0 else 0
    while -np.inf < cost + t * slope < cost:  # until the fall to hope for is lost in rounding
        if criterion(theta + t * u) < cost:
            return theta + t * u
        t /= 2  # the parabola was a poor guide so far out
    return theta


def conjugate_direction(grad: Array, old_grad: Array, old_direction: Array) -> Array:
    """The next direction to search: -grad, plus Polak and Ribière's multiple of the last one.

    Restart, by returning plain -grad, if that multiple is negative, if old_grad is all zeros,
    or if the new direction would not lead strictly downhill.

    Args:
        grad: the gradient here, (k,).
        old_grad: the gradient where the last search began, (k,).
        old_direction: the direction of the last search, (k,).

    Returns:
        The direction, (k,), not normalised.
    """
    old_square = old_grad @ old_grad
    kept = grad @ (grad - old_grad) / old_square if old_square > 0 else 0
    direction = kept * old_direction - grad
    return direction if kept > 0 and grad @ direction < 0 else -grad


def conjugate_gradient(
    criterion: Callable[[Array], float],
    gradient: Callable[[Array], Array],
    theta: Array,
    steps: int,
) -> list[Array]:
    """Minimise by line_search: first along minus the gradient, then along conjugate directions.

    Args:
        criterion: criterion(theta) is C, a single number.
        gradient: gradient(theta) is dC/dtheta, (k,).
        theta: the start, (k,).
        steps: the number of line searches, 0 or more. Make them all, even if theta stops moving.

    Returns:
        The path: a list of steps + 1 points, the start and then the result of each search.
    """
    path, grad = [theta], gradient(theta)
    direction = -grad
    for _ in range(steps):
        path.append(line_search(criterion, path[-1], grad, direction))
        old_grad, grad = grad, gradient(path[-1])
        direction = conjugate_direction(grad, old_grad, direction)
    return path
