/* Cooperative groups: reductions, scans, copies and single calls. */
#ifndef HEDDLE_GROUPS_COLLECTIVES_H
#define HEDDLE_GROUPS_COLLECTIVES_H

namespace cooperative_groups {

#define __HEDDLE_OPERATOR(name, result) \
	template <class T> struct name { \
		__HEDDLE_DEVICE T operator()(T a, T b) const \
		{ \
			return result; \
		} \
	};
__HEDDLE_OPERATOR(plus, a + b)
__HEDDLE_OPERATOR(less, b < a ? b : a)
__HEDDLE_OPERATOR(greater, a < b ? b : a)
__HEDDLE_OPERATOR(bit_and, a & b)
__HEDDLE_OPERATOR(bit_or, a | b)
__HEDDLE_OPERATOR(bit_xor, a ^ b)
#undef __HEDDLE_OPERATOR

template <class Group, class T, class Op>
__HEDDLE_DEVICE auto
reduce(const Group &group, T value, Op op) -> decltype(op(value, value))
{
	return group.__reduce((decltype(op(value, value)))value, op);
}

template <class Group, class T, class Op = plus<T>>
__HEDDLE_DEVICE auto
inclusive_scan(const Group &group, T value, Op op = Op())
    -> decltype(op(value, value))
{
	return group.__scan((decltype(op(value, value)))value, op);
}

/* The first thread gets a zero, whatever the operator. */
template <class Group, class T, class Op = plus<T>>
__HEDDLE_DEVICE auto
exclusive_scan(const Group &group, T value, Op op = Op())
    -> decltype(op(value, value))
{
	auto earlier = group.__previous(
	    cooperative_groups::inclusive_scan(group, value, op));

	return group.thread_rank() == 0 ? decltype(earlier)() : earlier;
}

/* Each thread's share is copied at once, so waiting is only a barrier. */
template <class Group, class T>
__HEDDLE_DEVICE void
memcpy_async(const Group &group, T *to, const T *from, size_t bytes)
{
	typedef typename __heddle::piece<alignof(T)>::type piece;
	size_t whole = bytes / sizeof(piece);

	for (size_t i = group.thread_rank(); i < whole; i += group.size())
		((piece *)to)[i] = ((const piece *)from)[i];
	if (group.thread_rank() == 0)
		for (size_t i = whole * sizeof(piece); i < bytes; i++)
			((char *)to)[i] = ((const char *)from)[i];
}

template <class Group>
__HEDDLE_DEVICE void
memcpy_async(const Group &group, void *to, const void *from, size_t bytes)
{
	cooperative_groups::memcpy_async(group, (char *)to, (const char *)from,
	    bytes);
}

template <class Group, class T>
__HEDDLE_DEVICE void
memcpy_async(const Group &group, T *to, size_t room, const T *from,
    size_t count)
{
	cooperative_groups::memcpy_async(group, to, from,
	    (room < count ? room : count) * sizeof(T));
}

template <class Group>
__HEDDLE_DEVICE void
wait(const Group &group)
{
	group.sync();
}

template <unsigned Stages, class Group>
__HEDDLE_DEVICE void
wait_prior(const Group &group)
{
	group.sync();
}

template <class Group, class Function, class... Arguments>
__HEDDLE_DEVICE void
invoke_one(const Group &group, Function &&function, Arguments &&...arguments)
{
	if (group.thread_rank() == 0)
		function(static_cast<Arguments &&>(arguments)...);
}

template <class Group, class Function, class... Arguments>
__HEDDLE_DEVICE auto
invoke_one_broadcast(const Group &group, Function &&function,
    Arguments &&...arguments)
    -> decltype(function(static_cast<Arguments &&>(arguments)...))
{
	decltype(function(static_cast<Arguments &&>(arguments)...)) result{};

	if (group.thread_rank() == 0)
		result = function(static_cast<Arguments &&>(arguments)...);
	return group.shfl(result, 0);
}

} // namespace cooperative_groups

#endif
