tests = ['graph', 'throttle']

step_test_lib = static_library('step-test', 'sw-step-test.c', '../recovery/sw-drill.c',
  dependencies: support_dep,
)

foreach name : ['form', 'paths', 'resume']
  program = executable('test-step-' + name, 'test-@0@.c'.format(name),
    dependencies: support_dep,
    link_with: step_test_lib,
  )
  test(name, program, suite: 'step', env: test_env, protocol: 'tap', timeout: 900, depends: cli)
endforeach
