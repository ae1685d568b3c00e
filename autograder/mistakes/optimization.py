"""Known answers to lesson 8."""

from autograder.mistakes import Answers, Right, Wrong

_SHUFFLE = "rng.permutation(n)"
_BATCHES = "minibatches(len(X), batch_size, rng)"
_KEPT = "grad @ (grad - old_grad) / old_square"
_NEXT = "conjugate_direction(grad, old_grad, direction)"
_UNMIXED = "Your rows are not fully shuffled: some orders are far more likely than others."
_NO_MINIMUM = "You apply the formula even where the curve is straight or bends down."
_COMPOUNDED = "Your decay compounds: each step multiplies the rate by the same factor."

ANSWERS: Answers = {
    "minibatches": [
        Wrong(
            "last-batch-lost",
            "You drop the rows that do not fill a whole batch.",
            {"range(0, n,": "range(0, n - batch_size + 1,"},
        ),
        Wrong(
            "empty-last-batch",
            "When the batch size divides n, you add an empty batch at the end.",
            {"range(0, n,": "range(0, n + 1,"},
        ),
        Wrong(
            "not-shuffled",
            "Every call of yours gives the same order, whatever the state of `rng`.",
            {_SHUFFLE: "np.arange(n)"},
        ),
        Wrong(
            "drawn-with-replacement",
            "Your batches repeat some rows and miss others.",
            {_SHUFFLE: "rng.integers(n, size=n)"},
        ),
        Wrong(
            "rng-not-used",
            "Your shuffle does not come from `rng`, so a run cannot be repeated.",
            {_SHUFFLE: "np.random.default_rng().permutation(n)"},
        ),
        Wrong(
            "batches-evened-out",
            "You spread the rows evenly over the batches; all but the last should be full.",
            "return np.array_split(rng.permutation(n), -(-n // batch_size))",
        ),
        Wrong(
            "size-taken-for-count",
            "You make `batch_size` batches, but it is the length of each.",
            "return np.array_split(rng.permutation(n), batch_size)",
        ),
        Wrong(
            "partly-shuffled",
            _UNMIXED,
            "return [rng.permutation(np.arange(n)[i : i + batch_size]) "
            "for i in range(0, n, batch_size)]",
        ),
        Wrong(
            "partly-shuffled",
            _UNMIXED,
            """
            batches = [np.arange(n)[i : i + batch_size] for i in range(0, n, batch_size)]
            return [batches[i] for i in rng.permutation(len(batches) - 1)] + batches[-1:]
            """,
        ),
        Right("return np.split(np.argsort(rng.random(n)), range(batch_size, n, batch_size))"),
        Right("""
            rows, batches = list(range(n)), []
            rng.shuffle(rows)
            while rows:
                batches.append(np.array(rows[-batch_size:]))
                rows = rows[:-batch_size]
            return batches
        """),
    ],
    "sgd_epoch": [
        Wrong(
            "shuffled-apart",
            "You shuffle X and Y separately, so inputs meet other examples' targets.",
            {"for rows": "Y = rng.permutation(Y)\n    for rows"},
        ),
        Wrong(
            "step-not-averaged",
            "Your step is not divided by the number of examples in the batch.",
            {" / len(rows)": ""},
        ),
        Wrong(
            "divided-by-batch-size",
            "You divide by `batch_size`, even when a batch is shorter than that.",
            {"len(rows)": "batch_size"},
        ),
        Wrong(
            "divided-by-all-examples",
            "You divide each step by the number of all the examples, not of those in its batch.",
            {"len(rows)": "len(X)"},
        ),
        Wrong(
            "step-uphill",
            "You step along the gradient, which raises the criterion.",
            {"theta - eta": "theta + eta"},
        ),
        Wrong(
            "gradients-all-at-start",
            "You take every gradient at the starting theta, not where the last step ended.",
            {"for rows": "start = theta\n    for rows", "gradient(theta": "gradient(start"},
        ),
        Wrong(
            "only-last-step-kept",
            "Each of your steps starts from the original theta, so only the last one counts.",
            {"theta = theta": "new = theta", "return theta": "return new"},
        ),
        Wrong(
            "not-shuffled",
            "You visit the examples in their given order.",
            {_BATCHES: "np.split(np.arange(len(X)), range(batch_size, len(X), batch_size))"},
        ),
        Wrong(
            "last-batch-lost",
            "You skip the examples that do not fill a whole batch.",
            {_BATCHES: f"{_BATCHES}[: len(X) // batch_size]"},
        ),
        Wrong(
            "first-batch-only",
            "You stop after the first batch.",
            {"    return theta": "        return theta"},
        ),
        Right("""
            order, theta = np.argsort(rng.random(len(X))), theta.astype(float)
            X, Y = X[order], Y[order]
            for i in range(0, len(X), batch_size):
                inputs = X[i : i + batch_size]
                theta -= eta * (gradient(theta, inputs, Y[i : i + batch_size]) / len(inputs))
            return theta
        """),
    ],
    "decayed_rate": [
        Wrong(
            "step-off-by-one",
            "Your schedule is one step ahead: at step 0 the rate should still be eta0.",
            {"step *": "(step + 1) *"},
        ),
        Wrong(
            "step-counted-from-one",
            "Your schedule is one step behind: steps count from 0.",
            {"step *": "(step - 1) *"},
        ),
        Wrong("decay-compounded", _COMPOUNDED, "return eta0 * (1 / (1 + eta_d)) ** step"),
        Wrong("decay-compounded", _COMPOUNDED, "return eta0 * (1 - eta_d) ** step"),
        Wrong(
            "decay-compounded",
            "You decay the previous step's rate again; each rate comes straight from eta0.",
            "return eta0 * np.prod(1 / (1 + np.arange(step + 1) * eta_d))",
        ),
        Wrong("decay-ignored", "Your schedule does not use `eta_d`.", {" * eta_d": ""}),
        Wrong(
            "brackets-missing",
            "You divide by the 1 alone and then add the rest, so the rate grows.",
            "return eta0 / 1 + step * eta_d",
        ),
        Right("return 1 / (1 / eta0 + eta_d / eta0 * step)"),
    ],
    "momentum_step": [
        Wrong(
            "old-velocity-used",
            "You move by the old velocity, so this gradient has no effect until the next step.",
            "return theta + velocity, momentum * velocity - eta * grad",
        ),
        Wrong(
            "old-velocity-returned",
            "You return the old velocity, so nothing builds up.",
            "return theta + momentum * velocity - eta * grad, velocity",
        ),
        Wrong(
            "velocity-sums-gradients",
            "Your velocity adds up gradients; here it is the move itself, with -eta inside it.",
            {"- eta * grad": "+ grad", "theta + velocity": "theta - eta * velocity"},
        ),
        Wrong(
            "velocity-points-uphill",
            "Your velocity points uphill and is subtracted; here it is the move itself.",
            {"- eta": "+ eta", "theta + velocity": "theta - velocity"},
        ),
        Wrong(
            "velocity-subtracted",
            "You subtract the velocity, which already points downhill.",
            {"theta + velocity": "theta - velocity"},
        ),
        Wrong(
            "gradient-damped",
            "You scale the new step by 1 - momentum; it should be added in full.",
            {"eta * grad": "(1 - momentum) * eta * grad"},
        ),
        Wrong(
            "rate-applied-twice",
            "You multiply the velocity by eta, which it already contains.",
            {"theta + velocity": "theta + eta * velocity"},
        ),
        Right("""
            new = theta - eta * grad + momentum * velocity
            return new, new - theta
        """),
    ],
    "parabola_minimum": [
        Wrong(
            "two-lost",
            "Your minimum is twice too far: differentiating t² brings a factor of 2.",
            {"(2 * bend)": "bend"},
        ),
        Wrong(
            "trial-not-squared",
            "Your coefficient of t² is divided by `trial` where it needs the square.",
            {"trial**2": "trial"},
        ),
        Wrong(
            "trial-taken-for-one",
            "Your coefficient of t² is not divided by the square of `trial`.",
            {" * trial**2": ""},
        ),
        Wrong(
            "slope-term-left-out",
            "You put all the change in cost down to the t² term, but the slope explains part.",
            {" - slope * trial\n": "\n"},
        ),
        Wrong(
            "slope-term-added",
            "In solving for the coefficient of t², the slope's term has the wrong sign.",
            {"cost - slope": "cost + slope"},
        ),
        Wrong("minimum-behind", "Your minimum lies at negative t, uphill.", {"-slope": "slope"}),
        Wrong("no-minimum-missed", _NO_MINIMUM, {" if bend > 0 else trial": ""}),
        Wrong(
            "straight-line-missed",
            "You divide by zero when the curve is a straight line.",
            {"bend > 0": "bend >= 0"},
        ),
        Wrong(
            "maximum-returned",
            "Where the curve bends down, you return its highest point.",
            {"bend > 0": "bend != 0"},
        ),
        Wrong(
            "cost-for-position",
            "You return the parabola's lowest value, not the t at which it is reached.",
            {"-slope * trial**2 / (2 * bend)": "cost - (slope * trial) ** 2 / (4 * bend)"},
        ),
        Right("""
            a = ((trial_cost - cost) / trial - slope) / trial
            if a <= 0:
                return trial
            return -0.5 * slope / a
        """),
    ],
    "conjugate_direction": [
        Wrong(
            "fletcher-reeves",
            "Your multiple has the new gradient's square on top, without the change of gradient.",
            {"(grad - old_grad)": "grad"},
        ),
        Wrong(
            "divided-by-new-gradient",
            "Your multiple is divided by the square of the new gradient, not the old one.",
            {"/ old_square": "/ (grad @ grad)"},
        ),
        Wrong(
            "length-not-squared",
            "Your multiple is divided by the old gradient's length, not by its square.",
            {"/ old_square": "/ old_square**0.5"},
        ),
        Wrong(
            "negative-multiple-kept",
            "You do not restart when the multiple is negative.",
            {"kept > 0 and ": ""},
        ),
        Wrong(
            "uphill-direction-kept",
            "You do not restart when the new direction fails to lead downhill.",
            {" and grad @ direction < 0": ""},
        ),
        Wrong(
            "level-direction-kept",
            "You keep a direction whose slope is exactly 0, which is not downhill.",
            {"direction < 0": "direction <= 0"},
        ),
        Wrong(
            "old-gradient-for-direction",
            "You add a multiple of minus the old gradient, not of the old direction.",
            {"kept * old_direction": "-kept * old_grad"},
        ),
        Wrong(
            "change-reversed",
            "Your change of gradient is old minus new, so the multiple has the wrong sign.",
            {_KEPT: f"-{_KEPT}"},
        ),
        Right("""
            if not old_grad.any():
                return -grad
            kappa = max(0, (np.sum(grad**2) - np.sum(grad * old_grad)) / np.sum(old_grad**2))
            direction = -grad + kappa * old_direction
            return -grad if np.dot(direction, grad) >= 0 else direction
        """),
    ],
    "conjugate_gradient": [
        Wrong(
            "steepest-descent",
            "Every search of yours runs along minus the gradient: no old direction is kept.",
            {_NEXT: "-grad"},
        ),
        Wrong(
            "old-gradient-stale",
            "Your old gradient stays the one from the start; it should move on at every step.",
            {
                "direction = -grad": "direction, old_grad = -grad, grad",
                "old_grad, grad = grad,": "grad =",
            },
        ),
        Wrong(
            "old-direction-stale",
            "Your old direction stays the first one; it should move on at every step.",
            {
                "direction = -grad": "direction = first = -grad",
                "old_grad, direction": "old_grad, first",
            },
        ),
        Wrong(
            "gradient-stale",
            "You never use the gradient at the new point, so you search one line again and again.",
            {"gradient(path[-1])": "gradient(theta)"},
        ),
        Wrong(
            "gradients-swapped",
            "You give `conjugate_direction` the old gradient in place of the new, and the reverse.",
            {"(grad, old_grad,": "(old_grad, grad,"},
        ),
        Wrong(
            "start-left-out",
            "Your path lacks its starting point.",
            {"return path": "return path[1:]"},
        ),
        Wrong(
            "one-search-short",
            "You make one search too few: the start is not a step.",
            {"range(steps)": "range(steps - 1)"},
        ),
        Wrong(
            "end-point-only",
            "You return the last point alone, not the whole path.",
            {"return path": "return path[-1]"},
        ),
        Wrong(
            "point-taken-for-move",
            "You add the result of `line_search` to theta, but it is already the new point.",
            {"append(line_search": "append(path[-1] + line_search"},
        ),
        Right("""
            points, old = [theta.copy()], None
            while len(points) <= steps:
                g = gradient(theta)
                u = -g if old is None else conjugate_direction(g, *old)
                theta, old = line_search(criterion, theta, g, u), (g, u)
                points.append(theta)
            return np.array(points)
        """),
    ],
}

_KEPT_IF = f"{_KEPT} if old_square > 0 else"
EQUIVALENT = {
    "conjugate_direction": {
        "grad @ (grad - old_grad) -> (grad - old_grad) @ grad": "A dot product is symmetric.",
        "grad @ direction -> direction @ grad": "A dot product is symmetric.",
        f"{_KEPT_IF} 0 -> {_KEPT_IF} -1": "Either multiple causes a restart.",
        "kept > 0 -> kept >= 0": "A multiple of 0 gives the same direction as a restart.",
    }
}
