support_lib = static_library('support',
  'sw-test-plain.c',
  'sw-test-docs.c',
  'sw-test-numpy.c',
  'sw-test-primes.c',
  'sw-test-store.c',
  'sw-test.c',
  'sw-test-watchdog.c',
  c_args: '-DSW_WATCHDOG_LAYER="@0@"'.format(watchdog_layer.full_path()),
  link_depends: watchdog_layer,
  dependencies: core_dep,
)
support_dep = declare_dependency(
  link_with: support_lib,
  dependencies: core_dep,
  include_directories: '.',
)
