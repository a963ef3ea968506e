from spack.package import *
from spack_repo.weft.build_systems.host_library import HostLibrary
from spack_repo.weft.build_systems.survey import Place, text_in


class AwsOfiRccl(HostLibrary):
    """The plug-in through which RCCL sends over libfabric."""

    homepage = "https://github.com/ROCm/aws-ofi-rccl"

    variant("trace", default=False, description="Logs each operation")

    library = "librccl-net.so"
    variables = ("AWS_OFI_RCCL_HOME", "AWS_OFI_RCCL_ROOT")
    places = ("/opt/aws-ofi-rccl", "/opt/rocm")

    @classmethod
    def version_in(cls, place: Place) -> Optional[str]:
        return text_in(place.libraries("librccl-net.so"), r"aws-ofi-rccl (\d[\d.]*)")
