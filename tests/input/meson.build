tests = ['npy', 'number', 'tables']
