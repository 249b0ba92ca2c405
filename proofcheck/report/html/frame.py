"""What surrounds the body of a page that loads nothing and runs nothing."""

from base64 import b64encode
from functools import cache
from hashlib import sha256
from importlib.resources import files

from proofcheck.report.html.markup import text


@cache
def stylesheet() -> str:
    """Its rules apply only within an element of the class `proofcheck`."""
    return files("proofcheck.report.html").joinpath("report.css").read_text(encoding="utf-8")


def framed(title: str, body: str) -> str:
    """In ASCII, so that it is right whatever the encoding of the stream that it is written to."""
    digest = b64encode(sha256(stylesheet().encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'sha256-{digest}'; base-uri 'none'; form-action 'none'"
    page = f"""<!doctype html>
<html lang="en" class="proofcheck-page">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{text(title)}</title>
<style>{stylesheet()}</style>
</head>
<body class="proofcheck">
{body}
</body>
</html>
"""
    return page.encode("ascii", "xmlcharrefreplace").decode()
