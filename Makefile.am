# The build is not recursive.  Each directory's local.am adds to these with +=.
ACLOCAL_AMFLAGS = -I m4
AM_MAKEFLAGS = --no-print-directory

AM_CPPFLAGS = -I$(top_srcdir)/src -I$(top_builddir)/src -I$(top_srcdir)/include
AM_CFLAGS = -std=c11 $(WARNING_CFLAGS)

bin_PROGRAMS =
noinst_PROGRAMS =
check_PROGRAMS =
EXTRA_PROGRAMS =
lib_LTLIBRARIES =
noinst_LTLIBRARIES =
check_LTLIBRARIES =
noinst_HEADERS =
noinst_DATA =
check_DATA =
pkgconfig_DATA =
dist_man_MANS =
BUILT_SOURCES =
CLEANFILES =
DISTCLEANFILES =
EXTRA_DIST = bootstrap .ci/lint .ci/run .clang-format .clang-tidy
TESTS =
XFAIL_TESTS =

include src/common/local.am
include src/driver/local.am
include src/cli/local.am
include src/cli/report/local.am
include packaging/local.am
include tests/local.am
include src/image/local.am
include src/cache/local.am
include src/compiler/local.am
include src/runtime/local.am
include cl/local.am
include src/libs/local.am
include src/jit/local.am
include docs/local.am
include examples/local.am
include bench/local.am
include tests/compiler/local.am
include tests/runtime/local.am
include tests/drivers/local.am
include tests/headers/local.am
include tests/language/local.am
include tests/libs/local.am
include tests/jit/local.am
include tests/fuzz/local.am
include tests/tools/local.am
