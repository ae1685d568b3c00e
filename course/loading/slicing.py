"""Chooses the statements that the exercises depend on.

Leaving the rest unrun is what makes a notebook's experiments, tests and training free and harmless.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from course.loading.statements import Statement

# With these a statement can define anything without naming it.
DYNAMIC = frozenset({"exec", "eval", "globals", "locals", "vars", "setattr"})


class Dependencies:
    """Which statements of a notebook bear on which names. It errs towards too many."""

    def __init__(self, statements: Sequence[Statement]) -> None:
        self._statements = statements
        self._binders: defaultdict[str, list[int]] = defaultdict(list)
        self._changers: defaultdict[str, list[int]] = defaultdict(list)
        self._readers: defaultdict[str, list[int]] = defaultdict(list)
        data = {name for each in statements if each.kind == "other" for name in each.binds}
        for i, each in enumerate(statements):
            changed = each.assigns_into | (each.may_change & data)
            for index, names in [
                (self._binders, each.binds),
                (self._changers, changed | ({"*"} if each.reads & DYNAMIC else set())),
                (self._readers, each.reads),
            ]:
                for name in names:
                    index[name].append(i)

    def of(self, names: Iterable[str]) -> tuple[set[int], set[str]]:
        """The positions of the statements that these names need, and all the names involved."""
        wanted, chosen, called = {*names, "*"}, set[int](), set[int]()
        pending = list(wanted)
        while pending:
            name = pending.pop()
            # What looks names up by string may use any definition.
            binders = self._definitions() if name in DYNAMIC else self._binders[name]
            for i in {*binders, *self._runners(self._changers[name], called)} - chosen:
                chosen.add(i)
                pending += self._statements[i].reads - wanted
                wanted |= self._statements[i].reads
        return chosen, wanted

    def _definitions(self) -> list[int]:
        return [i for i, each in enumerate(self._statements) if each.kind != "other"]

    def _runners(self, changers: list[int], seen: set[int]) -> Iterable[int]:
        """A change made inside a function takes place in the statements that call it."""
        pending = list(changers)
        while pending:
            if (i := pending.pop()) in seen:
                continue
            seen.add(i)
            if self._statements[i].kind == "definition":
                pending += [j for name in self._statements[i].binds for j in self._readers[name]]
            else:
                yield i
