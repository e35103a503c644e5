/*
 * Cooperative groups: reductions and scans whose total goes to memory.  The
 * target is a cuda::atomic or a cuda::atomic_ref.
 */
#ifndef HEDDLE_GROUPS_UPDATES_H
#define HEDDLE_GROUPS_UPDATES_H

namespace __heddle {

/* Returns what the target held. */
template <class Atomic, class T, class Op>
__HEDDLE_DEVICE T
update(Atomic &target, T value, Op op)
{
	T old = target.load();

	while (!target.compare_exchange_weak(old, op(old, value)))
		;
	return old;
}

template <class Atomic, class T>
__HEDDLE_DEVICE T
update(Atomic &target, T value, cooperative_groups::plus<T>)
{
	return target.fetch_add(value);
}

/* The last thread has the group's total, and all get what the target held. */
template <class Group, class Atomic, class T, class Op>
__HEDDLE_DEVICE T
update_by_last(const Group &group, Atomic &target, T scanned, Op op)
{
	if (group.thread_rank() == group.size() - 1)
		scanned = __heddle::update(target, scanned, op);
	return group.shfl(scanned, group.size() - 1);
}

} // namespace __heddle

namespace cooperative_groups {

template <class Group, class Atomic, class T, class Op>
__HEDDLE_DEVICE void
reduce_update_async(const Group &group, Atomic &&target, T value, Op op)
{
	auto total = cooperative_groups::reduce(group, value, op);

	if (group.thread_rank() == 0)
		__heddle::update(target, total, op);
}

template <class Group, class Atomic, class T, class Op>
__HEDDLE_DEVICE auto
reduce_store_async(const Group &group, Atomic &&target, T value, Op op)
    -> decltype(target.store(value))
{
	auto total = cooperative_groups::reduce(group, value, op);

	if (group.thread_rank() == 0)
		target.store(total);
}

template <class Group, class U, class T, class Op>
__HEDDLE_DEVICE void
reduce_store_async(const Group &group, U *target, T value, Op op)
{
	auto total = cooperative_groups::reduce(group, value, op);

	if (group.thread_rank() == 0)
		*target = total;
}

template <class Group, class Atomic, class T, class Op = plus<T>>
__HEDDLE_DEVICE auto
inclusive_scan_update(const Group &group, Atomic &&target, T value,
    Op op = Op()) -> decltype(op(value, value))
{
	auto scanned = cooperative_groups::inclusive_scan(group, value, op);

	return op(__heddle::update_by_last(group, target, scanned, op), scanned);
}

template <class Group, class Atomic, class T, class Op = plus<T>>
__HEDDLE_DEVICE auto
exclusive_scan_update(const Group &group, Atomic &&target, T value,
    Op op = Op()) -> decltype(op(value, value))
{
	auto scanned = cooperative_groups::inclusive_scan(group, value, op);
	auto earlier = group.__previous(scanned);
	auto old = __heddle::update_by_last(group, target, scanned, op);

	return group.thread_rank() == 0 ? old : op(old, earlier);
}

} // namespace cooperative_groups

#endif
