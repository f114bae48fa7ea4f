executable('bench-plain', 'bench-plain.c', dependencies: support_dep)
