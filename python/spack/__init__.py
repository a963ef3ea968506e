"""weft's implementation of the API that Spack's recipes are written against.

Many modules have the name under which recipes import them from Spack, so the folder is flat.
`package` gathers what a recipe gets; the rest, by subject:

    finding recipes    repo, and eras/ for those of earlier years
    declaring          directives, directives_meta, declarations, variant_definition, patch
    a package's class  package_base, with locations, detectable, install_test and views
    its methods        multimethod, phase_callbacks, class_body, mixins
    specs              spec, concrete_spec, version, variant, target and traverse, over _capi
    building           builder, single_class, stage, slots, tester, and hooks/ for afterwards
    environments       roles, environment_hooks, recipe_globals, build_environment, compilers
    programs, files    util/
"""

#: The release of Spack whose behaviour this follows.
spack_version_info = (1, 2, 0)
spack_version = "1.2.0"
package_api_version = (2, 5)
min_package_api_version = (1, 0)

__all__ = ["spack_version", "spack_version_info"]
