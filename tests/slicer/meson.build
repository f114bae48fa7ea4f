tests = ['sizer', 'timing']
