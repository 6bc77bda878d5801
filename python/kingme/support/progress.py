"""Progress bars, on standard error."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tqdm import tqdm


def bar(label: str, total: float, show: bool) -> tqdm[Any]:
    from tqdm import tqdm

    layout = "{l_bar}{bar}| {elapsed}<{remaining}{postfix}"
    return tqdm(desc=label, total=total, disable=not show, leave=False, bar_format=layout)
