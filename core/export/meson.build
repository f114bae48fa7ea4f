core_sources += files(
  'sw-cells.c',
  'sw-chunks.c',
  'sw-csv.c',
  'sw-digits.c',
  'sw-export.c',
  'sw-npy.c',
  'sw-output.c',
  'sw-trace.c',
)
