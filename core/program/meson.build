core_sources += files(
  'sw-cache.c',
  'sw-diagnostics.c',
  'sw-includes.c',
  'sw-lexer.c',
  'sw-program.c',
  'sw-source.c',
)
