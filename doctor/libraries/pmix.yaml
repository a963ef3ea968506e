# Variants of other repositories' recipes: munge
library:
  environment:
    unset: [PMIX_*]
  probes:
    # pmix_info lists a component only if it loads on this host, so the files count too.
    info: {run: bin/pmix_info}
    files: {files: [$lib/libpmix.*, $lib/pmix/*mca_*.so, $lib/pmix2/lib/pmix/*mca_*.so]}
  version: {in: info, yes: '^PMIX: ([0-9.]+)'}

  capabilities:
    client:
      built: {in: files, yes: libpmix\.}
      usable: {in: info, yes: 'ptl: (client|tcp)'}
    shared-store:
      built: {in: [info, files], yes: 'gds(: |_)(ds[0-9]|shmem)'}
      usable: {in: info, yes: 'gds: (ds[0-9]|shmem)'}
    compression:
      built: {in: [info, files], yes: 'pcompress(: |_)zlib', when: '@4:'}
      usable: {in: info, yes: 'pcompress: zlib', when: '@4:'}
    munge:
      asked: +munge
      built: {in: [info, files], yes: 'psec(: |_)munge'}
