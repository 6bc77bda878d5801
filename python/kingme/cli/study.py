"""`kingme study`."""

from pathlib import Path
from typing import Any

import click

import kingme
from kingme import Rules
from kingme.cli import common
from kingme.cli.train import settings_options, train
from kingme.studies import grids


def _axis(context: click.Context, text: str) -> tuple[str, list[Any]]:
    """The values are read as `kingme train` would read them."""
    name, _, values = text.partition("=")
    for option in train.params:
        if f"--{name.replace('_', '-')}" in option.opts and option.name in vars(
            kingme.learning.Settings()
        ):
            if option.name in ("features", "weights"):
                return option.name, [value.split("+") for value in values.split(",")]
            return option.name, [
                option.type.convert(value, option, context) for value in values.split(",")
            ]
    raise ValueError(f"--vary takes a setting of `kingme train` and its values, not {text!r}")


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
@click.option("--max-pieces", type=int, help="Mark on endgame tables.  [default: 4 on 6x6 and 8x8]")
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
    folder, which is a new one named study-N unless it is given.
    """
    axes = grids.expand(dict(_axis(context, text) for text in vary))
    branches = grids.expand(preset or ([{}] if vary else "representations"))
    rules = rules or Rules(size=4)
    if output is None and not settings["resume"]:
        output = next(path for n in range(1, 10**6) if not (path := Path(f"study-{n}")).exists())
    result = kingme.study(
        [branch | point for branch in branches for point in axes],
        rules,
        solution=common.ground_truth(rules, max_pieces, folder, settings["threads"]),
        output=output,
        progress=common.show_progress(),
        **common.given(settings),
    )
    figures = {"branches": result.summary(), "refused": result.refused, "output": str(output)}
    common.emit(as_json, figures, result, f"Wrote results.csv and report.html in {output}")
