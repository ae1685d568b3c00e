"""Lesson 10: limiting a network's capacity, and using held-out examples to say how far."""

from collections.abc import Callable, Iterable

import numpy as np

from reference_impl.arrays import Array, Layer


def linear_limit(layers: list[Layer]) -> Layer:
    """The single linear layer that a network equals if every transfer is replaced by y = s.

    Args:
        layers: a (W, b) pair for each of one or more layers, first to last.

    Returns:
        W, (inputs, outputs), and b, (outputs,), for which X W + b is that network's output.
    """
    W, b = layers[0]
    for next_W, next_b in layers[1:]:
        W, b = W @ next_W, b @ next_W + next_b
    return W, b


def add_penalty(cost: float, grad: Array, theta: Array, beta: float | Array) -> tuple[float, Array]:
    """Charge each parameter half its square, times its beta.

    Args:
        cost: the criterion on the data.
        grad: its gradient, shaped like theta.
        theta: the parameters, of any shape.
        beta: one number for all of them, or an array shaped like theta with one for each.

    Returns:
        The penalised criterion, a single number, and its gradient, shaped like theta.
    """
    return cost + 0.5 * float(np.sum(beta * theta**2)), grad + beta * theta


def weight_decay_step(theta: Array, grad: Array, eta: float, beta: float) -> Array:
    """One step of gradient descent on the penalised criterion.

    Args:
        theta: the parameters, of any shape.
        grad: the gradient of the criterion on the data alone, shaped like theta.
        eta: the learning rate. Any division by the number of examples has been done.
        beta: the strength of the penalty, which is beta / 2 times the sum of the squares.

    Returns:
        The new theta.
    """
    return (1 - eta * beta) * theta - eta * grad


def ridge_weights(X: Array, Y: Array, beta: float) -> Array:
    """The weights at which the linear model X W has the least penalised squared error.

    That is half the sum of the squares of X W - Y, plus beta / 2 times that of W. There is no bias.

    Args:
        X: inputs, (n, d). There may be fewer examples than inputs.
        Y: targets, (n, outputs).
        beta: the strength of the penalty, positive.

    Returns:
        W, (d, outputs).
    """
    return np.linalg.solve(X.T @ X + beta * np.eye(X.shape[1]), X.T @ Y)


def cross_validation_error(
    fit: Callable[[Array, Array], Callable[[Array], Array]], X: Array, Y: Array, folds: int
) -> float:
    """The root mean squared error when each example is predicted by a model that never saw it.

    Example p belongs to fold p % folds; nothing is shuffled. Each fold is predicted by a model
    fitted to all the other examples. The mean is over all the entries of Y together.

    Args:
        fit: fit(X_train, Y_train) returns a function that maps inputs to predictions.
        X: inputs, (n, d).
        Y: targets, (n, outputs).
        folds: from 2 to n.

    Returns:
        A single number.
    """
    errors = np.zeros(Y.shape)
    for fold in range(folds):
        held = np.arange(len(X)) % folds == fold
        errors[held] = fit(X[~held], Y[~held])(X[held]) - Y[held]
    return float(np.sqrt(np.mean(errors**2)))


def early_stopping(
    path: Iterable[Array], error: Callable[[Array], float], patience: int
) -> tuple[Array, list[float]]:
    """Follow a training run until `patience` points in a row fail to beat the best before them.

    Only a strictly lower error beats the best. If the run ends first, stop there.

    Args:
        path: the parameters after each epoch, at least one. It may train as it goes, so use a
            `for` loop: it has no length or index, and you must take no more than you need.
            Each point is a new array.
        error: error(theta) is the error on the validation set, a finite number.
        patience: at least 1.

    Returns:
        The best parameters seen, and a list of the error at every point that was taken.
    """
    errors: list[float] = []
    best_epoch = 0
    for epoch, theta in enumerate(path):
        errors.append(error(theta))
        if epoch == 0 or errors[epoch] < errors[best_epoch]:
            best, best_epoch = theta, epoch
        if epoch - best_epoch == patience:
            break
    return best, errors
