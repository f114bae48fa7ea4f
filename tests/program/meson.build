tests = ['cache', 'signature', 'source']
