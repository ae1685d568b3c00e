"""Lesson 5's engine against finite differences and lesson 3, and what the lesson reports."""

from graphlib import TopologicalSorter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import mutually_broadcastable_shapes

from course import data
from reference_impl.autodiff import (
    Node,
    add_nodes,
    matmul_nodes,
    multiply_nodes,
    reverse_mode,
    sum_node,
    tanh_node,
    topological_order,
    value_and_gradients,
)
from reference_impl.backprop import mlp_backward, random_layers, squared_error, tanh_backward
from reference_impl.gradient_check import numerical_gradient
from reference_impl.mlp import mlp_forward

quick = settings(max_examples=40, derandomize=True, deadline=None, database=None)
seeds = pytest.mark.parametrize("seed", range(3))


def assert_matches_finite_differences(f, parameters):
    for i, gradient in enumerate(value_and_gradients(f, parameters)[1]):

        def criterion(array, i=i):
            return f([Node(each) for each in [*parameters[:i], array, *parameters[i + 1 :]]]).value

        expected = numerical_gradient(criterion, parameters[i], 1e-6)
        assert np.shape(gradient) == expected.shape
        np.testing.assert_allclose(gradient, expected, rtol=1e-5, atol=1e-6)


def random_graph(leaves, rng):
    nodes = list(leaves)
    for _ in range(12):
        operation = [add_nodes, multiply_nodes, matmul_nodes][rng.integers(3)]
        nodes.append(tanh_node(operation(nodes[-1], nodes[rng.integers(len(nodes))])))
    return sum_node(nodes[-1])


def dense(X, W, b):
    return add_nodes(matmul_nodes(X, W), b)


def half_squared(Y_hat, Y):
    error = add_nodes(Y_hat, Node(-Y))
    return multiply_nodes(sum_node(multiply_nodes(error, error)), Node(0.5))


@pytest.mark.parametrize("operation", [add_nodes, multiply_nodes])
@quick
@given(shapes=mutually_broadcastable_shapes(num_shapes=2, max_dims=3, max_side=3))
def test_entrywise_operations_with_any_broadcast(operation, shapes):
    rng = np.random.default_rng(0)
    parameters = [rng.normal(size=shape) for shape in shapes.input_shapes]
    assert_matches_finite_differences(lambda p: sum_node(tanh_node(operation(*p))), parameters)


@quick
@given(sizes=st.tuples(*[st.integers(1, 4)] * 3))
def test_matrix_products(sizes):
    rng = np.random.default_rng(0)
    parameters = [rng.normal(size=sizes[:2]), rng.normal(size=sizes[1:])]
    assert_matches_finite_differences(lambda p: sum_node(tanh_node(matmul_nodes(*p))), parameters)


@pytest.mark.parametrize("seed", range(10))
def test_random_graphs(seed):
    parameters = [*np.random.default_rng(seed).normal(size=(3, 2, 2))]
    assert_matches_finite_differences(
        lambda p: random_graph(p, np.random.default_rng(seed)), parameters
    )


@seeds
def test_the_standard_library_accepts_the_order(seed):
    output = random_graph([Node(np.eye(2)), Node(np.eye(2))], np.random.default_rng(seed))
    order = topological_order(output)
    sorter = TopologicalSorter({node: node.inputs for node in order})
    sorter.prepare()
    for node in order:
        sorter.get_ready()
        sorter.done(node)  # raises if the node is repeated or an input is still to come
    assert not sorter.is_active()
    assert order[-1] is output


def test_the_example_of_the_lesson():
    x, w = Node(3), Node(2)
    u = multiply_nodes(x, w)
    v = add_nodes(u, x)
    gradients = reverse_mode(multiply_nodes(u, v))
    assert [gradients[node] for node in (x, w, u, v)] == [36, 45, 15, 6]


@seeds
def test_agrees_with_backpropagation(seed):
    rng = np.random.default_rng(seed)
    X, Y, layers = rng.normal(size=(6, 3)), rng.normal(size=(6, 2)), random_layers([3, 5, 2], rng)
    outputs = mlp_forward(X, layers, [np.tanh] * 2)
    expected = mlp_backward(outputs, layers, [tanh_backward] * 2, outputs[-1] - Y)

    def criterion(p):
        return half_squared(tanh_node(dense(tanh_node(dense(Node(X), *p[:2])), *p[2:])), Y)

    C, gradients = value_and_gradients(criterion, [*layers[0], *layers[1]])
    assert pytest.approx(squared_error(outputs[-1], Y)) == C
    for got, wanted in zip(gradients, [*expected[0], *expected[1]], strict=True):
        np.testing.assert_allclose(got, wanted, rtol=1e-12, atol=1e-14)


def test_one_call_a_node_where_paths_are_exponential():
    calls = []
    leaf = y = Node(1.0)
    for _ in range(200):
        y = add_nodes(y, y)
        y.backward = lambda grad, backward=y.backward: calls.append(grad) or backward(grad)
    assert reverse_mode(y)[leaf] == 2.0**200
    assert len(calls) == 200


@seeds
def test_trains_a_network_with_a_shortcut(seed):
    digits = data.digits()
    X, Y = digits.X_train, np.eye(10)[digits.y_train]

    def predict(X, p):
        hidden = tanh_node(dense(Node(X), *p[:2]))
        return dense(add_nodes(hidden, tanh_node(dense(hidden, *p[2:4]))), *p[4:])

    layers = random_layers([64, 32, 32, 10], np.random.default_rng(seed))
    theta = [array for layer in layers for array in layer]
    for rows in [slice(p, p + 32) for p in range(0, len(X), 32)] * 30:
        _, gradients = value_and_gradients(
            lambda p, rows=rows: half_squared(predict(X[rows], p), Y[rows]), theta
        )
        theta = [a - 0.05 / len(X[rows]) * grad for a, grad in zip(theta, gradients, strict=True)]
    answers = predict(digits.X_test, [*map(Node, theta)]).value.argmax(axis=1)
    assert np.mean(answers == digits.y_test) > 0.94
