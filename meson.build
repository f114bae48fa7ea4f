project('slicewatch', 'c',
  version: '0.1.0',
  meson_version: '>= 1.0.0',
  default_options: ['c_std=gnu11', 'warning_level=2', 'buildtype=debugoptimized'],
)

app_id = 'org.slicewatch.Slicewatch'
gnome = import('gnome')
cc = meson.get_compiler('c')

add_project_arguments(
  '-D_GNU_SOURCE',
  '-DCL_TARGET_OPENCL_VERSION=120',
  '-DGETTEXT_PACKAGE="slicewatch"',
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74',
  '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_74',
  cc.get_supported_arguments(
    '-Wno-unused-parameter', '-Wno-missing-field-initializers',
    '-Wshadow', '-Wformat=2', '-Wmissing-prototypes',
    '-Wstrict-prototypes', '-Wpointer-arith', '-Wundef', '-Wvla', '-Wwrite-strings',
  ),
  language: 'c',
)

configure_file(output: 'sw-config.h', configuration: {
  'SW_VERSION': '"@0@"'.format(meson.project_version()),
  'SW_APP_ID': '"@0@"'.format(app_id),
  'SW_BINDIR': '"@0@"'.format(get_option('prefix') / get_option('bindir')),
  'SW_LOCALEDIR': '"@0@"'.format(get_option('prefix') / get_option('localedir')),
})
root_include = include_directories('.')

gio_dep = dependency('gio-2.0', version: '>= 2.74')
opencl_dep = dependency('OpenCL')
gui_deps = [
  dependency('gtk4', version: '>= 4.8', required: get_option('gui')),
  dependency('libadwaita-1', version: '>= 1.2', required: get_option('gui')),
  dependency('gtksourceview-5', required: get_option('gui')),
]
have_gui = gui_deps[0].found() and gui_deps[1].found() and gui_deps[2].found()

subdir('kernels')
subdir('core')
subdir('data')
subdir('po')
if have_gui
  subdir('ui')
endif
subdir('app')
if get_option('tests')
  subdir('tests')
endif
