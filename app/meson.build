cli = executable('slicewatch-cli',
  'cli/main.c',
  'cli/sw-command-folders.c',
  'cli/sw-command-query.c',
  'cli/sw-command-run.c',
  'cli/sw-outputs.c',
  'cli/sw-print.c',
  'cli/sw-request.c',
  'cli/sw-shard.c',
  'cli/sw-terminal-linux.c',
  'cli/sw-watch.c',
  dependencies: core_dep,
  install: true,
)

if have_gui
  executable('slicewatch', 'slicewatch.c', dependencies: ui_dep, install: true)
endif
