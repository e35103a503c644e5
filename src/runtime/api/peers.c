/*
 * Peers: devices whose kernels can use each other's memory.  Each device has an
 * OpenCL context of its own, so only those that work in the host's memory are.
 */
#include "config.h"

#include "runtime/api/api.h"

bool
rt_devices_are_peers(const struct rt_device *a, const struct rt_device *b)
{
	return a != b && a->host_shared && b->host_shared;
}

static cudaError_t
find_both(int first, int second, struct rt_device *devices[2])
{
	cudaError_t error = rt_device_at(first, &devices[0]);

	return error ? error : rt_device_at(second, &devices[1]);
}

cudaError_t
cudaDeviceCanAccessPeer(int *answer, int ordinal, int peer)
{
	RT_API_CALL;
	struct rt_device *pair[2];
	cudaError_t error =
	    answer ? find_both(ordinal, peer, pair) : rt_null_argument();

	if (!error)
		*answer = rt_devices_are_peers(pair[0], pair[1]);
	return rt_result(error);
}

cudaError_t
cudaDeviceGetP2PAttribute(int *value, enum cudaDeviceP2PAttr attribute,
    int ordinal, int peer)
{
	RT_API_CALL;
	struct rt_device *pair[2];
	cudaError_t error = value &&
		attribute >= cudaDevP2PAttrPerformanceRank &&
		attribute <= cudaDevP2PAttrCudaArrayAccessSupported
	    ? find_both(ordinal, peer, pair)
	    : rt_invalid("bad attribute, or null value");

	if (!error && ordinal == peer)
		error = rt_fail(cudaErrorInvalidDevice, "the devices are one");
	if (!error)
		*value = attribute != cudaDevP2PAttrPerformanceRank &&
		    rt_devices_are_peers(pair[0], pair[1]);
	return rt_result(error);
}

/* A peer's memory is always within reach, so this is only remembered. */
static cudaError_t
switch_access(int ordinal, bool on)
{
	struct rt_device *device, *peer;
	cudaError_t error = rt_device_current(&device);

	if (!error)
		error = rt_device_at(ordinal, &peer);
	if (error)
		return error;

	uint32_t bit = UINT32_C(1) << ordinal;
	bool was_on = device->context.peers & bit;

	if (on && !rt_devices_are_peers(device, peer))
		return rt_fail(cudaErrorPeerAccessUnsupported,
		    "the devices are not peers");
	if (on == was_on)
		return rt_fail(on ? cudaErrorPeerAccessAlreadyEnabled
				  : cudaErrorPeerAccessNotEnabled,
		    "access to device %d is %s", ordinal, on ? "on" : "off");
	device->context.peers ^= bit;
	return cudaSuccess;
}

cudaError_t
cudaDeviceEnablePeerAccess(int peer, unsigned flags)
{
	RT_API_CALL;
	return rt_result(
	    flags ? rt_invalid("flags must be 0") : switch_access(peer, true));
}

cudaError_t
cudaDeviceDisablePeerAccess(int peer)
{
	RT_API_CALL;
	return rt_result(switch_access(peer, false));
}

static cudaError_t
describe(const struct cudaMemcpy3DPeerParms *given,
    struct cudaMemcpy3DParms *copy)
{
	struct rt_device *pair[2];

	if (!given)
		return rt_null_argument();
	*copy = (struct cudaMemcpy3DParms){given->srcArray, given->srcPos,
	    given->srcPtr, given->dstArray, given->dstPos, given->dstPtr,
	    given->extent, cudaMemcpyDeviceToDevice};
	return find_both(given->srcDevice, given->dstDevice, pair);
}

cudaError_t
cudaMemcpy3DPeer(const struct cudaMemcpy3DPeerParms *given)
{
	RT_API_CALL;
	struct cudaMemcpy3DParms copy;
	cudaError_t error = describe(given, &copy);

	return rt_result(error ? error : cudaMemcpy3D(&copy));
}

cudaError_t
cudaMemcpy3DPeerAsync(const struct cudaMemcpy3DPeerParms *given,
    cudaStream_t stream)
{
	RT_API_CALL;
	struct cudaMemcpy3DParms copy;
	cudaError_t error = describe(given, &copy);

	return rt_result(error ? error : cudaMemcpy3DAsync(&copy, stream));
}
