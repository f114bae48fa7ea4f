tests += ['range', 'differential']
