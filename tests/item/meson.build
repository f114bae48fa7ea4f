tests = ['form', 'slicer']
