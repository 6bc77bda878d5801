"""Deep copies of functions, together with the objects that they use."""

import contextlib
import copy
import types
from collections.abc import Iterator
from typing import Any


def deep_copy(*callables: Any) -> list[Any]:
    """Copies that share their state with each other, as the originals do, and not with those.

    `copy.deepcopy` leaves a function as it is. This also copies the variables that it closes over
    and the globals that it names, through the functions of its own module. Modules, classes and
    objects that cannot be copied, such as open files, stay shared.
    """
    modules = {id(f.__globals__) for f in callables if isinstance(f, types.FunctionType)}
    return [*map(_Copier(modules).copy, callables)]


def _names(code: types.CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from _names(constant)


class _Copier:
    def __init__(self, modules: set[int]) -> None:
        self._namespaces: dict[int, dict[str, Any]] = {module: {} for module in modules}
        self._memo: dict[int, Any] = {}

    def copy(self, thing: Any) -> Any:
        if id(thing) in self._memo:
            return self._memo[id(thing)]
        if isinstance(thing, types.FunctionType) and id(thing.__globals__) in self._namespaces:
            return self._function(thing)
        if isinstance(thing, types.BuiltinMethodType):  # such as an array's dot
            owner = self.copy(thing.__self__)
            return thing if owner is thing.__self__ else getattr(owner, thing.__name__)
        memo = dict(self._memo)  # a copy that fails must leave no half-made parts behind
        try:
            twin = copy.deepcopy(thing, memo)
        except Exception:
            return thing
        self._memo = memo
        return twin

    def _function(self, function: types.FunctionType) -> types.FunctionType:
        namespace = self._namespaces[id(function.__globals__)]
        namespace.setdefault("__name__", function.__module__)
        namespace.setdefault("__package__", function.__globals__.get("__package__"))
        cells = function.__closure__ or ()
        new_cells = tuple(self._memo.setdefault(id(cell), types.CellType()) for cell in cells)
        twin = types.FunctionType(function.__code__, namespace, function.__name__, None, new_cells)
        self._memo[id(function)] = twin
        for cell, new_cell in zip(cells, new_cells, strict=True):
            with contextlib.suppress(ValueError):  # the variable has no value yet
                new_cell.cell_contents = self.copy(cell.cell_contents)
        for name in _names(function.__code__):
            if name in function.__globals__:
                namespace[name] = self.copy(function.__globals__[name])
        twin.__defaults__ = self.copy(function.__defaults__)
        twin.__kwdefaults__ = self.copy(function.__kwdefaults__)
        vars(twin).update({name: self.copy(x) for name, x in vars(function).items()})
        return twin
