#!/bin/sh
# The MPI example, on two ranks.
# shellcheck source=common.sh
. "${top_srcdir:?}/tests/driver/common.sh"

need mpicxx mpirun
"$HEDDLECC" -ccbin mpicxx "$top_srcdir/examples/mpi_stencil.cu" -o stencil
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 \
	OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_btl=self,vader \
	OMPI_MCA_plm=isolated
prints '2 ranks, 8192 cells, 0 wrong' timeout 120 mpirun -n 2 ./stencil
