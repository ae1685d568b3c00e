"""The data sets give the figures that their sources publish."""

import numpy as np
from sklearn.datasets import load_iris
from sklearn.neighbors import KNeighborsClassifier

from course import data


def nearest_neighbour_accuracy(split):
    model = KNeighborsClassifier(1).fit(split.X_train, split.y_train)
    return round(100 * model.score(split.X_test, split.y_test), 1)


def test_digits_and_vowels():
    assert nearest_neighbour_accuracy(data.digits()) == 98.0
    assert nearest_neighbour_accuracy(data.vowels()) == 56.3


def test_iris_and_sunspots():
    np.testing.assert_equal(data.iris(), load_iris(return_X_y=True))
    years, counts = data.sunspots()
    assert (years[0], years[-1], years[counts.argmax()]) == (1700, 2008, 1957)
