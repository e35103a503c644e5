/*
 * What host code needs where gcc compiles it, and clang would have had built in.
 * src/driver/dialect/host_text.c writes the calls, and src/driver/assembly.c the
 * tables.
 */
#ifndef HEDDLE_HOST_SIDE_H
#define HEDDLE_HOST_SIDE_H

/* A __host__ __device__ function that the host never calls may name it. */
__attribute__((__error__("only the device has it"))) void __syncthreads();

/* Stands for the stub that names it. */
extern "C" void __heddle_own_kernel();

namespace __heddle {

/* A kernel's argument; a reference is passed as a pointer. */
template <class T> struct argument {
	const volatile void *where;

	explicit argument(T &value) : where(__builtin_addressof(value)) {}
	void *address() const
	{
		return (void *)where;
	}
};

template <class T> struct argument<T &> {
	T *pointer;

	explicit argument(T &value) : pointer(__builtin_addressof(value)) {}
	void *address() const
	{
		return (void *)&pointer;
	}
};

template <class T> struct argument<T &&> : argument<T &> {
	using argument<T &>::argument;
};

template <class... Address>
static inline void
launch(void (*stub)(), Address... addresses)
{
	void *arguments[] = {addresses..., nullptr};
	dim3 grid, block;
	size_t shared;
	cudaStream_t stream;

	if (__cudaPopCallConfiguration(&grid, &block, &shared, &stream) ==
	    cudaSuccess)
		::cudaLaunchKernel((const void *)stub, grid, block, arguments,
		    shared, stream);
}

template <class T>
inline T &
managed(T &variable)
{
	return *(T *)__heddleManagedAddress((void *)__builtin_addressof(variable));
}

struct module_table {
	void *wrapper;
	/* Under -dc, the device link's way to register. */
	void (*join)(void (*name_symbols)(void **));
};

struct table_entry {
	enum : long { end, kernel, variable } kind;
	char *address;
	char *name;
};

#pragma GCC visibility push(hidden)
extern "C" const module_table __heddle_module;
extern "C" const table_entry __heddle_entries[];
#pragma GCC visibility pop

static inline void
name_symbols(void **handle)
{
	for (const table_entry *e = __heddle_entries; e->kind; e++)
		if (e->kind == table_entry::kernel)
			__cudaRegisterFunction(handle, e->address, e->name,
			    e->name, -1, 0, 0, 0, 0, 0);
		else
			__cudaRegisterVar(handle, e->address, e->name, e->name,
			    0, 0, 0, 0);
}

static inline void
enrol()
{
	static void **handle;

	if (__heddle_module.join)
		return __heddle_module.join(name_symbols);
	handle = __cudaRegisterFatBinary(__heddle_module.wrapper);
	name_symbols(handle);
	__cudaRegisterFatBinaryEnd(handle);
	atexit([] { __cudaUnregisterFatBinary(handle); });
}

} // namespace __heddle

#endif
