"""For the mixins whose recipes give only a path within a family of download sites."""

from typing import Any


class MirrorUrls:
    """The `urls` of a package: its attribute of the given name, below each of the sites."""

    def __init__(self, attribute: str, *sites: str) -> None:
        self.attribute, self.sites = attribute, sites

    def __get__(self, package: Any, owner: type) -> list[str]:
        path = getattr(package or owner, self.attribute, None)
        return [f"{site}/{path.lstrip('/')}" for site in self.sites] if path else []
