#!/bin/sh
# What bootstrap asks of apt, on imitations of several systems.  A system is
# three files: the packages installed, those offered, and pairs that conflict.
# shellcheck source=common.sh
. "${top_srcdir:?}/tests/driver/common.sh"
unset LLVM_CONFIG CONFIGURE_FLAGS EXTRA_PACKAGES BUILD_DIR

mkdir bin top
cp "$top_srcdir/bootstrap" top
touch top/Makefile.in

# stand_in PATH <BODY
stand_in() {
	{ printf '#!/bin/sh\ncd "%s"\n' "$scratch" && cat; } >"$1"
	chmod +x "$1"
}

echo 'touch top/build/Makefile' | stand_in top/configure
stand_in bin/make </dev/null
# shellcheck disable=SC2016 # the stand-in expands it
echo 'mkdir -p "$4/include"' | stand_in bin/micromamba
echo 'exec "$@"' | stand_in bin/sudo
echo '[ ! -e lists ] || echo " 500 main Packages"' | stand_in bin/apt-cache
stand_in bin/dpkg-query <<'END'
while read -r package; do
	case $package in $4) echo 'install ok installed' ;; esac
done <installed
END
stand_in bin/apt-get <<'END'
case " $* " in *" --simulate "*) ;; *) echo "$1" >>as_root ;; esac
[ "$1" != update ] || exec touch lists
shift
cp installed after
for package; do
	case $package in -*) continue ;; esac
	[ -e lists ] && grep -qxF "$package" offered || exit 100
	for victim in $(sed -n "s/^$package //p" conflicts); do
		grep -qxF "$victim" after || continue
		case " $* " in *" --no-remove "*) exit 100 ;; esac
		sed -i "/^$victim\$/d" after
	done
	echo "$package" >>after
done
case " $* " in *" --simulate "*) ;; *) cp after installed ;; esac
END
cat >conflicts <<'END'
pocl-opencl-icd rocm-opencl-icd
pkg-config pkgconf
pkgconf pkg-config
libomp-19-dev libomp-14-dev
END

bootstrap() {
	PATH=$scratch/bin:$PATH top/bootstrap 2>said || { cat said; fail bootstrap; }
	lost=$(grep -vxFf installed before) && fail "it removed $lost"
	return 0
}

# on_system LLVM_RELEASES [INSTALLED]...
on_system() {
	rm -rf top/build lists as_root
	printf '%s\n' autoconf automake libtool make gcc g++ pkg-config pkgconf \
		check libvulkan-dev ocl-icd-opencl-dev pocl-opencl-icd >offered
	for release in $1; do
		printf '%s\n' "clang-$release" "llvm-$release-dev" \
			"libomp-$release-dev" >>offered
	done
	shift
	printf '%s\n' libc6 "$@" | tee before >installed
	bootstrap
}

llvm_packages() {
	grep -E '^(clang|llvm|libomp)-' installed | sort | xargs
}

on_system '17 18 19 22'
prints 'clang-19 libomp-19-dev llvm-19-dev' llvm_packages
contains installed pocl-opencl-icd
contains installed pkg-config
contains said 'installing cccl='

on_system '18 21 23'
prints 'clang-21 libomp-21-dev llvm-21-dev' llvm_packages

on_system '19 22' clang-22
prints 'clang-22 libomp-22-dev llvm-22-dev' llvm_packages

on_system '19 22' clang-19 clang-22 llvm-22-dev libomp-14-dev
prints 'clang-19 clang-22 libomp-14-dev llvm-22-dev' llvm_packages

on_system '14 15' pkgconf
prints '' llvm_packages
contains said 'apt offers none of LLVM'
contains installed check

(
	export LLVM_CONFIG=llvm-config
	on_system 19
	prints '' llvm_packages
)

on_system 19 rocm-opencl-icd
contains said 'leaving out pocl-opencl-icd'
contains installed clang-19
contains installed check
rm as_root
bootstrap
[ ! -e as_root ] || fail "a second run needed root"
