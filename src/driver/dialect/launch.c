/*
 * The parts of a launch in an expansion:
 *
 *	outer::fill<T><<<grid, block>>>(p)
 *	start         open          close
 */
#include "config.h"

#include "driver/dialect/dialect.h"

bool
launch_opens(const struct source *s, size_t i)
{
	return token_is_pair(s, i, "<<") && token_is(s, i + 2, "<") &&
	    !token_is(s, i - 1, "operator") && !s->tokens[i].directive;
}

size_t
launch_kernel_start(const struct source *s, size_t i)
{
	for (;;) {
		size_t last = i - 1;

		if (token_is_any(s, last, ") ]") &&
		    !token_is_any(s, s->tokens[last].partner - 1,
			"if for while switch constexpr") &&
		    !token_is_word(s, i))
			i = s->tokens[last].partner;
		else if (token_is_pair(s, last - 1, "::") ||
		    token_is_pair(s, last - 1, "->"))
			i -= 2;
		else if (token_is(s, last, ">") && !token_is_word(s, i) &&
		    token_angle_start(s, last) != NO_TOKEN)
			i = token_angle_start(s, last);
		else if (token_is_any(s, last, ". template") ||
		    (token_is_word(s, last) && !token_is_word(s, i) &&
			!s->tokens[last].directive &&
			!token_is_any(s, last, "return else do")))
			i--;
		else
			return i;
	}
}

size_t
launch_close(const struct source *s, size_t open)
{
	size_t close = token_find(s, open, "> ;");

	while (token_is(s, close, ">") &&
	    !(token_is_pair(s, close, ">>") && token_is(s, close + 2, ">") &&
		token_is(s, close + 3, "(")))
		close = token_find(s, close + 1, "> ;");
	return token_is(s, close, ">") ? close : NO_TOKEN;
}
