/* A clear refusal, in place of a missing file or another toolkit's copy. */
#error "cuSPARSE is not supported by Heddle"
