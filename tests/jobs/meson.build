tests = []
tests += ['orbits', 'primes']
