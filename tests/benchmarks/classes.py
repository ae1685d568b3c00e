"""Made-up classes of distinct hand-ins for the benchmarks."""

import random

from autograder.authoring.variants import hand_in
from autograder.mistakes import Right, answer_source, known_answers
from autograder.reference import definition
from course.lessons import find_lesson

LESSON = find_lesson("03_backprop")


def answers_of(number):
    """Each exercise is wrong 15% of the time and blank 5%. No two students' cells are the same."""
    rng, answers = random.Random(number), {}
    for name, known in known_answers(LESSON).items():
        right = [answer_source(name, each) for each in known if isinstance(each, Right)]
        wrong = [answer_source(name, each) for each in known if not isinstance(each, Right)]
        (sources,) = rng.choices([[*right, definition(name).source], wrong, [None]], [80, 15, 5])
        source = rng.choice(sources)
        answers[name] = source and f"{source}\n# student {number}"
    return answers


def notebook_of(number):
    notebook = hand_in(LESSON, answers_of(number))
    notebook["metadata"]["student"] = number
    return notebook
