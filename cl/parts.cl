
/*
 * A kernel of the serial style that is cut into parts, as cut_into_parts.c
 * describes.  A part is a function that runs one thread from an entry, and
 * returns the entry of another part at which it goes on, or HD_TURN_ENDS.
 */
#define HD_TURN_ENDS (~0u)

#if HD_WAITS
#define HD_BLOCKS residents
#define HD_BLOCKS_TYPE hd_residents
#else
#define HD_BLOCKS worker
#define HD_BLOCKS_TYPE hd_worker
#endif

/* A part borrows the kernel's variables, and macros give it their usual names. */
#define HD_PART(number) \
	HD_OUTLINE uint hd_part##number(uint entry, __global hd_state *s, \
	    const hd_args *args_at, hd_context *cx_at, \
	    const hd_turns *turns_at, HD_BLOCKS_TYPE *blocks_at, \
	    ulong PARAMETERS)
#define HD_CALL_PART(number) \
	hd_part##number(entry, s, &args, &cx, &turns, &HD_BLOCKS, PARAMETERS)

/*
 * PoCL inlines each call of its own functions at a cost that grows with their
 * number, and a kernel full of math has thousands of these two.
 */
#ifdef __FMA__
#undef fma
#undef fabs
#define HD_BUILTIN(name, x, ...) \
	__builtin_choose_expr(sizeof(x) == 4, __builtin_##name##f(__VA_ARGS__), \
	    __builtin_##name(__VA_ARGS__))
#define fma(a, b, c) HD_BUILTIN(fma, a, a, b, c)
#define fabs(x) HD_BUILTIN(fabs, x, x)
#endif
