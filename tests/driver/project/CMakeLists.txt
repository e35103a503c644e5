# Written as for NVIDIA's toolkit.
cmake_minimum_required(VERSION 3.18)
project(weights LANGUAGES CXX CUDA)

find_package(CUDAToolkit REQUIRED)
add_library(weights STATIC weights.cu kernels.cu)
set_target_properties(weights PROPERTIES
  CUDA_SEPARABLE_COMPILATION ON CUDA_ARCHITECTURES "60;75")
target_compile_features(weights PRIVATE cuda_std_14)
add_executable(with_language main.cpp)
target_link_libraries(with_language weights CUDA::cudart_static)

add_subdirectory(old_style)
