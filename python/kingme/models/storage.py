"""Finds models by kind, by file and by name."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from kingme._core import Rules
from kingme.evaluator import require_rules
from kingme.models.boards import BoardFunction, feature_name
from kingme.models.linear import Linear, Polynomial
from kingme.models.lookup import Patterns, Table
from kingme.models.model import MODEL_FORMAT, Model
from kingme.models.network import Network
from kingme.models.tree import DecisionRules
from kingme.support import checks
from kingme.support.types import PathLike

KINDS: dict[str, Any] = {
    kind.kind: kind for kind in (Linear, Polynomial, DecisionRules, Table, Patterns, Network)
}
SHIPPED = {"champion": Path(__file__).with_name("champion.model")}


def load(
    source: PathLike, rules: Rules | None = None, features: Iterable[BoardFunction] = ()
) -> Model:
    """Read a model file, or a shipped model by its name: "champion".

    With `rules`, a model for other rules is an error. A model that uses features of your own needs
    those functions again, as `features`.
    """
    path = SHIPPED.get(source, source) if isinstance(source, str) else source
    functions = {feature_name(function): function for function in features}

    def function(name: str) -> BoardFunction:
        if name not in functions:
            raise ValueError(f"it needs your feature {name!r}: pass that function in features=")
        return functions[name]

    with MODEL_FORMAT.read(path) as (header, arrays):
        checks.one_of("its kind", header["model"], KINDS)
        options = header["options"]
        if "features" in options:
            options["features"] = [
                f if isinstance(f, str) else function(f["function"]) for f in options["features"]
            ]
        model: Model = KINDS[header["model"]](
            Rules(**header["rules"]), arrays["weights"], **options
        )
        model = model.with_target(header.get("target", "value"))
        model = model.with_quiet(header.get("quiet", False))
    require_rules(f"the model {source}", model.rules, rules or model.rules)
    return model
