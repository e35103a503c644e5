/*
 * Before version 2.1, Thrust's vectors take no braced list, so v{4, 9} calls the
 * constructor that makes four nines.  Heddle answers as a CUDA in which that is
 * a 4 and a 9, so it gives those versions the constructor.
 *
 * Each of the three classes starts with "private:".  Its header in ../thrust/
 * first includes all that Thrust's does, and then makes that one word a macro.
 */
#ifndef HEDDLE_THRUST_LISTS_H
#define HEDDLE_THRUST_LISTS_H

#include <algorithm> /* which later versions bring in, and programs count on */
#include <initializer_list>
#include <thrust/version.h>
#include <utility>
#include <vector>

#define __HEDDLE_THRUST_HAS_LISTS 200100

#define __HEDDLE_TAKE_LISTS(name) \
	public: \
	name(std::initializer_list<T> __list) \
	    : name(__list.begin(), __list.end()) \
	{ \
	} \
	_Pragma("pop_macro(\"private\")") private

#endif
