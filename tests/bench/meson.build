executable('bench-plain', 'bench-plain.c', dependencies: support_dep)
executable('bench-slicing', 'bench-slicing.c', dependencies: support_dep)
