/* A clear refusal, in place of a missing file or another toolkit's copy. */
#error "cuFFT's FFTW interface is not supported by Heddle"
