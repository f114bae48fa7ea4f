fuzz_sources = files('sw-fuzz.c', 'sw-fuzz-folder.c')

test('corpus', executable('test-fuzz-corpus', 'test-corpus.c', fuzz_sources, dependencies: support_dep),
  suite: 'fuzz',
  env: test_env,
  protocol: 'tap',
  timeout: 900,
)

# Built only by ./run in this folder, which sets up Clang and the sanitizers.
if get_option('c_args').contains('-fsanitize=fuzzer-no-link')
  executable('fuzz-readers', 'fuzz-readers.c', fuzz_sources,
    dependencies: core_dep,
    link_args: '-fsanitize=fuzzer',
  )
endif
