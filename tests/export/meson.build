tests = ['csv', 'digits', 'npy', 'output', 'trace']
