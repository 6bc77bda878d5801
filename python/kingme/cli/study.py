"""`kingme study`."""

import itertools
from pathlib import Path
from typing import Any

import click

import kingme
from kingme import Rules
from kingme.cli import common
from kingme.cli.blame import blaming
from kingme.cli.settings import settings_options
from kingme.cli.train import train
from kingme.learning.choices import CHOICES
from kingme.studies import grids
from kingme.support import stops


def _axis(context: click.Context, text: str) -> tuple[str, list[Any]]:
    """The values are read as `kingme train` would read them."""
    name, _, values = text.partition("=")
    for option in train.params:
        if f"--{name.replace('_', '-')}" in option.opts and option.name in CHOICES:
            if option.name == "seed":
                raise ValueError("the number of seeds is --seeds")
            if not values:
                raise ValueError(f"give the values of {name}, as in {name}=A,B")
            if option.callback:  # a list, with "+" between its items
                lists = (value.replace("+", ",") for value in values.split(","))
                return option.name, [option.callback(context, option, items) for items in lists]
            return option.name, [
                option.type.convert(value, option, context) for value in values.split(",")
            ]
    raise ValueError(f"{name!r} is no setting of `kingme train`")


def _axes(context: click.Context, texts: tuple[str, ...]) -> dict[str, list[Any]]:
    axes: dict[str, list[Any]] = {}
    for text in texts:
        with blaming(f"--vary {text}"):
            name, values = _axis(context, text)
        axes.setdefault(name, []).extend(values)
    return axes


def _default_output(resume: bool) -> Path:
    """A new study-N, or the last one to go on with."""
    new = next(n for n in itertools.count(1) if not Path(f"study-{n}").exists())
    return Path(f"study-{max(new - resume, 1)}")


@click.command()
@click.argument("preset", required=False, type=click.Choice(list(grids.PRESETS)))
@click.option(
    "--vary",
    multiple=True,
    metavar="NAME=A,B,...",
    help="A setting and the values to try. Repeat it for a grid.",
)
@click.option("--seeds", default=3, help="Runs of each branch.")
@common.rules_options
@click.option("--max-pieces", type=int, help="Mark on endgame tables.  [default: 4, except on 4x4]")
@settings_options
@common.work_options
@common.folder_option
@common.json_option
@click.pass_context
def study(
    context: click.Context,
    /,
    preset: str | None,
    vary: tuple[str, ...],
    rules: Rules | None,
    max_pieces: int | None,
    folder: Path | None,
    output: Path | None,
    as_json: bool,
    **settings: Any,
) -> None:
    """Train a grid of settings over several seeds, and compare them against exact values.

    The default is the preset "representations" on 4x4. The table and the report go to the output
    folder, which is a new one named study-N unless it is given, or with --resume the last of those.
    """
    axes = grids.expand(_axes(context, vary))
    branches = grids.expand(preset or ([{}] if vary else "representations"))
    rules = rules or Rules(size=4)
    output = output or _default_output(settings["resume"])
    common.check_output(output=output)
    solution = common.ground_truth(rules, max_pieces, folder, settings["threads"])
    result = None
    with stops.Postponed() as stop:
        result = kingme.study(
            [branch | point for branch in branches for point in axes],
            rules,
            solution=solution,
            output=output,
            progress=common.show_progress(),
            **common.given(settings),
        )
    if isinstance(stop.error, ValueError) and str(stop.error).partition(" ")[0] in axes[0]:
        vars(stop.error)["option"] = "--vary"
    if result := getattr(stop.error, "study", result):
        figures = {"branches": result.summary(), "refused": result.refused, "output": str(output)}
        figures |= {"stopped": True} if stop.error else {}
        common.emit(as_json, figures, result, f"Wrote results.csv and report.html in {output}")
    stop.reraise()
