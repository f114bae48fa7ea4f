support_lib = static_library('support',
  'sw-test.c',
  dependencies: core_dep,
)
support_dep = declare_dependency(
  link_with: support_lib,
  dependencies: core_dep,
  include_directories: '.',
)
