core_sources += files(
  'sw-item-batch.c',
  'sw-item-kernel.c',
  'sw-item-packing.c',
  'sw-item-pass.c',
  'sw-item-slicer.c',
  'sw-pace.c',
  'sw-pinned.c',
  'sw-pipeline.c',
  'sw-sizer.c',
  'sw-timing.c',
)
