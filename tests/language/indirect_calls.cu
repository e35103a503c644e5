// variants: default thread
// Virtual calls through each kind of base, and pointers to functions and
// members.
#include "compare.cuh"

struct Node {
	int bias = 1;

	BOTH virtual ~Node()
	{
	}
	BOTH virtual long value(int x) const = 0;
	BOTH virtual long weight(int x) const
	{
		return bias + x;
	}
};

struct Named {
	int letter = 'a';

	BOTH virtual long spell(int x) const
	{
		return letter * x;
	}
};

struct Leaf : Named, virtual Node {
	BOTH explicit Leaf(int n)
	{
		bias = n + weight(2);
	}
	BOTH long value(int x) const override
	{
		return bias * x + letter;
	}
	BOTH long spell(int x) const override
	{
		return value(x) - 1;
	}
};

struct Heavy : virtual Node {
	BOTH long weight(int x) const override
	{
		return 1000 * x;
	}
};

struct Diamond : Leaf, Heavy {
	BOTH Diamond() : Leaf(5)
	{
	}
};

// Recursive, and only through pointers.
struct Pair : Node {
	Node *left, *right;

	BOTH Pair(Node *left, Node *right) : left(left), right(right)
	{
	}

	BOTH ~Pair()
	{
		delete left;
		delete right;
	}

	BOTH long value(int x) const override
	{
		return left->value(x + 1) * 3 - right->value(x) +
		    right->weight(x);
	}
};

BOTH Node *
grow(int seed)
{
	if (seed < 3)
		return seed ? (Node *)new Leaf(seed) : (Leaf *)new Diamond;
	return new Pair(grow(seed / 2), grow(seed % 5 % seed));
}

struct Triple {
	int items[3];
};

BOTH Triple
rotate(Triple t, int by)
{
	t.items[by % 3] += by;
	return {{t.items[1], t.items[2], t.items[0]}};
}

BOTH Triple
scale(Triple t, int by)
{
	for (int &item : t.items)
		item *= by;
	return t;
}

BOTH uint64_t
calls(int thread)
{
	Node *tree = grow(thread % 20);
	Named plain;
	Diamond local;
	const Named *named = thread % 2 ? &plain : &local;
	long (Node::*member)(int) const =
	    thread % 3 ? &Node::value : &Node::weight;
	uint64_t hash = mix(tree->value(thread), named->spell(thread));

	hash = mix(hash, (tree->*member)(7));
	delete tree;

	Triple (*steps[])(Triple, int) = {rotate, scale,
	    [](Triple t, int by) { return Triple{{by, t.items[0], 9}}; }};
	Triple first = {{1, 2, thread}};
	Triple second = steps[thread % 3](first, thread);

	for (int i = 0; i < 3; i++)
		hash = mix(hash, first.items[i] * 1000 + second.items[i]);
	return hash;
}

__device__ void
wait()
{
	__syncthreads();
}

__device__ void (*waiter)() = wait;

// The barrier that makes the second read differ is behind a pointer.
__device__ int
swap_through(int *__restrict__ cells, int thread)
{
	cells[thread] = thread;
	waiter();
	cells[thread ^ 32] += 100;
	waiter();
	return cells[thread];
}

int
main()
{
	SAME(calls);
	compare(
	    "restrict",
	    [] __device__(int thread) {
		    __shared__ int cells[64];

		    return swap_through(cells, thread);
	    },
	    [](int thread) { return thread + 100; }, 1, 64);
	return failures != 0;
}
