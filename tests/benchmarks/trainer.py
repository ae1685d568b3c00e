"""Times the reference's trainer against scikit-learn's, on the digits and at the same settings.

Run `python tests/benchmarks/trainer.py`. The exit status is 1 if a target is missed.
"""

import sys
import time
import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier
from threadpoolctl import threadpool_limits

from course import data
from reference_impl.network import train_classifier
from reference_impl.training import Training

HIDDEN, EPOCHS, BATCH, ETA, MOMENTUM = 64, 30, 32, 0.1, 0.9
REPEATS = 7
LEAST_ACCURACY, LARGEST_RATIO = 0.96, 0.6


def reference(X, labels, seed):
    training = Training(epochs=EPOCHS, eta=ETA, batch_size=BATCH, momentum=MOMENTUM)
    return train_classifier(
        X, labels, [HIDDEN], standardize_inputs=False, training=training, rng=seed
    )


def scikit_learn(X, labels, seed):
    return MLPClassifier(
        [HIDDEN],
        activation="tanh",
        solver="sgd",
        alpha=0,
        batch_size=BATCH,
        learning_rate_init=ETA,
        momentum=MOMENTUM,
        nesterovs_momentum=False,
        max_iter=EPOCHS,
        n_iter_no_change=EPOCHS,  # never stop early
        random_state=seed,
    ).fit(X, labels)


def main():
    warnings.simplefilter("ignore", ConvergenceWarning)
    digits = data.digits()
    seconds, accuracies = {reference: [], scikit_learn: []}, {reference: [], scikit_learn: []}
    with threadpool_limits(1):
        for seed in range(REPEATS):
            for train in seconds:  # in turn, so that both meet the same load
                start = time.process_time()
                model = train(digits.X_train, digits.y_train, seed)
                seconds[train].append(time.process_time() - start)
                accuracies[train].append(np.mean(model.predict(digits.X_test) == digits.y_test))
    for train in seconds:
        print(
            f"{train.__name__:>12}: {min(seconds[train]):.3f} CPU seconds (best of {REPEATS}), "
            f"test accuracy {min(accuracies[train]):.1%} to {max(accuracies[train]):.1%}"
        )
    ratio = min(seconds[reference]) / min(seconds[scikit_learn])
    print(f"Time ratio {ratio:.2f}. Targets: at most {LARGEST_RATIO}, and {LEAST_ACCURACY:.0%}.")
    return int(ratio > LARGEST_RATIO or min(accuracies[reference]) < LEAST_ACCURACY)


if __name__ == "__main__":
    sys.exit(main())
