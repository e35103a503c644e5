/*
 * Expressions.  None has a side effect, and none can overflow a signed type,
 * shift too far, divide by zero or read outside an array.
 *
 * {a|b} is a choice of texts.  support.inc has the functions.
 */
#include "config.h"

#include "grammar.h"

/* clang-format off */
const struct production integers[] = {
	{30, THREAD, 0, "$v"},
	{8, BLOCK, 0, "{u0|u1|args.words[1]|args.narrow|args.wide}"},
	{6, BLOCK, 0, "$n"},
	{8, BLOCK, 0, "$l"},
	{10, BLOCK, WRAPPING, "$w"},
	{14, BLOCK, NESTS, "load((const $T *)in, $x)"},
	{6, BLOCK, NESTS,
	    "((const $T *)in)[{(u8)$w|(i8)$w|$l & 1023|$l % 100|$i & 63}]"},
	{6, THREAD, 0, "((const $T *)in)[{g|t|g * 2|g * 4 + 1|-(int)g|g * 3}]"},
	{3, BLOCK, NESTS, "{args.words|constants}[$i & 3]"},
	{2, THREAD, 0, "((const Quad *)in)[{g|t + 1}].{a|b|c|d}"},
	{2, BLOCK, NESTS | STRUCTS, "($T)((const Packed *)in)[$a & 255].{b|c|d}"},
	{3, BLOCK, NESTS | CALLS, "branch_out($i & 3, (u32)$i)"},
	{3, BLOCK, NESTS | CALLS, "call_one($i & 3, (u32)$i, (u32)$i)"},
	{2, BLOCK, NESTS | CALLS, "call_virtual($c, (u32)$i)"},
	{2, BLOCK, NESTS | INTRINSICS,
	    "(u64)(((u128)(u64)$i * (u64)$i + (u64)$i) >> {64|37|($i & 127)})"},
	{10, BLOCK, NESTS | HABITS, "load_by_reference((const $T *)in, $x)"},
	{3, BLOCK, NESTS | HABITS,
	    "load_by_reference((const u32 *)in, $c ? 0x7fffffff : $l)"},
	{6, THREAD, NESTS | HABITS,
	    "{load_biased((const $T *)in, $F, args.zero, $a & 255)|"
	    "load_biased((const Record *)in, $F, args.zero, $a & 255).words[1]}"},
	{2, BLOCK, NESTS | HABITS, "aligned_local<{32|64|128}>((u32)$i)"},
	{5, THREAD, NESTS, "$o"},
	{12, BLOCK, NESTS, "($T)((u32)$i {+|-|*} (u32)$i)"},
	{5, BLOCK, NESTS, "($T)((u64)$i {+|-|*} (u64)$i)"},
	{3, BLOCK, NESTS, "(({i8|u8|i16})$i {+|-|*} ({i8|u8|i16|u16})$i)"},
	{2, BLOCK, NESTS, "((i64)(i32)$i {+|-|*} (i32)$i)"},
	{8, BLOCK, NESTS, "($i {&|^|$!} $i)"},
	{4, BLOCK, NESTS, "($T)$i"},
	{1, BLOCK, NESTS, "($T)~$i"},
	{3, BLOCK, NESTS, "($i >> {1|5|7|31|($i & 31)})"},
	{2, BLOCK, NESTS, "($T)((u32)$i << {1|5|24|($i & 31)})"},
	{2, BLOCK, NESTS, "({(i64)$i >>|(u64)$i >>|(u64)$i <<} {32|45|($i & 63)})"},
	{3, BLOCK, NESTS, "($i {/|%} {3|7|32|256|-5|1000003})"},
	{3, BLOCK, NESTS, "{quotient|modulus}<$T>($i, $i)"},
	{5, BLOCK, NESTS, "($c ? $i : $i)"},
	{2, BLOCK, NESTS, "($T)$c"},
	{4, BLOCK, NESTS, "{least|greatest}<$T>($i, $i)"},
	{4, BLOCK, NESTS | INTRINSICS, "{__popc|__clz|__brev|__ffs}((u32)$i)"},
	{2, BLOCK, NESTS | INTRINSICS, "{__popcll|__clzll|__brevll}((u64)$i)"},
	{3, BLOCK, NESTS | INTRINSICS, "{__umulhi|__mulhi}((u32)$i, (u32)$i)"},
	{1, BLOCK, NESTS | INTRINSICS, "__umul64hi((u64)$i, (u64)$i)"},
	{2, BLOCK, NESTS | INTRINSICS, "rotate<{u8|u16|u32|u64}>($i, $i)"},
	{2, BLOCK, NESTS | INTRINSICS,
	    "{add_saturated|subtract_saturated}<{u8|u16|u32|u64}>($i, $i)"},
	{1, BLOCK, NESTS | INTRINSICS, "magnitude((i64)(i32)$i)"},
	{1, BLOCK, NESTS | INTRINSICS, "swap_bytes((u32)$i)"},
	{10, BLOCK, NESTS | FLOATS, "truncate<$T>($f)"},
	{3, BLOCK, NESTS | FLOATS, "bits_of($f)"},
	{10, THREAD, STRUCTS, "($T){b0|b1}.{a|b|c|d|e}"},
	{4, THREAD, STRUCTS, "record.{half|bytes[1]|words[0]|words[1]}"},
	{2, THREAD, NESTS | STRUCTS, "record.{bytes|words}[$i & 1]"},
	{12, THREAD, NESTS | ARRAYS, "{r0[$a & 7]|r1[(u32)$a % 5]|q[$a & 3]}"},
	{2, THREAD, NESTS | ARRAYS, "((u8 *)r0)[$a & 31]"},
	{8, THREAD, POINTERS, "{*p0|*p1|scalar}"},
	{3, THREAD, NESTS | POINTERS, "*$p"},
	{0},
};

const struct production conditions[] = {
	{10, BLOCK, 0, "($l {<|<=|>|>=|==|!=} {0|1|5|16|31|32|33|64|$l|$l})"},
	{6, BLOCK, 0, "($i {<|<=|>|>=|!=} $i)"},
	{8, BLOCK, 0, "(($i & {1|2|3|4|32}) {==|!=} 0)"},
	{6, BLOCK, WRAPPING, "($w {<|<=|>|>=|==|!=} {$n|$w|$l|u0})"},
	{3, BLOCK, WRAPPING, "((u32)$l + $E {<|>|<=|==} (u32)$l + $E)"},
	{4, THREAD, 0, "{flag|!flag}"},
	{5, BLOCK, NESTS, "($c {&&|$!$!|!=|&} $c)"},
	{6, BLOCK, FLOATS, "{|!}($f {<|<=|>|>=|==|!=} $f)"},
	{2, THREAD, POINTERS, "($p {==|!=} $p)"},
	{0},
};

/* A product is exact or kept apart, so it is the same fused or not. */
const struct production reals[] = {
	{12, THREAD, 0, "{f0|f1}"},
	{3, BLOCK, 0, "{0.5f|-3.0f|0.1f|1e10f|0.3|args.real}"},
	{5, BLOCK, NESTS, "({float|double})$i"},
	{8, BLOCK, NESTS, "($f {+|-|/} $f)"},
	{3, BLOCK, NESTS, "((float)(i8)$i * (float)(i16)$i {+|-} $f)"},
	{1, BLOCK, NESTS, "($f - (float)(u8)$i * 0.25f)"},
	{2, BLOCK, NESTS, "{__fmul_rn((float)$f, (float)$f)|(float)$f|(- $f)}"},
	{2, BLOCK, NESTS, "fmaf((float)$f, (float)$f, (float)$f)"},
	{3, BLOCK, NESTS, "{sqrtf|fabsf|floorf|ceilf|truncf|rintf}((float)$f)"},
	{1, BLOCK, NESTS, "{sqrt|floor|rint}((double)$f)"},
	{2, BLOCK, NESTS, "($c ? $f : $f)"},
	{0},
};

/* An int, and too small to overflow at the depth that expressions reach. */
const struct production linears[] = {
	{16, THREAD, 0, "(int){threadIdx.x|threadIdx.x|t|g|g}"},
	{3, THREAD, 0, "(int){threadIdx.y|threadIdx.z|(t % 32)}"},
	{4, WARP, 0, "(int)(t / 32)"},
	{6, BLOCK, 0, "(int){blockIdx.x|blockDim.x|blockIdx.y|args.count}"},
	{4, BLOCK, 0, "{1|2|7|32|40|64}"},
	{12, BLOCK, IN_LOOP, "$j"},
	{12, BLOCK, NESTS, "($l {+|+|-} $l)"},
	{5, BLOCK, NESTS, "($l * {2|3|4|8|-1|-2|args.few})"},
	{2, BLOCK, NESTS, "($l {/|%} {2|16|32|64})"},
	{3, BLOCK, NESTS, "($l {&|^|$!} {1|15|31|32|63|96|-32})"},
	{1, BLOCK, NESTS, "{($l >> 4)|($l >> 5)|(~$l)}"},
	{0},
};

/* Linear in a type of its own, and likely to wrap within a warp. */
const struct production wrappings[] = {
	{10, BLOCK, 0, "($T)((u32)$l + $E)"},
	{3, BLOCK, 0, "($T)($E - (u32)$l)"},
	{2, BLOCK, 0, "($T)((u32)$l * {32u|0x8000000u|0x10001u|u0})"},
	{3, BLOCK, 0, "({i64|u64})((u64)$l + {0x7ffffffffffffff0ull|-20ull|$E})"},
	{3, BLOCK, 0, "($T)$l"},
	{2, BLOCK, NESTS, "($T)((u64)$w {+|-} (u64)$w)"},
	{0},
};

/* For load(), which checks the range. */
const struct production indices[] = {
	{10, BLOCK, 0, "{||(u32)|(u64)}$l"},
	{4, BLOCK, 0, "(i64){|(u32)}$l * {1|2|3|64} {+|-} {|(u32)}$l"},
	{4, BLOCK, 0, "{$l * args.count + $l|(u32)$l * u0 + 1|$l * args.narrow}"},
	{2, BLOCK, NESTS, "{least|greatest}<int>($l, $l)"},
	{3, BLOCK, 0, "$i"},
	{3, THREAD, 0, "{threadIdx.x|(int)t|(int)g} ^ {args.few|(int)(u0 & 63)}"},
	{4, BLOCK, 0, "({i8|u8})$i {|* 3|+ $l|+ (i64)$l}"},
	{6, BLOCK, WRAPPING, "$w"},
	{3, BLOCK, WRAPPING, "(i64)((u32)$l - {20u|u0}) - 0xffffff00ll"},
	{3, BLOCK, WRAPPING,
	    "(i64)(i32)((u32)$l + 0x7ffffff0u) {+|-} 0x7fffffffll"},
	{2, BLOCK, WRAPPING, "(i64)((u32)$l + $E) - (i64)((u32)$l + $E)"},
	{0},
};

/* To a u32 that no other thread is using. */
const struct production pointers[] = {
	{6, THREAD, 0, "{p0|p1}"},
	{4, THREAD, 0, "(&$0)"},
	{4, THREAD, SHARED, "(&$2)"},
	{2, THREAD, 0, "(&scalar)"},
	{3, THREAD, ARRAYS, "(r0 + ($a & 7))"},
	{2, THREAD, STRUCTS, "(&record.words[1])"},
	{2, THREAD, NESTS, "table[$i & 1]"},
	{4, THREAD, NESTS, "($c ? $p : $p)"},
	{1, THREAD, NESTS, "(u32 *)((u64)$p + args.zero)"},
	{0},
};

/* What an integer may be assigned to. */
const struct production targets[] = {
	{20, THREAD, 0, "$v"},
	{10, THREAD, 0, "$o"},
	{10, THREAD, STRUCTS, "{b0|b1}.{a|b|c|d|e}"},
	{4, THREAD, STRUCTS, "record.{half|bytes[$i & 1]|words[$i & 1]}"},
	{12, THREAD, ARRAYS, "{r0[$a & 7]|r1[(u32)$a % 5]|q[$a & 3]}"},
	{1, THREAD, ARRAYS, "((u8 *)r0)[$a & 31]"},
	{10, THREAD, POINTERS, "*$p"},
	{0},
};

/* This thread's own elements of the global and shared arrays. */
const struct production cells[] = {
	{1, THREAD, 0, "{$0|$1}"},
	{2, THREAD, SHARED, "{$2|$3}"},
	{0},
};

/* Thread $W of $N has the elements that $K, from 0 to 3, selects. */
const struct production layouts[] = {
	{6, THREAD, 0, "$W"},
	{3, THREAD, 0, "$W * 4 + $K"},
	{4, THREAD, 0, "$K * $N + $W"},
	{1, THREAD, 0, "(size_t)$K * $N + $W"},
	{1, THREAD, 0, "$W * 2 + $K / 2"},
	{1, THREAD, 0, "(int)$W * 3 + $K % 3"},
	{2, THREAD, 0, "$W * args.few + $K % 3"},
	{1, THREAD, 0, "$N - 1 - $W"},
	{1, THREAD, 0, "($W + 5) % $N + $K * $N"},
	{1, THREAD, 0, "$W ^ 5"},
	{1, THREAD, 0, "$W + $W / 32"},
	{1, THREAD, 0, "(u8)($W + 240) + $W / 256 * 256"},
	{1, THREAD, 0, "(u32)($W - 9) + 9u"},
	{0},
};
/* clang-format on */
