/* cuRAND's host API.  Link with -lcurand. */
#ifndef HEDDLE_CURAND_H
#define HEDDLE_CURAND_H

/* Helper headers test for this name. */
#define CURAND_H_

#include "cuda_runtime.h"
#include "library_types.h"

#define CURANDAPI
#define CURAND_VER_MAJOR 10
#define CURAND_VER_MINOR 3
#define CURAND_VER_PATCH 5
#define CURAND_VERSION 10305

typedef enum curandStatus {
	CURAND_STATUS_SUCCESS = 0,
	CURAND_STATUS_VERSION_MISMATCH = 100,
	CURAND_STATUS_NOT_INITIALIZED = 101,
	CURAND_STATUS_ALLOCATION_FAILED = 102,
	CURAND_STATUS_TYPE_ERROR = 103,
	CURAND_STATUS_OUT_OF_RANGE = 104,
	CURAND_STATUS_LENGTH_NOT_MULTIPLE = 105,
	CURAND_STATUS_DOUBLE_PRECISION_REQUIRED = 106,
	CURAND_STATUS_LAUNCH_FAILURE = 201,
	CURAND_STATUS_PREEXISTING_FAILURE = 202,
	CURAND_STATUS_INITIALIZATION_FAILED = 203,
	CURAND_STATUS_ARCH_MISMATCH = 204,
	CURAND_STATUS_INTERNAL_ERROR = 999
} curandStatus_t;

/* The two Mersenne twisters cannot be created. */
typedef enum curandRngType {
	CURAND_RNG_TEST = 0,
	CURAND_RNG_PSEUDO_DEFAULT = 100,
	CURAND_RNG_PSEUDO_XORWOW = 101,
	CURAND_RNG_PSEUDO_MRG32K3A = 121,
	CURAND_RNG_PSEUDO_MTGP32 = 141,
	CURAND_RNG_PSEUDO_MT19937 = 142,
	CURAND_RNG_PSEUDO_PHILOX4_32_10 = 161,
	CURAND_RNG_QUASI_DEFAULT = 200,
	CURAND_RNG_QUASI_SOBOL32 = 201,
	CURAND_RNG_QUASI_SCRAMBLED_SOBOL32 = 202,
	CURAND_RNG_QUASI_SOBOL64 = 203,
	CURAND_RNG_QUASI_SCRAMBLED_SOBOL64 = 204
} curandRngType_t;

typedef enum curandOrdering {
	CURAND_ORDERING_PSEUDO_BEST = 100,
	CURAND_ORDERING_PSEUDO_DEFAULT = 101,
	CURAND_ORDERING_PSEUDO_SEEDED = 102,
	CURAND_ORDERING_PSEUDO_LEGACY = 103,
	CURAND_ORDERING_PSEUDO_DYNAMIC = 104,
	CURAND_ORDERING_QUASI_DEFAULT = 201
} curandOrdering_t;

typedef enum curandDirectionVectorSet {
	CURAND_DIRECTION_VECTORS_32_JOEKUO6 = 101,
	CURAND_SCRAMBLED_DIRECTION_VECTORS_32_JOEKUO6 = 102,
	CURAND_DIRECTION_VECTORS_64_JOEKUO6 = 103,
	CURAND_SCRAMBLED_DIRECTION_VECTORS_64_JOEKUO6 = 104
} curandDirectionVectorSet_t;

typedef unsigned curandDirectionVectors32_t[32];
typedef unsigned long long curandDirectionVectors64_t[64];

/* It lies in the device's memory. */
typedef struct curandDiscreteDistribution_st {
	double mean;
} *curandDiscreteDistribution_t;

typedef struct curandGenerator_st *curandGenerator_t;

__HEDDLE_BEGIN_C

curandStatus_t curandCreateGenerator(curandGenerator_t *generator,
    curandRngType_t type);
/* This kind writes to host memory, and needs no device. */
curandStatus_t curandCreateGeneratorHost(curandGenerator_t *generator,
    curandRngType_t type);
curandStatus_t curandDestroyGenerator(curandGenerator_t generator);
curandStatus_t curandGetVersion(int *version);
curandStatus_t curandGetProperty(libraryPropertyType property, int *value);

curandStatus_t curandSetStream(curandGenerator_t generator,
    cudaStream_t stream);
curandStatus_t curandSetPseudoRandomGeneratorSeed(curandGenerator_t generator,
    unsigned long long seed);
curandStatus_t curandSetGeneratorOffset(curandGenerator_t generator,
    unsigned long long offset);
curandStatus_t curandSetGeneratorOrdering(curandGenerator_t generator,
    curandOrdering_t ordering);
curandStatus_t curandGenerateSeeds(curandGenerator_t generator);

curandStatus_t curandGenerate(curandGenerator_t generator, unsigned *out,
    size_t n);
curandStatus_t curandGenerateUniform(curandGenerator_t generator, float *out,
    size_t n);
curandStatus_t curandGenerateUniformDouble(curandGenerator_t generator,
    double *out, size_t n);
curandStatus_t curandGenerateNormal(curandGenerator_t generator, float *out,
    size_t n, float mean, float deviation);
curandStatus_t curandGenerateNormalDouble(curandGenerator_t generator,
    double *out, size_t n, double mean, double deviation);
curandStatus_t curandGenerateLogNormal(curandGenerator_t generator, float *out,
    size_t n, float mean, float deviation);
curandStatus_t curandGenerateLogNormalDouble(curandGenerator_t generator,
    double *out, size_t n, double mean, double deviation);
curandStatus_t curandGeneratePoisson(curandGenerator_t generator, unsigned *out,
    size_t n, double mean);

/* For curand_discrete. */
curandStatus_t curandCreatePoissonDistribution(double mean,
    curandDiscreteDistribution_t *distribution);
curandStatus_t curandDestroyDistribution(
    curandDiscreteDistribution_t distribution);

/* These are for Sobol's sequences.  The tables have 20,000 dimensions. */
curandStatus_t curandGetDirectionVectors32(curandDirectionVectors32_t **vectors,
    curandDirectionVectorSet_t set);
curandStatus_t curandGetDirectionVectors64(curandDirectionVectors64_t **vectors,
    curandDirectionVectorSet_t set);
curandStatus_t curandGetScrambleConstants32(unsigned **constants);
curandStatus_t curandGetScrambleConstants64(unsigned long long **constants);
curandStatus_t curandGenerateLongLong(curandGenerator_t generator,
    unsigned long long *out, size_t n);
curandStatus_t curandSetQuasiRandomGeneratorDimensions(
    curandGenerator_t generator, unsigned dimensions);

__HEDDLE_END_C

#endif
