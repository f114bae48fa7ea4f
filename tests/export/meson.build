tests = ['digits']
