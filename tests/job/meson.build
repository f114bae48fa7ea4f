tests = ['file', 'macros', 'manual', 'plan']
