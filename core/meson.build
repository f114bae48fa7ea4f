core_sources = [kernel_resources]
core_deps = [
  gio_dep,
  opencl_dep,
  dependency('gio-unix-2.0'),
  dependency('json-glib-1.0'),
  dependency('libxxhash'),
  cc.find_library('m', required: false),
]

# Each folder may use those named before it.
foreach folder : ['base', 'device', 'input', 'program', 'store', 'export', 'job', 'slicer', 'runner',
                  'forms', 'run']
  subdir(folder)
endforeach

core_include = [root_include, include_directories('.')]
core_lib = static_library('slicewatch-core', core_sources,
  dependencies: core_deps,
  include_directories: core_include,
  gnu_symbol_visibility: 'hidden',
  pic: true,
)
core_dep = declare_dependency(
  link_with: core_lib,
  dependencies: core_deps,
  include_directories: core_include,
)

subdir('api')
