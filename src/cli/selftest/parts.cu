// The parts of heddle selftest.  The argument names one; with none, it lists
// them.  A part exits 0 if it passes and 77 if the device cannot have it, and
// may print one line.
#include "benchmarks.cuh"
#include "kernels.cuh"
#include "memory.cuh"

#include <cstring>

static const struct {
    const char *name;
    void (*run)();
} parts[] = {
    {"warps", try_warps},
    {"barriers", try_barriers},
    {"waits", try_waits},
    {"atomics", try_atomics},
    {"atomics-64", try_wide_atomics},
    {"large-blocks", try_large_blocks},
    {"printf", try_printf},
    {"double", try_double},
    {"device-memory", try_device_memory},
    {"pinned", try_pinned},
    {"registered", try_registered},
    {"managed", try_managed},
    {"streams", try_streams},
    {"bandwidth", time_bandwidth},
    {"matmul", time_matmul},
    {"copies", time_copies},
    {"launches", time_launches},
};

int main(int argc, char **argv) {
    for (const auto &part : parts) {
        if (argc < 2) {
            printf("%s%s", &part == parts ? "" : " ", part.name);
        } else if (strcmp(argv[1], part.name) == 0) {
            part.run();
            return 0;
        }
    }
    return argc < 2 ? 0 : 2;
}
