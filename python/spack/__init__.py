"""weft's implementation of the API that Spack's recipes are written against."""

#: The release of Spack whose behaviour this follows.
spack_version_info = (1, 2, 0)
spack_version = "1.2.0"
package_api_version = (2, 5)
min_package_api_version = (1, 0)

__all__ = ["spack_version", "spack_version_info"]
