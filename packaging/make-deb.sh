#!/bin/sh
# Build heddle_VERSION_ARCHITECTURE.deb in the current directory.
#
# Usage: make-deb.sh SOURCE_DIRECTORY VERSION
set -eu

source=$(cd "$1" && pwd)
version=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
root=$work/root
umask 022

(cd "$work" && "$source/configure" --quiet --prefix=/usr CFLAGS=-O2 LDFLAGS=-s)
make -s -C "$work" -j"$(getconf _NPROCESSORS_ONLN)"
make -s -C "$work" install DESTDIR="$root" >/dev/null
llvm=$("$(sed -n 's/^CLANG = //p' "$work/Makefile")" -dumpversion | cut -d. -f1)
glibc=$(getconf GNU_LIBC_VERSION | cut -d' ' -f2)

rm -f "$root"/usr/lib/*.la
gzip -9n "$root"/usr/share/man/man1/*
mkdir -p "$root/DEBIAN"
cp "$source/LICENSE" "$root/usr/share/doc/heddle/copyright"

cat >"$root/DEBIAN/control" <<END
Package: heddle
Version: $version
Architecture: $(dpkg --print-architecture)
Maintainer: ${DEBFULLNAME:-The Heddle authors}${DEBEMAIL:+ <$DEBEMAIL>}
Installed-Size: $(du -sk "$root" | cut -f1)
Section: devel
Priority: optional
Depends: libc6 (>= $glibc), clang-$llvm, libllvm$llvm, g++, libomp-$llvm-dev | libomp-dev, ocl-icd-libopencl1 | libopencl1, pocl-opencl-icd | opencl-icd
Recommends: make
Description: compile and run CUDA programs on any OpenCL device
 An nvcc-compatible compiler and the CUDA runtime API on OpenCL, for CPUs and
 for the GPUs of any vendor. It needs nothing from NVIDIA.
END
echo 'activate-noawait ldconfig' >"$root/DEBIAN/triggers"

# Precompiled headers belong to this machine's clang, so they are made here.
cat >"$root/DEBIAN/postinst" <<'END'
#!/bin/sh
if [ "$1" = configure ]; then
	heddlecc --precompile-headers && heddlecc --precompile-headers -O2 &&
		heddlecc --precompile-headers -O3
fi
exit 0
END
cat >"$root/DEBIAN/prerm" <<'END'
#!/bin/sh
rm -f /usr/lib/heddle/toolkit/precompiled/*
END
chmod +x "$root/DEBIAN/postinst" "$root/DEBIAN/prerm"
dpkg-deb --root-owner-group --build "$root" .
