// The assignment step of k-means: each point's nearest centre.
__kernel void kmeans(__global const float *points,
                     __global const float *centres, __global int *labels, int n,
                     int count, int dimensions)
{
    int i = get_global_id(0);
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
