tests = ['league', 'npy', 'number', 'tables']
