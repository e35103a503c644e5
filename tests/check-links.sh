#!/bin/sh
# Print the relative links of Markdown pages that lead to no file or heading, and
# fail if there are any.
#
# Usage: check-links.sh PAGE...
set -eu
export LC_ALL=C

# A page without its fenced code.
prose() {
	awk '/^ *```/ { fenced = !fenced; next } !fenced' "$1"
}

links() {
	# shellcheck disable=SC2016 # the backquotes are Markdown's
	prose "$1" | sed 's/`[^`]*`//g' | grep -oE '\]\([^)]*\)' |
		sed 's/^](//; s/)$//' | grep -vE '^[a-z]+:'
}

# As GitHub makes them: "## nvcc's dialect" has the anchor nvccs-dialect.
anchors() {
	prose "$1" | sed -n 's/^##* //p' | tr '[:upper:]' '[:lower:]' |
		sed 's/[^a-z0-9 _-]//g; s/ /-/g'
}

broken_links() {
	links "$1" | while IFS='#' read -r file anchor; do
		target=$(dirname "$1")/${file:-$(basename "$1")}
		if [ ! -e "$target" ]; then
			echo "$1: there is no $file"
		elif [ -n "$anchor" ] && ! anchors "$target" | grep -qxF -- "$anchor"; then
			echo "$1: there is no heading for $file#$anchor"
		fi
	done
}

! for page; do broken_links "$page"; done | grep .
