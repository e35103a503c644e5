#!/bin/sh
# heddlecc's goals and options, and how it fails.
# shellcheck source=common.sh
. "${top_srcdir:?}/tests/driver/common.sh"

write_program a.cu
mkdir temporary
export TMPDIR="$scratch/temporary"

prints '7 [x] [y z]' "$HEDDLECC" a.cu -run -run-args 'x,"y z"' -m64 -lineinfo \
	-Xptxas -v --ptxas-options=-v -maxrregcount=32 --expt-relaxed-constexpr \
	-Xcompiler -Wall,-fPIC -L/usr/local/cuda/lib64 -lcudart -lcuda \
	-I/usr/local/cuda/include --keep --keep-dir kept
contains "$(find kept -name 'a.*store*.cl' | head -n 1)" __kernel

# The architecture decides __CUDA_ARCH__ and nothing else.
cat >arch.cu <<'END'
ARCH __CUDA_ARCH__ VERSION __CUDACC_VER_MAJOR__ __CUDACC_VER_MINOR__ CUDART_VERSION
END
arch() {
	"$HEDDLECC" -E arch.cu "$@" | sed -n 's/^ARCH \([0-9]*\) .*/\1/p'
}
prints 800 arch
prints 350 arch -arch sm_35
prints 1200 arch --gpu-architecture=compute_120
prints 700 arch -gencode arch=compute_50,code=sm_50 \
	'--generate-code=arch=compute_70,code=[compute_70,sm_70]' \
	-gencode=arch=compute_90a,code=sm_90a
"$HEDDLECC" -E arch.cu | awk '/^ARCH / { exit $4 * 1000 + $5 * 10 != $6 }' ||
	fail "nvcc's version is not the runtime's"

echo '-DVALUE=9 "-o" "two words"' >options
cp a.cu a.txt
"$HEDDLECC" --options-file options -x cu a.txt -Xcompiler -fno-tree-loop-im \
	-G -g -std=c++11 -cudart shared
prints 9 './two words'

# AddressSanitizer on the host, and a __managed__ that no source file shows.
cat >managed.cu <<'END'
WHERE int x = 3;
__global__ void twice() { x *= 2; }
int main() { twice<<<1, 1>>>(); cudaDeviceSynchronize(); return x != 6; }
END
ASAN_OPTIONS=detect_leaks=0 "$HEDDLECC" managed.cu -DWHERE=__managed__ \
	-Xcompiler -fsanitize=address -run

# Rules for make name the headers of both passes.
mkdir 'my dir'
touch 'my dir/host.h' device.h
printf '#ifdef __CUDA_ARCH__\n#include "device.h"\n#else\n#include <host.h>\n#endif\n' >b.cu
"$HEDDLECC" -I 'my dir' -c b.cu -MMD -MP -o b.o
contains b.d 'b.o : b.cu'
contains b.d 'my\ dir/host.h'
contains b.d 'device.h:'
"$HEDDLECC" -I 'my dir' -M b.cu -MT goal >rule
contains rule 'goal : b.cu'
contains rule stdio.h

"$HEDDLECC" -fatbin a.cu -odir kept
contains kept/a.fatbin __kernel
"$HEDDLECC" --dryrun a.cu -o never 2>commands
contains commands --cuda-device-only
[ ! -e never ] || fail "--dryrun made a file"

refuses "did you mean '--use_fast_math'" "$HEDDLECC" --use-fast-math a.cu
refuses "did you mean '-Xcompiler -fopenmp'" "$HEDDLECC" -fopenmp a.cu
refuses 'makes no host source' "$HEDDLECC" -cuda a.cu
refuses 'absent.cu: No such file' "$HEDDLECC" absent.cu
refuses 'would overwrite' "$HEDDLECC" a.cu -o a.cu
refuses 'no input files' "$HEDDLECC"
refuses 'cannot write' "$HEDDLECC" -c a.cu -o absent/a.o

# Each message once, whichever passes give it, and nothing left behind.
cat >bad.cu <<'END'
__global__ void k(int *p) { *p = 1 / 0; }
int main() { k << <1, 1 >> > (missing); }
#ifndef __CUDA_ARCH__
#warning only the host
#endif
END
echo old >bad.o
refuses 'bad.cu:2:31: error:' "$HEDDLECC" -c bad.cu
prints 1 grep -c 'error:' refusal
prints 2 grep -c 'warning:' refusal
[ ! -e bad.o ] || fail "a failed compile left bad.o"
prints '' ls temporary

# As under nvcc, a slip of -o costs nothing when the compile fails.
refuses 'bad.cu:2:31: error:' "$HEDDLECC" -o a.txt bad.cu
cmp a.cu a.txt

# A link that fails, or is interrupted, after it has begun to write.
cat >linker++ <<'END'
#!/bin/sh
echo part >partial
[ "$HOW" = fail ] || kill $PPID
exit 1
END
chmod +x linker++
for how in fail interrupt; do
	! HOW=$how "$HEDDLECC" -ccbin ./linker++ b.o -o partial || fail "it linked"
	[ ! -e partial ] || fail "part of a program is left, after '$how'"
done
prints '' ls temporary

# An output may be a link or a device.
ln -s target.o link.o
"$HEDDLECC" -c b.cu -I 'my dir' -o link.o
[ -L link.o ] || fail "the link was replaced"
[ -s target.o ] || fail "the link was not followed"
refuses 'error:' "$HEDDLECC" -c bad.cu -o link.o
[ -L link.o ] || fail "the link was removed"
"$HEDDLECC" -E arch.cu -o /dev/stdout | grep -q '^ARCH 800' || fail "no text"

cat >static.cu <<'END'
int main() { return cudaFree(0) == cudaErrorNoDevice ? 3 : 0; }
END
"$HEDDLECC" -Xcompiler -static static.cu -o static 2>warnings
refuses 'linked with -static' ./static
