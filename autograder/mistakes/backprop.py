"""Known answers to lesson 3."""

from autograder.mistakes import Answers, Right, Wrong

_SLOPE_ALONE = "You return the slope of the transfer alone, without the gradient that arrives."
_OUTPUT_AS_SCORE = "You apply the transfer to `y` once more, but `y` is already its output."

ANSWERS: Answers = {
    "squared_error": [
        Wrong("half-lost", "Your criterion lacks the factor ½.", {"0.5 * ": ""}),
        Wrong(
            "criterion-averaged", "You average the errors; the criterion is a sum.", {"sum": "mean"}
        ),
        Wrong(
            "criterion-averaged",
            "You average the errors; the criterion is a sum.",
            {"** 2))": "** 2)) / len(y)"},
        ),
        Wrong(
            "squared-after-summing",
            "You square after adding up, so errors of opposite sign cancel.",
            "return 0.5 * np.sum(y_hat - y) ** 2",
        ),
        Wrong("not-squared", "You add up the differences without squaring them.", {" ** 2": ""}),
        Right("return np.linalg.norm(y - y_hat) ** 2 / 2"),
    ],
    "squared_error_gradient": [
        Wrong(
            "gradient-reversed",
            "Your gradient has the wrong sign: it should say how to make C larger.",
            "return y - y_hat",
        ),
        Wrong(
            "half-lost",
            "Your gradient is twice too large: C has a factor ½.",
            "return 2 * (y_hat - y)",
        ),
        Wrong(
            "gradient-averaged",
            "You divide by the number of examples; the criterion is a sum.",
            "return (y_hat - y) / len(y)",
        ),
        Wrong(
            "gradient-summed",
            "You add everything up, but each output has a derivative of its own.",
            "return np.sum(y_hat - y)",
        ),
        Right("return -np.subtract(y, y_hat)"),
    ],
    "tanh_backward": [
        Wrong("incoming-gradient-ignored", _SLOPE_ALONE, {"grad_y * ": ""}),
        Wrong("output-taken-for-score", _OUTPUT_AS_SCORE, {"y**2": "np.tanh(y) ** 2"}),
        Wrong("sigmoid-slope", "You use the slope of the sigmoid.", {"(1 - y**2)": "y * (1 - y)"}),
        Wrong(
            "square-misplaced", "You square 1 - y, where only y is squared.", {"y**2)": "y) ** 2"}
        ),
        Wrong(
            "brackets-missing",
            "The incoming gradient multiplies only the 1, not the whole slope.",
            {"(1 - y**2)": "1 - y**2"},
        ),
        Right("return grad_y / np.cosh(np.arctanh(y)) ** 2"),
    ],
    "sigmoid_backward": [
        Wrong("incoming-gradient-ignored", _SLOPE_ALONE, {"grad_y * ": ""}),
        Wrong(
            "output-taken-for-score",
            _OUTPUT_AS_SCORE,
            {"y * (1 - y)": "sigmoid(y) * (1 - sigmoid(y))"},
        ),
        Wrong("tanh-slope", "You use the slope of tanh.", {"y * (1 - y)": "(1 - y**2)"}),
        Wrong(
            "slope-negative",
            "Your slope is negative, but the sigmoid rises: differentiating exp(-s) brings a sign.",
            {"1 - y": "y - 1"},
        ),
        Right("return np.multiply(y - y * y, grad_y)"),
    ],
    "dense_backward": [
        Wrong(
            "bias-gradient-averaged",
            "Your bias gradient averages over examples; the criterion is a sum.",
            {"sum": "mean"},
        ),
        Wrong(
            "bias-gradient-not-summed",
            "Your bias gradient has a row for each example, but all of them share one bias.",
            {".sum(axis=0)": ""},
        ),
        Wrong(
            "bias-gradient-over-units",
            "Your bias gradient adds up over units, not over examples.",
            {"axis=0": "axis=1"},
        ),
        Wrong(
            "gradients-averaged",
            "Your weight and bias gradients average over examples; the criterion is a sum.",
            {"sum": "mean", "X.T @ grad_s": "X.T @ grad_s / len(X)"},
        ),
        Wrong(
            "weights-not-transposed",
            "Your input gradient goes through W in the forward direction, from inputs to units.",
            {"W.T": "W"},
        ),
        Wrong(
            "weight-gradient-transposed",
            "Your weight gradient is (fan_out, fan_in); it must be shaped like W.",
            {"X.T @ grad_s": "grad_s.T @ X"},
        ),
        Right("""
            grad_X, grad_W, grad_b = np.zeros(X.shape), np.zeros(W.shape), np.zeros(W.shape[1])
            for p in range(len(X)):
                grad_X[p] = W @ grad_s[p]
                grad_W += np.outer(X[p], grad_s[p])
                grad_b += grad_s[p]
            return grad_X, grad_W, grad_b
        """),
    ],
    "mlp_backward": [
        Wrong(
            "gradients-last-first",
            "Your list runs from the last layer to the first.",
            {"[::-1]": ""},
        ),
        Wrong(
            "hidden-slope-left-out",
            "Your hidden layers' gradients lack the slope g′(s) of their own transfer.",
            {
                "grad_s)\n": "grad_s)\n        if i < len(layers) - 1:\n"
                "            grad_W, grad_b = dense_backward(outputs[i], W, incoming)[1:]\n",
                "W, _ = layers[i]": "W, incoming = layers[i][0], grad_y",
            },
        ),
        Wrong(
            "transfer-skipped",
            "Your gradient never passes back through the transfer functions.",
            {"backwards[i](outputs[i + 1], grad_y)": "grad_y"},
        ),
        Wrong(
            "input-taken-for-output",
            "You give each backward function its layer's input; it needs the layer's output.",
            {"i + 1": "i"},
        ),
        Wrong(
            "output-taken-for-input",
            "Your weight gradients use each layer's output; they need its input.",
            {"(outputs[i],": "(outputs[i + 1],"},
        ),
        Wrong(
            "gradient-not-passed-on",
            "Every layer of yours starts from the network's `grad_y`, not from the layer after it.",
            {"grad_y, grad_W": "_, grad_W"},
        ),
        Wrong(
            "backwards-misordered",
            "You pair the last layer with the first layer's backward function, and so on.",
            {"backwards[i]": "backwards[-1 - i]"},
        ),
        Right("""
            result = []
            for X, y, (W, b), backward in list(zip(outputs, outputs[1:], layers, backwards))[::-1]:
                delta = backward(y, grad_y)
                result.insert(0, [X.T @ delta, delta.sum(0)])
                grad_y = delta @ W.T
            return result
        """),
    ],
    "backprop_step": [
        Wrong(
            "step-uphill",
            "You step along the gradient, which raises the criterion.",
            {"rate = eta": "rate = -eta"},
        ),
        Wrong(
            "step-not-averaged",
            "Your step is not divided by the number of examples.",
            {" / len(X)": ""},
        ),
        Wrong(
            "biases-frozen", "You update the weights but not the biases.", {" - rate * grad_b": ""}
        ),
        Wrong(
            "updated-before-propagating",
            "You update each layer before passing the gradient back through it, "
            "so earlier layers get the gradient of a different network.",
            """
            outputs = mlp_forward(X, layers, transfers)
            grad_y, rate, new = outputs[-1] - Y, eta / len(X), []
            for i in reversed(range(len(layers))):
                grad_s = backwards[i](outputs[i + 1], grad_y)
                _, grad_W, grad_b = dense_backward(outputs[i], layers[i][0], grad_s)
                new.insert(0, (layers[i][0] - rate * grad_W, layers[i][1] - rate * grad_b))
                grad_y = grad_s @ new[0][0].T
            return new
            """,
        ),
        Wrong(
            "criterion-for-gradient",
            "You start the backward pass from the criterion's value, not from its gradient.",
            {
                "squared_error_gradient(outputs[-1], Y)": "np.full(Y.shape, squared_error(outputs[-1], Y))"
            },
        ),
        Right("""
            ys = mlp_forward(X, layers, transfers)
            new = [(W.copy(), b.copy()) for W, b in layers]
            for (W, b), (dW, db) in zip(new, mlp_backward(ys, layers, backwards, (ys[-1] - Y) / len(Y))):
                W -= eta * dW
                b -= eta * db
            return new
        """),
    ],
}
