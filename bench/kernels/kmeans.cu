// The assignment step of k-means: each point's nearest centre.
__global__ void kmeans(const float *points, const float *centres, int *labels,
                       int n, int count, int dimensions)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    float best = INFINITY;
    int label = 0;
    for (int c = 0; c < count; c++) {
        float square = 0;
        for (int d = 0; d < dimensions; d++) {
            float gap = points[i * dimensions + d] - centres[c * dimensions + d];
            square += gap * gap;
        }
        if (square < best) {
            best = square;
            label = c;
        }
    }
    labels[i] = label;
}
