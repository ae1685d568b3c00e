"""A small decision tree: the learner, unlike a network, that lesson 7 tries its codes on."""

from collections.abc import Callable

import numpy as np

from reference_impl.arrays import Array


def learn_tree(X: Array, Y: Array) -> Callable[[Array], Array]:
    """A decision tree for inputs from 0 to 1, (n, d), and targets (n, outputs), as a function.

    Each node asks whether one input is above 1/4, 1/2 or 3/4, choosing the question that most
    lowers the squared error. A leaf answers with the mean of its examples' targets.
    """

    def ask(X: Array) -> Array:
        return np.hstack([X > 0.25, X > 0.5, X > 0.75])

    def grow(answers: Array, Y: Array) -> Callable[[Array], Array]:
        n, total, n_yes = len(Y), Y.sum(axis=0), answers.sum(axis=0)
        excess = n * (answers.T @ Y) - np.outer(n_yes, total)  # whole numbers for 0/1 targets
        gains = np.sum(excess**2, axis=1) / np.maximum(n_yes * (n - n_yes), 1)
        best = gains.argmax()
        if gains[best] < 1e-9:
            return lambda new: np.tile(total / n, (len(new), 1))
        yes = answers[:, best] == 1
        if_yes, if_no = grow(answers[yes], Y[yes]), grow(answers[~yes], Y[~yes])

        def node(new: Array) -> Array:
            outputs, yes = np.empty((len(new), len(total))), new[:, best]
            outputs[yes], outputs[~yes] = if_yes(new[yes]), if_no(new[~yes])
            return outputs

        return node

    root = grow(ask(X).astype(float), Y.astype(float))
    return lambda X_new: root(ask(X_new))
