import ast
import re
import sys
import tomllib
from importlib import metadata

from tests.commands import ROOT


def test_every_library_that_the_package_imports_is_declared():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    extras = [each for name, group in project["optional-dependencies"].items() if name != "dev" for each in group]
    declared = {re.split(r"[^\w.-]", each)[0].replace("_", "-") for each in project["dependencies"] + extras}
    imported = set()
    for path in (ROOT / "croprl_league").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else [node.module]
                imported |= {name.split(".")[0] for name in names}
    providers = metadata.packages_distributions()
    undeclared = {
        module
        for module in imported - sys.stdlib_module_names - {"croprl_league"}
        if not declared & {name.lower().replace("_", "-") for name in providers.get(module, [module])}
    }
    assert undeclared == set()
