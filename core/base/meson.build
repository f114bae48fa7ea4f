core_sources += files('sw-cl.c', 'sw-embedded.c', 'sw-error.c', 'sw-intervals.c', 'sw-schema.c',
                      'sw-size.c', 'sw-stripes.c', 'sw-type.c')
