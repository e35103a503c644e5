/*
 * Hide the macros that programs commonly define, with -D or ahead of an
 * #include, under names that our headers use.  names_restore.h undoes this.
 */
#pragma push_macro("A")
#undef A
#pragma push_macro("B")
#undef B
#pragma push_macro("F")
#undef F
#pragma push_macro("R")
#undef R
#pragma push_macro("T")
#undef T
#pragma push_macro("U")
#undef U
#pragma push_macro("V")
#undef V
#pragma push_macro("k")
#undef k
#pragma push_macro("m")
#undef m
#pragma push_macro("n")
#undef n
#pragma push_macro("count")
#undef count
#pragma push_macro("depth")
#undef depth
#pragma push_macro("height")
#undef height
#pragma push_macro("length")
#undef length
#pragma push_macro("max")
#undef max
#pragma push_macro("min")
#undef min
#pragma push_macro("pi")
#undef pi
#pragma push_macro("real")
#undef real
#pragma push_macro("scale")
#undef scale
#pragma push_macro("size")
#undef size
#pragma push_macro("step")
#undef step
#pragma push_macro("width")
#undef width
