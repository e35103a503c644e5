# Written as for NVIDIA's toolkit.
NVCCFLAGS = -arch=sm_60 -Xcompiler -fPIC
CPPFLAGS = -I$(CUDA_HOME)/include
CUDART = -L$(CUDA_HOME)/lib64 -lcudart
DEVICE = weights.o kernels.o

all: by_nvcc by_gxx from_archive from_shared

%.o: %.cu
	nvcc $(NVCCFLAGS) -dc $< -o $@

by_nvcc: main.o $(DEVICE)
	nvcc $(NVCCFLAGS) $^ -o $@

linked.o: $(DEVICE)
	nvcc $(NVCCFLAGS) -dlink $^ -o $@

by_gxx: main.o $(DEVICE) linked.o
	g++ $^ $(CUDART) -o $@

libweights.a: $(DEVICE)
	nvcc -lib $^ -o $@

from_archive: main.o libweights.a
	nvcc -L. -lweights main.o -o $@

libshared.so: $(DEVICE)
	nvcc $(NVCCFLAGS) --shared $^ -o $@

from_shared: main.o libshared.so
	nvcc main.o -L. -lshared -Xlinker -rpath,$(CURDIR) -o $@
