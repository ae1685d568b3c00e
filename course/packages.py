"""Which packages an answer may use."""

import sys

# These only draw, show progress or debug, so the grader replaces them with ones that do nothing.
INERT = frozenset(
    {"matplotlib", "mpl_toolkits", "pylab", "seaborn", "IPython", "ipywidgets", "tqdm", "pdb"}
    | {"ipdb", "icecream", "rich", "course"}
)


def is_allowed(module: str) -> bool:
    package = module.partition(".")[0]
    return package in ("numpy", "__main__") or package in sys.stdlib_module_names | INERT


class OutsidePackageError(ImportError):
    """An answer used a package other than NumPy and the standard library. Holds its name."""
