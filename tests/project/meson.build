tests += ['desktop-files', 'packages']

test('install', executable('test-project-install', 'test-install.c', dependencies: support_dep),
  suite: 'install',
  env: test_env,
  protocol: 'tap',
  timeout: 1800,
  priority: 1,
)
