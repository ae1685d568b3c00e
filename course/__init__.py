"""What a student gets: data sets, plots and the self-check.

`data`, `plots`, `exercise` and the names in `__all__` are public. The other modules are private.
"""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from course.notebook import check, progress, ready

__all__ = ["check", "progress", "ready"]


def __getattr__(name: str) -> Any:
    # Imported on first use, so that commands which need no NumPy start at once.
    if name in __all__:
        from course import notebook

        return getattr(notebook, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
