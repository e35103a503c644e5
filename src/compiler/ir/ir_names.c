/*
 * The words for the IR's enums, which the text form and the emitters share.
 */
#include "config.h"

#include "compiler/ir/ir.h"

const struct ir_name ir_type_names[] = {
    {"void", IR_VOID},
    {"bool", IR_BOOL},
    {"i8", IR_I8},
    {"i16", IR_I16},
    {"i32", IR_I32},
    {"i64", IR_I64},
    {"f32", IR_F32},
    {"f64", IR_F64},
    {"pointer", IR_POINTER},
    {0},
};

const struct ir_name ir_space_names[] = {
    {"no_space", IR_NO_SPACE},
    {"global", IR_GLOBAL},
    {"shared", IR_SHARED},
    {"private", IR_PRIVATE},
    {"generic", IR_GENERIC},
    {0},
};

const struct ir_name ir_flag_names[] = {
    {"no_signed_wrap", IR_NO_SIGNED_WRAP},
    {"no_unsigned_wrap", IR_NO_UNSIGNED_WRAP},
    {"not_negative", IR_NOT_NEGATIVE},
    {"volatile", IR_VOLATILE},
    {"common", IR_COMMON},
    {"saved", IR_SAVED},
    {"strided", IR_STRIDED},
    {"spaced", IR_SPACED},
    {"tiled", IR_TILED},
    {"crossed", IR_CROSSED},
    {"rare", IR_RARE},
    {"queued", IR_QUEUED},
    {"often_regular", IR_OFTEN_REGULAR},
    {"walks", IR_WALKS},
    {"deferred", IR_DEFERRED},
    {"idles", IR_IDLES},
    {"inner_exit", IR_INNER_EXIT},
    {"input", IR_INPUT},
    {"own_row", IR_OWN_ROW},
    {"at_edge", IR_AT_EDGE},
    {0},
};

const struct ir_name ir_object_kind_names[] = {
    {"shared", IR_OBJECT_SHARED},
    {"dynamic_shared", IR_OBJECT_DYNAMIC_SHARED},
    {"stack", IR_OBJECT_STACK},
    {"private", IR_OBJECT_PRIVATE},
    {"parameters", IR_OBJECT_PARAMETERS},
    {0},
};

/* The image holds these, and cl/ has a function hp_NAME for most. */
const struct ir_name ir_site_kind_names[] = {
    {"read", SITE_READ},
    {"write", SITE_WRITE},
    {"atomic", SITE_ATOMIC},
    {"start", SITE_START},
    {"barrier", SITE_BARRIER},
    {"resume", SITE_RESUME},
    {"sync_warp", SITE_SYNC_WARP},
    {"phase", SITE_PHASE},
    {"branch", SITE_BRANCH},
    {"line", SITE_LINE},
    {"fence", SITE_FENCE},
    {"block_fence", SITE_BLOCK_FENCE},
    {"signal", SITE_SIGNAL},
    {"acquire", SITE_ACQUIRE},
    {"grid_wait", SITE_GRID_WAIT},
    {"warp", SITE_WARP},
    {"shuffle", SITE_SHUFFLE},
    {"declaration", SITE_DECLARATION},
    {"use", SITE_USE},
    {0},
};

const struct ir_name ir_shape_names[] = {
    {"unknown", IR_UNKNOWN},
    {"uniform", IR_UNIFORM},
    {"linear", IR_LINEAR},
    {"varying", IR_VARYING},
    {0},
};

const struct ir_name ir_use_names[] = {
    {"atomics", IR_USES_ATOMICS},
    {"barrier_counts", IR_USES_BARRIER_COUNTS},
    {"calls", IR_USES_CALLS},
    {"device_fences", IR_USES_DEVICE_FENCES},
    {"dynamic_shared", IR_USES_DYNAMIC_SHARED},
    {"found_pointers", IR_USES_FOUND_POINTERS},
    {"heap", IR_USES_HEAP},
    {"lane", IR_USES_LANE},
    {"log", IR_USES_LOG},
    {"parameters_object", IR_USES_PARAMETERS_OBJECT},
    {"patterns", IR_USES_PATTERNS},
    {"tiles", IR_USES_TILES},
    {"fields", IR_USES_FIELDS},
    {"segments", IR_USES_SEGMENTS},
    {"stack", IR_USES_STACK},
    {"matrices", IR_USES_MATRICES},
    {"warp_operations", IR_USES_WARP_OPERATIONS},
    {0},
};

const struct ir_name ir_style_names[] = {
    {"thread", IR_STYLE_THREAD},
    {"vector", IR_STYLE_VECTOR},
    {"serial", IR_STYLE_SERIAL},
    {0},
};

const struct ir_name ir_grouping_names[] = {
    {"block", IR_GROUP_BLOCK},
    {"warp", IR_GROUP_WARP},
    {"row", IR_GROUP_ROW},
    {"full_warps", IR_GROUP_FULL_WARPS},
    {0},
};

const struct ir_name ir_probe_names[] = {
    {"none", PROBES_NONE},
    {"check", PROBES_CHECK},
    {"metrics", PROBES_METRICS},
    {0},
};

const struct ir_name ir_fact_names[] = {
    {"plain", IR_FACT_PLAIN},
    {"flow", IR_FACT_FLOW},
    {"order", IR_FACT_ORDER},
    {"spaces", IR_FACT_SPACES},
    {"yields", IR_FACT_YIELDS},
    {"places", IR_FACT_PLACES},
    {"shapes", IR_FACT_SHAPES},
    {"pauses", IR_FACT_PAUSES},
    {"vectors", IR_FACT_VECTORS},
    {"ramps", IR_FACT_RAMPS},
    {"usage", IR_FACT_USAGE},
    {"exits", IR_FACT_EXITS},
    {0},
};

/* A mode's name is part of the name of its function or macro in cl/. */
static const struct ir_name atomic_names[] = {
    {"exchange", IR_ATOMIC_EXCHANGE},
    {"cas", IR_ATOMIC_CAS},
    {"add", IR_ATOMIC_ADD},
    {"sub", IR_ATOMIC_SUB},
    {"and", IR_ATOMIC_AND},
    {"or", IR_ATOMIC_OR},
    {"xor", IR_ATOMIC_XOR},
    {"smin", IR_ATOMIC_SMIN},
    {"smax", IR_ATOMIC_SMAX},
    {"umin", IR_ATOMIC_UMIN},
    {"umax", IR_ATOMIC_UMAX},
    {"inc", IR_ATOMIC_INC},
    {"dec", IR_ATOMIC_DEC},
    {"add_halves", IR_ATOMIC_ADD_HALVES},
    {"add_brains", IR_ATOMIC_ADD_BRAINS},
    {0},
};

static const struct ir_name call_names[] = {
    {"clock", IR_CALL_CLOCK},
    {"printf", IR_CALL_PRINTF},
    {"assert_fail", IR_CALL_ASSERT_FAIL},
    {"trap", IR_CALL_TRAP},
    {"bad_call", IR_CALL_BAD_CALL},
    {"stack_overflow", IR_CALL_STACK_OVERFLOW},
    {"malloc", IR_CALL_MALLOC},
    {"free", IR_CALL_FREE},
    {"load_whole", IR_CALL_LOAD_WHOLE},
    {"store_whole", IR_CALL_STORE_WHOLE},
    {0},
};

static const struct ir_name shuffle_names[] = {
    {"index", IR_SHUFFLE_INDEX},
    {"up", IR_SHUFFLE_UP},
    {"down", IR_SHUFFLE_DOWN},
    {"xor", IR_SHUFFLE_XOR},
    {0},
};

static const struct ir_name fence_names[] = {
    {"block", IR_FENCE_BLOCK},
    {"device", IR_FENCE_DEVICE},
    {"phase", IR_FENCE_PHASE},
    {0},
};

const struct ir_name *
ir_mode_names(enum ir_op op)
{
	static const struct ir_name *const names[IR_OP_COUNT] = {
	    [IR_ATOMIC] = atomic_names,
	    [IR_CALL] = call_names,
	    [IR_SHUFFLE] = shuffle_names,
	    [IR_FENCE] = fence_names,
	};

	return names[op];
}

const char *
ir_immediate_name(enum ir_op op)
{
	switch (ir_op_specs[op].immediate) {
	case IR_HAS_SAVE_NUMBER:
		return "save";
	case IR_HAS_STRIDE:
		return "stride";
	case IR_HAS_SCALE:
		return "scale";
	case IR_HAS_WALK:
		return "walk";
	default:
		return NULL;
	}
}

const char *
ir_name_of(const struct ir_name *names, unsigned value)
{
	while (names->name && names->value != value)
		names++;
	assert(names->name);
	return names->name;
}

const struct ir_name *
ir_find_name(const struct ir_name *names, const char *name)
{
	for (; name && names->name; names++)
		if (!strcmp(names->name, name))
			return names;
	return NULL;
}

const char *
ir_type_name(enum ir_type type)
{
	return ir_name_of(ir_type_names, type);
}
