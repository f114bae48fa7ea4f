tests = ['intervals', 'schema', 'size', 'stripes']
