/* A clear refusal, in place of a missing file or another toolkit's copy. */
#error "cuFFT is not supported by Heddle"
