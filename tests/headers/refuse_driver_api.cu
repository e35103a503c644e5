#include <cuda.h>

int
main()
{
	return cuInit(0); // error: driver API is not supported
}
