tests = []
tests += ['tournament']
tests += ['orbits', 'primes']
