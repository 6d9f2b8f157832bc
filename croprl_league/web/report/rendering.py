"""The report's templates. Every value that goes into one is escaped."""

from pathlib import Path
from typing import Any

import jinja2

from croprl_league import viewer
from croprl_league.league.results import formatting, statement
from croprl_league.web.report.axis import Axis

_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader([Path(__file__).with_name("templates"), Path(viewer.__file__).with_name("styles")]),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.globals["formatting"] = formatting
_TEMPLATES.globals["statement"] = statement
_TEMPLATES.globals["Axis"] = Axis
_TEMPLATES.filters["amount"] = formatting.amount


def render(template: str, **values: Any) -> str:
    return _TEMPLATES.get_template(template).render(values)
