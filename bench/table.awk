# Print the results as a table.  Fails if any result was wrong or missing.

function ratio_cell(value) {
	return value ? sprintf(" %9.2fx", value) : sprintf(" %10s", "-")
}

# The first contender's rate, against the limit that allows it the least.
function rate_cell(name,    ms, memory, rate) {
	if (!timed(contender[1], name) || !bandwidth || !arithmetic)
		return ""
	ms = best[contender[1], name]
	memory = bytes[name] / bandwidth > flops[name] / arithmetic
	rate = (memory ? bytes[name] : flops[name]) / ms
	return sprintf(" %9.1f %-7s %4.0f%%", rate / 1e6,
	    memory ? "GB/s" : "GFLOP/s",
	    100 * rate / (memory ? bandwidth : arithmetic))
}

function summary_label(text) {
	printf "%-" (22 + 11 * contenders) "s", text
}

function mean_row(text, only,    c, k, count) {
	for (k = 1; k <= kernels; k++)
		count += only == "" || group[kernel[k]] == only
	if (!count)
		return
	summary_label(sprintf(text, count))
	for (c = 2; c <= contenders; c++)
		printf "%s", ratio_cell(mean(c, only))
	print ""
}

function lowest_row(    c, k, lowest) {
	summary_label("lowest")
	for (c = 2; c <= contenders; c++) {
		lowest = ratio(c, kernel[1])
		for (k = 2; k <= kernels; k++)
			if (ratio(c, kernel[k]) < lowest)
				lowest = ratio(c, kernel[k])
		printf "%s", ratio_cell(lowest)
	}
	print ""
}

END {
	for (c = 1; c <= contenders; c++)
		printf "%-7s %s\n", contender[c], device[contender[c]]
	if (bandwidth && arithmetic)
		printf "limits  %.1f GB/s, %.1f GFLOP/s\n", bandwidth / 1e6,
		    arithmetic / 1e6

	printf "\n%-15s %-6s", "kernel", "block"
	for (c = 1; c <= contenders; c++)
		printf " %10s", contender[c] " ms"
	for (c = 2; c <= contenders; c++)
		printf " %10s", "vs " contender[c]
	print bandwidth && arithmetic ? "      rate      of limit" : ""

	for (k = 1; k <= kernels; k++) {
		name = kernel[k]
		printf "%-15s %-6s", name, block[name]
		for (c = 1; c <= contenders; c++)
			if (timed(contender[c], name))
				printf " %10.3f", best[contender[c], name]
			else
				printf " %10s", toupper(fault[contender[c], name])
		for (c = 2; c <= contenders; c++)
			printf "%s", ratio_cell(ratio(c, name))
		print rate_cell(name)
	}
	if (contenders > 1 && kernels > 1) {
		print ""
		mean_row("geometric mean of the basic %d", "basic")
		mean_row("geometric mean of all %d", "")
		lowest_row()
	}
	exit faults > 0
}
