core_sources += files(
  'sw-checksum.c',
  'sw-file-linux.c',
  'sw-file.c',
  'sw-manifest.c',
  'sw-sealed.c',
)
