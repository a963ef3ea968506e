"""Joining URLs, as the mirror mixins of recipes do, and making them fit for a log."""

from __future__ import annotations

import re


def without_credentials(text: str) -> str:
    """Less the user name and password of each URL in it. Logs are installed, and pushed."""
    return re.sub(r"(?<!ssh)://[^/\s]*@", "://", text)


def join(base: str, *components: str, resolve_href: bool = False) -> str:
    """Appends path components to a URL of any scheme.

    ``base`` is a folder, unless ``resolve_href`` makes it a page in which they are a link.
    """
    from urllib.parse import urljoin, urlsplit

    link = "/".join(components)
    if urlsplit(link).scheme:
        return link
    parts = urlsplit(base)
    if not resolve_href and not parts.path.endswith("/"):
        parts = parts._replace(path=parts.path + "/")
    if not parts.netloc:
        return urljoin(parts.geturl(), link)
    # urljoin refuses schemes that it does not know, such as s3.
    return parts.scheme + urljoin(parts._replace(scheme="http").geturl(), link)[len("http") :]
