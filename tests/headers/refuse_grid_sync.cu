#include <cooperative_groups.h>

__global__ void
kernel()
{
	cooperative_groups::this_grid().sync(); // error: grid-wide sync is not supported
}
