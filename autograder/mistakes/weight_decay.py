"""Known answers to lesson 10."""

from autograder.mistakes import Answers, Right, Wrong

_HELD = "np.arange(len(X)) % folds == fold"
_BY_FOLD = """
    fold = np.arange(len(X)) % folds
    each = [
        np.mean((fit(X[fold != k], Y[fold != k])(X[fold == k]) - Y[fold == k]) ** 2)
        for k in range(folds)
    ]
    return {}
"""
_FOLDS_AVERAGED = "You average a score for each fold, not the squared errors of all the examples."

ANSWERS: Answers = {
    "linear_limit": [
        Wrong(
            "earlier-biases-lost",
            "You keep only the last layer's bias; the earlier ones reach the output too.",
            {"b @ next_W + next_b": "next_b"},
        ),
        Wrong(
            "biases-just-added",
            "You add the biases as they are, but each passes through the weights after it.",
            {"b @ next_W": "b"},
        ),
        Wrong(
            "later-biases-lost",
            "You keep only the first layer's bias; every layer adds its own.",
            {" + next_b": ""},
        ),
        Wrong(
            "product-reversed",
            "You multiply the matrices last to first, but examples are rows and enter on the left.",
            {"W @ next_W, b @ next_W": "next_W @ W, next_W @ b"},
        ),
        Wrong(
            "bias-added-too-early",
            "You add a layer's bias before its weights have been applied.",
            {"b @ next_W + next_b": "(b + next_b) @ next_W"},
        ),
        Wrong(
            "two-layers-only",
            "You combine the first two layers and ignore the others.",
            {"layers[1:]": "layers[1:2]"},
        ),
        Right("""
            d = len(layers[0][0])
            out = mlp_forward(np.vstack([np.zeros(d), np.eye(d)]), layers, [identity] * len(layers))
            return out[-1][1:] - out[-1][0], out[-1][0]
        """),
    ],
    "add_penalty": [
        Wrong("half-lost", "Your penalty lacks the factor ½.", {"0.5 * ": ""}),
        Wrong(
            "penalty-gradient-doubled",
            "The gradient of your penalty is twice too large: the ½ cancels the 2.",
            {"grad + beta": "grad + 2 * beta"},
        ),
        Wrong(
            "penalty-gradient-halved",
            "The gradient of your penalty keeps the ½, which differentiating the square cancels.",
            {"grad + beta": "grad + 0.5 * beta"},
        ),
        Wrong(
            "gradient-unpenalised",
            "You penalise the criterion but leave its gradient as it was.",
            {"grad + beta * theta": "grad"},
        ),
        Wrong(
            "penalty-gradient-subtracted",
            "You subtract the penalty's gradient, which would make the parameters grow.",
            {"grad + beta": "grad - beta"},
        ),
        Wrong("penalty-averaged", "Your penalty is a mean; it should be a sum.", {"sum": "mean"}),
        Wrong(
            "beta-outside-sum",
            "Your beta is outside the sum, which fails when each parameter has its own.",
            {"float(np.sum(beta * theta**2))": "beta * np.sum(theta**2)"},
        ),
        Wrong(
            "penalty-alone",
            "You return the penalty and its gradient without those of the data.",
            {"cost + ": "", "grad + ": ""},
        ),
        Right("""
            pull = np.multiply(beta, theta)
            return np.vdot(pull, theta) / 2 + cost, pull + grad
        """),
    ],
    "weight_decay_step": [
        Wrong(
            "decay-without-rate",
            "Your decay is not multiplied by the learning rate.",
            {"eta * beta": "beta"},
        ),
        Wrong(
            "decay-doubled",
            "Your decay is twice too strong: the penalty has a factor ½.",
            {"eta * beta": "2 * eta * beta"},
        ),
        Wrong(
            "decay-halved",
            "Your decay is half as strong as it should be: differentiating cancels the ½.",
            {"eta * beta": "eta * beta / 2"},
        ),
        Wrong("weights-grow", "Your penalty pushes the parameters away from 0.", {"1 -": "1 +"}),
        Wrong(
            "decay-after-step",
            "You shrink the result of the step, so the data's gradient is shrunk too.",
            "return (1 - eta * beta) * (theta - eta * grad)",
        ),
        Wrong(
            "gradient-without-rate",
            "The data's gradient is not multiplied by the learning rate.",
            {"eta * grad": "grad"},
        ),
        Right("return theta - eta * add_penalty(0, grad, theta, beta)[1]"),
    ],
    "ridge_weights": [
        Wrong(
            "beta-added-everywhere",
            "You add beta to every entry of a matrix; βW is β times the identity times W.",
            {" * np.eye(X.shape[1])": ""},
        ),
        Wrong(
            "penalty-doubled",
            "Your penalty is twice too strong: both terms of the criterion have a factor ½.",
            {"beta *": "2 * beta *"},
        ),
        Wrong(
            "penalty-halved",
            "Your penalty is half as strong as it should be: differentiating cancels both halves.",
            {"beta *": "beta / 2 *"},
        ),
        Wrong(
            "criterion-averaged",
            "Your penalty is n times too strong, as if the squared error were a mean.",
            {"beta *": "len(X) * beta *"},
        ),
        Wrong("penalty-subtracted", "Your penalty has the wrong sign.", {"+ beta": "- beta"}),
        Wrong(
            "penalty-left-out",
            "You return the plain least-squares weights, whatever beta is.",
            "return np.linalg.lstsq(X, Y, rcond=None)[0]",
        ),
        Wrong(
            "identity-of-examples",
            "Your identity matrix has a row for each example; it needs one for each input.",
            {"X.shape[1]": "len(X)"},
        ),
        Right("return X.T @ np.linalg.inv(X @ X.T + beta * np.identity(len(X))) @ Y"),
    ],
    "cross_validation_error": [
        Wrong(
            "held-out-examples-seen",
            "Your models are fitted to the examples that they are then tested on, among others.",
            {"fit(X[~held], Y[~held])": "fit(X, Y)"},
        ),
        Wrong(
            "folds-in-blocks",
            "Your folds are blocks of neighbouring examples; they should be dealt out in turn.",
            {_HELD: "np.isin(np.arange(len(X)), np.array_split(np.arange(len(X)), folds)[fold])"},
        ),
        Wrong("root-lost", "You return the mean squared error, not its root.", {"np.sqrt": ""}),
        Wrong("folds-averaged", _FOLDS_AVERAGED, _BY_FOLD.format("np.mean(np.sqrt(each))")),
        Wrong("folds-averaged", _FOLDS_AVERAGED, _BY_FOLD.format("np.sqrt(np.mean(each))")),
        Wrong(
            "last-fold-only",
            "Your result comes from the last fold alone.",
            _BY_FOLD.format("np.sqrt(each[-1])"),
        ),
        Wrong(
            "outputs-not-averaged",
            "You divide by the number of examples; the mean is over all the entries of Y.",
            {"np.mean(errors**2)": "np.sum(errors**2) / len(Y)"},
        ),
        Wrong(
            "errors-truncated",
            "With integer targets your errors lose their fractions, as in an array of integers.",
            {"np.zeros(Y.shape)": "np.zeros_like(Y)"},
        ),
        Right("""
            total = 0
            for k in range(folds):
                rest = [p for p in range(len(X)) if p % folds != k]
                total += np.sum((Y[k::folds] - fit(X[rest], Y[rest])(X[k::folds])) ** 2)
            return (total / Y.size) ** 0.5
        """),
    ],
    "early_stopping": [
        Wrong(
            "last-for-best",
            "You return the parameters at which you stopped, not the best ones.",
            {"return best": "return theta"},
        ),
        Wrong(
            "tie-counts-as-better",
            "An error that only equals the best counts as an improvement.",
            {"] < errors": "] <= errors"},
        ),
        Wrong("stops-late", "You wait one point too long.", {"== patience": "> patience"}),
        Wrong(
            "stops-early",
            "You stop one point too soon.",
            {"== patience": ">= patience - 1"},
        ),
        Wrong("never-stops", "You follow the whole run, whatever the patience.", {"break": "pass"}),
        Wrong(
            "whole-run-taken",
            "You take every point from `path` first, so stopping saves no training.",
            {"enumerate(path)": "enumerate(list(path))"},
        ),
        Wrong(
            "wait-not-reset",
            "Your count of failures is not reset by a new best; they must come in a row.",
            {
                "best_epoch = 0": "best_epoch = failures = 0",
                "if epoch - best_epoch": "else:\n            failures += 1\n        if failures",
            },
        ),
        Wrong(
            "compared-with-previous",
            "You compare each error with the one before it, not with the best so far.",
            {"errors[best_epoch]": "errors[epoch - 1]"},
        ),
        Right("""
            lowest, best, waited, seen = np.inf, None, 0, []
            for theta in path:
                seen.append(error(theta))
                waited += 1
                if seen[-1] < lowest:
                    lowest, best, waited = seen[-1], theta.copy(), 0
                if waited >= patience:
                    return best, np.array(seen)
            return best, seen
        """),
    ],
}

_PREDICTED = "fit(X[~held], Y[~held])(X[held])"
EQUIVALENT = {
    "cross_validation_error": {
        "np.zeros -> np.ones": "Every entry is overwritten.",
        f"{_PREDICTED} - Y[held] -> Y[held] - {_PREDICTED}": "The errors are squared.",
    },
    "early_stopping": {
        "best_epoch = 0 -> best_epoch = 1": "The first point sets it before it is read.",
        "best_epoch = 0 -> best_epoch = -1": "The first point sets it before it is read.",
    },
}
