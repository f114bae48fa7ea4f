core_sources += files(
  'sw-pace.c',
  'sw-pipeline.c',
  'sw-sizer.c',
  'sw-timing.c',
)
