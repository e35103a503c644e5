#include <cooperative_groups.h>

__global__ void
kernel()
{
	cooperative_groups::this_grid().sync(); // error: grid-wide sync is not supported
}

__global__ void __cluster_dims__(2, 1, 1) // error: clusters are not supported
paired()
{
}
