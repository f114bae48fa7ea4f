core_sources += files(
  'sw-ledger.c',
  'sw-meter.c',
  'sw-post.c',
  'sw-process-linux.c',
  'sw-progress.c',
  'sw-query.c',
  'sw-recovery.c',
  'sw-run.c',
  'sw-runner.c',
  'sw-saver.c',
  'sw-supervisor.c',
)
