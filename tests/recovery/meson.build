drill_lib = static_library('drill', 'sw-drill.c', dependencies: support_dep)

foreach name : ['disk', 'limit', 'manual', 'resets', 'signals']
  program = executable('test-recovery-' + name, 'test-@0@.c'.format(name),
    dependencies: support_dep,
    link_with: drill_lib,
  )
  test(name, program,
    suite: name == 'disk' ? ['recovery', 'threads'] : 'recovery',
    env: test_env,
    protocol: 'tap',
    timeout: 900,
    depends: cli,
  )
endforeach
