"""Multilayer perceptrons for your own arrays, put together from lessons 2 to 10.

For example:

    model = train_classifier(X, labels, hidden=[64], training=Training(epochs=30), rng=0)
    model.predict(X_new)
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from numbers import Integral
from typing import Literal, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from reference_impl.arrays import Array, Backward, Layer, Transfer
from reference_impl.backprop import (
    identity_backward,
    mlp_backward,
    relu_backward,
    sigmoid_backward,
    squared_error,
    squared_error_gradient,
    tanh_backward,
)
from reference_impl.classification import cross_entropy, cross_entropy_gradient, one_hot, softmax
from reference_impl.ecoc import ecoc_decode, exhaustive_code, min_distance
from reference_impl.initialization import (
    Initializer,
    fan_in_uniform,
    glorot_uniform,
    he_normal,
    initial_layers,
    standardize,
)
from reference_impl.mlp import identity, mlp_forward, relu, sigmoid
from reference_impl.training import DivergenceError, Training, minimize
from reference_impl.validation import as_examples, as_pairs

TransferName = Literal["tanh", "sigmoid", "relu", "identity"]
InitializerName = Literal["glorot", "he", "fan_in"]
_Criterion = tuple[Callable[[Array, Array], float], Callable[[Array, Array], Array]]
_Choice = TypeVar("_Choice")

_TRANSFERS: dict[str, tuple[Transfer, Backward]] = {
    "tanh": (np.tanh, tanh_backward),
    "sigmoid": (sigmoid, sigmoid_backward),
    "relu": (relu, relu_backward),
    "identity": (identity, identity_backward),
}
_CRITERIA: dict[str, _Criterion] = {
    "cross_entropy": (cross_entropy, cross_entropy_gradient),
    "squared_error": (squared_error, squared_error_gradient),
}
_INITIALIZERS = {"glorot": glorot_uniform, "he": he_normal, "fan_in": fan_in_uniform}
# By output transfer, targets for 0 and 1 that a unit reaches without saturating.
_SOFT_TARGETS = {"identity": (-0.6, 0.6), "tanh": (-0.6, 0.6), "sigmoid": (0.2, 0.8)}


@dataclass(frozen=True)
class Network:
    """Trained layers.

    Attributes:
        layers: a (W, b) pair for each layer.
        transfers: each layer's transfer function.
        input_range: (2, d): the values of each input that the first layer sees as -1 and +1.
        history: the criterion per example during each epoch.
    """

    layers: list[Layer]
    transfers: list[Transfer]
    input_range: Array
    history: list[float]

    def outputs(self, X: ArrayLike) -> Array:
        """The last layer's outputs for the examples X, (n, d)."""
        inputs = as_examples("X", X, columns=self.input_range.shape[1])
        return mlp_forward(standardize(inputs, self.input_range), self.layers, self.transfers)[-1]


@dataclass(frozen=True)
class Regressor:
    """A network whose outputs -1 and +1 stand for the two items of `target_range`."""

    network: Network
    target_range: Array

    def predict(self, X: ArrayLike) -> Array:
        """Predictions in the targets' own units: (n, outputs), or (n,) if they were flat."""
        low, high = self.target_range
        outputs = self.network.outputs(X).reshape(-1, *low.shape)
        return (low + high) / 2 + outputs * (high - low) / 2


@dataclass(frozen=True)
class Classifier:
    """A network whose outputs spell the word of a class.

    Attributes:
        network: the trained layers.
        classes: the distinct labels, sorted.
        code: zeros and ones, with a row for each class; None for one output a class.
        soft_targets: the outputs that stand for 0 and 1; None if they are scores for a softmax.
    """

    network: Network
    classes: Array
    code: Array | None
    soft_targets: tuple[float, float] | None

    def predict(self, X: ArrayLike) -> Array:
        """A label for each example, (n,)."""
        outputs = self.network.outputs(X)
        if self.code is None or self.soft_targets is None:
            return self.classes[outputs.argmax(axis=1)]
        off, on = self.soft_targets
        return self.classes[ecoc_decode((outputs - off) / (on - off), self.code)]

    def probabilities(self, X: ArrayLike) -> Array:
        """The probability of each of `classes` for each example, (n, k)."""
        if self.soft_targets is not None:
            raise ValueError("Only a network trained on the cross-entropy gives probabilities.")
        return softmax(self.network.outputs(X))


def train_regressor(
    X: ArrayLike,
    Y: ArrayLike,
    hidden: Sequence[int] = (32,),
    *,
    transfer: TransferName = "tanh",
    initializer: InitializerName | Initializer = "glorot",
    standardize_inputs: bool = True,
    training: Training | None = None,
    rng: np.random.Generator | int | None = None,
) -> Regressor:
    """Fit a network with linear outputs to the squared error of the standardised targets.

    Args:
        X: inputs, (n, d), or (n,) for a single input.
        Y: targets, (n, outputs) or (n,), in any units.
        hidden: the number of units in each hidden layer. With none, the model is linear.
        transfer: that of the hidden layers.
        initializer: how to draw weights: a name, or a function (fan_in, fan_out, rng) -> W.
        standardize_inputs: turn this off if the inputs already share one modest scale.
        training: batches, rates, momentum, conjugate gradient, weight decay and early stopping.
        rng: a generator or a seed, for the starting weights and the batches.

    Raises:
        ValueError: if an array or an option is unusable.
        DivergenceError: if the learning rate is too large.
    """
    inputs, targets = as_pairs(X, Y)
    target_range = _usual_range("Y", targets)
    design = _Design(hidden, transfer, "identity", "squared_error", initializer, standardize_inputs)
    network = _train(inputs, standardize(targets, target_range), design, training, rng)
    return Regressor(network, target_range.reshape(2, *np.shape(Y)[1:]))


def train_classifier(
    X: ArrayLike,
    labels: ArrayLike,
    hidden: Sequence[int] = (32,),
    *,
    criterion: Literal["cross_entropy", "squared_error"] | None = None,
    code: Literal["one_hot", "exhaustive"] | ArrayLike = "one_hot",
    output: Literal["identity", "tanh", "sigmoid"] = "identity",
    transfer: TransferName = "tanh",
    initializer: InitializerName | Initializer = "glorot",
    standardize_inputs: bool = True,
    training: Training | None = None,
    rng: np.random.Generator | int | None = None,
) -> Classifier:
    """Fit a network to labelled examples. The other arguments are those of `train_regressor`.

    Args:
        labels: (n,), numbers or strings, of at least two kinds.
        criterion: the cross-entropy needs the default `code` and `output`, and is then the
            default. The squared error aims at 0.2 and 0.8 for sigmoid outputs, else at ±0.6.
        code: a name, or zeros and ones with a row for each class in sorted order, such as
            `random_code(k, bits, rng)`.
        output: the transfer of the last layer.
    """
    inputs = as_examples("X", X)
    classes, indices = _classes(labels, len(inputs))
    words, soft = _code_words(code, len(classes)), _choose("output", output, _SOFT_TARGETS)
    suits_softmax = words is None and output == "identity"
    if criterion is None:
        criterion = "cross_entropy" if suits_softmax else "squared_error"
    if criterion == "cross_entropy" and not suits_softmax:
        raise ValueError("The cross-entropy needs code='one_hot' and output='identity'.")
    soft_targets = None if criterion == "cross_entropy" else soft
    off, on = soft_targets or (0.0, 1.0)
    bits = one_hot(indices, len(classes)) if words is None else words[indices]
    design = _Design(hidden, transfer, output, criterion, initializer, standardize_inputs)
    network = _train(inputs, np.where(bits, on, off), design, training, rng)
    return Classifier(network, classes, words, soft_targets)


@dataclass(frozen=True)
class _Design:
    hidden: Sequence[int]
    transfer: str
    output: str
    criterion: str
    initializer: str | Initializer
    standardize_inputs: bool


def _train(
    X: Array,
    Y: Array,
    design: _Design,
    training: Training | None,
    rng: np.random.Generator | int | None,
) -> Network:
    if not isinstance(training, Training | None):
        raise ValueError(f"training must be a Training(...), not {training!r}.")
    hidden = _hidden_sizes(design.hidden)
    pairs = [_choose("transfer", design.transfer, _TRANSFERS)] * len(hidden)
    pairs.append(_TRANSFERS[design.output])
    transfers, backwards = [g for g, _ in pairs], [back for _, back in pairs]
    cost, cost_gradient = _choose("criterion", design.criterion, _CRITERIA)
    draw = design.initializer
    draw = draw if callable(draw) else _choose("initializer", draw, _INITIALIZERS)
    as_they_are = np.outer([-1, 1], np.ones(X.shape[1]))
    input_range = _usual_range("X", X) if design.standardize_inputs else as_they_are
    X = standardize(X, input_range)

    def objective(parameters: list[Array], rows: Array) -> tuple[float, list[Array]]:
        layers, targets = _as_layers(parameters), Y[rows]
        outputs = mlp_forward(X[rows], layers, transfers)
        gradients = mlp_backward(outputs, layers, backwards, cost_gradient(outputs[-1], targets))
        return cost(outputs[-1], targets), [each for pair in gradients for each in pair]

    rng = np.random.default_rng(rng)
    sizes = [X.shape[1], *hidden, Y.shape[1]]
    start = initial_layers(sizes, draw, rng)
    if [np.shape(W) for W, _ in start] != list(pairwise(sizes)):
        raise ValueError("initializer must return an array of shape (fan_in, fan_out).")
    parameters = [each for layer in start for each in layer]
    parameters, history = minimize(objective, parameters, len(X), training or Training(), rng)
    layers = _as_layers(parameters)
    # A short run, or one whose units saturate, can go badly wrong without ever overflowing.
    before, after = (cost(mlp_forward(X, each, transfers)[-1], Y) for each in (start, layers))
    if not after <= 10 * max(before, len(X)):
        raise DivergenceError("Training diverged: it ended far above its start. Try a smaller eta.")
    return Network(layers, transfers, input_range, history)


def _as_layers(parameters: list[Array]) -> list[Layer]:
    return list(zip(parameters[::2], parameters[1::2], strict=True))


def _usual_range(name: str, values: Array) -> Array:
    """Two rows with the mean and deviation of all of them: all that `standardize` needs."""
    with np.errstate(over="ignore", invalid="ignore"):
        deviation = np.where(np.ptp(values, axis=0) > 0, values.std(axis=0), 0)
    if not np.isfinite(deviation).all():
        raise ValueError(f"{name} holds numbers too large to square: rescale it.")
    return values.mean(axis=0) + np.outer([-1, 1], deviation)


def _choose(option: str, name: object, choices: Mapping[str, _Choice]) -> _Choice:
    if not isinstance(name, str) or name not in choices:
        raise ValueError(f"{option} must be one of {', '.join(map(repr, choices))}, not {name!r}.")
    return choices[name]


def _hidden_sizes(hidden: Sequence[int]) -> list[int]:
    if not np.iterable(hidden) or not all(isinstance(n, Integral) and n > 0 for n in hidden):
        raise ValueError(f"hidden must list positive whole numbers, like [32], not {hidden!r}.")
    return list(hidden)


def _classes(labels: ArrayLike, n: int) -> tuple[Array, Array]:
    """The distinct labels, and each example's place among them."""
    array = np.asarray(labels)
    if array.shape not in [(n,), (n, 1)]:
        raise ValueError(f"X has {n} examples, so labels must be ({n},), not {array.shape}.")
    if array.dtype.kind == "f" and (as_examples("labels", array) % 1).any():
        raise ValueError("labels holds fractions. To predict a quantity, use train_regressor.")
    if any(each is None or each != each for each in np.asarray(labels, dtype=object).flat):
        raise ValueError("labels has missing values (None or NaN).")
    try:
        classes, indices = np.unique(array.ravel(), return_inverse=True)
    except TypeError:
        raise ValueError("labels must be all numbers or all strings.") from None
    if len(classes) < 2:
        raise ValueError(f"labels must hold at least two classes, but all are {classes[0]}.")
    return classes, indices


def _code_words(code: ArrayLike, k: int) -> Array | None:
    if isinstance(code, str):
        make = _choose("code", code, {"one_hot": None, "exhaustive": exhaustive_code})
        if make and k > 12:
            raise ValueError(f"An exhaustive code for {k} classes is too long: use random_code.")
        return make(k) if make else None
    words = as_examples("code", code)
    if len(words) != k or not np.isin(words, (0, 1)).all():
        raise ValueError(f"code must hold zeros and ones, with a row for each of {k} classes.")
    if min_distance(words) == 0:
        raise ValueError("code gives two classes the same word.")
    return words
