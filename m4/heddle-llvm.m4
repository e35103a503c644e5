# HEDDLE_LLVM
# -----------
# Find an llvm-config and the clang of the same release: we read the bitcode
# that clang writes.  Substitutes CLANG, LLVM_CFLAGS and LLVM_LIBS.
AC_DEFUN([HEDDLE_LLVM], [
AC_ARG_VAR([LLVM_CONFIG], [llvm-config of LLVM 19 to 22, by name or path])
AC_ARG_VAR([CLANG], [clang of the same release as LLVM_CONFIG])

dnl Also in bootstrap.  src/compiler/llvm/releases.c says how to add one.
llvm_releases="19 20 21 22"
llvm_advice="Heddle needs one of LLVM $llvm_releases, with its headers and \
its clang (Debian: llvm-19-dev clang-19).  LLVM_CONFIG chooses among several."

dnl Set llvm_major and llvm_clang for the llvm-config and the clang, if any,
dnl that are named.  Otherwise fail, with the reason in llvm_fault.
heddle_try_llvm() {
  llvm_fault="cannot run $[]1"
  llvm_major=`"$[]1" --version 2>/dev/null | sed 's/[[.]].*//'`
  test -n "$llvm_major" || return 1
  llvm_fault="$[]1 is LLVM $llvm_major"
  AS_CASE([" $llvm_releases "], [*" $llvm_major "*], [], [return 1])
  llvm_fault="the headers of LLVM $llvm_major are missing"
  test -f "`"$[]1" --includedir`/llvm-c/Core.h" || return 1
  llvm_fault="clang $llvm_major is missing"
  llvm_bindir=`"$[]1" --bindir`
  AS_IF([test -n "$[]2"],
    [llvm_fault="$[]2 is not clang $llvm_major"; set -- "$[]2"],
    [set -- "$llvm_bindir/clang-$llvm_major" "$llvm_bindir/clang" \
      "clang-$llvm_major" clang])
  for llvm_clang; do
    AS_CASE([`"$llvm_clang" -dumpversion 2>/dev/null`],
      [$llvm_major.*], [return 0])
  done
  return 1
}

AC_MSG_CHECKING([for LLVM and its clang])
AS_IF([test -z "$LLVM_CONFIG"], [
  llvm_faults=
  for name in `printf 'llvm-config-%s ' $llvm_releases` \
    `printf 'llvm-config%s ' $llvm_releases` llvm-config; do
    command -v $name >/dev/null || continue
    heddle_try_llvm $name "$CLANG" && LLVM_CONFIG=$name && break
    llvm_faults="${llvm_faults:+$llvm_faults; }$llvm_fault"
  done
  AS_IF([test -z "$LLVM_CONFIG"],
    [AC_MSG_ERROR([${llvm_faults:-llvm-config is missing}.  $llvm_advice])])
], [! heddle_try_llvm "$LLVM_CONFIG" "$CLANG"],
  [AC_MSG_ERROR([$llvm_fault.  $llvm_advice])])
dnl heddlecc runs it from any directory, and with any PATH.
CLANG=`command -v "$llvm_clang"`
AS_CASE([$CLANG], [/*], [], [CLANG=$PWD/$CLANG])
AC_MSG_RESULT([$LLVM_CONFIG, $CLANG])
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
for header in /usr/lib/llvm-*/lib/clang/*/include/omp.h \
  "`"$CLANG" -print-resource-dir`/include/omp.h"; do
  test -f "$header" && OPENMP_HEADER=$header
done
AC_MSG_RESULT([${OPENMP_HEADER:-no}])
AC_SUBST([OPENMP_HEADER])
])
