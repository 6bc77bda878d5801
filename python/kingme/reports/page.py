"""One HTML file with everything in it. Text is escaped unless it is Markup."""

import base64
import io
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from markupsafe import Markup

from kingme.support.files import write_text
from kingme.support.types import PathLike

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_PAGE = Markup("""<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<title>{title}</title>
<style>
body {{ font: 16px/1.5 system-ui, sans-serif; color: #222;
        max-width: 66rem; margin: 2rem auto; padding: 0 1rem }}
img, svg {{ max-width: 100%; height: auto }}
pre, .wide {{ overflow-x: auto }}
table {{ border-collapse: collapse; font-variant-numeric: tabular-nums }}
th, td {{ padding: .25rem .8rem; border-bottom: 1px solid #ddd;
          text-align: left; vertical-align: top }}
.cards {{ display: flex; flex-wrap: wrap; gap: 1.5rem }}
figure {{ margin: 0; width: 19rem }}
</style>
<h1>{title}</h1>
{body}
</html>
""")


def element(tag: str, content: object) -> Markup:
    return Markup("<{0}>{1}</{0}>").format(tag, content)


def table(header: Sequence[object], rows: Iterable[Sequence[object]]) -> Markup:
    def row(tag: str, cells: Sequence[object]) -> Markup:
        return element("tr", Markup().join(element(tag, cell) for cell in cells))

    body = Markup("\n").join([row("th", header), *(row("td", cells) for cells in rows)])
    return Markup('<div class="wide"><table>{}</table></div>').format(body)


def picture(figure: Figure, description: str) -> Markup:
    figure.savefig(data := io.BytesIO(), format="png", dpi=130)
    encoded = base64.b64encode(data.getvalue()).decode()
    return Markup('<img alt="{}" src="data:image/png;base64,{}">').format(description, encoded)


def write(path: PathLike, title: str, parts: Iterable[Markup]) -> None:
    write_text(path, _PAGE.format(title=title, body=Markup("\n").join(parts)))
