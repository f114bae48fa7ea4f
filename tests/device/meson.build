tests += ['emulator', 'list']

# These two stand in for the OpenCL loader, to present devices of any make.
fake_nvml = shared_library('nvidia-ml', 'fake-nvml.c', soversion: '1')
foreach name : ['discover', 'limits']
  program = executable('test-device-' + name, 'test-@0@.c'.format(name), 'sw-fake-opencl.c',
    dependencies: support_dep,
    c_args: '-DFAKE_NVML="@0@"'.format(fake_nvml.full_path()),
    link_depends: fake_nvml,
  )
  test(name, program, suite: 'device', env: test_env, protocol: 'tap')
endforeach
