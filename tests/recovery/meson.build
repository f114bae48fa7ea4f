trial_lib = static_library('trial', 'sw-trial.c', dependencies: support_dep)

foreach name : ['disk', 'limit', 'resets', 'signals']
  program = executable('test-recovery-' + name, 'test-@0@.c'.format(name),
    dependencies: support_dep,
    link_with: trial_lib,
  )
  test(name, program, suite: 'recovery', env: test_env, protocol: 'tap', timeout: 900, depends: cli)
endforeach
