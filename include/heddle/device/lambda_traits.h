/*
 * nvcc's questions about a lambda's type.  Here any lambda can run in a kernel,
 * so one that the host can call counts as __host__ __device__.  So does one
 * that captures nothing, and a generic one, which cannot be tried without arguments.
 */
#ifndef HEDDLE_DEVICE_LAMBDA_TRAITS_H
#define HEDDLE_DEVICE_LAMBDA_TRAITS_H

namespace __heddle {

/* clang's text ends in "(lambda at FILE:1:2)]", and gcc's in "<lambda()>]". */
#ifdef __clang__
enum { lambda_parenthesis = 1 };
#else
enum { lambda_parenthesis = 2 };
#endif

template <class T>
__host__ __device__ constexpr char
from_end_of_name(int distance)
{
	return __PRETTY_FUNCTION__[sizeof __PRETTY_FUNCTION__ - 2 - distance];
}

template <class T> __host__ __device__ T &&any_value();

/* To a __host__ function, a call of a __device__ one does not compile. */
#define __HEDDLE_TRY_ON_HOST(qualifier) \
	template <class F, class R, class... A> \
	__host__ auto try_on_host(R (F::*)(A...) qualifier) \
	    ->decltype(void(any_value<F>()(any_value<A>()...)), char());
__HEDDLE_TRY_ON_HOST()
__HEDDLE_TRY_ON_HOST(const)
#undef __HEDDLE_TRY_ON_HOST
__host__ long try_on_host(...);

template <class F, class Call = decltype(&F::operator())>
__host__ __device__ Call call_of(int);
template <class F> __host__ __device__ int call_of(long);
__host__ char try_on_host(int);

template <class T,
    bool = __is_class(T) && from_end_of_name<T>(lambda_parenthesis) == ')'>
struct lambda_traits {
	static constexpr bool on_device_only = false, on_both = false;
};

template <class T> struct lambda_traits<T, true> {
	static constexpr bool on_both = sizeof(try_on_host(call_of<T>(0))) == 1;
	static constexpr bool on_device_only = !on_both;
};

} // namespace __heddle

#define __nv_is_extended_device_lambda_closure_type(...) \
	(::__heddle::lambda_traits<__VA_ARGS__>::on_device_only)
#define __nv_is_extended_host_device_lambda_closure_type(...) \
	(::__heddle::lambda_traits<__VA_ARGS__>::on_both)
/* The host always knows the result's type. */
#define __nv_is_extended_device_lambda_with_preserved_return_type \
	__nv_is_extended_device_lambda_closure_type

#endif
