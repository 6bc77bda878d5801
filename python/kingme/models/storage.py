"""Finds models by kind, by file and by name."""

from pathlib import Path

from kingme._core import Rules
from kingme.models.evaluator import require_rules
from kingme.models.linear import Linear
from kingme.models.lookup import Patterns, Table
from kingme.models.model import MODEL_FORMAT, Model
from kingme.models.network import Network
from kingme.support import checks
from kingme.support.types import PathLike

KINDS = {kind.kind: kind for kind in (Linear, Table, Patterns, Network)}
SHIPPED = {"champion": Path(__file__).with_name("champion.model")}


def load(source: PathLike, rules: Rules | None = None) -> Model:
    """Read a model file, or a shipped model by its name: "champion".

    With `rules`, a model for other rules is an error.
    """
    path = SHIPPED.get(source, source) if isinstance(source, str) else source
    with MODEL_FORMAT.read(path) as (header, arrays):
        checks.one_of("its kind", header["model"], KINDS)
        model: Model = KINDS[header["model"]](
            Rules(**header["rules"]), arrays["weights"], **header["options"]
        )
    require_rules(f"the model {source}", model.rules, rules or model.rules)
    return model
