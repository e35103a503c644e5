/* A clear refusal, in place of a missing file or another toolkit's copy. */
#error "OpenGL interop is not supported by Heddle"
