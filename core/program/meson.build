core_sources += files(
  'sw-cache.c',
  'sw-diagnostics.c',
  'sw-includes.c',
  'sw-inspect.c',
  'sw-lexer.c',
  'sw-path.c',
  'sw-probe.c',
  'sw-program.c',
  'sw-row.c',
  'sw-signature.c',
  'sw-source.c',
  'sw-structs.c',
)
