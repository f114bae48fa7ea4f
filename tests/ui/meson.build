tests = []
if not have_gui
  subdir_done()
endif

ui_support_deps = [support_dep, ui_dep, dependency('gtk4-x11')]
ui_support_dep = declare_dependency(
  link_with: static_library('ui-support', 'sw-test-history.c', 'sw-test-ui.c',
    dependencies: ui_support_deps,
  ),
  dependencies: ui_support_deps,
  include_directories: '.',
)

foreach name : ['charts', 'desktop', 'jobs', 'running', 'setup', 'viewing']
  program = executable('test-ui-' + name, 'test-@0@.c'.format(name), dependencies: ui_support_dep)
  test(name, program, suite: 'ui', env: test_env, protocol: 'tap', timeout: 900)
endforeach
