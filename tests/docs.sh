#!/bin/sh
# The pages' links resolve, the source paths that they name in backquotes exist,
# and so do the pages that the sources name.  driver/install.sh checks the links
# of the installed copy.
# shellcheck source=tests/driver/common.sh disable=SC2016 # Markdown's backquotes
. "${top_srcdir:?}/tests/driver/common.sh"
export LC_ALL=C

folders='.ci bench cl docs examples include m4 man packaging src tests'
# shellcheck disable=SC2086 # the folders are words
(cd "$top_srcdir" && find ./*.md ./*.am $folders) | sed 's|^\./||' >paths

check_links() {
	sh "$top_srcdir/tests/check-links.sh" "$@"
}

# A word in backquotes is a path if it starts with one of the folders, or ends
# as a source or a folder does.  One with a placeholder, such as NAME, is not.
named_paths() {
	grep -o '`[^`]*`' "$1" | tr -d '`' | grep -E '^[A-Za-z_.][-A-Za-z0-9_./*]*$' |
		grep -E -e "^($(echo "$folders" | tr ' ' '|'))/" \
			-e '^[^.].*(/|\.(am|awk|c|cl|cu|cuh|h|hpp|ir|md|sh|txt))$' |
		grep -vE '(^|/)[A-Z]{3,}[./]'
}

# A page may leave out a path's first folders, as in kernel/plan.c, and may name
# a program that is built from one C file.
missing_paths() {
	named_paths "$1" | sort -u | while read -r path; do
		pattern=$(echo "${path%/}" | sed 's/\./\\./g; s|\*|[^/]*|g')
		grep -qE "(^|/)$pattern(\.c)?\$" "$scratch/paths" ||
			echo "$1: there is no $path"
	done
}

# The checks see a mistake of each kind, and nothing else.
cat >planted.md <<'END'
# A `planted` page's title
[good](#a-planted-pages-title) [bad](planted.md#title) [lost](lost.md) `a[i](x)`
`kernel/plan.c` `src/runtime/` `cl/NAME.cl` `runtime/plan.c` `src/lost`
END
! check_links planted.md >found || fail "the planted links passed"
missing_paths planted.md >>found
diff - found <<'END'
planted.md: there is no heading for planted.md#title
planted.md: there is no lost.md
planted.md: there is no runtime/plan.c
planted.md: there is no src/lost
END

cd "$top_srcdir"
{
	grep '\.md$' "$scratch/paths" | while read -r page; do
		check_links "$page" || true
		missing_paths "$page"
	done
	# shellcheck disable=SC2086 # the folders are words
	grep -rIoE 'docs/[-a-z/]+\.md' $folders | while IFS=: read -r file page; do
		[ -e "$page" ] || echo "$file: there is no $page"
	done
} | diff /dev/null -
