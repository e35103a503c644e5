# From heddle profile --metrics to one line of metrics.expected.
$1 == "global" { requests[$2] = $3; sectors[$2] = $4 }
$1 == "shared" { conflicts[$2] = $4 }
END {
	printf "%s %d %d %d %d %d %d\n", name, requests["loads"], sectors["loads"],
	    requests["stores"], sectors["stores"], conflicts["loads"],
	    conflicts["stores"]
}
