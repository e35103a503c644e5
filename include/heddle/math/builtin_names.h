/*
 * Libraries such as libcu++ call __builtin_sinf for sinf, as nvcc allows in
 * device code.  clang would call the C library, so these lead to our functions.
 */
#ifndef HEDDLE_MATH_BUILTIN_NAMES_H
#define HEDDLE_MATH_BUILTIN_NAMES_H

/* The caller may be a sinf in another namespace, and may put :: in front. */
namespace __heddle_math {

/* As in C, the name alone gives the precision, T. */
#define __HEDDLE_AS(name, parameters, ...) \
	template <class T = double> \
	__HEDDLE_BOTH auto name parameters->decltype(::name(__VA_ARGS__)) \
	{ \
		return ::name(__VA_ARGS__); \
	} \
	template <class T = float> \
	__HEDDLE_BOTH auto name##f parameters->decltype(::name(__VA_ARGS__)) \
	{ \
		return ::name(__VA_ARGS__); \
	}
#define __HEDDLE_T typename __heddle::identity<T>::type
#define __HEDDLE_ONE(name) __HEDDLE_AS(name, (__HEDDLE_T x), x)
#define __HEDDLE_WITH(name, Y) __HEDDLE_AS(name, (__HEDDLE_T x, Y y), x, y)
#define __HEDDLE_TWO(name) __HEDDLE_WITH(name, __HEDDLE_T)

__HEDDLE_ONE(acos) __HEDDLE_ONE(acosh) __HEDDLE_ONE(asin) __HEDDLE_ONE(asinh)
__HEDDLE_ONE(atan) __HEDDLE_ONE(atanh) __HEDDLE_ONE(cbrt) __HEDDLE_ONE(cos)
__HEDDLE_ONE(cosh) __HEDDLE_ONE(erf) __HEDDLE_ONE(erfc) __HEDDLE_ONE(exp)
__HEDDLE_ONE(exp10) __HEDDLE_ONE(exp2) __HEDDLE_ONE(expm1) __HEDDLE_ONE(ilogb)
__HEDDLE_ONE(lgamma) __HEDDLE_ONE(llrint) __HEDDLE_ONE(llround)
__HEDDLE_ONE(log) __HEDDLE_ONE(log10) __HEDDLE_ONE(log1p) __HEDDLE_ONE(log2)
__HEDDLE_ONE(logb) __HEDDLE_ONE(lrint) __HEDDLE_ONE(lround) __HEDDLE_ONE(sin)
__HEDDLE_ONE(sinh) __HEDDLE_ONE(tan) __HEDDLE_ONE(tanh) __HEDDLE_ONE(tgamma)
__HEDDLE_TWO(atan2) __HEDDLE_TWO(fdim) __HEDDLE_TWO(fmod) __HEDDLE_TWO(hypot)
__HEDDLE_TWO(nextafter) __HEDDLE_TWO(pow) __HEDDLE_TWO(remainder)
__HEDDLE_WITH(frexp, int *) __HEDDLE_WITH(modf, __HEDDLE_T *)
__HEDDLE_WITH(ldexp, int) __HEDDLE_WITH(scalbn, int) __HEDDLE_WITH(scalbln, long)
__HEDDLE_AS(remquo, (__HEDDLE_T x, __HEDDLE_T y, int *bits), x, y, bits)

#undef __HEDDLE_TWO
#undef __HEDDLE_WITH
#undef __HEDDLE_ONE
#undef __HEDDLE_T
#undef __HEDDLE_AS

} // namespace __heddle_math

#define __builtin_acos(...) __heddle_math::acos(__VA_ARGS__)
#define __builtin_acosf(...) __heddle_math::acosf(__VA_ARGS__)
#define __builtin_acosh(...) __heddle_math::acosh(__VA_ARGS__)
#define __builtin_acoshf(...) __heddle_math::acoshf(__VA_ARGS__)
#define __builtin_asin(...) __heddle_math::asin(__VA_ARGS__)
#define __builtin_asinf(...) __heddle_math::asinf(__VA_ARGS__)
#define __builtin_asinh(...) __heddle_math::asinh(__VA_ARGS__)
#define __builtin_asinhf(...) __heddle_math::asinhf(__VA_ARGS__)
#define __builtin_atan(...) __heddle_math::atan(__VA_ARGS__)
#define __builtin_atanf(...) __heddle_math::atanf(__VA_ARGS__)
#define __builtin_atan2(...) __heddle_math::atan2(__VA_ARGS__)
#define __builtin_atan2f(...) __heddle_math::atan2f(__VA_ARGS__)
#define __builtin_atanh(...) __heddle_math::atanh(__VA_ARGS__)
#define __builtin_atanhf(...) __heddle_math::atanhf(__VA_ARGS__)
#define __builtin_cbrt(...) __heddle_math::cbrt(__VA_ARGS__)
#define __builtin_cbrtf(...) __heddle_math::cbrtf(__VA_ARGS__)
#define __builtin_cos(...) __heddle_math::cos(__VA_ARGS__)
#define __builtin_cosf(...) __heddle_math::cosf(__VA_ARGS__)
#define __builtin_cosh(...) __heddle_math::cosh(__VA_ARGS__)
#define __builtin_coshf(...) __heddle_math::coshf(__VA_ARGS__)
#define __builtin_erf(...) __heddle_math::erf(__VA_ARGS__)
#define __builtin_erff(...) __heddle_math::erff(__VA_ARGS__)
#define __builtin_erfc(...) __heddle_math::erfc(__VA_ARGS__)
#define __builtin_erfcf(...) __heddle_math::erfcf(__VA_ARGS__)
#define __builtin_exp(...) __heddle_math::exp(__VA_ARGS__)
#define __builtin_expf(...) __heddle_math::expf(__VA_ARGS__)
#define __builtin_exp10(...) __heddle_math::exp10(__VA_ARGS__)
#define __builtin_exp10f(...) __heddle_math::exp10f(__VA_ARGS__)
#define __builtin_exp2(...) __heddle_math::exp2(__VA_ARGS__)
#define __builtin_exp2f(...) __heddle_math::exp2f(__VA_ARGS__)
#define __builtin_expm1(...) __heddle_math::expm1(__VA_ARGS__)
#define __builtin_expm1f(...) __heddle_math::expm1f(__VA_ARGS__)
#define __builtin_fdim(...) __heddle_math::fdim(__VA_ARGS__)
#define __builtin_fdimf(...) __heddle_math::fdimf(__VA_ARGS__)
#define __builtin_fmod(...) __heddle_math::fmod(__VA_ARGS__)
#define __builtin_fmodf(...) __heddle_math::fmodf(__VA_ARGS__)
#define __builtin_frexp(...) __heddle_math::frexp(__VA_ARGS__)
#define __builtin_frexpf(...) __heddle_math::frexpf(__VA_ARGS__)
#define __builtin_hypot(...) __heddle_math::hypot(__VA_ARGS__)
#define __builtin_hypotf(...) __heddle_math::hypotf(__VA_ARGS__)
#define __builtin_ilogb(...) __heddle_math::ilogb(__VA_ARGS__)
#define __builtin_ilogbf(...) __heddle_math::ilogbf(__VA_ARGS__)
#define __builtin_ldexp(...) __heddle_math::ldexp(__VA_ARGS__)
#define __builtin_ldexpf(...) __heddle_math::ldexpf(__VA_ARGS__)
#define __builtin_lgamma(...) __heddle_math::lgamma(__VA_ARGS__)
#define __builtin_lgammaf(...) __heddle_math::lgammaf(__VA_ARGS__)
#define __builtin_llrint(...) __heddle_math::llrint(__VA_ARGS__)
#define __builtin_llrintf(...) __heddle_math::llrintf(__VA_ARGS__)
#define __builtin_llround(...) __heddle_math::llround(__VA_ARGS__)
#define __builtin_llroundf(...) __heddle_math::llroundf(__VA_ARGS__)
#define __builtin_log(...) __heddle_math::log(__VA_ARGS__)
#define __builtin_logf(...) __heddle_math::logf(__VA_ARGS__)
#define __builtin_log10(...) __heddle_math::log10(__VA_ARGS__)
#define __builtin_log10f(...) __heddle_math::log10f(__VA_ARGS__)
#define __builtin_log1p(...) __heddle_math::log1p(__VA_ARGS__)
#define __builtin_log1pf(...) __heddle_math::log1pf(__VA_ARGS__)
#define __builtin_log2(...) __heddle_math::log2(__VA_ARGS__)
#define __builtin_log2f(...) __heddle_math::log2f(__VA_ARGS__)
#define __builtin_logb(...) __heddle_math::logb(__VA_ARGS__)
#define __builtin_logbf(...) __heddle_math::logbf(__VA_ARGS__)
#define __builtin_lrint(...) __heddle_math::lrint(__VA_ARGS__)
#define __builtin_lrintf(...) __heddle_math::lrintf(__VA_ARGS__)
#define __builtin_lround(...) __heddle_math::lround(__VA_ARGS__)
#define __builtin_lroundf(...) __heddle_math::lroundf(__VA_ARGS__)
#define __builtin_modf(...) __heddle_math::modf(__VA_ARGS__)
#define __builtin_modff(...) __heddle_math::modff(__VA_ARGS__)
#define __builtin_nextafter(...) __heddle_math::nextafter(__VA_ARGS__)
#define __builtin_nextafterf(...) __heddle_math::nextafterf(__VA_ARGS__)
#define __builtin_pow(...) __heddle_math::pow(__VA_ARGS__)
#define __builtin_powf(...) __heddle_math::powf(__VA_ARGS__)
#define __builtin_remainder(...) __heddle_math::remainder(__VA_ARGS__)
#define __builtin_remainderf(...) __heddle_math::remainderf(__VA_ARGS__)
#define __builtin_remquo(...) __heddle_math::remquo(__VA_ARGS__)
#define __builtin_remquof(...) __heddle_math::remquof(__VA_ARGS__)
#define __builtin_scalbln(...) __heddle_math::scalbln(__VA_ARGS__)
#define __builtin_scalblnf(...) __heddle_math::scalblnf(__VA_ARGS__)
#define __builtin_scalbn(...) __heddle_math::scalbn(__VA_ARGS__)
#define __builtin_scalbnf(...) __heddle_math::scalbnf(__VA_ARGS__)
#define __builtin_sin(...) __heddle_math::sin(__VA_ARGS__)
#define __builtin_sinf(...) __heddle_math::sinf(__VA_ARGS__)
#define __builtin_sinh(...) __heddle_math::sinh(__VA_ARGS__)
#define __builtin_sinhf(...) __heddle_math::sinhf(__VA_ARGS__)
#define __builtin_tan(...) __heddle_math::tan(__VA_ARGS__)
#define __builtin_tanf(...) __heddle_math::tanf(__VA_ARGS__)
#define __builtin_tanh(...) __heddle_math::tanh(__VA_ARGS__)
#define __builtin_tanhf(...) __heddle_math::tanhf(__VA_ARGS__)
#define __builtin_tgamma(...) __heddle_math::tgamma(__VA_ARGS__)
#define __builtin_tgammaf(...) __heddle_math::tgammaf(__VA_ARGS__)

#endif
