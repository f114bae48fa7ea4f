core_sources += files('sw-array.c', 'sw-grid.c', 'sw-npy.c', 'sw-number.c', 'sw-packer.c', 'sw-reader.c',
  'sw-sheet.c')
core_sources += files('sw-layout.c', 'sw-league.c', 'sw-league-check.c', 'sw-robinx.c', 'sw-spelling.c')
core_deps += cc.find_library('csv', has_headers: 'csv.h')
core_sources += files('sw-graph.c', 'sw-graph-file.c', 'sw-graph-list.c', 'sw-graph-reader.c',
  'sw-graph-trim.c')
