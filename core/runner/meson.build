core_sources += files(
  'sw-buffers.c',
  'sw-channel.c',
  'sw-inbox.c',
  'sw-lookout.c',
  'sw-outbox.c',
  'sw-worker.c',
)
