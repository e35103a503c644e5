/* A clear refusal, in place of a missing file or another toolkit's copy. */
#error "8-bit floating point is not supported by Heddle"
