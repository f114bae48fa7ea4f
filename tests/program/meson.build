tests = ['source', 'signature']
