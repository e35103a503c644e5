/*
 * A launch's figures under the names that Nsight Compute gives them.
 */
#include "config.h"

#include "cli/report/estimate.h"

#define SECTOR 32
#define GLOBAL "_pipe_lsu_mem_global_op_"
#define SHARED "_pipe_lsu_mem_shared"

struct counter_list {
	struct counter *items;
	size_t count;
	const char *section;
	bool estimated;
};

static void
add(struct counter_list *list, const char *name, const char *label,
    const char *unit, double value)
{
	*APPEND(list->items, list->count) = (struct counter){name, label, unit,
	    list->section, value, list->estimated};
}

static double
ratio(double part, double whole)
{
	return whole > 0 ? part / whole : 0;
}

static void
add_speed(struct counter_list *list, const struct gpu *gpu,
    const struct estimate *e)
{
	const double *busy = e->limits;
	double percent = 100 / e->seconds, compute = busy[LIMIT_ARITHMETIC];
	double memory = busy[LIMIT_DRAM];

	if (busy[LIMIT_INSTRUCTIONS] > compute)
		compute = busy[LIMIT_INSTRUCTIONS];
	for (int i = LIMIT_L2; i <= LIMIT_L1; i++)
		memory = busy[i] > memory ? busy[i] : memory;
	list->section = "SpeedOfLight";
	list->estimated = true;
	add(list, "gpu__time_duration.sum", "Duration", "us", 1e6 * e->seconds);
	add(list, "gpc__cycles_elapsed.max", "Elapsed Cycles", "cycle",
	    1e6 * gpu->megahertz * e->seconds);
	add(list,
	    "gpu__compute_memory_throughput.avg.pct_of_peak_sustained_elapsed",
	    "Memory Throughput", "%", percent * memory);
	add(list, "dram__throughput.avg.pct_of_peak_sustained_elapsed",
	    "DRAM Throughput", "%",
	    percent * e->dram_bytes / (1e9 * gpu->gigabytes_per_second));
	add(list, "l1tex__throughput.avg.pct_of_peak_sustained_elapsed",
	    "L1/TEX Cache Throughput", "%", percent * busy[LIMIT_L1]);
	add(list, "lts__throughput.avg.pct_of_peak_sustained_elapsed",
	    "L2 Cache Throughput", "%", percent * busy[LIMIT_L2]);
	add(list, "sm__throughput.avg.pct_of_peak_sustained_elapsed",
	    "Compute (SM) Throughput", "%", percent * compute);
	list->section = "MemoryWorkloadAnalysis";
	add(list, "dram__bytes.sum", "DRAM Traffic", "byte", e->dram_bytes);
	add(list, "dram__bytes.sum.per_second", "DRAM Bandwidth", "Gbyte/s",
	    1e-9 * e->dram_bytes / e->seconds);
	add(list, "lts__t_bytes.sum", "L2 Traffic", "byte", e->l2_bytes);
	list->estimated = false;
}

static void
add_memory(struct counter_list *list, const struct counts *totals)
{
	static const char *const ops[] = {"ld", "st"};
	static const char *const words[] = {"Load", "Store"};
	double conflicts = 0;

	list->section = "MemoryWorkloadAnalysis";
	for (int i = 0; i < 2; i++) {
		const struct counts *global = &totals[GLOBAL_LOADS + i];
		const struct counts *shared = &totals[SHARED_LOADS + i];
		double requests = (double)global->requests;
		double sectors = (double)global->cost;

		add(list,
		    str_format("l1tex__t_requests" GLOBAL "%s.sum", ops[i]),
		    str_format("Global %s Requests", words[i]), "request",
		    requests);
		add(list,
		    str_format("l1tex__t_sectors" GLOBAL "%s.sum", ops[i]),
		    str_format("Global %s Sectors", words[i]), "sector",
		    sectors);
		add(list, str_format("l1tex__t_bytes" GLOBAL "%s.sum", ops[i]),
		    NULL, "byte", SECTOR * sectors);
		add(list,
		    str_format("l1tex__average_t_sectors_per_request" GLOBAL
			       "%s.ratio",
			ops[i]),
		    str_format("Sectors Per %s Request", words[i]), "ratio",
		    ratio(sectors, requests));
		add(list,
		    str_format("smsp__sass_average_data_bytes_per_sector_mem_"
			       "global_op_%s.pct",
			ops[i]),
		    str_format("Global %s Efficiency", words[i]), "%",
		    100 * ratio((double)global->least, sectors));
		add(list,
		    str_format("smsp__inst_executed_op_shared_%s.sum", ops[i]),
		    str_format("Shared %s Requests", words[i]), "inst",
		    (double)shared->requests);
		add(list,
		    str_format("l1tex__data_pipe_lsu_wavefronts_mem_shared_op_"
			       "%s.sum",
			ops[i]),
		    NULL, "", (double)shared->cost);
		add(list,
		    str_format("l1tex__data_bank_conflicts" SHARED "_op_%s.sum",
			ops[i]),
		    str_format("Shared %s Bank Conflicts", words[i]), "",
		    (double)(shared->cost - shared->least));
		conflicts += (double)(shared->cost - shared->least);
	}
	add(list, "l1tex__data_bank_conflicts" SHARED ".sum", NULL, "",
	    conflicts);
}

static void
add_shape(struct counter_list *list, const struct gpu *gpu,
    const struct launch *launch, const struct estimate *e)
{
	list->section = "LaunchStats";
	add(list, "launch__block_size", "Block Size", "", launch->threads);
	add(list, "launch__grid_size", "Grid Size", "", (double)launch->blocks);
	add(list, "launch__thread_count", "Threads", "thread",
	    (double)launch->blocks * launch->threads);
	add(list, "launch__shared_mem_per_block", "Shared Memory Per Block",
	    "byte", (double)launch->shared_size);
	add(list, "launch__registers_per_thread", "Registers Per Thread", "",
	    -1);
	add(list, "launch__sm_count", "# SMs", "SM", gpu->sms);
	list->estimated = true;
	add(list, "launch__waves_per_multiprocessor", "Waves Per SM", "ratio",
	    e->waves);
	list->section = "Occupancy";
	add(list, "sm__maximum_warps_per_active_cycle_pct",
	    "Theoretical Occupancy", "%", 100 * e->occupancy);
	list->estimated = false;
	add(list, "sm__warps_active.avg.pct_of_peak_sustained_active",
	    "Achieved Occupancy", "%", -1);
}

static void
add_flow(struct counter_list *list, const struct counts *totals,
    const struct estimate *e)
{
	const struct counts *branches = &totals[BRANCHES];

	list->section = "WarpStateStats";
	add(list, "smsp__thread_inst_executed_per_inst_executed.ratio",
	    "Avg. Active Threads Per Warp", "ratio",
	    ratio((double)totals[OPERATIONS].lanes,
		(double)totals[OPERATIONS].requests));
	list->section = "SourceCounters";
	add(list, "smsp__sass_branch_targets_threads_divergent.sum",
	    "Divergent Branches", "", (double)branches->cost);
	add(list, "smsp__sass_average_branch_targets_threads_uniform.pct",
	    "Branch Efficiency", "%",
	    100 -
		100 *
		    ratio((double)branches->cost, (double)branches->requests));
	list->section = "InstructionStats";
	list->estimated = true;
	add(list, "smsp__inst_executed.sum", "Executed Instructions", "inst",
	    e->instructions);
}

struct counter *
counters_of(const struct gpu *gpu, const struct launch *launch, size_t *count)
{
	struct estimate e = estimate_launch(gpu, launch);
	struct counts totals[METRIC_COUNT] = {0};
	struct counter_list list = {0};

	for (size_t i = 0; i < launch->tally_count; i++)
		counts_add(totals, &launch->tallies[i]);
	add_speed(&list, gpu, &e);
	add_memory(&list, totals);
	add_shape(&list, gpu, launch, &e);
	add_flow(&list, totals, &e);
	*count = list.count;
	return list.items;
}
