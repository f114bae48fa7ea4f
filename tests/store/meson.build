tests = ['table']
