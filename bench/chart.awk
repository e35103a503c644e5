# Draw the ratios as SVG: bars that start from 1x, on a logarithmic scale.

function label(x, y, anchor, words) {
	gsub(/&/, "\\&amp;", words)
	gsub(/</, "\\&lt;", words)
	printf "<text x='%.1f' y='%.1f' text-anchor='%s'>%s</text>\n", x, y,
	    anchor, words
}

function box(x, y, w, h, fill) {
	printf "<rect x='%.1f' y='%.1f' width='%.1f' height='%d' fill='%s'/>\n",
	    x, y, w, h, fill
}

function place(value) {
	return LEFT + SPAN * log(value / low) / log(high / low)
}

# Row kernels + 1 is the mean.
function value_at(c, k) {
	return k > kernels ? mean(c, "") : ratio(c, kernel[k])
}

function bar(value, y, fill,    one, x) {
	one = place(1)
	if (!value)
		return label(one + 4, y + 9, "start", "no result")
	x = place(value)
	box(x < one ? x : one, y, x < one ? one - x : x - one, BAR - 2, fill)
	label(x < one ? x - 4 : x + 4, y + 9, x < one ? "end" : "start",
	    sprintf(value < 10 ? "%.2f" : "%.1f", value))
}

END {
	if (contenders < 2) {
		print "a chart needs two contenders" >"/dev/stderr"
		exit 1
	}
	LEFT = 150; SPAN = 560; BAR = 12
	split("none #2a6fb0 #e08a1e #4a9a58", colour, " ")
	low = 0.5; high = 2
	for (k = 1; k <= kernels; k++)
		for (c = 2; c <= contenders; c++) {
			while (ratio(c, kernel[k]) > high)
				high *= 2
			while (ratio(c, kernel[k]) && ratio(c, kernel[k]) < low)
				low /= 2
		}
	pitch = BAR * (contenders - 1) + 6
	top = 18 * contenders + 36
	bottom = top + pitch * (kernels + 1)

	printf "<svg xmlns='http://www.w3.org/2000/svg' width='760' " \
	    "height='%d' font-family='sans-serif' font-size='11'>\n", bottom + 10
	box(0, 0, 760, bottom + 10, "white")
	label(10, 18, "start", "Speed of " device[contender[1]] ", relative to")
	for (c = 2; c <= contenders; c++) {
		box(10, 18 * c - 9, 10, 10, colour[c])
		label(26, 18 * c, "start",
		    (contender[c] == "nvcc" ? "the same source on " : \
		    "plain OpenCL on ") device[contender[c]])
	}
	for (tick = low; tick <= high; tick *= 2) {
		box(place(tick), top - 4, 1, bottom - top + 4,
		    tick == 1 ? "#444" : "#ddd")
		label(place(tick), top - 9, "middle", tick "x")
	}
	for (k = 1; k <= kernels + 1; k++) {
		y = top + pitch * (k - 1)
		label(LEFT - 34, y + pitch / 2, "end",
		    k > kernels ? "geometric mean" : kernel[k])
		for (c = 2; c <= contenders; c++)
			bar(value_at(c, k), y + BAR * (c - 2), colour[c])
	}
	print "</svg>"
}
