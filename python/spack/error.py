"""The exceptions that recipes raise and catch."""

from __future__ import annotations


class SpackAPIWarning(UserWarning):
    """A recipe uses a deprecated part of the API."""


class SpackError(Exception):
    """A failure that is reported to the user as a message, not as a traceback."""

    def __init__(self, message: str, long_message: str | None = None) -> None:
        super().__init__(message)
        self.message = message
        self._long_message = long_message

    @property
    def long_message(self) -> str | None:
        return self._long_message

    def __str__(self) -> str:
        details = self.long_message
        return f"{self.message}\n    {details}" if details else str(self.message)


class UnsupportedPlatformError(SpackError):
    """Something that exists only on another operating system was asked for."""


class SpecError(SpackError):
    """A spec is malformed, or lacks what was asked of it."""


class UnsatisfiableSpecError(SpecError):
    """Two specs contradict each other."""

    def __init__(self, provided: object, required: object, constraint_type: str = "") -> None:
        super().__init__(f"{provided} does not satisfy {required}")
        self.provided = provided
        self.required = required
        self.constraint_type = constraint_type


class PackageError(SpackError):
    """A recipe is wrong."""

    def __init__(self, message: str, long_msg: str | None = None) -> None:
        super().__init__(message, long_msg)


class InstallError(SpackError):
    """A build cannot go on."""

    def __init__(self, message: str, long_msg: str | None = None, pkg: object = None) -> None:
        super().__init__(message, long_msg)
        self.pkg = pkg


class StopPhase(SpackError):
    """Ends a build early, on request."""


class FetchError(SpackError):
    """A source cannot be had."""


class CompilerError(SpackError):
    """A compiler cannot be run or understood."""


class NoHeadersError(SpackError):
    """A package's headers were asked for, and it has none."""


class NoLibrariesError(SpackError):
    """A package's libraries were asked for, and it has none."""

    def __init__(self, message_or_name: str, prefix: str | None = None) -> None:
        if prefix is not None:
            message_or_name = f"found no {message_or_name} libraries in {prefix}"
        super().__init__(message_or_name)
