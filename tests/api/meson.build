# The library's own code, linked in so that these programs can be copied to another machine.
api_objects_dep = declare_dependency(
  link_with: static_library('api-objects', objects: api_lib.extract_all_objects(recursive: false)),
  dependencies: support_dep,
  include_directories: api_include,
)

foreach name : ['kernel', 'items', 'watchdog']
  program = executable('test-api-' + name, 'test-@0@.c'.format(name), dependencies: api_objects_dep)
  test(name, program, suite: 'api', env: test_env, protocol: 'tap', timeout: 900)
endforeach

test('library', executable('test-api-installed', 'test-installed.c', dependencies: support_dep),
  args: [get_option('prefix') / get_option('libdir')],
  suite: ['api', 'install'],
  env: test_env,
  protocol: 'tap',
  timeout: 900,
)
