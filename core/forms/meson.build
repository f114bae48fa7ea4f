core_sources += files(
  'sw-plain-bands.c',
  'sw-plain-flag.c',
  'sw-plain-form.c',
  'sw-plain-rounds.c',
  'sw-plain-run.c',
  'sw-plain-sentinel.c',
  'sw-plain-snapshot.c',
  'sw-plain-stage.c',
)
core_sources += files('sw-item-form.c')
core_sources += files('sw-step-backlog.c', 'sw-step-form.c', 'sw-step-settings.c', 'sw-step-sink.c')
