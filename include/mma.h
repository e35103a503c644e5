/* A clear refusal, in place of a missing file or another toolkit's copy. */
#error "wmma (mma.h) is not supported by Heddle"
