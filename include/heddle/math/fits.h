/*
 * Polynomial approximations.  Each is a least-squares fit at Chebyshev nodes,
 * weighted by its share of the final result; the coefficients were rounded one
 * at a time, lowest first, and the rest fitted again.
 */
#ifndef HEDDLE_MATH_FITS_H
#define HEDDLE_MATH_FITS_H

namespace __heddle {

/* (exp(x) - 1 - x) / x^2, for |x| <= 0.35. */
__HEDDLE_YIELDING __HEDDLE_BOTH float
fit_exp(float x)
{
	return polynomial(x, 0.49999988f, 0.16666512f, 0.0416696f,
	    0.0083696535f, 0.0013751574f);
}

__HEDDLE_YIELDING __HEDDLE_BOTH double
fit_exp(double x)
{
	return polynomial(x, 0.5000000000000014, 0.16666666666666471,
	    0.04166666666650145, 0.008333333333455872, 0.0013888888950753433,
	    0.00019841269593613578, 2.4801485952779182e-05,
	    2.7557504762171833e-06, 2.763275081038483e-07,
	    2.502725579594446e-08);
}

/* (log(1 + x) - x) / x^2, for 1 + x within a factor sqrt(2) of 1. */
__HEDDLE_YIELDING __HEDDLE_BOTH float
fit_log(float x)
{
	return polynomial(x, -0.49999988f, 0.33333325f, -0.250016f, 0.20002013f,
	    -0.16608769f, 0.14180811f, -0.13244209f, 0.12911552f,
	    -0.076281734f);
}

/* (2 atanh(s) - 2 s - 2 s^3 / 3) / s^5, for x = s^2 <= 0.0295. */
__HEDDLE_YIELDING __HEDDLE_BOTH float
fit_atanh(float x)
{
	return polynomial(x, 0.4000016f, 0.28546566f, 0.23430814f);
}

__HEDDLE_YIELDING __HEDDLE_BOTH double
fit_atanh(double x)
{
	return polynomial(x, 0.4000000000000241, 0.28571428570033514,
	    0.2222222253071512, 0.18181783485223324, 0.15386795807267015,
	    0.1325596045939665, 0.1320400098799182);
}

/* (sin(r) - r) / r^3, for x = r^2 <= 0.64. */
__HEDDLE_YIELDING __HEDDLE_BOTH float
fit_sin(float x)
{
	return polynomial(x, -0.16666654f, 0.008332098f, -0.00019506023f);
}

#define __HEDDLE_SIN_FIT \
	-0.1666666666666662, 0.008333333333319828, -0.00019841269827755223, \
	    2.755731298036354e-06, -2.5050646461131212e-08, 1.5890302947809716e-10

__HEDDLE_YIELDING __HEDDLE_BOTH double
fit_sin(double x)
{
	return polynomial(x, __HEDDLE_SIN_FIT);
}

/* (cos(r) - 1) / r^2, for x = r^2 <= 0.64. */
__HEDDLE_YIELDING __HEDDLE_BOTH float
fit_cos(float x)
{
	return polynomial(x, -0.5f, 0.041666646f, -0.0013887291f,
	    2.4428646e-05f);
}

#define __HEDDLE_COS_FIT \
	-0.5, 0.04166666666666658, -0.001388888888887089, 2.4801587287431196e-05, \
	    -2.7557313751512856e-07, 2.087564059332233e-09, -1.13553210527174e-11

__HEDDLE_YIELDING __HEDDLE_BOTH double
fit_cos(double x)
{
	return polynomial(x, __HEDDLE_COS_FIT);
}

/* (tanh(r) - r) / r^3, for x = r^2 <= 0.36. */
__HEDDLE_YIELDING __HEDDLE_BOTH float
fit_tanh(float x)
{
	return polynomial(x, -0.333333f, 0.1333194f, -0.053785097f,
	    0.020800143f, -0.005899897f);
}

__HEDDLE_YIELDING __HEDDLE_BOTH double
fit_tanh(double x)
{
	return polynomial(x, -0.33333333333333115, 0.13333333333298483,
	    -0.05396825394877596, 0.021869487990740677, -0.008863226619291582,
	    0.0035920360526789574, -0.001455208192878585, 0.0005871634673722768,
	    -0.00023034291723663186, 7.924813643979377e-05,
	    -1.7144036966776564e-05);
}

/* (erf(r) - 2 r / sqrt(pi)) / r^3, for x = r^2 <= 1. */
__HEDDLE_YIELDING __HEDDLE_BOTH float
fit_erf(float x)
{
	return polynomial(x, -0.3761263f, 0.11283609f, -0.026854651f,
	    0.005189763f, -0.0008021991f, 7.891092e-05f);
}

__HEDDLE_YIELDING __HEDDLE_BOTH double
fit_erf(double x)
{
	return polynomial(x, -0.3761263890318375, 0.1128379167095487,
	    -0.026866170645074277, 0.005223977624791964, -0.0008548326979348804,
	    0.00012055331059157176, -1.4925594054810975e-05,
	    1.646098184970394e-06, -1.6350123406114734e-07,
	    1.4658554262739266e-08, -1.1368316994714035e-09,
	    5.949804397516033e-11);
}

/* log(erfc(1 + x)), for x from 0 to 3. */
__HEDDLE_YIELDING __HEDDLE_BOTH float
fit_log_erfc(float x)
{
	return polynomial(x, -1.8496056f, -2.6389654f, -0.84313035f,
	    -0.041461717f, 0.00983396f, -0.0017888192f, 0.00017669967f);
}

/* (1 + 2 r) erfcx(r) - 1, for x = (r - 3) / (r + 3) and r >= 0. */
__HEDDLE_YIELDING __HEDDLE_BOTH float
fit_erfcx(float x)
{
	return polynomial(x, 0.25300807f, -0.13562107f, -0.047562554f,
	    0.12964414f, -0.1192716f, 0.06831643f, -0.023777505f, 0.0024994183f,
	    0.0019000601f, -0.00072674523f, -0.00011368652f, 7.741353e-05f,
	    6.8017043e-06f);
}

__HEDDLE_YIELDING __HEDDLE_BOTH double
fit_erfcx(double x)
{
	return polynomial(x, 0.25300805826972966, -0.13562110612458117,
	    -0.04756229435345087, 0.12964515870276005, -0.11927366341533481,
	    0.06830802734399657, -0.02377051491790824, 0.0025293918158277792,
	    0.001888690350895168, -0.0007798322704350312,
	    -0.0001051597487458069, 0.00012509934532294457,
	    4.949290870936541e-06, -2.0100549154776876e-05,
	    -7.310327539637479e-07, 3.47238195431048e-06, 3.560617752481843e-07,
	    -6.16612747332898e-07, -1.4077218526498607e-07,
	    1.0184394721447596e-07, 4.124985265386771e-08,
	    -1.3315883769127928e-08, -8.285174989771338e-09,
	    9.867494913420264e-10, 8.501865681991254e-10);
}

} // namespace __heddle

#endif
