AC_PREREQ([2.69])
AC_INIT([Heddle], [0.1.0], [], [heddle])
AC_CONFIG_SRCDIR([src/image/image.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects tar-ustar -Wall -Wno-portability
  -Wno-override])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_USE_SYSTEM_EXTENSIONS
AM_PROG_AR
AC_CHECK_TOOL([OBJCOPY], [objcopy])
AS_IF([test -z "$OBJCOPY"],
  [AC_MSG_ERROR([objcopy is missing (Debian: binutils)])])
dnl The static runtime goes into users' shared libraries too.
LT_INIT([pic-only])
AS_IF([test "$enable_static" != yes],
  [AC_MSG_ERROR([heddlecc needs the static runtime: drop --disable-static])])
PKG_PROG_PKG_CONFIG
PKG_INSTALLDIR

AC_ARG_ENABLE([werror],
  [AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])])
WARNING_CFLAGS="-Wall -Wextra"
AS_IF([test "$enable_werror" = yes], [WARNING_CFLAGS="$WARNING_CFLAGS -Werror"])
AC_SUBST([WARNING_CFLAGS])

HEDDLE_LLVM

AC_CHECK_HEADER([vulkan/vulkan_core.h], [],
  [AC_MSG_ERROR([the Vulkan headers are missing (Debian: libvulkan-dev)])])
AC_CHECK_HEADER([CL/cl.h], [],
  [AC_MSG_ERROR([the OpenCL headers are missing (Debian: ocl-icd-opencl-dev)])],
  [#define CL_TARGET_OPENCL_VERSION 300])
dnl Only the benchmark links the loader; the runtime opens it when it starts.
AC_CHECK_LIB([OpenCL], [clGetPlatformIDs], [OPENCL_LIBS=-lOpenCL],
  [AC_MSG_ERROR([the OpenCL loader is missing (Debian: ocl-icd-opencl-dev)])])
AC_SUBST([OPENCL_LIBS])
AC_SEARCH_LIBS([dlopen], [dl])
AC_SEARCH_LIBS([pthread_create], [pthread])

PKG_CHECK_MODULES([CHECK], [check >= 0.12], [],
  [AC_MSG_ERROR([the Check test library is missing (Debian: check)])])

AC_CONFIG_FILES([Makefile heddle.pc:packaging/heddle.pc.in])
AC_OUTPUT
