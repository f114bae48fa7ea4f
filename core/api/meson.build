api_include = include_directories('.')

# GLib cannot forget a resource or an error domain, so the library is never unloaded.
api_lib = shared_library('slicewatch',
  'sw-api.c',
  'sw-api-items.c',
  'sw-api-limit.c',
  'sw-api-program.c',
  'sw-api-slicer.c',
  dependencies: core_dep,
  include_directories: api_include,
  gnu_symbol_visibility: 'hidden',
  link_args: cc.get_supported_link_arguments('-Wl,-z,nodelete', '-Wl,--exclude-libs,ALL'),
  version: '0.1.0',
  soversion: 0,
  install: true,
)
api_dep = declare_dependency(
  link_with: api_lib,
  dependencies: opencl_dep,
  include_directories: api_include,
)

install_headers(
  'slicewatch/common.h',
  'slicewatch/items.h',
  'slicewatch/kernel.h',
  'slicewatch/limit.h',
  'slicewatch/slicewatch.h',
  subdir: 'slicewatch',
)

# Given by its flags: the target itself would make users install the headers of all that it links.
import('pkgconfig').generate(
  name: 'slicewatch',
  description: 'Runs long OpenCL kernels in launches too short for a watchdog to kill',
  libraries: ['-L${libdir}', '-lslicewatch'],
  requires: 'OpenCL',
)
