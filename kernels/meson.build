kernel_resources = gnome.compile_resources('sw-kernels', 'kernels.gresource.xml',
  c_name: 'sw_kernels',
  extra_args: ['--manual-register'],
)
