// variants: warp thread+buffers
// Texture sampling in three dimensions under every mode, against the formulas
// of CUDA's programming guide; then formats, surfaces, references and errors.
#include <cuda_fp16.h>

#include "harness.h"

const int W = 5, H = 4, D = 3, points = 256;

__global__ void
sample_volume(cudaTextureObject_t object, const float3 *at, float2 *out)
{
	float3 p = at[threadIdx.x];

	out[threadIdx.x] = tex3D<float2>(object, p.x, p.y, p.z);
}

static double
texel(int x, int y, int z)
{
	return (x * 7 + y * 31 + z * 53) % 29;
}

// -1 for the border.
static int
addressed(int i, int size, cudaTextureAddressMode mode)
{
	int twice = (i % (2 * size) + 2 * size) % (2 * size);

	switch (mode) {
	case cudaAddressModeWrap:
		return twice % size;
	case cudaAddressModeMirror:
		return twice < size ? twice : 2 * size - 1 - twice;
	case cudaAddressModeClamp:
		return max(0, min(i, size - 1));
	default:
		return i >= 0 && i < size ? i : -1;
	}
}

static double
expected_sample(const cudaTextureDesc &how, float3 p)
{
	const int sizes[] = {W, H, D};
	const double at[] = {p.x, p.y, p.z};
	bool linear = how.filterMode == cudaFilterModeLinear;
	double sum = 0;

	for (int corner = 0; corner < 8; corner++) {
		double weight = 1;
		int i[3];

		for (int axis = 0; axis < 3; axis++) {
			cudaTextureAddressMode mode = how.addressMode[axis];
			double x = at[axis] * (how.normalizedCoords ? sizes[axis] : 1);
			int far = corner >> axis & 1;

			if (!how.normalizedCoords && mode != cudaAddressModeBorder)
				mode = cudaAddressModeClamp;
			x = linear ? floor((x - 0.5) * 256 + 0.5) / 256 : floor(x);
			i[axis] = addressed((int)floor(x) + far, sizes[axis], mode);
			weight *= far ? x - floor(x) : 1 - (x - floor(x));
		}
		sum += weight *
		    ((i[0] | i[1] | i[2]) < 0 ? how.borderColor[0]
					      : texel(i[0], i[1], i[2]));
	}
	return sum;
}

static cudaResourceDesc
resource_of(cudaArray_t array)
{
	cudaResourceDesc resource = {};

	resource.resType = cudaResourceTypeArray;
	resource.res.array.array = array;
	return resource;
}

static void
test_modes()
{
	cudaChannelFormatDesc format = cudaCreateChannelDesc<float2>();
	cudaMemcpy3DParms copy = {};
	float2 texels[D * H * W];
	Buffer<float3> at(points);
	Buffer<float2> out(points);

	for (int i = 0; i < D * H * W; i++) {
		float value = texel(i % W, i / W % H, i / W / H);

		texels[i] = make_float2(value, -value);
	}
	copy.extent = make_cudaExtent(W, H, D);
	MUST(cudaMalloc3DArray(&copy.dstArray, &format, copy.extent));
	copy.srcPtr = make_cudaPitchedPtr(texels, W * sizeof *texels, W, H);
	copy.kind = cudaMemcpyHostToDevice;
	MUST(cudaMemcpy3D(&copy));
	for (float3 &p : at)
		for (float *x : {&p.x, &p.y, &p.z})
			*x = (int)random_between(-3000, 6000) / 1024.0f;

	cudaResourceDesc resource = resource_of(copy.dstArray);
	for (int variant = 0; variant < 16; variant++) {
		cudaTextureDesc how = {};
		cudaTextureObject_t object;

		for (int axis = 0; axis < 3; axis++)
			how.addressMode[axis] =
			    (cudaTextureAddressMode)((variant + axis) % 4);
		how.filterMode = (cudaTextureFilterMode)(variant / 4 % 2);
		how.normalizedCoords = variant / 8;
		how.borderColor[0] = 100;
		how.borderColor[1] = -100;
		MUST(cudaCreateTextureObject(&object, &resource, &how, NULL));
		sample_volume<<<1, points>>>(object, at.send(), out.device);
		out.receive();
		for (int i = 0; i < points; i++)
			EXPECT(fabs(out[i].x - expected_sample(how, at[i])) < 1e-4 &&
				out[i].y == -out[i].x,
			    "variant %d at %g %g %g: %g", variant, at[i].x,
			    at[i].y, at[i].z, out[i].x);
		MUST(cudaDestroyTextureObject(object));
	}
	MUST(cudaFreeArray(copy.dstArray));
}

static texture<char2, 2, cudaReadModeNormalizedFloat> fractions;
static texture<int> unbound;
surface<void, 2> canvas;

__global__ void
paint(cudaSurfaceObject_t object)
{
	int x = threadIdx.x, y = threadIdx.y;

	surf2Dwrite(make_char2(127 * x, -128 * y), canvas, 2 * x, y);
	surf2Dwrite(make_char2(1, 1), object, 4, y, cudaBoundaryModeZero);
}

__global__ void
read_formats(cudaTextureObject_t halves, cudaTextureObject_t shorts, float *out)
{
	*out++ = tex2D(fractions, 1.25f, 0.5f).x;
	*out++ = tex2D(fractions, 0.5f, 1.5f).y;
	*out++ = tex1Dfetch<float>(halves, 1);
	*out++ = tex1Dfetch<float>(halves, 2);
	*out++ = tex2D<short>(shorts, 0, 1);
	*out++ = tex2Dgather<int4>(shorts, 1, 1).z;
	*out++ = tex1Dfetch(unbound, 0);
}

static void
test_formats()
{
	cudaChannelFormatDesc format = cudaCreateChannelDesc<char2>();
	cudaResourceDesc resource = {};
	cudaTextureDesc how = {};
	cudaTextureObject_t halves, shorts;
	cudaSurfaceObject_t object;
	cudaArray_t array;
	Buffer<short> memory(32);
	Buffer<float> out(7);

	memory[1] = __half_as_short(half(-1.5f));
	memory[2] = 99;
	memory[16] = -7;
	resource.resType = cudaResourceTypeLinear;
	resource.res.linear = {memory.send(), cudaCreateChannelDescHalf(), 4};
	MUST(cudaCreateTextureObject(&halves, &resource, &how, NULL));
	resource.resType = cudaResourceTypePitch2D;
	resource.res.pitch2D = {memory.device, cudaCreateChannelDesc<short>(), 2, 2, 32};
	MUST(cudaCreateTextureObject(&shorts, &resource, &how, NULL));

	MUST(cudaMallocArray(&array, &format, 2, 2, cudaArraySurfaceLoadStore));
	resource = resource_of(array);
	MUST(cudaCreateSurfaceObject(&object, &resource));
	MUST(cudaBindSurfaceToArray(canvas, array));
	paint<<<1, dim3(2, 2)>>>(object);
	MUST(cudaBindTextureToArray(fractions, array));

	// A reference's settings count as they are at the launch.
	for (float blend : {1.0f, 0.75f}) {
		const float expected[] = {blend, -1, -1.5f, 0, -7, (float)memory[1], 0};

		read_formats<<<1, 1>>>(halves, shorts, out.device);
		out.receive();
		for (int i = 0; i < 7; i++)
			EXPECT(out[i] == expected[i], "format %d: %g", i, out[i]);
		fractions.filterMode = cudaFilterModeLinear;
	}
	MUST(cudaUnbindTexture(fractions));
	MUST(cudaDestroySurfaceObject(object));
	MUST(cudaFreeArray(array));
}

__global__ void
read_faces(cudaTextureObject_t cube, const float3 *at, int *out)
{
	float3 p = at[threadIdx.x];

	out[threadIdx.x] = threadIdx.x < 6
	    ? texCubemap<int>(cube, p.x, p.y, p.z)
	    : tex2DLayered<int>(cube, p.x, p.y, (int)p.z);
}

// Each direction meets its face in the second column of the first row.
static void
test_faces()
{
	cudaChannelFormatDesc format = cudaCreateChannelDesc<int>();
	cudaMemcpy3DParms copy = {};
	cudaTextureDesc how = {};
	cudaTextureObject_t cube;
	Buffer<float3> at(8);
	Buffer<int> out(8);
	int texels[24];

	for (int i = 0; i < 24; i++)
		texels[i] = i;
	copy.extent = make_cudaExtent(2, 2, 6);
	MUST(cudaMalloc3DArray(&copy.dstArray, &format, copy.extent, cudaArrayCubemap));
	copy.srcPtr = make_cudaPitchedPtr(texels, 8, 2, 2);
	copy.kind = cudaMemcpyHostToDevice;
	MUST(cudaMemcpy3D(&copy));
	cudaResourceDesc resource = resource_of(copy.dstArray);
	MUST(cudaCreateTextureObject(&cube, &resource, &how, NULL));
	at.assign({{2, 1, -1}, {-2, 1, 1}, {1, 2, -1}, {1, -2, 1}, {1, 1, 2},
	    {-1, 1, -2}, {0.75f, 0.25f, 3}, {0.75f, 0.25f, 9}});
	read_faces<<<1, 8>>>(cube, at.send(), out.device);
	out.receive();
	for (int i = 0; i < 8; i++)
		EXPECT(out[i] == 4 * (i == 6 ? 3 : min(i, 5)) + 1, "face %d", i);
}

#define FAILS(call, error) \
	EXPECT((call) == error && cudaGetLastError() == error, "%s", #call)

static void
test_copies_and_errors()
{
	cudaChannelFormatDesc format = cudaCreateChannelDesc<int>();
	cudaChannelFormatDesc three = cudaCreateChannelDesc<float3>();
	const int in[] = {1, 2, 3, 4, 5, 6};
	int out[2];
	cudaTextureDesc how = {};
	cudaTextureObject_t object;
	cudaArray_t a, b;

	FAILS(cudaMallocArray(&a, &three, 2, 2), cudaErrorInvalidChannelDescriptor);
	FAILS(cudaMallocArray(&a, &format, 0, 2), cudaErrorInvalidValue);
	MUST(cudaMallocArray(&a, &format, 3, 2));
	MUST(cudaMallocArray(&b, &format, 1, 2));
	MUST(cudaMemcpyToArray(a, 0, 0, in, sizeof in, cudaMemcpyHostToDevice));
	MUST(cudaMemcpy2DArrayToArray(b, 0, 0, a, 8, 0, 4, 2));
	MUST(cudaMemcpy2DFromArray(out, 4, b, 0, 0, 4, 2, cudaMemcpyDeviceToHost));
	EXPECT(out[0] == 3 && out[1] == 6, "copied %d %d", out[0], out[1]);
	FAILS(cudaMemcpyToArray(a, 4, 0, in, sizeof in, cudaMemcpyHostToDevice),
	    cudaErrorInvalidValue);
	FAILS(cudaMemcpy2DToArray(a, 4, 0, in, 12, 12, 1, cudaMemcpyHostToDevice),
	    cudaErrorInvalidValue);

	cudaResourceDesc resource = resource_of(a);
	how.readMode = cudaReadModeNormalizedFloat;
	FAILS(cudaCreateTextureObject(&object, &resource, &how, NULL),
	    cudaErrorInvalidNormSetting);
	how.readMode = cudaReadModeElementType;
	how.filterMode = cudaFilterModeLinear;
	FAILS(cudaCreateTextureObject(&object, &resource, &how, NULL),
	    cudaErrorInvalidFilterSetting);
	MUST(cudaFreeArray(b));
	FAILS(cudaFreeArray(b), cudaErrorInvalidResourceHandle);
	MUST(cudaBindTextureToArray(unbound, a));
	MUST(cudaDeviceReset());
	FAILS(cudaFreeArray(a), cudaErrorInvalidResourceHandle);
}

int
main()
{
	test_copies_and_errors();
	test_modes();
	test_formats();
	test_faces();
	return failures != 0;
}
