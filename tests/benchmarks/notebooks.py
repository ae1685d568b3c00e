"""How long each solved notebook takes on one core, and its slowest `check`. Needs Linux.

python -m tests.benchmarks.notebooks
"""

import os
import time

from autograder.answers import solved_namespace
from autograder.authoring.execution import execute
from autograder.authoring.notebooks import solved_version
from autograder.mistakes import answer_source, known_answers
from course.lessons import all_lessons
from course.notebook import judge


def seconds(function, *args):
    start = time.perf_counter()
    function(*args)
    return time.perf_counter() - start


def slowest_check(lesson):
    """The longest time over the known answers that end, and the number that do not."""
    times = []
    for name, answers in known_answers(lesson).items():
        for answer in answers:
            namespace = solved_namespace(lesson, {name: answer_source(name, answer)})
            times.append(seconds(judge, name, namespace))
    return max(each for each in times if each < 3), sum(each >= 3 for each in times)


if __name__ == "__main__":
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    for lesson in all_lessons():
        slowest, stopped = slowest_check(lesson)
        print(
            f"{lesson.name}: {seconds(execute, solved_version(lesson)):.1f} s to run; "
            f"check takes up to {slowest:.2f} s, and stops {stopped} answers at its limit",
            flush=True,
        )
