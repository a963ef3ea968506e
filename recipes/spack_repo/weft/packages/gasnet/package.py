from typing import Any

from spack.package import *
from spack_repo.weft.build_systems.host_library import HostLibrary
from spack_repo.weft.build_systems.survey import Place, dotted

CONDUITS = ("ibv", "mpi", "ofi", "smp", "ucx", "udp")
SEGMENTS = ("fast", "large", "everything")


class Gasnet(HostLibrary):
    """GASNet-EX: the network layer of UPC, Chapel, Legion and other runtimes."""

    homepage = "https://gasnet.lbl.gov"

    variant(
        "conduits",
        values=any_combination_of(*CONDUITS).with_default("smp"),
        description="The networks that it has libraries for",
    )
    variant("segment", default="fast", values=SEGMENTS, description="Which memory peers can reach")
    variant("cuda", default=False, description="Reaches the memory of NVIDIA GPUs")
    variant("rocm", default=False, description="Reaches the memory of AMD GPUs")
    variant("debug", default=False, description="Checks its callers, and is slow")

    variables = ("GASNET_ROOT", "GASNET_HOME", "GASNET")
    places = ("/usr/local/gasnet",)

    @classmethod
    def version_in(cls, place: Place) -> Optional[str]:
        return dotted(place.macros("gasnet_config.h"), "GASNET_RELEASE_VERSION_{}")

    @classmethod
    def variants_in(cls, place: Place) -> dict[str, Any]:
        macros = place.macros("gasnet_config.h")
        segments = [name for name in SEGMENTS if f"GASNET_SEGMENT_{name.upper()}" in macros]
        return {
            "conduits": [name for name in CONDUITS if place.libraries(f"libgasnet-{name}-*")],
            "segment": segments[:1] or "fast",
            "cuda": "GASNETI_MK_CLASS_CUDA_UVA_ENABLED" in macros,
            "rocm": "GASNETI_MK_CLASS_HIP_ENABLED" in macros,
            "debug": "GASNET_DEBUG" in macros,
        }
