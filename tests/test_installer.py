import subprocess
import sys

from tests.commands import ROOT
from tools._installer import COMPILE, FIRST, IMPORT, uv_settings

PIP_CONFIG = r"""
:env:.index-url='https://near.example/simple'
global.index-url='https://far.example/simple'
global.cert='C:\\My certificates\\école.pem'
global.timeout='60'
install.extra-index-url='\nhttps://a.example/simple?x=1\nhttps://b.example/simple'
install.find-links='wheels more-wheels'
download.trusted-host='a.example'
"""


def test_uv_gets_the_indexes_and_certificates_that_pip_would_use():
    assert uv_settings(PIP_CONFIG) == uv_settings("") | {
        "UV_INDEX_URL": "https://near.example/simple",
        "SSL_CERT_FILE": r"C:\My certificates\école.pem",
        "UV_EXTRA_INDEX_URL": "https://a.example/simple?x=1 https://b.example/simple",
        "UV_FIND_LINKS": "wheels,more-wheels",
    }


def test_the_warming_up_works_and_compiles_with_the_first_packages_alone():
    """The installer hides its failures, which would only make the first run slower."""
    only_first = f"""
import re, sys
from importlib import metadata
needed = list({FIRST!r})
for name in needed:
    needed += [re.split(r"[^\\w.-]", each)[0] for each in metadata.requires(name) or [] if "extra ==" not in each]
names = {{metadata.distribution(name).name for name in needed}}
later = [module for module, owners in metadata.packages_distributions().items() if not names & set(owners)]
sys.modules.update(dict.fromkeys(set(later) - {{"croprl_league", *sys.stdlib_module_names, *sys.modules}}))
"""
    for code in only_first + COMPILE, IMPORT:
        subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=True)
