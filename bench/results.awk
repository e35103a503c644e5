# Read the measurements of run.sh, for table.awk or chart.awk.
BEGIN { FS = "\t" }

$2 == "device" {
	contender[++contenders] = $1
	device[$1] = $3 " (" $4 ")"
	next
}

!($2 in seen) {
	seen[$2]
	if ($2 !~ /^limit_/)
		kernel[++kernels] = $2
}

$8 != "ok" {
	fault[$1, $2] = $8
	faults++
}

$3 != "" {
	group[$2] = $3
	block[$2] = $4
}

$8 == "ok" {
	bytes[$2] = $6
	flops[$2] = $7
	if (!(($1, $2) in best) || $5 < best[$1, $2])
		best[$1, $2] = $5
	# A limit is the most that any contender reached, per millisecond.
	# Heddle does not set the arithmetic limit that it is judged by.
	if ($2 == "limit_bandwidth" && $6 / $5 > bandwidth)
		bandwidth = $6 / $5
	if ($2 == "limit_fma" && $1 != "heddle" && $7 / $5 > arithmetic)
		arithmetic = $7 / $5
}

function timed(who, name) {
	return (who, name) in best && !((who, name) in fault)
}

# How many times as fast as contender c the first is, or 0 if unknown.
function ratio(c, name) {
	if (!timed(contender[1], name) || !timed(contender[c], name))
		return 0
	return best[contender[c], name] / best[contender[1], name]
}

# The geometric mean over a group, or over all for "".  A kernel without a
# checked result leaves its groups without a mean.
function mean(c, only,    k, sum, count) {
	for (k = 1; k <= kernels; k++) {
		if (only != "" && group[kernel[k]] != only && group[kernel[k]] != "")
			continue
		if (!ratio(c, kernel[k]))
			return 0
		sum += log(ratio(c, kernel[k]))
		count++
	}
	return count ? exp(sum / count) : 0
}
