core_sources += files(
  'sw-item-batch.c',
  'sw-item-haul.c',
  'sw-item-kernel.c',
  'sw-item-packing.c',
  'sw-item-pass.c',
  'sw-item-slicer.c',
  'sw-pace.c',
  'sw-pinned.c',
  'sw-pipeline.c',
  'sw-plain-launch.c',
  'sw-plain-local.c',
  'sw-plain-range.c',
  'sw-plain-slicer.c',
  'sw-sizer.c',
  'sw-timing.c',
)
core_sources += files('sw-step-build.c', 'sw-step-kernel.c', 'sw-step-state.c', 'sw-step-throttle.c')
