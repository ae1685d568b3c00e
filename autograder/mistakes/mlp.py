"""Known answers to lesson 2."""

from autograder.mistakes import Answers, Right, Wrong

ANSWERS: Answers = {
    "dense_forward": [
        Wrong("bias-left-out", "Your scores leave out the biases.", {" + b": ""}),
        Wrong(
            "entrywise-product",
            "You multiply entry by entry with `*`; a score adds up over all the inputs.",
            {"@": "*"},
        ),
        Wrong(
            "weights-transposed",
            "You treat each row of W as a unit; in this course a unit is a column.",
            {"W": "W.T"},
        ),
        Wrong(
            "factors-swapped",
            "You multiply in the wrong order; examples are rows.",
            {"X @ W": "W @ X"},
        ),
        Wrong(
            "bias-per-example",
            "You add a bias to each example; a bias belongs to a unit.",
            {"+ b": "+ b[:, None]"},
        ),
        Right("return np.array([[x @ w + bias for w, bias in zip(W.T, b)] for x in X])"),
    ],
    "sigmoid": [
        Wrong(
            "sigmoid-mirrored",
            "Your sigmoid falls as the score rises: a sign in the exponent is wrong.",
            "return 1 / (1 + np.exp(s))",
        ),
        Wrong(
            "infinity-over-infinity",
            "For a large score your formula divides infinity by infinity, which gives NaN.",
            "return np.exp(s) / (1 + np.exp(s))",
        ),
        Wrong(
            "brackets-missing",
            "Only the 1 is in your denominator: division comes before addition.",
            "return 1 / 1 + np.exp(-s)",
        ),
        Wrong(
            "denominator-subtracts",
            "Your denominator subtracts the exponential, so the output is not between 0 and 1.",
            "return 1 / (1 - np.exp(-s))",
        ),
        Right("return 1 / (1 + np.exp(-s))"),
        Right("return 0.5 * (1 + np.tanh(s / 2))"),
        Right("return 1 / (1 + np.exp(-np.clip(s, -500, 500)))"),
    ],
    "tanh_from_sigmoid": [
        Wrong(
            "input-not-stretched",
            "Your curve has the range of tanh but half its slope at 0: it is tanh(s / 2).",
            {"2 * s)": "s)"},
        ),
        Wrong("not-centred", "Your curve runs from 0 to 2 instead of from -1 to 1.", {" - 1": ""}),
        Wrong(
            "output-not-stretched",
            "Your curve is centred but runs only from -½ to ½.",
            "return sigma(2 * s) - 0.5",
        ),
        Wrong(
            "sigma-not-used",
            "You compute tanh without `sigma`; the task is to build it from that function.",
            "return np.tanh(s)",
        ),
        Right("return sigma(2 * s) - sigma(-2 * s)"),
    ],
    "relu": [
        Wrong(
            "step-for-relu",
            "You return whether a unit is on, not its score.",
            "return 1.0 * (s > 0)",
        ),
        Wrong(
            "negative-kept",
            "You keep the negative scores, not the positive.",
            {"maximum": "minimum"},
        ),
        Wrong(
            "max-for-maximum",
            "You take the largest score along an axis, as `np.max` does, not a maximum entry by entry.",
            {"maximum": "max"},
        ),
        Wrong(
            "relu-capped",
            "You cap the output at 1; a ReLU has no ceiling.",
            "return np.clip(s, 0, 1)",
        ),
        Wrong(
            "changes-argument",
            "You write zeros into `s` itself, and the caller loses its scores.",
            "s[s < 0] = 0\nreturn s",
        ),
        Right("return s * (s > 0)"),
    ],
    "mlp_forward": [
        Wrong(
            "input-not-listed",
            "Your list does not start with X.",
            {"return outputs": "return outputs[1:]"},
        ),
        Wrong(
            "only-last-output",
            "You return the network's output alone, not the list of every layer's.",
            {"return outputs": "return outputs[-1]"},
        ),
        Wrong(
            "layers-not-chained",
            "Every layer of yours reads X, not the output of the layer before it.",
            {"outputs[-1]": "X"},
        ),
        Wrong(
            "transfer-left-out",
            "You never apply the transfer functions, so the whole network is linear.",
            {"append(transfer(": "append(("},
        ),
        Wrong(
            "one-transfer-for-all",
            "You apply the first transfer function to every layer.",
            {"append(transfer(": "append(transfers[0]("},
        ),
        Wrong(
            "last-transfer-left-out",
            "You skip the transfer function of the last layer.",
            {"layers, transfers": "layers, [*transfers[:-1], identity]"},
        ),
        Wrong(
            "returns-inside-loop",
            "You return after the first layer: look at how the `return` is indented.",
            {"    return": "        return"},
        ),
        Right("""
            if not layers:
                return [X]
            W, b = layers[0]
            return [X] + mlp_forward(transfers[0](X @ W + b), layers[1:], transfers[1:])
        """),
    ],
    "count_parameters": [
        Wrong("biases-not-counted", "You count the weights but not the biases.", {" + 1": ""}),
        Wrong(
            "bias-per-input",
            "You count a bias for each of a layer's inputs; it has one for each unit.",
            {"(fan_in + 1) * fan_out": "fan_in * (fan_out + 1)"},
        ),
        Wrong(
            "bias-per-layer",
            "You count one bias for a whole layer; each unit has its own.",
            {"(fan_in + 1) * fan_out": "fan_in * fan_out + 1"},
        ),
        Wrong(
            "inputs-have-biases",
            "You count biases for the inputs too, which are not units.",
            {"return": "return sizes[0] +"},
        ),
        Wrong("last-layer-missed", "You leave out the output layer.", {"(sizes)": "(sizes[:-1])"}),
        Right("return np.dot(sizes[:-1], sizes[1:]) + np.sum(sizes[1:])"),
    ],
    "bump": [
        Wrong(
            "steps-added",
            "Your second step goes up as well, which makes a staircase.",
            {") - sigmoid": ") + sigmoid"},
        ),
        Wrong(
            "edges-misplaced",
            "Your units are half on at left / steepness and right / steepness, not at the edges.",
            {"(x - left)": "x - left", "(x - right)": "x - right"},
        ),
        Wrong(
            "edges-mirrored",
            "Your edges are at -left and -right.",
            {"x - left": "x + left", "x - right": "x + right"},
        ),
        Wrong(
            "steps-multiplied",
            "You multiply the two units; an output unit can only weight and add them.",
            {") - sigmoid(": ") * sigmoid(-"},
        ),
        Wrong(
            "plateau-raised",
            "Your plateau has the right shape but stands on a floor of 1.",
            {") - sigmoid(": ") + sigmoid(-"},
        ),
        Right("""
            W, b = np.full((1, 2), steepness), -steepness * np.array([left, right])
            return sigmoid(x[:, None] @ W + b) @ [1, -1]
        """),
    ],
}
