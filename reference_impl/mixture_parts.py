"""Mixtures of any differentiable experts under any differentiable gaters, to any depth."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from reference_impl.arrays import Array, Backward, Transfer
from reference_impl.backprop import identity_backward, mlp_backward, random_layers, tanh_backward
from reference_impl.classification import log_softmax
from reference_impl.mixtures import gater_gradient
from reference_impl.mlp import identity, mlp_forward

# dC/d(output) -> dC/d(parameter), for each parameter
PassBack = Callable[[Array], list[Array]]


@dataclass(frozen=True)
class Differentiable:
    """An expert or a gater: any function of the inputs that can pass a gradient back.

    Attributes:
        parameters: its arrays.
        run: `run(parameters, X)` returns the output, with a row for each example, and a function
            that takes the gradient for that output and returns a gradient for each parameter.
    """

    parameters: list[Array]
    run: Callable[[list[Array], Array], tuple[Array, PassBack]]


@dataclass(frozen=True)
class Mixture:
    """A gater with one score for each expert. An expert may be a mixture in its turn."""

    gater: Differentiable
    experts: Sequence["Differentiable | Mixture"]


@dataclass(frozen=True)
class Leaves:
    """A tree seen as one flat mixture of the N experts at the ends of its branches.

    Attributes:
        log_gates: the log of the product of the gates on the way to each expert, (n, N).
        outputs: (n, N, d).
        backward: from the gradients for those two, a gradient for each of `parameters_of(tree)`.
    """

    log_gates: Array
    outputs: Array
    backward: Callable[[Array, Array], list[Array]]


def mlp_part(sizes: Sequence[int], rng: np.random.Generator) -> Differentiable:
    """A random MLP with tanh hidden layers and a linear output. Two sizes make a linear model."""
    if len(sizes) < 2 or min(sizes) < 1:
        raise ValueError(f"sizes must count the inputs and each layer's units, but is {sizes}.")
    return Differentiable([p for layer in random_layers(list(sizes), rng) for p in layer], run_mlp)


def run_mlp(parameters: list[Array], X: Array) -> tuple[Array, PassBack]:
    """The `run` of `mlp_part`, whose parameters are W, b, W, b and so on."""
    layers = list(zip(parameters[::2], parameters[1::2], strict=True))
    transfers: list[Transfer] = [*[np.tanh] * (len(layers) - 1), identity]
    backwards: list[Backward] = [*[tanh_backward] * (len(layers) - 1), identity_backward]
    outputs = mlp_forward(X, layers, transfers)

    def backward(grad_y: Array) -> list[Array]:
        return [g for layer in mlp_backward(outputs, layers, backwards, grad_y) for g in layer]

    return outputs[-1], backward


def parameters_of(model: Differentiable | Mixture) -> list[Array]:
    """Every parameter of a tree: the gater's, then each expert's in turn."""
    if isinstance(model, Differentiable):
        return model.parameters
    return [p for part in (model.gater, *model.experts) for p in parameters_of(part)]


def with_parameters(mixture: Mixture, parameters: Iterator[Array]) -> Mixture:
    """The same tree with other parameters, taken in the order of `parameters_of`."""

    def refill(part: Differentiable) -> Differentiable:
        return replace(part, parameters=[next(parameters) for _ in part.parameters])

    return Mixture(
        refill(mixture.gater),
        [
            with_parameters(expert, parameters) if isinstance(expert, Mixture) else refill(expert)
            for expert in mixture.experts
        ],
    )


def leaves_of(model: Differentiable | Mixture, X: Array) -> Leaves:
    """The forward pass of a whole tree."""
    if isinstance(model, Differentiable):
        output, pass_back = model.run(model.parameters, X)
        return Leaves(np.zeros((len(X), 1)), output[:, None], lambda _, grad: pass_back(grad[:, 0]))

    S, gater_back = model.gater.run(model.gater.parameters, X)
    branches = [leaves_of(expert, X) for expert in model.experts]
    branch_of = np.repeat(range(len(branches)), [each.log_gates.shape[1] for each in branches])

    def backward(grad_log_gates: Array, grad_outputs: Array) -> list[Array]:
        # A branch's log gate is a term in that of every leaf below it, so their gradients add up.
        grad_branches = grad_log_gates @ np.eye(len(branches))[branch_of]
        gradients = list(gater_back(gater_gradient(S, -grad_branches)))
        for i, branch in enumerate(branches):
            below = branch_of == i
            gradients += branch.backward(grad_log_gates[:, below], grad_outputs[:, below])
        return gradients

    return Leaves(
        log_softmax(S)[:, branch_of] + np.hstack([each.log_gates for each in branches]),
        np.concatenate([each.outputs for each in branches], axis=1),
        backward,
    )
