// OpenGL interop: kernels see what OpenGL wrote, and OpenGL what they wrote.
#define GL_GLEXT_PROTOTYPES
#include <GL/glut.h>
#include <cuda_gl_interop.h>
#include <vector>

static int failures;

#define EXPECT(condition) \
	((condition) ? 0 : (printf("line %d: %s\n", __LINE__, #condition), failures++))
#define OK(call) EXPECT((call) == cudaSuccess)

typedef std::vector<unsigned char> Bytes;

__global__ void
add_one(unsigned char *bytes)
{
	bytes[threadIdx.x]++;
}

__global__ void
paint(cudaSurfaceObject_t surface)
{
	surf2Dwrite(make_uchar4(threadIdx.x, threadIdx.y, 7, 255), surface,
	    threadIdx.x * 4, threadIdx.y);
}

static Bytes
counting(size_t size, int first)
{
	Bytes bytes(size);

	for (size_t i = 0; i < size; i++)
		bytes[i] = (first + i) % 61; // as floats, none of these is a NaN
	return bytes;
}

static int
setting(GLenum name)
{
	int value;

	glGetIntegerv(name, &value);
	return value;
}

static void
bump(cudaGraphicsResource_t resource, size_t expected_size)
{
	unsigned char *pointer;
	cudaStream_t stream;
	size_t size;

	OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
	OK(cudaGraphicsMapResources(1, &resource, stream));
	OK(cudaGraphicsResourceGetMappedPointer((void **)&pointer, &size, resource));
	EXPECT(size == expected_size);
	add_one<<<1, size, 0, stream>>>(pointer);
	OK(cudaGraphicsUnmapResources(1, &resource, stream));
	OK(cudaStreamDestroy(stream));
}

static bool
buffer_holds(const Bytes &wanted)
{
	Bytes got(wanted.size());

	glGetBufferSubData(GL_ARRAY_BUFFER, 0, got.size(), got.data());
	return got == wanted;
}

static void
buffers()
{
	cudaGraphicsResource_t resource;
	cudaArray_t array;
	void *pointer;
	GLuint buffer;

	glGenBuffers(1, &buffer);
	EXPECT(cudaGraphicsGLRegisterBuffer(&resource, 99, 0) == cudaErrorInvalidValue);
	glBindBuffer(GL_ARRAY_BUFFER, buffer);
	glBufferData(GL_ARRAY_BUFFER, 20, counting(20, 0).data(), GL_DYNAMIC_DRAW);
	EXPECT(cudaGraphicsGLRegisterBuffer(&resource, buffer, 3) == cudaErrorInvalidValue);
	OK(cudaGraphicsGLRegisterBuffer(&resource, buffer, 0));
	EXPECT(cudaGraphicsUnmapResources(1, &resource) == cudaErrorNotMapped);
	bump(resource, 20);
	EXPECT(buffer_holds(counting(20, 1)));

	glBufferStorage(GL_ARRAY_BUFFER, 30, counting(30, 5).data(), 0);
	bump(resource, 30);
	EXPECT(buffer_holds(counting(30, 6)));
	OK(cudaGraphicsResourceSetMapFlags(resource, cudaGraphicsMapFlagsReadOnly));
	bump(resource, 30);
	EXPECT(buffer_holds(counting(30, 6)));

	OK(cudaGraphicsMapResources(1, &resource));
	EXPECT(cudaGraphicsMapResources(1, &resource) == cudaErrorAlreadyMapped);
	EXPECT(cudaGraphicsSubResourceGetMappedArray(&array, resource, 0, 0) ==
	    cudaErrorNotMappedAsArray);
	OK(cudaGraphicsUnregisterResource(resource));
	EXPECT(cudaGraphicsMapResources(1, &resource) == cudaErrorInvalidResourceHandle);

	OK(cudaGLRegisterBufferObject(buffer));
	OK(cudaGLMapBufferObject(&pointer, buffer));
	add_one<<<1, 30>>>((unsigned char *)pointer);
	OK(cudaGLUnmapBufferObject(buffer));
	EXPECT(buffer_holds(counting(30, 7)));
	OK(cudaDeviceReset());
	EXPECT(cudaGLUnregisterBufferObject(buffer) == cudaErrorInvalidResourceHandle);
	EXPECT(setting(GL_COPY_READ_BUFFER) == 0 && setting(GL_COPY_WRITE_BUFFER) == 0);
}

// Level 1 is 3 by 2, and by 2 again where there is a third dimension.
static void
check_texture(GLenum target, GLenum internal, GLenum format, GLenum type, size_t texel,
    cudaChannelFormatKind kind)
{
	bool deep = target == GL_TEXTURE_3D, layered = target == GL_TEXTURE_2D_ARRAY;
	bool cube = target == GL_TEXTURE_CUBE_MAP;
	size_t height = cube ? 3 : 2, plane = 3 * height * texel;
	size_t whole = plane * (deep || layered ? 2 : 1), skipped = layered ? plane : 0;
	GLenum face = cube ? GL_TEXTURE_CUBE_MAP_NEGATIVE_X : target;
	Bytes first = counting(whole, 0), got(whole - skipped);
	cudaGraphicsResource_t resource;
	cudaChannelFormatDesc description;
	cudaArray_t array;
	GLuint name;

	glGenTextures(1, &name);
	glBindTexture(target, name);
	glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
	if (deep || layered) {
		glTexStorage3D(target, 2, internal, 6, 4, deep ? 4 : 2);
		glTexSubImage3D(face, 1, 0, 0, 0, 3, 2, 2, format, type, first.data());
	} else {
		glTexStorage2D(target, 2, internal, 6, 2 * height);
		glTexSubImage2D(face, 1, 0, 0, 3, height, format, type, first.data());
	}
	glBindTexture(target, 0);
	glPixelStorei(GL_UNPACK_ALIGNMENT, 8);
	glPixelStorei(GL_PACK_ALIGNMENT, 8);

	OK(cudaGraphicsGLRegisterImage(&resource, name, target, 0));
	OK(cudaGraphicsMapResources(1, &resource));
	EXPECT(cudaGraphicsSubResourceGetMappedArray(&array, resource, 6, 1) ==
	    cudaErrorInvalidValue);
	EXPECT(cudaGraphicsSubResourceGetMappedArray(&array, resource, 0, 2) ==
	    cudaErrorInvalidValue);
	OK(cudaGraphicsSubResourceGetMappedArray(&array, resource, cube || layered, 1));
	OK(cudaGetChannelDesc(&description, array));
	EXPECT(description.f == kind);

	cudaMemcpy3DParms copy = {};
	copy.extent = make_cudaExtent(3, height, deep ? 2 : 1);
	copy.kind = cudaMemcpyDefault;
	copy.srcArray = array;
	copy.dstPtr = make_cudaPitchedPtr(got.data(), 3 * texel, 3, height);
	OK(cudaMemcpy3D(&copy));
	EXPECT(got == counting(got.size(), skipped));
	for (size_t i = 0; i < got.size(); i++)
		first[skipped + i] = ++got[i];
	std::swap(copy.srcArray, copy.dstArray);
	std::swap(copy.srcPtr, copy.dstPtr);
	OK(cudaMemcpy3D(&copy));
	OK(cudaGraphicsUnmapResources(1, &resource));
	OK(cudaGraphicsUnregisterResource(resource));
	EXPECT(setting(GL_UNPACK_ALIGNMENT) == 8 && setting(GL_TEXTURE_BINDING_2D) == 0);

	got.resize(whole);
	glBindTexture(target, name);
	glPixelStorei(GL_PACK_ALIGNMENT, 1);
	glGetTexImage(face, 1, format, type, got.data());
	glDeleteTextures(1, &name);
	EXPECT(got == first);
}

static void
renderbuffer()
{
	cudaResourceDesc description = {cudaResourceTypeArray};
	cudaGraphicsResource_t resource;
	cudaSurfaceObject_t surface;
	GLuint name, frame;
	uchar4 pixels[4][8];

	glGenRenderbuffers(1, &name);
	glBindRenderbuffer(GL_RENDERBUFFER, name);
	glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, 8, 4);
	glGenFramebuffers(1, &frame);
	glBindFramebuffer(GL_FRAMEBUFFER, frame);
	glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, name);
	OK(cudaGraphicsGLRegisterImage(&resource, name, GL_RENDERBUFFER,
	    cudaGraphicsRegisterFlagsSurfaceLoadStore));

	// Programs ask for the array once, and use it in every later frame.
	for (int red = 0; red <= 1; red++) {
		glClearColor(red, 0, 0, 1);
		glClear(GL_COLOR_BUFFER_BIT);
		OK(cudaGraphicsMapResources(1, &resource));
		if (!red) {
			OK(cudaGraphicsSubResourceGetMappedArray(
			    &description.res.array.array, resource, 0, 0));
			OK(cudaCreateSurfaceObject(&surface, &description));
		}
		paint<<<1, dim3(7, 4)>>>(surface);
		OK(cudaGraphicsUnmapResources(1, &resource));
		glReadPixels(0, 0, 8, 4, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
		EXPECT(pixels[3][5].x == 5 && pixels[3][5].y == 3 && pixels[3][5].z == 7);
		EXPECT(pixels[3][7].x == 255 * red);
	}
}

int
main(int argc, char **argv)
{
	const cudaChannelFormatKind real = cudaChannelFormatKindFloat,
				    whole = cudaChannelFormatKindSigned,
				    natural = cudaChannelFormatKindUnsigned;
	cudaGraphicsResource_t resource;
	GLuint three;

	EXPECT(cudaGraphicsGLRegisterBuffer(&resource, 1, 0) ==
	    cudaErrorInvalidGraphicsContext);
	glutInit(&argc, argv);
	glutCreateWindow("interop");
	buffers();
	check_texture(GL_TEXTURE_2D, GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, 4, natural);
	check_texture(GL_TEXTURE_2D, GL_LUMINANCE8, GL_LUMINANCE, GL_UNSIGNED_BYTE, 1, natural);
	check_texture(GL_TEXTURE_2D, GL_RG16F, GL_RG, GL_HALF_FLOAT, 4, real);
	check_texture(GL_TEXTURE_3D, GL_R32F, GL_RED, GL_FLOAT, 4, real);
	check_texture(GL_TEXTURE_2D_ARRAY, GL_R16I, GL_RED_INTEGER, GL_SHORT, 2, whole);
	check_texture(GL_TEXTURE_CUBE_MAP, GL_RGBA32UI, GL_RGBA_INTEGER, GL_UNSIGNED_INT, 16,
	    natural);
	renderbuffer();

	glGenTextures(1, &three);
	glBindTexture(GL_TEXTURE_2D, three);
	glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGB8, 4, 4);
	for (GLenum target : {GL_TEXTURE_2D, GL_TEXTURE_3D})
		EXPECT(cudaGraphicsGLRegisterImage(&resource, three, target, 0) ==
		    cudaErrorInvalidValue);
	EXPECT(glGetError() == GL_NO_ERROR);
	return failures != 0;
}
