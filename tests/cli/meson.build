tests = ['manual', 'run', 'shards', 'terminal']
