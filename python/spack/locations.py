"""The part of a package that says at which URL each of its versions is."""

from __future__ import annotations

from typing import Any

from spack.error import SpackError


class NoURLError(SpackError):
    """A recipe names no URL from which a version's could be derived."""


class Locations:
    list_url: Any = None
    list_depth = 0
    fetch_options: dict[str, Any] = {}

    name: Any
    versions: Any

    @classmethod
    def version_urls(cls) -> dict[Any, str]:
        """The versions that have a `url=` of their own, oldest first."""
        return {v: cls.versions[v]["url"] for v in sorted(cls.versions) if "url" in cls.versions[v]}

    @classmethod
    def version_or_package_attr(cls, attribute: str, version: Any, *default: Any) -> Any:
        arguments = cls.versions.get(version, {})
        return arguments[attribute] if attribute in arguments else getattr(cls, attribute, *default)

    def nearest_url(self, version: Any) -> str | None:
        """The `url=` of the newest version up to this one, else that of the oldest."""
        urls = self.version_urls()
        earlier = [url for v, url in urls.items() if v <= version]
        return (earlier or list(urls.values())[:1])[-1] if urls else None

    def url_version(self, version: Any) -> str:
        """How a version is spelled in this package's URLs."""
        return str(version)

    def url_for_version(self, version: Any) -> Any:
        return self._urls(version, custom=None)[0]

    def all_urls_for_version(self, version: Any) -> list[str]:
        """Every URL that may serve the version, the most specific first."""
        overridden = type(self).url_for_version is not Locations.url_for_version
        return self._urls(version, custom=self.url_for_version if overridden else None)

    def _urls(self, version: Any, custom: Any) -> list[str]:
        from spack.url import find_version, substitute_version
        from spack.version import Version

        if isinstance(version, str):
            version = Version(version)
        patterns = [url for url in (getattr(self, "url", None), *getattr(self, "urls", ())) if url]
        found = [self.version_urls().get(version), custom and custom(version)]
        spelled = str(self.url_version(version))
        known = [spelled, *(str(each) for each in self.versions if each != version)]
        found += [
            substitute_version(url, spelled, known) for url in patterns if find_version(url, known)
        ]
        if not any(found):
            fallback = patterns[0] if patterns else self.nearest_url(version)
            if fallback is None:
                raise NoURLError(f"{self.name} has no url from which to fetch version {version}")
            found = [substitute_version(fallback, spelled, known)]
        return list(dict.fromkeys(str(url) for url in found if url))
