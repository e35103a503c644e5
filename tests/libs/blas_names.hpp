// BLAS(gemm) is cublasSgemm or cublasDgemm, as T is float or double.
#ifndef TESTS_LIBS_BLAS_NAMES_HPP
#define TESTS_LIBS_BLAS_NAMES_HPP

#define BLAS(name) pick<T>(cublasS##name, cublasD##name)
#define OK(...) EXPECT((__VA_ARGS__) == CUBLAS_STATUS_SUCCESS)

template <class T, class Single, class Double>
static auto
pick(Single for_float, Double for_double)
{
	if constexpr (sizeof(T) == sizeof(float))
		return for_float;
	else
		return for_double;
}

#endif
