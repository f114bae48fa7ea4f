tests += ['desktop-files', 'packages']
