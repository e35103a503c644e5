find_package(CUDA REQUIRED)
set(CUDA_SEPARABLE_COMPILATION ON)
cuda_add_executable(with_find_cuda ../main.cpp ../weights.cu ../kernels.cu)
