"""What every page shares: it is one file, it escapes all that it is given, and it may request nothing."""

import base64
import hashlib
import json
from functools import cache, partial
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from soundlaw.catalogue.claims import brief
from soundlaw.report.bibliography import licence

_TEMPLATES = Path(__file__).parent / "templates"


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"brief": brief, "licence": licence, "thousands": "{:,}".format}
    environment.filters["compact"] = partial(json.dumps, ensure_ascii=False)
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    script, style = ((_TEMPLATES / name).read_text(encoding="utf-8") for name in ("tables.js", "style.css"))
    script_hash = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    environment.globals.update(script=script, script_hash=script_hash, style=style)
    return environment


def render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(values)
