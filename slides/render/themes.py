"""Our own themes, put together from assets/themes into a file like any user's template."""

import io
import tomllib
import zipfile
from functools import cache
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined

from slides.render.geometry import EMU_PER_POINT

THEMES = ("light", "dark", "academic")


@cache
def theme_file(name: str) -> bytes:
    folder = files("assets") / "themes"
    look, grid = (tomllib.loads((folder / f"{stem}.toml").read_text("utf-8")) for stem in (name, "layouts"))
    layouts = grid["layouts"]
    environment = Environment(
        loader=PackageLoader("assets", "themes/parts"), undefined=StrictUndefined, autoescape=True
    )
    environment.filters["emu"] = lambda points: round(points * EMU_PER_POINT)
    environment.globals.update(look=look, master=grid["master"], layouts=layouts)
    numbers = range(1, len(layouts) + 1)
    masters = [("slideMaster", "/ppt/slideMasters/slideMaster1.xml")]
    themes = [("theme", "/ppt/theme/theme1.xml")]
    relations = {
        "_rels/.rels": [("officeDocument", "/ppt/presentation.xml")],
        "ppt/_rels/presentation.xml.rels": masters + themes,
        "ppt/slideMasters/_rels/slideMaster1.xml.rels": [
            *(("slideLayout", f"/ppt/slideLayouts/slideLayout{number}.xml") for number in numbers),
            *themes,
        ],
        **{f"ppt/slideLayouts/_rels/slideLayout{number}.xml.rels": masters for number in numbers},
    }
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as package:

        def write(path: str, part: str, **values: object) -> None:
            package.writestr(path, environment.get_template(f"{part}.xml.jinja").render(values))

        write("[Content_Types].xml", "content_types")
        write("ppt/presentation.xml", "presentation")
        write("ppt/theme/theme1.xml", "theme")
        write("ppt/slideMasters/slideMaster1.xml", "master")
        for number, layout in zip(numbers, layouts, strict=True):
            write(f"ppt/slideLayouts/slideLayout{number}.xml", "layout", layout=layout)
        for path, targets in relations.items():
            write(path, "relations", targets=targets)
    return data.getvalue()
