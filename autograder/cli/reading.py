"""The command for readers."""

from autograder.cli.options import Lessons, Out, say


def book(out: Out, lessons: Lessons = None) -> None:
    """Build a static site of the solved lessons and the reference's source.

    A book that is already in DIR is replaced, so name every lesson that it should hold.
    """
    from autograder.authoring.given import revealed_answers
    from autograder.book import write_book
    from course.lessons import choose_lessons
    from course.text import counted

    chosen = choose_lessons(lessons)
    say(f"Running {counted(len(chosen), 'lesson')} for the figures...")
    for warning in write_book(chosen, out):
        say(warning)
    for lesson in chosen:
        for earlier, names in revealed_answers(lesson).items():
            if all(each.name != earlier for each in chosen):
                say(f"{lesson.name} gives away, from {earlier}: {', '.join(names)}")
    say(f"Open {out / 'index.html'}")
