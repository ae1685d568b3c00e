"""Known answers to lesson 1."""

from autograder.mistakes import Answers, Right, Wrong

_NO_BIAS = "Your score leaves out the bias, which forces the boundary through the origin."

ANSWERS: Answers = {
    "perceptron_predict": [
        Wrong("bias-left-out", _NO_BIAS, {" + b": ""}),
        Wrong("bias-subtracted", "Your score subtracts the bias.", {" + b": " - b"}),
        Wrong("zero-is-negative", "You count a score of exactly 0 as -1.", {">=": ">"}),
        Wrong(
            "zero-has-no-class",
            "A score of exactly 0 gives 0, as `np.sign` does, and 0 is not a class.",
            "return np.sign(X @ w + b)",
        ),
        Wrong(
            "zero-one-labels", "You predict 0 and 1, but the classes are -1 and +1.", {"-1": "0"}
        ),
        Wrong("scores-returned", "You return the scores, not the classes.", "return X @ w + b"),
        Right("return np.array([1 if np.dot(x, w) + b >= 0 else -1 for x in X])"),
        Right("return 2.0 * ((X * w).sum(axis=1) >= -b) - 1"),
    ],
    "perceptron_update": [
        Wrong(
            "always-updates",
            "You update even when the prediction is right; the rule learns from mistakes alone.",
            "return w + y * x, b + y",
        ),
        Wrong("bias-not-updated", "You update the weights but not the bias.", {"b + y": "b"}),
        Wrong(
            "label-left-out",
            "You add the example whatever its label, so a mistake on a negative one grows.",
            {"y * x": "x"},
        ),
        Wrong(
            "update-reversed",
            "Your update moves the score further to the wrong side.",
            {"w + y * x, b + y": "w - y * x, b - y"},
        ),
        Wrong(
            "updates-when-right",
            "You update on right predictions and leave the wrong ones alone.",
            {"== y": "!= y"},
        ),
        Wrong(
            "zero-never-a-mistake",
            "You never count a score of 0 as a mistake, so training could not leave w = 0.",
            {"perceptron_predict(x[None, :], w, b)[0] == y": "y * (x @ w + b) >= 0"},
        ),
        Wrong(
            "zero-always-a-mistake",
            "You count a score of 0 as a mistake even for a positive example, where it is right.",
            {"perceptron_predict(x[None, :], w, b)[0] == y": "y * (x @ w + b) > 0"},
        ),
        Wrong(
            "step-doubled",
            "Your step is twice too long: label minus prediction is ±2, not ±1.",
            {"y * x, b + y": "2 * y * x, b + 2 * y"},
        ),
        Right("""
            wrong = (1 if np.dot(w, x) + b >= 0 else -1) != y
            return [w + wrong * y * x, b + wrong * y]
        """),
    ],
    "train_perceptron": [
        Wrong(
            "never-stops-early",
            "You go on after an epoch with no mistake, when nothing can change any more.",
            {"== 0": "< 0"},
        ),
        Wrong(
            "no-epoch-limit",
            "Your training ignores `max_epochs`, so on data that no line separates it never ends.",
            {"for _ in range(max_epochs)": "while True"},
        ),
        Wrong(
            "epoch-too-many",
            "You run one epoch more than allowed.",
            {"(max_epochs)": "(max_epochs + 1)"},
        ),
        Wrong(
            "clean-epoch-missing",
            "Your list of mistakes lacks the final epoch, the one with none.",
            {"break": "return w, b, mistakes[:-1]"},
        ),
        Wrong(
            "mistakes-counted-afterwards",
            "You count the errors left at the end of each epoch, not the mistakes made during it.",
            {
                "if mistakes[-1] == 0": "mistakes[-1] = sum(perceptron_predict(X, w, b) != y)\n"
                "        if mistakes[-1] == 0"
            },
        ),
        Wrong(
            "count-not-reset",
            "Your count of mistakes carries over from one epoch to the next, so it never gets to 0.",
            {"append(0)": "append(mistakes[-1] if mistakes else 0)"},
        ),
        Right("""
            inputs = np.hstack([X, np.ones((len(X), 1))])
            theta, history = np.zeros(inputs.shape[1]), []
            while len(history) < max_epochs and 0 not in history:
                count = 0
                for i in range(len(X)):
                    if (inputs[i] @ theta >= 0) != (y[i] > 0):
                        theta += y[i] * inputs[i]
                        count += 1
                history.append(count)
            return theta[:-1], theta[-1], np.array(history)
        """),
    ],
    "perceptron_criterion": [
        Wrong(
            "criterion-averaged",
            "You average over examples; the criterion is a sum.",
            {"sum": "mean"},
        ),
        Wrong(
            "right-examples-counted",
            "Rightly classified examples lower your total, when they should add nothing.",
            {"np.maximum(0, -y * (X @ w + b))": "-y * (X @ w + b)"},
        ),
        Wrong(
            "wrong-side-penalised",
            "You charge for the examples that are right instead of those that are wrong.",
            {"-y": "y"},
        ),
        Wrong(
            "clipped-after-summing",
            "You take the maximum with 0 after adding up, so right examples cancel wrong ones.",
            "return max(0.0, np.sum(-y * (X @ w + b)))",
        ),
        Wrong(
            "predictions-for-scores",
            "You count the mistakes; the criterion measures how far on the wrong side they are.",
            {"(X @ w + b)": "np.sign(X @ w + b)"},
        ),
        Wrong("bias-left-out", _NO_BIAS, {" + b": ""}),
        Right("""
            signed = y * (X.dot(w) + b)
            return -signed[signed < 0].sum()
        """),
    ],
    "margin": [
        Wrong(
            "length-without-bias",
            "Your length is that of w alone; here the bias counts as one more weight.",
            {" + b**2": ""},
        ),
        Wrong(
            "not-normalised",
            "You do not scale (w, b) to length 1, so doubling the weights would double your margin.",
            {" / np.sqrt(w @ w + b**2)": ""},
        ),
        Wrong("squared-length", "You divide by the squared length of (w, b).", {"np.sqrt": ""}),
        Wrong(
            "side-ignored",
            "You measure each example's distance but not its side, so a mistake looks like a margin.",
            {"y * (": "np.abs("},
        ),
        Wrong("safest-example", "You take the safest example, not the worst.", {"min": "max"}),
        Wrong(
            "margin-averaged", "You average over examples; the worst one decides.", {"min": "mean"}
        ),
        Right("""
            theta = np.append(w, b) / np.linalg.norm(np.append(w, b))
            return min(label * np.append(x, 1) @ theta for x, label in zip(X, y))
        """),
    ],
    "mistake_bound": [
        Wrong(
            "radius-without-bias",
            "Your R leaves out the constant input 1 of the bias.",
            {" + 1": ""},
        ),
        Wrong(
            "bound-not-squared", "You return R / γ, which bounds only the root of k.", {" ** 2": ""}
        ),
        Wrong(
            "margin-not-squared",
            "Your bound has the right power of R but not of γ.",
            {"(radius / gamma) ** 2": "radius**2 / gamma"},
        ),
        Wrong(
            "radius-over-columns",
            "You measure the length of each column; an example is a row.",
            {"axis=1": "axis=0"},
        ),
        Wrong(
            "radius-of-everything",
            "Your R is the length of the whole matrix, not of its longest example.",
            {", axis=1": ""},
        ),
        Wrong("radius-squared-twice", "You use R² where R belongs.", {"np.sqrt": ""}),
        Right("return max(np.linalg.norm([*x, 1]) for x in X) ** 2 / gamma**2"),
    ],
}
