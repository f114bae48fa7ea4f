executable('bench-plain', 'bench-plain.c', dependencies: support_dep)
executable('bench-slicing', 'bench-slicing.c', dependencies: support_dep)
executable('bench-store', 'bench-store.c', dependencies: support_dep)
configure_file(input: 'bench-export.py', output: 'bench-export', copy: true)
