"""Lesson 14's reference, against SciPy, scikit-learn, finite differences and known regimes."""

from itertools import permutations

import numpy as np
import pytest
from scipy.special import logsumexp, softmax
from scipy.stats import multivariate_normal
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.mixture import GaussianMixture

from course import data
from course.lessons.mixtures import draw_gates, draw_tree
from reference_impl.mixture_parts import Differentiable, Mixture, mlp_part, parameters_of
from reference_impl.mixture_training import (
    blend_objective,
    likelihood_objective,
    train_mixture,
    train_mixture_em,
)
from reference_impl.mixtures import (
    gater_gradient,
    gaussian_log_density,
    mixture_backward,
    mixture_forward,
    mixture_log_density,
    model_log_density,
    random_tree,
    refit_expert,
    refit_gater,
    responsibilities,
    tree_em_step,
)
from reference_impl.rbf import k_means
from reference_impl.training import Training

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
seeds = pytest.mark.parametrize("seed", range(5))
few_seeds = pytest.mark.parametrize("seed", range(3))
LINES = np.array([[1.5, -1.0, 0.6], [3.0, -1.5, 0.2], [0.1, 0.1, 0.25]])  # slope, offset, noise


def three_lines(rng, n=300):
    X = rng.uniform(-2, 2, (n, 1))
    regime = np.digitize(X + rng.logistic(0, 0.08, X.shape), [-1.2, 0])
    slope, offset, noise = LINES[:, regime]
    return X, slope * X + offset + noise * rng.normal(size=X.shape), regime[:, 0]


def four_planes(rng, n=400):
    X = rng.uniform(-2, 2, (n, 2))
    x1, x2 = (X + rng.logistic(0, 0.06, X.shape)).T
    regime = np.where(x2 > 0.5 * x1 + 0.2, x1 > 0.2, 2 + (x1 + 0.6 * x2 > -1.3))
    planes = np.array([[1, 0, 3], [0, 1, 2], [-1, 0.5, -3], [0.5, -1, -2]])[regime]
    return X, np.sum(planes[:, :2] * X, axis=1) + planes[:, 2] + rng.normal(0, 0.15, n), regime


def agreement(chosen, regime):
    names = permutations(range(regime.max() + 1))
    return max(np.mean(np.array(each)[chosen] == regime) for each in names)


def linear_mixture(fan_in, branching, rng):
    if not branching:
        return mlp_part([fan_in, 1], rng)
    experts = [linear_mixture(fan_in, branching[1:], rng) for _ in range(branching[0])]
    return Mixture(mlp_part([fan_in, branching[0]], rng), experts)


def wave(rng, fan_in, d):
    """An expert that is no MLP: sin(X W)."""

    def run(parameters, X):
        S = X @ parameters[0]
        return np.sin(S), lambda grad: [X.T @ (grad * np.cos(S))]

    return Differentiable([rng.normal(size=(fan_in, d))], run)


def assert_gradient(gradient, cost, array):
    """Compare with central differences, nudging in place an array that `cost()` reads."""
    expected = np.zeros(array.shape)
    for index in np.ndindex(array.shape):
        value = array[index]
        for sign in (1, -1):
            array[index] = value + sign * 1e-6
            expected[index] += sign * cost() / 2e-6
        array[index] = value
    assert gradient.shape == array.shape
    np.testing.assert_allclose(gradient, expected, rtol=1e-5, atol=1e-6)


def test_the_lessons_examples_by_hand():
    gates, outputs = np.array([[0.75, 0.25]]), np.array([[[2, 0], [6, -4]]])
    assert mixture_forward(gates, outputs).tolist() == [[3, -1]]
    grad_gates, grad_outputs = mixture_backward(gates, outputs, np.array([[2, -1]]))
    assert grad_gates.tolist() == [[4, 16]]
    assert grad_outputs.tolist() == [[[1.5, -0.75], [0.5, -0.25]]]
    assert gaussian_log_density(np.array([[0], [2]]), 0, 4).round(2).tolist() == [-1.61, -2.11]
    assert gaussian_log_density(np.zeros((1, 2)), 0, 4).round(2) == -3.22
    logs = np.log(gates), np.log([[0.2, 1.8]])
    assert mixture_log_density(*logs).round(2) == -0.51
    np.testing.assert_allclose(responsibilities(*logs), [[0.25, 0.75]])
    X, Y = np.array([[0], [0], [1], [1]]), np.array([[0], [4], [3], [7]])
    W, b, variance = refit_expert(X, Y, np.tile(gates[0], 2), 0.01)
    np.testing.assert_allclose([W.item(), b.item(), variance], [3, 1, 3])
    R = np.array([[0.25, 0.75], [0.1, 0.3]])
    np.testing.assert_allclose(gater_gradient(0 * R, R), [[0.25, -0.25], [0.1, -0.1]])


@seeds
def test_backward_functions_against_finite_differences(seed):
    rng = np.random.default_rng(seed)
    n, N, d = rng.integers(1, 6, 3)
    gates, outputs, grad_h = (rng.normal(size=s) for s in [(n, N), (n, N, d), (n, d)])
    gradients = mixture_backward(gates, outputs, grad_h)
    for gradient, array in zip(gradients, (gates, outputs), strict=True):
        assert_gradient(gradient, lambda: np.sum(mixture_forward(gates, outputs) * grad_h), array)
    S, R = rng.normal(size=(n, N)), rng.random((n, N))
    assert_gradient(gater_gradient(S, R), lambda: -np.sum(R * np.log(softmax(S, axis=1))), S)


@pytest.mark.parametrize("criterion", ["likelihood", "squared_error"])
@few_seeds
def test_a_lopsided_tree_of_unlike_parts_against_finite_differences(seed, criterion):
    rng = np.random.default_rng(seed)
    fan_in, d, hidden = rng.integers(1, 4, 3)
    twig = Mixture(wave(rng, fan_in, 2), [mlp_part([fan_in, d], rng), wave(rng, fan_in, d)])
    branch = Mixture(mlp_part([fan_in, 2], rng), [wave(rng, fan_in, d), twig])
    experts = [mlp_part([fan_in, hidden, d], rng), branch, wave(rng, fan_in, d)]
    tree = Mixture(mlp_part([fan_in, hidden, 3], rng), experts)
    X, Y, rows = rng.normal(size=(7, fan_in)), rng.normal(size=(7, d)), np.array([5, 0, 3, 2])
    parameters = [rng.normal(size=p.shape) for p in parameters_of(tree)]
    objective = blend_objective(tree, X, Y)
    if criterion == "likelihood":
        objective = likelihood_objective(tree, X, Y, 0.3)
        parameters.append(rng.normal(size=5))
    for gradient, array in zip(objective(parameters, rows)[1], parameters, strict=True):
        assert_gradient(gradient, lambda: objective(parameters, rows)[0], array)


@seeds
def test_densities_match_scipy_far_into_the_tails(seed):
    rng = np.random.default_rng(seed)
    n, N, d = rng.integers(2, 6, 3)
    Y, means = rng.normal(0, 30, (2, n, d))
    expected = multivariate_normal(np.zeros(d), 0.02).logpdf(Y - means)
    np.testing.assert_allclose(gaussian_log_density(Y, means, 0.02), expected)
    gates, logs = draw_gates(rng, n, N), rng.normal(size=(n, N)) + rng.normal(0, 3000, (n, 1))
    total = logsumexp(logs, axis=1, b=gates)
    np.testing.assert_allclose(mixture_log_density(np.log(gates), logs), total)
    shares = gates * np.exp(logs - total[:, None])
    np.testing.assert_allclose(responsibilities(np.log(gates), logs), shares)


@seeds
def test_refits_match_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    fan_in, d = rng.integers(1, 4, 2)
    X, Y, R = rng.normal(1, 1, (30, fan_in)), rng.normal(size=(30, d)), rng.random((30, 3)) ** 3
    line = LinearRegression().fit(X, Y, R[:, 0])
    W, b, variance = refit_expert(X, Y, R[:, 0], 1e-9)
    np.testing.assert_allclose(X @ W + b, line.predict(X))
    assert variance == pytest.approx(np.average((Y - line.predict(X)) ** 2, 0, R[:, 0]).mean())
    assert refit_expert(X, Y, R[:, 0], 50)[2] == 50

    oracle = LogisticRegression(C=1e12, tol=1e-10, max_iter=1000)
    oracle.fit(np.repeat(X, 3, axis=0), np.tile(range(3), 30), R.ravel())
    gater = np.zeros((fan_in, 3)), np.zeros(3)
    for _ in range(6):  # so few suffice only with the right Hessian
        gater = refit_gater(gater, X, R)
    gates = softmax(X @ gater[0] + gater[1], axis=1)
    np.testing.assert_allclose(gates, oracle.predict_proba(X), atol=1e-5)


@seeds
def test_a_saturated_gater_on_the_wrong_side_improves(seed):
    rng = np.random.default_rng(seed)
    X, R = rng.normal(size=(30, 2)), draw_gates(rng, 30, 3)

    def fit(W, b):
        return np.sum(R * (X @ W + b - logsumexp(X @ W + b, axis=1, keepdims=True)))

    gater = rng.normal(0, 100, (2, 3)), np.zeros(3)
    assert fit(*refit_gater(gater, X, R)) > fit(*gater)


def test_without_inputs_em_is_a_gaussian_mixture():
    rng = np.random.default_rng(0)
    Y = np.vstack([rng.normal(0, 1, (120, 2)), rng.normal(2, 0.5, (60, 2))])
    oracle = GaussianMixture(2, covariance_type="spherical", tol=1e-10, reg_covar=0, random_state=0)
    model = train_mixture_em(np.zeros(180), Y, 2, rng=0)
    expected = oracle.fit(Y).score_samples(Y)
    np.testing.assert_allclose(model.log_density(np.zeros(180), Y), expected, atol=1e-3)


@seeds
def test_a_trees_experts_are_refitted_by_bayes_rule_over_whole_paths(seed):
    rng = np.random.default_rng(seed)
    X, Y = rng.normal(size=(2, 20, 2))
    (W, b), branches = tree = draw_tree(rng, [[[], []], [[], [], []]], 2, 2)
    terms = [
        upper * lower * multivariate_normal(np.zeros(2), v).pdf(Y - X @ A - a)
        for upper, ((V, c), experts) in zip(softmax(X @ W + b, axis=1).T, branches, strict=True)
        for lower, (A, a, v) in zip(softmax(X @ V + c, axis=1).T, experts, strict=True)
    ]
    np.testing.assert_allclose(model_log_density(tree, X, Y), np.log(sum(terms)))
    _, branches = tree_em_step(tree, X, Y, np.ones(20), 1e-9)
    for (A, a, _), term in zip(branches[0][1] + branches[1][1], terms, strict=True):
        line = LinearRegression().fit(X, Y, term / sum(terms))
        np.testing.assert_allclose(X @ A + a, line.predict(X))


@pytest.mark.parametrize("branching", [[3], [6], [2, 2], [2, 3, 2]], ids=str)
@few_seeds
def test_the_likelihood_never_falls(seed, branching):
    rng = np.random.default_rng(seed)
    X, y, _ = four_planes(rng, 120)
    Y, tree, curve = y[:, None], random_tree(X, y[:, None], branching, rng), []
    for _ in range(15):
        curve.append(model_log_density(tree, X, Y).mean())
        tree = tree_em_step(tree, X, Y, np.ones(120), 1e-4)
    assert np.diff(curve).min() > -1e-9
    assert curve[-1] > curve[0] + 1


@few_seeds
def test_the_gater_finds_the_regimes_that_k_means_misses(seed):
    rng = np.random.default_rng(seed)
    (X, Y, _), (fresh_X, _, regime) = three_lines(rng), three_lines(rng, 1000)
    model = train_mixture_em(X, Y, 3, iterations=40, rng=rng)
    right = agreement(model.gates(fresh_X).argmax(axis=1), regime)
    assert right > 0.92
    assert right > agreement(k_means(fresh_X, fresh_X[:3], 50)[1], regime) + 0.15
    found = [
        (expert.parameters[0].item(), expert.parameters[1].item(), variance**0.5)
        for expert, variance in zip(model.mixture.experts, model.variances, strict=True)
    ]
    np.testing.assert_allclose(sorted(found), sorted(LINES.T.tolist()), rtol=0.2, atol=0.05)


@few_seeds
def test_em_needs_a_tenth_of_the_iterations_of_gradient_ascent(seed):
    X, Y, _ = three_lines(np.random.default_rng(seed))
    start = linear_mixture(1, [3], np.random.default_rng(seed))
    em = train_mixture_em(X, Y, 3, iterations=20, starts=1, rng=seed)
    for eta in (0.03, 0.1, 0.3):
        ascent = train_mixture(X, Y, start, training=Training(200, eta, None), rng=seed)
        assert em.history[-1] < min(ascent.history) < ascent.history[0]


@few_seeds
def test_a_tree_finds_the_regimes_by_em(seed):
    rng = np.random.default_rng(seed)
    (X, y, _), (fresh_X, _, regime) = four_planes(rng, 300), four_planes(rng, 1000)
    by_em = train_mixture_em(X, y, [2, 2], iterations=25, starts=8, rng=rng)
    assert agreement(by_em.gates(fresh_X).argmax(axis=1), regime) > 0.88


@pytest.mark.parametrize("criterion", ["likelihood", "squared_error"])
@few_seeds
def test_a_tree_trained_by_gradient_beats_one_plane(seed, criterion):
    rng = np.random.default_rng(seed)
    (X, y, _), (fresh_X, fresh_y, _) = four_planes(rng, 200), four_planes(rng, 1000)
    start, training = linear_mixture(2, [2, 2], rng), Training(50, method="conjugate_gradient")
    model = train_mixture(X, y, start, criterion=criterion, training=training)
    plane = LinearRegression().fit(X, y).predict(fresh_X)
    errors = [np.mean((each - fresh_y) ** 2) for each in (model.predict(fresh_X)[:, 0], plane)]
    assert errors[0] < 0.7 * errors[1]


def test_the_likelihood_keeps_two_answers_that_the_squared_error_averages():
    rng = np.random.default_rng(0)
    x = rng.uniform(-1, 1, 200)
    y = np.tile([-1, 1], 100) * (1 + x**2) + rng.normal(0, 0.05, 200)

    def parabola(parameters, X):
        powers = X ** np.arange(3)
        return powers @ parameters[0], lambda grad: [powers.T @ grad]

    experts = [Differentiable([rng.normal(size=(3, 1))], parabola) for _ in range(2)]
    start = Mixture(mlp_part([1, 2], rng), experts)
    before = [p.copy() for p in parameters_of(start)]
    probe = np.array([-0.8, 0, 0.8])
    model = train_mixture(x, y, start)
    branches = np.sort(model.expert_outputs(probe)[:, :, 0])
    np.testing.assert_allclose(branches, np.outer(1 + probe**2, [-1, 1]), atol=0.05)
    np.testing.assert_allclose(model.variances**0.5, 0.05, rtol=0.25)
    blend = train_mixture(x, y, start, criterion="squared_error", training=Training(30))
    assert np.abs(blend.predict(probe)).max() < 0.5
    with pytest.raises(ValueError, match="no density"):
        blend.log_density(x, y)
    np.testing.assert_equal(parameters_of(start), before)


@few_seeds
def test_two_experts_rediscover_setosa(seed):
    flowers, species = data.iris()
    model = train_mixture_em(flowers[:, 0], flowers[:, 1], 2, starts=1, rng=seed)
    chosen = model.responsibilities(flowers[:, 0], flowers[:, 1]).argmax(axis=1)
    assert agreement(chosen, np.minimum(species, 1)) > 0.97
    assert all(expert.parameters[0] > 0 for expert in model.mixture.experts)


def test_em_does_not_care_about_units():
    X, Y, _ = three_lines(np.random.default_rng(0))
    plain = train_mixture_em(X, Y, [2, 2], iterations=10, starts=1, rng=0)
    scaled = train_mixture_em(1e6 + 1e4 * X, 1e-5 * Y, [2, 2], iterations=10, starts=1, rng=0)
    np.testing.assert_allclose(1e5 * scaled.predict(1e6 + 1e4 * X), plain.predict(X), atol=1e-6)
    assert -plain.log_density(X, Y).mean() == pytest.approx(plain.history[-1])


@pytest.mark.parametrize(
    ("X", "y"),
    [
        ([[2.0]], [5.0]),
        ([0, 1, 2, 3], [0.1] * 4),
        ([[0, 0, 0.1], [1, 1, 0.1], [2, 2, 0.1]], [1, 3, 5]),
        (range(-6, 7), np.abs(range(-6, 7))),
    ],
    ids=["one-example", "constant", "collinear", "noiseless"],
)
def test_an_exact_fit_stops_at_the_floor(X, y):
    model = train_mixture_em(X, y, [2, 2], floor=1e-5, iterations=40, rng=0)
    np.testing.assert_allclose(model.predict(X)[:, 0], y, atol=0.01)
    assert model.variances.min() == 1e-5


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"Y": [1, 2]}, "3 examples but Y has 2"),
        ({"X": [0, np.nan, 1]}, "NaN"),
        ({"branching": []}, "branching"),
        ({"branching": [2, 0]}, "branching"),
        ({"branching": 2.5}, "branching"),
        ({"iterations": 0}, "iterations"),
        ({"starts": "3"}, "starts"),
        ({"floor": 0}, "floor"),
    ],
)
def test_em_names_a_bad_argument(change, message):
    with pytest.raises(ValueError, match=message):
        train_mixture_em(**{"X": [0, 1, 2], "Y": [1, 0, 1], "branching": 2, **change})


def test_gradient_training_names_the_part_at_fault():
    rng = np.random.default_rng(0)
    one, two, wide = (mlp_part(sizes, rng) for sizes in ([1, 1], [1, 2], [3, 1]))
    forgetful = Differentiable(one.parameters, lambda parameters, X: (X, lambda grad: []))
    for mixture, message in [
        (3, "must be a Mixture"),
        (Mixture(two, []), "no experts"),
        (Mixture(one, [one, one]), "gater must give one output for each expert"),
        (Mixture(two, [one, Mixture(two, [two, one])]), r"experts\[1\].experts\[0\] must give"),
        (Mixture(two, [one, wide]), r"experts\[1\] fails on X"),
        (Mixture(two, [np.sin, one]), "must be a Differentiable"),
        (Mixture(two, [forgetful, one]), "one gradient for each parameter"),
    ]:
        with pytest.raises(ValueError, match=message):
            train_mixture([0, 1, 2], [1, 0, 1], mixture)
    with pytest.raises(ValueError, match="criterion"):
        train_mixture([0, 1, 2], [1, 0, 1], Mixture(one, [one]), criterion="mse")
    with pytest.raises(ValueError, match="sizes"):
        mlp_part([3], rng)


def test_a_trained_mixture_checks_its_columns():
    model = train_mixture_em([0, 1, 2], [1, 0, 1], 1, rng=0)
    with pytest.raises(ValueError, match="X must have 1 columns"):
        model.predict([[1, 2]])
    with pytest.raises(ValueError, match="Y must have 1 columns"):
        model.log_density([1], [[1, 2]])
