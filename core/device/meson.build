core_sources += files(
  'sw-compute.c',
  'sw-device.c',
  'sw-device-discover.c',
  'sw-device-fields.c',
  'sw-device-warning.c',
  'sw-display-linux.c',
  'sw-sysfs-linux.c',
  'sw-watchdog-linux.c',
)
core_deps += dependency('gmodule-no-export-2.0')
