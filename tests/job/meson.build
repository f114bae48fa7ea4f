tests = ['file', 'manual', 'plan']
