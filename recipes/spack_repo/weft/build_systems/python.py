"""Python packages, which pip installs."""

import os
from typing import Any

from spack.package import (
    PackageBase,
    Prefix,
    build_system,
    classproperty,
    depends_on,
    extends,
    has_shebang,
    register_builder,
    when,
)

from ._commands import CommandBuilder


class PythonExtension(PackageBase):
    """A mixin for whatever installs Python modules, by any build system."""

    import_modules: Any = []
    skip_modules: Any = []

    def add_files_to_view(
        self, view: Any, merge_map: dict[str, str], skip_if_exists: bool = True
    ) -> None:
        """Scripts are copied, to start the view's Python, which sees the view's modules."""
        pythons = self.spec.dependencies("python-venv") or self.spec.dependencies("python")
        homes = [os.fsencode(python.prefix.bin) for python in pythons if not python.external]
        here = os.fsencode(os.path.join(view.get_projection_for_spec(self.spec), "bin"))
        others = dict(merge_map)
        for source, target in merge_map.items():
            in_bin = os.path.dirname(source) == self.prefix.bin and os.path.isfile(source)
            if homes and in_bin and has_shebang(source) and not os.path.lexists(target):
                with open(source, "rb") as script, open(target, "wb") as copy:
                    copy.write(script.read().replace(homes[0], here))
                os.chmod(target, os.stat(source).st_mode)
                del others[source]
        super().add_files_to_view(view, others, skip_if_exists)


class PythonPackage(PythonExtension):
    build_system_class = "PythonPackage"
    default_buildsystem = "python_pip"

    build_system("python_pip")

    with when("build_system=python_pip"):
        extends("python")
        depends_on("py-pip", type="build")
        depends_on("py-wheel", type="build")

    #: `PROJECT/FILE` of one release.
    pypi: Any = None

    @classproperty
    def homepage(cls: Any) -> Any:
        return cls.pypi and f"https://pypi.org/project/{cls.pypi.partition('/')[0]}/"

    @classproperty
    def url(cls: Any) -> Any:
        return (
            cls.pypi and f"https://files.pythonhosted.org/packages/source/{cls.pypi[0]}/{cls.pypi}"
        )


@register_builder("python_pip")
class PythonPipBuilder(CommandBuilder):
    phases = ("install",)
    package_methods = ("config_settings", "global_options", "install_options")

    @staticmethod
    def std_args(pkg: Any) -> list[str]:
        """pip may neither download, nor reuse anything from outside the build."""
        return [
            *("-vvv", "--no-input", "--no-cache-dir", "--disable-pip-version-check", "install"),
            *("--no-deps", "--ignore-installed", "--no-build-isolation"),
            *("--no-warn-script-location", "--no-index"),
        ]

    def config_settings(self, spec: Any, prefix: Prefix) -> dict[str, Any]:
        return {}

    def global_options(self, spec: Any, prefix: Prefix) -> list[str]:
        return []

    def install_options(self, spec: Any, prefix: Prefix) -> list[str]:
        return []

    def install(self, pkg: Any, spec: Any, prefix: Prefix) -> None:
        archive = str(self.stage.archive_file or "")
        self._run(
            "python",
            *("-m", "pip", *self.std_args(pkg), f"--prefix={prefix}"),
            *(f"--config-settings={k}={v}" for k, v in self.config_settings(spec, prefix).items()),
            *(f"--install-option={option}" for option in self.install_options(spec, prefix)),
            *(f"--global-option={option}" for option in self.global_options(spec, prefix)),
            archive if archive.endswith(".whl") else os.curdir,
        )
