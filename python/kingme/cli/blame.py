"""Says which option an error is about, since the library knows only its own arguments."""

import contextlib
import functools
import os
import re
from collections.abc import Iterator
from typing import Any

import click
from click.core import ParameterSource

from kingme import DamagedFileError

# The errors that speak of a parameter in other words than its name.
_PHRASES = {
    "weights": "weights, not the shape",
    "teacher": "no recorded moves",
    "games": "no recorded choice",
    "generalizer": r"^the \w+ model .*: use ",
    "memory": "^Unable to allocate",
    "samples": "^the sample size",
    "fen": "is not covered",
    "executor": "address|scheduler",
}


@contextlib.contextmanager
def blaming(option: str) -> Iterator[None]:
    """Bad input in the block is this option's."""
    try:
        yield
    except click.BadParameter as error:
        raise click.BadParameter(error.message, param_hint=f"'{option}'") from None
    except (ValueError, OSError) as error:
        raise click.BadParameter(str(error), param_hint=f"'{option}'") from None


def _is_about(error: BaseException, parameter: click.Parameter, value: object) -> bool:
    """Whether the error opens with the parameter's name, or is about the file that it names."""
    message = str(error)
    names = {parameter.name, *(flag.lstrip("-").replace("-", "_") for flag in parameter.opts)}
    if isinstance(error, ValueError) and message.partition(" ")[0] in names:
        return True
    if parameter.name in _PHRASES and re.search(_PHRASES[parameter.name], message):
        return True
    if not isinstance(value, str | os.PathLike) or isinstance(parameter.type, click.Choice):
        return False
    path = re.escape(os.fspath(value))
    if isinstance(error, OSError | DamagedFileError):
        return re.search(rf"(^|[ ']){path}($|[ ':,/\\])", message) is not None
    return re.search(rf"(^|[ ']){path}[':,]", message) is not None


def culprit(context: click.Context, error: BaseException) -> str | None:
    """The option or argument on the command line that the error is about, if just one is."""
    suspects = [
        parameter.opts[0] if isinstance(parameter, click.Option) else name.upper()
        for parameter in context.command.params
        if (name := parameter.name)
        and context.get_parameter_source(name) is ParameterSource.COMMANDLINE
        and _is_about(error, parameter, context.params.get(name))
    ]
    return suspects[0] if len(suspects) == 1 and suspects[0] not in str(error) else None


def naming_options(command: click.Command) -> click.Command:
    """The command's errors get the attribute `option`, where one is to blame."""
    callback = command.callback
    assert callback is not None

    @functools.wraps(callback)
    def run(**arguments: Any) -> None:
        try:
            callback(**arguments)
        except Exception as error:
            vars(error).setdefault("option", culprit(click.get_current_context(), error))
            raise

    command.callback = run
    return command
