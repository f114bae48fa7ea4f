test_env = environment({
  'G_DEBUG': 'fatal-warnings',
  'G_TEST_SRCDIR': meson.current_source_dir(),
  'G_TEST_BUILDDIR': meson.current_build_dir(),
  'SLICEWATCH_CLI': meson.project_build_root() / 'app' / 'slicewatch-cli',
  # Compiling kernels is most of the tests' time, so the compiler's cache outlives each test.
  'POCL_CACHE_DIR': meson.project_build_root() / 'pocl-cache',
})

subdir('watchdog')
subdir('support')
executable('with-watchdog', 'watchdog/with-watchdog.c', dependencies: support_dep)

# A folder lists its programs in `tests`: test-NAME.c is built, and run as FOLDER/NAME.
foreach folder : ['base', 'device', 'input', 'program', 'store', 'export', 'job', 'slicer', 'item',
                  'plain', 'step', 'jobs', 'run', 'recovery', 'cli', 'api', 'ui', 'project', 'fuzz']
  tests = []
  subdir(folder)
  foreach name : tests
    program = executable('test-@0@-@1@'.format(folder, name), folder / 'test-@0@.c'.format(name),
      dependencies: support_dep,
    )
    test(name, program, suite: folder, env: test_env, protocol: 'tap', timeout: 900)
  endforeach
endforeach

subdir('bench')
