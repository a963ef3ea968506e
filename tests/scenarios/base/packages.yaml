# The test fills in HOST, the folder beside this file, and FAMILY, the machine's plainest target.
packages:
  all:
    target: [FAMILY]
  gcc:
    externals:
    - spec: gcc@13.1.0
      prefix: /opt/gcc-13
      extra_attributes: {compilers: {c: HOST/bin/cc, cxx: HOST/bin/cc, fortran: HOST/bin/cc}}
    - spec: gcc@9.1.0
      prefix: /opt/gcc-9
      extra_attributes: {compilers: {c: HOST/bin/cc, cxx: HOST/bin/cc, fortran: HOST/bin/cc}}
  llvm:
    externals:
    - spec: llvm@17.0.1
      prefix: /opt/llvm
      extra_attributes: {compilers: {c: HOST/bin/cc, cxx: HOST/bin/cc}}
