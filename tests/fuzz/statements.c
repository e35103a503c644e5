/*
 * Statements.  A thread writes only its own elements, and reads another's only
 * between two barriers, so there are no races.  Atomics on one word commute,
 * and so do the additions that a lock guards.
 *
 * Taking away any statement, with the lines that it encloses, leaves a valid
 * kernel: reduce.sh counts on that.
 */
#include "config.h"

#include "grammar.h"

/* clang-format off */

/* All that apply, in order.  An initialiser may use only what is above it. */
const struct production declarations[] = {
	{1, THREAD, 0, "$Y *a1 = ($Y *)any;"},
	{1, THREAD, 0, "u32 u0 = args.words[0], h = 0; $T u1 = args.wide;"},
	{1, THREAD, 0, "$T v0 = $I, v1 = $I; $T v2 = $I; u32 v3 = $I;"},
	{1, THREAD, 0, "bool flag = in[g] & 1;"},
	{1, THREAD, FLOATS, "float f0 = (i8)in[g]; {float|double} f1 = t;"},
	{1, THREAD, STRUCTS,
	    "struct Bits $( $T a : {1|3|7}; $T b : {2|5|8}; {u32|i32} c : {9|17|23|31}; "
	    "{u64|i64} d : {3|33|40|57}; $T e; $);"},
	{1, THREAD, STRUCTS, "Bits b0 = $($), b1 = b0; b1.c = v3; b1.d = v0;"},
	{1, THREAD, STRUCTS, "Record record = ((const Record *)in)[g];"},
	{1, THREAD, ARRAYS,
	    "u32 r0[8] = $(v3, 2, t, 4$), *q = r0 + 1; $T r1[5] = $(1, 2$);"},
	{1, THREAD, SHARED, "SHARED u32 s0[1024], tally[8]; DYNAMIC($Z, s1);"},
	{1, THREAD, SHARED,
	    "for (int k = 0; k < 4; k++) $( $4 = g; $5 = t; $)"},
	{1, THREAD, SHARED | ATOMICS,
	    "for (u32 k = t; k < 8; k += n) $( tally[k] = 0; $) __syncthreads();"},
	{1, THREAD, POINTERS,
	    "u32 scalar = 3, *p0 = &scalar, *p1 = a0 + 5 * MAX_TOTAL - 1 - g, "
	    "*table[2] = $(p1, p0$);"},
	{1, THREAD, HABITS,
	    "const bool has = {g < 40|t % 32 == 0|in[g] & 2}; UNSET(u32, maybe); "
	    "if (has) maybe = {in[g]|a0[5 * MAX_TOTAL - 1 - g]++};"},
	{1, THREAD, HABITS, "alignas({64|128}) u32 lined[4] = $(t, 1, 2, 3$);"},
	{1, THREAD, WAITS,
	    "Post *own = posts + g / n; u32 goal = 0; "
	    "if (t == n - 1) atomicExch(&own->started, 1u);"},
	{0},
};

/*
 * $B is a body.  $C is a condition, and $L a linear value, on which enough
 * threads agree for that body; $J names a new counter, and $G a label.
 */
const struct production statements[] = {
	{36, THREAD, 0, "$t {=|=|^=|^=|$!=} $i;"},
	{6, THREAD, 0, "v3 {+=|-=|*=} (u32)$i;"},
	{4, THREAD, 0, "$v = {$l|$w};"},
	{3, THREAD, 0, "advance($v, {1|32|u0|blockDim.x});"},
	{4, THREAD, 0, "flag = $c;"},
	{4, BLOCK, 0, "{u0|u1} ^= $U;"},
	{2, THREAD, 0, "$( Quad x = load((const Quad *)in, $x); $v ^= x.a + x.d; $)"},
	{2, THREAD, 0,
	    "quads[g] = {$(v3, t, (u32)$i, u0$)|load((const Quad *)in, $x)};"},
	{2, THREAD, 0, "quads[g].{a|b|d} += quads[g].{a|c};"},
	{3, THREAD, CALLS, "descend($i & 3, &{v3|$0});"},
	{14, THREAD, FLOATS, "{f0|f1} {=|+=} $f;"},
	{4, THREAD, STRUCTS,
	    "{b0 = b1|b1 = $c ? b0 : b1|exchange(b0, b1)|b0 = Bits()};"},
	{4, THREAD, STRUCTS,
	    "{record = load((const Record *)in, $x)|records[g] = record|"
	    "exchange(record, records[g])|record = turn(record)};"},
	{3, THREAD, ARRAYS, "q = {r0 + ($a & 3)|$c ? q : r0 + 4|r0};"},
	{2, THREAD, ARRAYS,
	    "{memset(r1, (u8)$i, sizeof r1)|memcpy(r0, in + g, $a & 15)|"
	    "memcpy(r0 + 4, r0, 16)|memcpy(r1, r0 + 1, 5)};"},
	{10, THREAD, POINTERS, "{p0|p1|p0|p1|table[$i & 1]} = $p;"},

	{3, THREAD, ATOMICS, "atomic{Add|Sub}(&sums[$a & 7], (u32)$i);"},
	{3, THREAD, ATOMICS,
	    "{atomicXor(&sums[8|atomicOr(&sums[12|atomicMin(&sums[16|"
	    "atomicMax(&sums[20} + ($a & 3)], (u32)$i);"},
	{1, THREAD, ATOMICS,
	    "{atomicMin((i32 *)&sums[24]|atomicMax((i32 *)&sums[25]}, (i32)$i);"},
	{1, THREAD, ATOMICS,
	    "{atomicInc(&sums[26], 37u)|atomicDec(&sums[27], 1000u)};"},
	{1, THREAD, ATOMICS, "atomicAdd(&sums[28], atomicAdd(&sums[29], 1u));"},
	{1, THREAD, ATOMICS,
	    "if (g < 256) atomicAdd((float *)&sums[30], (float)($i & 3));"},
	{1, THREAD, ATOMICS, "atomicAdd((u64 *)&sums[32] + ($a & 1), (u64)$i);"},
	{1, THREAD, ATOMICS, "add_by_swap(&sums[36], (u32)$i);"},
	{3, THREAD, ATOMICS,
	    "$v = atomic{Exch|Add|And|Max|Inc|Dec}(&$0, (u32)$i);"},
	{1, THREAD, ATOMICS, "$v = atomicCAS(&$0, {v3|$0}, (u32)$i);"},
	{4, THREAD, ATOMICS | SHARED, "atomicAdd(&tally[$a & 7], (u32)$i);"},
	{2, THREAD, ATOMICS | SHARED,
	    "$v = atomic{Exch|Sub|Min}($c ? &$0 : &$2, (u32)$i);"},
	{8, BLOCK, ATOMICS | SHARED,
	    "__syncthreads(); $v ^= tally[$a & 7]; __syncthreads();"},

	{24, BLOCK, SHARED,
	    "$( u32 o = $O; __syncthreads(); if (o < n) $v ^= {$8|$9}; "
	    "__syncthreads(); $)"},
	{4, BLOCK, SHARED,
	    "$( u32 o = $O; __syncthreads(); if (o < n) $v ^= {$6|$7}; "
	    "__syncthreads(); $)"},
	{3, BLOCK, SHARED, "__syncthreads();"},
	{4, BLOCK, SHARED, "$v ^= __syncthreads_{count|count|and|or}($c);"},
	{8, WARP, SHARED | WARPS,
	    "$( u32 o = $O; __syncwarp(); if (o < n && o / 32 == t / 32) "
	    "$v ^= {$8|$9}; __syncwarp(); $)"},
	{20, MASKED, WARPS,
	    "$v ^= shuffle_{index|up|down|xor}($m, ({u32|i32|u64})$i, "
	    "{1|3|16|31|$a & 31}, {32|32|32|16|4});"},
	{8, MASKED, WARPS, "$v ^= __{ballot|ballot|any|all}_sync($m, $c);"},
	{2, MASKED, WARPS, "$v ^= __match_any_sync($m, (u32)$i & 5);"},
	{2, MASKED, WARPS, "$v ^= __reduce_{add|min|xor}_sync($m, (u32)$i);"},
	{1, MASKED, WARPS,
	    "if ($c) v0 ^= __ballot_sync($m, $c); "
	    "else v3 += __ballot_sync($m, $c);"},
	{10, MASKED, WARPS | NESTS, "$M"},

	{4, THREAD, HABITS, "maybe = pass_on({maybe|maybe ^ (u32)$i});"},
	{3, THREAD, HABITS, "if (has) $t ^= maybe;"},
	{6, THREAD, HABITS,
	    "$( bool set = $c; UNSET($T, x); if (set) x = {$i|$0++}; "
	    "u32 y = pass_on(x); if (set) $t ^= y; $)"},
	{4, THREAD, HABITS,
	    "$( bool set = $c; u32 y = {only_if(set, (u32)$i)|"
	    "quad_if(set, &quads[g]).{a|d}}; if (set) $t ^= y; $)"},
	{3, THREAD, HABITS,
	    "$( UNSET(u32, last); for (int k = 0; k < {3|8|args.few}; k++) $( "
	    "u32 now = in[g + k]; if (now > last) v3 += k ? $0 : 0; last = now; $) $)"},
	{16, MASKED, HABITS | WARPS,
	    "$( int leader = __ffs(__ballot_sync($m, true)) - 1; "
	    "UNSET({u32|u64}, x); if (t % 32 == leader) x = {$i|atomicAdd(&$0, 5u)}; "
	    "$v ^= __shfl_sync($m, x, leader, 32); $)"},
	/* nvcc wraps a finite constant that is too large for an unsigned type. */
	{5, THREAD, HABITS,
	    "$( OUT_OF_RANGE({{i32|i64}, x, {INFINITY|1e20f|3e9f|1e10f}|"
	    "{i32|u32|i64|u64}, x, {INFINITY|-INFINITY|-1e20f|-3e9f|-2.0f}}); "
	    "$v ^= {x|least<i64>(x, $i)}; $)"},
	{5, THREAD, HABITS,
	    "$( int first = $F; auto *all = BIASED({&$0|&$1|lined + 1}, first); "
	    "all[first + (int)args.zero] ^= $i; $)"},
	{5, THREAD, HABITS | SHARED,
	    "$( int first = $F; auto *all = BIASED({&$2|&$3}, first); "
	    "all[first + (int)args.zero] ^= $i; $)"},
	{3, THREAD, HABITS, "lined[$a & 3] ^= $i;"},

	{14, THREAD, WAITS,
	    "if (g < 400) $( Post *p = {own|own|posts}; u32 x = (u32)$i; "
	    "{while (atomicCAS(&p->lock, 0u, 1u)) POLL();|"
	    "while (atomicExch(&p->lock, 1u)) POLL();|"
	    "while (peek(&p->lock) $!$! atomicOr(&p->lock, 1u)) POLL();|"
	    "while (atomicAdd(&p->lock, 1u)) POLL();|"
	    "take_lock_after_backing_off(&p->lock);|"
	    "take_lock_through_memory(&p->lock, args.few);} "
	    "add_guarded(&p->sum, x); {|$t ^= $i;} atomicExch(&p->lock, 0u); $)"},
	{4, THREAD, WAITS,
	    "for (bool done = g >= 400; !done;) $( "
	    "if (!atomicCAS(&own->lock, 0u, 1u)) $( add_guarded(&own->sum, v3); "
	    "atomicExch(&own->lock, 0u); done = true; $) else POLL(); $)"},
	{5, THREAD, WAITS,
	    "if (g < 400) $( u32 mine = atomicAdd(&own->tickets, 1u); "
	    "while ({peek(&own->serving)|atomicAdd(&own->serving, 0u)} != mine) POLL(); "
	    "add_guarded(&own->served, (u32)$i); atomicAdd(&own->serving, 1u); $)"},
	/* A barrier made of a counter, which each thread or one for many polls. */
	{12, BLOCK, WAITS,
	    "$( u32 o = $O; goal += __syncthreads_count(true); __threadfence(); "
	    "atomicAdd(&own->arrived, 1u); "
	    "{while (peek(&own->arrived) < goal) POLL();|"
	    "while (__any_sync(~0u, peek(&own->arrived) < goal)) POLL();|"
	    "while (__syncthreads_or(peek(&own->arrived) < goal)) POLL();|"
	    "wait_through_leader(&own->arrived, goal);} "
	    "__threadfence(); if (o < n) $v ^= peek(&$6); __syncthreads(); $)"},
	/* For an earlier block, or for one of the first three, which may be later. */
	{6, THREAD, WAITS,
	    "if (g >= n && {t == 0|t % 32 == 0|$c}) "
	    "while (!HAS_STARTED(own - 1)) POLL();"},
	{4, BLOCK, WAITS,
	    "__syncthreads(); if (t == {0|n - 1}) "
	    "while (!HAS_STARTED(posts + {0|1|2})) POLL(); {|__syncthreads();}"},
	{10, MASKED, WAITS,
	    "for (int k = 0; k < {2|4|args.few + 1}; k++) "
	    "if ((k + t / {1|3|16}) % 2) v3 += {shuffle_xor($m, v3, {1|16}, 32)|"
	    "shuffle_index($m, t + k, 5, 32)|__ballot_sync($m, v3 & 2)};"},

	{12, THREAD, NESTS, "if ($C) $B"},
	{8, THREAD, NESTS, "if ($C) $B else $B"},
	{8, THREAD, NESTS, "for (int $J = 0; $J < ($L & {3|3|7}); $J++) $R"},
	{3, THREAD, NESTS, "for (int $J = {3|2|args.few}; $J > 0; $J--) $R"},
	{4, THREAD, NESTS,
	    "for ({int|u32|i64|size_t|u16} $J = $L & 127; $J < args.count; "
	    "$J += {32|37|blockDim.x + 16}) $R"},
	{2, THREAD, NESTS,
	    "for (int $J = 0; $J < 4 && ($J == 0 $!$! $C); $J++) $R"},
	{3, THREAD, 0,
	    "for (const $Y *at = (const $Y *)in + {g|(i8)$i|$l % 64}, "
	    "*end = at + {64|($i & 127)}; at < end; at += {31|blockDim.x + 9}) "
	    "v3 += (u32)at[{0|0|1|t}];"},
	{3, THREAD, 0,
	    "for ({int|u32|size_t} k = {0|1}; k < args.count; k++) v3 = v3 * 3 + "
	    "in[{(int)|(i64)|}{threadIdx.x|t} * {args.few|args.count|9} + k];"},
	{4, THREAD, NESTS, "$S"},
	{12, THREAD, NESTS | GOTOS, "$G"},
	{14, THREAD, IN_LOOP, "$X"},
	{8, THREAD, RETURNS,
	    "if ($c && {t % 4 == 1|t >= 40|$c|(t >= 40 $!$! in[g] < 60)}) $( {|$t = $i;|$o = $i;} "
	    "result[g] = v3; return; $)"},
	{0},
};

/* All that apply, at the end: what the variables hold goes into the result. */
const struct production digests[] = {
	{1, THREAD, 0, "mix(h, v0);"},
	{1, THREAD, 0, "mix(h, v1);"},
	{1, THREAD, 0, "mix(h, v2);"},
	{1, THREAD, 0, "mix(h, v3);"},
	{1, THREAD, 0, "mix(h, flag); mix(h, u0); mix(h, u1);"},
	{1, THREAD, FLOATS, "mix(h, bits_of(f0)); mix(h, bits_of(f1));"},
	{1, THREAD, STRUCTS, "mix(h, (u32)b0.a); mix(h, (u32)b0.c); mix(h, b0.e);"},
	{1, THREAD, STRUCTS, "mix(h, (u32)b1.b); mix(h, (u64)b1.d);"},
	{1, THREAD, STRUCTS, "mix(h, record.half); mix(h, record.words[1]);"},
	{1, THREAD, ARRAYS, "for (int k = 0; k < 8; k++) mix(h, r0[k]);"},
	{1, THREAD, ARRAYS, "mix(h, r1[t % 5]);"},
	{1, THREAD, POINTERS, "mix(h, *p0); mix(h, scalar);"},
	{1, THREAD, HABITS, "if (has) mix(h, maybe);"},
	{1, THREAD, HABITS,
	    "mix(h, lined[t % 4]); {|mix(h, address_of(lined) % 64);}"},
	{1, THREAD, SHARED, "mix(h, $2); mix(h, $3);"},
	{0},
};
/* clang-format on */
