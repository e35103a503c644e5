# HEDDLE_LLVM
# -----------
# Find an llvm-config and the clang of the same release: we read the bitcode
# that clang writes.  Substitutes CLANG, LLVM_CFLAGS and LLVM_LIBS.
AC_DEFUN([HEDDLE_LLVM], [
AC_ARG_VAR([LLVM_CONFIG], [llvm-config of LLVM 19 or later])
AC_ARG_VAR([CLANG], [clang of the same release as LLVM_CONFIG])

AC_PATH_PROGS([LLVM_CONFIG],
  [llvm-config-19 llvm-config19 llvm-config-20 llvm-config-21 llvm-config])
AS_IF([test -z "$LLVM_CONFIG"],
  [AC_MSG_ERROR([llvm-config is missing (Debian: llvm-19-dev)])])

AC_MSG_CHECKING([LLVM's release])
llvm_major=`"$LLVM_CONFIG" --version | sed 's/[[.]].*//'`
AC_MSG_RESULT([$llvm_major])
AS_IF([test "0$llvm_major" -lt 19],
  [AC_MSG_ERROR([LLVM 19 or later is needed (Debian: llvm-19-dev)])])

AC_PATH_PROGS([CLANG], [clang-$llvm_major clang], [],
  [`"$LLVM_CONFIG" --bindir`$PATH_SEPARATOR$PATH])
AS_IF([test -z "$CLANG"],
  [AC_MSG_ERROR([clang $llvm_major is missing (Debian: clang-$llvm_major)])])
clang_major=`"$CLANG" -dumpversion | sed 's/[[.]].*//'`
AS_IF([test "$clang_major" != "$llvm_major"],
  [AC_MSG_ERROR([$CLANG is not clang $llvm_major (Debian: clang-$llvm_major)])])
AC_DEFINE_UNQUOTED([HEDDLE_CLANG], ["$CLANG"], [The clang that heddlecc runs.])

LLVM_CFLAGS="-isystem `"$LLVM_CONFIG" --includedir`"
LLVM_LIBS=`"$LLVM_CONFIG" --ldflags --libs --system-libs | tr '\n' ' '`
AS_IF([test "`"$LLVM_CONFIG" --shared-mode`" = static],
  [LLVM_LIBS="$LLVM_LIBS -lstdc++"])
AC_SUBST([LLVM_CFLAGS])
AC_SUBST([LLVM_LIBS])

dnl Debian installs one release of LLVM's OpenMP at a time; any of them will do.
AC_MSG_CHECKING([for LLVM's omp.h])
OPENMP_HEADER=
for header in /usr/lib/llvm-*/lib/clang/*/include/omp.h; do
  test -f "$header" && OPENMP_HEADER=$header
done
AC_MSG_RESULT([${OPENMP_HEADER:-no}])
AC_SUBST([OPENMP_HEADER])

heddle_save_CPPFLAGS=$CPPFLAGS
CPPFLAGS="$CPPFLAGS $LLVM_CFLAGS"
AC_CHECK_HEADER([llvm-c/Core.h], [],
  [AC_MSG_ERROR([LLVM's headers are missing (Debian: llvm-$llvm_major-dev)])])
CPPFLAGS=$heddle_save_CPPFLAGS
])
