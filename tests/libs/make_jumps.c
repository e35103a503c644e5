/*
 * Print include/heddle/random/jumps.h.
 *
 * The xorshift part of XORWOW is a linear map T on 160 bits, so T^n is the
 * polynomial x^n modulo T's characteristic polynomial, evaluated at T
 * (Haramoto and others, "Efficient jump ahead for F2-linear random number
 * generators", 2008).  Berlekamp-Massey finds that polynomial from 320 bits of
 * output.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <heddle/random/core.h>

#define DEGREE 160

/* A coefficient in each byte, the constant first. */
struct polynomial {
	unsigned char at[2 * DEGREE + 1];
};

static struct polynomial
characteristic(void)
{
	unsigned state[5] = {1, 2, 3, 4, 5};
	unsigned char bits[2 * DEGREE];
	struct polynomial current = {{1}};
	struct polynomial earlier = {{1}};
	int length = 0;
	int gap = 1;

	for (int n = 0; n < 2 * DEGREE; n++, gap++) {
		bits[n] = __heddle_xorshift(state) & 1;
		int miss = 0;
		for (int i = 0; i <= length; i++)
			miss ^= current.at[i] & bits[n - i];
		if (!miss)
			continue;
		struct polynomial before = current;
		for (int i = 0; i + gap <= 2 * DEGREE; i++)
			current.at[i + gap] ^= earlier.at[i];
		if (2 * length <= n) {
			length = n + 1 - length;
			earlier = before;
			gap = 0;
		}
	}
	if (length != DEGREE)
		abort();

	struct polynomial reversed = {{0}};
	for (int i = 0; i <= DEGREE; i++)
		reversed.at[i] = current.at[DEGREE - i];
	return reversed;
}

static struct polynomial modulus;

static struct polynomial
times(struct polynomial a, struct polynomial b)
{
	struct polynomial product = {{0}};

	for (int i = 0; i < DEGREE; i++)
		for (int j = 0; j < DEGREE; j++)
			product.at[i + j] ^= a.at[i] & b.at[j];
	for (int i = 2 * DEGREE; i >= DEGREE; i--)
		if (product.at[i])
			for (int j = 0; j <= DEGREE; j++)
				product.at[i - DEGREE + j] ^= modulus.at[j];
	return product;
}

static void
print_row(struct polynomial p)
{
	for (int word = 0; word < DEGREE / 32; word++) {
		unsigned bits = 0;

		for (int i = 0; i < 32; i++)
			bits |= (unsigned)p.at[32 * word + i] << i;
		printf("%s0x%08x", word ? ", " : "    {", bits);
	}
	puts("},");
}

static void
print_jumps(int doublings)
{
	struct polynomial unit = {{0, 1}};

	for (int i = 0; i < doublings; i++)
		unit = times(unit, unit);
	for (int place = 0; place < 16; place++) {
		struct polynomial jump = unit;

		for (int digit = 1; digit < 16; digit++) {
			print_row(jump);
			jump = times(jump, unit);
		}
		unit = jump;
	}
}

int
main(void)
{
	modulus = characteristic();
	puts(
	    "/* Made by tests/libs/make_jumps.c, which explains the rows. */\n"
	    "__HEDDLE_RANDOM_TABLE unsigned __heddle_jumps[2 * 16 * 15][5] = {\n"
	    "    /* Row 15 p + d - 1 jumps d * 16^p steps. */");
	print_jumps(0);
	puts("    /* The same, in subsequences of 2^67 steps. */");
	print_jumps(67);
	puts("};");
	return fflush(stdout) ? EXIT_FAILURE : EXIT_SUCCESS;
}
