"""Libraries that a plain install leaves out."""

import importlib.util

_EXTRAS = {
    "scipy": "study",
    "sklearn": "study",
    "matplotlib": "study",
    "pettingzoo": "rl",
    "distributed": "dask",
}


class MissingExtraError(ImportError):
    pass


def require(module: str, purpose: str) -> None:
    if importlib.util.find_spec(module) is None:
        raise MissingExtraError(
            f"{purpose} needs {module}: install kingme with its extra, as in "
            f'pip install ".[{_EXTRAS[module]}]"'
        )
