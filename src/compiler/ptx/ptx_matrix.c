/*
 * PTX's instructions on matrices that the lanes of a warp hold between them.
 * NVIDIA's GPUs run them as they are.
 *
 * All shapes are made of tiles of 8 rows by 16 bytes, which take one register in
 * each lane: lane 4g + t has the t'th word of row g.  For D = A B + C, the rows
 * of a tile of B are columns of the matrix, and a tile of C or D is 8 by 8, with
 * two elements in each lane.  cl/matrix.cl multiplies such tiles.
 */
#include "config.h"

#include <string.h>

#include "compiler/ptx/ptx.h"

/* The formats that cl/matrix.cl knows, by the kinds of their types. */
#define FORMATS "hgtemsuij"
/* For each number of rows, DEPTHS of them. */
#define SHAPES \
	"m8n8k4 m8n8k8 m8n8k16 m8n8k32 m8n8k64 " \
	"m16n8k4 m16n8k8 m16n8k16 m16n8k32 m16n8k64"
#define DEPTHS 5

struct product {
	struct ptx_type d, a, b;
	unsigned down;	 /* tiles in a column of A */
	unsigned across; /* tiles in a row of A */
	bool saturates;
	struct list results;
	/* The registers of A, B and C, one after the other. */
	struct list inputs;
	LLVMValueRef *as, *bs, *cs;
};

static void
take_warp_modifiers(struct ptx *p)
{
	if (!ptx_take(p, "sync") || !ptx_take(p, "aligned"))
		ptx_unsupported(p);
}

/* The first architecture that has the instruction; zero if none has. */
static unsigned
architecture_of(const struct product *m)
{
	bool is_small = m->across == 1;
	bool is_same = m->a.kind == m->b.kind && m->a.width == m->b.width;
	bool in_float = m->d.kind == 'f' && m->d.width == 32;
	bool in_half = m->d.kind == 'h' && m->d.width == 16;

	if (m->a.kind == 'f')
		return is_same && m->a.width == 64 && m->d.kind == 'f' &&
			m->d.width == 64 && (m->down == 2 || is_small) &&
			m->across <= 4
		    ? (m->down == 2 ? 90 : 80)
		    : 0;
	if (m->a.width != m->b.width || m->across > m->down ||
	    ptx_element_count(m->a) > 1)
		return 0;
	if (strchr("suij", m->a.kind))
		return strchr("suij", m->b.kind) && m->a.width <= 8 &&
			m->d.kind == 's' && m->d.width == 32
		    ? (m->down == 2 ? 80 : 75)
		    : 0;
	if (m->down != 2 || !(in_float || in_half))
		return 0;
	if (strchr("em", m->a.kind))
		return strchr("em", m->b.kind) ? 89 : 0;
	if (!is_same || !ptx_is_short(m->a) || (in_half && m->a.kind != 'h'))
		return 0;
	return m->a.kind == 'h' && is_small ? 75 : 80;
}

/* How a register holds elements of the type. */
static struct ptx_type
register_type(struct ptx_type type)
{
	return type.kind == 'f' ? type : PTX_U32;
}

static void
read_registers(struct ptx *p, struct list *values, unsigned index,
    unsigned count, struct ptx_type type)
{
	struct list registers = ptx_registers(p, index, count);

	for (unsigned i = 0; i < count; i++)
		list_add(&p->program->arena, values,
		    ptx_read(p, registers.items[i], register_type(type)));
}

static void
multiply_doubles(struct ptx *p, const struct product *m)
{
	for (unsigned i = 0; i < m->results.count; i++) {
		LLVMValueRef sum = m->cs[i];

		for (unsigned j = 0; j < m->across; j++)
			sum = PTX_CALL(p, "multiply_doubles", m->d,
			    m->as[j * m->down + i / 2], m->bs[j], sum,
			    ptx_word(p, i % 2));
		ptx_write(p, m->results.items[i], m->d, sum);
	}
}

static LLVMValueRef
format_of(const struct ptx *p, struct ptx_type type)
{
	return ptx_word(p, (uint32_t)(strchr(FORMATS, type.kind) - FORMATS));
}

/*
 * The four floats of A B + C.  A product of integers is exact in a float, but C
 * may not be, so it is left out.
 */
static LLVMValueRef
multiply_in_float(struct ptx *p, const struct product *m)
{
	LLVMTypeRef real = ptx_llvm_type(p, PTX_F32);
	LLVMValueRef zero = ptx_word(p, 0), all = ptx_word(p, UINT32_MAX);
	LLVMValueRef x[13] = {format_of(p, m->a), format_of(p, m->b),
	    ptx_word(p, m->across)};

	for (unsigned i = 0; i < 4; i++) {
		x[3 + i] = i < m->down * m->across ? m->as[i] : zero;
		if (m->d.kind == 'h')
			x[9 + i] = ptx_widen(p, m->cs[i / 2],
			    (struct ptx_type){'h', 32}, i % 2);
		else
			x[9 + i] =
			    m->d.kind == 'f' ? m->cs[i] : LLVMConstNull(real);
	}
	x[7] = m->bs[0];
	x[8] = m->across > 1 ? m->bs[1] : zero;
	/* Lanes that have come different ways meet here. */
	llvm_builtin(p->b, "__heddle_sync_warp", BUILTIN_SYNC,
	    ptx_llvm_type(p, PTX_VOID), &all, 1);
	return llvm_builtin(p->b, MATRIX_NAME, BUILTIN_WARP,
	    LLVMArrayType2(real, 4), x, COUNT_OF(x));
}

static void
multiply_words(struct ptx *p, const struct product *m)
{
	LLVMValueRef sums = multiply_in_float(p, m);

	for (unsigned i = 0; i < m->results.count; i++) {
		unsigned count = m->d.kind == 'h' ? 2 : 1;
		LLVMValueRef result = NULL;

		for (unsigned j = 0; j < count; j++) {
			LLVMValueRef sum = LLVMBuildExtractValue(p->b, sums,
			    count * i + j, "");

			result = count == 1
			    ? sum
			    : ptx_pack(p, result, ptx_shorten(p, sum, m->d, 0),
				  m->d, j);
		}
		if (m->d.kind == 's') {
			LLVMValueRef both[] = {m->cs[i],
			    LLVMBuildFPToSI(p->b, result, LLVMTypeOf(m->cs[i]),
				"")};

			result = m->saturates
			    ? llvm_intrinsic(p->b, "llvm.sadd.sat", both, 2)
			    : LLVMBuildAdd(p->b, both[0], both[1], "");
		}
		ptx_write(p, m->results.items[i], register_type(m->d), result);
	}
}

static unsigned
take_shape(struct ptx *p, struct product *m)
{
	const struct ptx_type *types = p->instruction.types;
	int shape = ptx_choose(p, SHAPES);

	take_warp_modifiers(p);
	if (shape < 0 || p->instruction.type_count != 4 ||
	    types[3].kind != types[0].kind ||
	    types[3].width != types[0].width || ptx_choose(p, "row col") != 0 ||
	    ptx_choose(p, "row col") != 1)
		return 0;
	*m = (struct product){.d = types[0], .a = types[1], .b = types[2]};
	m->down = 1 + (unsigned)shape / DEPTHS;
	/* A tile of doubles has two words in each lane. */
	m->across = (4U << shape % DEPTHS) * m->a.width /
	    (m->a.width == 64 ? 256 : 128);
	m->saturates = m->d.kind == 's' && ptx_take(p, "satfinite");
	if (m->a.kind == 'f')
		ptx_take(p, "rn");
	return m->across && !p->instruction.modifiers.count ? architecture_of(m)
							    : 0;
}

PTX_TRANSLATOR(multiply)
{
	struct product m;
	unsigned architecture = take_shape(p, &m);

	if (!architecture) {
		ptx_unsupported(p);
		return;
	}

	unsigned a = m.down * m.across, d = m.down * (m.d.kind == 'h' ? 1 : 2);

	m.results = ptx_registers(p, 0, d);
	read_registers(p, &m.inputs, 1, a, m.a);
	read_registers(p, &m.inputs, 2, m.across, m.b);
	read_registers(p, &m.inputs, 3, d, m.d);
	m.as = (LLVMValueRef *)m.inputs.items;
	m.bs = m.as + a;
	m.cs = m.bs + m.across;

	LLVMBasicBlockRef rest = ptx_begin_native(p,
	    &(struct ptx_native){architecture,
		str_format("%s %s, %s, %s, %s;", p->instruction.text,
		    ptx_native_vector(0, d), ptx_native_vector(d, a),
		    ptx_native_vector(d + a, m.across),
		    ptx_native_vector(d + a + m.across, d)),
		m.results, register_type(m.d), m.inputs, true});

	if (m.a.kind == 'f')
		multiply_doubles(p, &m);
	else
		multiply_words(p, &m);
	ptx_end_native(p, rest);
}

/* ldmatrix, or stmatrix if the variant is true.  Lane 8i + g gives tile i's row g. */
PTX_TRANSLATOR(transfer)
{
	int size = ptx_choose(p, "x1 x2 x4");
	unsigned count = size < 0 ? 1 : 1U << size;
	bool transposes = ptx_take(p, "trans");
	const char *opcode = str_format("%s.sync.aligned.m8n8.x%u%s.shared.b16",
	    p->instruction.opcode, count, transposes ? ".trans" : "");
	struct list tiles = ptx_registers(p, (unsigned)variant, count);
	LLVMValueRef row = ptx_pointer(p, !variant, ptx_take_space(p));
	LLVMValueRef start = ptx_shared_start(p);
	LLVMValueRef offset = ptx_cast(p, ptx_shared_address(p, row),
	    ptx_llvm_type(p, PTX_U32), false);
	struct ptx_native native = {.architecture = variant ? 90 : 75,
	    .type = PTX_U32};

	take_warp_modifiers(p);
	if (size < 0 || !ptx_take(p, "m8n8") ||
	    p->instruction.types[0].width != 16)
		ptx_unsupported(p);
	list_add(&p->program->arena, &native.inputs,
	    LLVMBuildGEP2(p->b, ptx_llvm_type(p, PTX_U8), start, &offset, 1,
		""));
	if (variant)
		read_registers(p, &native.inputs, 1, count, PTX_U32);
	else
		native.results = tiles;
	native.text = variant
	    ? str_format("%s [%%0], %s;", opcode, ptx_native_vector(1, count))
	    : str_format("%s %s, [%%%u];", opcode, ptx_native_vector(0, count),
		  count);

	LLVMBasicBlockRef rest = ptx_begin_native(p, &native);

	for (unsigned i = 0; i < count; i++)
		if (variant)
			PTX_CALL(p, "store_tile", PTX_VOID, start, offset,
			    ptx_word(p, i), ptx_word(p, transposes),
			    native.inputs.items[1 + i]);
		else
			ptx_write(p, tiles.items[i], PTX_U32,
			    PTX_CALL(p, "load_tile", PTX_U32, start, offset,
				ptx_word(p, i), ptx_word(p, transposes)));
	ptx_end_native(p, rest);
}

PTX_TRANSLATOR(transpose)
{
	LLVMValueRef tile = ptx_source_as(p, 1, PTX_U32);

	take_warp_modifiers(p);
	if (!ptx_take(p, "m8n8") || !ptx_take(p, "trans"))
		ptx_unsupported(p);

	LLVMBasicBlockRef rest = ptx_begin_native(p,
	    &(struct ptx_native){75,
		"movmatrix.sync.aligned.m8n8.trans.b16 %0, %1;",
		ptx_registers(p, 0, 1), PTX_U32, {(void **)&tile, 1, 1}, true});

	ptx_result_as(p, PTX_U32, PTX_CALL(p, "transpose_tile", PTX_U32, tile));
	ptx_end_native(p, rest);
}

const struct ptx_opcode ptx_matrix_opcodes[] = {
    {"mma", multiply, "f" FORMATS, 0},
    {"ldmatrix", transfer, "b", false},
    {"stmatrix", transfer, "b", true},
    {"movmatrix", transpose, "b", 0},
    {NULL, NULL, NULL, 0},
};
