"""An autoencoder for a reader's own arrays: a network whose targets are its inputs."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike

from reference_impl.arrays import Array, Backward, Layer, Transfer
from reference_impl.backprop import (
    identity_backward,
    mlp_backward,
    relu_backward,
    squared_error,
    squared_error_gradient,
)
from reference_impl.initialization import glorot_uniform, initial_layers
from reference_impl.mlp import identity, mlp_forward, relu
from reference_impl.training import Training, minimize
from reference_impl.validation import as_examples


@dataclass(frozen=True, eq=False)
class Autoencoder:
    """A trained autoencoder.

    Attributes:
        encoder: the (W, b) pairs from an example, in its original units, to its code.
        decoder: those from a code back to an example.
        transfers: the transfer function of each layer of either half.
        history: the criterion per example during each epoch, on the rescaled data.
    """

    encoder: list[Layer]
    decoder: list[Layer]
    transfers: list[Transfer]
    history: list[float]

    def encode(self, X: ArrayLike) -> Array:
        """The codes of the examples X, (n, d): an array (n, code_size)."""
        return self._apply(self.encoder, "X", X)

    def decode(self, codes: ArrayLike) -> Array:
        """The examples that these codes, (n, code_size), stand for: an array (n, d)."""
        return self._apply(self.decoder, "codes", codes)

    def reconstruct(self, X: ArrayLike) -> Array:
        """The examples as rebuilt from their codes, (n, d)."""
        return self.decode(self.encode(X))

    def _apply(self, layers: list[Layer], name: str, values: ArrayLike) -> Array:
        inputs = as_examples(name, values, columns=len(layers[0][0]))
        return mlp_forward(inputs, layers, self.transfers)[-1]


def train_autoencoder(
    X: ArrayLike,
    code_size: int,
    hidden: Sequence[int] = (),
    *,
    training: Training | None = None,
    rng: np.random.Generator | int | None = None,
) -> Autoencoder:
    """Fit an autoencoder with a linear code and a linear output to the squared error.

    For training, the data are centred and divided by a single number, which leaves their
    principal components as they were. Standardise first if the columns' units differ.

    Args:
        X: examples, (n, d).
        code_size: how many numbers a code has.
        hidden: the sizes of the encoder's ReLU layers, which the decoder mirrors. With none,
            the network is linear and tends to the subspace of `pca(X, code_size)`.
        training: how to descend; `Training(eta=0.03, momentum=0.9)` if not given.
        rng: a generator or a seed, for the starting weights and the batches.
    """
    examples = as_examples("X", X)
    sizes = [examples.shape[1], *_checked_sizes(hidden, code_size)]
    rng = np.random.default_rng(rng)
    mean = examples.mean(axis=0)
    varies = np.ptp(examples, axis=0).any()
    scale = np.sqrt(examples.var(axis=0).sum()) / 2 if varies else 1.0  # to a total variance of 4
    examples = (examples - mean) / scale
    transfers: list[Transfer] = [*[relu] * len(hidden), identity]
    backwards: list[Backward] = [*[relu_backward] * len(hidden), identity_backward]

    def objective(parameters: list[Array], rows: Array) -> tuple[float, list[Array]]:
        batch, layers = examples[rows], _paired(parameters)
        outputs = mlp_forward(batch, layers, 2 * transfers)
        grad_y = squared_error_gradient(outputs[-1], batch)
        gradients = mlp_backward(outputs, layers, 2 * backwards, grad_y)
        return squared_error(outputs[-1], batch), [g for pair in gradients for g in pair]

    start = [p for pair in initial_layers(sizes + sizes[-2::-1], glorot_uniform, rng) for p in pair]
    training = training or Training(eta=0.03, momentum=0.9)
    parameters, history = minimize(objective, start, len(examples), training, rng)
    # Centring and scaling are linear, so the first and last layers can absorb them.
    (W_in, b_in), *middle, (W_out, b_out) = _paired(parameters)
    first, last = (W_in / scale, b_in - mean @ W_in / scale), (W_out * scale, b_out * scale + mean)
    half = len(hidden)
    return Autoencoder([first, *middle[:half]], [*middle[half:], last], transfers, history)


def _paired(parameters: list[Array]) -> list[Layer]:
    return list(zip(parameters[::2], parameters[1::2], strict=True))


def _checked_sizes(hidden: Sequence[int], code_size: int) -> list[int]:
    def is_size(value: object) -> bool:
        return isinstance(value, Integral) and int(value) > 0

    if not is_size(code_size):
        raise ValueError(f"code_size must be a positive whole number, not {code_size!r}.")
    if not isinstance(hidden, Sequence) or not all(map(is_size, hidden)):
        raise ValueError(f"hidden must be a list of layer sizes, such as [64], not {hidden!r}.")
    return [*hidden, code_size]
