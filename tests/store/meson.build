tests = ['damage', 'folder', 'format', 'shares', 'table']
