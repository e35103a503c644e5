// flags: -O3
// Host checks often overflow an int, and pass when gcc compiles them.
#include <cstdio>
#include <vector>

int main(int argc, char **) {
    int count = 100000 * argc;
    std::vector<unsigned> squares(count);
    for (int i = 0; i < count; i++) squares[i] = (unsigned)i * i;
    for (int i = 0; i < count; i++)
        if ((int)squares[i] != i * i) return printf("%d: %d\n", i, i * i), 1;
}
