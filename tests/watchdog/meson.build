watchdog_layer = shared_module('sw-emulator',
  'sw-emulator-commands.c',
  'sw-emulator-kill.c',
  'sw-emulator-layer.c',
  dependencies: [dependency('glib-2.0'), opencl_dep.partial_dependency(compile_args: true)],
)
