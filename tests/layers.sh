#!/bin/sh
# No call runs upward: the built objects of each folder in layers.txt use only
# the folders that it names.  And no folder is too full to find one's way in.
set -u

most_files=32
table=${top_srcdir:?}/tests/layers.txt
work=$(mktemp -d) || exit 99
trap 'rm -rf "$work"' EXIT

folders=$(awk '!/^#/ && NF { print $1 }' "$table")

is_listed() {
	echo "$folders" | grep -qxF "$1"
}

sources_in() {
	find "$1" -maxdepth 1 -type f | grep -E '\.(c|h|cl|cu|cuh)$'
}

# The newest object of each source in a folder.  They are found from the sources,
# since a build keeps the objects of files that have moved.
objects_of() {
	{
		find "${top_builddir:?}/src/$1" -maxdepth 1 -name '*.o' \
			-printf '%T@ %f\n' | sort -n
		find "src/$1" -maxdepth 1 -name '*.c' -printf 'source %f\n'
	} | awk -v folder="src/$1" -v faults="$work/unbuilt" '
	{ name = $2; sub(/.*-/, "", name); sub(/\.[co]$/, "", name) }
	$1 != "source" { object[name] = $2; next }
	name in object { print object[name]; next }
	{ print folder "/" $2 " has not been built" >>faults }'
}

# "FOLDER SOURCE SYMBOL TYPE" for each global symbol of a folder.
symbols_of() {
	# The selftest is compiled where it runs, so it has no objects here.
	sources_in "src/$1" | grep -q '\.c$' || return 0
	objects_of "$1" | (cd "$top_builddir/src/$1" && xargs -r nm -gPA) |
		awk -v folder="$1" '{ sub(/.*-/, "", $1); sub(/o:$/, "c", $1)
			print folder, $1, $2, $3 }'
}

check_calls() {
	for folder in $folders; do
		symbols_of "$folder"
	done >"$work/symbols"
	[ ! -e "$work/unbuilt" ] || cat "$work/unbuilt"
	[ -s "$work/symbols" ] || echo "no symbols were read"
	awk '
	pass == "table" && !/^#/ && NF {
		for (i = 2; i <= NF; i++) {
			if (!($i in listed))
				print "layers.txt: " $1 " comes before " $i
			for (other in listed)
				if (($i, other) in may_use)
					may_use[$1, other]
		}
		may_use[$1, $1]
		listed[$1]
	}
	# Two programs may each have a symbol of one name.
	pass == "definitions" && $4 != "U" {
		home[$3] = $1 "/" $2
		for (folder in listed)
			if ((folder, $1) in may_use)
				in_reach[folder, $3]
	}
	pass == "uses" && ($3 in home) && !(($1, $3) in in_reach) {
		print "src/" $1 "/" $2 " may not use " $3 " of src/" home[$3]
	}' pass=table "$table" pass=definitions "$work/symbols" \
		pass=uses "$work/symbols"
}

check_table() {
	for folder in $folders; do
		[ -d "src/$folder" ] || echo "layers.txt: there is no src/$folder"
		for inner in "src/$folder"/*/; do
			inner=${inner%/}
			if [ -d "$inner" ] && [ -n "$(sources_in "$inner")" ] &&
				! is_listed "${inner#src/}"; then
				echo "$inner is missing from layers.txt"
			fi
		done
	done
}

check_sizes() {
	{
		echo "$folders" | sed 's|^|src/|'
		find cl include/heddle -type d
	} | while read -r folder; do
		count=$(sources_in "$folder" | wc -l)
		[ "$count" -le "$most_files" ] ||
			echo "$folder has $count source files; the most is $most_files"
	done
}

# Automake tells tests apart by their stems, and would run NAME.cu for NAME.sh.
check_stems() {
	find tests -name '*.sh' | while read -r script; do
		[ ! -e "${script%.sh}.cu" ] || echo "$script is hidden by a .cu file"
	done
}

cd "$top_srcdir" || exit 99
{
	check_calls
	check_table
	check_sizes
	check_stems
} >"$work/faults"
cat "$work/faults"
[ ! -s "$work/faults" ]
