"""Joining URLs, as the mirror mixins of recipes do."""

from __future__ import annotations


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
