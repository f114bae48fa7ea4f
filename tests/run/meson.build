tests = ['ledger', 'meter', 'recovery', 'run']
