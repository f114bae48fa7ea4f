tests = ['slicer']
