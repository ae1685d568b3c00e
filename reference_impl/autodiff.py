"""Lesson 5: reverse-mode automatic differentiation, on arrays.

Each operation returns a `Node` that remembers how it was made. `reverse_mode` then passes the
gradient back through those records, and `value_and_gradients` does the whole job for a function:

    def criterion(nodes):
        (W,) = nodes
        return sum_node(tanh_node(matmul_nodes(Node(X), W)))

    C, (grad_W,) = value_and_gradients(criterion, [W])
"""

from collections.abc import Callable, Sequence

import numpy as np

from reference_impl.arrays import Array
from reference_impl.backprop import dense_backward, tanh_backward


class Node:
    """A value in a computation, with a record of how it was made.

    Attributes:
        value: an array of floats. A single number has the shape ().
        inputs: the nodes that it was computed from. A leaf has none.
        backward: takes dC/dvalue and returns a tuple with one gradient for each of `inputs`:
            the part of that input's gradient that comes through this node.
        name: a label for drawings, and nothing more. Many nodes may share one.
    """

    def __init__(
        self,
        value: Array | float,
        inputs: Sequence["Node"] = (),
        backward: Callable[[Array], Sequence[Array]] = lambda grad: (),
        name: str = "",
    ) -> None:
        self.value = np.asarray(value, dtype=float)
        self.inputs = tuple(inputs)
        self.backward = backward
        self.name = name

    def __repr__(self) -> str:
        return f"<Node {self.name!r} of shape {self.value.shape}>"


def tanh_node(a: Node) -> Node:
    """The tanh of each entry of a."""
    y = np.tanh(a.value)

    def backward(grad: Array) -> tuple[Array]:
        return (tanh_backward(y, grad),)

    return Node(y, (a,), backward, "tanh")


def sum_node(a: Node) -> Node:
    """The sum of all the entries of a."""

    def backward(grad: Array) -> tuple[Array]:
        return (np.full(a.value.shape, grad),)

    return Node(a.value.sum(), (a,), backward, "sum")


def matmul_nodes(a: Node, b: Node) -> Node:
    """The matrix product of two nodes.

    Args:
        a: a node whose value is (n, k).
        b: a node whose value is (k, m).

    Returns:
        A new Node with the inputs (a, b), named "@". Its backward function takes a gradient,
        (n, m), and returns those for a and for b, each shaped like that node's value.
    """

    def backward(grad: Array) -> tuple[Array, Array]:
        grad_a, grad_b, _ = dense_backward(a.value, b.value, grad)
        return grad_a, grad_b

    return Node(a.value @ b.value, (a, b), backward, "@")


def unbroadcast(grad: Array, shape: tuple[int, ...]) -> Array:
    """Pass a gradient back through broadcasting.

    Args:
        grad: the gradient for an array after it was broadcast, with any number of axes.
        shape: that array's shape before. It may equal grad.shape, and is () for a single number.

    Returns:
        The gradient for the original array, of exactly that shape.
    """
    grad = grad.sum(axis=tuple(range(grad.ndim - len(shape))))
    stretched = tuple(axis for axis, length in enumerate(shape) if length == 1)
    return grad.sum(axis=stretched, keepdims=True)


def add_nodes(a: Node, b: Node) -> Node:
    """The sum of two nodes, entry by entry. Either or both may be broadcast.

    Args:
        a: a node.
        b: a node whose value NumPy can broadcast together with a's.

    Returns:
        A new Node with the inputs (a, b), named "+". Its backward function takes a gradient
        shaped like the sum, and returns those for a and for b, each shaped like that node's value.
    """

    def backward(grad: Array) -> tuple[Array, Array]:
        return unbroadcast(grad, a.value.shape), unbroadcast(grad, b.value.shape)

    return Node(a.value + b.value, (a, b), backward, "+")


def multiply_nodes(a: Node, b: Node) -> Node:
    """The product of two nodes, entry by entry. Either or both may be broadcast.

    Args:
        a: a node.
        b: a node whose value NumPy can broadcast together with a's.

    Returns:
        A new Node with the inputs (a, b), named "*". Its backward function takes a gradient shaped
        like the product, and returns those for a and for b, each shaped like that node's value.
    """

    def backward(grad: Array) -> tuple[Array, Array]:
        grad_a = unbroadcast(grad * b.value, a.value.shape)
        grad_b = unbroadcast(grad * a.value, b.value.shape)
        return grad_a, grad_b

    return Node(a.value * b.value, (a, b), backward, "*")


def topological_order(output: Node) -> list[Node]:
    """List `output` and every node that it depends on, each once and after all of its inputs.

    Any order with that property will do. The graph may have far too many paths to follow them all,
    but no path is too long for recursion.

    Args:
        output: the last node of a computation.

    Returns:
        A list of nodes, leaves included, that ends with `output`.
    """
    order, seen = [], set()

    def visit(node: Node) -> None:
        if node not in seen:
            seen.add(node)
            for source in node.inputs:
                visit(source)
            order.append(node)

    visit(output)
    return order


def reverse_mode(output: Node) -> dict[Node, Array]:
    """The gradient of `output` with respect to every node of its graph.

    Call each node's backward function at most once. It may hand back the very array that it was
    given, not a copy. Leave the nodes as they are: a second call must give the same answer.

    Args:
        output: a node whose value is a single number, C.

    Returns:
        A dictionary whose keys are the nodes: `output`, the leaves and all those between.
        Each has its gradient, shaped like its value.
    """
    order = topological_order(output)
    gradients = {node: np.zeros(node.value.shape) for node in order}
    gradients[output] = np.ones(())
    for node in reversed(order):
        for source, share in zip(node.inputs, node.backward(gradients[node]), strict=True):
            gradients[source] = gradients[source] + share
    return gradients


def value_and_gradients(
    f: Callable[[list[Node]], Node], parameters: list[Array]
) -> tuple[float, list[Array]]:
    """Evaluate a criterion at these parameters, and differentiate it.

    Args:
        f: takes one list, with a leaf node for each parameter, and returns the node of C, a single
            number. It may make leaves of its own, and need not use every parameter.
        parameters: arrays of any shapes.

    Returns:
        C as a number, and a list with the gradient of each parameter, in order and shaped like it.
    """
    leaves = [Node(parameter) for parameter in parameters]
    output = f(leaves)
    gradients = reverse_mode(output)
    return float(output.value), [gradients.get(leaf, np.zeros(leaf.value.shape)) for leaf in leaves]
