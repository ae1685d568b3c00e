"""Known answers to lesson 7."""

from autograder.mistakes import Answers, Right, Wrong

_ROUNDED = "You round the outputs to 0 or 1 first, which throws away how sure each one is."
_PLUS_MINUS = "You measure against words of -1 and +1, but outputs and code are both 0/1."
_SIGNED_CODE = "Your code holds -1 and +1, not 0 and 1."
_CONSTANT = "A column of yours puts every class in the same group, so it asks nothing."
_TRANSPOSED = "Your code has a column for each class; each class should have a row."
_UNEVEN = "Some of the allowed columns come up more often than others."
_PAIRS = "code_distances(code, code)[pairs]"

ANSWERS: Answers = {
    "code_distances": [
        Wrong(
            "euclidean-distance",
            "You compute the Euclidean distance, not the Manhattan distance.",
            "return np.linalg.norm(outputs[:, None, :] - code, axis=2)",
        ),
        Wrong(
            "differences-squared",
            "You square the differences; Manhattan distance adds their sizes.",
            {"np.abs": "np.square"},
        ),
        Wrong(
            "differences-cancel",
            "You add the differences with their signs, so they cancel.",
            {"np.abs": ""},
        ),
        Wrong(
            "differences-cancel",
            "You take the absolute value after adding, when the differences have cancelled.",
            "return np.abs((outputs[:, None, :] - code).sum(axis=2))",
        ),
        Wrong("outputs-rounded", _ROUNDED, {"outputs": "np.round(outputs)"}),
        Wrong(
            "outputs-clipped",
            "You clip the outputs to the range from 0 to 1; they are to be used as they are.",
            {"outputs": "np.clip(outputs, 0, 1)"},
        ),
        Wrong(
            "mismatches-counted",
            "You count the unequal entries, so an output of 0.99 is as far from 1 as from 0.",
            "return (outputs[:, None, :] != code).sum(axis=2)",
        ),
        Wrong("distance-averaged", "You average over the bits; it is a sum.", {"sum": "mean"}),
        Wrong("summed-over-classes", "You add over classes, not bits.", {"axis=2": "axis=1"}),
        Wrong("plus-minus-code", _PLUS_MINUS, {"- code": "- (2 * code - 1)"}),
        Right("return np.array([[sum(abs(row - word)) for word in code] for row in outputs])"),
        Right("return np.abs(outputs) @ (1 - code).T + np.abs(1 - outputs) @ code.T"),
    ],
    "ecoc_decode": [
        Wrong("farthest-word", "You choose the farthest word.", {"argmin": "argmax"}),
        Wrong("outputs-rounded", _ROUNDED, {"outputs": "np.round(outputs)"}),
        Wrong("plus-minus-code", _PLUS_MINUS, {", code": ", 2 * code - 1"}),
        Wrong(
            "euclidean-distance",
            "Your choice follows the Euclidean distance, "
            "in which one output far beyond 0 or 1 can outvote all the others.",
            "return ((outputs[:, None, :] - code) ** 2).sum(axis=2).argmin(axis=1)",
        ),
        Wrong(
            "zeros-ignored",
            "You choose the largest dot product with a word, which ignores the word's zeros.",
            "return (outputs @ code.T).argmax(axis=1)",
        ),
        Wrong(
            "tie-to-highest-class",
            "A tie goes to the highest class, not the lowest.",
            "return len(code) - 1 - code_distances(outputs, code[::-1]).argmin(axis=1)",
        ),
        Wrong(
            "distance-returned",
            "You return the smallest distance, not the class that has it.",
            {"argmin": "min"},
        ),
        Wrong(
            "word-returned",
            "You return the nearest word, not the number of its class.",
            "return code[code_distances(outputs, code).argmin(axis=1)]",
        ),
        Wrong(
            "nearest-example",
            "You find the nearest example for each class, not the nearest class for each example.",
            {"axis=1": "axis=0"},
        ),
        Wrong("classes-from-1", "Your classes count from 1, not 0.", {"axis=1)": "axis=1) + 1"}),
        Right(
            "return [min(range(len(code)), key=lambda c: sum(abs(y - code[c]))) for y in outputs]"
        ),
    ],
    "min_distance": [
        Wrong(
            "word-against-itself",
            "You always get 0, as happens when a word is compared with itself.",
            {"[pairs]": ""},
        ),
        Wrong(
            "shared-word-overlooked",
            "You skip every distance of 0, even between two different classes.",
            "D = code_distances(code, code)\nreturn D[D > 0].min()",
        ),
        Wrong(
            "neighbours-only",
            "You compare each word only with the next one.",
            "return np.abs(np.diff(code, axis=0)).sum(axis=1).min()",
        ),
        Wrong(
            "first-word-only",
            "You compare the words only with the first one.",
            "return code_distances(code, code)[0, 1:].min()",
        ),
        Wrong(
            "last-word-skipped",
            "You never compare the last word with the others.",
            {"len(code)": "len(code) - 1"},
        ),
        Wrong("largest-distance", "You return the largest distance.", {".min()": ".max()"}),
        Wrong(
            "columns-compared",
            "You compare the columns, but the words are the rows.",
            {"pairs = ": "code = code.T\n    pairs = "},
        ),
        Wrong(
            "ones-counted",
            "You count the ones in a word, which is its distance from all zeros.",
            "return code.sum(axis=1).min()",
        ),
        Wrong(
            "agreements-counted",
            "You count the bits in which two words agree.",
            {_PAIRS: "code_distances(code, 1 - code)[pairs]"},
        ),
        Right("return min(np.sum(code[i] != code[j]) for i in range(len(code)) for j in range(i))"),
        Right("D = code_distances(code, code) * 1.0\nnp.fill_diagonal(D, np.inf)\nreturn D.min()"),
    ],
    "correctable_errors": [
        Wrong(
            "tie-counted",
            "With an even distance, that many flips can end half way between two words: a tie.",
            "return distance // 2",
        ),
        Wrong(
            "detected-not-corrected",
            "That many flips can be noticed, but they may leave another word nearer.",
            "return distance - 1",
        ),
        Wrong("half-a-bit", "Your count is not always a whole number.", {"//": "/"}),
        Wrong("half-a-bit", "Your count is not always a whole number.", "return distance / 2"),
        Wrong("half-a-bit", "Your count is not always a whole number.", "return distance / 2 - 1"),
        Wrong(
            "odd-distance-undercounted",
            "With an odd distance, the code survives one more flip than you say.",
            "return distance // 2 - 1",
        ),
        Wrong(
            "odd-distance-undercounted",
            "With an odd distance, the code survives one more flip than you say.",
            "return max(distance // 2 - 1, 0)",
        ),
        Wrong(
            "first-failure",
            "You return the first number of flips that can fail, not the last that is safe.",
            {"- 1": "+ 1"},
        ),
        Wrong(
            "rounded-to-nearest",
            "You round to the nearest whole number, which sometimes goes up to a tie.",
            "return round((distance - 1) / 2)",
        ),
        Right("return np.ceil(distance / 2) - 1"),
        Right("return max(t for t in range(distance) if t < distance - t)"),
    ],
    "exhaustive_code": [
        Wrong("constant-column", _CONSTANT, {"arange(1, ": "arange(0, "}),
        Wrong(
            "opposite-columns",
            "You include both a column and its opposite, which make the same split.",
            {"2 ** (k - 1)": "2**k - 1"},
        ),
        Wrong(
            "split-missing",
            "Your columns are different splits, but one split is missing.",
            {"arange(1, ": "arange(2, "},
        ),
        Wrong(
            "one-against-the-rest",
            "Your columns are different splits, but there are no more of them than classes.",
            "return np.eye(k, dtype=int)[:, : 1 if k == 2 else k]",
        ),
        Wrong(
            "classes-in-columns",
            _TRANSPOSED,
            "return np.arange(1, 2 ** (k - 1))[:, None] // 2 ** np.arange(k) % 2",
        ),
        Wrong(
            "class-without-word",
            "Your code does not have one row for each class.",
            {"np.arange(k)": "np.arange(k + 1)"},
        ),
        Wrong("plus-minus-code", _SIGNED_CODE, {"% 2": "% 2 * 2 - 1"}),
        Right("""
            from itertools import product
            columns = [(1, *rest) for rest in product([0, 1], repeat=k - 1) if not all(rest)]
            return np.array(columns).T
        """),
        Right("""
            from itertools import combinations
            groups = [g for size in range(1, k) for g in combinations(range(k), size) if 1 in g]
            return np.array([[int(c in group) for group in groups] for c in range(k)])
        """),
    ],
    "random_code": [
        Wrong("constant-column", _CONSTANT, "return rng.integers(2, size=(k, bits))"),
        Wrong(
            "columns-not-replaced",
            "Your code has fewer than `bits` columns, as when rejected ones are not replaced.",
            "code = rng.integers(2, size=(k, bits))\nreturn code[:, np.ptp(code, axis=0) > 0]",
        ),
        Wrong(
            "columns-not-equally-likely",
            f"{_UNEVEN} Mending a constant column does this; so does fixing the number of ones.",
            """
            code = rng.integers(2, size=(k, bits))
            constant = np.flatnonzero(np.ptp(code, axis=0) == 0)
            code[rng.integers(k, size=len(constant)), constant] ^= 1
            return code
            """,
        ),
        Wrong(
            "rng-ignored",
            "Your code does not come from `rng` alone: the same seed gives different codes.",
            {"code = ": "rng = np.random.default_rng()\n    code = "},
        ),
        Wrong(
            "same-code-every-time",
            "Every call gives the same code, whatever the state of `rng`.",
            {"code = ": "rng = np.random.default_rng(0)\n    code = "},
        ),
        Wrong("classes-in-columns", _TRANSPOSED, {"return code": "return code.T"}),
        Wrong("plus-minus-code", _SIGNED_CODE, {"return code": "return 2 * code - 1"}),
        Right("""
            columns = []
            while len(columns) < bits:
                column = (rng.random(k) < 0.5).astype(int)
                if 0 < sum(column.tolist()) < k:
                    columns.append(column)
            return np.array(columns).T
        """),
        Right("return rng.integers(1, 2**k - 1, bits) >> np.arange(k)[:, None] & 1"),
    ],
    "per_bit_outputs": [
        Wrong(
            "one-model-for-all-bits",
            "You give `learn` several columns of targets at once; each bit needs its own model.",
            "return learn(X, code[labels])(X_new)",
        ),
        Wrong(
            "flat-targets",
            "You give `learn` targets of shape (n,); it needs a column, (n, 1).",
            {"[j]": "j"},
        ),
        Wrong(
            "targets-not-by-example",
            "The targets that you give `learn` do not have a row for each example.",
            {"code[labels]": "code"},
        ),
        Wrong(
            "labels-as-targets",
            "You train every model on the labels themselves, not on a bit of their words.",
            {"targets[:, [j]]": "labels[:, None]"},
        ),
        Wrong(
            "training-inputs-answered",
            "You return the models' outputs on the training inputs, not on `X_new`.",
            {"(X_new)": "(X)"},
        ),
        Wrong(
            "one-model-per-class",
            "You loop over as many columns as there are classes, not as there are bits.",
            {"code.shape[1]": "len(code)"},
        ),
        Wrong(
            "code-ignored",
            "You train one model for each class against the rest, whatever the code says.",
            {"code[labels]": "np.eye(len(code))[labels]", "code.shape[1]": "len(code)"},
        ),
        Wrong("outputs-rounded", _ROUNDED, {"(X_new)": "(X_new) > 0.5"}),
        Wrong(
            "outputs-stacked-in-rows",
            "You put the models' outputs below each other; each should be a column.",
            {"hstack": "vstack"},
        ),
        Wrong(
            "plus-minus-code",
            "You train on targets of -1 and +1, not 0 and 1.",
            {"code[labels]": "2 * code[labels] - 1"},
        ),
        Right("""
            outputs = np.zeros((len(X_new), code.shape[1]))
            for j, column in reversed(list(enumerate(code.T))):
                model = learn(X, np.array([[float(column[c])] for c in labels]))
                outputs[:, j] = model(X_new)[:, 0]
            return outputs
        """),
    ],
}

_ANY_ROW = "A constant column equals any one of its entries, and there are at least two rows."
EQUIVALENT = {
    "code_distances": {
        "outputs[:, None, :] - code -> code - outputs[:, None, :]": (
            "The absolute value removes the sign."
        )
    },
    "random_code": {
        "rng.integers(2, size=(k, bits)) -> rng.integers(1, size=(k, bits))": (
            "Every column starts constant, so the loop tosses them all."
        ),
        "code[0] -> code[1]": _ANY_ROW,
        "code[0] -> code[-1]": _ANY_ROW,
    },
}
