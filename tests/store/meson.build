tests = ['damage', 'folder', 'shares', 'table']
