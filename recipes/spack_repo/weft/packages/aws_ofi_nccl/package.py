from typing import Any

from spack.package import *
from spack_repo.weft.build_systems.host_library import HostLibrary
from spack_repo.weft.build_systems.survey import Place, text_in


class AwsOfiNccl(HostLibrary):
    """The plug-in through which NCCL sends over libfabric."""

    homepage = "https://github.com/aws/aws-ofi-nccl"

    variant("cuda", default=True, description="Serves NCCL")
    variant("rocm", default=False, description="Serves RCCL")
    variant("trace", default=False, description="Logs each operation")

    variables = ("AWS_OFI_NCCL_HOME", "AWS_OFI_NCCL_ROOT")
    places = ("/opt/amazon/ofi-nccl", "/opt/aws-ofi-nccl")

    @classmethod
    def version_in(cls, place: Place) -> Optional[str]:
        # Other plug-ins have the same file names, so the one that it logs tells them apart.
        plugins = place.libraries("libnccl-net*.so", "librccl-net*.so")
        return text_in(plugins, r"aws-ofi-nccl (\d[\d.]*)")

    @classmethod
    def variants_in(cls, place: Place) -> dict[str, Any]:
        rocm = bool(text_in(place.libraries("librccl-net*.so"), r"(aws-ofi-nccl) \d"))
        return {"cuda": not rocm, "rocm": rocm}
