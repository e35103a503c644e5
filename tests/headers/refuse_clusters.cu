__global__ void __cluster_dims__(2, 1, 1) // error: clusters are not supported
paired()
{
}
