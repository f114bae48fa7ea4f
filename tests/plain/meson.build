tests += ['range', 'cliffs', 'differential']
