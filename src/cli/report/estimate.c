/*
 * A launch's time on a named GPU.  Each part of the GPU is given the time that it
 * would need if it alone had work, and the launch takes a little longer than the
 * slowest.  The constants were fitted to bench/estimate/fitting.cu on an H100.
 */
#include "config.h"

#include <math.h>
#include <stdlib.h>

#include "cli/report/estimate.h"

#define WARP_SIZE 32
#define SECTOR 32
#define LINE 128
#define SCHEDULERS 4
/* Of the products in one IR_MATRIX of halves. */
#define MATRIX_PRODUCTS (16 * 8 * 16)

/* How sharply the slowest part sets the time: the power of a norm. */
#define SHARPNESS 4.0
#define LAUNCH_SECONDS 2e-6
#define DRAM_EFFICIENCY 0.88
/* Memory that a launch may expect to find in L2, as a part of that. */
#define L2_WARM 0.5
/* For each SM, in a cycle. */
#define L2_READ_BYTES 32.0
#define L2_WRITE_BYTES 16.0

/* All in cycles. */
#define BLOCK_START 158.0 /* on one SM */
#define L2_LINE 2.0	  /* for each SM, for L2 to take a read of one line */
#define L2_WRITTEN_LINE 3.5
#define L1_REQUEST 2.0 /* at least, for a request to global memory */
#define L1_LINE 0.25
/* Of atomics: for each sector or pass, and for each lane that collides. */
#define ATOMIC_SECTOR 1.3
#define ATOMIC_COLLISION 0.55
#define REAL_ATOMIC_COLLISION 3.5
#define REAL_SHARED_PASS 5.0 /* which is a loop of swaps */
#define REAL_SHARED_COLLISION 1.9
#define INSTRUCTION_LATENCY 3.0
#define SHARED_LATENCY 8.0
#define BARRIER_LATENCY 30.0
#define L1_LATENCY 35.0
#define L2_LATENCY 280.0
#define DRAM_LATENCY 600.0

/* How many of a GPU's instructions each class stands for. */
static const double instructions_in[PROBE_CLASS_COUNT] = {
    [PROBE_FLOAT] = 1,
    [PROBE_FLOAT_FMA] = 1,
    [PROBE_DOUBLE] = 1,
    [PROBE_DOUBLE_FMA] = 1,
    [PROBE_SLOW_FLOAT] = 8,
    [PROBE_SLOW_DOUBLE] = 16,
    [PROBE_DIVISION] = 18,
    [PROBE_INTEGER] = 0.6,
    [PROBE_INDEX] = 0.25,
    [PROBE_CONVERSION] = 1,
    [PROBE_ACCESS] = 1,
    [PROBE_SHUFFLE] = 1,
    [PROBE_BLOCK_BARRIER] = 1,
    [PROBE_MATRIX] = 1,
};
#define INSTRUCTIONS_IN_BRANCH 0.5

const struct limit_words limit_words[LIMIT_COUNT] = {
    {"dram", "DRAM bandwidth",
	"Move fewer bytes: use whole sectors, narrower types, "
	"or one kernel in place of several."},
    {"l2", "L2 bandwidth",
	"Coalesce the accesses, and keep what a block uses again in shared "
	"memory."},
    {"l1", "L1 and shared memory",
	"Make fewer requests: coalesce them, remove bank conflicts, and have "
	"each thread work out several results from values in registers."},
    {"atomics", "atomics",
	"Too many go to the same words. Combine the values in each warp or "
	"block first, and add one total."},
    {"arithmetic", "arithmetic",
	"The arithmetic units are busy, so only less or cheaper arithmetic "
	"will help, such as float in place of double."},
    {"instructions", "instructions",
	"Give each thread more work for its indices and barriers, avoid / and "
	"% by variables, and keep a warp's lanes on one path."},
    {"latency", "latency",
	"Too few warps are running to fill each other's waits. Launch more "
	"threads, or give each several independent loads."},
    {"launch", "starting the launch and its blocks",
	"Use fewer launches and larger blocks, with more work in each."},
};

/* Addresses that the sites of one kind have reached, and how much of them. */
struct region {
	bool written;
	double low, high;
	double fresh, scattered, used; /* bytes, summed over the blocks */
};

/* What a launch asks of any GPU.  The units are warps' requests, or bytes. */
struct demand {
	double operations[PROBE_CLASS_COUNT], lanes[PROBE_CLASS_COUNT];
	double instructions;
	double shared_requests, shared_passes, l1_passes;
	double requests, read_bytes, read_lines, written_bytes, written_lines;
	double waits;
	double atomic_cycles;
	struct region *regions;
	size_t region_count;
};

bool
launch_can_be_estimated(const struct launch *launch)
{
	return launch->sampled && !launch->variant->why_uncounted;
}

static void
add_shared(struct demand *d, const struct site *site, const struct counts *c)
{
	double requests = (double)c->requests, passes = (double)c->cost;

	/* Four loads become one, which takes two passes or more. */
	if (site->mix[PROBE_JOINED]) {
		passes = fmax(passes, 2 * requests) / 4;
		d->instructions -= 0.75 * requests;
	}
	if (site_metric(site, true) == ATOMICS)
		passes = site->mix[PROBE_REAL]
		    ? REAL_SHARED_PASS * passes +
			REAL_SHARED_COLLISION * (double)c->collisions
		    : passes + ATOMIC_COLLISION * (double)c->collisions;
	d->shared_requests += requests;
	d->shared_passes += passes;
}

/* L2 takes those on one line in turn, and neighbouring lines share its slices. */
static void
add_atomics(struct demand *d, const struct site *site,
    const struct tally *tally)
{
	const struct counts *c = &tally->counts;
	double lines = ceil((double)(tally->high - tally->low) / LINE);
	/* nvcc has a warp add its integers up first, if they go to one word. */
	bool summed =
	    !site->mix[PROBE_REAL] && c->collisions + c->requests == c->lanes;
	double cycles = ATOMIC_SECTOR * (double)c->cost;

	if (!summed)
		cycles += (double)c->collisions *
		    (site->mix[PROBE_REAL] ? REAL_ATOMIC_COLLISION
					   : ATOMIC_COLLISION);
	d->atomic_cycles =
	    fmax(d->atomic_cycles, cycles / sqrt(fmax(lines, 1)));
}

static void
add_global(struct demand *d, const struct site *site, const struct tally *tally)
{
	const struct counts *c = &tally->counts;
	enum metric metric = site_metric(site, false);
	double requests = (double)c->requests, lines = (double)tally->lines;
	double bytes = SECTOR * (double)c->cost;
	double fresh = SECTOR * (double)tally->fresh;
	bool written = metric != GLOBAL_LOADS;

	d->requests += requests;
	d->l1_passes += fmax(fmax(L1_REQUEST * requests, L1_LINE * lines),
	    (double)tally->passes);
	d->waits += requests * site->mix[PROBE_WAIT] / 4;
	*(written ? &d->written_bytes : &d->read_bytes) += bytes;
	*(written ? &d->written_lines : &d->read_lines) += lines;
	if (metric == ATOMICS)
		add_atomics(d, site, tally);
	/* With a line for each sector, and no block using one twice. */
	*APPEND(d->regions, d->region_count) = (struct region){written,
	    (double)tally->low, (double)tally->high, fresh,
	    lines * SECTOR > 0.75 * bytes && fresh > 0.75 * bytes &&
		    lines > 8 * requests
		? fresh
		: 0,
	    SECTOR * (double)c->least};
}

static struct demand
find_demand(const struct launch *launch)
{
	struct demand d = {0};

	for (size_t i = 0; i < launch->tally_count; i++) {
		const struct tally *tally = &launch->tallies[i];
		const struct site *site = tally->site;
		double requests = (double)tally->counts.requests;
		enum metric metric = site_metric(site, tally->shared);

		if (metric == BRANCHES)
			d.instructions += INSTRUCTIONS_IN_BRANCH * requests;
		else if (metric != OPERATIONS)
			(tally->shared ? add_shared(&d, site, &tally->counts)
				       : add_global(&d, site, tally));
		for (int j = 0; metric == OPERATIONS && j < PROBE_CLASS_COUNT;
		    j++) {
			d.operations[j] += requests * site->mix[j];
			d.lanes[j] +=
			    (double)tally->counts.lanes * site->mix[j];
			d.instructions +=
			    requests * site->mix[j] * instructions_in[j];
		}
	}
	return d;
}

static int
compare_regions(const void *left, const void *right)
{
	const struct region *a = left, *b = right;

	if (a->written != b->written)
		return a->written - b->written;
	return (a->low > b->low) - (a->low < b->low);
}

static void
merge_regions(struct demand *d)
{
	size_t count = 0;

	if (d->region_count)
		qsort(d->regions, d->region_count, sizeof *d->regions,
		    compare_regions);
	for (size_t i = 0; i < d->region_count; i++) {
		const struct region *next = &d->regions[i];
		struct region *last = &d->regions[count ? count - 1 : 0];

		if (!count || next->written != last->written ||
		    next->low >= last->high) {
			d->regions[count++] = *next;
			continue;
		}
		last->high = fmax(last->high, next->high);
		last->fresh += next->fresh;
		last->scattered += next->scattered;
		last->used += next->used;
	}
	d->region_count = count;
}

/* Registers may lower it further, but only nvcc knows how many there are. */
static void
find_occupancy(const struct gpu *gpu, const struct launch *launch,
    struct estimate *e)
{
	unsigned threads =
	    (launch->threads + WARP_SIZE - 1) / WARP_SIZE * WARP_SIZE;
	double by_shared = launch->shared_size
	    ? floor(1024 * gpu->shared_kilobytes / (double)launch->shared_size)
	    : INFINITY;

	e->resident_blocks = gpu->threads / threads;
	e->occupancy_limit = "threads";
	if (gpu->blocks < e->resident_blocks) {
		e->resident_blocks = gpu->blocks;
		e->occupancy_limit = "blocks";
	}
	if (by_shared < e->resident_blocks) {
		e->resident_blocks = (unsigned)fmax(by_shared, 1);
		e->occupancy_limit = "shared memory";
	}
	e->occupancy = (double)(e->resident_blocks * threads) / gpu->threads;
	e->waves = (double)launch->blocks / (gpu->sms * e->resident_blocks);
}

/*
 * A block's first read of a sector misses L1.  So does a later one, if the SM's
 * blocks have read more than L1 holds in between.
 */
static double
find_l1_misses(const struct gpu *gpu, const struct launch *launch,
    const struct demand *d, double resident)
{
	double warps = ceil((double)launch->threads / WARP_SIZE);
	double room = fmax(gpu->l1_kilobytes - gpu->shared_kilobytes,
	    gpu->l1_kilobytes - resident * (double)launch->shared_size / 1024);
	double missed = 0;

	for (size_t i = 0; i < d->region_count; i++)
		missed += d->regions[i].written ? 0 : d->regions[i].fresh;

	double each_tick = missed / fmax(d->requests, 1) * warps * resident;

	for (int age = 1; age < PROBE_AGES; age++)
		if (ldexp(each_tick, age - 1) > 1024 * room)
			missed += SECTOR * (double)launch->ages[age];
	return missed;
}

/*
 * Blocks that run together find each other's data in L2, so a region is moved
 * once.  Scattered accesses miss in proportion to what L2 cannot hold, and move
 * two sectors for one.  A sector that is only partly written is also read.
 */
static void
find_dram_bytes(const struct gpu *gpu, const struct demand *d,
    struct estimate *e)
{
	double room = L2_WARM * gpu->l2_megabytes * 1024 * 1024, footprint = 0;

	for (size_t i = 0; i < d->region_count; i++) {
		const struct region *region = &d->regions[i];
		double extent = region->high - region->low;
		double once = fmin(extent, region->fresh + region->scattered);

		footprint += once;
		e->dram_bytes +=
		    (region->written && region->used < 0.75 * once ? 2 : 1) *
		    fmax(once,
			2 * region->scattered * fmax(0, 1 - room / extent));
	}
	e->fits_l2 = footprint <= room;
}

/* The cycles of the busiest kind of arithmetic unit, on one SM. */
static double
arithmetic_cycles(const struct gpu *gpu, const double *n)
{
	double floats = n[PROBE_FLOAT] + n[PROBE_FLOAT_FMA];
	double doubles =
	    n[PROBE_DOUBLE] + n[PROBE_DOUBLE_FMA] + 10 * n[PROBE_SLOW_DOUBLE];
	double special =
	    n[PROBE_SLOW_FLOAT] + n[PROBE_CONVERSION] + 3 * n[PROBE_DIVISION];

	return fmax(WARP_SIZE *
		fmax(fmax(floats / gpu->float_lanes,
			 doubles / gpu->double_lanes),
		    special / 16),
	    n[PROBE_MATRIX] * MATRIX_PRODUCTS / gpu->tensor_lanes);
}

/* The cycles that one warp takes, with the SM to itself. */
static double
warp_cycles(const struct launch *launch, const struct demand *d,
    const struct estimate *e, double missed)
{
	double warps =
	    (double)launch->blocks * ceil((double)launch->threads / WARP_SIZE);
	double in_l2 = fmin(1, 4 * missed / fmax(d->read_bytes, 1));
	double in_dram =
	    e->fits_l2 ? 0 : fmin(1, 2 * e->dram_bytes / fmax(e->l2_bytes, 1));
	double wait = L1_LATENCY +
	    in_l2 * (L2_LATENCY + in_dram * (DRAM_LATENCY - L2_LATENCY));

	return (INSTRUCTION_LATENCY * d->instructions +
		   SHARED_LATENCY *
		       (d->shared_requests + d->operations[PROBE_SHUFFLE]) +
		   BARRIER_LATENCY * d->operations[PROBE_BLOCK_BARRIER] +
		   wait * d->waits) /
	    warps;
}

static void
find_limits(const struct gpu *gpu, const struct launch *launch,
    const struct demand *d, double missed, struct estimate *e)
{
	double blocks = (double)launch->blocks, cycle = 1e-6 / gpu->megahertz;
	/* The busiest SM's part of the work. */
	double share = ceil(blocks / gpu->sms) / blocks;
	double l2_lines = d->read_lines * missed / fmax(d->read_bytes, 1);

	e->limits[LIMIT_DRAM] = e->fits_l2 ? 0
					   : e->dram_bytes /
		(DRAM_EFFICIENCY * 1e9 * gpu->gigabytes_per_second);
	e->limits[LIMIT_L2] = cycle / gpu->sms *
	    fmax(missed / L2_READ_BYTES + d->written_bytes / L2_WRITE_BYTES,
		L2_LINE * l2_lines + L2_WRITTEN_LINE * d->written_lines);
	e->limits[LIMIT_L1] = cycle * share *
	    fmax(d->l1_passes + d->shared_passes + d->operations[PROBE_SHUFFLE],
		(d->requests + d->shared_requests / 2) * WARP_SIZE /
		    gpu->access_lanes);
	e->limits[LIMIT_ATOMICS] = cycle * d->atomic_cycles;
	e->limits[LIMIT_ARITHMETIC] =
	    cycle * share * arithmetic_cycles(gpu, d->operations);
	e->limits[LIMIT_INSTRUCTIONS] =
	    cycle * share * d->instructions / SCHEDULERS;
	e->limits[LIMIT_LATENCY] =
	    cycle * ceil(e->waves) * warp_cycles(launch, d, e, missed);
	e->limits[LIMIT_LAUNCH] = cycle * share * blocks * BLOCK_START;
}

struct estimate
estimate_launch(const struct gpu *gpu, const struct launch *launch)
{
	struct demand d = find_demand(launch);
	struct estimate e = {
	    .instructions = d.instructions,
	    .float_operations = d.lanes[PROBE_FLOAT] +
		2 * d.lanes[PROBE_FLOAT_FMA] + d.lanes[PROBE_SLOW_FLOAT],
	    .double_operations = d.lanes[PROBE_DOUBLE] +
		2 * d.lanes[PROBE_DOUBLE_FMA] + d.lanes[PROBE_SLOW_DOUBLE],
	    .tensor_operations =
		2 * MATRIX_PRODUCTS * d.operations[PROBE_MATRIX],
	    .l1_bytes = d.read_bytes + d.written_bytes,
	    .shared_bytes = LINE * d.shared_passes,
	};

	merge_regions(&d);
	find_occupancy(gpu, launch, &e);

	double missed = find_l1_misses(gpu, launch, &d,
	    fmin(e.resident_blocks, ceil((double)launch->blocks / gpu->sms)));

	e.l2_bytes = missed + d.written_bytes;
	find_dram_bytes(gpu, &d, &e);
	find_limits(gpu, launch, &d, missed, &e);

	/* These two are not separate units, so they do not add up. */
	enum limit lesser =
	    e.limits[LIMIT_ARITHMETIC] < e.limits[LIMIT_INSTRUCTIONS]
	    ? LIMIT_ARITHMETIC
	    : LIMIT_INSTRUCTIONS;

	for (enum limit i = 0; i < LIMIT_COUNT; i++)
		e.seconds += i == lesser ? 0 : pow(e.limits[i], SHARPNESS);
	e.seconds = pow(e.seconds, 1 / SHARPNESS) + LAUNCH_SECONDS;
	e.limits[LIMIT_LAUNCH] += LAUNCH_SECONDS;
	return e;
}

bool
estimate_kernel(const struct gpu *gpu, const struct kernel_metrics *kernel,
    struct estimate *sum)
{
	double longest = 0;

	*sum = (struct estimate){0};
	for (size_t i = 0; gpu && i < kernel->launch_count; i++) {
		if (!launch_can_be_estimated(kernel->launches[i]))
			continue;

		struct estimate e = estimate_launch(gpu, kernel->launches[i]);

		if (e.seconds > longest) {
			longest = e.seconds;
			sum->occupancy = e.occupancy;
			sum->waves = e.waves;
			sum->resident_blocks = e.resident_blocks;
			sum->occupancy_limit = e.occupancy_limit;
			sum->fits_l2 = e.fits_l2;
		}
		sum->seconds += e.seconds;
		for (int j = 0; j < LIMIT_COUNT; j++)
			sum->limits[j] += e.limits[j];
		sum->instructions += e.instructions;
		sum->float_operations += e.float_operations;
		sum->double_operations += e.double_operations;
		sum->tensor_operations += e.tensor_operations;
		sum->l1_bytes += e.l1_bytes;
		sum->l2_bytes += e.l2_bytes;
		sum->dram_bytes += e.dram_bytes;
		sum->shared_bytes += e.shared_bytes;
	}
	return longest > 0;
}

enum limit
estimate_limit(const struct estimate *estimate)
{
	enum limit worst = 0;

	for (enum limit i = 0; i < LIMIT_COUNT; i++)
		if (estimate->limits[i] > estimate->limits[worst])
			worst = i;
	return worst;
}

/* Under the roof of the arithmetic that it spends most time on. */
struct roofline
estimate_roofline(const struct gpu *gpu, const struct estimate *e)
{
	const struct {
		const char *precision;
		double operations, lanes;
	} kinds[] = {
	    {"float", e->float_operations, gpu->float_lanes},
	    {"double", e->double_operations, gpu->double_lanes},
	    {"tensor", e->tensor_operations, gpu->tensor_lanes},
	};
	size_t most = 0;

	for (size_t i = 0; i < COUNT_OF(kinds); i++)
		if (kinds[i].operations / kinds[i].lanes >
		    kinds[most].operations / kinds[most].lanes)
			most = i;

	double operations = kinds[most].operations;
	double peak = 2 * kinds[most].lanes * gpu->sms * 1e6 * gpu->megahertz;

	return (struct roofline){kinds[most].precision, operations,
	    operations / fmax(e->dram_bytes, 1), operations / e->seconds, peak,
	    peak / (1e9 * gpu->gigabytes_per_second)};
}
