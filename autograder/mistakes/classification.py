"""Known answers to lesson 6."""

from autograder.mistakes import Answers, Right, Wrong

_ROW_MAX = "S.max(axis=1, keepdims=True)"
_NO_SHIFT = "You take `exp` of the scores as they are, which a float cannot hold near ±1000."
_BATCH_SHIFT = (
    "You shift every row by the largest score of the whole batch, "
    "so a row far below it has nothing left but zeros."
)
_MEAN_SHIFT = "Your shift leaves some scores of a row large and positive, so `exp` overflows."
_COLUMNS = "You normalise each column, over the examples, and not each row, over the classes."
_WHOLE = "You normalise over the whole batch at once, not over each example's own classes."
_MISALIGNED = (
    "A number that belongs to each row is lined up with the columns: "
    "shape (n,) does not broadcast like shape (n, 1)."
)
_LOG_OF_ZERO = "You take the log of a probability that has already been rounded to 0."
_CAPPED = (
    "You keep the probability away from 0 with a small constant, "
    "which caps what a very unlikely class can cost."
)
_GUARDS = [
    guard.format(tiny)
    for guard in ("softmax(S) + {}", "np.maximum(softmax(S), {})")
    for tiny in ("1e-8", "1e-9", "1e-10", "1e-12", "1e-15", "1e-300")
]
_SUMMED = "You average over the examples; the criterion is a sum."
_SIGMOIDS = "You pass each score through a sigmoid of its own, so the classes do not compete."


def _softmax(shift: str, total: str = "axis=1, keepdims=True") -> str:
    return f"powers = np.exp(S - {shift})\nreturn powers / powers.sum({total})"


def _log_softmax(shift: str, total: str = "axis=1, keepdims=True") -> str:
    return f"Z = S - {shift}\nreturn Z - np.log(np.exp(Z).sum({total}))"


# Slips that softmax and log_softmax share: (name, message, the shift, the arguments of the sum)
_SLIPS = [
    ("not-shifted", _NO_SHIFT, "0", "axis=1, keepdims=True"),
    ("shifted-by-batch-maximum", _BATCH_SHIFT, "S.max()", "axis=1, keepdims=True"),
    ("shift-too-small", _MEAN_SHIFT, "S.mean(axis=1, keepdims=True)", "axis=1, keepdims=True"),
    ("shift-too-small", _MEAN_SHIFT, "S.min(axis=1, keepdims=True)", "axis=1, keepdims=True"),
    ("normalised-over-examples", _COLUMNS, "S.max(axis=0)", "axis=0"),
    ("normalised-over-examples", _COLUMNS, _ROW_MAX, "axis=0"),
    ("normalised-over-batch", _WHOLE, _ROW_MAX, ""),
    ("normalised-over-batch", _WHOLE, "S.max()", ""),
    ("rows-lined-up-with-columns", _MISALIGNED, _ROW_MAX, "axis=1"),
]

ANSWERS: Answers = {
    "nearest_target": [
        Wrong("tie-to-class-1", "An output exactly half way goes to class 1.", {"<": "<="}),
        Wrong("farther-target", "You choose the target that is farther away.", {"<": ">"}),
        Wrong(
            "targets-returned",
            "You return the nearer target itself, not the number of its class.",
            {"1, 0)": "target_1, target_0)"},
        ),
        Wrong(
            "class-1-assumed-higher",
            "You take high outputs for class 1 even when its target is the lower one.",
            "return (outputs > (target_0 + target_1) / 2).astype(int)",
        ),
        Wrong(
            "class-1-assumed-higher",
            "You take high outputs for class 1 even when its target is the lower one.",
            "return (outputs >= (target_0 + target_1) / 2).astype(int)",
        ),
        *(
            Wrong(
                "fixed-threshold",
                f"You always cut at {cut}, whatever the targets are.",
                f"return (outputs > {cut}).astype(int)",
            )
            for cut in (0, 0.5)
        ),
        Wrong(
            "signed-distances",
            "Your choice depends on which target is higher, and not on the output: "
            "differences with signs are not distances.",
            "return np.where(outputs - target_1 < outputs - target_0, 1, 0)",
        ),
        Wrong(
            "threshold-at-half-the-gap",
            "You cut at half the gap between the targets, which is not the point between them.",
            "return (outputs > (target_1 - target_0) / 2).astype(int)",
        ),
        Right("return ((outputs - (target_0 + target_1) / 2) * (target_1 - target_0) > 0) * 1"),
        Right("return np.argmin([(outputs - t) ** 2 for t in (target_0, target_1)], axis=0)"),
    ],
    "one_hot": [
        Wrong(
            "width-from-labels",
            "Your columns stop at the largest label present, not at the number of classes.",
            {"n_classes": "labels.max() + 1"},
        ),
        Wrong(
            "absent-classes-dropped",
            "You make columns only for the classes that occur in the labels.",
            {"np.arange(n_classes)": "np.unique(labels)"},
        ),
        Wrong(
            "classes-from-1",
            "Your ones are a column too far to the left: classes count from 0.",
            "return np.eye(n_classes)[labels - 1]",
        ),
        Wrong(
            "classes-from-1",
            "Your ones are a column too far to the left: classes count from 0.",
            {"np.arange(n_classes)": "np.arange(1, n_classes + 1)"},
        ),
        Wrong(
            "whole-columns-set",
            "Every row of yours has a 1 for every label in the batch, not just for its own.",
            "Y = np.zeros((len(labels), n_classes))\nY[:, labels] = 1\nreturn Y",
        ),
        Wrong(
            "whole-rows-set",
            "You use the labels to choose rows, but a label chooses a column.",
            "Y = np.zeros((len(labels), n_classes))\nY[labels] = 1\nreturn Y",
        ),
        Wrong(
            "examples-in-columns",
            "You give each example a column; examples are rows.",
            "return np.eye(n_classes)[:, labels]",
        ),
        Right("return np.eye(n_classes, dtype=int)[labels]"),
        Right("""
            Y = np.zeros((len(labels), n_classes))
            for p, label in enumerate(labels):
                Y[p, label] = 1
            return Y
        """),
    ],
    "softmax": [
        *(Wrong(name, message, _softmax(*how)) for name, message, *how in _SLIPS),
        Wrong("rows-lined-up-with-columns", _MISALIGNED, _softmax("S.max(axis=1)", "axis=1")),
        Wrong(
            "shifted-by-column",
            "You shift each column by its own maximum, which changes the gaps within a row.",
            _softmax("S.max(axis=0)"),
        ),
        Wrong(
            "not-normalised",
            "You return the exponentials without making each row add up to 1.",
            f"return np.exp(S - {_ROW_MAX})",
        ),
        Wrong(
            "scores-clipped",
            "You clip large scores, which wipes out the differences between them.",
            {f"S - {_ROW_MAX}": "np.clip(S, -500, 500)"},
        ),
        Right("return np.exp(S - np.logaddexp.reduce(S, axis=1)[:, None])"),
        Right("return np.array([1 / np.exp(s[None, :] - s[:, None]).sum(axis=1) for s in S])"),
    ],
    "softmax_backward": [
        Wrong(
            "diagonal-only",
            "You follow each score to its own probability only, but it changes the others too.",
            "return grad_P * P * (1 - P)",
        ),
        Wrong(
            "denominator-held-fixed",
            "You treat the softmax's denominator as a constant, but every score is in it.",
            "return P * grad_P",
        ),
        Wrong(
            "routes-not-weighted",
            "You add up the incoming gradients of a row without their probabilities.",
            {"np.sum(P * grad_P": "np.sum(grad_P"},
        ),
        Wrong(
            "summed-over-examples",
            "Your sum of routes runs over the examples, not over the classes.",
            {"axis=1": "axis=0"},
        ),
        Wrong(
            "summed-over-batch",
            "Your sum of routes runs over the whole batch, but examples do not affect each other.",
            {", axis=1, keepdims=True": ""},
        ),
        Wrong("rows-lined-up-with-columns", _MISALIGNED, {", keepdims=True": ""}),
        Wrong(
            "own-route-twice",
            "Your sum over the other classes includes the score's own class, "
            "which you have counted already.",
            "return P * (1 - P) * grad_P - P * np.sum(P * grad_P, axis=1, keepdims=True)",
        ),
        Wrong(
            "shared-term-not-scaled",
            "The part that comes through the denominator lacks the score's own probability.",
            "return P * grad_P - np.sum(P * grad_P, axis=1, keepdims=True)",
        ),
        Wrong(
            "shared-term-added",
            "The part that comes through the denominator has the wrong sign.",
            {"grad_P - ": "grad_P + "},
        ),
        Wrong(
            "output-taken-for-score",
            "You apply the softmax to `P` once more, but `P` is already its output.",
            {"return": "P = softmax(P)\n    return"},
        ),
        Right("return np.array([(np.diag(p) - np.outer(p, p)) @ g for p, g in zip(P, grad_P)])"),
    ],
    "log_softmax": [
        *(Wrong(name, message, _log_softmax(*how)) for name, message, *how in _SLIPS),
        Wrong("log-of-zero", _LOG_OF_ZERO, "return np.log(softmax(S))"),
        *(Wrong("log-capped", _CAPPED, f"return np.log({guard})") for guard in _GUARDS),
        Wrong(
            "shift-in-one-term",
            "You shift the scores inside the sum but not the score in front of it.",
            {"return shifted": "return S"},
        ),
        Wrong(
            "log-left-out",
            "You subtract the softmax's denominator itself, not its logarithm.",
            {"np.log": ""},
        ),
        Wrong(
            "logs-divided",
            "You divide the two logarithms, but the log of a quotient is not their quotient.",
            {"shifted - np.log": "shifted / np.log"},
        ),
        Right("return S - np.logaddexp.reduce(S, axis=1, keepdims=True)"),
    ],
    "cross_entropy": [
        Wrong("log-of-zero", _LOG_OF_ZERO, {"log_softmax(S)": "np.log(softmax(S))"}),
        Wrong("log-of-zero", _LOG_OF_ZERO, "return -np.log(softmax(S)[Y == 1]).sum()"),
        *(Wrong("log-capped", _CAPPED, {"log_softmax(S)": f"np.log({g})"}) for g in _GUARDS),
        Wrong("criterion-averaged", _SUMMED, {"(S)))": "(S))) / len(S)"}),
        Wrong(
            "criterion-averaged",
            "You average over all the entries; the criterion is a sum.",
            {"np.sum": "np.mean"},
        ),
        Wrong(
            "log-likelihood-returned",
            "You return the log-likelihood, which is to be made large; a criterion is a cost.",
            {"-np": "np"},
        ),
        Wrong(
            "scores-taken-for-probabilities",
            "You take the log of the scores, but they are not yet probabilities.",
            {"log_softmax(S)": "np.log(S)"},
        ),
        Wrong(
            "log-left-out",
            "You add up the probabilities of the true classes, not their logarithms.",
            {"log_softmax": "softmax"},
        ),
        Wrong(
            "softmax-twice",
            "You apply the softmax twice: `log_softmax` already includes it.",
            {"(S)": "(softmax(S))"},
        ),
        Wrong("every-class-charged", "You charge every class, not the true one.", {"Y * ": ""}),
        Wrong("log-base-2", "You take logarithms to base 2.", {"(S)))": "(S))) / np.log(2)"}),
        Right("return sum(np.logaddexp.reduce(s) - s[np.argmax(y)] for s, y in zip(S, Y))"),
    ],
    "cross_entropy_gradient": [
        Wrong(
            "gradient-reversed",
            "Your gradient has the wrong sign: it should say how to make C larger.",
            "return Y - softmax(S)",
        ),
        Wrong("gradient-averaged", _SUMMED, "return (softmax(S) - Y) / len(S)"),
        Wrong(
            "scores-taken-for-probabilities",
            "You treat the scores as if they were already probabilities.",
            "return S - Y",
        ),
        Wrong(
            "log-probabilities-used",
            "You use log-probabilities where the derivative has probabilities.",
            {"softmax": "log_softmax"},
        ),
        Wrong(
            "stopped-at-probabilities",
            "You return dC/dP, which has not yet gone back through the softmax.",
            "return -Y / softmax(S)",
        ),
        Wrong(
            "divided-by-zero-probability",
            "You divide by a probability that has been rounded to 0: simplify on paper first.",
            "P = softmax(S)\nreturn softmax_backward(P, -Y / P)",
        ),
        Wrong(
            "gradient-lost-when-certain",
            "Your gradient vanishes when the true class is very unlikely, "
            "as happens when a small constant guards a division.",
            "P = softmax(S)\nreturn softmax_backward(P, -Y / (P + 1e-12))",
        ),
        Wrong(
            "true-class-only",
            "Only the true class's score gets a gradient, but the others are in the denominator.",
            "return Y * (softmax(S) - 1)",
        ),
        Wrong(
            "softmax-passed-twice",
            "Your result is the gradient of the squared error: "
            "it goes back through the softmax once too often.",
            "P = softmax(S)\nreturn softmax_backward(P, P - Y)",
        ),
        Wrong("sigmoid-for-softmax", _SIGMOIDS, {"softmax": "sigmoid"}),
        Right("""
            gradient = np.exp(log_softmax(S))
            gradient[np.arange(len(S)), Y.argmax(axis=1)] -= 1
            return gradient
        """),
    ],
}

_SIGN = "The absolute value removes the sign."
EQUIVALENT = {
    "nearest_target": {
        "outputs - target_1 -> target_1 - outputs": _SIGN,
        "outputs - target_0 -> target_0 - outputs": _SIGN,
    }
}
