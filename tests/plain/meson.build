tests += ['range', 'cliffs', 'differential', 'jobs']
