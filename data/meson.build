datadir = get_option('datadir')

# The built-in jobs are compiled into the programs. These copies are to read and start from.
install_subdir('../kernels/jobs', install_dir: datadir / 'slicewatch')
install_subdir('../examples', install_dir: datadir / 'slicewatch')

install_man('man/slicewatch-cli.1')
install_data('slicewatch-cli.bash',
  install_dir: datadir / 'bash-completion/completions',
  rename: 'slicewatch-cli',
)

if have_gui
  install_man('man/slicewatch.1')
  foreach file : [['.desktop', 'desktop', 'applications'], ['.metainfo.xml', 'xml', 'metainfo']]
    import('i18n').merge_file(
      input: app_id + file[0],
      output: app_id + file[0],
      type: file[1],
      po_dir: '../po',
      install: true,
      install_dir: datadir / file[2],
    )
  endforeach
  install_data(app_id + '.mime.xml', install_dir: datadir / 'mime/packages', rename: app_id + '.xml')
  install_data('icons' / app_id + '.svg', install_dir: datadir / 'icons/hicolor/scalable/apps')
  install_data('icons' / app_id + '-symbolic.svg',
    install_dir: datadir / 'icons/hicolor/symbolic/apps',
  )
  meson.add_install_script('../build-aux/update-caches', datadir)
endif
