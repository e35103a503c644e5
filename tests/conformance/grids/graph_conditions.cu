// flags: -arch=sm_80
// If, if-else, switch and nested while nodes; their limits; and changing them in an executable graph.
#include <cstdio>

__device__ int trail[64], steps;
__global__ void mark(int value) { trail[steps++] = value; }
__global__ void decide(cudaGraphConditionalHandle handle, const unsigned *value) { cudaGraphSetConditional(handle, *value); }
__global__ void set(cudaGraphConditionalHandle handle, unsigned value) { cudaGraphSetConditional(handle, value); }
__global__ void count_to(cudaGraphConditionalHandle handle, int *counter, int end) {
    trail[steps++] = end * 100 + ++*counter;
    if (*counter == end) *counter = 0, cudaGraphSetConditional(handle, 0);
}

static cudaStream_t stream, inner;

static void report(const char *title) {
    int marks[64], n, zero = 0;
    cudaError_t status = cudaDeviceSynchronize();
    cudaMemcpyFromSymbol(marks, trail, sizeof marks);
    cudaMemcpyFromSymbol(&n, steps, sizeof n);
    cudaMemcpyToSymbol(steps, &zero, sizeof zero);
    printf("%s (%d %d):", title, status, cudaGetLastError());
    for (int i = 0; i < n; i++) printf(" %d", marks[i]);
    printf("\n");
}

static void show(const char *title, cudaError_t error) {
    printf("%s: %s\n", title, cudaGetErrorName(error));
    cudaGetLastError();
}

static cudaGraph_t captured(cudaStream_t s) {
    cudaStreamCaptureStatus status;
    cudaGraph_t graph;
    cudaStreamGetCaptureInfo(s, &status, nullptr, &graph);
    return graph;
}

// Adds the node after what the stream has captured, and gives its bodies.
static cudaGraph_t *choose(cudaStream_t s, cudaGraphConditionalHandle handle, cudaGraphConditionalNodeType type, unsigned size) {
    cudaStreamCaptureStatus status;
    cudaGraph_t graph;
    const cudaGraphNode_t *after;
    size_t count;
    cudaGraphNode_t node;
    cudaGraphNodeParams params = {cudaGraphNodeTypeConditional};
    params.conditional.handle = handle, params.conditional.type = type, params.conditional.size = size;
    cudaStreamGetCaptureInfo(s, &status, nullptr, &graph, &after, nullptr, &count);
    cudaGraphAddNode(&node, graph, after, nullptr, count, &params);
    cudaStreamUpdateCaptureDependencies(s, &node, nullptr, 1, cudaStreamSetCaptureDependencies);
    return params.conditional.phGraph_out;
}

static cudaGraphNodeParams marking(void **arguments) {
    cudaGraphNodeParams params = {cudaGraphNodeTypeKernel};
    params.kernel.func = (void *)mark, params.kernel.gridDim = params.kernel.blockDim = dim3(1);
    params.kernel.kernelParams = arguments;
    return params;
}

static cudaGraphNode_t add_mark(cudaGraph_t graph, int value) {
    void *arguments[] = {&value};
    cudaGraphNodeParams params = marking(arguments);
    cudaGraphNode_t node;
    cudaGraphAddNode(&node, graph, nullptr, nullptr, 0, &params);
    return node;
}

static void branches(unsigned *value) {
    cudaGraph_t graph, other;
    cudaGraphExec_t exec, second;
    cudaGraphNode_t node, changed = nullptr;
    const cudaGraphConditionalNodeType types[] = {cudaGraphCondTypeIf, cudaGraphCondTypeIf, cudaGraphCondTypeSwitch};
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed);
    for (int i = 0; i < 3; i++) {
        cudaGraphConditionalHandle handle;
        cudaGraphConditionalHandleCreate(&handle, captured(stream));
        decide<<<1, 1, 0, stream>>>(handle, value);
        cudaGraph_t *bodies = choose(stream, handle, types[i], i + 1);
        for (int j = 0; j <= i; j++) changed = add_mark(bodies[j], 10 * (i + 1) + j);
    }
    mark<<<1, 1, 0, stream>>>(99);
    cudaStreamEndCapture(stream, &graph);
    cudaGraphInstantiate(&exec, graph, 0);
    for (unsigned v = 0; v < 4; v++) {
        cudaMemcpyAsync(value, &v, 4, cudaMemcpyHostToDevice, stream);
        cudaGraphLaunch(exec, stream);
    }
    report("branches");

    int replacement = 77, two = 2;
    void *arguments[] = {&replacement};
    cudaGraphNodeParams params = marking(arguments);
    cudaMemcpy(value, &two, 4, cudaMemcpyHostToDevice);
    cudaGraphLaunch(exec, stream);
    show("change a body's node", cudaGraphExecNodeSetParams(exec, changed, &params));
    cudaGraphLaunch(exec, stream);
    report("changed");

    show("second instance", cudaGraphInstantiate(&second, graph, 0));
    show("clone", cudaGraphClone(&other, graph));
    cudaGraphCreate(&other, 0);
    show("as a child", cudaGraphAddChildGraphNode(&node, other, nullptr, 0, graph));
    cudaGraphExecDestroy(exec);
    show("instance after the first", cudaGraphInstantiate(&exec, graph, 0));
    cudaGraphDestroy(graph);
    cudaGraphLaunch(exec, stream);
    cudaGraphExecDestroy(exec);
    report("destroyed while running");
}

static void loops(int *counters, bool set_inner) {
    cudaGraph_t graph;
    cudaGraphExec_t exec;
    cudaGraphConditionalHandle outer, nested;
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed);
    cudaGraphConditionalHandleCreate(&outer, captured(stream), 1, cudaGraphCondAssignDefault);
    cudaGraph_t body = choose(stream, outer, cudaGraphCondTypeWhile, 1)[0];
    cudaStreamEndCapture(stream, &graph);

    cudaStreamBeginCaptureToGraph(stream, body, nullptr, nullptr, 0, cudaStreamCaptureModeRelaxed);
    cudaGraphConditionalHandleCreate(&nested, body, 1, cudaGraphCondAssignDefault);
    if (set_inner) set<<<1, 1, 0, stream>>>(nested, 1);
    cudaStreamBeginCaptureToGraph(inner, choose(stream, nested, cudaGraphCondTypeWhile, 1)[0], nullptr, nullptr, 0, cudaStreamCaptureModeRelaxed);
    count_to<<<1, 1, 0, inner>>>(nested, counters, 2);
    cudaStreamEndCapture(inner, nullptr);
    count_to<<<1, 1, 0, stream>>>(outer, counters + 1, 3);
    cudaStreamEndCapture(stream, nullptr);

    cudaGraphInstantiate(&exec, graph, 0);
    cudaGraphLaunch(exec, stream);
    cudaGraphLaunch(exec, inner);
    report(set_inner ? "loops" : "loops that rely on the default");
}

static void mistakes() {
    cudaGraph_t graph, other;
    cudaGraphExec_t exec;
    cudaGraphNode_t node;
    cudaGraphNodeParams params = {cudaGraphNodeTypeConditional};
    cudaGraphCreate(&graph, 0), cudaGraphCreate(&other, 0);
    cudaGraphConditionalHandleCreate(&params.conditional.handle, graph);
    add_mark(graph, 0);
    show("handle with no node", cudaGraphInstantiate(&exec, graph, 0));
    params.conditional.type = cudaGraphCondTypeWhile, params.conditional.size = 2;
    show("two bodies for a loop", cudaGraphAddNode(&node, graph, nullptr, nullptr, 0, &params));
    params.conditional.size = 1;
    show("another graph's handle", cudaGraphAddNode(&node, other, nullptr, nullptr, 0, &params));
    show("its own", cudaGraphAddNode(&node, graph, nullptr, nullptr, 0, &params));
    cudaGraph_t body = params.conditional.phGraph_out[0];
    params.conditional.phGraph_out = nullptr;
    show("the handle again", cudaGraphAddNode(&node, graph, nullptr, nullptr, 0, &params));
    show("destroy a body", cudaGraphDestroy(body));
    cudaHostNodeParams call = {[](void *) {}, nullptr};
    show("host node in a body", cudaGraphAddHostNode(&node, body, nullptr, 0, &call));
    show("instantiate that", cudaGraphInstantiate(&exec, graph, 0));
}

int main() {
    int *memory;
    setvbuf(stdout, nullptr, _IOLBF, 0);
    cudaMalloc(&memory, 12);
    cudaMemset(memory, 0, 12);
    cudaStreamCreate(&stream), cudaStreamCreate(&inner);
    branches((unsigned *)memory + 2);
    loops(memory, true);
    loops(memory, false);
    mistakes();
}
