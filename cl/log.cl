
/*
 * The log: the records that printf, assert and trap leave for the host, as
 * src/image/launch.h defines them.  Each record is measured, given its room,
 * and then written.
 */
enum {
	HD_ERROR_ILLEGAL_ADDRESS = 700,
	HD_ERROR_ASSERT = 710,
	HD_ERROR_INVALID_PC = 718,
	HD_ERROR_LAUNCH_FAILURE = 719
};

typedef struct {
	uint used, capacity, fault, lost;
} hd_log;

typedef struct {
	__global uchar *bytes; /* null while measuring */
	uint size;
	uint room;
} hd_record;

/* A record starts as the 8 bytes of its struct launch_record. */
#define HD_NEW_RECORD {0, 8, 0}
#define HD_STDOUT 1
#define HD_STDERR 2

/*
 * Unrolled, this code would take more registers than most kernels need.  rusticl 25
 * aborts on these loops if they have the pragma.
 */
#ifdef HD_MESA
#define HD_ROLLED
#else
#define HD_ROLLED _Pragma("unroll 1")
#endif

#define HD_LOG ((volatile __global hd_log *)HD_GLOBAL(cx.log))

HD_INLINE void
hd_put_byte(hd_record *record, uchar byte)
{
	if (record->size < record->room)
		record->bytes[record->size] = byte;
	record->size++;
}

HD_INLINE void
hd_put_word(hd_record *record, ulong word)
{
	if (record->size < record->room)
		*(__global hd_ulong_8 *)(record->bytes + record->size) = word;
	record->size += 8;
}

HD_INLINE void
hd_end_text(hd_record *record)
{
	HD_ROLLED do
		hd_put_byte(record, 0);
	while (record->size % 8);
}

HD_INLINE void
hd_put_literal(hd_record *record, __constant char *text)
{
	HD_ROLLED while (*text)
		hd_put_byte(record, *text++);
	hd_end_text(record);
}

HD_INLINE uchar
hd_byte(hd_context cx, ulong address)
{
	return HD_LOAD(hd_uchar_1, address);
}

static void
hd_put_text(hd_context cx, hd_record *record, ulong text, uint most)
{
	if (!text) {
		hd_put_literal(record, "(null)");
		return;
	}
	HD_ROLLED for (uchar byte; most && (byte = hd_byte(cx, text));
	    most--, text++)
		hd_put_byte(record, byte);
	hd_end_text(record);
}

/*
 * A caller puts a record's contents in a loop on this.  The first trip measures
 * them, and this then takes the room and gives true, so that a second trip
 * writes them.  False after that, or if there is no room.
 */
static bool
hd_open_record(hd_context cx, hd_record *record, uint stream)
{
	__global hd_log *log = (__global hd_log *)HD_LOG;
	uint size = record->size, capacity = log->capacity;

	if (record->bytes)
		return false;
	/*
	 * Whoever goes past the end puts the count back.  Until then all others
	 * fail too.  Looking first keeps the count from wrapping.
	 */
	bool fits = size <= capacity - min(log->used, capacity);
	uint used = fits ? atomic_add(&log->used, size) : ~0u;

	if (!fits || used > capacity - size) {
		atomic_min(&log->used, used);
		atomic_inc(&log->lost);
		return false;
	}
	record->bytes = (__global uchar *)(log + 1) + used;
	record->room = size;
	record->size = 0;
	hd_put_word(record, size | (ulong)stream << 32);
	return true;
}

/* Arguments lie in a row, each aligned to its size. */
HD_INLINE ulong
hd_take_argument(hd_context cx, ulong *next, bool wide)
{
	ulong at = wide ? (*next + 7) & ~7ul : *next;

	*next = at + (wide ? 8 : 4);
	return wide ? HD_LOAD(hd_ulong_8, at) : (int)HD_LOAD(hd_uint_4, at);
}

HD_INLINE bool
hd_is_one_of(uchar c, __constant char *set)
{
	while (*set && *set != c)
		set++;
	return *set;
}

/* Returns how many arguments the format takes. */
static uint
hd_put_arguments(hd_context cx, hd_record *record, ulong format, ulong next)
{
	uint count = 0, precision = ~0u;
	bool inside = false, wide = false;

	for (uchar c; (c = hd_byte(cx, format)); format++) {
		if (!inside) {
			inside = c == '%';
			wide = false;
			precision = ~0u;
		} else if (hd_is_one_of(c, "0123456789")) {
			if (precision != ~0u)
				precision = 10 * precision + c - '0';
		} else if (hd_is_one_of(c, "+- #'.hlLjzt")) {
			wide |= hd_is_one_of(c, "lLjzt");
			precision = c == '.' ? 0 : precision;
		} else if (!hd_is_one_of(c, "*cdiouxXaAeEfFgGps")) {
			inside = false;
		} else {
			bool integer = hd_is_one_of(c, "diouxX");
			ulong word = next ? hd_take_argument(cx, &next,
						integer ? wide : c != '*' && c != 'c')
					  : 0;

			if (c == 's')
				hd_put_text(cx, record, word, precision);
			else
				hd_put_word(record, word);
			inside = c == '*';
			precision = inside && !precision ? (uint)word : precision;
			count++;
		}
	}
	return count;
}

/*
 * A warp's lines come out in program order if its lanes make each call together.
 * So the driver must not copy a call onto each side of a branch.  Nor may this
 * function hold a loop on an atomic or volatile access, or a warp function:
 * NVIDIA's compiler would then let lanes that skip a call run ahead.
 */
HD_OUTLINE __attribute__((noduplicate)) uint
hd_printf(hd_context cx, ulong format, ulong arguments)
{
	hd_record record = HD_NEW_RECORD;
	uint count;

	if (!format)
		return -1;

	hd_put_text(cx, &record, format, ~0u);
	count = hd_put_arguments(cx, &record, format, arguments);
	if (hd_open_record(cx, &record, HD_STDOUT)) {
		hd_put_text(cx, &record, format, ~0u);
		hd_put_arguments(cx, &record, format, arguments);
	}
	return count;
}

HD_OUTLINE void
hd_assert_fail(hd_context cx, ulong text, ulong file, uint line, ulong function,
    uint block_x, uint block_y, uint block_z, uint x, uint y, uint z)
{
	const uint place[] = {block_x, block_y, block_z, x, y, z};
	hd_record record = HD_NEW_RECORD;

	atomic_cmpxchg(&HD_LOG->fault, 0, HD_ERROR_ASSERT);
	HD_ROLLED do {
		hd_put_literal(&record,
		    "%s:%u: %s: block: [%u,%u,%u], thread: [%u,%u,%u] "
		    "Assertion `%s` failed.\n");
		hd_put_text(cx, &record, file, ~0u);
		hd_put_word(&record, line);
		hd_put_text(cx, &record, function, ~0u);
		HD_ROLLED for (uint i = 0; i < 6; i++)
			hd_put_word(&record, place[i]);
		hd_put_text(cx, &record, text, ~0u);
	} while (hd_open_record(cx, &record, HD_STDERR));
}

HD_INLINE void
hd_trap(hd_context cx)
{
	atomic_cmpxchg(&HD_LOG->fault, 0, HD_ERROR_LAUNCH_FAILURE);
}

/* The first thread to fail says why. */
HD_OUTLINE void
hd_fail(hd_context cx, uint error, __constant char *why)
{
	hd_record record = HD_NEW_RECORD;

	if (atomic_cmpxchg(&HD_LOG->fault, 0, error))
		return;
	HD_ROLLED do
		hd_put_literal(&record, why);
	while (hd_open_record(cx, &record, HD_STDERR));
}

#define hd_stack_overflow(cx) \
	hd_fail(cx, HD_ERROR_ILLEGAL_ADDRESS, \
	    "heddle: a recursion overflowed its thread's stack; " \
	    "cudaDeviceSetLimit(cudaLimitStackSize, ...) gives it more\n")
#define hd_bad_call(cx) \
	hd_fail(cx, HD_ERROR_INVALID_PC, \
	    "heddle: a kernel made a virtual or indirect call to something that " \
	    "is not a device function of the right type in its module\n")
