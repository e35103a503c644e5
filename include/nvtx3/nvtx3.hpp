/* The common part of NVTX's C++ interface; see nvToolsExt.h. */
#ifndef HEDDLE_NVTX3_NVTX3_HPP
#define HEDDLE_NVTX3_NVTX3_HPP

#include "nvToolsExt.h"

#define NVTX3_CPP_DEFINITIONS_V1_0
#define NVTX3_FUNC_RANGE() ::nvtx3::scoped_range __heddle_range(__func__)
#define NVTX3_FUNC_RANGE_IN(domain) NVTX3_FUNC_RANGE()

namespace nvtx3 {
inline namespace v1 {

#define __HEDDLE_ANNOTATION(name) \
	struct name { \
		template <class... Details> explicit name(const Details &...) \
		{ \
		} \
	}
__HEDDLE_ANNOTATION(rgb);
__HEDDLE_ANNOTATION(argb);
__HEDDLE_ANNOTATION(color);
__HEDDLE_ANNOTATION(category);
__HEDDLE_ANNOTATION(payload);
#undef __HEDDLE_ANNOTATION

/* Keeps whichever of its arguments is text: anything with a c_str(). */
struct event_attributes {
	template <class... Details>
	explicit event_attributes(const Details &...details)
	{
		const char *texts[] = {nullptr, text_of(details, 0)...};

		for (const char *one : texts)
			text = one ? one : text;
	}
	const char *c_str() const { return text; }

      private:
	static const char *text_of(const char *text, int) { return text; }
	template <class T>
	static auto text_of(const T &detail, int)
	    -> decltype(text_of(detail.c_str(), 0))
	{
		return detail.c_str();
	}
	template <class T> static const char *text_of(const T &, long)
	{
		return nullptr;
	}

	const char *text = "";
};

typedef event_attributes message;

/* Its copy of the text lasts as long as the process, as in NVTX. */
template <class Domain = void> struct registered_string_in {
	template <class Text>
	explicit registered_string_in(const Text &given)
	    : text(__builtin_strdup(message(given).c_str()))
	{
	}
	template <class Message> static const registered_string_in &get()
	{
		static const registered_string_in one(+Message::message);

		return one;
	}
	const char *c_str() const { return text ? text : ""; }

      private:
	const char *text;
};

template <class Domain = void> struct scoped_range_in {
	template <class... Details>
	explicit scoped_range_in(const Details &...details)
	{
		nvtxRangePushA(event_attributes(details...).c_str());
	}
	scoped_range_in(const scoped_range_in &) = delete;
	~scoped_range_in() { nvtxRangePop(); }
};

template <class Domain = void> struct unique_range_in {
	template <class... Details>
	explicit unique_range_in(const Details &...details)
	    : id(nvtxRangeStartA(event_attributes(details...).c_str()))
	{
	}
	unique_range_in(unique_range_in &&other) : id(other.id) { other.id = 0; }
	unique_range_in &operator=(unique_range_in &&other)
	{
		nvtxRangeId_t old = id;

		id = other.id;
		other.id = old;
		return *this;
	}
	~unique_range_in() { nvtxRangeEnd(id); }

      private:
	nvtxRangeId_t id;
};

typedef registered_string_in<> registered_string;
typedef scoped_range_in<> scoped_range;
typedef unique_range_in<> unique_range;

template <class Domain = void, class... Details>
inline void
mark_in(const Details &...details)
{
	nvtxMarkA(event_attributes(details...).c_str());
}

template <class... Details>
inline void
mark(const Details &...details)
{
	mark_in(details...);
}

} // namespace v1
} // namespace nvtx3

#endif
