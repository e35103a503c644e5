project('weights', 'cpp', 'cuda')
cuda = dependency('cuda', version: '>=11', modules: ['cublas'])
executable('with_meson', 'main.cpp', 'kernels.cu', 'weights.cu', dependencies: cuda,
  cuda_args: ['-rdc=true'])
