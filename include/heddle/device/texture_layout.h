/*
 * A texture or surface object is the device address of this record, which the
 * runtime writes and kernels read.  Compiled programs depend on the layout:
 * only the reserved words may gain a meaning, and zero must keep today's.
 */
#ifndef HEDDLE_DEVICE_TEXTURE_LAYOUT_H
#define HEDDLE_DEVICE_TEXTURE_LAYOUT_H

struct __heddle_texture {
	char *data;
	unsigned long long pitch, slice; /* bytes to the next row and plane */
	int size[3];			 /* texels, at least 1; layers are z */
	int channels;
	int channel_size; /* bytes */
	int kind;	  /* a cudaChannelFormatKind */
	int address[3];	  /* each a cudaTextureAddressMode */
	int normalized;	  /* coordinates run from 0 to 1 */
	int filtered;
	int fractional;	    /* integers read as floats, up to 1 */
	unsigned border[4]; /* as they are returned */
	int plain;	    /* __HEDDLE_PLAIN_TEXELS, or 0 */
	int reserved[9];
};

/* The texels are aligned, they fill under 2 GB, and no axis has a border. */
#define __HEDDLE_PLAIN_TEXELS(channels, channel_size) \
	((channels) << 8 | (channel_size))

#endif
